/* KD-trees over plain points. query.h lends the one of a snapshot, and spatial.h has the rules for all queries.
 *
 * Points are compared by their squared distance, worked out in doubles, which neither underflow nor overflow. */
#ifndef QUOIN_KD_TREE_H
#define QUOIN_KD_TREE_H

#include "spatial.h"

enum { QN_MAX_KD_POINTS = 1 << 28 };

/* It never changes, so any number of threads may query one. It may outlive its context. */
typedef struct qn_kd_tree qn_kd_tree;

/* `positions` has three floats per point, and is copied. Fails with QN_ERROR_GEOMETRY if one is not finite. */
QN_API qn_status qn_kd_tree_create(qn_context *ctx, const float *positions, int32_t count, qn_kd_tree **tree);

/* `tree` may be null. */
QN_API void qn_kd_tree_release(qn_kd_tree *tree);

/* The nearest points. A point at exactly `max_distance` counts, and 0 means no limit. These return QN_ERROR_ARGUMENT
 * if `k` or `max_distance` is negative, or the latter is not a number. */

/* Where there is none, `point` is -1 and `distance` is 0. */
typedef struct qn_neighbour {
    int32_t point;
    float distance; /* infinite if no float is large enough */
} qn_neighbour;

QN_API qn_status qn_kd_tree_nearest(const qn_kd_tree *tree, const float point[3], float max_distance,
                                    qn_neighbour *nearest);
QN_API qn_status qn_kd_tree_nearest_many(qn_context *ctx, const qn_kd_tree *tree, const float *points, int32_t count,
                                         float max_distance, qn_neighbour *nearest);

/* Finds up to `k`, nearest first, and sets *found to how many. `nearest` has room for `k`. */
QN_API qn_status qn_kd_tree_k_nearest(const qn_kd_tree *tree, const float point[3], int32_t k, float max_distance,
                                      qn_neighbour *nearest, int32_t *found);

/* `nearest` gets a row of `k` per query. A row with fewer is filled up with point -1. */
QN_API qn_status qn_kd_tree_k_nearest_many(qn_context *ctx, const qn_kd_tree *tree, const float *points, int32_t count,
                                           int32_t k, float max_distance, qn_neighbour *nearest);

/* The points in a region or on its boundary. A radius of 0 finds those at the centre, and a negative one is
 * QN_ERROR_ARGUMENT. An empty box finds nothing. */

QN_API qn_status qn_kd_tree_overlap_sphere(const qn_kd_tree *tree, const qn_sphere *sphere, qn_found *found);
QN_API qn_status qn_kd_tree_overlap_box(const qn_kd_tree *tree, const qn_box *box, qn_found *found);
QN_API qn_status qn_kd_tree_overlap_sphere_many(qn_context *ctx, const qn_kd_tree *tree, const qn_sphere *spheres,
                                                int32_t count, qn_lists **lists);
QN_API qn_status qn_kd_tree_overlap_box_many(qn_context *ctx, const qn_kd_tree *tree, const qn_box *boxes,
                                             int32_t count, qn_lists **lists);

/* For looking at a tree: list d holds the qn_box items of depth d, where depth 0 is the one box round all points. The
 * lists end at `max_depth`, which must not be negative, or with the deepest leaf. An empty tree has no lists. */
QN_API qn_status qn_kd_tree_boxes(qn_context *ctx, const qn_kd_tree *tree, int32_t max_depth, qn_lists **lists);

#endif
