/* What acts on all that an element has drawn: covering, windows, stencils and opacity. */
#include "io/svg/walker.h"

void qn_svg_erase(qn_svg_walker *w, qn_svg_mark first)
{
    w->visible_fills = (qn_range){0};
    qn_svg_truncate(w->fills, first.fill);
    qn_svg_truncate(w->polylines, first.polyline);
}

qn_status qn_svg_keep_visible(qn_svg_walker *w, qn_svg_mark first, int32_t first_of_stencil)
{
    const qn_svg_stack stack = {w->fills, {first.fill, first_of_stencil}, {first_of_stencil, w->fills->count}};
    QN_TRY(qn_svg_cut_polylines(w->ctx, &stack, w->polylines, first.polyline));
    bool has_stencil = first_of_stencil < w->fills->count;
    if (has_stencil || w->visible_fills.begin != first.fill || w->visible_fills.end != first_of_stencil) {
        QN_OWNED_DRAWING visible = {0};
        QN_TRY(qn_svg_add_visible(w->ctx, &stack, &visible));
        QN_TRY(qn_svg_replace_tail(w->ctx, w->fills, first.fill, &visible));
        w->visible_fills = (qn_range){first.fill, w->fills->count};
    }
    for (int32_t i = first.polyline; i < w->polylines->count; i++)
        w->polylines->shapes[i].level = w->fills->count;
    return QN_OK;
}

/* Whether any shape from `first` on leaves the window, by more than rounding. */
static bool overflows(const qn_svg_drawing *drawing, int32_t first, const qn_svg_window *window)
{
    const qn_svg_matrix *m = &window->matrix, inverse = qn_svg_inverse(m);
    qn_svg_bounds b = QN_SVG_NO_BOUNDS;
    qn_range points = qn_svg_points_of(drawing, (qn_range){first, drawing->count});
    for (int32_t i = points.begin; i < points.end; i++)
        qn_svg_extend(&b, qn_svg_apply(&inverse, qn_xy_of(drawing->points[i])));
    double offset = (fabs(m->origin.x) + fabs(m->origin.y)) / sqrt(fabs(qn_svg_determinant(m)));
    double rounding = 1e-6 * (window->size.x + window->size.y + offset);
    return fmin(b.low.x, b.low.y) < -rounding || fmax(b.high.x - window->size.x, b.high.y - window->size.y) > rounding;
}

static float within_range(double coordinate)
{
    return (float)fmin(fmax(coordinate, -QN_SVG_LARGEST), QN_SVG_LARGEST) + 0.0F; /* never -0 */
}

qn_status qn_svg_crop(qn_svg_walker *w, const qn_xml_element *e, const qn_svg_window *window, qn_svg_mark first)
{
    if (window->size.x <= 0 || window->size.y <= 0 ||
        !(overflows(w->fills, first.fill, window) || overflows(w->polylines, first.polyline, window)))
        return QN_OK;
    qn_svg_drawing *fills = w->fills;
    int32_t first_of_stencil = fills->count;
    QN_TRY(qn_svg_count_copy(w, e, 1));
    QN_TRY(qn_svg_reserve_points(w->ctx, fills, 4));
    for (int32_t i = 0; i < 4; i++) {
        qn_xy corner = {i == 1 || i == 2 ? window->size.x : 0, i >= 2 ? window->size.y : 0};
        corner = qn_svg_apply(&window->matrix, corner);
        fills->points[fills->point_count++] = (qn_point2){within_range(corner.x), within_range(corner.y)};
    }
    QN_TRY(qn_svg_end_run(w->ctx, fills));
    QN_TRY(qn_svg_end_shape(w->ctx, fills, (qn_svg_shape){.ink = {{1, 1, 1}, 1, true}}));
    return qn_svg_keep_visible(w, first, first_of_stencil);
}

static void fade(qn_svg_drawing *drawing, int32_t first, double opacity)
{
    for (int32_t i = first; i < drawing->count; i++)
        drawing->shapes[i].ink.alpha *= (float)opacity;
}

/* A group fades as one picture. */
qn_status qn_svg_fade(qn_svg_walker *w, qn_svg_mark first, double opacity)
{
    if (w->fills->count - first.fill + w->polylines->count - first.polyline > 1)
        QN_TRY(qn_svg_keep_visible(w, first, w->fills->count));
    fade(w->fills, first.fill, opacity);
    fade(w->polylines, first.polyline, opacity);
    return QN_OK;
}
