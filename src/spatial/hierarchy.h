/* The shape of an eight-wide tree over any items: which of them belong together. It has no boxes, so a tree that is
 * refitted shares its shape with the one it came from. */
#pragma once

#include "spatial/morton.h"

enum {
    QN_BRANCHES = QN_LANES,
    QN_LEAF_ITEMS = QN_LANES,
    QN_TREE_DEPTH = 80,                                    /* no path has more nodes */
    QN_TREE_STACK = (QN_BRANCHES - 1) * QN_TREE_DEPTH + 1, /* enough for any depth-first walk */
};

/* A node's number if positive, a leaf if negative, and 0 in an unused branch: node 0, the root, is nobody's child. */
typedef int32_t qn_link;

typedef struct qn_links {
    qn_link to[QN_BRANCHES]; /* the unused ones come last */
} qn_links;

/* A leaf is a short run of slots, each of which holds an item. */
static inline qn_link qn_leaf_link(qn_range slots)
{
    return ~(slots.begin * QN_LEAF_ITEMS + (slots.end - slots.begin - 1));
}

static inline qn_range qn_leaf_slots(qn_link leaf)
{
    uint32_t bits = ~(uint32_t)leaf, begin = bits / QN_LEAF_ITEMS;
    return (qn_range){(int32_t)begin, (int32_t)(begin + bits % QN_LEAF_ITEMS + 1)};
}

/* A bit for each slot of a leaf. */
QN_INLINE uint32_t qn_slot_bits(qn_range slots)
{
    return (1U << (slots.end - slots.begin)) - 1;
}

/* A block, as are its arrays. There is always a root, and children come after their parent. The nodes of the trunk
 * come first, and then those of each bough: a subtree that is one thread's share of work. */
typedef struct qn_hierarchy {
    int32_t item_count, node_count, bough_count;
    int32_t *items;  /* per slot */
    qn_links *links; /* per node */
    int32_t *boughs; /* the first node of each, and then node_count */
} qn_hierarchy;

/* `seeds` holds up to QN_MAX_BVH_ITEMS, and is left in disorder. */
qn_status qn_hierarchy_build(qn_context *ctx, qn_seed *seeds, int32_t count, qn_hierarchy **hierarchy);
