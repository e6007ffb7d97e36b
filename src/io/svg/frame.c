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

static bool read_view_box(const qn_svg_walker *w, const qn_xml_element *e, double box[4])
{
    qn_word text = qn_xml_value(w->xml, e, "viewbox");
    int32_t count = 0;
    while (count < 4 && qn_take_number(&text, &box[count]))
        count++;
    return count == 4 && box[2] > 0 && box[3] > 0;
}

/* A view box that is given no size is shown at a pixel to the unit. */
static double pixel_of(const qn_svg_walker *w, const qn_xml_element *root, const double box[4])
{
    double pixel = 0;
    for (int32_t axis = 0; axis < 2; axis++) {
        qn_word text = qn_xml_value(w->xml, root, axis ? "height" : "width");
        double size;
        if (is_fixed_length(text) && qn_svg_take_length(&text, 0, &size) && size > 0)
            pixel = fmax(pixel, box[2 + axis] / size);
    }
    return pixel > 0 ? pixel : 1;
}

static void open_viewport(const qn_svg_walker *w, qn_svg_window window, const double *box, qn_xy size, qn_svg_state *s)
{
    qn_word overflow = w->values.of[QN_CSS_OVERFLOW];
    s->window = qn_word_is(overflow, "visible") || qn_word_is(overflow, "auto") ? (qn_svg_window){0} : window;
    s->viewport = box ? (qn_xy){box[2], box[3]} : size;
}

static qn_svg_matrix fit_content(const qn_svg_walker *w, const qn_xml_element *e, const double *box, qn_xy size)
{
    return box ? fit_view_box(qn_xml_value(w->xml, e, "preserveaspectratio"), box, size) : qn_svg_translation(0, 0);
}

static void open_inner_viewport(const qn_svg_walker *w, const qn_xml_element *e, const double *box, qn_xy size,
                                qn_svg_state *s)
{
    open_viewport(w, (qn_svg_window){s->matrix, size}, box, size, s);
    qn_svg_compose(&s->matrix, fit_content(w, e, box, size));
    if (size.x <= 0 || size.y <= 0)
        s->opacity = 0;
}

/* The root's view box is not fitted to anything: its units are those of the result. */
qn_status qn_svg_enter_viewport(qn_svg_walker *w, const qn_xml_element *e, const qn_xml_element *use, qn_svg_state *s)
{
    double numbers[4];
    const double *box = read_view_box(w, e, numbers) ? numbers : NULL;
    bool is_root = e->parent < 0;
    qn_xy size = s->viewport;
    if (!is_root || !box)
        QN_TRY(read_size(w, e, s->viewport, &size));
    if (use)
        QN_TRY(read_size(w, use, s->viewport, &size));
    if (is_root) {
        w->pixel = box ? pixel_of(w, e, box) : 1;
        open_viewport(w, page_of(w, e, s, box, size), box, size, s);
        return QN_OK;
    }
    QN_TRY(qn_svg_read_position(w, e, s));
    open_inner_viewport(w, e, box, size, s);
    return QN_OK;
}

static qn_status read_reference(const qn_svg_walker *w, const qn_xml_element *marker, const char *attribute,
                                double whole, double *place)
{
    qn_word text = qn_trimmed(qn_xml_value(w->xml, marker, attribute));
    bool is_far = qn_word_is(text, "right") || qn_word_is(text, "bottom"), is_middle = qn_word_is(text, "center");
    *place = is_far ? whole : is_middle ? whole / 2 : 0;
    return is_far || is_middle || qn_word_is(text, "left") || qn_word_is(text, "top")
               ? QN_OK
               : qn_svg_length(w->xml, marker, attribute, whole, place);
}

qn_status qn_svg_enter_marker(const qn_svg_walker *w, const qn_xml_element *e, qn_svg_state *s)
{
    double numbers[4];
    const double *box = read_view_box(w, e, numbers) ? numbers : NULL;
    qn_xy size = {3, 3}, reference;
    QN_TRY(qn_svg_length(w->xml, e, "markerwidth", s->viewport.x, &size.x));
    QN_TRY(qn_svg_length(w->xml, e, "markerheight", s->viewport.y, &size.y));
    QN_TRY(read_reference(w, e, "refx", box ? box[2] : size.x, &reference.x));
    QN_TRY(read_reference(w, e, "refy", box ? box[3] : size.y, &reference.y));
    const qn_svg_matrix fit = fit_content(w, e, box, size);
    reference = qn_svg_apply(&fit, reference);
    qn_svg_compose(&s->matrix, qn_svg_translation(-reference.x, -reference.y));
    open_inner_viewport(w, e, box, size, s);
    return QN_OK;
}

qn_svg_matrix qn_svg_fit_to_bounds(const qn_svg_state *s)
{
    qn_svg_matrix m = s->matrix;
    qn_xy size = qn_xy_sub(s->bounds.high, s->bounds.low);
    qn_svg_compose(&m, size.x > 0 && size.y > 0 ? (qn_svg_matrix){{size.x, 0}, {0, size.y}, s->bounds.low}
                                                : (qn_svg_matrix){0});
    return m;
}

qn_status qn_svg_read_mask_region(const qn_svg_walker *w, const qn_svg_state *s, qn_svg_window *region)
{
    bool is_absolute = qn_word_is(qn_xml_value(w->xml, s->mask, "maskunits"), "userspaceonuse");
    qn_xy whole = is_absolute ? s->viewport : (qn_xy){1, 1}, low = {-0.1 * whole.x, -0.1 * whole.y};
    *region = (qn_svg_window){is_absolute ? s->matrix : qn_svg_fit_to_bounds(s), {1.2 * whole.x, 1.2 * whole.y}};
    QN_TRY(qn_svg_length(w->xml, s->mask, "x", whole.x, &low.x));
    QN_TRY(qn_svg_length(w->xml, s->mask, "y", whole.y, &low.y));
    qn_svg_compose(&region->matrix, qn_svg_translation(low.x, low.y));
    return read_size(w, s->mask, whole, &region->size);
}
