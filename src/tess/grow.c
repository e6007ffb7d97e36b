/* Moves every edge aside and joins the ends. After Chen and McMains, "Polygon Offsetting by Computing Winding Numbers",
 * 2005. */
#include "tess/grow.h"

#define NEARLY_STRAIGHT 1e-4 /* the sine of a turn */
#define GENTLE 0.98          /* the cosine of a turn whose miter is as good as round */

/* It runs twice, and the first time only counts. */
typedef struct pen {
    const qn_lines *lines;
    const qn_growth *growth;
    qn_grown *loops; /* null while counting */
    int64_t count;
} pen;

typedef struct corner {
    int32_t point;
    qn_xy in, out; /* the directions of its edges */
    double room;   /* the length of the shorter */
} corner;

static void draw(pen *p, const corner *c, qn_xy shift)
{
    if (p->loops) {
        p->loops->points[p->count] = qn_xy_add_scaled(p->lines->points[c->point], shift, -p->growth->distance);
        p->loops->sources[p->count] = c->point;
    }
    p->count++;
}

/* From 0 to 180. Each step cubes the error. */
static double degrees_between(qn_xy a, qn_xy b)
{
    double cosine = qn_xy_dot(a, b), sine = fabs(qn_xy_cross(a, b)), degrees = 90 - 90 * cosine;
    for (int32_t step = 0; step < 3; step++) {
        qn_sincos guess = qn_sincos_degrees(degrees);
        degrees += (sine * guess.cos - cosine * guess.sin) * (180 / QN_PI);
    }
    return degrees;
}

static void draw_arc(pen *p, const corner *c)
{
    double degrees = degrees_between(c->in, c->out);
    int32_t steps = QN_MAX(1, (int32_t)ceil(degrees / 360 * p->growth->segments - 1e-3));
    if (!p->loops) {
        p->count += steps + 1;
        return;
    }
    for (int32_t i = 0; i < steps; i++) {
        qn_sincos turn = qn_sincos_degrees(copysign(degrees, p->growth->distance) * i / steps);
        qn_xy heading = qn_xy_add_scaled((qn_xy){c->in.x * turn.cos, c->in.y * turn.cos}, qn_xy_left(c->in), turn.sin);
        draw(p, c, qn_xy_left(heading));
    }
    draw(p, c, qn_xy_left(c->out));
}

/* Carries both edges on past the corner, by `extra` times the distance. */
static void draw_cut(pen *p, const corner *c, double extra)
{
    extra = copysign(extra, p->growth->distance);
    draw(p, c, qn_xy_add_scaled(qn_xy_left(c->in), c->in, -extra));
    draw(p, c, qn_xy_add_scaled(qn_xy_left(c->out), c->out, extra));
}

static void draw_miter(pen *p, const corner *c)
{
    double cosine = qn_xy_dot(c->in, c->out), half_cosine = sqrt(QN_MAX(0, 1 + cosine) / 2);
    if (half_cosine * p->growth->miter_limit >= 1)
        draw(p, c, qn_corner_velocity(c->in, c->out));
    else if (p->growth->join == QN_JOIN_MITER_OR_BEVEL)
        draw_cut(p, c, 0);
    else
        draw_cut(p, c, (p->growth->miter_limit - half_cosine) / sqrt((1 - cosine) / 2));
}

/* The moved edges overlap here. A detour through the corner keeps the winding right however far they do. Where they
 * plainly cross it can be left out, unless that happens all the way round a loop, which may have turned inside out. */
static void draw_inner(pen *p, const corner *c, bool may_cut_short)
{
    double sine = fabs(qn_xy_cross(c->in, c->out)), overlap = fabs(p->growth->distance) * sine;
    if (may_cut_short && overlap < c->room * QN_MIN(1, 1 + qn_xy_dot(c->in, c->out))) {
        draw(p, c, qn_corner_velocity(c->in, c->out));
        return;
    }
    draw(p, c, qn_xy_left(c->in));
    draw(p, c, (qn_xy){0});
    draw(p, c, qn_xy_left(c->out));
}

static void draw_join(pen *p, const corner *c, bool may_cut_short)
{
    double sine = qn_xy_cross(c->in, c->out), cosine = qn_xy_dot(c->in, c->out);
    bool is_inner = sine * p->growth->distance < 0, is_smooth = p->lines->is_smooth && p->lines->is_smooth[c->point];
    if ((fabs(sine) < NEARLY_STRAIGHT && cosine > 0) || (is_smooth && !is_inner && cosine > GENTLE))
        draw(p, c, qn_corner_velocity(c->in, c->out));
    else if (is_inner)
        draw_inner(p, c, may_cut_short);
    else if (is_smooth || p->growth->join == QN_JOIN_ROUND)
        draw_arc(p, c);
    else if (p->growth->join == QN_JOIN_BEVEL)
        draw_cut(p, c, 0);
    else
        draw_miter(p, c);
}

static void draw_end(pen *p, const corner *c)
{
    if (p->growth->ends == QN_END_ROUND)
        draw_arc(p, c);
    else
        draw_cut(p, c, p->growth->ends == QN_END_SQUARE);
}

static corner corner_at(const pen *p, int32_t before, int32_t point, int32_t after)
{
    const qn_xy *points = p->lines->points;
    qn_xy in = qn_xy_sub(points[point], points[before]), out = qn_xy_sub(points[after], points[point]);
    return (corner){point, qn_xy_unit(in), qn_xy_unit(out), sqrt(QN_MIN(qn_xy_dot(in, in), qn_xy_dot(out, out)))};
}

static corner corner_of_outline(const pen *p, qn_range points, int32_t i)
{
    return corner_at(p, (i > points.begin ? i : points.end) - 1, i, i + 1 < points.end ? i + 1 : points.begin);
}

static void end_loop(pen *p)
{
    if (p->loops)
        p->loops->offsets[++p->loops->count] = (int32_t)p->count;
}

static void draw_outline(pen *p, qn_range points)
{
    int32_t sharpest = points.begin;
    double least = INFINITY;
    for (int32_t i = points.begin; i < points.end; i++) {
        corner c = corner_of_outline(p, points, i);
        double cosine = qn_xy_dot(c.in, c.out);
        sharpest = cosine < least ? i : sharpest;
        least = QN_MIN(least, cosine);
    }
    for (int32_t i = points.begin; i < points.end; i++) {
        corner c = corner_of_outline(p, points, i);
        draw_join(p, &c, i != sharpest);
    }
    end_loop(p);
}

/* From the point `first` up to `last`, either way. */
static void draw_side(pen *p, int32_t first, int32_t last, bool is_ring)
{
    int32_t step = first < last ? 1 : -1;
    corner end = corner_at(p, is_ring ? last - step : first + step, first, first + step);
    if (is_ring)
        draw_join(p, &end, false);
    else
        draw_end(p, &end);
    for (int32_t i = first + step; i != last; i += step) {
        corner c = corner_at(p, i - step, i, i + step);
        draw_join(p, &c, true);
    }
}

/* Out along one side and back along the other. */
static void draw_stroke(pen *p, const qn_line *line)
{
    int32_t first = line->points.begin, last = line->points.end - 1;
    bool is_ring = line->kind == QN_LINE_RING;
    if (first < last) {
        draw_side(p, first, last, is_ring);
        if (is_ring)
            end_loop(p);
        draw_side(p, last, first, is_ring);
    } else {
        const qn_xy back = {-line->heading.x, -line->heading.y};
        draw_end(p, &(corner){first, back, line->heading, 0});
        draw_end(p, &(corner){first, line->heading, back, 0});
    }
    end_loop(p);
}

static void draw_all(pen *p)
{
    for (const qn_line *line = p->lines->lines; line < p->lines->lines + p->lines->count; line++) {
        if (line->kind == QN_LINE_OUTLINE)
            draw_outline(p, line->points);
        else
            draw_stroke(p, line);
    }
}

qn_status qn_grow_lines(qn_context *ctx, const qn_lines *lines, const qn_growth *growth, qn_grown *grown)
{
    pen counter = {lines, growth, NULL, 0};
    draw_all(&counter);
    QN_TRY(qn_check_count(ctx, (double)counter.count, "vertices"));
    QN_SCRATCH(ctx, grown->points, counter.count);
    QN_SCRATCH(ctx, grown->sources, counter.count);
    QN_SCRATCH(ctx, grown->offsets, 2 * (size_t)lines->count + 1);
    grown->offsets[0] = grown->count = 0;
    draw_all(&(pen){lines, growth, grown, 0});
    return QN_OK;
}
