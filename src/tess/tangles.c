/* Where n edges pass within rounding of one place they cross n^2 times, though the result has room for just a few
 * points there. Random pairs find such a place cheaply: the more it would cost, the likelier they are to. */
#include "tess/tangles.h"

#include "base/crossing.h"
#include "base/random.h"
#include "base/sort.h"
#include "tess/ears.h"

enum { EDGES_IN_A_KNOT = 256, EDGES_PER_SAMPLE = 4, MOST_KNOTS = 64 };

typedef struct knot_list {
    qn_point2 places[MOST_KNOTS];
    int32_t count;
    int64_t bends; /* of edges, at all of them */
} knot_list;

static bool passes(const qn_plane_graph *graph, const qn_graph_edge *edge, qn_point2 knot)
{
    qn_point2 a = graph->points[edge->from], b = graph->points[edge->to];
    if (knot.x < a.x || knot.x > b.x || knot.y < QN_MIN(a.y, b.y) || knot.y > QN_MAX(a.y, b.y))
        return false;
    double dx = (double)b.x - a.x, dy = (double)b.y - a.y;
    double slack = QN_MAX(fabsf(a.x), fabsf(b.x)) * fabs(dy) + QN_MAX(fabsf(a.y), fabsf(b.y)) * dx;
    return fabs(dx * ((double)knot.y - a.y) - dy * ((double)knot.x - a.x)) <= 0x1p-22 * slack;
}

/* Edges that are all but parallel say little about where they meet. */
static bool cross_clearly(const qn_plane_graph *graph, const int32_t pair[2], qn_point2 *place)
{
    const qn_graph_edge *first = &graph->edges[pair[0]], *second = &graph->edges[pair[1]];
    const qn_point2 *points = graph->points;
    qn_point2 a = points[first->from], b = points[first->to], c = points[second->from], d = points[second->to];
    if (!qn_segments_cross(a, b, c, d))
        return false;
    double ux = (double)b.x - a.x, uy = (double)b.y - a.y, vx = (double)d.x - c.x, vy = (double)d.y - c.y;
    qn_crossing_point crossing = qn_crossing_of(a, b, c, d);
    *place = (qn_point2){(float)((crossing.low[0] + crossing.high[0]) / 2),
                         (float)((crossing.low[1] + crossing.high[1]) / 2)};
    return fabs(ux * vy - uy * vx) > 0x1p-10 * fabs(ux * vx + uy * vy);
}

static int32_t count_passing(const qn_plane_graph *graph, qn_point2 place)
{
    int32_t count = 0;
    for (int32_t edge = 0; edge < graph->edge_count; edge++)
        count += passes(graph, &graph->edges[edge], place);
    return count;
}

/* The first knot that is near a place on an edge, or the count of knots. */
static int32_t knot_near(const qn_plane_graph *graph, const knot_list *knots, const qn_graph_edge *edge,
                         qn_point2 place)
{
    qn_point2 a = graph->points[edge->from], b = graph->points[edge->to];
    double reach = 0x1p-10 * ((double)fabsf(a.x) + fabsf(a.y) + fabsf(b.x) + fabsf(b.y));
    int32_t knot = 0;
    while (knot < knots->count &&
           fabs((double)knots->places[knot].x - place.x) + fabs((double)knots->places[knot].y - place.y) > reach)
        knot++;
    return knot;
}

static qn_status find_knots(qn_context *ctx, const qn_plane_graph *graph, knot_list *knots)
{
    qn_pace pace = {.ctx = ctx};
    uint64_t seed = 0, edges = (uint64_t)graph->edge_count;
    int32_t sizes[MOST_KNOTS] = {0}, samples = edges < EDGES_IN_A_KNOT ? 0 : graph->edge_count / EDGES_PER_SAMPLE;
    for (int32_t tried = 0; samples > 0 && tried < MOST_KNOTS; samples--) {
        uint64_t bits = qn_next_random(&seed);
        const int32_t pair[2] = {(int32_t)((bits >> 32) * edges >> 32), (int32_t)((uint32_t)bits * edges >> 32)};
        qn_point2 place;
        bool crosses = cross_clearly(graph, pair, &place);
        if (!qn_pace_allows(&pace, crosses ? graph->edge_count : 4))
            return qn_fail_stopped(ctx, pace.stopped);
        if (!crosses)
            continue;
        tried++;
        const qn_graph_edge *first = &graph->edges[pair[0]], *second = &graph->edges[pair[1]];
        int32_t knot = knot_near(graph, knots, first, place);
        if (knot < knots->count && passes(graph, first, knots->places[knot]) &&
            passes(graph, second, knots->places[knot]))
            continue;
        int32_t size = count_passing(graph, place);
        if (size >= EDGES_IN_A_KNOT && size > sizes[knot]) {
            knots->bends += size - sizes[knot];
            sizes[knot] = size;
            knots->places[knot] = place;
            knots->count += knot == knots->count;
        }
    }
    return QN_OK;
}

static void renumber(qn_numbered_graph target, const int32_t *places)
{
    for (int32_t i = 0; i < target.count; i++)
        target.numbers[i] = places[target.numbers[i]];
}

/* `places` are those of the old points and then of the knots. */
static qn_graph_edge *bend_at_knots(const qn_plane_graph *old, const qn_graph_edge *edge, const knot_list *knots,
                                    const int32_t *places, qn_graph_edge *piece)
{
    qn_point2 a = old->points[edge->from], b = old->points[edge->to];
    uint64_t stops[MOST_KNOTS], spare[MOST_KNOTS];
    int32_t count = 0, previous = places[edge->from];
    for (int32_t knot = 0; knot < knots->count; knot++) {
        qn_point2 p = knots->places[knot];
        if (passes(old, edge, p)) {
            double along =
                ((double)p.x - a.x + fabs((double)p.y - a.y)) / ((double)b.x - a.x + fabs((double)b.y - a.y));
            stops[count++] = qn_pack_key(qn_float_order((float)along), places[old->point_count + knot]);
        }
    }
    qn_sort_keys(stops, spare, count);
    for (int32_t i = 0; i < count; previous = (int32_t)stops[i++])
        piece = qn_graph_connect(piece, previous, (int32_t)stops[i], edge);
    return qn_graph_connect(piece, previous, places[edge->to], edge);
}

qn_status qn_tie_knots(qn_context *ctx, qn_numbered_graph target)
{
    const qn_plane_graph old = *target.graph;
    knot_list knots = {0};
    QN_TRY(find_knots(ctx, &old, &knots));
    if (knots.count == 0)
        return QN_OK;
    int32_t count = old.point_count + knots.count, *places;
    QN_TRY(qn_check_count(ctx, (double)(old.edge_count + knots.bends), "pieces of edges"));
    QN_SCRATCH(ctx, target.graph->points, count);
    QN_SCRATCH(ctx, target.graph->edges, old.edge_count + knots.bends);

    QN_SCRATCH_SCOPE(ctx);
    qn_point2 *points;
    char *scratch;
    QN_SCRATCH(ctx, points, count);
    QN_SCRATCH(ctx, places, count);
    QN_SCRATCH(ctx, scratch, qn_sort_points_scratch_size(count));
    memcpy(points, old.points, (size_t)old.point_count * sizeof *points);
    memcpy(points + old.point_count, knots.places, (size_t)knots.count * sizeof *points);
    qn_sort_points(ctx->def.simd, points, count, scratch, target.graph, places);
    qn_graph_edge *piece = target.graph->edges;
    for (int32_t edge = 0; edge < old.edge_count; edge++)
        piece = bend_at_knots(&old, &old.edges[edge], &knots, places, piece);
    target.graph->edge_count = (int32_t)(piece - target.graph->edges);
    renumber(target, places);
    return qn_check_budget(ctx);
}

/* Cells are square, so the larger coordinate sets their size. */
static qn_point2 corner_of_cell(qn_point2 point)
{
    int exponent;
    frexpf(QN_MAX(fabsf(point.x), fabsf(point.y)), &exponent);
    double pitch = ldexp(16, exponent - 24);
    return (qn_point2){(float)(trunc(point.x / pitch) * pitch), (float)(trunc(point.y / pitch) * pitch)};
}

qn_status qn_weld_near_points(qn_context *ctx, qn_numbered_graph target)
{
    qn_plane_graph *graph = target.graph, cells;
    int32_t count = graph->point_count, *places;
    QN_SCRATCH_SCOPE(ctx);
    qn_point2 *moved;
    char *scratch;
    QN_SCRATCH(ctx, moved, count);
    QN_SCRATCH(ctx, cells.points, count);
    QN_SCRATCH(ctx, places, count);
    QN_SCRATCH(ctx, scratch, qn_sort_points_scratch_size(count));
    for (int32_t i = 0; i < count; i++)
        moved[i] = corner_of_cell(graph->points[i]);
    qn_sort_points(ctx->def.simd, moved, count, scratch, &cells, places);

    /* One point of each cell stands for it, so a point that is alone stays where it is. */
    for (int32_t i = 0; i < count; i++)
        cells.points[places[i]] = graph->points[i];
    for (int32_t i = 0; i < count; i++)
        moved[i] = cells.points[places[i]];
    qn_sort_points(ctx->def.simd, moved, count, scratch, graph, places);

    qn_graph_edge *kept = graph->edges;
    for (int32_t i = 0; i < graph->edge_count; i++) {
        const qn_graph_edge edge = graph->edges[i];
        kept = qn_graph_connect(kept, places[edge.from], places[edge.to], &edge);
    }
    graph->edge_count = (int32_t)(kept - graph->edges);
    renumber(target, places);
    return qn_check_budget(ctx);
}
