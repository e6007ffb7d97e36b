/* The closest place in a BVH. */
#pragma once

#include "spatial/bvh.h"

/* The arguments have been checked. */
QN_DECLARE_KERNEL(void, qn_bvh_closest_place, (const qn_bvh *bvh, qn_vec3 point, float max_distance, qn_hit *hit));
