/* Outlines in the plane of a shape, whose corners remember where they came from. All are in scratch of the caller's
 * scope. */
#pragma once

#include "ops/contours/shapes.h"
#include "quoin/tess.h"
#include "tess/grow.h"

/* A place between two vertices of the source, whose values it blends. */
typedef struct qn_anchor {
    int32_t from, to;
    float share;
} qn_anchor;

enum { QN_NO_POINT = INT32_MIN };

typedef struct qn_spot {
    qn_point2 at;
    qn_anchor anchor;
    int32_t point; /* of the source; or the complement of one of a sheet; or QN_NO_POINT */
    double height; /* along the normal */
} qn_spot;

/* Where a point of the source is in the shape's plane. */
static inline qn_point2 qn_place_in_shape(const qn_shape *shape, int32_t point)
{
    qn_dvec3 p = qn_dvec3_of(qn_positions(shape->geo)[point]);
    return (qn_point2){(float)qn_dvec3_dot(p, shape->axes.x), (float)qn_dvec3_dot(p, shape->axes.y)};
}

typedef struct qn_loops {
    qn_spot *spots;
    int32_t *offsets;
    int32_t count;
} qn_loops;

static inline int32_t qn_spot_count(const qn_loops *loops)
{
    return loops->offsets[loops->count];
}

typedef struct qn_loops_extent {
    double size;  /* the furthest that a spot is from the first */
    double noise; /* how far from their true places rounding may have left them */
} qn_loops_extent;

qn_loops_extent qn_measure_loops(const qn_loops *loops);

/* Empty, with room for so many. */
qn_status qn_start_loops(qn_context *ctx, int64_t spots, int32_t count, qn_loops *loops);

/* The shape's polylines, with repeated points left out. */
qn_status qn_paths_of(qn_context *ctx, const qn_shape *shape, qn_loops *paths);

/* The boundary of what the shape's faces cover. */
qn_status qn_outline_of(qn_context *ctx, const qn_shape *shape, qn_loops *outline);

/* Replaces any loops with the boundary of what is inside: counter-clockwise outlines and clockwise holes. */
qn_status qn_untangle_loops(qn_context *ctx, qn_winding_rule rule, qn_loops *loops);

/* Replaces a boundary with faces, in which short bridges join the holes to their outlines. */
qn_status qn_bridge_holes(qn_context *ctx, qn_loops *loops);

/* 1 for an outline and -1 for a hole. */
int32_t qn_loop_turn(const qn_spot *spots, int32_t count);

/* The boundary of `outline` and `paths`, which may be null, after they have grown or shrunk. Its spots have no points.
 */
qn_status qn_grow_loops(qn_context *ctx, const qn_loops *outline, const qn_loops *paths, const qn_growth *growth,
                        qn_loops *grown);
