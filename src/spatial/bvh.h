/* The inside of a BVH: a hierarchy, the boxes of its nodes, and its own copy of the triangles. */
#pragma once

#include "quoin/bvh.h"
#include "spatial/hierarchy.h"
#include "spatial/rules.h"

/* The boxes of one node's branches, in three cache lines. An unused branch has an empty box. */
typedef struct qn_node_boxes {
    qn_f8 planes[2][3]; /* the low and then the high one, on each axis */
} qn_node_boxes;

/* How much work the boxes leave to a query. Neither measure changes with scale. */
typedef struct qn_tree_cost {
    double overall; /* the area of all boxes over the root's */
    double local;   /* the sum, over nodes, of their branches' area over their own: it sees small clusters too */
} qn_tree_cost;

/* A block, as are its parts. Leaves name points instead of holding them, which keeps far more of a large tree in the
 * cache and leaves a refit little to write. */
struct qn_bvh {
    qn_hierarchy *hierarchy;
    qn_node_boxes *boxes; /* per node */
    qn_vec3 *positions;
    int32_t *slot_points; /* three per slot, and then a leaf's worth of zeros so that any leaf can be read whole */
    int32_t *item_prims;  /* per item; null if each is its own primitive */
    const int32_t *item_vertices; /* three per item, inside the block `vertex_owner`; null if they count up from 0 */
    void *vertex_owner;
    qn_hierarchy *unpiled; /* has a leaf of the lowest for each pile of copies of one item; may be null */
    int32_t point_count;
    /* Then slot s has the points 2s, which is the lowest corner of a box, and twice 2s + 1, the highest. */
    bool holds_boxes;
    int32_t box_count; /* with the empty ones, which are not items */
    qn_simd simd;
    qn_box bounds;
    qn_tree_cost cost, cost_when_built;
};

static inline int32_t qn_bvh_prim(const qn_bvh *bvh, int32_t item)
{
    return bvh->item_prims ? bvh->item_prims[item] : item;
}

static inline int32_t qn_bvh_vertex(const qn_bvh *bvh, int32_t item, int32_t corner)
{
    return bvh->item_vertices ? bvh->item_vertices[3 * (size_t)item + (size_t)corner] : 3 * item + corner;
}

/* The tree for a query that wants only the best item, which may be a `view` of it. */
static inline const qn_bvh *qn_bvh_for_best(const qn_bvh *bvh, qn_bvh *view)
{
    if (!bvh->unpiled)
        return bvh;
    *view = *bvh;
    view->hierarchy = bvh->unpiled;
    return view;
}

/* Fails if one tree cannot hold that many. */
qn_status qn_bvh_check_count(qn_context *ctx, int32_t triangles);

/* qn_bvh_create() or, given an `old` tree, qn_bvh_refit(), for a mesh whose counts and point numbers are known to be
 * right. Leaves `old` as it is. */
qn_status qn_bvh_make(qn_context *ctx, const qn_bvh *old, const qn_triangle_mesh *mesh, qn_bvh **bvh);

/* A tree with no parts yet. */
qn_status qn_bvh_blank(qn_context *ctx, qn_bvh **bvh);

/* Whether refitting has made queries so slow that building anew pays. */
bool qn_bvh_is_worn(const qn_bvh *bvh);

/* The part of fitting that sets `unpiled`, for a tree that is not empty. */
qn_status qn_bvh_find_piles(qn_context *ctx, qn_bvh *bvh);

/* Sets `boxes`, `bounds`, `cost` and `unpiled` from the rest. */
QN_DECLARE_KERNEL(qn_status, qn_bvh_fit, (qn_context * ctx, qn_bvh *bvh));

/* Starts loading cache lines. They need not exist. */
QN_INLINE void qn_prefetch(const void *start, int32_t lines)
{
#pragma GCC unroll 8
    for (int32_t i = 0; i < lines; i++)
        __builtin_prefetch((const char *)start + 64 * i);
}

QN_INLINE qn_box4 qn_triangle_box(const qn_vec3 *positions, const int32_t points[3])
{
    qn_f4 a = qn_f4_load(positions + points[0]), b = qn_f4_load(positions + points[1]);
    qn_f4 c = qn_f4_load(positions + points[2]);
    return (qn_box4){qn_f4_min(qn_f4_min(a, b), c), qn_f4_max(qn_f4_max(a, b), c)};
}

/* Starts loading the triangles under a node, if it begins with a leaf. Most such nodes hold nothing but leaves. */
QN_INLINE void qn_prefetch_leaves(const qn_bvh *bvh, int32_t node)
{
    qn_link first = bvh->hierarchy->links[node].to[0];
    if (first < 0)
        qn_prefetch(bvh->slot_points + 3 * (size_t)qn_leaf_slots(first).begin, 7);
}
