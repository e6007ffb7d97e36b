/* A k-d tree over a ring's corners, which finds the marked ones near a triangle. Its boxes hold marked corners only,
 * so searches get cheaper as marks are cleared. */
#pragma once

#include "base/predicates.h"

enum { QN_CORNERS_PER_LEAF = 32 };

typedef struct qn_rect {
    qn_point2 min, max;
} qn_rect;

typedef struct qn_corner_tree {
    const qn_point2 *points;
    qn_rect *rects;   /* the root is 1, and the children of i are 2i and 2i + 1 */
    uint32_t *marks;  /* per leaf, a bit for each slot */
    int32_t *corners; /* per slot */
    int32_t *slots;   /* per corner */
    int32_t first_leaf;
} qn_corner_tree;

size_t qn_corner_tree_size(int32_t count);

/* Starts with no corner marked. The tree lives in `memory`. */
qn_corner_tree qn_corner_tree_build(const qn_point2 *points, int32_t count, void *memory);

void qn_corner_tree_mark(qn_corner_tree *tree, int32_t corner, bool marked);

/* Yields every marked corner in or on a counter-clockwise triangle, and some others near it. It may leave out
 * those at triangle[0] and triangle[2], where any number can coincide. */
typedef struct qn_corner_search {
    const qn_corner_tree *tree;
    const qn_point2 *triangle;
    qn_rect bounds;
    int32_t node;     /* the leaf being read */
    uint32_t pending; /* its marks that are still to come */
} qn_corner_search;

qn_corner_search qn_corner_search_start(const qn_corner_tree *tree, const qn_point2 triangle[3]);

/* Moves on to the next leaf with something to yield, if there is one. */
bool qn_corner_search_refill(qn_corner_search *search);

/* -1 after the last. */
static inline int32_t qn_corner_search_next(qn_corner_search *search)
{
    if (!search->pending && !qn_corner_search_refill(search))
        return -1;
    int32_t slot = (search->node - search->tree->first_leaf) * QN_CORNERS_PER_LEAF + __builtin_ctz(search->pending);
    search->pending &= search->pending - 1;
    return search->tree->corners[slot];
}
