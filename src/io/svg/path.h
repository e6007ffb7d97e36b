/* The outline of one shape: first as lines and cubic curves, and then as points. */
#pragma once

#include "io/svg/drawing.h"
#include "io/svg/values.h"
#include "io/svg/xml.h"
#include "tess/grow.h"

#define QN_SVG_LARGEST 1e18 /* of coordinates, so that their products are floats */

typedef enum qn_svg_verb { QN_SVG_MOVE, QN_SVG_LINE, QN_SVG_CURVE, QN_SVG_CLOSE } qn_svg_verb;

typedef struct qn_svg_step {
    qn_xy handles[2], to;
    qn_svg_verb verb;
    bool is_midway; /* through an arc */
} qn_svg_step;

/* Each subpath starts with a move. */
typedef struct qn_svg_path {
    qn_context *ctx;
    qn_svg_step *steps; /* a block */
    int32_t count;
    qn_xy start, pen;
} qn_svg_path;

/* Replaces the path with that of a `path` or a basic shape. Any other element has none. */
qn_status qn_svg_trace(qn_svg_path *path, const qn_xml *xml, const qn_xml_element *element, qn_xy viewport);

/* Leaves *length alone if the attribute is absent or `auto`. `whole` is what 100% is. */
qn_status qn_svg_length(const qn_xml *xml, const qn_xml_element *element, const char *attribute, double whole,
                        double *length);

/* What 100% is for a length that lies along neither axis. */
static inline double qn_svg_diagonal(qn_xy viewport)
{
    return sqrt((viewport.x * viewport.x + viewport.y * viewport.y) / 2);
}

/* Whether any subpath leaves a straight line. */
bool qn_svg_encloses_area(const qn_svg_path *path);

/* `first` is a move. */
static inline const qn_svg_step *qn_svg_end_of_subpath(const qn_svg_path *path, const qn_svg_step *first)
{
    const qn_svg_step *end = first + 1;
    while (end < path->steps + path->count && end->verb != QN_SVG_MOVE)
        end++;
    return end;
}

/* The direction in which a step that is no move starts, or else ends. Zero if it has no length. */
qn_xy qn_svg_heading(const qn_svg_step *step, bool at_start);

/* What the chords are for. */
typedef struct qn_svg_uses {
    bool is_filled, is_outlined, is_dashed;
} qn_svg_uses;

/* A line for each subpath that is more than a move, in scratch of the caller's scope. They keep the path's coordinates,
 * but are fine enough for those that `m` leads to. */
qn_status qn_svg_flatten(const qn_svg_path *path, const qn_svg_matrix *m, qn_svg_uses uses, qn_lines *lines);

/* Lengths that are drawn and left out in turn. */
typedef struct qn_svg_dashes {
    const double *lengths;
    int32_t count; /* even */
    double period; /* their sum, which is positive */
    double offset;
} qn_svg_dashes;

double qn_svg_length_of(const qn_lines *lines);

/* No fewer than qn_svg_dash() makes. */
double qn_svg_most_dashes(const qn_lines *lines, const qn_svg_dashes *dashes);

/* Replaces the lines with their dashes, in scratch of the caller's scope. */
qn_status qn_svg_dash(qn_context *ctx, const qn_svg_dashes *dashes, qn_lines *lines);
