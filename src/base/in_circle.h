/* The exact in-circle test, made as those of predicates.h are. */
#pragma once

#include "base/predicates.h"

/* The slow half of qn_in_circle(). */
int32_t qn_in_circle_exact(qn_point2 a, qn_point2 b, qn_point2 c, qn_point2 d);

/* 1 if `d` is inside the circle through the counter-clockwise `a`, `b` and `c`, -1 if it is outside, and 0 if on it. */
QN_INLINE int32_t qn_in_circle(qn_point2 a, qn_point2 b, qn_point2 c, qn_point2 d)
{
    double ax = (double)a.x - d.x, ay = (double)a.y - d.y, a_lift = ax * ax + ay * ay;
    double bx = (double)b.x - d.x, by = (double)b.y - d.y, b_lift = bx * bx + by * by;
    double cx = (double)c.x - d.x, cy = (double)c.y - d.y, c_lift = cx * cx + cy * cy;
    double estimate = a_lift * (bx * cy - by * cx) + b_lift * (cx * ay - cy * ax) + c_lift * (ax * by - ay * bx);
    double magnitude = a_lift * (fabs(bx * cy) + fabs(by * cx)) + b_lift * (fabs(cx * ay) + fabs(cy * ax)) +
                       c_lift * (fabs(ax * by) + fabs(ay * bx));
    if (fabs(estimate) >= 0x1p-49 * magnitude)
        return (estimate > 0) - (estimate < 0);
    return qn_in_circle_exact(a, b, c, d);
}
