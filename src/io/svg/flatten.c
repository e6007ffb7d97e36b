/* Curves to points. Chords that stray by at most t from a boundary of length L change its area by at most 2tL/3, so a
 * shape's tolerance follows from its area and its length, at any scale. */
#include "io/svg/path.h"

#define TOLERANCE_PER_THICKNESS 0.0025 /* where thickness is area over length */

/* As shares of a curve's own length: small ones stay round, and a shape whose areas cancel stays cheap. */
#define COARSEST 0.003
#define FINEST 2e-5
#define FOR_STROKES 0.001
#define FOR_DASHES 1e-4 /* they end squarely to a chord, and add up its error of length */

#define SAME_PLACE 1e-12 /* as a share of the coordinates */

enum { STEPS_PER_CHECK = 1024 };

static double distance(qn_xy a, qn_xy b)
{
    return qn_xy_length(qn_xy_sub(a, b));
}

static qn_xy point_on_curve(qn_xy from, const qn_svg_step *step, double t)
{
    double s = 1 - t, a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
    return (qn_xy){a * from.x + b * step->handles[0].x + c * step->handles[1].x + d * step->to.x,
                   a * from.y + b * step->handles[0].y + c * step->handles[1].y + d * step->to.y};
}

static bool is_same_place(qn_xy a, qn_xy b)
{
    return fabs(a.x - b.x) + fabs(a.y - b.y) <= SAME_PLACE * (fabs(a.x) + fabs(a.y));
}

qn_xy qn_svg_heading(const qn_svg_step *step, bool at_start)
{
    qn_xy from = step[-1].to, to = step->to;
    for (int32_t i = 0; i < 2 && step->verb == QN_SVG_CURVE; i++) {
        qn_xy a = at_start ? from : step->handles[1 - i], b = at_start ? step->handles[i] : to;
        if (!is_same_place(a, b))
            return qn_xy_unit(qn_xy_sub(b, a));
    }
    return is_same_place(from, to) ? (qn_xy){0} : qn_xy_unit(qn_xy_sub(to, from));
}

static double twice_area_between(qn_xy origin, qn_xy a, qn_xy b)
{
    return qn_xy_cross(qn_xy_sub(a, origin), qn_xy_sub(b, origin));
}

bool qn_svg_encloses_area(const qn_svg_path *path)
{
    const double rounding = 1e-7;
    qn_xy start = {0}, along = {0};
    for (int32_t i = 0; i < path->count; i++) {
        const qn_svg_step *step = &path->steps[i];
        const qn_xy points[] = {step->handles[0], step->handles[1], step->to};
        if (step->verb == QN_SVG_MOVE)
            start = along = step->to;
        for (int32_t k = step->verb == QN_SVG_CURVE ? 0 : 2; k < 3; k++) {
            double so_far = distance(start, along), reach = distance(start, points[k]);
            if (!(fabs(twice_area_between(start, along, points[k])) <= rounding * so_far * reach))
                return true;
            along = reach > so_far ? points[k] : along;
        }
    }
    return false;
}

typedef struct extent {
    qn_xy low, high;
    double area, length;
} extent;

/* Roughly, from a few points on each curve. */
static extent measure_subpath(const qn_svg_step *first, const qn_svg_step *end, const qn_svg_matrix *m)
{
    enum { SAMPLES = 4 };
    qn_xy start = qn_svg_turn(m, first->to), pen = start;
    extent e = {.low = pen, .high = pen};
    for (const qn_svg_step *step = first + 1; step < end; step++) {
        for (int32_t i = step->verb == QN_SVG_CURVE ? 1 : SAMPLES; i <= SAMPLES; i++) {
            qn_xy to = qn_svg_turn(m, i < SAMPLES ? point_on_curve(step[-1].to, step, (double)i / SAMPLES) : step->to);
            e.area += twice_area_between(start, pen, to) / 2;
            e.length += distance(pen, to);
            e.low = (qn_xy){QN_MIN(e.low.x, to.x), QN_MIN(e.low.y, to.y)};
            e.high = (qn_xy){QN_MAX(e.high.x, to.x), QN_MAX(e.high.y, to.y)};
            pen = to;
        }
    }
    e.area = fabs(e.area);
    return e;
}

static bool is_within(const extent *inner, const extent *outer)
{
    return inner->low.x >= outer->low.x && inner->low.y >= outer->low.y && inner->high.x <= outer->high.x &&
           inner->high.y <= outer->high.y;
}

/* A subpath within the bounds of its neighbour counts as a hole, whichever way it runs. A wrong guess makes the curves
 * finer than they need be. */
static double thickness_of(const qn_svg_path *path, const qn_svg_matrix *m)
{
    double area = 0, length = 0;
    extent outline = {0};
    for (const qn_svg_step *first = path->steps, *end; first < path->steps + path->count; first = end) {
        end = qn_svg_end_of_subpath(path, first);
        extent next = measure_subpath(first, end, m);
        length += next.length;
        if (is_within(&next, &outline)) {
            outline.area -= next.area;
            continue;
        }
        if (is_within(&outline, &next))
            next.area -= outline.area;
        else
            area += fabs(outline.area);
        outline = next;
    }
    return length > 0 ? (area + fabs(outline.area)) / length : 0;
}

typedef struct flattening {
    const qn_svg_matrix *matrix;
    qn_svg_uses uses;
    double tolerance; /* of the fill */
    qn_lines *lines;
    int32_t point_count;
} flattening;

/* Wang's bound, from the second differences. Handles that lie on the chord make a line, however they are spaced. */
static int32_t count_chords(const flattening *f, const qn_svg_step *step)
{
    if (step->verb != QN_SVG_CURVE)
        return 1;
    qn_xy p[] = {step[-1].to, step->handles[0], step->handles[1], step->to};
    for (int32_t i = 0; i < 4; i++)
        p[i] = qn_svg_turn(f->matrix, p[i]);
    double length = distance(p[0], p[1]) + distance(p[1], p[2]) + distance(p[2], p[3]), bend = 0;
    if (length <= distance(p[0], p[3]) * (1 + 1e-12))
        return 1;
    for (int32_t i = 0; i < 2; i++)
        bend = fmax(bend, distance(qn_xy_add_scaled(p[i], p[i + 2], 1), (qn_xy){2 * p[i + 1].x, 2 * p[i + 1].y}));
    double share = f->uses.is_dashed ? FOR_DASHES : f->uses.is_filled && !f->uses.is_outlined ? COARSEST : FOR_STROKES;
    double tolerance = fmax(fmin(f->tolerance, share * length), FINEST * length);
    return 1 + (int32_t)fmin(sqrt(0.75 * bend / tolerance), 1024);
}

static void add_point(flattening *f, qn_xy p, bool is_smooth)
{
    qn_lines *lines = f->lines;
    qn_range *points = &lines->lines[lines->count - 1].points;
    if (points->begin == points->end || !is_same_place(p, lines->points[points->end - 1])) {
        lines->points[points->end] = p;
        lines->is_smooth[points->end] = true;
        f->point_count = ++points->end;
    }
    lines->is_smooth[points->end - 1] &= is_smooth;
}

/* Moves `p` to the tangent at `end`, unless the curve turns sharply on the way there. */
static qn_xy onto_tangent(qn_xy p, qn_xy end, qn_xy heading)
{
    qn_xy gap = qn_xy_sub(p, end);
    double along = qn_xy_dot(gap, heading);
    return fabs(along) > 0.9 * qn_xy_length(gap) ? qn_xy_add_scaled(end, heading, along) : p;
}

/* Caps and joins take their directions from the chords, so an outlined curve has half a chord along each end's
 * tangent. That strays no further than a whole one. */
static void add_step(flattening *f, const qn_svg_step *step)
{
    int32_t chords = count_chords(f, step), halves = f->uses.is_outlined && chords > 1;
    for (int32_t k = 1; k < chords + halves; k++) {
        qn_xy p = point_on_curve(step[-1].to, step, (k - 0.5 * halves) / chords);
        if (halves && (k == 1 || k == chords))
            p = onto_tangent(p, k == 1 ? step[-1].to : step->to, qn_svg_heading(step, k == 1));
        add_point(f, p, true);
    }
    add_point(f, step->to, step->is_midway);
}

static qn_status make_room(const qn_svg_path *path, flattening *f)
{
    int64_t points = 0;
    int32_t moves = 0;
    bool has_curve = false;
    for (int32_t i = 0; i < path->count; i++) {
        moves += path->steps[i].verb == QN_SVG_MOVE;
        has_curve |= path->steps[i].verb == QN_SVG_CURVE;
    }
    if (has_curve && f->uses.is_filled)
        f->tolerance = TOLERANCE_PER_THICKNESS * thickness_of(path, f->matrix);
    for (int32_t i = 0; i < path->count; i++)
        points += count_chords(f, &path->steps[i]) + (path->steps[i].verb == QN_SVG_CURVE);
    QN_TRY(qn_check_count(path->ctx, (double)points, "points"));
    QN_SCRATCH(path->ctx, f->lines->lines, moves);
    QN_SCRATCH(path->ctx, f->lines->points, points);
    QN_SCRATCH(path->ctx, f->lines->is_smooth, points);
    f->lines->count = 0;
    return QN_OK;
}

qn_status qn_svg_flatten(const qn_svg_path *path, const qn_svg_matrix *m, qn_svg_uses uses, qn_lines *lines)
{
    flattening f = {m, uses, INFINITY, lines, 0};
    QN_TRY(make_room(path, &f));
    for (int32_t i = 1; i < path->count; i++) {
        const qn_svg_step *step = &path->steps[i];
        if (i % STEPS_PER_CHECK == 0)
            QN_TRY(qn_check_budget(path->ctx));
        if (step->verb == QN_SVG_MOVE)
            continue;
        if (step[-1].verb == QN_SVG_MOVE) {
            lines->lines[lines->count++] = (qn_line){{f.point_count, f.point_count}, QN_LINE_OPEN, {1, 0}};
            add_point(&f, step[-1].to, false);
        }
        add_step(&f, step);
        qn_line *line = &lines->lines[lines->count - 1];
        if (step->verb == QN_SVG_CLOSE && line->points.end - line->points.begin > 2) {
            line->kind = QN_LINE_RING;
            lines->points[line->points.end - 1] = step->to;
        }
    }
    return QN_OK;
}
