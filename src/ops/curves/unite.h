/* In over half a turn, the solids on one side of a revolve's axis pass through those on the other. */
#pragma once

#include "ops/curves/lathe.h"

/* No curve may cross the axis. Where solids would meet, replaces *geo, which may be null, with one that has the outline
 * of both on one side, and reads `curves` again from that. */
qn_status qn_unite_sides(qn_context *ctx, const qn_lathe_axis *axis, qn_curves *curves, qn_snapshot **geo);
