/* The cascade: which value each property has on an element, from its attributes, style sheets and `style`. */
#pragma once

#include "base/map.h"
#include "io/svg/xml.h"

typedef enum qn_css_property {
    QN_CSS_FILL,
    QN_CSS_STROKE,
    QN_CSS_FILL_OPACITY,
    QN_CSS_STROKE_OPACITY,
    QN_CSS_FILL_RULE,
    QN_CSS_STROKE_WIDTH,
    QN_CSS_COLOR,
    QN_CSS_STOP_COLOR,
    QN_CSS_STOP_OPACITY,
    QN_CSS_OPACITY,
    QN_CSS_DISPLAY,
    QN_CSS_VISIBILITY,
    QN_CSS_TRANSFORM,
    QN_CSS_TRANSFORM_ORIGIN,
    QN_CSS_TRANSFORM_BOX,
    QN_CSS_CLIP_PATH,
    QN_CSS_CLIP_RULE,
    QN_CSS_MASK,
    QN_CSS_MASK_TYPE,
    QN_CSS_OVERFLOW,
    QN_CSS_LINECAP,
    QN_CSS_LINEJOIN,
    QN_CSS_MITER_LIMIT,
    QN_CSS_DASH_ARRAY,
    QN_CSS_DASH_OFFSET,
    QN_CSS_PAINT_ORDER,
    QN_CSS_VECTOR_EFFECT,
    QN_CSS_MARKER_START,
    QN_CSS_MARKER_MID,
    QN_CSS_MARKER_END,
    QN_CSS_FILTER,
    QN_CSS_PROPERTY_COUNT,
} qn_css_property;

extern const char *const qn_css_names[QN_CSS_PROPERTY_COUNT];

/* Zero has no rules. */
typedef struct qn_css {
    struct qn_css_rule *rules;
    int32_t rule_count;
    qn_map latest_rules; /* by the id, class or name that an element needs; counted from 1 */
    int64_t work;        /* spent on matching, in about bytes read */
} qn_css;

/* Values are trimmed, and absent where nothing sets them or they are to be inherited. */
typedef struct qn_css_values {
    qn_word of[QN_CSS_PROPERTY_COUNT];
    int64_t ranks[QN_CSS_PROPERTY_COUNT];
} qn_css_values;

qn_status qn_css_add_sheet(qn_css *css, const qn_xml *xml, const qn_xml_element *style);
qn_status qn_css_cascade(qn_css *css, const qn_xml *xml, const qn_xml_element *element, qn_css_values *values);
void qn_css_release(qn_css *css);
