/* The small languages of SVG's attributes: lengths, transforms and colours. */
#pragma once

#include "io/svg/scan.h"
#include "tess/plane.h"

/* Where the axes and the origin go. */
typedef struct qn_svg_matrix {
    qn_xy x, y, origin;
} qn_svg_matrix;

static inline qn_svg_matrix qn_svg_translation(double x, double y)
{
    return (qn_svg_matrix){{1, 0}, {0, 1}, {x, y}};
}

static inline qn_xy qn_svg_turn(const qn_svg_matrix *m, qn_xy v)
{
    return (qn_xy){m->x.x * v.x + m->y.x * v.y, m->x.y * v.x + m->y.y * v.y};
}

static inline qn_xy qn_svg_apply(const qn_svg_matrix *m, qn_xy p)
{
    qn_xy turned = qn_svg_turn(m, p);
    return (qn_xy){turned.x + m->origin.x, turned.y + m->origin.y};
}

static inline double qn_svg_determinant(const qn_svg_matrix *m)
{
    return m->x.x * m->y.y - m->x.y * m->y.x;
}

/* Makes `inner` act before what *m did. */
static inline void qn_svg_compose(qn_svg_matrix *m, qn_svg_matrix inner)
{
    *m = (qn_svg_matrix){qn_svg_turn(m, inner.x), qn_svg_turn(m, inner.y), qn_svg_apply(m, inner.origin)};
}

static inline qn_svg_matrix qn_svg_inverse(const qn_svg_matrix *m)
{
    double area = qn_svg_determinant(m);
    qn_svg_matrix inverse = {.x = {m->y.y / area, -m->x.y / area}, .y = {-m->y.x / area, m->x.x / area}};
    qn_svg_compose(&inverse, qn_svg_translation(-m->origin.x, -m->origin.y));
    return inverse;
}

/* Each of these returns whether the text made sense. */

/* Eats a number and its unit. `whole` is what 100% is. */
bool qn_svg_take_length(qn_word *text, double whole, double *length);

/* Eats a list of transforms, as far as it is valid, and composes them. */
bool qn_svg_take_transforms(qn_word *text, qn_xy viewport, qn_svg_matrix *m);

/* Gives sRGB and alpha, from 0 to 1. */
bool qn_svg_parse_color(qn_word text, double rgba[4]);
