/* Visits the elements that are drawn, in order, following `use`, clip paths and masks. */
#include "io/svg/walker.h"

enum { MAX_DEPTH = 256, VISITS_PER_CHECK = 64 };

/* With every reference written out, the file may be this many bytes, and so many more for each of its own. */
enum { FREE_SIZE = 16 << 20, SIZE_PER_BYTE = 64, SIZE_OF_A_TAG = 16, SIZE_OF_A_STENCIL = 256 };

#define GROUPS "g", "svg", "a", "switch"
#define PARENTS GROUPS, "symbol", "clippath", "mask"
#define SHAPES "path", "rect", "circle", "ellipse", "line", "polyline", "polygon"
#define UNSUPPORTED "text", "flowroot", "image", "foreignobject"

typedef const qn_xml_element element;

static qn_status check_depth(const qn_svg_walker *w, element *e, int32_t depth)
{
    if (depth <= MAX_DEPTH)
        return QN_OK;
    qn_set_error(w->ctx, QN_ERROR_LIMIT, "elements are nested past the limit of %d, or one refers to itself",
                 MAX_DEPTH);
    return qn_xml_place_error(w->xml, e, NULL);
}

/* Adds to *total. It refuses a file that would grow too large, before any of the work. */
static qn_status measure(qn_svg_walker *w, element *e, int32_t depth, int64_t *total)
{
    int64_t *known = &w->sizes[e - w->xml->elements];
    if (*known == 0) {
        QN_TRY(check_depth(w, e, depth));
        int64_t size = SIZE_OF_A_TAG + (int64_t)e->size;
        element *target = QN_SVG_IS(e, "use") ? qn_svg_find(w, qn_svg_link_of(w, e)) : NULL;
        if (target)
            QN_TRY(measure(w, target, depth + 1, &size));
        element *end = QN_SVG_IS(e, PARENTS) ? qn_xml_after(w->xml, e) : e;
        for (element *child = e + 1; child < end; child = qn_xml_after(w->xml, child))
            QN_TRY(measure(w, child, depth + 1, &size));
        *known = size;
    }
    *total += *known;
    if (*total <= FREE_SIZE + SIZE_PER_BYTE * (int64_t)qn_word_size(w->xml->file))
        return QN_OK;
    qn_set_error(w->ctx, QN_ERROR_LIMIT, "<use>, clip paths and masks pass the limit of %d times the file's size",
                 SIZE_PER_BYTE);
    return qn_xml_place_error(w->xml, e, NULL);
}

static qn_svg_state initial_state(qn_svg_matrix matrix, qn_xy viewport, qn_svg_role role)
{
    return (qn_svg_state){matrix,
                          viewport,
                          .fill = {.ink.alpha = 1, .opacity = 1},
                          .stroke.opacity = 1,
                          .color.alpha = 1,
                          .stroke_width = 1,
                          .role = role};
}

static qn_svg_ink ink_of(const qn_svg_state *s, const qn_svg_paint *paint)
{
    qn_svg_ink ink = paint->is_current_color ? s->color : paint->ink;
    ink.alpha *= (float)paint->opacity;
    if (s->role == QN_SVG_CLIPS || s->role == QN_SVG_MASKS_BY_ALPHA)
        ink.color = (qn_vec3){1, 1, 1};
    return ink;
}

static qn_status add_shape(qn_svg_walker *w, element *e, const qn_svg_state *s)
{
    qn_svg_ink fill = ink_of(s, &s->fill), stroke = ink_of(s, &s->stroke);
    double scale = sqrt(fabs(qn_svg_determinant(&s->matrix)));
    bool is_stroked = stroke.alpha > 0 && s->stroke_width > 0;
    if (s->is_hidden || scale == 0 || (fill.alpha == 0 && !is_stroked))
        return QN_OK;
    QN_TRY(qn_svg_trace(&w->path, w->xml, e, s->viewport));
    bool is_filled = fill.alpha > 0 && qn_svg_encloses_area(&w->path);
    if (is_stroked && (is_filled || s->role != QN_SVG_PAINTS))
        qn_warn(w->ctx, "%s: left out the strokes of %s", w->xml->name, is_filled ? "filled shapes" : "masks");
    if (w->path.count == 0 || (!is_filled && (!is_stroked || s->role != QN_SVG_PAINTS)))
        return QN_OK;

    qn_svg_drawing *drawing = is_filled ? w->fills : w->strokes;
    qn_status status = qn_svg_flatten(&w->path, &s->matrix, is_filled, drawing);
    if (status != QN_OK)
        return status == QN_ERROR_GEOMETRY ? qn_xml_place_error(w->xml, e, NULL) : status;
    return qn_svg_end_shape(
        w->ctx, drawing,
        (qn_svg_shape){.name = s->name,
                       .ink = is_filled ? fill : stroke,
                       .width = is_filled ? 0 : (float)fmin(s->stroke_width * scale, QN_SVG_LARGEST),
                       .is_even_odd = s->is_even_odd});
}

/* We have no extensions, and read English. */
static bool meets_conditions(const qn_svg_walker *w, element *e)
{
    qn_word languages = qn_xml_value(w->xml, e, "systemlanguage");
    bool is_readable = !languages.begin;
    while (qn_skip_separators(&languages)) {
        qn_word language = qn_take_until(&languages, QN_SPACES ",");
        is_readable |= qn_word_is(qn_take_until(&language, "-"), "en");
    }
    return is_readable && !qn_xml_value(w->xml, e, "requiredextensions").begin;
}

static bool is_drawn(const qn_svg_walker *w, element *e)
{
    return QN_SVG_IS(e, SHAPES, GROUPS, "use", UNSUPPORTED) && meets_conditions(w, e);
}

static qn_word name_of(const qn_svg_walker *w, element *e)
{
    qn_word name = qn_xml_value(w->xml, e, "data-name");
    return name.begin ? name : qn_xml_value(w->xml, e, "id");
}

/* Sets an element's state from its parent's, and draws it if it is a shape. Its opacity is 0 if nothing in it shows.
 * Not inlined, so that each level of nesting takes little stack. */
__attribute__((noinline)) static qn_status enter(qn_svg_walker *w, element *e, element *use, qn_svg_state *s)
{
    *s = s[-1];
    s->opacity = 0;
    s->window = (qn_svg_window){0};
    QN_TRY(qn_css_cascade(&w->css, w->xml, e, &w->values));
    if (qn_word_is(w->values.of[QN_CSS_DISPLAY], "none") && !QN_SVG_IS(e, "symbol", "clippath", "mask"))
        return QN_OK;
    qn_word name = name_of(w, e);
    if (name.begin && e->parent >= 0 && !(use && name_of(w, use).begin))
        s->name = name;
    QN_TRY(qn_svg_read_style(w, e, s));
    QN_TRY(qn_svg_read_transform(w, e, s));
    if (s->opacity == 0)
        return QN_OK;
    if (QN_SVG_IS(e, SHAPES))
        return add_shape(w, e, s);
    if (QN_SVG_IS(e, "svg", "symbol"))
        return qn_svg_enter_viewport(w, e, use, s);
    if (QN_SVG_IS(e, UNSUPPORTED) && !s->is_hidden)
        qn_warn(w->ctx, "%s: skipped <%s>, which is not supported; convert it to paths", w->xml->name,
                qn_quote_word(e->name).text);
    return QN_SVG_IS(e, "use") ? qn_svg_read_position(w, e, s) : QN_OK;
}

/* Replaces the fills from `first` on by what can be seen of them, through those from `first_of_stencil` on. */
__attribute__((noinline)) static qn_status keep_visible(const qn_svg_walker *w, int32_t first, int32_t first_of_stencil)
{
    QN_OWNED_DRAWING visible = {0};
    const qn_svg_stack stack = {w->fills, {first, first_of_stencil}, {first_of_stencil, w->fills->count}};
    QN_TRY(qn_svg_add_visible(w->ctx, &stack, &visible));
    return qn_svg_replace_tail(w->ctx, w->fills, first, &visible);
}

static qn_status visit(qn_svg_walker *w, element *e, element *use, int32_t depth);

/* Cuts the fills from `first` on, which the element at `depth` drew, by a clip path or a mask. */
static qn_status apply_stencil(qn_svg_walker *w, element *stencil, int32_t depth, int32_t first)
{
    int32_t first_of_stencil = w->fills->count;
    if (!stencil || first == first_of_stencil)
        return QN_OK;
    w->size += SIZE_OF_A_STENCIL;
    QN_TRY(measure(w, stencil, depth + 2, &w->size));

    bool clips = QN_SVG_IS(stencil, "clippath");
    qn_svg_state *s = &w->states[depth + 1];
    *s = initial_state(s[-1].matrix, s[-1].viewport, clips ? QN_SVG_CLIPS : QN_SVG_MASKS);
    if (qn_word_is(qn_xml_value(w->xml, stencil, clips ? "clippathunits" : "maskcontentunits"), "objectboundingbox"))
        qn_svg_fit_to_fills(w, first, s);
    QN_TRY(visit(w, stencil, NULL, depth + 2));
    if (w->fills->count > first_of_stencil)
        return keep_visible(w, first, first_of_stencil);
    qn_svg_truncate(w->fills, first);
    return QN_OK;
}

static float within_range(double coordinate)
{
    return (float)fmin(fmax(coordinate, -QN_SVG_LARGEST), QN_SVG_LARGEST) + 0.0F; /* never -0 */
}

__attribute__((noinline)) static qn_status apply_window(qn_svg_walker *w, element *e, const qn_svg_window *window,
                                                        int32_t first)
{
    if (!qn_svg_overflows(w, first, window))
        return QN_OK;
    qn_svg_drawing *fills = w->fills;
    int32_t first_of_stencil = fills->count;
    w->size += SIZE_OF_A_STENCIL;
    QN_TRY(measure(w, e, 1, &w->size));
    QN_TRY(qn_svg_reserve_points(w->ctx, fills, 4));
    for (int32_t i = 0; i < 4; i++) {
        qn_xy corner = {i == 1 || i == 2 ? window->size.x : 0, i >= 2 ? window->size.y : 0};
        corner = qn_svg_apply(&window->matrix, corner);
        fills->points[fills->point_count++] = (qn_point2){within_range(corner.x), within_range(corner.y)};
    }
    QN_TRY(qn_svg_end_run(w->ctx, fills));
    QN_TRY(qn_svg_end_shape(w->ctx, fills, (qn_svg_shape){.ink = {{1, 1, 1}, 1, true}}));
    return keep_visible(w, first, first_of_stencil);
}

static void fade(qn_svg_drawing *drawing, int32_t first, double opacity)
{
    for (int32_t i = first; i < drawing->count; i++)
        drawing->shapes[i].ink.alpha *= (float)opacity;
}

static qn_status visit_content(qn_svg_walker *w, element *e, int32_t depth)
{
    if (QN_SVG_IS(e, "use")) {
        qn_word link = qn_svg_link_of(w, e);
        element *target = qn_svg_find(w, link);
        if (!target)
            qn_warn(w->ctx, "%s: skipped a <use> of '%s', which is not in the file", w->xml->name,
                    qn_quote_word(link).text);
        return target && (is_drawn(w, target) || QN_SVG_IS(target, "symbol")) ? visit(w, target, e, depth + 1) : QN_OK;
    }
    element *end = QN_SVG_IS(e, PARENTS) ? qn_xml_after(w->xml, e) : e;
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
    QN_TRY(check_depth(w, e, depth));
    if (w->visits++ % VISITS_PER_CHECK == 0)
        QN_TRY(qn_check_budget(w->ctx));
    qn_svg_state *s = &w->states[depth];
    int32_t first_fill = w->fills->count, first_stroke = w->strokes->count;
    QN_TRY(enter(w, e, use, s));
    if (s->opacity == 0)
        return QN_OK;
    QN_TRY(visit_content(w, e, depth));

    QN_TRY(apply_window(w, e, &s->window, first_fill));
    QN_TRY(apply_stencil(w, s->clip, depth, first_fill));
    QN_TRY(apply_stencil(w, s->mask, depth, first_fill));
    if ((s->clip || s->mask) && w->strokes->count > first_stroke)
        qn_warn(w->ctx, "%s: left strokes whole, since clip paths and masks cut only fills", w->xml->name);
    if (s->opacity == 1)
        return QN_OK;
    if (w->fills->count > first_fill + 1) /* a group fades as one picture */
        QN_TRY(keep_visible(w, first_fill, w->fills->count));
    fade(w->fills, first_fill, s->opacity);
    fade(w->strokes, first_stroke, s->opacity);
    return QN_OK;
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
    QN_SCRATCH(w->ctx, w->states, MAX_DEPTH + 2);
    QN_TRY(qn_svg_index(w));
    QN_TRY(measure(w, root, 1, &w->size));
    const qn_svg_matrix y_up = {.x = {1, 0}, .y = {0, -1}};
    const qn_xy default_size = {300, 150};
    w->states[0] = initial_state(y_up, default_size, QN_SVG_PAINTS);
    return visit(w, root, NULL, 1);
}

qn_status qn_svg_draw(const qn_xml *xml, qn_svg_drawing *fills, qn_svg_drawing *strokes)
{
    QN_SCRATCH_SCOPE(xml->ctx);
    qn_svg_walker w = {.ctx = xml->ctx, .xml = xml, .fills = fills, .strokes = strokes, .path.ctx = xml->ctx};
    qn_status status = walk(&w);
    qn_css_release(&w.css);
    qn_release(w.ids.entries);
    qn_release(w.path.steps);
    return status;
}
