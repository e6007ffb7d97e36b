/* Triangulating, for other operators. */
#pragma once

#include "geo/snapshot.h"

/* Replaces *geo by one in which the faces of a mask, or all if that is null, are the triangles that a bake draws. */
qn_status qn_triangulate_faces(qn_context *ctx, const uint8_t *selected, qn_snapshot **geo);
