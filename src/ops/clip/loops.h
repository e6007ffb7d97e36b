/* The loops of a half's rim, as seen from outside: outlines run counter-clockwise, and holes clockwise. */
#pragma once

#include "ops/clip/section.h"
#include "tess/projection.h"

typedef struct qn_rim_loop {
    int32_t first, size;
    double area;     /* 0 if it is within rounding of that */
    bool is_flat;    /* it only borders faces that lie in the plane */
    int32_t outline; /* of a hole; -1 for none */
    int32_t next;    /* the first hole of an outline, or the next after a hole; -1 for none */
} qn_rim_loop;

typedef struct qn_rim_loops {
    qn_section *section;
    qn_projection view;
    qn_rim_loop *loops;
    qn_rim_edge *edges; /* loop by loop */
    qn_point2 *places;  /* where each starts */
    int32_t count;
    int32_t *shells; /* sets of connected points; made only if a hole could be in several caps */
} qn_rim_loops;

/* Gives each hole to an outline round it, if there is one. May take scratch in the caller's scope. */
qn_status qn_nest_rim_loops(qn_context *ctx, qn_rim_loops *rim);
