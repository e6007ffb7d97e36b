/* Planes, and arithmetic within one. */
#pragma once

#include "base/predicates.h"

typedef struct qn_xy {
    double x, y;
} qn_xy;

static inline qn_xy qn_xy_of(qn_point2 a)
{
    return (qn_xy){a.x, a.y};
}

static inline qn_point2 qn_xy_rounded(qn_xy a)
{
    return (qn_point2){(float)a.x, (float)a.y};
}

static inline qn_xy qn_xy_sub(qn_xy a, qn_xy b)
{
    return (qn_xy){a.x - b.x, a.y - b.y};
}

static inline qn_xy qn_xy_add_scaled(qn_xy a, qn_xy b, double factor)
{
    return (qn_xy){a.x + b.x * factor, a.y + b.y * factor};
}

static inline double qn_xy_dot(qn_xy a, qn_xy b)
{
    return a.x * b.x + a.y * b.y;
}

/* Positive if `b` points to the left of `a`. */
static inline double qn_xy_cross(qn_xy a, qn_xy b)
{
    return a.x * b.y - a.y * b.x;
}

static inline qn_xy qn_xy_left(qn_xy a)
{
    return (qn_xy){-a.y, a.x};
}

static inline double qn_xy_length(qn_xy a)
{
    return sqrt(qn_xy_dot(a, a));
}

/* Zero stays zero. */
static inline qn_xy qn_xy_unit(qn_xy a)
{
    double length = qn_xy_length(a);
    return length > 0 ? (qn_xy){a.x / length, a.y / length} : a;
}

/* The velocity of a corner whose edges, of unit directions `in` and `out`, move to their left at unit speed. */
static inline qn_xy qn_corner_velocity(qn_xy in, qn_xy out)
{
    double cosine = qn_xy_dot(in, out);
    if (cosine > 0)
        return qn_xy_add_scaled((qn_xy){0}, qn_xy_left(qn_xy_add_scaled(in, out, 1)), 1 / (1 + cosine));
    return qn_xy_add_scaled((qn_xy){0}, qn_xy_sub(out, in), 1 / qn_xy_cross(in, out));
}
