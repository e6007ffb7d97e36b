/* The winding number just in front of the surface: its depth. It passes from side to side over whole shells, so each
 * takes one ray. */
#pragma once

#include "ops/boolean/arrangement.h"

/* Writes the depth at the start of each line. That of a seam is in front of both its triangles. */
qn_status qn_find_depths(qn_context *ctx, const qn_arrangement *a, int32_t *depths);
