/* Turning what is visible into linear colour. */
#pragma once

#include "io/preview/preview.h"
#include "io/preview/raster.h"

/* Floats on any domain, of which the first three count. */
typedef struct qn_vectors {
    const qn_column *values; /* null if there are none */
    qn_domain domain;
} qn_vectors;

typedef struct qn_surface {
    qn_vectors normals, colors, dot_colors;
} qn_surface;

/* Occlusion looks this many pixels away, so the depths have a border as wide. */
enum { QN_OCCLUSION_REACH = 48, QN_DEPTH_PITCH = QN_PREVIEW_WIDTH + 2 * QN_OCCLUSION_REACH };

/* The geometry with nothing behind it. */
typedef struct qn_layer {
    qn_f4 *colors; /* red, green and blue times coverage, then coverage */
    float *depths; /* points at the top left pixel, inside the border */
} qn_layer;

QN_DECLARE_KERNEL(void, qn_shade_tile,
                  (const qn_scene *scene, const qn_surface *surface, const qn_tile *tile, const qn_layer *layer));

/* Darkens the creases and hollows in some rows of a qn_layer. */
QN_DECLARE_KERNEL(void, qn_occlude_rows, (void *layer, qn_chunk rows));
