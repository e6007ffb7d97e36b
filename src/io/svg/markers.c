/* Where markers stand on a path, and which way they point. */
#include "io/svg/walker.h"

static bool is_zero(qn_xy v)
{
    return v.x == 0 && v.y == 0;
}

/* Either may be zero. */
static qn_xy bisect(qn_xy in, qn_xy out)
{
    qn_xy sum = qn_xy_add_scaled(in, out, 1);
    return !is_zero(sum) ? qn_xy_unit(sum) : is_zero(in) ? (qn_xy){1, 0} : qn_xy_left(in);
}

/* A step of no length keeps the heading of the one before it, or else takes that of the next. */
static qn_svg_vertex *add_subpath(const qn_svg_step *first, const qn_svg_step *end, qn_svg_vertex *to)
{
    qn_svg_vertex *start = to;
    qn_xy first_out = {0};
    for (const qn_svg_step *step = first + 1; step < end && is_zero(first_out); step++)
        first_out = qn_svg_heading(step, true);
    qn_xy in = first_out;
    for (const qn_svg_step *step = first; step < end; step++) {
        qn_xy arriving = step > first ? qn_svg_heading(step, false) : in;
        in = is_zero(arriving) ? in : arriving;
        qn_xy out = step + 1 < end ? qn_svg_heading(step + 1, true) : step->verb == QN_SVG_CLOSE ? first_out : in;
        if (!step->is_midway)
            *to++ = (qn_svg_vertex){step->to, bisect(in, out)};
    }
    if (end[-1].verb == QN_SVG_CLOSE)
        start->heading = to[-1].heading;
    return to;
}

qn_status qn_svg_find_vertices(const qn_svg_path *path, qn_svg_vertex **vertices, int32_t *count)
{
    QN_SCRATCH(path->ctx, *vertices, path->count);
    qn_svg_vertex *to = *vertices;
    for (int32_t i = 0; i < path->count;) {
        const qn_svg_step *end = qn_svg_end_of_subpath(path, &path->steps[i]);
        to = add_subpath(&path->steps[i], end, to);
        i = (int32_t)(end - path->steps);
    }
    *count = (int32_t)(to - *vertices);
    return QN_OK;
}

qn_status qn_svg_place_marker(const qn_svg_walker *w, const qn_xml_element *marker, qn_svg_vertex vertex, bool is_start,
                              double stroke_width, qn_svg_matrix *m)
{
    qn_word orient = qn_trimmed(qn_xml_value(w->xml, marker, "orient"));
    double scale = qn_word_is(qn_xml_value(w->xml, marker, "markerunits"), "userspaceonuse") ? 1 : stroke_width;
    if (qn_word_is(orient, "auto-start-reverse")) {
        scale = is_start ? -scale : scale;
    } else if (!qn_word_is(orient, "auto")) {
        double degrees = 0;
        QN_TRY(qn_svg_length(w->xml, marker, "orient", 0, &degrees));
        qn_sincos angle = qn_sincos_degrees(degrees);
        vertex.heading = (qn_xy){angle.cos, angle.sin};
    }
    qn_xy x = {vertex.heading.x * scale, vertex.heading.y * scale};
    qn_svg_compose(m, (qn_svg_matrix){x, qn_xy_left(x), vertex.at});
    return QN_OK;
}
