/* Finding where edges cross, and rounding those places to floats. */
#pragma once

#include "base/crossing.h"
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

/* The first of some sorted points, from `low` up to `high`, that lies past a crossing; or `high`. */
int32_t qn_first_point_after(const qn_point2 *points, const qn_crossing_point *crossing, int32_t low, int32_t high);

typedef enum qn_rounding {
    /* Two edges that cross bend to the nearest floats. That can push one across a third. */
    QN_ROUND_PAIRS,
    /* Snap rounding: any edge that comes within rounding of a point or a crossing bends to it. */
    QN_SNAP_TO_FLOATS,
    /* The same, on the even grid of the floats at the largest coordinate. This leaves no crossing. */
    QN_SNAP_TO_GRID,
} qn_rounding;

/* Replaces the graph by one in which the crossings are points, in scratch of the caller's scope. If its edges would
 * bend over `most_bends` times, it clears *made instead and leaves the target unusable. */
qn_status qn_round_crossings(qn_context *ctx, const qn_crossings *crossings, qn_rounding rounding, int32_t most_bends,
                             qn_numbered_graph target, bool *made);

/* Fails if a sample of the edges shows that they cross more often than the element limit allows. */
qn_status qn_forecast_crossings(qn_context *ctx, const qn_plane_graph *graph);
