/* The place on a triangle that is nearest to a point.
 *
 * qn_nearest_on_triangle() alone decides, in doubles, where no product of floats overflows or underflows. The rest only
 * spares it the triangles that are plainly too far, eight at a time. */
#pragma once

#include "base/simd.h"

typedef struct qn_nearest_place {
    double weights[3];
    double squared_distance;
} qn_nearest_place;

QN_INLINE bool qn_comes_before(qn_dvec3 a, qn_dvec3 b)
{
    return (a.x < b.x) | ((a.x == b.x) & ((a.y < b.y) | ((a.y == b.y) & (a.z < b.z))));
}

/* Takes the edge between two corners if it is nearer. Triangles that share an edge or a corner get the same bits. */
QN_INLINE void qn_try_edge(qn_dvec3 point, const qn_dvec3 corners[3], int32_t one, int32_t other,
                           qn_nearest_place *best)
{
    int32_t from = qn_comes_before(corners[other], corners[one]) ? other : one, to = one + other - from;
    qn_dvec3 edge = qn_dvec3_sub(corners[to], corners[from]);
    qn_dvec3 start = qn_dvec3_sub(point, corners[from]), end = qn_dvec3_sub(point, corners[to]);
    double past_start = qn_dvec3_dot(start, edge), before_end = -qn_dvec3_dot(end, edge), share, squared;
    if (past_start > 0 && before_end > 0) {
        qn_dvec3 area = qn_dvec3_cross(start, edge);
        share = past_start / (past_start + before_end);
        squared = qn_dvec3_dot(area, area) / qn_dvec3_dot(edge, edge);
    } else {
        share = past_start > 0;
        squared = past_start > 0 ? qn_dvec3_dot(end, end) : qn_dvec3_dot(start, start);
    }
    if (squared < best->squared_distance) {
        *best = (qn_nearest_place){.squared_distance = squared};
        best->weights[from] = 1 - share;
        best->weights[to] = share;
    }
}

/* The triangle may be a sliver, a segment or a point. */
QN_INLINE qn_nearest_place qn_nearest_on_triangle(qn_vec3 place, qn_vec3 a, qn_vec3 b, qn_vec3 c)
{
    const qn_dvec3 point = qn_dvec3_of(place), corners[3] = {qn_dvec3_of(a), qn_dvec3_of(b), qn_dvec3_of(c)};
    qn_dvec3 ab = qn_dvec3_sub(corners[1], corners[0]), ac = qn_dvec3_sub(corners[2], corners[0]);
    qn_dvec3 offset = qn_dvec3_sub(point, corners[0]), normal = qn_dvec3_cross(ab, ac);
    double whole = qn_dvec3_dot(normal, normal);
    double v = qn_dvec3_dot(normal, qn_dvec3_cross(offset, ac)), w = qn_dvec3_dot(normal, qn_dvec3_cross(ab, offset));
    double u = whole - v - w;

    /* A sliver's normal is in doubt, so its weights only propose a place, and every edge gets a say. */
    bool sliver = whole <= 0x1p-40 * qn_dvec3_dot(ab, ab) * qn_dvec3_dot(ac, ac);
    qn_nearest_place best = {.squared_distance = INFINITY};
    if ((u > 0) & (v > 0) & (w > 0)) {
        double height = qn_dvec3_dot(normal, offset);
        best = (qn_nearest_place){{u / whole, v / whole, w / whole}, height * height / whole};
        if (!sliver)
            return best;
        v = best.weights[1], w = best.weights[2];
        qn_dvec3 gap = qn_dvec3_sub(offset, (qn_dvec3){v * ab.x + w * ac.x, v * ab.y + w * ac.y, v * ab.z + w * ac.z});
        best.squared_distance = qn_dvec3_dot(gap, gap);
    }
    const bool beyond[3] = {w <= 0, u <= 0, v <= 0};
    for (int32_t edge = 0; edge < 3; edge++)
        if (sliver || beyond[edge])
            qn_try_edge(point, corners, edge, edge == 2 ? 0 : edge + 1, &best);
    return best;
}

/* Eight triangles, with the point as their origin. */
typedef struct qn_triangles8 {
    qn_v8 a, b, c;
} qn_triangles8;

/* No triangle is nearer than this, give or take 2^-60: how far its corners lie along `toward`, less all rounding. Any
 * direction gives a true bound, and that of the nearest place a tight one. After an overflow it is not above zero. */
QN_INLINE qn_f8 qn_distance_at_least(const qn_triangles8 *t, qn_v8 toward)
{
    qn_f8 least = qn_f8_min(qn_f8_min(qn_v8_dot(toward, t->a), qn_v8_dot(toward, t->b)), qn_v8_dot(toward, t->c));
    qn_f8 reach = qn_f8_sqrt(qn_v8_dot(t->a, t->a) + qn_v8_dot(t->b, t->b) + qn_v8_dot(t->c, t->c));
    return least / qn_f8_sqrt(qn_v8_dot(toward, toward) + 0x1p-100F) - reach * 0x1.4p-21F;
}

QN_INLINE qn_v8 qn_toward_edge(qn_v8 from, qn_v8 edge)
{
    qn_f8 back = qn_v8_dot(from, edge) / qn_v8_dot(edge, edge);
    return qn_v8_sub(from, qn_v8_scale(edge, qn_f8_max(qn_f8_min(back, qn_f8_splat(0)), qn_f8_splat(-1))));
}

QN_INLINE qn_v8 qn_v8_shorter(qn_v8 a, qn_v8 b)
{
    return qn_v8_select(qn_f8_less(qn_v8_dot(a, a), qn_v8_dot(b, b)), a, b);
}

/* A guess at the direction of each triangle's nearest place. */
QN_INLINE qn_v8 qn_toward_nearest(const qn_triangles8 *t)
{
    qn_v8 ab = qn_v8_sub(t->b, t->a), bc = qn_v8_sub(t->c, t->b), ca = qn_v8_sub(t->a, t->c);
    qn_v8 normal = qn_v8_cross(ab, bc);
    qn_f8 whole = qn_v8_dot(normal, normal);
    qn_f8 w = qn_v8_dot(normal, qn_v8_cross(t->a, ab)), v = qn_v8_dot(normal, qn_v8_cross(t->a, ca));
    qn_i8 inside = qn_f8_less(qn_f8_splat(0), qn_f8_min(qn_f8_min(v, w), whole - v - w));
    qn_v8 on_edge =
        qn_v8_shorter(qn_v8_shorter(qn_toward_edge(t->a, ab), qn_toward_edge(t->b, bc)), qn_toward_edge(t->c, ca));
    return qn_v8_select(inside, qn_v8_scale(normal, qn_v8_dot(normal, t->a) / whole), on_edge);
}
