#include "io/svg/values.h"

typedef struct unit {
    const char *name;
    double size;
} unit;

bool qn_svg_take_length(qn_word *text, double whole, double *length)
{
    /* Pixels, for the initial font; and degrees. */
    static const unit units[] = {
        {"px", 1},   {"pt", 96.0 / 72}, {"pc", 16}, {"mm", 96 / 25.4}, {"cm", 96 / 2.54},    {"in", 96},   {"em", 16},
        {"rem", 16}, {"ex", 8},         {"deg", 1}, {"grad", 0.9},     {"rad", 180 / QN_PI}, {"turn", 360}};
    if (!qn_take_number(text, length))
        return false;
    if (qn_take(text, "%")) {
        *length = *length * whole / 100;
        return true;
    }
    for (int32_t i = 0; text->begin != text->end && i < QN_COUNT_OF(units); i++) {
        if (qn_take(text, units[i].name)) {
            *length *= units[i].size;
            break;
        }
    }
    return true;
}

static double tangent_of(double degrees)
{
    qn_sincos angle = qn_sincos_degrees(degrees);
    return angle.sin / angle.cos;
}

static bool make_transform(qn_word name, const double *v, int32_t count, qn_svg_matrix *m)
{
    *m = qn_svg_translation(0, 0);
    if (qn_word_is(name, "matrix") && count == 6) {
        *m = (qn_svg_matrix){{v[0], v[1]}, {v[2], v[3]}, {v[4], v[5]}};
    } else if ((qn_word_is(name, "translate") && count <= 2) || (qn_word_is(name, "translatex") && count == 1)) {
        m->origin = (qn_xy){v[0], v[1]};
    } else if (qn_word_is(name, "translatey") && count == 1) {
        m->origin.y = v[0];
    } else if (qn_word_is(name, "scale") && count <= 2) {
        m->x.x = v[0];
        m->y.y = v[count - 1];
    } else if (qn_word_is(name, "scalex") && count == 1) {
        m->x.x = v[0];
    } else if (qn_word_is(name, "scaley") && count == 1) {
        m->y.y = v[0];
    } else if (qn_word_is(name, "rotate") && (count == 1 || count == 3)) {
        qn_sincos angle = qn_sincos_degrees(v[0]);
        *m = (qn_svg_matrix){{angle.cos, angle.sin}, {-angle.sin, angle.cos}, {v[1], v[2]}};
        qn_svg_compose(m, qn_svg_translation(-v[1], -v[2]));
    } else if (qn_word_is(name, "skewx") && count == 1) {
        m->y.x = tangent_of(v[0]);
    } else if (qn_word_is(name, "skewy") && count == 1) {
        m->x.y = tangent_of(v[0]);
    } else {
        return false;
    }
    return true;
}

bool qn_svg_take_transforms(qn_word *text, qn_xy viewport, qn_svg_matrix *m)
{
    if (qn_word_is(qn_trimmed(*text), "none"))
        return true;
    while (qn_skip_separators(text)) {
        qn_word rest = *text, name = qn_trimmed(qn_take_until(&rest, "("));
        double values[6] = {0};
        int32_t count = 0;
        qn_take(&rest, "(");
        for (; count < QN_COUNT_OF(values); count++) {
            bool is_y = count == 1 || qn_word_is(name, "translatey");
            if (!qn_svg_take_length(&rest, is_y ? viewport.y : viewport.x, &values[count]))
                break;
        }
        qn_skip_spaces(&rest);
        qn_svg_matrix step;
        if (count == 0 || !qn_take(&rest, ")") || !make_transform(name, values, count, &step))
            return false;
        qn_svg_compose(m, step);
        *text = rest;
    }
    return true;
}
