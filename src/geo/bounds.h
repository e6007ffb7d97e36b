/* The kernel behind qn_snapshot_bounds() and qn_require_finite(). */
#pragma once

#include "base/isa.h"
#include "base/maths.h"

/* Returns whether every coordinate is finite. If not, the box means nothing. */
QN_DECLARE_KERNEL(bool, qn_bound_points, (const qn_vec3 *points, int32_t count, qn_box *box));
