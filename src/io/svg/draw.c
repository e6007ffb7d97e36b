/* Visits the elements that are drawn, in order, following `use`, markers, clip paths and masks. */
#include "io/svg/walker.h"

enum { VISITS_PER_CHECK = 64 };

#define SHAPES "path", "rect", "circle", "ellipse", "line", "polyline", "polygon"
#define UNSUPPORTED "text", "flowroot", "image", "foreignobject"

typedef const qn_xml_element element;

/* We have no extensions, and read English. */
static bool meets_conditions(const qn_svg_walker *w, element *e)
{
    qn_word languages = qn_xml_value(w->xml, e, "systemlanguage");
    bool is_readable = !languages.begin;
    while (!is_readable && qn_skip_separators(&languages)) {
        qn_word language = qn_take_until(&languages, QN_SPACES ",");
        is_readable = qn_word_is(qn_take_until(&language, "-"), "en");
    }
    return is_readable && !qn_xml_value(w->xml, e, "requiredextensions").begin;
}

static bool is_drawn(const qn_svg_walker *w, element *e)
{
    return QN_SVG_IS(e, SHAPES, QN_SVG_GROUPS, "use", UNSUPPORTED) && meets_conditions(w, e);
}

static qn_word name_of(const qn_svg_walker *w, element *e)
{
    qn_word name = qn_xml_value(w->xml, e, "data-name");
    return name.begin ? name : qn_xml_value(w->xml, e, "id");
}

static void lend_inks(const qn_svg_state *from, qn_svg_state *to)
{
    qn_svg_ink fill = qn_svg_ink_of(from, &from->style.fill), stroke = qn_svg_ink_of(from, &from->style.stroke);
    to->context_fill = fill;
    to->context_stroke = stroke;
}

/* Sets an element's state from its parent's. Its opacity is 0 if nothing in it shows. Not inlined, so that each level
 * of nesting takes little stack. */
__attribute__((noinline)) static qn_status enter(qn_svg_walker *w, element *e, element *use, qn_svg_state *s)
{
    *s = s[-1];
    s->cut_ancestor = s->clip || s->mask ? s - 1 : s->cut_ancestor;
    s->element = e;
    s->opacity = 0;
    s->window = (qn_svg_window){0};
    s->bounds = QN_SVG_NO_BOUNDS;
    QN_TRY(qn_css_cascade(&w->css, w->xml, e, &w->values));
    if (qn_word_is(w->values.of[QN_CSS_DISPLAY], "none") && !QN_SVG_IS(e, "symbol", "clippath", "mask", "marker"))
        return QN_OK;
    qn_word name = name_of(w, e);
    if (name.begin && e->parent >= 0 && !(use && name_of(w, use).begin) && !QN_SVG_IS(e, "marker"))
        s->name = name;
    QN_TRY(qn_svg_read_style(w, e, s));
    QN_TRY(qn_svg_read_transform(w, e, s));
    if (s->opacity == 0 || QN_SVG_IS(e, SHAPES))
        return QN_OK;
    if (QN_SVG_IS(e, "svg", "symbol"))
        return qn_svg_enter_viewport(w, e, use, s);
    if (QN_SVG_IS(e, "marker"))
        return qn_svg_enter_marker(w, e, s);
    if (QN_SVG_IS(e, UNSUPPORTED) && !s->style.is_hidden)
        qn_warn(w->ctx, "%s: skipped <%s>, which is not supported; convert it to paths", w->xml->name,
                qn_quote_word(e->name).text);
    if (!QN_SVG_IS(e, "use"))
        return QN_OK;
    lend_inks(s, s);
    return qn_svg_read_position(w, e, s);
}

/* Sets the state after the one at `depth` to that of a parent for `e`, which the element at `depth` refers to. */
__attribute__((noinline)) static qn_status prepare_parent(qn_svg_walker *w, element *e, int32_t depth)
{
    QN_TRY(qn_svg_check_depth(w, e, depth + 2));
    QN_TRY(qn_svg_count_copy(w, e, depth + 2));
    qn_svg_state *s = &w->states[depth + 1];
    *s = (qn_svg_state){s[-1].matrix, s[-1].viewport, .name = s[-1].name, .role = s[-1].role};
    lend_inks(s - 1, s);
    if (!QN_SVG_IS(e, "marker")) {
        bool clips = QN_SVG_IS(e, "clippath");
        s->role = clips ? QN_SVG_CLIPS : QN_SVG_MASKS;
        if (qn_word_is(qn_xml_value(w->xml, e, clips ? "clippathunits" : "maskcontentunits"), "objectboundingbox"))
            s->matrix = qn_svg_fit_to_bounds(s - 1);
    }
    return qn_svg_inherit(w, e, s->viewport, &s->style);
}

static qn_status visit(qn_svg_walker *w, element *e, element *use, int32_t depth);

/* Cuts what the element at `depth` drew by a clip path or a mask. */
static qn_status apply_stencil(qn_svg_walker *w, element *stencil, int32_t depth, qn_svg_mark first)
{
    int32_t first_of_stencil = w->fills->count;
    if (!stencil || (first.fill == first_of_stencil && first.polyline == w->polylines->count))
        return QN_OK;
    QN_TRY(prepare_parent(w, stencil, depth));
    QN_TRY(visit(w, stencil, NULL, depth + 2));
    if (w->fills->count > first_of_stencil)
        return qn_svg_keep_visible(w, first, first_of_stencil);
    qn_svg_erase(w, first);
    return QN_OK;
}

__attribute__((noinline)) static qn_status apply_mask_region(qn_svg_walker *w, const qn_svg_state *s, qn_svg_mark first)
{
    qn_svg_window region;
    QN_TRY(qn_svg_read_mask_region(w, s, &region));
    if (region.size.x > 0 && region.size.y > 0 && qn_svg_determinant(&region.matrix) != 0)
        return qn_svg_crop(w, s->element, &region, first);
    qn_svg_erase(w, first);
    return QN_OK;
}

static bool is_being_drawn(const qn_svg_walker *w, element *e, int32_t depth)
{
    while (depth > 0 && w->states[depth].element != e)
        depth--;
    return depth > 0;
}

/* A marker's own shapes often inherit it, and then go without. */
static qn_status draw_marker(qn_svg_walker *w, element *marker, qn_svg_vertex vertex, bool is_start, int32_t depth)
{
    if (!marker || is_being_drawn(w, marker, depth))
        return QN_OK;
    QN_TRY(prepare_parent(w, marker, depth));
    QN_TRY(qn_svg_place_marker(w, marker, vertex, is_start, w->states[depth].style.stroke_width,
                               &w->states[depth + 1].matrix));
    return visit(w, marker, NULL, depth + 2);
}

__attribute__((noinline)) static qn_status draw_markers(qn_svg_walker *w, element *e, int32_t depth)
{
    QN_SCRATCH_SCOPE(w->ctx);
    element *const *markers = w->states[depth].style.markers;
    qn_svg_vertex *vertices;
    int32_t count;
    QN_TRY(qn_svg_trace(&w->path, w->xml, e, w->states[depth].viewport));
    QN_TRY(qn_svg_find_vertices(&w->path, &vertices, &count));
    if (count == 0)
        return QN_OK;
    QN_TRY(draw_marker(w, markers[0], vertices[0], true, depth));
    for (int32_t i = 1; i < count - 1; i++)
        QN_TRY(draw_marker(w, markers[1], vertices[i], false, depth));
    return draw_marker(w, markers[2], vertices[count - 1], false, depth);
}

static qn_status draw_shape(qn_svg_walker *w, element *e, int32_t depth)
{
    qn_svg_state *s = &w->states[depth];
    const qn_svg_style *style = &s->style;
    if (!(style->markers[0] || style->markers[1] || style->markers[2]) || style->is_hidden || s->role == QN_SVG_CLIPS ||
        !QN_SVG_IS(e, "path", "line", "polyline", "polygon"))
        return qn_svg_paint_shape(w, s, (qn_range){0, QN_SVG_PART_COUNT});
    int32_t turn = style->order[0] == QN_SVG_MARKERS ? 0 : style->order[1] == QN_SVG_MARKERS ? 1 : 2;
    QN_TRY(qn_svg_paint_shape(w, s, (qn_range){0, turn}));
    QN_TRY(draw_markers(w, e, depth));
    return qn_svg_paint_shape(w, s, (qn_range){turn + 1, QN_SVG_PART_COUNT});
}

static qn_status visit_content(qn_svg_walker *w, element *e, int32_t depth)
{
    if (QN_SVG_IS(e, SHAPES))
        return draw_shape(w, e, depth);
    if (QN_SVG_IS(e, "use")) {
        qn_word link = qn_svg_link_of(w, e);
        element *target = qn_svg_find(w, link);
        if (!target)
            qn_warn(w->ctx, "%s: skipped a <use> of '%s', which is not in the file", w->xml->name,
                    qn_quote_word(link).text);
        return target && (is_drawn(w, target) || QN_SVG_IS(target, "symbol")) ? visit(w, target, e, depth + 1) : QN_OK;
    }
    element *end = QN_SVG_IS(e, QN_SVG_PARENTS) ? qn_xml_after(w->xml, e) : e;
    for (element *child = e + 1; child < end; child = qn_xml_after(w->xml, child)) {
        if (!is_drawn(w, child))
            continue;
        QN_TRY(visit(w, child, NULL, depth + 1));
        if (QN_SVG_IS(e, "switch"))
            break;
    }
    return QN_OK;
}

/* `use` is the element that brought this one in, or null. */
static qn_status visit(qn_svg_walker *w, element *e, element *use, int32_t depth)
{
    QN_TRY(qn_svg_check_depth(w, e, depth));
    if (w->visits++ % VISITS_PER_CHECK == 0)
        QN_TRY(qn_check_budget(w->ctx));
    qn_svg_state *s = &w->states[depth];
    const qn_svg_mark first = qn_svg_mark_now(w);
    QN_TRY(enter(w, e, use, s));
    if (s->opacity == 0)
        return QN_OK;
    QN_TRY(visit_content(w, e, depth));

    QN_TRY(qn_svg_crop(w, e, &s->window, first));
    QN_TRY(apply_stencil(w, s->clip, depth, first));
    if (s->mask)
        QN_TRY(apply_mask_region(w, s, first));
    QN_TRY(apply_stencil(w, s->mask, depth, first));
    return s->opacity == 1 ? QN_OK : qn_svg_fade(w, first, s->opacity);
}

static qn_status walk(qn_svg_walker *w)
{
    element *root = w->xml->elements;
    if (!QN_SVG_IS(root, "svg")) {
        qn_set_error(w->ctx, QN_ERROR_SYNTAX, "this is not an SVG file: its root is <%s>%s",
                     qn_quote_word(root->name).text, qn_word_is(root->name, "svg") ? " in another namespace" : "");
        return qn_xml_place_error(w->xml, root, NULL);
    }
    QN_SCRATCH_ZEROS(w->ctx, w->sizes, w->xml->element_count);
    QN_SCRATCH_ZEROS(w->ctx, w->gradients, w->xml->element_count);
    QN_SCRATCH_ZEROS(w->ctx, w->styles, w->xml->element_count);
    QN_SCRATCH(w->ctx, w->states, QN_SVG_MAX_DEPTH + 1);
    QN_TRY(qn_svg_index(w));
    QN_TRY(qn_svg_count_copy(w, root, 1));
    const qn_svg_matrix y_up = {.x = {1, 0}, .y = {0, -1}};
    const qn_xy default_size = {300, 150};
    w->states[0] = (qn_svg_state){y_up, default_size, .role = QN_SVG_PAINTS};
    QN_TRY(qn_svg_inherit(w, root, default_size, &w->states[0].style));
    QN_TRY(visit(w, root, NULL, 1));
    return qn_svg_keep_visible(w, (qn_svg_mark){0}, w->fills->count);
}

qn_status qn_svg_draw(const qn_xml *xml, qn_svg_drawing *fills, qn_svg_drawing *polylines)
{
    QN_SCRATCH_SCOPE(xml->ctx);
    qn_svg_walker w = {.ctx = xml->ctx, .xml = xml, .fills = fills, .polylines = polylines, .path.ctx = xml->ctx};
    qn_status status = walk(&w);
    for (int32_t i = 0; w.styles && i < xml->element_count; i++)
        if (w.styles[i])
            qn_release(w.styles[i]);
    qn_css_release(&w.css);
    qn_release(w.ids.entries);
    qn_release(w.path.steps);
    return status;
}
