/* Walking two trees together, or one with itself. */
#pragma once

#include "spatial/overlap.h"

typedef struct qn_tree_pair {
    const qn_bvh *a, *b;
    bool is_self;
    const qn_context *ctx; /* whose budget holds; may be null */
} qn_tree_pair;

/* A branch of each tree, as QN_BRANCHES * node + lane, whose boxes touch. */
typedef struct qn_meeting {
    int32_t a, b;
} qn_meeting;

enum {
    QN_ROOT_MEETINGS = QN_BRANCHES * QN_BRANCHES,
    QN_MEETING_PARTS = QN_BRANCHES * (QN_BRANCHES + 1) / 2, /* the most that one splits into */
};

/* Each writes meetings and returns how many. One between two leaves is not split, but copied. */
QN_DECLARE_KERNEL(int32_t, qn_meet_roots, (const qn_tree_pair *trees, qn_meeting *meetings));
QN_DECLARE_KERNEL(int32_t, qn_split_meetings,
                  (const qn_tree_pair *trees, const qn_meeting *meetings, int32_t count, qn_meeting *parts));

/* Gathers the pairs under a meeting. Returns why it had to stop, if it did, and sets no error. */
QN_DECLARE_KERNEL(qn_status, qn_gather_meeting, (const qn_tree_pair *trees, qn_meeting meeting, qn_gatherer *gatherer));
