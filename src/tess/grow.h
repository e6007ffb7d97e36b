/* Moving lines aside: what `offset`, the eaves of `roof` and SVG's strokes have in common. */
#pragma once

#include "base/context.h"
#include "tess/plane.h"

/* Past the limit a miter is cut off there, or else becomes a bevel. */
typedef enum qn_join { QN_JOIN_MITER, QN_JOIN_ROUND, QN_JOIN_BEVEL, QN_JOIN_MITER_OR_BEVEL } qn_join;
typedef enum qn_path_end { QN_END_BUTT, QN_END_ROUND, QN_END_SQUARE } qn_path_end;

typedef struct qn_growth {
    double distance, miter_limit;
    qn_join join;
    qn_path_end ends;
    int32_t segments; /* of a full circle */
} qn_growth;

typedef enum qn_line_kind {
    QN_LINE_OPEN,
    QN_LINE_RING,    /* its last point repeats its first */
    QN_LINE_OUTLINE, /* closed without that, round a region on its left: it moves only to its right */
} qn_line_kind;

typedef struct qn_line {
    qn_range points; /* each differs from the one before */
    qn_line_kind kind;
    qn_xy heading; /* of unit length; needed for a line of one point */
} qn_line;

typedef struct qn_lines {
    qn_line *lines;
    qn_xy *points;
    bool *is_smooth; /* per point, whether it lies within a curve, and so has a round join; may be null */
    int32_t count;
} qn_lines;

/* Loops that may cross. They wind counter-clockwise round all that the lines have grown to, and nothing else. */
typedef struct qn_grown {
    qn_xy *points;
    int32_t *sources; /* per point, the one of the lines that it moved from */
    int32_t *offsets;
    int32_t count;
} qn_grown;

/* The result is scratch of the caller's scope. Only outlines may have a negative distance. */
qn_status qn_grow_lines(qn_context *ctx, const qn_lines *lines, const qn_growth *growth, qn_grown *grown);
