/* A solid whose points have each moved by much less than rounding: outwards, so that faces which lie back to back
 * overlap, and at random, so that no four lie in one plane. A nudge cannot part a solid from itself. */
#pragma once

#include "ops/boolean/operand.h"
#include "ops/boolean/wide.h"

/* No coordinate is as large. */
#define QN_BEYOND_SHAKEN 0x1p51

typedef struct qn_shaken {
    const qn_operand *solid;
    qn_dvec3 *points; /* whole numbers of units, so their differences are exact; scratch */
    double unit;
    double rounding; /* two steps between the largest floats, and more than any point has moved */
} qn_shaken;

typedef struct qn_shaken_triangle {
    qn_dvec3 at[3];
} qn_shaken_triangle;

qn_status qn_shake(qn_context *ctx, const qn_operand *solid, int32_t seed, qn_shaken *shaken);

static inline qn_shaken_triangle qn_shaken_triangle_of(const qn_shaken *shaken, int32_t triangle)
{
    const qn_triangle t = qn_triangle_of(shaken->solid, triangle);
    return (qn_shaken_triangle){
        {shaken->points[t.points[0]], shaken->points[t.points[1]], shaken->points[t.points[2]]}};
}

/* Of `p` over the triangle, times twice its area. Where things coincided, this may be as small as the cube of
 * the shake. */
qn_wide qn_shaken_height(const qn_shaken_triangle *t, qn_dvec3 p);

/* Whether its corners, without the `shared` ones, a bit each, are on both sides of the other's plane. */
bool qn_shaken_straddles(const qn_shaken_triangle *t, int32_t shared, const qn_shaken_triangle *other);

/* 1 if the line between two places passes through the triangle from the front, -1 if from behind, or else 0. */
int32_t qn_shaken_passage(const qn_shaken_triangle *t, qn_dvec3 from, qn_dvec3 to);
