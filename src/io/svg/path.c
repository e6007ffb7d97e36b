/* Path data and the basic shapes. */
#include "io/svg/path.h"

static qn_status add_step(qn_svg_path *path, qn_svg_step step)
{
    QN_TRY(qn_check_count(path->ctx, path->count + 2.0, "path commands"));
    QN_RESERVE(path->ctx, path->steps, path->count + 2);
    if (step.verb == QN_SVG_MOVE)
        path->start = step.to;
    else if (path->steps[path->count - 1].verb == QN_SVG_CLOSE)
        path->steps[path->count++] = (qn_svg_step){.to = path->start, .verb = QN_SVG_MOVE};
    path->steps[path->count++] = step;
    path->pen = step.to;
    return QN_OK;
}

static qn_status go_to(qn_svg_path *path, qn_svg_verb verb, double x, double y)
{
    return add_step(path, (qn_svg_step){.to = {x, y}, .verb = verb});
}

static qn_status close_path(qn_svg_path *path)
{
    return go_to(path, QN_SVG_CLOSE, path->start.x, path->start.y);
}

static qn_xy between(qn_xy a, qn_xy b, double share)
{
    return (qn_xy){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/* An ellipse, as a map from the unit circle. */
typedef struct arc {
    qn_svg_matrix ellipse;
    qn_xy from, to; /* on the circle */
    double way;     /* 1 towards Y from X, or -1 */
} arc;

/* One curve, for about a quarter turn at most. */
static qn_status add_short_arc(qn_svg_path *path, const arc *a, qn_xy end)
{
    qn_xy chord = {a->to.x - a->from.x, a->to.y - a->from.y};
    double sine = sqrt(chord.x * chord.x + chord.y * chord.y) / 2; /* of half the angle */
    double reach = a->way * 4 / 3 * sine / (1 + sqrt(fmax(0, 1 - sine * sine)));
    qn_xy out = qn_svg_turn(&a->ellipse, (qn_xy){-a->from.y * reach, a->from.x * reach});
    qn_xy in = qn_svg_turn(&a->ellipse, (qn_xy){a->to.y * reach, -a->to.x * reach});
    return add_step(path, (qn_svg_step){{{path->pen.x + out.x, path->pen.y + out.y}, {end.x + in.x, end.y + in.y}},
                                        end,
                                        .verb = QN_SVG_CURVE});
}

static qn_status add_long_arc(qn_svg_path *path, arc a, bool is_large, qn_xy end)
{
    const double little_over_a_quarter = -0.02;
    for (int32_t i = 0; i < 3; i++) {
        bool is_ahead = i == 0 ? !is_large : a.way * (a.from.x * a.to.y - a.from.y * a.to.x) >= 0;
        if (is_ahead && a.from.x * a.to.x + a.from.y * a.to.y > little_over_a_quarter)
            break;
        arc quarter = a;
        a.from = quarter.to = (qn_xy){-a.way * a.from.y, a.way * a.from.x};
        QN_TRY(add_short_arc(path, &quarter, qn_svg_apply(&a.ellipse, quarter.to)));
        path->steps[path->count - 1].is_midway = true;
    }
    return add_short_arc(path, &a, end);
}

/* `v` has the radii, the angle and the two flags. Radii that are too small grow until they reach. */
static qn_status add_arc(qn_svg_path *path, const double *v, qn_xy end)
{
    double rx = fabs(v[0]), ry = fabs(v[1]);
    qn_sincos angle = qn_sincos_degrees(v[2]);
    qn_xy gap = {(end.x - path->pen.x) / 2, (end.y - path->pen.y) / 2};
    qn_xy half = {(angle.cos * gap.x + angle.sin * gap.y) / rx, (angle.cos * gap.y - angle.sin * gap.x) / ry};
    double square = half.x * half.x + half.y * half.y;
    if (!(square > 0 && isfinite(square)))
        return go_to(path, QN_SVG_LINE, end.x, end.y);

    const double rounding = 3e-7; /* which the root below would magnify, in half a circle */
    double growth = square > 1 - rounding ? sqrt(square) : 1;
    double aside = square > 1 - rounding ? 0 : sqrt(1 / square - 1) * (v[3] != v[4] ? 1 : -1);
    half = (qn_xy){half.x / growth, half.y / growth};
    qn_xy centre = {-half.y * aside, half.x * aside};
    arc a = {{{angle.cos * rx * growth, angle.sin * rx * growth},
              {-angle.sin * ry * growth, angle.cos * ry * growth},
              between(path->pen, end, 0.5)},
             .from = {-half.x - centre.x, -half.y - centre.y},
             .to = {half.x - centre.x, half.y - centre.y},
             .way = v[4] != 0 ? 1 : -1};
    qn_svg_compose(&a.ellipse, qn_svg_translation(centre.x, centre.y));
    return add_long_arc(path, a, v[3] != 0, end);
}

/* What the smooth commands mirror. */
typedef struct last_handle {
    qn_xy at;
    char smooth_command; /* that it is for; 0 for none */
} last_handle;

static qn_status add_curve(qn_svg_path *path, char command, const qn_xy *p, last_handle *last)
{
    qn_xy pen = path->pen;
    bool is_smooth = command == 's' || command == 't';
    qn_xy first = !is_smooth ? *p++ : last->smooth_command == command ? between(last->at, pen, 2) : pen;
    if (command == 'c' || command == 's') {
        *last = (last_handle){p[0], 's'};
        return add_step(path, (qn_svg_step){{first, p[0]}, p[1], .verb = QN_SVG_CURVE});
    }
    *last = (last_handle){first, 't'};
    return add_step(
        path, (qn_svg_step){{between(pen, first, 2.0 / 3), between(*p, first, 2.0 / 3)}, *p, .verb = QN_SVG_CURVE});
}

/* Relative steps that are meant to come back to the start miss it by their rounding. */
static qn_xy snapped_to_start(const qn_svg_path *path, qn_xy from, qn_xy to, double travel)
{
    const double rounding = 1.2e-7;
    qn_xy start = path->start;
    bool has_left = from.x != start.x || from.y != start.y;
    return has_left && fabs(to.x - start.x) + fabs(to.y - start.y) <= rounding * travel ? start : to;
}

static qn_status run_command(qn_svg_path *path, char command, const double *v, qn_xy *p, last_handle *last)
{
    if (strchr("csqt", command))
        return add_curve(path, command, p, last);
    last->smooth_command = 0;
    if (command == 'z')
        return close_path(path);
    return command == 'a' ? add_arc(path, v, *p) : go_to(path, command == 'm' ? QN_SVG_MOVE : QN_SVG_LINE, p->x, p->y);
}

static bool take_flag(qn_word *text, double *flag)
{
    qn_skip_separators(text);
    *flag = qn_take(text, "1");
    return *flag != 0 || qn_take(text, "0");
}

static qn_status fail_in(const qn_xml *xml, const qn_xml_element *element, const char *attribute, qn_word rest,
                         const char *wanted)
{
    if (rest.begin == rest.end)
        qn_set_error(xml->ctx, QN_ERROR_SYNTAX, "expected %s in '%s', but it ends", wanted, attribute);
    else
        qn_set_error(xml->ctx, QN_ERROR_SYNTAX, "expected %s in '%s', but found '%s'", wanted, attribute,
                     qn_quote_word(rest).text);
    return qn_xml_place_error(xml, element, rest.begin);
}

/* Makes absolute points of a command's numbers, and returns how many. */
static int32_t place_points(const qn_svg_path *path, char letter, const double *v, int32_t count, qn_xy *p)
{
    char command = qn_lower(letter);
    qn_xy base = letter == command ? path->pen : (qn_xy){0};
    int32_t points = 0;
    if (command == 'h')
        p[points++] = (qn_xy){base.x + v[0], path->pen.y};
    if (command == 'v')
        p[points++] = (qn_xy){path->pen.x, base.y + v[0]};
    for (int32_t i = command == 'a' ? 5 : 0; i + 1 < count; i += 2)
        p[points++] = (qn_xy){base.x + v[i], base.y + v[i + 1]};
    return points;
}

static qn_status take_arguments(const qn_xml *xml, const qn_xml_element *element, qn_word *text, char command,
                                double *v, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        bool is_flag = command == 'a' && (i == 3 || i == 4);
        if (is_flag ? !take_flag(text, &v[i]) : !qn_take_number(text, &v[i]))
            return fail_in(xml, element, "d", *text, is_flag ? "0 or 1" : "a finite number");
    }
    return QN_OK;
}

static qn_status trace_data(qn_svg_path *path, const qn_xml *xml, const qn_xml_element *element)
{
    static const char commands[] = "mlhvcsqtaz", number_counts[] = {2, 2, 1, 1, 6, 4, 4, 2, 7, 0};
    qn_word text = qn_xml_value(xml, element, "d");
    last_handle last = {0};
    double travel = 0;
    char letter = 'z';
    if (qn_word_is(text, "none"))
        return QN_OK;
    while (qn_skip_separators(&text)) {
        bool has_letter = strchr(commands, qn_lower(*text.begin)) != NULL;
        if (path->count == 0 ? qn_lower(*text.begin) != 'm' : !has_letter && qn_lower(letter) == 'z')
            return fail_in(xml, element, "d", text, path->count == 0 ? "'M'" : "a command");
        if (has_letter)
            letter = *text.begin++;
        char command = qn_lower(letter);
        double v[7] = {0};
        int32_t count = (int32_t)number_counts[strchr(commands, command) - commands];
        QN_TRY(take_arguments(xml, element, &text, command, v, count));
        qn_xy p[3] = {{0}};
        int32_t points = place_points(path, letter, v, count, p);
        if (command == 'm') {
            travel = 0;
            letter = letter == 'm' ? 'l' : 'L';
        } else if (points > 0) {
            qn_xy *end = &p[points - 1];
            travel += letter == command ? fabs(end->x - path->pen.x) + fabs(end->y - path->pen.y) : 0;
            *end = snapped_to_start(path, path->pen, *end, travel);
        }
        QN_TRY(run_command(path, command, v, p, &last));
    }
    return QN_OK;
}

static qn_status trace_points(qn_svg_path *path, const qn_xml *xml, const qn_xml_element *element, bool closes)
{
    for (qn_word text = qn_xml_value(xml, element, "points"); qn_skip_separators(&text);) {
        double x, y;
        if (!qn_take_number(&text, &x) || !qn_take_number(&text, &y))
            return fail_in(xml, element, "points", text, "a finite number");
        QN_TRY(go_to(path, path->count == 0 ? QN_SVG_MOVE : QN_SVG_LINE, x, y));
    }
    return closes && path->count > 0 ? close_path(path) : QN_OK;
}

qn_status qn_svg_length(const qn_xml *xml, const qn_xml_element *element, const char *attribute, double whole,
                        double *length)
{
    const qn_word text = qn_trimmed(qn_xml_value(xml, element, attribute));
    qn_word rest = text;
    if (text.begin == text.end || qn_word_is(text, "auto"))
        return QN_OK;
    if (!qn_svg_take_length(&rest, whole, length) || rest.begin != rest.end)
        return fail_in(xml, element, attribute, text, "a length");
    return QN_OK;
}

/* Corner by corner, of which the top right is 0. Dashes begin on the way to the first. */
static qn_status trace_rounded(qn_svg_path *path, qn_xy low, qn_xy high, qn_xy radii, int32_t first_corner)
{
    static const qn_xy ways[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    qn_xy middle = between(low, high, 0.5);
    qn_xy first = {fmin(low.x + radii.x, middle.x), fmin(low.y + radii.y, middle.y)};
    qn_xy last = {fmax(high.x - radii.x, middle.x), fmax(high.y - radii.y, middle.y)};
    const qn_xy centres[] = {{last.x, first.y}, last, {first.x, last.y}, first};
    qn_svg_matrix ellipse = {{radii.x, 0}, {0, radii.y}, centres[(first_corner + 3) % 4]};
    qn_xy start = qn_svg_apply(&ellipse, ways[first_corner]);
    QN_TRY(go_to(path, QN_SVG_MOVE, start.x, start.y));
    for (int32_t k = 0; k < 4; k++) {
        int32_t i = (first_corner + k) % 4;
        ellipse.origin = centres[i];
        qn_xy from = qn_svg_apply(&ellipse, ways[i]);
        QN_TRY(go_to(path, QN_SVG_LINE, from.x, from.y));
        if (radii.x > 0)
            QN_TRY(add_short_arc(path, &(arc){ellipse, ways[i], ways[i + 1], 1}, qn_svg_apply(&ellipse, ways[i + 1])));
    }
    return close_path(path);
}

static qn_status read_pair(const qn_xml *xml, const qn_xml_element *element, const char *x, const char *y,
                           qn_xy viewport, qn_xy *pair)
{
    QN_TRY(qn_svg_length(xml, element, x, viewport.x, &pair->x));
    return qn_svg_length(xml, element, y, viewport.y, &pair->y);
}

/* One that is missing is the same as the other. */
static qn_status read_radii(const qn_xml *xml, const qn_xml_element *element, qn_xy viewport, qn_xy *radii)
{
    qn_xy given = {-1, -1};
    QN_TRY(read_pair(xml, element, "rx", "ry", viewport, &given));
    *radii = (qn_xy){given.x < 0 ? given.y : given.x, given.y < 0 ? given.x : given.y};
    return QN_OK;
}

static qn_status trace_rect(qn_svg_path *path, const qn_xml *xml, const qn_xml_element *element, qn_xy viewport)
{
    qn_xy low = {0}, size = {0}, radii;
    QN_TRY(read_pair(xml, element, "x", "y", viewport, &low));
    QN_TRY(read_pair(xml, element, "width", "height", viewport, &size));
    QN_TRY(read_radii(xml, element, viewport, &radii));
    if (size.x <= 0 || size.y <= 0)
        return QN_OK;
    bool is_round = radii.x > 0 && radii.y > 0;
    radii = is_round ? (qn_xy){fmin(radii.x, size.x / 2), fmin(radii.y, size.y / 2)} : (qn_xy){0};
    return trace_rounded(path, low, (qn_xy){low.x + size.x, low.y + size.y}, radii, 0);
}

static qn_status trace_ellipse(qn_svg_path *path, const qn_xml *xml, const qn_xml_element *element, qn_xy viewport)
{
    qn_xy centre = {0}, r = {0};
    QN_TRY(read_pair(xml, element, "cx", "cy", viewport, &centre));
    if (qn_word_is(element->name, "circle")) {
        QN_TRY(qn_svg_length(xml, element, "r", qn_svg_diagonal(viewport), &r.x));
        r.y = r.x;
    } else {
        QN_TRY(read_radii(xml, element, viewport, &r));
    }
    if (r.x <= 0 || r.y <= 0)
        return QN_OK;
    return trace_rounded(path, (qn_xy){centre.x - r.x, centre.y - r.y}, (qn_xy){centre.x + r.x, centre.y + r.y}, r, 1);
}

static qn_status trace_line(qn_svg_path *path, const qn_xml *xml, const qn_xml_element *element, qn_xy viewport)
{
    qn_xy from = {0}, to = {0};
    QN_TRY(read_pair(xml, element, "x1", "y1", viewport, &from));
    QN_TRY(read_pair(xml, element, "x2", "y2", viewport, &to));
    QN_TRY(go_to(path, QN_SVG_MOVE, from.x, from.y));
    return go_to(path, QN_SVG_LINE, to.x, to.y);
}

qn_status qn_svg_trace(qn_svg_path *path, const qn_xml *xml, const qn_xml_element *element, qn_xy viewport)
{
    path->count = 0;
    path->pen = (qn_xy){0};
    if (qn_word_is(element->name, "path"))
        return trace_data(path, xml, element);
    if (qn_word_is(element->name, "rect"))
        return trace_rect(path, xml, element, viewport);
    if (qn_word_is(element->name, "circle") || qn_word_is(element->name, "ellipse"))
        return trace_ellipse(path, xml, element, viewport);
    if (qn_word_is(element->name, "polygon") || qn_word_is(element->name, "polyline"))
        return trace_points(path, xml, element, qn_word_is(element->name, "polygon"));
    return qn_word_is(element->name, "line") ? trace_line(path, xml, element, viewport) : QN_OK;
}
