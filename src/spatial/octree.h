/* The inside of an octree. Items are filed by their centres, and a cell with one occupied octant is skipped, as in the
 * compressed trees of Clarkson, "Fast Algorithms for the All Nearest Neighbors Problem" (1983). Cells are loose:
 * queries never see them, only the smallest box round what each one holds. */
#pragma once

#include "base/parallel.h"
#include "base/simd.h"
#include "quoin/octree.h"
#include "spatial/octree_key.h"

enum {
    QN_BUCKET = -1,                      /* in place of a level */
    QN_OCTREE_DEPTH = QN_SIGN_LEVEL + 2, /* levels only fall on the way down */
    QN_OCTREE_STACK = 7 * QN_OCTREE_DEPTH,
    QN_FULL_LEAF = 32,                  /* one more splits a leaf */
    QN_NODES_PER_FILING = 2 + QN_LANES, /* the most that filing one item can take */
};

/* Eight boxes in four cache lines. A branch has those of its octants, and a bucket those of items. A leaf is a chain of
 * buckets, all full but the first. A place is eight times a node, plus a lane. */
typedef struct qn_octree_node {
    qn_f8 planes[2][3];      /* the low and then the high one, on each axis; an unused lane has an empty box */
    int32_t links[QN_LANES]; /* nodes, with 0 for none, or the numbers of items */
    qn_octree_key key;       /* any that lies in the cell */
    int32_t parent;          /* a place */
    int32_t next;            /* in a leaf, or among the free; 0 for none */
    int32_t lowest;          /* number in or under it, which spares a search most ties */
    int16_t level;           /* at which its octants part */
    int16_t count;           /* of items, from this bucket to the end of its leaf */
} qn_octree_node;

typedef struct qn_octree_slot {
    uint32_t generation; /* odd while there is an item */
    int32_t place;
    int32_t next_free; /* -1 for none; with an item, whether the call being checked has named it */
} qn_octree_slot;

/* A block, as are its arrays. */
struct qn_octree {
    qn_octree_node *nodes; /* node 0 is the root, and always a branch at QN_SIGN_LEVEL */
    qn_octree_slot *slots;
    int32_t node_count, free_node_count, free_node;
    int32_t slot_count, free_slot, item_count;
    uint32_t first_generation;
    qn_simd simd;
};

QN_INLINE qn_box qn_lane_box(const qn_octree_node *node, int32_t lane)
{
    const float *planes = (const float *)node->planes + lane;
    return (qn_box){{planes[0], planes[8], planes[16]}, {planes[24], planes[32], planes[40]}};
}

QN_INLINE void qn_set_lane_box(qn_octree_node *node, int32_t lane, const qn_box *box)
{
    float *planes = (float *)node->planes + lane;
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        planes[8 * axis] = box->min[axis];
        planes[8 * axis + 24] = box->max[axis];
    }
}

QN_INLINE void qn_prefetch_node(const qn_octree *tree, int32_t node)
{
#pragma GCC unroll 4
    for (size_t line = 0; line < sizeof *tree->nodes; line += 64)
        __builtin_prefetch((const char *)&tree->nodes[node] + line);
}

/* A bit for each. */
QN_INLINE uint32_t qn_used_octants(const qn_octree_node *branch)
{
    return qn_i8_bits(qn_i8_less(qn_i8_splat(0), qn_i8_load(branch->links)));
}

/* Gives an item a new box, and returns whether it is still in its cell. If not, it must be unfiled before any item is
 * filed. Threads may call this at once, for different items. */
QN_INLINE bool qn_octree_rewrite(qn_octree *tree, int32_t number, const qn_box *box)
{
    uint32_t place = (uint32_t)tree->slots[number].place;
    qn_octree_node *bucket = &tree->nodes[place / QN_LANES];
    qn_set_lane_box(bucket, (int32_t)(place % QN_LANES), box);
    qn_octree_key key = qn_octree_key_of(box, number);
    return qn_parting_level(&key, &bucket->key) < tree->nodes[(uint32_t)bucket->parent / QN_LANES].level;
}

/* The shape. These leave the boxes of branches to be fitted, from the node that they return. */

void qn_octree_clear_node(qn_octree_node *node, int32_t level);

/* Needs room for QN_NODES_PER_FILING more nodes. */
int32_t qn_octree_file(qn_octree *tree, int32_t number, const qn_box *box);
int32_t qn_octree_unfile(qn_octree *tree, int32_t number);

/* Fitting boxes */

/* Sets `lowest` of a branch or leaf, and its box in its parent. Returns whether either changed. */
bool qn_octree_fit(qn_octree *tree, int32_t node);
void qn_octree_fit_upwards(qn_octree *tree, int32_t node);
void qn_octree_fit_all(qn_context *ctx, qn_octree *tree);

/* Memory */

/* Makes room for filing that many items. */
qn_status qn_octree_reserve(qn_context *ctx, qn_octree *tree, int32_t filings);

/* An edit of up to this many items goes one by one, after reserving for the worst. */
static inline int32_t qn_octree_few(const qn_octree *tree)
{
    return tree->item_count / 64 + 1;
}

/* Moves to a smaller array if most of this one is idle, and there is memory for it. */
void qn_octree_shrink(qn_context *ctx, qn_octree *tree);

/* What a larger edit goes back to if it fails. The copy is scratch of the caller's scope. */
qn_status qn_octree_save(qn_context *ctx, const qn_octree *tree, qn_octree *saved);
void qn_octree_restore(qn_octree *tree, const qn_octree *saved);
