/* From a binary tree to an eight-wide one. */
#pragma once

#include "spatial/hierarchy.h"

/* A node of the binary tree. Children come after their parent, and fork 0 is the root. */
typedef struct qn_fork {
    qn_range slots;
    int32_t depth;
    qn_link children[2]; /* a fork's number, or anything negative, which ends up in a node as it is */
} qn_fork;

/* Entry i is the least that a fork's subtree costs if it may take i + 1 branches of a node. */
typedef struct qn_fork_costs {
    float spread_over[QN_BRANCHES];
} qn_fork_costs;

/* Writes at most one node per fork, and returns how many. `costs` is scratch, with an entry per fork. */
QN_DECLARE_KERNEL(int32_t, qn_collapse, (const qn_fork *forks, int32_t count, qn_fork_costs *costs, qn_links *nodes));
