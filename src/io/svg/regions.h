/* Fills as regions of the plane: their boundaries, and which of them lie at a place. */
#pragma once

#include "io/svg/drawing.h"
#include "quoin/bvh.h"
#include "quoin/tess.h"

/* The offsets are scratch of the caller's scope. */
qn_status qn_svg_contours_of(qn_context *ctx, const qn_svg_drawing *drawing, qn_range runs, qn_contours *contours);

/* Adds a shape. Corner i is at points[corners[i]]. */
qn_status qn_svg_add_polygons(qn_context *ctx, qn_svg_drawing *to, qn_svg_shape look, const qn_point2 *points,
                              const int32_t *corners, const int32_t *offsets, int32_t count);

/* Adds each fill that has an area to `to`, as counter-clockwise outlines and clockwise holes that do not cross. */
qn_status qn_svg_add_boundaries(qn_context *ctx, const qn_svg_drawing *from, qn_range shapes, qn_svg_drawing *to);

/* Zero is one that has not been built. */
typedef struct qn_svg_locator {
    qn_svg_drawing pieces; /* the same fills, as runs of a few points that do not overlap */
    int32_t *owners;       /* a block: per piece, its fill */
    qn_bvh *tree;          /* of the pieces' boxes */
} qn_svg_locator;

/* The fills are boundaries or faces. */
qn_status qn_svg_build_locator(qn_context *ctx, const qn_svg_drawing *fills, qn_svg_locator *locator);
void qn_svg_release_locator(qn_svg_locator *locator);

/* To ask the tree with. */
static inline qn_box qn_svg_box_at(double x, double y)
{
    return (qn_box){{(float)x, (float)y, 0}, {(float)x, (float)y, 0}};
}

/* From the pieces that the tree found at a place to the fills that are there, the bottom one first. Returns how many.
 * The two arrays may be the same. */
int32_t qn_svg_fills_at(const qn_svg_locator *locator, const qn_box *place, const int32_t *pieces, int32_t count,
                        int32_t *fills);
