/* What the operators that look for the nearest place on other geometry share. */
#pragma once

#include "ops/op.h"
#include "quoin/query.h"

#define QN_MAX_DISTANCE_PARAM                                                                    \
    {                                                                                            \
        .name = "max_distance", .kind = QN_PARAM_FLOAT, .presence = QN_OPTIONAL, .max = FLT_MAX, \
        .help = "How far to look. By default there is no limit."                                 \
    }

/* That parameter as queries take it, for which zero is no limit. */
static inline float qn_cook_reach(const qn_cook *cook, int32_t param)
{
    return qn_cook_has(cook, param) ? QN_MAX(qn_cook_float(cook, param), FLT_TRUE_MIN) : 0;
}

/* Per place, in scratch of the caller's scope. */
typedef struct qn_nearest {
    qn_hit *hits;   /* on primitives */
    int32_t *loose; /* a point that is nearer still, or -1; null if every point is part of a primitive */
} qn_nearest;

qn_status qn_find_nearest(qn_context *ctx, const qn_snapshot *geo, const qn_vec3 *places, int32_t count, float reach,
                          qn_nearest *nearest);

static inline double qn_distance_between(qn_vec3 a, qn_vec3 b)
{
    return sqrt(qn_squared_distance(a, b));
}
