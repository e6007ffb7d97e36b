/* The walk over the elements that are drawn, which hands styles and transforms down. */
#pragma once

#include "io/svg/css.h"
#include "io/svg/path.h"

typedef struct qn_svg_paint {
    qn_svg_ink ink;
    bool is_current_color;
    double opacity;
} qn_svg_paint;

typedef enum qn_svg_role { QN_SVG_PAINTS, QN_SVG_CLIPS, QN_SVG_MASKS, QN_SVG_MASKS_BY_ALPHA } qn_svg_role;

/* A rectangle beyond which nothing shows. */
typedef struct qn_svg_window {
    qn_svg_matrix matrix;
    qn_xy size; /* from the origin; zero if there is no such rectangle */
} qn_svg_window;

typedef struct qn_svg_state {
    qn_svg_matrix matrix;
    qn_xy viewport;
    qn_svg_paint fill, stroke;
    qn_svg_ink color;
    double stroke_width;
    qn_word name;
    qn_svg_role role;
    bool is_even_odd, is_hidden;

    /* These are not inherited. They act on all that an element has drawn. */
    double opacity;
    const qn_xml_element *clip, *mask;
    qn_svg_window window;
} qn_svg_state;

typedef struct qn_svg_walker {
    qn_context *ctx;
    const qn_xml *xml;
    qn_svg_drawing *fills, *strokes;
    qn_css css;
    qn_map ids; /* to elements, counted from 1 */
    qn_svg_path path;
    qn_svg_ink *gradients; /* per element; has no colour until known */
    int64_t *sizes;        /* per element, with all that it draws; 0 until known */
    int64_t size;          /* of all that is drawn */
    qn_svg_state *states;  /* per depth; that of the root's parent comes first */
    qn_css_values values;  /* of the element in hand */
    uint32_t visits;
} qn_svg_walker;

/* draw.c. Adds to both drawings. Fills may still overlap. */
qn_status qn_svg_draw(const qn_xml *xml, qn_svg_drawing *fills, qn_svg_drawing *strokes);

/* index.c */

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
void qn_svg_warn_of_value(const qn_svg_walker *w, qn_css_property property);

/* frame.c */
qn_status qn_svg_read_transform(const qn_svg_walker *w, const qn_xml_element *e, qn_svg_state *s);
qn_status qn_svg_read_position(const qn_svg_walker *w, const qn_xml_element *e, qn_svg_state *s);

/* Of an `svg` or a `symbol`. `use` brought it in, or is null. */
qn_status qn_svg_enter_viewport(const qn_svg_walker *w, const qn_xml_element *e, const qn_xml_element *use,
                                qn_svg_state *s);

/* Whether any of the fills from `first` on leaves the window, by more than rounding. */
bool qn_svg_overflows(const qn_svg_walker *w, int32_t first, const qn_svg_window *window);

/* Makes the unit square stand for the bounds, in the state's coordinates, of the fills from `first` on. */
void qn_svg_fit_to_fills(const qn_svg_walker *w, int32_t first, qn_svg_state *s);
