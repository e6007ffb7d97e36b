/* Finding the corners that can share a GPU vertex. A corner is what a snapshot calls a vertex. Among those at one
 * point that give the same output, the first is their leader. */
#pragma once

#include "bake/sources.h"
#include "base/parallel.h"

/* Room to compare the corners at one point. Zero is empty. */
typedef struct qn_matcher {
    int32_t *leaders;
    uint64_t *order, *spare;
} qn_matcher;

qn_status qn_matcher_reserve(qn_context *ctx, qn_matcher *matcher, int32_t count);
void qn_matcher_clear(qn_matcher *matcher);

/* Sets matcher->leaders[i] to the place in `corners` of the leader of corners[i], in linear time. */
void qn_match_at_point(const qn_sources *sources, const int32_t *corners, int32_t count, qn_matcher *matcher);

/* The leaders at a point form a chain, the latest first. A reference to a corner in it is that corner plus one. */
enum {
    QN_LONGEST_CHAIN = 16,
    QN_CROWDED = 1 << 30, /* marks a head whose chain grew too long to search, and since takes every corner */
};

typedef struct qn_match_job {
    const qn_sources *sources;
    int32_t *heads; /* per point, zero at first */
    int32_t *links; /* per corner: its leader, or for a leader the complement of the reference to the next */
    atomic_bool any_crowded;
} qn_match_job;

/* For qn_scatter_to_points(). */
QN_DECLARE_KERNEL(void, qn_match_corners, (void *job, qn_range prims, qn_range points));

/* Which of 32 corners lead, and how many vertices come before theirs. */
typedef struct qn_rank {
    uint32_t leaders;
    int32_t before;
} qn_rank;

enum { QN_RANK_WIDTH = 32 };

typedef struct qn_number_job {
    int32_t *links; /* padded with followers of corner 0 to fill the last rank; each becomes a vertex number */
    qn_rank *ranks;
    int32_t *vertex_corners;
} qn_number_job;

/* Both run over ranks. The first leaves in `before` the count of that rank's own leaders. */
QN_DECLARE_KERNEL(void, qn_find_leaders, (void *job, qn_chunk chunk));
QN_DECLARE_KERNEL(void, qn_number_corners, (void *job, qn_chunk chunk));
