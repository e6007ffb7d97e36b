/* Exact geometric tests on finite floats, at any scale: a quick estimate with a bound on its error, and then exact
 * arithmetic if that leaves doubt. After Shewchuk, "Adaptive Precision Floating-Point Arithmetic and Fast Robust
 * Geometric Predicates", 1997. */
#pragma once

#include "base/maths.h"

typedef struct qn_point2 {
    float x, y;
} qn_point2;

static inline bool qn_point2_equal(qn_point2 a, qn_point2 b)
{
    return a.x == b.x && a.y == b.y;
}

/* The sign of the area inside a closed ring: 1 if it runs counter-clockwise, -1 if clockwise, 0 if it has none. */
int32_t qn_ring_orientation(const qn_point2 *ring, int32_t count);

/* The slow half of qn_orient2d(). */
int32_t qn_orient2d_exact(qn_point2 a, qn_point2 b, qn_point2 c);

/* 1 if `c` is left of the line from `a` to `b`, -1 if it is right of it, and 0 if it is on it. */
QN_INLINE int32_t qn_orient2d(qn_point2 a, qn_point2 b, qn_point2 c)
{
    double left = ((double)b.x - a.x) * ((double)c.y - a.y);
    double right = ((double)b.y - a.y) * ((double)c.x - a.x);
    double estimate = left - right, error = 0x1p-51 * (fabs(left) + fabs(right));
    if (fabs(estimate) >= error)
        return (estimate > 0) - (estimate < 0);
    return qn_orient2d_exact(a, b, c);
}

/* qn_orient2d() > 0, for a caller that branches on it. */
QN_INLINE bool qn_is_left_of(qn_point2 a, qn_point2 b, qn_point2 c)
{
    double left = ((double)b.x - a.x) * ((double)c.y - a.y);
    double right = ((double)b.y - a.y) * ((double)c.x - a.x);
    if (__builtin_expect(fabs(left - right) >= 0x1p-51 * (fabs(left) + fabs(right)), true))
        return left > right;
    return qn_orient2d_exact(a, b, c) > 0;
}

/* The sum of the sizes of a determinant's terms, which bounds its error. */
QN_INLINE double qn_determinant_magnitude(qn_dvec3 u, qn_dvec3 v, qn_dvec3 w)
{
    return (fabs(u.y * v.z) + fabs(u.z * v.y)) * fabs(w.x) + (fabs(u.z * v.x) + fabs(u.x * v.z)) * fabs(w.y) +
           (fabs(u.x * v.y) + fabs(u.y * v.x)) * fabs(w.z);
}

/* The slow half of qn_orient3d(). */
int32_t qn_orient3d_exact(qn_vec3 a, qn_vec3 b, qn_vec3 c, qn_vec3 d);

/* 1 if `d` is in front of the counter-clockwise triangle `a`, `b`, `c`, -1 if it is behind, and 0 if the four lie in
 * one plane. */
QN_INLINE int32_t qn_orient3d(qn_vec3 a, qn_vec3 b, qn_vec3 c, qn_vec3 d)
{
    qn_dvec3 origin = qn_dvec3_of(a), u = qn_dvec3_sub(qn_dvec3_of(b), origin);
    qn_dvec3 v = qn_dvec3_sub(qn_dvec3_of(c), origin), w = qn_dvec3_sub(qn_dvec3_of(d), origin);
    double estimate = qn_dvec3_dot(qn_dvec3_cross(u, v), w);
    if (fabs(estimate) >= 0x1p-49 * qn_determinant_magnitude(u, v, w))
        return (estimate > 0) - (estimate < 0);
    return qn_orient3d_exact(a, b, c, d);
}
