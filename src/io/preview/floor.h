/* The soft shadow on an unseen floor under the geometry. */
#pragma once

#include "io/preview/raster.h"

typedef struct qn_floor {
    float *shadow; /* a square map, seen from below */
    qn_view camera;
    double level;   /* in the camera's units, from its centre */
    double density; /* texels per one of those units */
} qn_floor;

/* `tiles` holds one per thread. The map is scratch. */
qn_status qn_cast_floor_shadow(qn_context *ctx, const qn_scene *scene, const qn_box *bounds, qn_tile *tiles,
                               qn_floor *ground);

/* From 0 for none to 1 for black, at a pixel of the camera's. */
float qn_floor_shadow_at(const qn_floor *ground, int32_t column, int32_t row);
