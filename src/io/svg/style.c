/* From an element's properties to how it is painted. */
#include "io/svg/walker.h"

enum { MAX_GRADIENT_LINKS = 8 };

void qn_svg_warn_of_value(const qn_svg_walker *w, qn_css_property property)
{
    qn_warn(w->ctx, "%s: ignored '%s: %s', which is not understood", w->xml->name, qn_css_names[property],
            qn_quote_word(w->values.of[property]).text);
}

static bool parse_ink(qn_word text, qn_svg_ink *ink)
{
    double rgba[4];
    if (!qn_svg_parse_color(text, rgba))
        return false;
    *ink = (qn_svg_ink){{(float)rgba[0], (float)rgba[1], (float)rgba[2]}, (float)rgba[3], true};
    return true;
}

static bool parse_amount(qn_word text, double whole, double most, double *amount)
{
    double value;
    if (!qn_svg_take_length(&text, whole, &value) || text.begin != text.end)
        return false;
    *amount = fmin(fmax(value, 0), most);
    return true;
}

/* Leaves *mean alone if there are none. */
static qn_status average_stops(qn_svg_walker *w, const qn_xml_element *gradient, qn_svg_ink *mean)
{
    qn_vec3 color = {0};
    float alpha = 0;
    int32_t count = 0;
    for (const qn_xml_element *e = gradient + 1; e < qn_xml_after(w->xml, gradient); e = qn_xml_after(w->xml, e)) {
        if (!QN_SVG_IS(e, "stop"))
            continue;
        qn_css_values values;
        qn_svg_ink ink = {.alpha = 1};
        double opacity = 1;
        QN_TRY(qn_css_cascade(&w->css, w->xml, e, &values));
        parse_ink(values.of[QN_CSS_STOP_COLOR], &ink);
        parse_amount(values.of[QN_CSS_STOP_OPACITY], 1, 1, &opacity);
        float weight = ink.alpha * (float)opacity;
        alpha += weight;
        color = weight > 0 ? qn_vec3_mix(color, ink.color, weight / alpha) : color;
        count++;
    }
    if (count > 0)
        *mean = (qn_svg_ink){color, alpha / (float)count, true};
    return QN_OK;
}

/* A gradient with no stops has those of the one that it links to. Anything else is grey. */
static qn_status find_flat_ink(qn_svg_walker *w, const qn_xml_element *server, int32_t links_left, qn_svg_ink *ink)
{
    qn_svg_ink *known = &w->gradients[server - w->xml->elements];
    if (!known->has_color) {
        const qn_xml_element *linked = qn_svg_find(w, qn_svg_link_of(w, server));
        *known = (qn_svg_ink){{0.5F, 0.5F, 0.5F}, 1, true};
        if (linked && links_left > 0)
            QN_TRY(find_flat_ink(w, linked, links_left - 1, known));
        QN_TRY(average_stops(w, server, known));
    }
    *ink = *known;
    return QN_OK;
}

static qn_status read_paint(qn_svg_walker *w, qn_css_property property, qn_svg_paint *paint)
{
    qn_word text = w->values.of[property];
    if (!text.begin)
        return QN_OK;
    if (qn_take(&text, "url(")) {
        const qn_xml_element *server = qn_svg_take_url(w, &text);
        if (server) {
            qn_warn(w->ctx, "%s: read each <%s> as one colour", w->xml->name, qn_quote_word(server->name).text);
            paint->source = QN_SVG_OWN_INK;
            return find_flat_ink(w, server, MAX_GRADIENT_LINKS, &paint->ink);
        }
        if (!qn_skip_spaces(&text)) /* no fallback */
            qn_warn(w->ctx, "%s: painted nothing for a url() that is not in the file", w->xml->name);
    }
    qn_svg_ink ink = {0};
    qn_svg_source source = qn_word_is(text, "currentcolor")     ? QN_SVG_CURRENT_COLOR
                           : qn_word_is(text, "context-fill")   ? QN_SVG_CONTEXT_FILL
                           : qn_word_is(text, "context-stroke") ? QN_SVG_CONTEXT_STROKE
                                                                : QN_SVG_OWN_INK;
    if (source != QN_SVG_OWN_INK || text.begin == text.end || qn_word_is(text, "none") || parse_ink(text, &ink))
        *paint = (qn_svg_paint){ink, source, paint->opacity};
    else
        qn_svg_warn_of_value(w, property);
    return QN_OK;
}

static void read_amount(const qn_svg_walker *w, qn_css_property property, double whole, double most, double *amount)
{
    if (w->values.of[property].begin && !parse_amount(w->values.of[property], whole, most, amount))
        qn_svg_warn_of_value(w, property);
}

/* A length or a number that is at least `least`. */
static void read_length(const qn_svg_walker *w, qn_css_property property, double whole, double least, double *length)
{
    qn_word text = w->values.of[property];
    double value;
    if (qn_svg_take_length(&text, whole, &value) && text.begin == text.end && value >= least)
        *length = value;
    else if (text.begin)
        qn_svg_warn_of_value(w, property);
}

/* Gives the place of the value among `words`, or else `inherited`. */
static int32_t read_keyword(const qn_svg_walker *w, qn_css_property property, const char *const *words,
                            int32_t inherited)
{
    if (!w->values.of[property].begin)
        return inherited;
    for (int32_t i = 0; words[i]; i++)
        if (qn_word_is(w->values.of[property], words[i]))
            return i;
    qn_svg_warn_of_value(w, property);
    return inherited;
}

/* As in a browser, one that names no element of its `kind` does nothing. */
static qn_status read_link(const qn_svg_walker *w, const qn_xml_element *e, qn_css_property property, const char *kind,
                           const qn_xml_element **target)
{
    qn_word text = w->values.of[property];
    if (!text.begin)
        return QN_OK;
    *target = NULL;
    if (qn_word_is(text, "none"))
        return QN_OK;
    if (!qn_take(&text, "url(")) {
        qn_set_error(w->ctx, QN_ERROR_SYNTAX, "'%s: %s' is not supported; only url() is", qn_css_names[property],
                     qn_quote_word(text).text);
        return qn_xml_place_error(w->xml, e, text.begin);
    }
    const qn_xml_element *found = qn_svg_take_url(w, &text);
    if (found && QN_SVG_IS(found, kind))
        *target = found;
    else
        qn_warn(w->ctx, "%s: ignored a '%s' that is not in the file", w->xml->name, qn_css_names[property]);
    return QN_OK;
}

static void read_dashes(const qn_svg_walker *w, qn_word *dashes)
{
    const qn_word text = w->values.of[QN_CSS_DASH_ARRAY];
    if (!text.begin)
        return;
    qn_word rest = text;
    bool is_valid = true;
    for (double length; is_valid && qn_skip_separators(&rest);)
        is_valid = qn_svg_take_length(&rest, 1, &length) && length >= 0;
    if (is_valid || qn_word_is(text, "none"))
        *dashes = is_valid ? text : (qn_word){0};
    else
        qn_svg_warn_of_value(w, QN_CSS_DASH_ARRAY);
}

/* The parts that it leaves out follow, in their usual order. */
static void read_paint_order(const qn_svg_walker *w, qn_svg_part order[QN_SVG_PART_COUNT])
{
    static const char *const names[QN_SVG_PART_COUNT] = {"fill", "stroke", "markers"};
    qn_word text = w->values.of[QN_CSS_PAINT_ORDER];
    if (!text.begin)
        return;
    qn_svg_part parts[QN_SVG_PART_COUNT];
    bool is_listed[QN_SVG_PART_COUNT] = {0};
    int32_t count = 0;
    for (qn_take(&text, "normal"); qn_skip_spaces(&text);) {
        qn_word word = qn_take_until(&text, QN_SPACES);
        int32_t part = 0;
        while (part < QN_SVG_PART_COUNT && (is_listed[part] || !qn_word_is(word, names[part])))
            part++;
        if (part == QN_SVG_PART_COUNT) {
            qn_svg_warn_of_value(w, QN_CSS_PAINT_ORDER);
            return;
        }
        is_listed[part] = true;
        parts[count++] = (qn_svg_part)part;
    }
    for (int32_t part = 0; part < QN_SVG_PART_COUNT; part++)
        if (!is_listed[part])
            parts[count++] = (qn_svg_part)part;
    memcpy(order, parts, sizeof parts);
}

static void read_pen(const qn_svg_walker *w, double diagonal, qn_svg_style *style)
{
    static const char *const ends[] = {
        [QN_END_BUTT] = "butt", [QN_END_ROUND] = "round", [QN_END_SQUARE] = "square", NULL};
    static const char *const joins[] = {[QN_JOIN_MITER] = "miter-clip",
                                        [QN_JOIN_ROUND] = "round",
                                        [QN_JOIN_BEVEL] = "bevel",
                                        [QN_JOIN_MITER_OR_BEVEL] = "miter",
                                        NULL};
    style->ends = (qn_path_end)read_keyword(w, QN_CSS_LINECAP, ends, (int32_t)style->ends);
    style->join = (qn_join)read_keyword(w, QN_CSS_LINEJOIN, joins, (int32_t)style->join);
    read_amount(w, QN_CSS_STROKE_WIDTH, diagonal, INFINITY, &style->stroke_width);
    read_length(w, QN_CSS_MITER_LIMIT, 1, 1, &style->miter_limit);
    read_length(w, QN_CSS_DASH_OFFSET, diagonal, -INFINITY, &style->dash_offset);
    read_dashes(w, &style->dashes);
}

static qn_status read_inherited(qn_svg_walker *w, const qn_xml_element *e, qn_xy viewport, qn_svg_style *style)
{
    static const char *const rules[] = {"nonzero", "evenodd", NULL};
    qn_word color = w->values.of[QN_CSS_COLOR], visibility = w->values.of[QN_CSS_VISIBILITY];
    style->fills_even_odd = read_keyword(w, QN_CSS_FILL_RULE, rules, style->fills_even_odd);
    style->clips_even_odd = read_keyword(w, QN_CSS_CLIP_RULE, rules, style->clips_even_odd);
    if (visibility.begin)
        style->is_hidden = qn_word_is(visibility, "hidden") || qn_word_is(visibility, "collapse");
    if (color.begin && !qn_word_is(color, "currentcolor") && !parse_ink(color, &style->color))
        qn_svg_warn_of_value(w, QN_CSS_COLOR);
    QN_TRY(read_paint(w, QN_CSS_FILL, &style->fill));
    QN_TRY(read_paint(w, QN_CSS_STROKE, &style->stroke));
    read_amount(w, QN_CSS_FILL_OPACITY, 1, 1, &style->fill.opacity);
    read_amount(w, QN_CSS_STROKE_OPACITY, 1, 1, &style->stroke.opacity);
    read_pen(w, qn_svg_diagonal(viewport), style);
    read_paint_order(w, style->order);
    for (int32_t i = 0; i < QN_COUNT_OF(style->markers); i++)
        QN_TRY(read_link(w, e, (qn_css_property)(QN_CSS_MARKER_START + i), "marker", &style->markers[i]));
    return QN_OK;
}

qn_status qn_svg_read_style(qn_svg_walker *w, const qn_xml_element *e, qn_svg_state *s)
{
    static const char *const effects[] = {"none", "non-scaling-stroke", NULL};
    const qn_word *values = w->values.of;
    if (qn_word_is(values[QN_CSS_MASK_TYPE], "alpha") && QN_SVG_IS(e, "mask"))
        s->role = QN_SVG_MASKS_BY_ALPHA;
    s->clip = s->mask = NULL;
    QN_TRY(read_link(w, e, QN_CSS_CLIP_PATH, "clippath", &s->clip));
    QN_TRY(read_link(w, e, QN_CSS_MASK, "mask", &s->mask));
    s->has_fixed_stroke = read_keyword(w, QN_CSS_VECTOR_EFFECT, effects, false);
    s->opacity = 1;
    if (s->role != QN_SVG_CLIPS)
        read_amount(w, QN_CSS_OPACITY, 1, 1, &s->opacity);
    if (values[QN_CSS_FILTER].begin && !qn_word_is(values[QN_CSS_FILTER], "none"))
        qn_warn(w->ctx, "%s: ignored 'filter', which is not supported", w->xml->name);
    return read_inherited(w, e, s->viewport, &s->style);
}

static qn_status inherit(qn_svg_walker *w, const qn_xml_element *e, int32_t depth, qn_xy viewport, qn_svg_style *style)
{
    static const qn_svg_style initial = {.fill = {.ink.alpha = 1, .opacity = 1},
                                         .stroke.opacity = 1,
                                         .color.alpha = 1,
                                         .stroke_width = 1,
                                         .miter_limit = 4,
                                         .join = QN_JOIN_MITER_OR_BEVEL,
                                         .order = {QN_SVG_FILL, QN_SVG_STROKE, QN_SVG_MARKERS}};
    if (e->parent < 0 || w->styles[e->parent]) {
        *style = e->parent < 0 ? initial : *w->styles[e->parent];
        return QN_OK;
    }
    const qn_xml_element *parent = &w->xml->elements[e->parent];
    QN_TRY(qn_svg_check_depth(w, e, depth));
    QN_TRY(inherit(w, parent, depth + 1, viewport, style));
    QN_TRY(qn_css_cascade(&w->css, w->xml, parent, &w->values));
    QN_TRY(read_inherited(w, parent, viewport, style));
    QN_TRY_ALLOC(w->styles[e->parent], qn_alloc_copy(w->ctx, style, sizeof *style));
    return QN_OK;
}

qn_status qn_svg_inherit(qn_svg_walker *w, const qn_xml_element *e, qn_xy viewport, qn_svg_style *style)
{
    return inherit(w, e, 1, viewport, style);
}
