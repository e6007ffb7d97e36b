/* The closest place in a BVH. */
#pragma once

#include "spatial/discs.h"

typedef struct qn_last_answer {
    qn_vec3 point;
    int32_t slot;
    double distance; /* 0 if there is none */
} qn_last_answer;

/* What one thread's queries have in common. */
typedef struct qn_closest_series {
    const qn_bvh *bvh;
    int32_t left_out;           /* a primitive to pass over, or -1 */
    const qn_node_discs *discs; /* may be null; they change no answer */
    qn_last_answer last;
    int64_t steps; /* nodes and leaves visited so far */
} qn_closest_series;

/* The arguments have been checked. */
QN_DECLARE_KERNEL(void, qn_bvh_closest_place,
                  (qn_closest_series * series, qn_vec3 point, float max_distance, qn_hit *hit));
