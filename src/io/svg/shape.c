/* Paints one shape: its fill, and its stroke as an outline or as polylines. */
#include "io/svg/walker.h"

enum { ROUND_SEGMENTS = 64, SIZE_OF_A_DASH = 32 };

qn_svg_ink qn_svg_ink_of(const qn_svg_state *s, const qn_svg_paint *paint)
{
    return paint->source == QN_SVG_CURRENT_COLOR    ? s->style.color
           : paint->source == QN_SVG_CONTEXT_FILL   ? s->context_fill
           : paint->source == QN_SVG_CONTEXT_STROKE ? s->context_stroke
                                                    : paint->ink;
}

static qn_svg_shape look_of(const qn_svg_state *s, qn_svg_part part)
{
    const qn_svg_paint *paint = part == QN_SVG_FILL ? &s->style.fill : &s->style.stroke;
    bool clips = s->role == QN_SVG_CLIPS;
    qn_svg_shape look = {.name = s->name, .ink = qn_svg_ink_of(s, paint)};
    look.ink.alpha = clips ? (float)(part == QN_SVG_FILL) : look.ink.alpha * (float)paint->opacity;
    look.is_even_odd = part == QN_SVG_FILL && (clips ? s->style.clips_even_odd : s->style.fills_even_odd);
    if (clips || s->role == QN_SVG_MASKS_BY_ALPHA)
        look.ink.color = (qn_vec3){1, 1, 1};
    if (s->style.is_hidden || (part == QN_SVG_STROKE && s->style.stroke_width == 0))
        look.ink.alpha = 0;
    return look;
}

static qn_status add_run(qn_context *ctx, const qn_xy *points, qn_range run, const qn_svg_matrix *m, qn_svg_drawing *to)
{
    QN_TRY(qn_svg_reserve_points(ctx, to, run.end - run.begin));
    for (int32_t i = run.begin; i < run.end; i++) {
        qn_xy p = qn_svg_apply(m, points[i]);
        if (!(fabs(p.x) <= QN_SVG_LARGEST && fabs(p.y) <= QN_SVG_LARGEST))
            return qn_fail(ctx, QN_ERROR_GEOMETRY, "a coordinate of this shape is not finite, or is beyond 1e18");
        qn_point2 point = {(float)p.x + 0.0F, (float)p.y + 0.0F}; /* never -0 */
        if (i == run.begin || !qn_point2_equal(point, to->points[to->point_count - 1]))
            to->points[to->point_count++] = point;
    }
    return qn_svg_end_run(ctx, to);
}

static qn_status add_lines(qn_context *ctx, const qn_lines *lines, const qn_svg_matrix *m, qn_svg_shape look,
                           qn_svg_drawing *to)
{
    for (int32_t i = 0; i < lines->count; i++)
        QN_TRY(add_run(ctx, lines->points, lines->lines[i].points, m, to));
    return qn_svg_end_shape(ctx, to, look);
}

static qn_status apply_dashes(qn_svg_walker *w, const qn_svg_state *s, qn_lines *lines)
{
    qn_word text = s->style.dashes;
    double *lengths, stated = 0, scale = 1;
    QN_TRY(qn_svg_count_bytes(w, s->element, (double)qn_word_size(text)));
    QN_TRY(qn_svg_length(w->xml, s->element, "pathlength", 0, &stated));
    if (stated > 0)
        scale = qn_svg_length_of(lines) / stated;

    QN_SCRATCH(w->ctx, lengths, 2 * qn_word_size(text));
    qn_svg_dashes dashes = {lengths, .offset = s->style.dash_offset * scale};
    do {
        for (qn_word rest = text; qn_svg_take_length(&rest, qn_svg_diagonal(s->viewport), &lengths[dashes.count]);)
            dashes.period += lengths[dashes.count++] *= scale;
    } while (dashes.count % 2 != 0);
    if (!(dashes.period > 0 && isfinite(dashes.period + dashes.offset)))
        return QN_OK;
    QN_TRY(qn_svg_count_bytes(w, s->element, SIZE_OF_A_DASH * qn_svg_most_dashes(lines, &dashes)));
    return qn_svg_dash(w->ctx, &dashes, lines);
}

/* Moves a copy of the lines to the pixels of the page, and *m with them. */
static qn_status move_to_pixels(const qn_svg_walker *w, qn_lines *lines, qn_svg_matrix *m)
{
    const qn_xy *points = lines->points;
    int32_t count = lines->lines[lines->count - 1].points.end;
    QN_SCRATCH(w->ctx, lines->points, count);
    for (int32_t i = 0; i < count; i++)
        lines->points[i] = qn_xy_add_scaled((qn_xy){0}, qn_svg_turn(m, points[i]), 1 / w->pixel);
    *m = (qn_svg_matrix){{w->pixel, 0}, {0, w->pixel}, m->origin};
    return QN_OK;
}

static qn_status add_outline(qn_svg_walker *w, const qn_svg_state *s, qn_lines lines, const qn_svg_matrix *m,
                             bool only_dots)
{
    const qn_svg_style *style = &s->style;
    const qn_line *all = lines.lines, *end = all + lines.count;
    QN_SCRATCH(w->ctx, lines.lines, lines.count);
    lines.count = 0;
    for (const qn_line *line = all; line < end; line++)
        if (line->points.end - line->points.begin > 1 ? !only_dots : style->ends != QN_END_BUTT)
            lines.lines[lines.count++] = *line;

    const qn_growth growth = {style->stroke_width / 2, style->miter_limit, style->join, style->ends, ROUND_SEGMENTS};
    qn_grown outline;
    QN_TRY(qn_grow_lines(w->ctx, &lines, &growth, &outline));
    for (int32_t i = 0; i < outline.count; i++)
        QN_TRY(add_run(w->ctx, outline.points, (qn_range){outline.offsets[i], outline.offsets[i + 1]}, m, w->fills));
    return qn_svg_end_shape(w->ctx, w->fills, look_of(s, QN_SVG_STROKE));
}

/* No polyline can stand for a dot, so those are always outlined. */
static qn_status add_stroke(qn_svg_walker *w, const qn_svg_state *s, qn_lines lines, qn_svg_uses uses)
{
    qn_svg_matrix m = s->matrix;
    if (s->has_fixed_stroke)
        QN_TRY(move_to_pixels(w, &lines, &m));
    if (uses.is_dashed)
        QN_TRY(apply_dashes(w, s, &lines));
    QN_TRY(add_outline(w, s, lines, &m, !uses.is_outlined));
    if (uses.is_outlined)
        return QN_OK;
    qn_svg_shape look = look_of(s, QN_SVG_STROKE);
    look.width = (float)fmin(s->style.stroke_width * sqrt(fabs(qn_svg_determinant(&m))), QN_SVG_LARGEST);
    look.level = w->fills->count;
    return add_lines(w->ctx, &lines, &m, look, w->polylines);
}

/* Of each element round the shape that needs them. */
static void extend_bounds(qn_svg_state *shape, const qn_lines *lines)
{
    for (qn_svg_state *s = shape->clip || shape->mask ? shape : shape->cut_ancestor; s; s = s->cut_ancestor) {
        qn_svg_matrix m = qn_svg_inverse(&s->matrix);
        qn_svg_compose(&m, shape->matrix);
        for (int32_t i = 0; i < lines->lines[lines->count - 1].points.end; i++)
            qn_svg_extend(&s->bounds, s == shape ? lines->points[i] : qn_svg_apply(&m, lines->points[i]));
    }
}

static qn_status paint(qn_svg_walker *w, qn_svg_state *s, qn_range parts)
{
    QN_SCRATCH_SCOPE(w->ctx);
    const qn_svg_shape fill = look_of(s, QN_SVG_FILL);
    bool is_stroked = look_of(s, QN_SVG_STROKE).ink.alpha > 0, needs_bounds = s->clip || s->mask || s->cut_ancestor;
    if (parts.begin == parts.end || qn_svg_determinant(&s->matrix) == 0 ||
        !(fill.ink.alpha > 0 || is_stroked || needs_bounds))
        return QN_OK;
    QN_TRY(qn_svg_trace(&w->path, w->xml, s->element, s->viewport));
    qn_svg_uses uses = {.is_filled = fill.ink.alpha > 0 && qn_svg_encloses_area(&w->path),
                        .is_dashed = is_stroked && qn_word_size(s->style.dashes) > 0};
    uses.is_outlined = is_stroked && (uses.is_filled || s->role != QN_SVG_PAINTS);
    qn_lines lines;
    QN_TRY(qn_svg_flatten(&w->path, &s->matrix, uses, &lines));
    if (lines.count == 0)
        return QN_OK;
    extend_bounds(s, &lines);
    for (int32_t i = parts.begin; i < parts.end; i++) {
        if (s->style.order[i] == QN_SVG_FILL && uses.is_filled)
            QN_TRY(add_lines(w->ctx, &lines, &s->matrix, fill, w->fills));
        if (s->style.order[i] == QN_SVG_STROKE && is_stroked)
            QN_TRY(add_stroke(w, s, lines, uses));
    }
    return QN_OK;
}

qn_status qn_svg_paint_shape(qn_svg_walker *w, qn_svg_state *s, qn_range parts)
{
    qn_status status = paint(w, s, parts);
    return status == QN_ERROR_GEOMETRY ? qn_xml_place_error(w->xml, s->element, NULL) : status;
}
