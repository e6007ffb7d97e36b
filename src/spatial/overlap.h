/* What the overlap queries share. */
#pragma once

#include "spatial/bvh.h"
#include "spatial/found.h"

typedef enum qn_region_kind { QN_REGION_BOX, QN_REGION_SPHERE, QN_REGION_FRUSTUM } qn_region_kind;

/* `shape` is a finite qn_box, qn_sphere or qn_frustum. */
QN_DECLARE_KERNEL(void, qn_bvh_gather_overlaps,
                  (const qn_bvh *bvh, qn_region_kind kind, const void *shape, qn_gatherer *gatherer));

/* Eight boxes, one per lane. */
typedef qn_node_boxes qn_box8;

QN_INLINE qn_box8 qn_box8_between(qn_v8 low, qn_v8 high)
{
    return (qn_box8){{{low.x, low.y, low.z}, {high.x, high.y, high.z}}};
}

QN_INLINE qn_box qn_box8_lane(const qn_box8 *boxes, int32_t lane)
{
    const qn_f8 *low = boxes->planes[0], *high = boxes->planes[1];
    return (qn_box){{low[0][lane], low[1][lane], low[2][lane]}, {high[0][lane], high[1][lane], high[2][lane]}};
}

/* A bit for each lane whose box touches `box`. */
QN_INLINE uint32_t qn_box8_touching(const qn_box8 *boxes, const qn_box *box)
{
    qn_i8 touching = qn_i8_splat(-1);
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++)
        touching &= qn_f8_less_equal(boxes->planes[0][axis], qn_f8_splat(box->max[axis])) &
                    qn_f8_less_equal(qn_f8_splat(box->min[axis]), boxes->planes[1][axis]);
    return qn_i8_bits(touching);
}

QN_INLINE uint32_t qn_used_branches(const qn_bvh *bvh, int32_t node)
{
    return qn_i8_bits(qn_i8_equal(qn_i8_load(bvh->hierarchy->links + node), qn_i8_splat(0))) ^ 0xff;
}

/* The items of a leaf, one per lane. */
typedef struct qn_leaf {
    qn_v8 corners[3];
    qn_box8 boxes;
    int32_t first_slot;
    uint32_t used; /* a bit per lane */
} qn_leaf;

QN_INLINE void qn_leaf_load(const qn_bvh *bvh, qn_link link, qn_leaf *leaf)
{
    qn_range slots = qn_leaf_slots(link);
    __builtin_prefetch(bvh->hierarchy->items + slots.begin);
    const int32_t *points = bvh->slot_points + 3 * (size_t)slots.begin;
    qn_v8 a = qn_v8_gather(bvh->positions, points, 3), b = qn_v8_gather(bvh->positions, points + 1, 3);
    qn_v8 c = qn_v8_gather(bvh->positions, points + 2, 3);
    qn_v8 low = {qn_f8_min(qn_f8_min(a.x, b.x), c.x), qn_f8_min(qn_f8_min(a.y, b.y), c.y),
                 qn_f8_min(qn_f8_min(a.z, b.z), c.z)};
    qn_v8 high = {qn_f8_max(qn_f8_max(a.x, b.x), c.x), qn_f8_max(qn_f8_max(a.y, b.y), c.y),
                  qn_f8_max(qn_f8_max(a.z, b.z), c.z)};
    *leaf = (qn_leaf){{a, b, c}, qn_box8_between(low, high), slots.begin, (1U << (slots.end - slots.begin)) - 1};
}

QN_INLINE void qn_slot_corners(const qn_bvh *bvh, int32_t slot, qn_vec3 corners[3])
{
#pragma GCC unroll 3
    for (int32_t i = 0; i < 3; i++)
        corners[i] = bvh->positions[bvh->slot_points[3 * (size_t)slot + (size_t)i]];
}

QN_INLINE int32_t qn_slot_prim(const qn_bvh *bvh, int32_t slot)
{
    return qn_bvh_prim(bvh, bvh->hierarchy->items[slot]);
}
