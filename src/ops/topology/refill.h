/* Making geometry anew, primitive by primitive, with what the tessellator makes of some faces in their place. */
#pragma once

#include "geo/edges.h"
#include "quoin/tess.h"
#include "tess/projection.h"

/* Faces to fill as one set of contours, and points to use where they fall inside. */
typedef struct qn_outlines {
    const int32_t *prims, *loose;
    int32_t prim_count, loose_count;
} qn_outlines;

/* A qn_origins that grows. */
typedef struct qn_blends {
    int32_t *offsets, *sources;
    float *weights;
    int32_t count;
} qn_blends;

/* Two points that follow each other along an edge of the source. */
typedef struct qn_edge_piece {
    int32_t edge; /* in qn_refill.edges */
    int32_t from, to;
} qn_edge_piece;

/* The arrays are blocks. The source's points keep their numbers, and crossings come after them. */
typedef struct qn_refill {
    qn_context *ctx;
    const qn_snapshot *source;
    int32_t point_count, vertex_count, prim_count, piece_count;
    qn_vec3 *positions;
    uint8_t *refilled; /* per point, whether a new polygon uses it */
    int32_t *vertex_points, *offsets, *prim_origins;
    qn_blends points, vertices; /* the latter only if something is on vertices */
    bool needs_vertices;
    const qn_edge_list *edges; /* the source's, lent; null if there are no edge groups */
    qn_edge_piece *pieces;
} qn_refill;

void qn_refill_clear(qn_refill *refill);
#define QN_OWNED_REFILL __attribute__((cleanup(qn_refill_clear))) qn_refill

/* `refill` starts zeroed. */
qn_status qn_refill_start(qn_context *ctx, const qn_snapshot *source, qn_refill *refill);

/* Each of these appends primitives. */
qn_status qn_refill_keep(qn_refill *refill, int32_t prim);
qn_status qn_refill_add(qn_refill *refill, const qn_outlines *outlines, const qn_tess_def *def);

/* Carries attributes and groups over, and recomputes `N` at the points of the new polygons. */
qn_status qn_refill_finish(qn_refill *refill, qn_snapshot **geo);

/* The rest is shared with refill_edges.c. */

/* One qn_refill_add(). The tessellator's input points are the vertices of the faces, and then the loose points. */
typedef struct qn_patch {
    const qn_outlines *outlines;
    int32_t *offsets;  /* per contour */
    int32_t *points;   /* per input, in the source */
    int32_t *vertices; /* the same, or -1 for a loose point */
    qn_vec3 *positions;
    int32_t input_count;

    const qn_tessellation *made;
    int32_t *numbers;              /* per point of `made`, its number in the refill */
    qn_point2 *flat_in, *flat_out; /* the inputs and the points of `made`, seen along its normal */
    int32_t *places;               /* per input, a number that it shares with those that coincide */
} qn_patch;

qn_status qn_refill_trace_edges(qn_refill *refill, const qn_patch *patch);

/* Adds the pieces that became edges to the groups of `geo`. */
qn_status qn_refill_edge_groups(const qn_refill *refill, qn_snapshot *geo);
