/* Curves to points. Chords that stray by at most t from a boundary of length L change its area by at most 2tL/3, so a
 * shape's tolerance follows from its area and its length, at any scale. */
#include "io/svg/path.h"

#define TOLERANCE_PER_THICKNESS 0.0025 /* where thickness is area over length */

/* As shares of a curve's own length: small ones stay round, and a shape whose areas cancel stays cheap. */
#define COARSEST 0.003
#define FINEST 2e-5
#define FOR_STROKES 0.001

enum { STEPS_PER_CHECK = 1024 };

static double distance(qn_xy a, qn_xy b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static qn_xy point_on_curve(qn_xy from, const qn_svg_step *step, double t)
{
    double s = 1 - t, a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
    return (qn_xy){a * from.x + b * step->handles[0].x + c * step->handles[1].x + d * step->to.x,
                   a * from.y + b * step->handles[0].y + c * step->handles[1].y + d * step->to.y};
}

/* `first` is a move. */
static const qn_svg_step *end_of_subpath(const qn_svg_path *path, const qn_svg_step *first)
{
    const qn_svg_step *end = first + 1;
    while (end < path->steps + path->count && end->verb != QN_SVG_MOVE)
        end++;
    return end;
}

static double twice_area_between(qn_xy origin, qn_xy a, qn_xy b)
{
    return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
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
static extent measure_subpath(const qn_svg_step *first, const qn_svg_step *end)
{
    enum { SAMPLES = 4 };
    qn_xy pen = first->to;
    extent e = {.low = pen, .high = pen};
    for (const qn_svg_step *step = first + 1; step < end; step++) {
        for (int32_t i = step->verb == QN_SVG_CURVE ? 1 : SAMPLES; i <= SAMPLES; i++) {
            qn_xy to = i < SAMPLES ? point_on_curve(step[-1].to, step, (double)i / SAMPLES) : step->to;
            e.area += twice_area_between(first->to, pen, to) / 2;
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
static double thickness_of(const qn_svg_path *path)
{
    double area = 0, length = 0;
    extent outline = {0};
    for (const qn_svg_step *first = path->steps, *end; first < path->steps + path->count; first = end) {
        end = end_of_subpath(path, first);
        extent next = measure_subpath(first, end);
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

/* Wang's bound, from the second differences. Handles that lie on the chord make a line, however they are spaced. */
static int32_t count_chords(qn_xy from, const qn_svg_step *step, double tolerance, bool is_filled)
{
    const qn_xy p[] = {from, step->handles[0], step->handles[1], step->to};
    double length = distance(p[0], p[1]) + distance(p[1], p[2]) + distance(p[2], p[3]), bend = 0;
    if (length <= distance(p[0], p[3]) * (1 + 1e-12))
        return 1;
    for (int32_t i = 0; i < 2; i++)
        bend = fmax(
            bend, distance((qn_xy){p[i].x + p[i + 2].x, p[i].y + p[i + 2].y}, (qn_xy){2 * p[i + 1].x, 2 * p[i + 1].y}));
    tolerance = is_filled ? fmax(fmin(tolerance, COARSEST * length), FINEST * length) : FOR_STROKES * length;
    return 1 + (int32_t)fmin(sqrt(0.75 * bend / tolerance), 1024);
}

static void add_point(qn_svg_drawing *drawing, qn_xy p)
{
    qn_point2 point = {(float)p.x + 0.0F, (float)p.y + 0.0F}; /* never -0 */
    if (drawing->point_count == qn_svg_run_start(drawing, drawing->run_count) ||
        !qn_point2_equal(point, drawing->points[drawing->point_count - 1]))
        drawing->points[drawing->point_count++] = point;
}

static bool move_within_range(const qn_svg_matrix *m, qn_xy *p)
{
    *p = qn_svg_apply(m, *p);
    return fabs(p->x) <= QN_SVG_LARGEST && fabs(p->y) <= QN_SVG_LARGEST;
}

qn_status qn_svg_flatten(qn_svg_path *path, const qn_svg_matrix *m, bool is_filled, qn_svg_drawing *drawing)
{
    qn_context *ctx = path->ctx;
    for (int32_t i = 0; i < path->count; i++) {
        qn_svg_step *step = &path->steps[i];
        if (!move_within_range(m, &step->to) ||
            (step->verb == QN_SVG_CURVE &&
             !(move_within_range(m, &step->handles[0]) && move_within_range(m, &step->handles[1]))))
            return qn_fail(ctx, QN_ERROR_GEOMETRY, "a coordinate of this shape is not finite, or is beyond 1e18");
    }
    double tolerance = TOLERANCE_PER_THICKNESS * thickness_of(path);
    for (int32_t i = 0; i < path->count; i++) {
        const qn_svg_step *step = &path->steps[i];
        if (i % STEPS_PER_CHECK == STEPS_PER_CHECK - 1)
            QN_TRY(qn_check_budget(ctx));
        if (step->verb == QN_SVG_MOVE)
            QN_TRY(qn_svg_end_run(ctx, drawing));
        int32_t chords = step->verb == QN_SVG_CURVE ? count_chords(step[-1].to, step, tolerance, is_filled) : 1;
        QN_TRY(qn_svg_reserve_points(ctx, drawing, chords));
        for (int32_t k = 1; k < chords; k++)
            add_point(drawing, point_on_curve(step[-1].to, step, (double)k / chords));
        add_point(drawing, step->to);
    }
    return qn_svg_end_run(ctx, drawing);
}
