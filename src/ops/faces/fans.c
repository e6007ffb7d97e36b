/* The topology of an extrusion: its borders, fans and regions. */
#include "base/union_find.h"
#include "geo/edges.h"
#include "geo/members.h"
#include "geo/select.h"
#include "ops/faces/extrusion.h"

/* In a mesh with no order, what lies across an edge or round a point is fetched this many vertices early. */
enum { AHEAD = 48 };

typedef struct fan_job {
    qn_extruder *e;
    const qn_edge_list *edges; /* null unless edges are chosen */
    uint8_t *chosen_edges;
    uint8_t *leads; /* per vertex, whether it is the first corner of a fan */
} fan_job;

static bool is_on_front(const qn_extruder *e, int32_t vertex)
{
    int32_t prim = e->adjacency.vertex_prims[vertex];
    return e->chosen[prim] && !qn_prim_is_open(e->topology, prim);
}

static int32_t kind_of_edge(const fan_job *job, int32_t vertex)
{
    const qn_extruder *e = job->e;
    int32_t next = qn_corner_after(e, vertex);
    if (next < 0)
        return QN_NO_SIDE;
    int32_t from = e->topology->vertex_points[vertex], to = e->topology->vertex_points[next];
    if (is_on_front(e, vertex))
        return from == to ? vertex : QN_BORDER;
    if (from == to)
        return QN_NO_SIDE;
    if (!job->edges)
        return e->chosen[e->adjacency.vertex_prims[vertex]] ? QN_SHEET : QN_NO_SIDE;
    bool is_primary = e->half_edges[vertex].primary == vertex;
    return is_primary && job->chosen_edges[qn_edge_number(job->edges, from, to)] ? QN_SHEET : QN_NO_SIDE;
}

/* Two faces join if they are alone on the edge and wind alike. The bridge of a keyhole joins its face to itself. */
static void pair_equivalents(const fan_job *job, int32_t primary)
{
    const qn_extruder *e = job->e;
    const int32_t *points = e->topology->vertex_points, *prims = e->adjacency.vertex_prims;
    int32_t count = QN_MAX(e->half_edges[primary].count, 1), borders = 0;
    for (int32_t i = 0, v = primary; i < count; i++, v = e->half_edges[v].next_equivalent) {
        e->twins[v] = kind_of_edge(job, v);
        borders += e->twins[v] == QN_BORDER;
    }
    bool joins_faces = borders == 2 && !e->how.individual;
    for (int32_t i = 0, v = primary, last = -1; i < count; i++, v = e->half_edges[v].next_equivalent) {
        if (e->twins[v] != QN_BORDER)
            continue;
        bool pairs = last >= 0 && points[last] != points[v] && (joins_faces || prims[last] == prims[v]);
        if (pairs) {
            e->twins[last] = v;
            e->twins[v] = last;
        }
        last = pairs ? -1 : v;
    }
}

QN_INLINE void fetch_corner(const qn_extruder *e, int32_t vertex)
{
    __builtin_prefetch(e->twins + vertex);
    __builtin_prefetch(e->adjacency.vertex_prims + vertex);
}

static void find_twins(void *user, qn_chunk chunk)
{
    const fan_job *job = user;
    for (int32_t v = chunk.begin; v < chunk.end; v++) {
        int32_t later = QN_MAX(job->e->half_edges[QN_MIN(v + AHEAD, chunk.end - 1)].next_equivalent, 0);
        __builtin_prefetch(job->e->half_edges + later);
        __builtin_prefetch(job->e->topology->vertex_points + later);
        fetch_corner(job->e, later);
        job->e->fan_of[v] = -1;
        if (job->e->half_edges[v].primary == v || job->e->half_edges[v].primary < 0)
            pair_equivalents(job, v);
    }
}

static void claim_fan(const qn_extruder *e, int32_t first)
{
    for (int32_t corner = first; corner >= 0; corner = qn_next_in_fan(e, first, corner))
        e->fan_of[corner] = first;
}

static bool is_on_sheet(const qn_extruder *e, int32_t vertex)
{
    int32_t before = qn_corner_before(e, vertex);
    return e->twins[vertex] == QN_SHEET || (before >= 0 && e->twins[before] == QN_SHEET);
}

/* For now, `fan_of` gets the first corner of each fan. All sheets at a point share one. */
static void find_fans_at(const fan_job *job, int32_t point)
{
    const qn_extruder *e = job->e;
    const int32_t *begin = e->adjacency.point_vertices + e->adjacency.point_offsets[point];
    const int32_t *end = e->adjacency.point_vertices + e->adjacency.point_offsets[point + 1];
    const int32_t *last = e->adjacency.point_vertices + e->topology->vertex_count;
    int32_t sheet = -1;
    bool kept = begin == end;
    for (const int32_t *v = begin; v < end; v++) {
        if (last - v > AHEAD) {
            fetch_corner(e, v[AHEAD]);
            __builtin_prefetch(e->fan_of + v[AHEAD], 1);
            __builtin_prefetch(e->topology->offsets + e->adjacency.vertex_prims[v[AHEAD / 2]]);
        }
        if (e->twins[*v] == QN_BORDER)
            claim_fan(e, *v);
        if (e->twins[*v] == QN_SHEET && sheet < 0)
            sheet = *v;
        kept |= !is_on_front(e, *v) || (e->twins[*v] == QN_BORDER && !e->how.back);
    }
    for (const int32_t *v = begin; v < end; v++) {
        if (!is_on_front(e, *v) && is_on_sheet(e, *v))
            e->fan_of[*v] = sheet = sheet < 0 ? *v : sheet;
        else if (is_on_front(e, *v) && e->fan_of[*v] < 0)
            claim_fan(e, *v);
        job->leads[*v] = e->fan_of[*v] == *v;
    }
    e->kept_points[point] = kept;
}

static void find_fans(void *job, qn_chunk chunk)
{
    for (int32_t point = chunk.begin; point < chunk.end; point++)
        find_fans_at(job, point);
}

static qn_status number_fans(qn_extruder *e, const uint8_t *leads)
{
    QN_OWNED_PACKING firsts = {0};
    QN_TRY(qn_pack_mask(e->ctx, leads, e->topology->vertex_count, &firsts));
    e->fan_count = firsts.count;
    QN_SCRATCH(e->ctx, e->fans, e->fan_count);
    for (int32_t fan = 0; fan < e->fan_count; fan++)
        e->fans[fan] = (qn_fan){.corner = firsts.sources[fan]};
    for (int32_t v = 0; v < e->topology->vertex_count; v++) {
        e->fan_of[v] = e->fan_of[v] < 0 ? -1 : firsts.numbers[e->fan_of[v]];
        e->side_count += qn_grows_side(e, v);
    }
    return QN_OK;
}

static void number_regions(qn_extruder *e)
{
    const qn_topology *t = e->topology;
    int32_t *parents = e->region_of;
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        parents[prim] = e->chosen[prim] && !qn_prim_is_open(t, prim) ? prim : -1;
        for (int32_t v = t->offsets[prim]; v < t->offsets[prim + 1]; v++) {
            if (e->twins[v] < 0 || e->twins[v] >= t->offsets[prim])
                continue;
            int32_t a = qn_root_of(parents, prim), b = qn_root_of(parents, e->adjacency.vertex_prims[e->twins[v]]);
            parents[QN_MAX(a, b)] = QN_MIN(a, b);
        }
    }
    /* A parent comes before its children, so it has its number by then. */
    for (int32_t prim = 0; prim < t->prim_count; prim++)
        if (parents[prim] >= 0)
            parents[prim] = parents[prim] == prim ? e->region_count++ : parents[parents[prim]];
}

qn_status qn_find_fans(qn_extruder *e)
{
    qn_context *ctx = e->ctx;
    const qn_topology *t = e->topology;
    fan_job job = {.e = e};
    if (!e->chosen) {
        QN_TRY(qn_select_mask(ctx, e->how.source, QN_EDGE, e->how.pattern, &job.chosen_edges));
        QN_TRY(qn_edges_of(ctx, e->how.source, &job.edges));
        QN_SCRATCH_ZEROS(ctx, e->chosen, t->prim_count);
    }
    QN_TRY(qn_snapshot_adjacency(ctx, e->how.source, &e->adjacency));
    QN_TRY(qn_half_edges_of(ctx, e->how.source, &e->half_edges));
    QN_SCRATCH(ctx, e->twins, t->vertex_count);
    QN_SCRATCH(ctx, e->fan_of, t->vertex_count);
    QN_SCRATCH(ctx, job.leads, t->vertex_count);
    QN_SCRATCH(ctx, e->kept_points, t->point_count);
    QN_SCRATCH(ctx, e->region_of, t->prim_count);
    QN_TRY(qn_parallel_for(ctx, t->vertex_count, QN_GRAIN, find_twins, &job));
    QN_TRY(qn_parallel_for(ctx, t->point_count, QN_GRAIN / 4, find_fans, &job));
    QN_TRY(number_fans(e, job.leads));
    number_regions(e);
    return qn_check_budget(ctx);
}
