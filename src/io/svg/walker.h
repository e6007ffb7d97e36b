/* The walk over the elements that are drawn, which hands styles and transforms down. */
#pragma once

#include "io/svg/css.h"
#include "io/svg/path.h"

enum { QN_SVG_MAX_DEPTH = 256 };

typedef enum qn_svg_source {
    QN_SVG_OWN_INK,
    QN_SVG_CURRENT_COLOR,
    QN_SVG_CONTEXT_FILL,
    QN_SVG_CONTEXT_STROKE
} qn_svg_source;

typedef struct qn_svg_paint {
    qn_svg_ink ink;
    qn_svg_source source;
    double opacity;
} qn_svg_paint;

typedef enum qn_svg_part { QN_SVG_FILL, QN_SVG_STROKE, QN_SVG_MARKERS, QN_SVG_PART_COUNT } qn_svg_part;

/* The properties that are inherited. */
typedef struct qn_svg_style {
    qn_svg_paint fill, stroke;
    qn_svg_ink color;
    double stroke_width, miter_limit, dash_offset;
    qn_join join;
    qn_path_end ends;
    qn_word dashes;                   /* a valid list, or empty */
    const qn_xml_element *markers[3]; /* start, middle and end */
    qn_svg_part order[QN_SVG_PART_COUNT];
    bool fills_even_odd, clips_even_odd, is_hidden;
} qn_svg_style;

typedef enum qn_svg_role { QN_SVG_PAINTS, QN_SVG_CLIPS, QN_SVG_MASKS, QN_SVG_MASKS_BY_ALPHA } qn_svg_role;

/* A rectangle beyond which nothing shows. */
typedef struct qn_svg_window {
    qn_svg_matrix matrix;
    qn_xy size; /* from the origin; zero if there is no such rectangle */
} qn_svg_window;

typedef struct qn_svg_bounds {
    qn_xy low, high;
} qn_svg_bounds;

#define QN_SVG_NO_BOUNDS ((qn_svg_bounds){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline void qn_svg_extend(qn_svg_bounds *b, qn_xy p)
{
    *b = (qn_svg_bounds){{QN_MIN(b->low.x, p.x), QN_MIN(b->low.y, p.y)},
                         {QN_MAX(b->high.x, p.x), QN_MAX(b->high.y, p.y)}};
}

typedef struct qn_svg_state {
    qn_svg_matrix matrix;
    qn_xy viewport;
    qn_svg_style style;
    qn_svg_ink context_fill, context_stroke; /* of the `use` or the marked shape that brought this in */
    qn_word name;
    qn_svg_role role;
    struct qn_svg_state *cut_ancestor; /* the nearest with a clip path or a mask, or null */

    /* These are not inherited. They act on all that an element has drawn. */
    const qn_xml_element *element, *clip, *mask;
    double opacity;
    qn_svg_window window;
    qn_svg_bounds bounds;  /* of its paths, without strokes or markers; only if it has a clip path or a mask */
    bool has_fixed_stroke; /* which transforms do not scale */
} qn_svg_state;

/* How many shapes each drawing had, at some time. */
typedef struct qn_svg_mark {
    int32_t fill, polyline;
} qn_svg_mark;

typedef struct qn_svg_walker {
    qn_context *ctx;
    const qn_xml *xml;
    qn_svg_drawing *fills, *polylines;
    qn_css css;
    qn_map ids; /* to elements, counted from 1 */
    qn_svg_path path;
    qn_svg_ink *gradients;  /* per element; has no colour until known */
    qn_svg_style **styles;  /* per element, a block with what it hands down where it stands; null until needed */
    int64_t *sizes;         /* per element, with all that it draws; 0 until known */
    int64_t size;           /* of all that is drawn */
    qn_svg_state *states;   /* per depth; that of the root's parent comes first */
    qn_css_values values;   /* of the element in hand */
    double pixel;           /* its size in the result */
    qn_range visible_fills; /* some that are known not to overlap */
    uint32_t visits;
} qn_svg_walker;

static inline qn_svg_mark qn_svg_mark_now(const qn_svg_walker *w)
{
    return (qn_svg_mark){w->fills->count, w->polylines->count};
}

/* draw.c. Adds what can be seen to both drawings. */
qn_status qn_svg_draw(const qn_xml *xml, qn_svg_drawing *fills, qn_svg_drawing *polylines);

/* size.c. These refuse a file that would grow too large or too deep, before the work is done. */
qn_status qn_svg_check_depth(const qn_svg_walker *w, const qn_xml_element *e, int32_t depth);
qn_status qn_svg_count_copy(qn_svg_walker *w, const qn_xml_element *e, int32_t depth);
qn_status qn_svg_count_bytes(qn_svg_walker *w, const qn_xml_element *e, double bytes);

/* crop.c. These act on all that was drawn after `first`. */

/* The fills from `first_of_stencil` on, if any, are a stencil for the rest. */
qn_status qn_svg_keep_visible(qn_svg_walker *w, qn_svg_mark first, int32_t first_of_stencil);
qn_status qn_svg_crop(qn_svg_walker *w, const qn_xml_element *e, const qn_svg_window *window, qn_svg_mark first);
qn_status qn_svg_fade(qn_svg_walker *w, qn_svg_mark first, double opacity);
void qn_svg_erase(qn_svg_walker *w, qn_svg_mark first);

/* shape.c */

/* Before the paint's own opacity. */
qn_svg_ink qn_svg_ink_of(const qn_svg_state *s, const qn_svg_paint *paint);

/* Paints those of the parts in `parts`, which are places in the style's order, that are its fill or its stroke. */
qn_status qn_svg_paint_shape(qn_svg_walker *w, qn_svg_state *s, qn_range parts);

/* markers.c */

typedef struct qn_svg_vertex {
    qn_xy at, heading;
} qn_svg_vertex;

/* Those that take markers, in scratch of the caller's scope. */
qn_status qn_svg_find_vertices(const qn_svg_path *path, qn_svg_vertex **vertices, int32_t *count);

/* From the coordinates of the marked shape to those of the marker's viewport. */
qn_status qn_svg_place_marker(const qn_svg_walker *w, const qn_xml_element *marker, qn_svg_vertex vertex, bool is_start,
                              double stroke_width, qn_svg_matrix *m);

/* index.c */

#define QN_SVG_GROUPS "g", "svg", "a", "switch"
#define QN_SVG_PARENTS QN_SVG_GROUPS, "symbol", "clippath", "mask", "marker"

/* Whether it is an element of SVG's with one of these names, which are in lower case. */
#define QN_SVG_IS(e, ...) qn_svg_is_one_of(e, (const char *const[]){__VA_ARGS__, NULL})
bool qn_svg_is_one_of(const qn_xml_element *e, const char *const *names);

/* Gathers the ids and the style sheets. */
qn_status qn_svg_index(qn_svg_walker *w);

/* `href`, or else the same with any prefix. */
qn_word qn_svg_link_of(const qn_svg_walker *w, const qn_xml_element *e);

/* Both give null for what is not in the file. The second eats the rest of a `url(`. */
const qn_xml_element *qn_svg_find(const qn_svg_walker *w, qn_word link);
const qn_xml_element *qn_svg_take_url(const qn_svg_walker *w, qn_word *text);

/* The rest change a state by the element in hand. */

/* style.c */
qn_status qn_svg_read_style(qn_svg_walker *w, const qn_xml_element *e, qn_svg_state *s);

/* What `e` inherits where it stands in the file. It changes the element in hand. */
qn_status qn_svg_inherit(qn_svg_walker *w, const qn_xml_element *e, qn_xy viewport, qn_svg_style *style);
void qn_svg_warn_of_value(const qn_svg_walker *w, qn_css_property property);

/* frame.c */
qn_status qn_svg_read_transform(const qn_svg_walker *w, const qn_xml_element *e, qn_svg_state *s);
qn_status qn_svg_read_position(const qn_svg_walker *w, const qn_xml_element *e, qn_svg_state *s);

/* Of an `svg` or a `symbol`. `use` brought it in, or is null. */
qn_status qn_svg_enter_viewport(qn_svg_walker *w, const qn_xml_element *e, const qn_xml_element *use, qn_svg_state *s);
qn_status qn_svg_enter_marker(const qn_svg_walker *w, const qn_xml_element *e, qn_svg_state *s);

/* Makes the unit square stand for the bounds of what the element drew. */
qn_svg_matrix qn_svg_fit_to_bounds(const qn_svg_state *s);

/* Of the state's mask. */
qn_status qn_svg_read_mask_region(const qn_svg_walker *w, const qn_svg_state *s, qn_svg_window *region);
