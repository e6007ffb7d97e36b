/* Finding where edges cross, and rounding those places to floats. */
#pragma once

#include "tess/graph.h"

/* Both arrays are blocks. */
typedef struct qn_crossings {
    qn_graph_edge *edges; /* the graph's, cut at the points that they pass through and with overlaps merged */
    int32_t (*pairs)[2];  /* of those that cross */
    int32_t edge_count, pair_count;
} qn_crossings;

void qn_crossings_clear(qn_crossings *crossings);
#define QN_OWNED_CROSSINGS __attribute__((cleanup(qn_crossings_clear))) qn_crossings

/* `crossings` starts zeroed. It stops once there are over `most` pairs. */
qn_status qn_find_crossings(qn_context *ctx, const qn_plane_graph *graph, int32_t most, qn_crossings *crossings);

typedef enum qn_rounding {
    /* Two edges that cross bend to the nearest floats. That can push one across a third. */
    QN_ROUND_PAIRS,
    /* Snap rounding: any edge that comes within rounding of a point or a crossing bends to it. */
    QN_SNAP_TO_FLOATS,
    /* The same, on the even grid of the floats at the largest coordinate. This leaves no crossing. */
    QN_SNAP_TO_GRID,
} qn_rounding;

/* Makes the graph in which the crossings are points, in scratch of the caller's scope. Each of `count` point numbers is
 * changed to that of the same point there. */
qn_status qn_round_crossings(qn_context *ctx, const qn_plane_graph *graph, const qn_crossings *crossings,
                             qn_rounding rounding, int32_t *numbers, int32_t count, qn_plane_graph *rounded);
