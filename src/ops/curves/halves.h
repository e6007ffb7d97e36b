/* Cutting the curves that cross the axis of a revolve, so that each lies on one side of it. */
#pragma once

#include "ops/curves/lathe.h"

/* If any curve crosses the axis, makes *geo with halves in its place, and reads `curves` again from that. */
qn_status qn_halve_at_axis(qn_context *ctx, const qn_lathe_axis *axis, qn_curves *curves, qn_snapshot **geo);
