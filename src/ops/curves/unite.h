/* In over half a turn, the solids on one side of a revolve's axis pass through those on the other. */
#pragma once

#include "ops/curves/lathe.h"

/* `halves` is a mask of the primitives that were cut at the axis. Where such solids face each other, replaces *geo,
 * from which `curves` were read, with one that has the outline of both on one side, and reads `curves` again. */
qn_status qn_unite_sides(qn_context *ctx, const qn_lathe_axis *axis, const uint8_t *halves, qn_curves *curves,
                         qn_snapshot **geo);
