/* The searches of an octree. What they are asked has been checked. */
#pragma once

#include "spatial/octree.h"

/* Infinite for an unused lane. Compilers turn a loop of these over a node into vector code. */
QN_INLINE double qn_lane_squared_distance(const qn_octree_node *node, int32_t lane, const float point[3])
{
    const float *planes = (const float *)node->planes;
    double squared = 0;
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        float low = planes[8 * axis + lane], high = planes[8 * axis + 24 + lane], at = point[axis];
        at = QN_MAX(at, low);
        at = QN_MIN(at, high);
        double gap = (double)at - point[axis];
        squared += gap * gap;
    }
    return squared;
}

/* Each of these writes its list if that fits in `capacity`, and returns the length either way. */
QN_DECLARE_KERNEL(int32_t, qn_octree_in_box,
                  (const qn_octree *tree, const qn_box *box, int32_t *numbers, int32_t capacity));
QN_DECLARE_KERNEL(int32_t, qn_octree_in_sphere,
                  (const qn_octree *tree, const qn_sphere *sphere, int32_t *numbers, int32_t capacity));
QN_DECLARE_KERNEL(int32_t, qn_octree_along_ray,
                  (const qn_octree *tree, const qn_ray *ray, qn_hit *hits, int32_t capacity));

QN_DECLARE_KERNEL(void, qn_octree_first_on_ray, (const qn_octree *tree, const qn_ray *ray, qn_hit *hit));
QN_DECLARE_KERNEL(void, qn_octree_nearest_to,
                  (const qn_octree *tree, const float point[3], float max_distance, qn_hit *hit));

/* Batches of overlaps */

enum { QN_GROUP_QUERIES = 32, QN_GROUP_ITEMS = 256 };

/* Neighbouring queries that share one walk of the tree, and the items near them. */
typedef struct qn_query_group {
    qn_octree_node buckets[QN_GROUP_ITEMS / QN_LANES]; /* only boxes and links, in the order of the numbers */
    int32_t bucket_count;
    qn_range queries; /* places in the batch's order */
    int32_t next_size;
} qn_query_group;

static inline void qn_query_group_start(qn_query_group *group)
{
    group->queries = (qn_range){0};
    group->next_size = QN_GROUP_QUERIES;
}

typedef struct qn_overlap_batch {
    const qn_octree *tree;
    const void *shapes;
    const int32_t *order;   /* may be null */
    qn_query_group *groups; /* per worker */
} qn_overlap_batch;

/* Each is a qn_list_turn. */
QN_DECLARE_KERNEL(int32_t, qn_octree_box_turn, (const void *batch, qn_chunk rest, void *numbers, int32_t capacity));
QN_DECLARE_KERNEL(int32_t, qn_octree_sphere_turn, (const void *batch, qn_chunk rest, void *numbers, int32_t capacity));
