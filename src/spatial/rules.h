/* What the queries of every tree agree on. */
#pragma once

#include "base/maths.h"
#include "quoin/spatial.h"

#include <float.h>

static inline bool qn_is_place(const float xyz[3])
{
    return qn_vec3_is_finite(qn_vec3_at(xyz));
}

static inline bool qn_is_sphere(const qn_sphere *sphere)
{
    return qn_is_place(sphere->center) && isfinite(sphere->radius) && sphere->radius >= 0;
}

static inline bool qn_is_room(const void *items, int32_t capacity)
{
    return capacity == 0 || (capacity > 0 && items);
}

/* Why a ray cannot be cast, or null. */
const char *qn_ray_fault(const qn_ray *ray);

/* A max_distance as a finite length. */
static inline float qn_reach_of(float max_distance)
{
    return max_distance > 0 ? QN_MIN(max_distance, FLT_MAX) : FLT_MAX;
}

static inline qn_hit qn_miss(void)
{
    return (qn_hit){.prim = -1, .vertices = {-1, -1, -1}};
}
