#include "geo/masks.h"

#include "base/parallel.h"
#include "geo/edges.h"
#include "geo/members.h"

qn_status qn_empty_mask(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, uint8_t **mask, int32_t *count)
{
    const qn_edge *edges;
    *count = qn_snapshot_count(geo, domain);
    if (domain == QN_EDGE)
        QN_TRY(qn_snapshot_edges(ctx, geo, &edges, count));
    QN_SCRATCH(ctx, *mask, *count);
    memset(*mask, 0, (size_t)*count);
    return QN_OK;
}

typedef struct convert_job {
    const qn_topology *topology;
    const qn_edge_list *edges;
    qn_domain from, to;
    const uint8_t *from_mask;
    uint8_t *to_mask;
} convert_job;

/* The element of `domain` that a vertex belongs to, or -1. */
QN_INLINE int32_t element_at(const convert_job *job, qn_domain domain, int32_t prim, int32_t v)
{
    const int32_t *points = job->topology->vertex_points;
    if (domain != QN_EDGE)
        return domain == QN_POINT ? points[v] : domain == QN_VERTEX ? v : prim;
    int32_t next = qn_next_vertex(job->topology, prim, v);
    return next < 0 ? -1 : qn_edge_number(job->edges, points[v], points[next]);
}

static void convert_through_vertices(void *user, qn_chunk chunk)
{
    const convert_job job = *(convert_job *)user;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        if (job.from == QN_PRIM && !job.from_mask[prim])
            continue;
        for (int32_t v = job.topology->offsets[prim], end = job.topology->offsets[prim + 1]; v < end; v++) {
            int32_t from = element_at(&job, job.from, prim, v);
            int32_t to = from >= 0 && job.from_mask[from] ? element_at(&job, job.to, prim, v) : -1;
            if (to >= 0)
                qn_mark(job.to_mask, to, 1);
        }
    }
}

static void convert_between_points_and_edges(void *user, qn_chunk chunk)
{
    const convert_job job = *(convert_job *)user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        qn_edge edge = job.edges->edges[i];
        if (job.to == QN_EDGE) {
            job.to_mask[i] = job.from_mask[edge.a] & job.from_mask[edge.b];
        } else if (job.from_mask[i]) {
            qn_mark(job.to_mask, edge.a, 1);
            qn_mark(job.to_mask, edge.b, 1);
        }
    }
}

qn_status qn_convert_mask(qn_context *ctx, const qn_snapshot *geo, qn_domain from, qn_domain to, uint8_t **mask)
{
    if (from == to)
        return QN_OK;
    convert_job job = {.topology = geo->topology, .from = from, .to = to, .from_mask = *mask};
    int32_t count;
    QN_TRY(qn_empty_mask(ctx, geo, to, &job.to_mask, &count));
    *mask = job.to_mask;
    if (from == QN_DETAIL) {
        memset(job.to_mask, job.from_mask[0], (size_t)count);
        return QN_OK;
    }
    if (from == QN_EDGE || to == QN_EDGE)
        QN_TRY(qn_edges_of(ctx, geo, &job.edges));
    if (job.edges && (from == QN_POINT || to == QN_POINT))
        return qn_parallel_for(ctx, job.edges->count, 4 * QN_GRAIN, convert_between_points_and_edges, &job);
    return qn_parallel_for(ctx, geo->topology->prim_count, QN_GRAIN, convert_through_vertices, &job);
}

qn_status qn_points_on_faces(qn_context *ctx, const qn_snapshot *geo, uint8_t **mask)
{
    QN_SCRATCH(ctx, *mask, geo->topology->prim_count);
    for (int32_t prim = 0; prim < geo->topology->prim_count; prim++)
        (*mask)[prim] = !qn_prim_is_open(geo->topology, prim);
    return qn_convert_mask(ctx, geo, QN_PRIM, QN_POINT, mask);
}

qn_status qn_members_from_mask(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const uint8_t *mask,
                               qn_column **members)
{
    if (domain != QN_EDGE)
        return qn_runs_from_mask(ctx, mask, qn_snapshot_count(geo, domain), members);
    const qn_edge_list *all;
    QN_TRY(qn_edges_of(ctx, geo, &all));
    int32_t count = 0;
    for (int32_t i = 0; i < all->count; i++)
        count += mask[i];
    QN_TRY(qn_members_create(ctx, count, members));
    for (int32_t i = 0; i < all->count; i++)
        if (mask[i])
            ((qn_edge *)(*members)->data)[(*members)->count++] = all->edges[i];
    return QN_OK;
}
