/* A shaded picture of any geometry. */
#pragma once

#include "geo/snapshot.h"

enum { QN_PREVIEW_WIDTH = 1024, QN_PREVIEW_HEIGHT = 768 };

/* Fills `rgb` with three sRGB bytes per pixel, from the top row down. `geo` has no instances. */
qn_status qn_render_preview(qn_context *ctx, const qn_snapshot *geo, uint8_t *rgb);
