/* The tessellator: from outlines that may nest, touch and cross, to triangles, convex polygons or boundaries.
 * It works on plain arrays, and a warm context makes it allocate nothing. */
#ifndef QUOIN_TESS_H
#define QUOIN_TESS_H

#include "base.h"

/* Contour c is the closed path through the points from offsets[c] up to offsets[c + 1]. A contour of one point adds
 * that point to the output if it is inside. */
typedef struct qn_contours {
    const float *points;    /* `dimensions` floats each */
    const int32_t *offsets; /* count + 1 of them, from 0 */
    int32_t count;
    int32_t dimensions; /* 2 or 3 */
} qn_contours;

/* Which winding numbers are inside. A contour adds 1 to what it circles counter-clockwise about the normal. */
typedef uint32_t qn_winding_rule;
enum { QN_WINDING_ODD, QN_WINDING_NONZERO, QN_WINDING_POSITIVE, QN_WINDING_NEGATIVE, QN_WINDING_ABS_GEQ_TWO };

typedef uint32_t qn_orientation;
enum { QN_AS_GIVEN, QN_COUNTER_CLOCKWISE, QN_CLOCKWISE };

/* Triangles and convex polygons keep every edge of the contours that is inside, and every point, so a corner may be
 * straight. Convex polygons are few, but not the fewest. No loop of a boundary visits a point twice. */
typedef uint32_t qn_tess_output;
enum {
    QN_TESS_TRIANGLES,
    QN_TESS_CONVEX,
    QN_TESS_BOUNDARY, /* outlines run counter-clockwise and holes clockwise; they may touch, but never cross */
};

/* All but plain triangles take at most 2^27 points, crossings included. Contours in 3D are Delaunay as seen along the
 * axis that is nearest to their normal. */
typedef struct qn_tess_def {
    qn_winding_rule rule;
    qn_orientation orientation; /* turns each contour that way first, judged by its area */
    qn_tess_output output;
    int32_t max_corners; /* of a convex polygon, 3 or more; default: no limit */
    int32_t delaunay;    /* makes the triangles a constrained Delaunay triangulation */
    int32_t neighbours;  /* fills qn_tessellation.neighbours; not for boundaries */
    float normal[3];     /* default: that of the contours' plane, on the side that makes their total area positive */
} qn_tess_def;

/* Polygons run counter-clockwise about `normal`, never overlap and never have zero area. Only points that they use are
 * here: first those of the input, in order, and then the crossings. */
typedef struct qn_tessellation {
    const float *points;    /* `dimensions` floats each */
    const int32_t *offsets; /* polygon p has the corners from offsets[p] up to offsets[p + 1] */
    const int32_t *corners; /* point numbers */

    /* Point i is the sum of the input points sources[k] times weights[k], for k from source_offsets[i] up to
     * source_offsets[i + 1]. An input point has one source, the first of any that coincide. A crossing has the two ends
     * of each edge that meets there. */
    const int32_t *source_offsets;
    const int32_t *sources;
    const float *weights;

    const int32_t
        *contours; /* per polygon, the innermost contour round it; where they cross, it may be one beside it */
    const int32_t *neighbours; /* per corner, the polygon across the edge that starts there, or -1; null unless asked */
    int32_t point_count, polygon_count;
    int32_t dimensions;
    float normal[3]; /* of unit length */
} qn_tessellation;

/* `def` may be null. Fails with QN_ERROR_GEOMETRY if a coordinate is not finite.
 * Crossings are rounded to floats, and edges bend to meet them. Only in a tangle of edges that differ by little more
 * than rounding does the outline move further, input points too: by up to sixteen floats, as spaced at the largest
 * coordinate. */
QN_API qn_status qn_tessellate(qn_context *ctx, const qn_contours *contours, const qn_tess_def *def,
                               qn_tessellation **result);

/* Tessellates `count` separate shapes on the context's threads. results[i] is what qn_tessellate() makes of shapes[i],
 * and is released by itself. If any fails, the error names the first, and every result is null. */
QN_API qn_status qn_tessellate_many(qn_context *ctx, const qn_contours *shapes, int32_t count, const qn_tess_def *def,
                                    qn_tessellation **results);

/* `result` may be null. */
QN_API void qn_tessellation_release(qn_tessellation *result);

#endif
