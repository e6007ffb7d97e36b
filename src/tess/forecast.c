/* A million edges can cross 10^11 times, and finding crossings until the limit stops it would take minutes. */
#include "base/crossing.h"
#include "base/random.h"
#include "base/sort.h"
#include "tess/crossings.h"
#include "tess/ears.h"

/* With this many hits the estimate is good to a tenth or so. It may be twice too high and still refuse nothing that
 * would fit, since a crossing makes two pieces of edges, and those have the same limit. */
enum { SAMPLES = 1 << 21, ENOUGH_HITS = 128 };

/* Equal for edges along one line, which the sweep merges. */
static int32_t hash_line(qn_point2 a, qn_point2 b)
{
    double dx = (double)b.x - a.x, dy = (double)b.y - a.y, size = fabs(dx) + fabs(dy);
    float slope = (float)(dy / size), offset = (float)(((double)a.y * b.x - (double)a.x * b.y) / size / 2);
    return (int32_t)qn_mix64(qn_pack_key(qn_float_order(slope), qn_float_order(offset)));
}

/* Keeps an edge from each line, in the low halves of `keys`, and returns how many. */
static int32_t list_lines(const qn_plane_graph *graph, uint64_t *keys, uint64_t *spare)
{
    for (int32_t i = 0; i < graph->edge_count; i++)
        keys[i] = qn_pack_key(hash_line(graph->points[graph->edges[i].from], graph->points[graph->edges[i].to]), i);
    qn_sort_keys(keys, spare, graph->edge_count);
    int32_t count = 0;
    for (int32_t i = 0; i < graph->edge_count; i++)
        if (count == 0 || keys[i] >> 32 != keys[count - 1] >> 32)
            keys[count++] = keys[i];
    return count;
}

/* Edges that meet at a point of the graph are only cut there. */
static bool cross_between_points(const qn_plane_graph *graph, const qn_graph_edge *first, const qn_graph_edge *second)
{
    const qn_point2 *points = graph->points;
    qn_point2 a = points[first->from], b = points[first->to], c = points[second->from], d = points[second->to];
    if (!qn_segments_cross(a, b, c, d))
        return false;
    qn_crossing_point crossing = qn_crossing_of(a, b, c, d);
    return qn_crossing_order(&crossing, points[qn_first_point_after(points, &crossing, first->from, first->to) - 1]) !=
           0;
}

qn_status qn_forecast_crossings(qn_context *ctx, const qn_plane_graph *graph)
{
    if (0.5 * graph->edge_count * graph->edge_count <= ctx->def.max_elements)
        return QN_OK;
    QN_SCRATCH_SCOPE(ctx);
    uint64_t *keys, seed = 0;
    QN_SCRATCH(ctx, keys, 2 * (size_t)graph->edge_count);
    uint64_t lines = (uint64_t)list_lines(graph, keys, keys + graph->edge_count);
    qn_pace pace = {.ctx = ctx};
    int32_t hits = 0, samples = 0;
    for (; samples < SAMPLES && hits < ENOUGH_HITS; samples++) {
        if (!qn_pace_allows(&pace, 4))
            return qn_fail_stopped(ctx, pace.stopped);
        uint64_t bits = qn_next_random(&seed);
        hits += cross_between_points(graph, &graph->edges[(int32_t)keys[(bits >> 32) * lines >> 32]],
                                     &graph->edges[(int32_t)keys[(uint32_t)bits * lines >> 32]]);
    }
    double estimate = 0.5 * (double)(lines * lines) * hits / samples;
    return hits < ENOUGH_HITS ? QN_OK : qn_check_count(ctx, estimate, "crossings, judging by a sample,");
}
