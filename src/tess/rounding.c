/* Snap rounding is from Hobby, "Practical Segment Intersection with Finite Precision Output" (1999). The cell of a
 * lattice point is what rounds to it, halves going up. Every cell that holds a point or a crossing is hot, and an edge
 * that enters a hot cell bends to its middle. On an even lattice that cannot make a new crossing. */
#include "tess/crossings.h"

#include "base/crossing.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "tess/corner_tree.h"
#include "tess/ears.h"

/* The values that a coordinate can round to, numbered in order: multiples of `pitch`, or all floats if that is 0. */
typedef struct lattice {
    double pitch;
} lattice;

static int32_t cell_of(lattice l, double value)
{
    return l.pitch > 0 ? (int32_t)floor(value / l.pitch + 0.5) : qn_float_order((float)value);
}

static double middle_of(lattice l, int32_t cell)
{
    if (l.pitch > 0)
        return cell * l.pitch;
    double middle = qn_float_of_order(cell);
    return isinf(middle) ? copysign(0x1p128, middle) : middle;
}

/* The first value past the cell. */
static double top_of(lattice l, int32_t cell)
{
    return (middle_of(l, cell) + middle_of(l, cell + 1)) / 2;
}

static lattice even_lattice(const qn_plane_graph *graph, int32_t axis)
{
    float largest = 0;
    for (int32_t i = 0; i < graph->point_count; i++)
        largest = fmaxf(largest, fabsf(axis == 0 ? graph->points[i].x : graph->points[i].y));
    int exponent;
    frexpf(largest, &exponent);
    return (lattice){ldexp(1, QN_MAX(exponent - 24, -149))};
}

static float round_crossing(const qn_crossing_point *crossing, int32_t axis, lattice l)
{
    /* Floats crowd round zero, where symmetric shapes put their crossings, so that is tried first. */
    int32_t low = cell_of(l, crossing->low[axis]), high = cell_of(l, crossing->high[axis]);
    if (low < 0 && high > 0 && qn_crossing_compare(crossing, axis, 0) == 0)
        return 0;
    while (low < high) {
        int32_t middle = (int32_t)(low + ((int64_t)high - low) / 2);
        if (qn_crossing_compare(crossing, axis, top_of(l, middle)) < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return (float)middle_of(l, low);
}

typedef struct rounder {
    qn_context *ctx;
    qn_pace pace;
    const qn_plane_graph *graph;
    const qn_crossings *crossings;
    lattice lattices[2];
    qn_plane_graph *rounded;
    qn_point2 *meetings; /* per crossing, while they are being placed */
    int32_t *places;     /* in rounded->points: of each point of the graph, and then of each crossing */
    uint64_t *bends;     /* a block of keys: an edge, and a point that it goes through */
    int32_t bend_count, most_bends;
} rounder;

enum { CROSSINGS_PER_CHUNK = 2048 };

static void round_chunk(void *user, qn_chunk chunk)
{
    const rounder *r = user;
    const qn_point2 *old = r->graph->points;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        const int32_t *pair = r->crossings->pairs[i];
        const qn_graph_edge *a = &r->crossings->edges[pair[0]], *b = &r->crossings->edges[pair[1]];
        qn_crossing_point crossing = qn_crossing_of(old[a->from], old[a->to], old[b->from], old[b->to]);
        r->meetings[i] =
            (qn_point2){round_crossing(&crossing, 0, r->lattices[0]), round_crossing(&crossing, 1, r->lattices[1])};
    }
}

static qn_status place_points(rounder *r)
{
    const qn_point2 *old = r->graph->points;
    int32_t old_count = r->graph->point_count, count = old_count + r->crossings->pair_count;
    QN_TRY(qn_check_count(r->ctx, count, "points"));
    QN_SCRATCH(r->ctx, r->rounded->points, count);
    QN_SCRATCH(r->ctx, r->places, count);

    QN_SCRATCH_SCOPE(r->ctx);
    qn_point2 *points;
    char *scratch;
    QN_SCRATCH(r->ctx, points, count);
    QN_SCRATCH(r->ctx, scratch, qn_sort_points_scratch_size(count));
    const lattice x = r->lattices[0], y = r->lattices[1];
    for (int32_t i = 0; i < old_count; i++)
        points[i] = (qn_point2){(float)middle_of(x, cell_of(x, old[i].x)), (float)middle_of(y, cell_of(y, old[i].y))};
    r->meetings = points + old_count;
    QN_TRY(qn_parallel_for(r->ctx, r->crossings->pair_count, CROSSINGS_PER_CHUNK, round_chunk, r));
    qn_sort_points(r->ctx->def.simd, points, count, scratch, r->rounded, r->places);
    return qn_check_budget(r->ctx);
}

static qn_status add_bend(rounder *r, int32_t edge, int32_t point)
{
    if (!qn_pace_allows(&r->pace, 1))
        return qn_fail_stopped(r->ctx, r->pace.stopped);
    QN_TRY(qn_check_count(r->ctx, r->bend_count + 1.0, "pieces of edges"));
    QN_RESERVE(r->ctx, r->bends, r->bend_count + 1);
    r->bends[r->bend_count++] = qn_pack_key(edge, point);
    return QN_OK;
}

static qn_status bend_at_own_crossings(rounder *r)
{
    for (int32_t edge = 0; edge < r->crossings->edge_count; edge++) {
        QN_TRY(add_bend(r, edge, r->places[r->crossings->edges[edge].from]));
        QN_TRY(add_bend(r, edge, r->places[r->crossings->edges[edge].to]));
    }
    for (int32_t i = 0; i < 2 * r->crossings->pair_count; i++)
        QN_TRY(add_bend(r, r->crossings->pairs[i / 2][i % 2], r->places[r->graph->point_count + i / 2]));
    return QN_OK;
}

/* The side of a cell's corner, which counts as a hair to the left, and a far smaller hair down, so never as zero. */
static int32_t side_of_corner(qn_point2 a, qn_point2 b, double x, double y)
{
    int32_t side = qn_orient2d_halfway(a, b, x, y);
    return side ? side : b.y > a.y ? 1 : -1;
}

/* Whether the edge from `a` to a later point `b` enters any cell of the lattice points in `rect`. */
static bool enters(const rounder *r, qn_point2 a, qn_point2 b, qn_rect rect)
{
    if (rect.min.x > rect.max.x)
        return false;
    const lattice x = r->lattices[0], y = r->lattices[1];
    double left = top_of(x, cell_of(x, rect.min.x) - 1), right = top_of(x, cell_of(x, rect.max.x));
    if (b.x < left || a.x >= right)
        return false;
    double bottom = top_of(y, cell_of(y, rect.min.y) - 1), top = top_of(y, cell_of(y, rect.max.y));
    if (QN_MAX(a.y, b.y) < bottom || QN_MIN(a.y, b.y) >= top)
        return false;
    bool rises = b.y > a.y;
    return side_of_corner(a, b, rises ? left : right, top) > 0 &&
           side_of_corner(a, b, rises ? right : left, bottom) < 0;
}

static qn_status bend_at_hot_cells(rounder *r, const qn_corner_tree *tree, int32_t edge)
{
    qn_point2 a = r->graph->points[r->crossings->edges[edge].from], b = r->graph->points[r->crossings->edges[edge].to];
    for (uint32_t node = 1; node > 0;) {
        if (!qn_pace_allows(&r->pace, 1))
            return qn_fail_stopped(r->ctx, r->pace.stopped);
        bool entered = node == 1 || enters(r, a, b, tree->rects[node]); /* the root keeps no box */
        int32_t leaf = (int32_t)node - tree->first_leaf;
        if (entered && leaf < 0) {
            node *= 2;
            continue;
        }
        for (uint32_t marks = entered ? tree->marks[leaf] : 0; marks; marks &= marks - 1) {
            int32_t point = tree->corners[leaf * QN_CORNERS_PER_LEAF + __builtin_ctz(marks)];
            if (enters(r, a, b, (qn_rect){tree->points[point], tree->points[point]}))
                QN_TRY(add_bend(r, edge, point));
        }
        node >>= __builtin_ctz(~node); /* up past every right child, which for the last leaf gives 0 */
        node += node > 0;
    }
    return QN_OK;
}

static qn_status snap_edges(rounder *r)
{
    QN_SCRATCH_SCOPE(r->ctx);
    char *memory;
    QN_SCRATCH(r->ctx, memory, qn_corner_tree_size(r->rounded->point_count));
    qn_corner_tree tree = qn_corner_tree_build(r->rounded->points, r->rounded->point_count, memory);
    for (int32_t point = 0; point < r->rounded->point_count; point++)
        qn_corner_tree_mark(&tree, point, true);
    for (int32_t edge = 0; edge < r->crossings->edge_count && r->bend_count <= r->most_bends; edge++)
        QN_TRY(bend_at_hot_cells(r, &tree, edge));
    return QN_OK;
}

/* Rounding keeps the order on each axis. So bends sorted by point are in order along the edge, except that a falling
 * edge meets those of one column from the top. */
static qn_graph_edge *connect_bends(const rounder *r, qn_graph_edge edge, const uint64_t *bends, int32_t count,
                                    qn_graph_edge *piece)
{
    const qn_point2 *points = r->rounded->points;
    bool falls = r->graph->points[edge.to].y < r->graph->points[edge.from].y;
    int32_t previous = -1;
    for (int32_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && points[(int32_t)bends[end]].x == points[(int32_t)bends[begin]].x)
            end++;
        for (int32_t i = begin; i < end; i++) {
            int32_t point = (int32_t)bends[falls ? begin + end - 1 - i : i];
            if (previous >= 0)
                piece = qn_graph_connect(piece, previous, point, &edge);
            previous = point;
        }
    }
    return piece;
}

static qn_status connect_all(rounder *r)
{
    QN_SCRATCH(r->ctx, r->rounded->edges, r->bend_count);
    qn_graph_edge *piece = r->rounded->edges;
    QN_SCRATCH_SCOPE(r->ctx);
    uint64_t *by_edge;
    int32_t *ends, edges = r->crossings->edge_count;
    QN_SCRATCH(r->ctx, by_edge, r->bend_count);
    QN_SCRATCH(r->ctx, ends, edges + 1);
    memset(ends, 0, (size_t)edges * sizeof *ends);
    for (int32_t i = 0; i < r->bend_count; i++)
        ends[r->bends[i] >> 32]++;
    qn_prefix_sum(ends, edges);
    for (int32_t i = 0; i < r->bend_count; i++)
        by_edge[ends[r->bends[i] >> 32]++] = r->bends[i];
    for (int32_t edge = 0, begin = 0; edge < edges; begin = ends[edge++]) {
        if (!qn_pace_allows(&r->pace, ends[edge] - begin))
            return qn_fail_stopped(r->ctx, r->pace.stopped);
        qn_sort_keys(by_edge + begin, r->bends, ends[edge] - begin);
        piece = connect_bends(r, r->crossings->edges[edge], by_edge + begin, ends[edge] - begin, piece);
    }
    r->rounded->edge_count = (int32_t)(piece - r->rounded->edges);
    return QN_OK;
}

static qn_status round_graph(rounder *r, qn_rounding rounding)
{
    for (int32_t axis = 0; axis < 2 && rounding == QN_SNAP_TO_GRID; axis++)
        r->lattices[axis] = even_lattice(r->graph, axis);
    QN_TRY(place_points(r));
    QN_TRY(rounding == QN_ROUND_PAIRS ? bend_at_own_crossings(r) : snap_edges(r));
    return r->bend_count <= r->most_bends ? connect_all(r) : QN_OK;
}

qn_status qn_round_crossings(qn_context *ctx, const qn_crossings *crossings, qn_rounding rounding, int32_t most_bends,
                             qn_numbered_graph target, bool *made)
{
    const qn_plane_graph crossed = *target.graph;
    rounder r = {.ctx = ctx,
                 .pace = {.ctx = ctx},
                 .graph = &crossed,
                 .crossings = crossings,
                 .rounded = target.graph,
                 .most_bends = most_bends};
    qn_status status = round_graph(&r, rounding);
    qn_release(r.bends);
    *made = r.bend_count <= most_bends;
    for (int32_t i = 0; i < target.count && status == QN_OK; i++)
        target.numbers[i] = r.places[target.numbers[i]];
    return status;
}
