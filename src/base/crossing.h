/* Exact tests on the point where two segments cross, which is never itself computed, and on the places where rounding
 * changes. A "halfway value" is a float, or lies halfway between two neighbouring ones or two points of a grid of them.
 */
#pragma once

#include "base/predicates.h"

typedef struct qn_crossing_point {
    qn_point2 a, b, c, d;
    double low[2], high[2]; /* bounds on each coordinate, which settle most tests */
} qn_crossing_point;

static inline bool qn_segments_cross(qn_point2 a, qn_point2 b, qn_point2 c, qn_point2 d)
{
    return qn_orient2d(a, b, c) * qn_orient2d(a, b, d) < 0 && qn_orient2d(c, d, a) * qn_orient2d(c, d, b) < 0;
}

/* The segments from `a` to `b` and from `c` to `d` must cross, and at no end of either. */
qn_crossing_point qn_crossing_of(qn_point2 a, qn_point2 b, qn_point2 c, qn_point2 d);

/* The slow half of qn_crossing_compare(). */
int32_t qn_crossing_compare_exact(const qn_crossing_point *crossing, int32_t axis, double value);

/* The sign of the crossing's x (axis 0) or y, less a halfway value. */
static inline int32_t qn_crossing_compare(const qn_crossing_point *crossing, int32_t axis, double value)
{
    if (value < crossing->low[axis])
        return 1;
    return value > crossing->high[axis] ? -1 : qn_crossing_compare_exact(crossing, axis, value);
}

/* -1 if the crossing comes before the point, by x and then by y, 1 if after, and 0 if it is there. */
static inline int32_t qn_crossing_order(const qn_crossing_point *crossing, qn_point2 point)
{
    int32_t order = qn_crossing_compare(crossing, 0, point.x);
    return order ? order : qn_crossing_compare(crossing, 1, point.y);
}

/* qn_orient2d() for a third point of halfway values. */
int32_t qn_orient2d_halfway(qn_point2 a, qn_point2 b, double x, double y);
