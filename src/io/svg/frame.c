/* Coordinate systems: transforms, positions and view boxes. */
#include "io/svg/walker.h"

static qn_xy read_origin(const qn_svg_walker *w, qn_xy viewport)
{
    qn_word text = w->values.of[QN_CSS_TRANSFORM_ORIGIN];
    if (!text.begin)
        return (qn_xy){0};
    qn_xy origin = {viewport.x / 2, viewport.y / 2};
    for (int32_t i = 0; i < 2 && qn_skip_spaces(&text); i++) {
        qn_word word = qn_take_until(&text, QN_SPACES);
        if (qn_word_is(word, "left") || qn_word_is(word, "right"))
            origin.x = qn_word_is(word, "left") ? 0 : viewport.x;
        else if (qn_word_is(word, "top") || qn_word_is(word, "bottom"))
            origin.y = qn_word_is(word, "top") ? 0 : viewport.y;
        else if (!qn_word_is(word, "center") &&
                 !qn_svg_take_length(&word, i ? viewport.y : viewport.x, i ? &origin.y : &origin.x))
            qn_svg_warn_of_value(w, QN_CSS_TRANSFORM_ORIGIN);
    }
    return origin;
}

qn_status qn_svg_read_transform(const qn_svg_walker *w, const qn_xml_element *e, qn_svg_state *s)
{
    qn_word text = w->values.of[QN_CSS_TRANSFORM];
    if (!text.begin)
        return QN_OK;
    qn_word box = w->values.of[QN_CSS_TRANSFORM_BOX];
    if (box.begin && !qn_word_is(box, "view-box")) {
        qn_set_error(w->ctx, QN_ERROR_SYNTAX, "'transform-box: %s' is not supported", qn_quote_word(box).text);
        return qn_xml_place_error(w->xml, e, box.begin);
    }
    qn_xy origin = read_origin(w, s->viewport);
    qn_svg_compose(&s->matrix, qn_svg_translation(origin.x, origin.y));
    if (!qn_svg_take_transforms(&text, s->viewport, &s->matrix)) {
        qn_set_error(w->ctx, QN_ERROR_SYNTAX, "expected a 2D transform, but found '%s'", qn_quote_word(text).text);
        return qn_xml_place_error(w->xml, e, text.begin);
    }
    qn_svg_compose(&s->matrix, qn_svg_translation(-origin.x, -origin.y));
    return QN_OK;
}

static double take_alignment(qn_word *text, const char *axis)
{
    if (!qn_take(text, axis))
        return 0.5;
    return qn_take(text, "Min") ? 0 : qn_take(text, "Mid") ? 0.5 : qn_take(text, "Max");
}

static qn_svg_matrix fit_view_box(qn_word aspect, const double box[4], qn_xy size)
{
    qn_xy scale = {size.x / box[2], size.y / box[3]};
    aspect = qn_trimmed(aspect);
    if (qn_take(&aspect, "defer"))
        qn_skip_spaces(&aspect);
    bool stretches = qn_take(&aspect, "none");
    double left = take_alignment(&aspect, "x"), top = take_alignment(&aspect, "Y");
    if (!stretches)
        scale.x = scale.y = qn_word_is(qn_trimmed(aspect), "slice") ? fmax(scale.x, scale.y) : fmin(scale.x, scale.y);
    return (qn_svg_matrix){
        {scale.x, 0},
        {0, scale.y},
        {left * (size.x - box[2] * scale.x) - box[0] * scale.x, top * (size.y - box[3] * scale.y) - box[1] * scale.y}};
}

qn_status qn_svg_read_position(const qn_svg_walker *w, const qn_xml_element *e, qn_svg_state *s)
{
    double x = 0, y = 0;
    QN_TRY(qn_svg_length(w->xml, e, "x", s->viewport.x, &x));
    QN_TRY(qn_svg_length(w->xml, e, "y", s->viewport.y, &y));
    qn_svg_compose(&s->matrix, qn_svg_translation(x, y));
    return QN_OK;
}

static qn_status read_size(const qn_svg_walker *w, const qn_xml_element *e, qn_xy viewport, qn_xy *size)
{
    QN_TRY(qn_svg_length(w->xml, e, "width", viewport.x, &size->x));
    return qn_svg_length(w->xml, e, "height", viewport.y, &size->y);
}

static bool is_fixed_length(qn_word length)
{
    return length.begin && !qn_word_is(length, "auto") && !memchr(length.begin, '%', qn_word_size(length));
}

/* With no view box and no size of its own, a page is as large as whatever shows it. */
static qn_svg_window page_of(const qn_svg_walker *w, const qn_xml_element *root, const qn_svg_state *s,
                             const double *box, qn_xy size)
{
    qn_svg_window page = {.matrix = s->matrix};
    if (box) {
        qn_svg_compose(&page.matrix, qn_svg_translation(box[0], box[1]));
        page.size = (qn_xy){box[2], box[3]};
    } else if (is_fixed_length(qn_xml_value(w->xml, root, "width")) &&
               is_fixed_length(qn_xml_value(w->xml, root, "height"))) {
        page.size = size;
    }
    return page;
}

/* The root's view box is not fitted to anything: its units are those of the result. */
qn_status qn_svg_enter_viewport(const qn_svg_walker *w, const qn_xml_element *e, const qn_xml_element *use,
                                qn_svg_state *s)
{
    qn_word text = qn_xml_value(w->xml, e, "viewbox");
    double box[4] = {0};
    int32_t count = 0;
    while (count < 4 && qn_take_number(&text, &box[count]))
        count++;
    bool has_box = box[2] > 0 && box[3] > 0, is_root = e->parent < 0;
    qn_xy size = s->viewport;
    if (!is_root || !has_box)
        QN_TRY(read_size(w, e, s->viewport, &size));
    if (use)
        QN_TRY(read_size(w, use, s->viewport, &size));
    if (is_root) {
        s->window = page_of(w, e, s, has_box ? box : NULL, size);
    } else {
        QN_TRY(qn_svg_read_position(w, e, s));
        s->window = (qn_svg_window){s->matrix, size};
        if (has_box)
            qn_svg_compose(&s->matrix, fit_view_box(qn_xml_value(w->xml, e, "preserveaspectratio"), box, size));
        if (size.x <= 0 || size.y <= 0)
            s->opacity = 0;
    }
    if (qn_word_is(w->values.of[QN_CSS_OVERFLOW], "visible") || qn_word_is(w->values.of[QN_CSS_OVERFLOW], "auto"))
        s->window = (qn_svg_window){0};
    s->viewport = has_box ? (qn_xy){box[2], box[3]} : size;
    return QN_OK;
}

typedef struct bounds {
    qn_xy low, high;
} bounds;

/* Of the fills from `first` on, in the coordinates that `m` starts from. */
static bounds bound_fills(const qn_svg_walker *w, int32_t first, const qn_svg_matrix *m)
{
    double area = qn_svg_determinant(m);
    qn_svg_matrix inverse = {.x = {m->y.y / area, -m->x.y / area}, .y = {-m->y.x / area, m->x.x / area}};
    qn_svg_compose(&inverse, qn_svg_translation(-m->origin.x, -m->origin.y));
    qn_xy low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    qn_range points = qn_svg_points_of(w->fills, (qn_range){first, w->fills->count});
    for (int32_t i = points.begin; i < points.end; i++) {
        qn_xy p = qn_svg_apply(&inverse, (qn_xy){w->fills->points[i].x, w->fills->points[i].y});
        low = (qn_xy){fmin(low.x, p.x), fmin(low.y, p.y)};
        high = (qn_xy){fmax(high.x, p.x), fmax(high.y, p.y)};
    }
    return (bounds){low, high};
}

bool qn_svg_overflows(const qn_svg_walker *w, int32_t first, const qn_svg_window *window)
{
    if (window->size.x <= 0 || window->size.y <= 0 || first == w->fills->count)
        return false;
    const qn_svg_matrix *m = &window->matrix;
    double offset = (fabs(m->origin.x) + fabs(m->origin.y)) / sqrt(fabs(qn_svg_determinant(m)));
    double rounding = 1e-6 * (window->size.x + window->size.y + offset);
    bounds b = bound_fills(w, first, m);
    return fmin(b.low.x, b.low.y) < -rounding || fmax(b.high.x - window->size.x, b.high.y - window->size.y) > rounding;
}

void qn_svg_fit_to_fills(const qn_svg_walker *w, int32_t first, qn_svg_state *s)
{
    bounds b = bound_fills(w, first, &s->matrix);
    qn_svg_compose(&s->matrix, (qn_svg_matrix){{b.high.x - b.low.x, 0}, {0, b.high.y - b.low.y}, b.low});
}
