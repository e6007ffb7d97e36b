#include "io/svg/regions.h"

#include "tess/outline.h"

enum { SHAPES_PER_BATCH = 1024, FEW_POINTS = 16 };

/* Tessellations that are released together. The array is in scratch. */
typedef struct batch {
    qn_tessellation **made;
    int32_t count;
} batch;

static void release_batch(batch *b)
{
    for (int32_t i = 0; i < b->count; i++)
        qn_tessellation_release(b->made[i]);
}

#define OWNED_BATCH __attribute__((cleanup(release_batch))) batch

qn_status qn_svg_contours_of(qn_context *ctx, const qn_svg_drawing *drawing, qn_range runs, qn_contours *contours)
{
    int32_t *offsets, start = qn_svg_run_start(drawing, runs.begin);
    QN_SCRATCH(ctx, offsets, runs.end - runs.begin + 1);
    for (int32_t run = runs.begin; run <= runs.end; run++)
        offsets[run - runs.begin] = qn_svg_run_start(drawing, run) - start;
    *contours = (qn_contours){(const float *)(drawing->points + start), offsets, runs.end - runs.begin, 2};
    return QN_OK;
}

qn_status qn_svg_add_polygons(qn_context *ctx, qn_svg_drawing *to, qn_svg_shape look, const qn_point2 *points,
                              const int32_t *corners, const int32_t *offsets, int32_t count)
{
    for (int32_t polygon = 0; polygon < count; polygon++) {
        QN_TRY(qn_svg_reserve_points(ctx, to, offsets[polygon + 1] - offsets[polygon]));
        for (int32_t i = offsets[polygon]; i < offsets[polygon + 1]; i++)
            to->points[to->point_count++] = points[corners[i]];
        QN_TRY(qn_svg_end_run(ctx, to));
    }
    look.is_even_odd = false;
    return qn_svg_end_shape(ctx, to, look);
}

/* 1 if a shape needs no tessellating, -1 if it needs only to be turned round, or else 0. */
typedef int32_t shortcut(const qn_svg_drawing *drawing, int32_t shape);

/* Those of the shapes that have the rule of `def`, and no shortcut. */
static qn_status tessellate_each(qn_context *ctx, const qn_svg_drawing *drawing, qn_range shapes, const int8_t *turns,
                                 qn_tess_def def, batch *b)
{
    qn_contours *contours;
    int32_t count = 0;
    QN_SCRATCH(ctx, contours, shapes.end - shapes.begin);
    for (int32_t i = shapes.begin; i < shapes.end; i++)
        if (turns[i - shapes.begin] == 0 && drawing->shapes[i].is_even_odd == (def.rule == QN_WINDING_ODD))
            QN_TRY(qn_svg_contours_of(ctx, drawing, drawing->shapes[i].runs, &contours[count++]));
    QN_SCRATCH_ZEROS(ctx, b->made, count);
    b->count = count;
    def.normal[2] = 1;
    return qn_tessellate_many(ctx, contours, count, &def, b->made);
}

/* Without a last point that repeats the first. */
static qn_range corners_of(const qn_svg_drawing *drawing, int32_t run)
{
    int32_t start = qn_svg_run_start(drawing, run), end = drawing->run_ends[run];
    return (qn_range){start, end - qn_point2_equal(drawing->points[start], drawing->points[end - 1])};
}

static qn_status add_turned(qn_context *ctx, const qn_svg_drawing *from, int32_t shape, int32_t turn,
                            qn_svg_drawing *to)
{
    qn_svg_shape look = from->shapes[shape];
    for (int32_t run = look.runs.begin; run < look.runs.end; run++) {
        qn_range corners = corners_of(from, run);
        QN_TRY(qn_svg_reserve_points(ctx, to, corners.end - corners.begin));
        for (int32_t i = corners.begin; i < corners.end; i++)
            to->points[to->point_count++] = from->points[turn > 0 ? i : corners.begin + corners.end - 1 - i];
        QN_TRY(qn_svg_end_run(ctx, to));
    }
    look.is_even_odd = false;
    return qn_svg_end_shape(ctx, to, look);
}

static qn_status add_batch(qn_context *ctx, const qn_svg_drawing *from, qn_range shapes, qn_tess_def def,
                           shortcut *turn_of, qn_svg_drawing *to)
{
    QN_SCRATCH_SCOPE(ctx);
    OWNED_BATCH nonzero = {0};
    OWNED_BATCH odd = {0};
    int8_t *turns;
    QN_TRY(qn_check_budget(ctx));
    QN_SCRATCH(ctx, turns, shapes.end - shapes.begin);
    for (int32_t i = shapes.begin; i < shapes.end; i++)
        turns[i - shapes.begin] = (int8_t)turn_of(from, i);
    def.rule = QN_WINDING_NONZERO;
    QN_TRY(tessellate_each(ctx, from, shapes, turns, def, &nonzero));
    def.rule = QN_WINDING_ODD;
    QN_TRY(tessellate_each(ctx, from, shapes, turns, def, &odd));
    for (int32_t i = shapes.begin, next_nonzero = 0, next_odd = 0; i < shapes.end; i++) {
        if (turns[i - shapes.begin] != 0) {
            QN_TRY(add_turned(ctx, from, i, turns[i - shapes.begin], to));
            continue;
        }
        const qn_tessellation *made = from->shapes[i].is_even_odd ? odd.made[next_odd++] : nonzero.made[next_nonzero++];
        QN_TRY(qn_svg_add_polygons(ctx, to, from->shapes[i], (const qn_point2 *)made->points, made->corners,
                                   made->offsets, made->polygon_count));
    }
    return QN_OK;
}

static qn_status add_tessellated(qn_context *ctx, const qn_svg_drawing *from, qn_range shapes, qn_tess_def def,
                                 shortcut *turn_of, qn_svg_drawing *to)
{
    qn_range points = qn_svg_points_of(from, shapes);
    QN_TRY(qn_svg_reserve_points(ctx, to, points.end - points.begin));
    QN_RESERVE(ctx, to->shapes, to->count + shapes.end - shapes.begin);
    for (int32_t first = shapes.begin; first < shapes.end; first += SHAPES_PER_BATCH)
        QN_TRY(add_batch(ctx, from, (qn_range){first, QN_MIN(first + SHAPES_PER_BATCH, shapes.end)}, def, turn_of, to));
    return QN_OK;
}

/* A fan does not cross itself, so it is its own boundary. */
static int32_t turn_if_fan(const qn_svg_drawing *drawing, int32_t shape)
{
    qn_range runs = drawing->shapes[shape].runs, corners = corners_of(drawing, runs.begin);
    return runs.end - runs.begin == 1 ? qn_turn_of_fan(drawing->points + corners.begin, corners.end - corners.begin)
                                      : 0;
}

qn_status qn_svg_add_boundaries(qn_context *ctx, const qn_svg_drawing *from, qn_range shapes, qn_svg_drawing *to)
{
    return add_tessellated(ctx, from, shapes, (qn_tess_def){.output = QN_TESS_BOUNDARY}, turn_if_fan, to);
}

/* The box of a hole would be found by all that lies in it. */
static int32_t is_small_and_solid(const qn_svg_drawing *drawing, int32_t shape)
{
    qn_range runs = drawing->shapes[shape].runs;
    for (int32_t run = runs.begin; run < runs.end; run++) {
        qn_range corners = corners_of(drawing, run);
        int32_t count = corners.end - corners.begin;
        if (count > FEW_POINTS ||
            (runs.end - runs.begin > 1 && qn_ring_orientation(drawing->points + corners.begin, count) < 0))
            return false;
    }
    return true;
}

qn_status qn_svg_build_locator(qn_context *ctx, const qn_svg_drawing *fills, qn_svg_locator *locator)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_tess_def def = {.delaunay = 1}; /* slivers would make a slow tree */
    qn_svg_drawing *pieces = &locator->pieces;
    qn_box *boxes;
    QN_TRY(add_tessellated(ctx, fills, (qn_range){0, fills->count}, def, is_small_and_solid, pieces));
    QN_NEW(ctx, locator->owners, pieces->run_count);
    QN_SCRATCH(ctx, boxes, pieces->run_count);
    for (int32_t fill = 0; fill < pieces->count; fill++) {
        for (int32_t run = pieces->shapes[fill].runs.begin; run < pieces->shapes[fill].runs.end; run++) {
            boxes[run] = qn_svg_box_of(pieces, (qn_range){qn_svg_run_start(pieces, run), pieces->run_ends[run]});
            locator->owners[run] = fill;
        }
    }
    return qn_bvh_create_boxes(ctx, boxes, pieces->run_count, &locator->tree);
}

void qn_svg_release_locator(qn_svg_locator *locator)
{
    qn_svg_release(&locator->pieces);
    qn_release(locator->owners);
    qn_release(locator->tree);
}

/* The same either way along the edge, so that a place between two pieces is in just one. */
static bool crosses_ray(qn_point2 a, qn_point2 b, qn_point2 p)
{
    return a.y < b.y ? qn_crosses_ray(a, b, p) : qn_crosses_ray(b, a, p);
}

int32_t qn_svg_fills_at(const qn_svg_locator *locator, const qn_box *place, const int32_t *pieces, int32_t count,
                        int32_t *fills)
{
    const qn_point2 *points = locator->pieces.points, p = {place->min[0], place->min[1]};
    int32_t found = 0;
    for (const int32_t *piece = pieces; piece < pieces + count; piece++) {
        int32_t end = locator->pieces.run_ends[*piece];
        bool is_inside = false;
        for (int32_t i = qn_svg_run_start(&locator->pieces, *piece), before = end - 1; i < end; before = i++)
            is_inside ^= crosses_ray(points[before], points[i], p);
        if (is_inside)
            fills[found++] = locator->owners[*piece];
    }
    return found;
}
