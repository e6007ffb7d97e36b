/* Following a ray through the nodes. Boxes are tested as in Ize, "Robust BVH Ray Traversal" (2013): they never hide a
 * triangle that the ray crosses, so no answer depends on the tree. */
#pragma once

#include "spatial/ray.h"

#include <float.h>

/* A ray as boxes see it, or the hull of several that point into one octant. The distance to a plane is
 * (origin - plane) * rate. Entries are rounded towards the origin and exits away from it. */
typedef struct qn_slabs {
    qn_f4 entry_origin, exit_origin, entry_rate, exit_rate;
    const char *entry_planes[3], *exit_planes[3]; /* those of node 0 */
} qn_slabs;

QN_INLINE void qn_slabs_face(qn_slabs *s, const qn_bvh *bvh, const float direction[3])
{
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        bool backwards = signbit(direction[axis]);
        s->entry_planes[axis] = (const char *)&bvh->boxes->planes[backwards][axis];
        s->exit_planes[axis] = (const char *)&bvh->boxes->planes[!backwards][axis];
    }
}

QN_INLINE void qn_slabs_set(qn_slabs *s, const qn_bvh *bvh, const qn_ray *ray, double length)
{
    qn_f4 rate = __builtin_convertvector(-length / qn_f4_widen(qn_f4_load(ray->direction)), qn_f4);
    s->entry_origin = s->exit_origin = qn_f4_load(ray->origin);
    s->entry_rate = qn_f4_max(qn_f4_min(rate, qn_f4_splat(FLT_MAX)), qn_f4_splat(-FLT_MAX)) * (1 - 0x1p-21F);
    s->exit_rate = rate * (1 + 0x1p-21F);
    qn_slabs_face(s, bvh, ray->direction);
}

/* An exit is not a number if the ray runs along that plane. Boxes have a margin, so either answer is then right. */
QN_INLINE qn_i8 qn_slabs_overlap(const qn_f8 entry[3], const qn_f8 exit[3], qn_f8 limit, qn_f8 *entries)
{
    *entries = qn_f8_max(qn_f8_max(entry[0], entry[1]), qn_f8_max(entry[2], qn_f8_splat(0)));
    return qn_f8_less_equal(*entries, qn_f8_min(qn_f8_min(exit[0], exit[1]), qn_f8_min(exit[2], limit)));
}

/* A mask of the boxes of a node that the ray enters within `limit`. */
QN_INLINE qn_i8 qn_enter_boxes(const qn_slabs *s, int32_t node, float limit, qn_f8 *entries)
{
    size_t offset = (size_t)node * sizeof(qn_node_boxes);
    qn_f8 entry[3], exit[3];
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        entry[axis] = (s->entry_origin[axis] - qn_f8_load(s->entry_planes[axis] + offset)) * s->entry_rate[axis];
        exit[axis] = (s->exit_origin[axis] - qn_f8_load(s->exit_planes[axis] + offset)) * s->exit_rate[axis];
    }
    return qn_slabs_overlap(entry, exit, qn_f8_splat(limit), entries);
}

QN_INLINE void qn_prefetch_branch(const qn_bvh *bvh, qn_link link)
{
    const void *const either[2] = {bvh->boxes + QN_MAX(link, 0),
                                   bvh->slot_points + 3 * (size_t)qn_leaf_slots(QN_MIN(link, -1)).begin};
    qn_prefetch(either[link < 0], 3);
    qn_prefetch(bvh->hierarchy->links + QN_MAX(link, 0), 1);
}

/* For batches, where other work hides the latency of sorting and a mispredicted jump would throw that work away. */

/* One layer of a sorting network: of two partners, the lane that `larger` marks with an 8 keeps the larger. */
#define QN_EXCHANGE(keys, partners, ...) \
    __builtin_shufflevector(qn_f8_min(keys, partners), qn_f8_max(keys, partners), __VA_ARGS__)

/* Batcher's bitonic network. */
QN_INLINE qn_f8 qn_sort_descending(qn_f8 v)
{
    v = QN_EXCHANGE(v, QN_SHUFFLE(v, v, 1, 0, 3, 2), 8, 1, 10, 3, 12, 5, 14, 7);
    v = QN_EXCHANGE(v, QN_SHUFFLE(v, v, 3, 2, 1, 0), 8, 9, 2, 3, 12, 13, 6, 7);
    v = QN_EXCHANGE(v, QN_SHUFFLE(v, v, 1, 0, 3, 2), 8, 1, 10, 3, 12, 5, 14, 7);
    qn_f8 mirrored = QN_SHUFFLE(v, v, 3, 2, 1, 0);
    v = QN_EXCHANGE(v, qn_f8_join(qn_f8_high(mirrored), qn_f8_low(mirrored)), 8, 9, 10, 11, 4, 5, 6, 7);
    v = QN_EXCHANGE(v, QN_SHUFFLE(v, v, 2, 3, 0, 1), 8, 9, 2, 3, 12, 13, 6, 7);
    return QN_EXCHANGE(v, QN_SHUFFLE(v, v, 1, 0, 3, 2), 8, 1, 10, 3, 12, 5, 14, 7);
}

/* Keys that sort a node's boxes by entry distance, and how many are entered; the others have -1. The lowest bits of a
 * key hold its lane, and it is no larger than the distance unless both are below FLT_MIN. */
QN_INLINE int32_t qn_entry_keys(const qn_slabs *s, int32_t node, float limit, qn_f8 *keys)
{
    qn_f8 entries;
    qn_i8 entered = qn_enter_boxes(s, node, limit, &entries);
    qn_i8 tagged = ((qn_i8)(entries * (1 - 0x1p-19F)) & -QN_BRANCHES) | (qn_i8){0, 1, 2, 3, 4, 5, 6, 7};
    *keys = qn_f8_select(entered, (qn_f8)tagged, qn_f8_splat(-1));
    return __builtin_popcount(qn_i8_bits(entered));
}

/* For one ray at a time. */

/* A branch to come back to: its entry distance, whose bits sort as the number does, above its link. */
typedef uint64_t qn_detour;

typedef struct qn_ray_walk {
    const qn_bvh *bvh;
    qn_slabs slabs;
    qn_detour *bottom, *top;
} qn_ray_walk;

QN_INLINE qn_ray_walk qn_ray_walk_of(const qn_bvh *bvh, const qn_ray *ray, double length,
                                     qn_detour stack[QN_TREE_STACK])
{
    qn_ray_walk walk = {.bvh = bvh, .bottom = stack, .top = stack + 1};
    qn_slabs_set(&walk.slabs, bvh, ray, length);
    stack[0] = 0;
    return walk;
}

/* Returns the nearest of the `entered` branches, and stacks the others with the farthest at the bottom. */
QN_INLINE qn_link qn_choose_branch(const qn_bvh *bvh, const qn_link *links, qn_f8 entries, uint32_t entered,
                                   qn_detour **top)
{
    int32_t lane = __builtin_ctz(entered);
    entered &= entered - 1;
    if (!entered)
        return links[lane];

    uint32_t distances[QN_BRANCHES];
    qn_f8_store(distances, entries);
    qn_detour first = (qn_detour)distances[lane] << 32 | (uint32_t)links[lane], *bottom = *top;
    for (; entered; entered &= entered - 1) {
        lane = __builtin_ctz(entered);
        qn_detour other = (qn_detour)distances[lane] << 32 | (uint32_t)links[lane], later = QN_MAX(first, other);
        first = QN_MIN(first, other);
        qn_prefetch_branch(bvh, (qn_link)later);
        qn_detour *at = (*top)++;
        for (; at > bottom && at[-1] < later; at--)
            at[0] = at[-1];
        *at = later;
    }
    return (qn_link)first;
}

/* The next leaf that the ray enters within `limit`, roughly from near to far, or 0 when there are no more. */
QN_INLINE qn_link qn_next_leaf(qn_ray_walk *walk, float limit)
{
    const qn_bvh *bvh = walk->bvh;
    uint32_t limit_bits;
    memcpy(&limit_bits, &limit, sizeof limit_bits);
    while (walk->top > walk->bottom) {
        qn_detour detour = *--walk->top;
        if (detour >> 32 > limit_bits)
            continue;
        for (qn_link link = (qn_link)detour;;) {
            if (link < 0)
                return link;
            qn_f8 entries;
            uint32_t entered = qn_i8_bits(qn_enter_boxes(&walk->slabs, link, limit, &entries));
            qn_prefetch_leaves(bvh, link);
            if (!entered)
                break;
            link = qn_choose_branch(bvh, bvh->hierarchy->links[link].to, entries, entered, &walk->top);
        }
    }
    return 0;
}
