/* Cuts lines into dashes. The pattern starts anew on each. */
#include "io/svg/path.h"

/* Of a line's length. An edge that is shorter would have no true direction. */
#define SHORTEST 1e-7

typedef struct dasher {
    const qn_lines *whole;
    const qn_svg_dashes *dashes;
    qn_lines made;
    int32_t point_count;
    double shortest;
} dasher;

/* A place in the pattern. Even lengths are drawn. */
typedef struct phase {
    int32_t index;
    double left; /* of that length */
} phase;

static double length_of_line(const qn_lines *lines, const qn_line *line)
{
    double length = 0;
    for (int32_t i = line->points.begin + 1; i < line->points.end; i++)
        length += qn_xy_length(qn_xy_sub(lines->points[i], lines->points[i - 1]));
    return length;
}

double qn_svg_length_of(const qn_lines *lines)
{
    double length = 0;
    for (int32_t i = 0; i < lines->count; i++)
        length += length_of_line(lines, &lines->lines[i]);
    return length;
}

double qn_svg_most_dashes(const qn_lines *lines, const qn_svg_dashes *dashes)
{
    return (ceil(qn_svg_length_of(lines) / dashes->period) + 2.0 * lines->count) * dashes->count / 2;
}

/* A dash that ends at the offset is past, unless it is a dot. */
static phase first_phase(const qn_svg_dashes *dashes)
{
    double offset = fmod(dashes->offset, dashes->period);
    int32_t index = 0;
    for (offset += offset < 0 ? dashes->period : 0; offset > 0 && offset >= dashes->lengths[index];) {
        offset -= dashes->lengths[index];
        index = (index + 1) % dashes->count;
    }
    return (phase){index, dashes->lengths[index] - offset};
}

static void add_point(dasher *d, qn_xy p, bool is_smooth)
{
    qn_range *points = &d->made.lines[d->made.count - 1].points;
    if (points->begin < points->end && qn_xy_length(qn_xy_sub(p, d->made.points[points->end - 1])) <= d->shortest)
        return;
    d->made.points[points->end] = p;
    d->made.is_smooth[points->end] = is_smooth;
    d->point_count = ++points->end;
}

static void start_dash(dasher *d, qn_xy p, qn_xy heading)
{
    d->made.lines[d->made.count++] = (qn_line){{d->point_count, d->point_count}, QN_LINE_OPEN, heading};
    add_point(d, p, false);
}

/* The last dash of a ring runs on into its first. */
static void join_ends(dasher *d, int32_t first)
{
    qn_line *lines = d->made.lines;
    if (first == d->made.count - 1) {
        lines[first].kind = lines[first].points.end - lines[first].points.begin > 2 ? QN_LINE_RING : QN_LINE_OPEN;
        return;
    }
    for (int32_t i = lines[first].points.begin + 1; i < lines[first].points.end; i++)
        add_point(d, d->made.points[i], d->made.is_smooth[i]);
    lines[first] = lines[--d->made.count];
}

static void dash_line(dasher *d, const qn_line *line, const phase start)
{
    const qn_xy *points = d->whole->points;
    int32_t first = d->made.count, begin = line->points.begin, last = line->points.end - 1;
    phase now = start;
    d->shortest = SHORTEST * length_of_line(d->whole, line);
    if (now.index % 2 == 0)
        start_dash(d, points[begin],
                   begin < last ? qn_xy_unit(qn_xy_sub(points[begin + 1], points[begin])) : line->heading);
    for (int32_t i = begin; i < last; i++) {
        qn_xy edge = qn_xy_sub(points[i + 1], points[i]), heading = qn_xy_unit(edge);
        double length = qn_xy_length(edge);
        /* A dash that ends at a corner ends before it, and one that starts there starts after it. */
        while (now.index % 2 == 0 ? now.left <= length + (i + 1 < last ? d->shortest : -d->shortest)
                                  : now.left < length - d->shortest) {
            qn_xy p = qn_xy_add_scaled(points[i], heading, fmin(fmax(now.left, 0), length));
            if (now.index % 2 == 0)
                add_point(d, p, false);
            else
                start_dash(d, p, heading);
            now.index = (now.index + 1) % d->dashes->count;
            now.left += d->dashes->lengths[now.index];
        }
        now.left -= length;
        if (now.index % 2 == 0)
            add_point(d, points[i + 1], d->whole->is_smooth[i + 1]);
    }
    if (line->kind == QN_LINE_RING && start.index % 2 == 0 && now.index % 2 == 0)
        join_ends(d, first);
}

qn_status qn_svg_dash(qn_context *ctx, const qn_svg_dashes *dashes, qn_lines *lines)
{
    double most = qn_svg_most_dashes(lines, dashes),
           points = 2 * (most + lines->lines[lines->count - 1].points.end + lines->count);
    dasher d = {.whole = lines, .dashes = dashes};
    QN_TRY(qn_check_count(ctx, points, "points"));
    QN_SCRATCH(ctx, d.made.lines, most);
    QN_SCRATCH(ctx, d.made.points, points);
    QN_SCRATCH(ctx, d.made.is_smooth, points);
    const phase start = first_phase(dashes);
    for (int32_t i = 0; i < lines->count; i++)
        dash_line(&d, &lines->lines[i], start);
    *lines = d.made;
    return qn_check_budget(ctx);
}
