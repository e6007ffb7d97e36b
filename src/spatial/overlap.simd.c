/* What overlaps a box, a sphere or a frustum. Eight boxes at a time are sorted into those that are plainly outside,
 * plainly inside, or in doubt; a primitive that is still in doubt gets a test of its own. The sorting never disagrees
 * with that test, so the answer does not depend on the tree. */
#include "spatial/overlap.h"
#include "spatial/touch.h"

#include <float.h>

/* A bit per lane. */
typedef struct verdict {
    uint32_t near, inside;
} verdict;

typedef struct region {
    qn_region_kind kind;
    const void *shape;
    float scale, reach; /* a sphere is measured in about its radius, so that squares neither overflow nor vanish */
} region;

QN_INLINE verdict sort_by_box(const qn_box *box, const qn_box8 *boxes)
{
    qn_box8 inside_out = {{{boxes->planes[1][0], boxes->planes[1][1], boxes->planes[1][2]},
                           {boxes->planes[0][0], boxes->planes[0][1], boxes->planes[0][2]}}};
    return (verdict){qn_box8_touching(boxes, box), qn_box8_touching(&inside_out, box)};
}

QN_INLINE verdict sort_by_sphere(const region *r, const qn_box8 *boxes)
{
    const qn_sphere *sphere = r->shape;
    qn_f8 nearest = {0}, farthest = {0};
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        qn_f8 below = (boxes->planes[0][axis] - sphere->center[axis]) * r->scale;
        qn_f8 above = (sphere->center[axis] - boxes->planes[1][axis]) * r->scale;
        qn_f8 gap = qn_f8_max(qn_f8_max(below, above), qn_f8_splat(0)), far = qn_f8_min(below, above);
        nearest += gap * gap;
        farthest += far * far;
    }
    return (verdict){qn_i8_bits(qn_f8_less_equal(nearest, qn_f8_splat(r->reach * (1 + 0x1p-19F)))),
                     qn_i8_bits(qn_f8_less(farthest, qn_f8_splat(r->reach * (1 - 0x1p-19F))))};
}

/* What overflows, or is not a number, stays in doubt. */
QN_INLINE verdict sort_by_frustum(const qn_frustum *frustum, const qn_box8 *boxes)
{
    qn_i8 outside = {0}, inside = qn_i8_splat(-1);
    for (int32_t i = 0; i < 6; i++) {
        const float *plane = frustum->planes[i];
        if (plane[0] == 0 && plane[1] == 0 && plane[2] == 0 && plane[3] == 0)
            continue;
        qn_f8 most = qn_f8_splat(plane[3]), least = most, size = qn_f8_abs(most);
#pragma GCC unroll 3
        for (int32_t axis = 0; axis < 3; axis++) {
            qn_f8 a = boxes->planes[0][axis] * plane[axis], b = boxes->planes[1][axis] * plane[axis];
            most += qn_f8_max(a, b);
            least += qn_f8_min(a, b);
            size += qn_f8_abs(a) + qn_f8_abs(b);
        }
        qn_f8 doubt = size * 0x1p-21F + FLT_MIN;
        outside |= qn_f8_less(most, -doubt);
        inside &= qn_f8_less(doubt, least);
    }
    return (verdict){qn_i8_bits(outside) ^ 0xff, qn_i8_bits(inside)};
}

QN_INLINE verdict sort_boxes(const region *r, const qn_box8 *boxes)
{
    if (r->kind == QN_REGION_BOX)
        return sort_by_box(r->shape, boxes);
    return r->kind == QN_REGION_SPHERE ? sort_by_sphere(r, boxes) : sort_by_frustum(r->shape, boxes);
}

QN_INLINE bool item_touches(const qn_bvh *bvh, const region *r, const qn_leaf *leaf, int32_t lane)
{
    if (bvh->holds_boxes) {
        qn_box box = qn_box8_lane(&leaf->boxes, lane);
        return r->kind == QN_REGION_SPHERE ? qn_box_touches_sphere(&box, r->shape)
                                           : qn_box_touches_frustum(&box, r->shape);
    }
    qn_vec3 corners[3];
    qn_slot_corners(bvh, leaf->first_slot + lane, corners);
    if (r->kind == QN_REGION_BOX)
        return qn_triangle_touches_box(corners, r->shape);
    return r->kind == QN_REGION_SPHERE ? qn_triangle_touches_sphere(corners, r->shape)
                                       : qn_triangle_touches_frustum(corners, r->shape);
}

QN_INLINE void visit_leaf(const qn_bvh *bvh, const region *r, qn_link link, qn_gatherer *gatherer)
{
    qn_leaf leaf;
    qn_leaf_load(bvh, link, &leaf);
    verdict v = sort_boxes(r, &leaf.boxes);
    uint32_t near = v.near & leaf.used, found = near & (bvh->holds_boxes && r->kind == QN_REGION_BOX ? near : v.inside);
    for (int32_t i = 0; i < 3 && found != near; i++) {
        qn_box8 corners = qn_box8_between(leaf.corners[i], leaf.corners[i]);
        found |= sort_boxes(r, &corners).inside & near;
    }
    for (uint32_t doubtful = near & ~found; doubtful; doubtful &= doubtful - 1)
        found |= (uint32_t)item_touches(bvh, r, &leaf, __builtin_ctz(doubtful)) << __builtin_ctz(doubtful);
    for (; found; found &= found - 1)
        qn_gather(gatherer, qn_slot_prim(bvh, leaf.first_slot + __builtin_ctz(found)));
}

/* The slots under a branch are one run, from its first leaf to its last. */
static void take_whole(const qn_bvh *bvh, qn_link branch, qn_gatherer *gatherer)
{
    const qn_links *links = bvh->hierarchy->links;
    qn_link first = branch, last = branch;
    while (first > 0)
        first = links[first].to[0];
    while (last > 0)
        last = links[last].to[31 - __builtin_clz(qn_used_branches(bvh, last))];
    for (int32_t slot = qn_leaf_slots(first).begin, end = qn_leaf_slots(last).end; slot < end; slot++)
        qn_gather(gatherer, qn_slot_prim(bvh, slot));
}

QN_INLINE void walk(const qn_bvh *bvh, const region *r, qn_gatherer *gatherer)
{
    int32_t stack[QN_TREE_STACK], waiting = 1;
    for (stack[0] = 0; waiting > 0;) {
        int32_t node = stack[--waiting];
        const qn_link *links = bvh->hierarchy->links[node].to;
        verdict v = sort_boxes(r, &bvh->boxes[node]);
        uint32_t near = v.near & qn_used_branches(bvh, node), leaves = qn_i8_bits(qn_i8_load(links));
        for (uint32_t lanes = near & ~v.inside & ~leaves; lanes; lanes &= lanes - 1) {
            qn_link child = stack[waiting++] = links[__builtin_ctz(lanes)];
            qn_prefetch(bvh->boxes + child, 3);
            qn_prefetch(bvh->hierarchy->links + child, 1);
        }
        for (uint32_t lanes = near & ~v.inside & leaves; lanes; lanes &= lanes - 1)
            qn_prefetch(bvh->slot_points + 3 * (size_t)qn_leaf_slots(links[__builtin_ctz(lanes)]).begin, 2);
        for (uint32_t lanes = near & v.inside; lanes; lanes &= lanes - 1)
            take_whole(bvh, links[__builtin_ctz(lanes)], gatherer);
        for (uint32_t lanes = near & ~v.inside & leaves; lanes; lanes &= lanes - 1)
            visit_leaf(bvh, r, links[__builtin_ctz(lanes)], gatherer);
    }
}

void QN_KERNEL(qn_bvh_gather_overlaps)(const qn_bvh *bvh, qn_region_kind kind, const void *shape, qn_gatherer *gatherer)
{
    if (kind == QN_REGION_BOX) {
        const qn_box box = *(const qn_box *)shape;
        if (box.min[0] <= box.max[0] && box.min[1] <= box.max[1] && box.min[2] <= box.max[2])
            walk(bvh, &(region){.kind = QN_REGION_BOX, .shape = &box}, gatherer);
    } else if (kind == QN_REGION_SPHERE) {
        const qn_sphere sphere = *(const qn_sphere *)shape;
        float scale = 1 / QN_MIN(QN_MAX(sphere.radius, 0x1p-120F), 0x1p120F), radius = sphere.radius * scale;
        walk(bvh, &(region){QN_REGION_SPHERE, &sphere, scale, radius * radius}, gatherer);
    } else {
        walk(bvh, &(region){.kind = QN_REGION_FRUSTUM, .shape = shape}, gatherer);
    }
}
