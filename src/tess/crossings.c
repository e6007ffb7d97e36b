/* A lazy form of the Bentley-Ottmann sweep, after Boissonnat and Snoeyink, "Efficient Algorithms for Line and Curve
 * Segment Intersection Using Restricted Predicates" (2000). The line stops only at the graph's own points, and just
 * before each it swaps the neighbours that have crossed since the last. Crossings are never compared with each other,
 * so the tests stay small enough to be exact, and there is no priority queue. */
#include "tess/crossings.h"

#include "base/crossing.h"
#include "tess/ears.h"
#include "tess/sweep_line.h"

enum { CROSSINGS_BEFORE_FORECAST = 1 << 20 };

/* Two strands that are to swap. They may have parted or moved on by then, which their edges show. */
typedef struct swap {
    int32_t lower, upper; /* in crossings->edges */
    int32_t next;
} swap;

typedef struct finder {
    qn_context *ctx;
    const qn_plane_graph *graph;
    qn_sweep_line line;
    int32_t point, point_count; /* the next stop */
    qn_crossings *found;
    int32_t *numbers; /* per edge of the line, its place in found->edges */
    int32_t *due;     /* per point, the first swap to make before it, or -1 */
    int32_t *strands; /* a block: per found edge, its strand or 0 */
    swap *swaps;      /* a block */
    int32_t swap_count, first_unused;
} finder;

void qn_crossings_clear(qn_crossings *crossings)
{
    qn_release_at(&crossings->edges);
    qn_release_at(&crossings->pairs);
}

int32_t qn_first_point_after(const qn_point2 *points, const qn_crossing_point *crossing, int32_t low, int32_t high)
{
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (qn_crossing_order(crossing, points[middle]) < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Plans the swap of a strand and the one above it, if they change places before either ends. */
static qn_status watch(finder *f, int32_t strand)
{
    const qn_strand *lower = &f->line.strands[strand], *upper = &f->line.strands[lower->above];
    if (!strand || !lower->above)
        return QN_OK;
    if (lower->to < upper->to ? qn_side_of(&f->line, upper, lower->to) <= 0
                              : qn_side_of(&f->line, lower, upper->to) >= 0)
        return QN_OK;

    int32_t index = f->first_unused;
    if (index >= 0) {
        f->first_unused = f->swaps[index].next;
    } else {
        QN_RESERVE(f->ctx, f->swaps, f->swap_count + 1);
        index = f->swap_count++;
    }
    qn_crossing_point crossing = qn_crossing_of(lower->start, lower->end, upper->start, upper->end);
    int32_t stop = qn_first_point_after(f->line.points, &crossing, f->point, QN_MIN(lower->to, upper->to));
    f->swaps[index] = (swap){f->numbers[lower->edge], f->numbers[upper->edge], f->due[stop]};
    f->due[stop] = index;
    return QN_OK;
}

static qn_status make_swap(finder *f, swap planned)
{
    int32_t lower = f->strands[planned.lower], upper = f->strands[planned.upper];
    const qn_strand *s = f->line.strands;
    if (!lower || !upper || s[lower].above != upper)
        return QN_OK;
    qn_crossings *found = f->found;
    QN_TRY(qn_check_count(f->ctx, found->pair_count + 1.0, "crossings"));
    if (found->pair_count == CROSSINGS_BEFORE_FORECAST)
        QN_TRY(qn_forecast_crossings(f->ctx, f->graph));
    QN_RESERVE(f->ctx, found->pairs, found->pair_count + 1);
    found->pairs[found->pair_count][0] = planned.lower;
    found->pairs[found->pair_count++][1] = planned.upper;

    int32_t rising = s[lower].edge;
    qn_strand_take(&f->line, lower, s[upper].edge);
    qn_strand_take(&f->line, upper, rising);
    f->strands[planned.lower] = upper;
    f->strands[planned.upper] = lower;
    QN_TRY(watch(f, s[lower].below));
    return watch(f, upper);
}

static qn_status pass_point(finder *f)
{
    int32_t point = f->point++;
    const qn_strand *s = f->line.strands;
    qn_crossings *found = f->found;
    qn_stop stop;
    qn_sweep_line_find(&f->line, point, &stop); /* the swaps have put it in order */
    for (int32_t strand = s[stop.below].above; strand != stop.above; strand = s[strand].above) {
        found->edges[f->numbers[s[strand].edge]].to = point;
        f->strands[f->numbers[s[strand].edge]] = 0;
    }
    qn_sweep_line_pass(&f->line, point, stop);
    for (int32_t strand = s[stop.below].above; strand != stop.above; strand = s[strand].above) {
        QN_TRY(qn_check_count(f->ctx, found->edge_count + 1.0, "edges"));
        QN_RESERVE(f->ctx, found->edges, found->edge_count + 1);
        QN_RESERVE(f->ctx, f->strands, found->edge_count + 1);
        f->numbers[s[strand].edge] = found->edge_count;
        f->strands[found->edge_count] = strand;
        found->edges[found->edge_count++] = f->line.edges[s[strand].edge];
    }
    QN_TRY(watch(f, stop.below));
    return s[stop.above].below == stop.below ? QN_OK : watch(f, s[stop.above].below);
}

static qn_status run(finder *f, int32_t most)
{
    qn_pace pace = {.ctx = f->ctx};
    QN_NEW(f->ctx, f->swaps, 64);
    QN_NEW(f->ctx, f->strands, f->graph->edge_count);
    while (f->point < f->point_count && f->found->pair_count <= most) {
        if (!qn_pace_allows(&pace, 4))
            return qn_fail_stopped(f->ctx, pace.stopped);
        int32_t index = f->due[f->point];
        if (index < 0) {
            QN_TRY(pass_point(f));
            continue;
        }
        swap planned = f->swaps[index];
        f->due[f->point] = planned.next;
        f->swaps[index].next = f->first_unused;
        f->first_unused = index;
        QN_TRY(make_swap(f, planned));
    }
    return QN_OK;
}

qn_status qn_find_crossings(qn_context *ctx, const qn_plane_graph *graph, int32_t most, qn_crossings *crossings)
{
    QN_SCRATCH_SCOPE(ctx);
    char *memory;
    QN_SCRATCH(ctx, memory, qn_sweep_line_size(graph->point_count, graph->edge_count));
    finder f = {.ctx = ctx,
                .graph = graph,
                .line = qn_sweep_line_start(graph, memory),
                .point_count = graph->point_count,
                .found = crossings,
                .first_unused = -1};
    QN_SCRATCH(ctx, f.numbers, graph->edge_count);
    QN_SCRATCH(ctx, f.due, graph->point_count);
    memset(f.due, -1, (size_t)graph->point_count * sizeof *f.due);
    qn_status status = run(&f, most);
    qn_release(f.strands);
    qn_release(f.swaps);
    return status;
}
