#include "geo/solid.h"

#include "base/parallel.h"
#include "base/random.h"
#include "geo/edges.h"
#include "geo/members.h"
#include "geo/weld.h"

typedef struct balance_job {
    const qn_topology *topology;
    _Atomic uint64_t sum;
} balance_job;

/* A 64-bit hash of an edge's ends, which that of its opposite cancels. Sums of these need no adjacency. */
static inline uint64_t signed_hash(int32_t from, int32_t to)
{
    return qn_mix64(qn_edge_key(from, to)) * (uint64_t)((from < to) - (from > to));
}

static void sum_edges(void *user, qn_chunk chunk)
{
    balance_job *job = user;
    const qn_topology *t = job->topology;
    uint64_t sum = 0;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        qn_range face = qn_prim_vertices(t, prim);
        if (qn_prim_is_open(t, prim) || face.begin == face.end)
            continue;
        for (int32_t v = face.begin, from = t->vertex_points[face.end - 1]; v < face.end; v++) {
            int32_t to = t->vertex_points[v];
            sum += signed_hash(from, to);
            from = to;
        }
    }
    job->sum += sum;
}

static qn_status find_closedness(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t version, void **data)
{
    (void)stale, (void)version;
    balance_job job = {.topology = geo->topology};
    QN_TRY(qn_parallel_for(ctx, geo->topology->prim_count, QN_GRAIN, sum_edges, &job));
    QN_TRY_ALLOC(*data, qn_alloc_copy(ctx, &(bool){job.sum == 0}, sizeof(bool)));
    return QN_OK;
}

qn_status qn_is_closed(qn_context *ctx, const qn_snapshot *geo, bool *closed)
{
    const bool *cached;
    QN_TRY(qn_derive(ctx, geo, QN_DERIVED_CLOSEDNESS, find_closedness, &cached));
    *closed = *cached;
    return QN_OK;
}

/* Per edge of the list, how many more faces run along it upwards than downwards. In scratch of the caller's scope. */
static qn_status count_surplus(qn_context *ctx, const qn_snapshot *geo, const qn_edge_list **list, int32_t **surplus)
{
    const qn_topology *t = geo->topology;
    QN_TRY(qn_edges_of(ctx, geo, list));
    QN_SCRATCH_ZEROS(ctx, *surplus, (*list)->count);
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        if (prim % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        for (int32_t v = t->offsets[prim]; v < t->offsets[prim + 1] && !qn_prim_is_open(t, prim); v++) {
            int32_t from = t->vertex_points[v], to = t->vertex_points[qn_next_vertex(t, prim, v)];
            if (from != to)
                (*surplus)[qn_edge_number(*list, from, to)] += from < to ? 1 : -1;
        }
    }
    return QN_OK;
}

/* Those whose edges do not all cancel. */
static qn_status mark_border_points(qn_context *ctx, const qn_topology *t, uint8_t *on_border)
{
    QN_SCRATCH_SCOPE(ctx);
    uint64_t *sums;
    QN_SCRATCH_ZEROS(ctx, sums, t->point_count);
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        if (prim % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        qn_range face = qn_prim_vertices(t, prim);
        for (int32_t v = face.begin, before = face.end - 1; v < face.end && !qn_prim_is_open(t, prim); before = v++) {
            int32_t from = t->vertex_points[before], to = t->vertex_points[v];
            uint64_t hash = signed_hash(from, to);
            sums[from] += hash;
            sums[to] += hash;
        }
    }
    for (int32_t point = 0; point < t->point_count; point++)
        on_border[point] = sums[point] != 0;
    return QN_OK;
}

qn_status qn_weld_seams(qn_context *ctx, const qn_snapshot *geo, const qn_snapshot **welded)
{
    QN_SCRATCH_SCOPE(ctx);
    bool closed;
    QN_TRY(qn_require_finite(ctx, geo));
    QN_TRY(qn_is_closed(ctx, geo, &closed));
    QN_OWNED qn_snapshot *made = NULL;
    if (!closed) {
        uint8_t *on_border;
        QN_SCRATCH(ctx, on_border, geo->topology->point_count);
        QN_TRY(mark_border_points(ctx, geo->topology, on_border));
        QN_TRY(qn_weld_losslessly(ctx, geo, on_border, &made));
    }
    if (closed || made->topology == geo->topology) {
        *welded = qn_retain(geo);
        return QN_OK;
    }
    *welded = QN_TAKE(made);
    return QN_OK;
}

/* Names the points by the numbers that they had in `source`, before the weld. */
static qn_status fail_open(qn_context *ctx, const qn_snapshot *source, const qn_snapshot *welded, const char *what)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = welded->topology;
    const qn_edge_list *list;
    int32_t *surplus;
    QN_TRY(count_surplus(ctx, welded, &list, &surplus));
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        for (int32_t v = t->offsets[prim]; v < t->offsets[prim + 1] && !qn_prim_is_open(t, prim); v++) {
            int32_t next = qn_next_vertex(t, prim, v), from = t->vertex_points[v], to = t->vertex_points[next];
            int32_t extra = from == to ? 0 : surplus[qn_edge_number(list, from, to)];
            if (extra == 0)
                continue;
            qn_vec3 at = qn_positions(welded)[from];
            return qn_fail(ctx, QN_ERROR_GEOMETRY,
                           "%s is not closed: the edge from point %d, at {%g, %g, %g}, to point %d %s", what,
                           source->topology->vertex_points[v], at.x, at.y, at.z, source->topology->vertex_points[next],
                           extra % 2 ? "is open; fuse or fill_holes may mend it"
                                     : "has faces that disagree about the outside; clean may mend it");
        }
    }
    return QN_OK;
}

qn_status qn_require_solid(qn_context *ctx, const qn_snapshot *geo, const char *what, const qn_snapshot **solid)
{
    QN_OWNED const qn_snapshot *welded = NULL;
    bool closed;
    QN_TRY(qn_weld_seams(ctx, geo, &welded));
    QN_TRY(qn_is_closed(ctx, welded, &closed));
    if (!closed)
        QN_TRY(fail_open(ctx, geo, welded, what));
    *solid = QN_TAKE(welded);
    return QN_OK;
}
