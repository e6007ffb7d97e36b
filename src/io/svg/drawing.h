/* Painted shapes, from the bottom up, each made of runs of points. */
#pragma once

#include "base/predicates.h"
#include "io/words.h"
#include "quoin/spatial.h"

typedef struct qn_svg_ink {
    qn_vec3 color;  /* in sRGB, which is where SVG blends */
    float alpha;    /* 0 if nothing is painted */
    bool has_color; /* or else it is black only by default */
} qn_svg_ink;

/* The share of what it masks that shows, in the 256 steps of a picture. */
static inline int32_t qn_svg_brightness(qn_svg_ink ink)
{
    return (int32_t)(qn_vec3_dot(ink.color, (qn_vec3){0.2125F, 0.7154F, 0.0721F}) * ink.alpha * UINT8_MAX + 0.5F);
}

typedef struct qn_svg_shape {
    qn_range runs;
    qn_word name;
    qn_svg_ink ink;
    float width;      /* of a polyline */
    int32_t level;    /* how many fills lie beneath a polyline, or up to the top of a fill that covers some */
    bool is_even_odd; /* of a fill */
} qn_svg_shape;

/* Zero is an empty one. The arrays are blocks. */
typedef struct qn_svg_drawing {
    qn_svg_shape *shapes;
    int32_t *run_ends;
    qn_point2 *points;
    int32_t count, run_count, point_count;
} qn_svg_drawing;

void qn_svg_release(qn_svg_drawing *drawing);
#define QN_OWNED_DRAWING __attribute__((cleanup(qn_svg_release))) qn_svg_drawing

/* These two also take the number after the last. */
static inline int32_t qn_svg_run_start(const qn_svg_drawing *drawing, int32_t run)
{
    return run > 0 ? drawing->run_ends[run - 1] : 0;
}

static inline int32_t qn_svg_first_run(const qn_svg_drawing *drawing, int32_t shape)
{
    return shape > 0 ? drawing->shapes[shape - 1].runs.end : 0;
}

static inline qn_range qn_svg_points_of(const qn_svg_drawing *drawing, qn_range shapes)
{
    return (qn_range){qn_svg_run_start(drawing, qn_svg_first_run(drawing, shapes.begin)),
                      qn_svg_run_start(drawing, qn_svg_first_run(drawing, shapes.end))};
}

/* Of at least one point. */
qn_box qn_svg_box_of(const qn_svg_drawing *drawing, qn_range points);

/* Points are added in reserved room, then ended as a run, and runs are ended as a shape. A run of under two points is
 * dropped, and so is a shape with no runs. */
qn_status qn_svg_reserve_points(qn_context *ctx, qn_svg_drawing *drawing, int32_t extra);
qn_status qn_svg_end_run(qn_context *ctx, qn_svg_drawing *drawing);
qn_status qn_svg_end_shape(qn_context *ctx, qn_svg_drawing *drawing, qn_svg_shape shape);

/* Adds a copy of a shape of another drawing. */
qn_status qn_svg_copy_shape(qn_context *ctx, qn_svg_drawing *drawing, const qn_svg_drawing *from, int32_t shape);

/* Keeps the first `count` shapes. */
void qn_svg_truncate(qn_svg_drawing *drawing, int32_t count);

/* Copies all of `tail` into the place of the shapes from `first` on. */
qn_status qn_svg_replace_tail(qn_context *ctx, qn_svg_drawing *drawing, int32_t first, const qn_svg_drawing *tail);

/* Some shapes of a drawing. Those of the stencil, if it has any, are not painted: their brightness says how much of
 * the others shows. */
typedef struct qn_svg_stack {
    const qn_svg_drawing *drawing;
    qn_range painted, stencil;
} qn_svg_stack;

/* Adds what can be seen of some fills to `to`, as shapes that do not overlap. Each run is a counter-clockwise face,
 * with its holes bridged in. Both give the same picture, but the first is slow where many shapes lie over each other.
 */
qn_status qn_svg_overlay(qn_context *ctx, const qn_svg_stack *stack, qn_svg_drawing *to);
qn_status qn_svg_add_visible(qn_context *ctx, const qn_svg_stack *stack, qn_svg_drawing *to);

/* Cuts the polylines from `first` on down to what can be seen of them, among the fills of a stack. */
qn_status qn_svg_cut_polylines(qn_context *ctx, const qn_svg_stack *stack, qn_svg_drawing *polylines, int32_t first);
