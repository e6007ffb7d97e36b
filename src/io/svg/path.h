/* The outline of one shape: first as lines and cubic curves, and then as points. */
#pragma once

#include "io/svg/drawing.h"
#include "io/svg/values.h"
#include "io/svg/xml.h"

#define QN_SVG_LARGEST 1e18 /* of coordinates, so that their products are floats */

typedef enum qn_svg_verb { QN_SVG_MOVE, QN_SVG_LINE, QN_SVG_CURVE, QN_SVG_CLOSE } qn_svg_verb;

typedef struct qn_svg_step {
    qn_xy handles[2], to;
    qn_svg_verb verb;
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

/* Transforms the path, and adds a run for each subpath that has a length. A closed one repeats its first point. */
qn_status qn_svg_flatten(qn_svg_path *path, const qn_svg_matrix *m, bool is_filled, qn_svg_drawing *drawing);
