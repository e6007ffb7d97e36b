/* How far geometry reaches, and the kernel behind qn_snapshot_bounds() and qn_require_finite(). */
#pragma once

#include "base/isa.h"
#include "base/maths.h"
#include "quoin/snapshot.h"

/* No coordinate is larger than this, in instances either. It is infinite if one is not finite. */
double qn_snapshot_reach(qn_context *ctx, const qn_snapshot *geo);
double qn_instances_reach(qn_context *ctx, const qn_instances *set);

/* Returns whether every coordinate is finite. If not, the box means nothing. */
QN_DECLARE_KERNEL(bool, qn_bound_points, (const qn_vec3 *points, int32_t count, qn_box *box));
