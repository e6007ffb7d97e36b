/* Grows the loops of a shape, and keeps what the result winds round. */
#include "ops/contours/loops.h"

/* Spares the tessellator a loop whose edges would all cross each other and leave nothing. */
static bool is_swallowed(const qn_spot *spots, int32_t count, double distance)
{
    qn_point2 low = spots[0].at, high = low;
    for (int32_t i = 1; i < count; i++) {
        low = (qn_point2){QN_MIN(low.x, spots[i].at.x), QN_MIN(low.y, spots[i].at.y)};
        high = (qn_point2){QN_MAX(high.x, spots[i].at.x), QN_MAX(high.y, spots[i].at.y)};
    }
    return QN_MIN((double)high.x - low.x, (double)high.y - low.y) <= -2 * distance * qn_loop_turn(spots, count);
}

/* Rounding turns a very short edge so much that, once moved, it would cross many others. So a spot that is that near to
 * the last is left out, unless it makes a true corner. */
static bool is_noise(qn_xy last, const qn_spot *spot, double noise, double shortest)
{
    qn_xy way = qn_xy_sub(qn_xy_of(spot[0].at), last), chord = qn_xy_sub(qn_xy_of(spot[1].at), last);
    return qn_xy_length(way) < shortest && qn_xy_dot(way, chord) < qn_xy_dot(chord, chord) &&
           fabs(qn_xy_cross(way, qn_xy_unit(chord))) < noise;
}

typedef struct tracing {
    qn_lines lines;
    qn_spot *spots; /* per point of the lines */
    int32_t spot_count;
} tracing;

static void add_lines(tracing *t, const qn_loops *loops, bool are_paths, double distance)
{
    double noise = qn_measure_loops(loops).noise, shortest = sqrt(noise * fabs(distance));
    for (int32_t loop = 0; loop < loops->count; loop++) {
        const qn_spot *first = loops->spots + loops->offsets[loop], *end = loops->spots + loops->offsets[loop + 1];
        qn_range points = {t->spot_count, t->spot_count};
        for (const qn_spot *spot = first; spot < end; spot++) {
            if (spot > first && spot + 1 < end && is_noise(t->lines.points[points.end - 1], spot, noise, shortest))
                continue;
            t->spots[points.end] = *spot;
            t->lines.points[points.end++] = qn_xy_of(spot->at);
        }
        int32_t count = points.end - points.begin;
        if (are_paths ? count < 2 : is_swallowed(t->spots + points.begin, count, distance))
            continue;
        qn_line_kind kind = qn_point2_equal(first->at, end[-1].at) ? QN_LINE_RING : QN_LINE_OPEN;
        t->lines.lines[t->lines.count++] = (qn_line){points, .kind = are_paths ? kind : QN_LINE_OUTLINE};
        t->spot_count = points.end;
    }
}

qn_status qn_grow_loops(qn_context *ctx, const qn_loops *outline, const qn_loops *paths, const qn_growth *growth,
                        qn_loops *grown)
{
    bool has_strokes = paths && growth->distance > 0;
    size_t spots = (size_t)qn_spot_count(outline) + (size_t)(has_strokes ? qn_spot_count(paths) : 0);
    tracing t = {0};
    QN_SCRATCH(ctx, t.lines.lines, (size_t)outline->count + (size_t)(has_strokes ? paths->count : 0));
    QN_SCRATCH(ctx, t.lines.points, spots);
    QN_SCRATCH(ctx, t.spots, spots);
    add_lines(&t, outline, false, growth->distance);
    if (has_strokes)
        add_lines(&t, paths, true, growth->distance);

    qn_grown moved;
    QN_TRY(qn_grow_lines(ctx, &t.lines, growth, &moved));
    *grown = (qn_loops){.offsets = moved.offsets, .count = moved.count};
    QN_SCRATCH(ctx, grown->spots, qn_spot_count(grown));
    for (int32_t i = 0; i < qn_spot_count(grown); i++) {
        const qn_spot *source = &t.spots[moved.sources[i]];
        grown->spots[i] = (qn_spot){qn_xy_rounded(moved.points[i]), source->anchor, QN_NO_POINT, source->height};
    }
    return qn_untangle_loops(ctx, QN_WINDING_POSITIVE, grown);
}
