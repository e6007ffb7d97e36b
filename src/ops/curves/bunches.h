/* A rail is the line that one point of a profile draws along a path. Inside a tight turn it would run backwards, so
 * its knots there are bunched at one place. */
#pragma once

#include "geo/uvs.h"
#include "ops/curves/frames.h"
#include "tess/ears.h"

/* An edge that would shrink to nothing at this multiple of the profile's size has only rounding left of it. */
#define QN_FULL_GROWTH 1.0001F

/* Neighbouring knots that move as one. They are counted from the start of their path, and wrap round in a loop. */
typedef struct qn_bunch {
    qn_dvec3 origin, velocity; /* it is at origin + growth * velocity */
    qn_vec3 turn;              /* the path's over these knots: an axis times radians */
    qn_vec3 ahead;             /* the heading of the edge that leaves it; zero if there is none */
    int32_t size;              /* 0 if it has joined the bunch before */
    int32_t before;            /* the first knot of that one, or -1 */
    bool is_stopped;
} qn_bunch;

typedef struct qn_rail {
    const qn_curves *paths;
    const qn_section *sections;
    const uint8_t *tight; /* per edge of the paths: whether any rail may run backwards there */
    qn_vec3 upright;      /* for qn_heading() */
    qn_uv point;          /* of the profile */
    int32_t first, count; /* its knots; if it is joined, without the repeat of the first */
    bool is_joined;
    qn_bunch *bunches;  /* `count`, each at its first knot */
    uint64_t *meetings; /* twice as many, to work in */
} qn_rail;

/* Returns false, and leaves `bunches` unset, if the rail never runs backwards. */
bool qn_bunch_rail(const qn_rail *rail, qn_pace *pace);
