/* Curves laid flat: which of them are holes of which, and the triangles between them. */
#pragma once

#include "geo/uvs.h"
#include "ops/curves/curves.h"

typedef struct qn_outline {
    qn_uv low, high;
    qn_vec3 plane; /* only outlines for which this is nearly equal can nest */
    bool encloses; /* it has an inside; if it is open, its ends are taken as joined */
    bool is_hole;
    bool backwards;    /* which way its faces run along it; only for qn_find_inner_edges() */
    int32_t next_hole; /* chains an outer loop and its holes; -1 at the end */
} qn_outline;

typedef struct qn_outlines {
    const qn_curves *curves;
    qn_uv *flat;     /* per knot */
    qn_outline *all; /* per primitive */
} qn_outlines;

/* For sorting outlines by a value. */
static inline uint64_t qn_key_of_outline(float value, int32_t prim)
{
    return (uint64_t)((int64_t)qn_float_order(value) - INT32_MIN) << 32 | (uint32_t)prim;
}

static inline int32_t qn_outline_of_key(uint64_t key)
{
    return (int32_t)(key & INT32_MAX);
}

/* Makes room, in scratch of the caller's scope. The caller sets `flat`, and `encloses` and `plane` where they apply. */
qn_status qn_alloc_outlines(qn_context *ctx, const qn_curves *curves, qn_outlines *outlines);

/* From the outside in, loops are outlines and holes by turns. With `about_axis`, U is a radius, and a hole may touch
 * the line U = 0 where its outline does. */
qn_status qn_nest_outlines(qn_context *ctx, const qn_outlines *outlines, bool about_axis);

/* Where two outlines lie on either side of one edge, it is inside the solid and leaves no faces. The mask is per knot,
 * in scratch of the caller's scope, or null if there are none. */
qn_status qn_find_inner_edges(qn_context *ctx, const qn_outlines *outlines, const uint8_t **mask);

/* The most corners that qn_fill_outline() writes for all the outlines together. */
static inline int64_t qn_most_fill_corners(const qn_curves *curves)
{
    return 3 * ((int64_t)curves->knot_count + 2 * (int64_t)curves->prim_count);
}

/* Writes the counter-clockwise triangles between an outline and its holes, as `count` knots. Fails if they cross. */
qn_status qn_fill_outline(qn_context *ctx, const qn_outlines *outlines, int32_t prim, int32_t *corners, int32_t *count);
