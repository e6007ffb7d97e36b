/* The inside of a KD-tree. Its planes halve the longest side of a cell, several of them make one eight-wide node, and
 * each branch keeps the box round its points in place of the planes. */
#pragma once

#include "quoin/kd_tree.h"
#include "spatial/hierarchy.h"

#include <float.h>

/* Four cache lines. An unused branch has an empty box. */
typedef struct qn_kd_node {
    qn_v8 low, high;
    qn_i8 links;
    qn_i8 lowest; /* the lowest point number under each branch, by which equally near branches are pruned */
} qn_kd_node;

/* A block, as are its arrays. */
struct qn_kd_tree {
    qn_kd_node *nodes;
    float *x, *y, *z; /* per slot */
    int32_t *numbers; /* per slot */
    int32_t point_count, node_count;
    qn_simd simd;
};

/* Sets the nodes, and the coordinates of the slots. */
QN_DECLARE_KERNEL(qn_status, qn_kd_fit,
                  (qn_context * ctx, qn_kd_tree *tree, const qn_hierarchy *hierarchy, const qn_vec3 *positions));

/* The `k` nearest, at least one, of the points whose squared distance is at most `limit`, which is finite. */
typedef struct qn_kd_wish {
    const qn_kd_tree *tree;
    int32_t k;
    double limit;
} qn_kd_wish;

/* Returns how many it found. */
QN_DECLARE_KERNEL(int32_t, qn_kd_nearest, (qn_kd_wish wish, qn_vec3 place, qn_neighbour *nearest));

/* Up to this `k`, the queries of a batch share their walks. */
enum { QN_KD_MOST_SHARED = 33, QN_KD_SHARED_GRAIN = 512 };

typedef struct qn_kd_nearest_job {
    qn_kd_wish wish;
    const qn_vec3 *places;
    const int32_t *order; /* may be null */
    qn_neighbour *rows;
} qn_kd_nearest_job;

QN_DECLARE_KERNEL(void, qn_kd_nearest_chunk, (void *job, qn_chunk chunk));

QN_DECLARE_KERNEL(qn_status, qn_kd_in_sphere, (const qn_kd_tree *tree, const qn_sphere *sphere, qn_found *found));
QN_DECLARE_KERNEL(qn_status, qn_kd_in_box, (const qn_kd_tree *tree, const qn_box *box, qn_found *found));

/* For spheres that are known to be valid. `order` may be null. */
QN_DECLARE_KERNEL(qn_status, qn_kd_in_spheres,
                  (qn_context * ctx, const qn_kd_tree *tree, const qn_sphere *spheres, int32_t count,
                   const int32_t *order, qn_lists **lists));
