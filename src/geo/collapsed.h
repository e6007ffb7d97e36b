/* Finding what is left without extent once points have been joined. */
#pragma once

#include "geo/subset.h"

/* Masks out repeated neighbouring vertices, faces that only retrace their own edges, polylines of one point, and the
 * points that those leave unused. Primitives with no point in `selected`, which may be null for all, stay as they are.
 * The masks are scratch of the caller's scope, and all null if everything stays. */
qn_status qn_find_collapsed(qn_context *ctx, const qn_topology *topology, const uint8_t *selected, qn_kept *kept);
