#include "geo/edges.h"

#include "base/parallel.h"
#include "geo/members.h"
#include "geo/neighbours.h"

/* A point's edges go to its higher neighbours, which end its list. */
typedef struct edges_job {
    const qn_neighbours *neighbours;
    qn_edge_list *list;
} edges_job;

static void count_edges(void *user, qn_chunk chunk)
{
    const edges_job *job = user;
    const qn_neighbours links = *job->neighbours;
    for (int32_t point = chunk.begin; point < chunk.end; point++) {
        int32_t count = 0;
        for (int32_t i = links.firsts[point]; i < links.firsts[point + 1]; i++)
            count += links.points[i] > point;
        job->list->firsts[point] = count;
    }
}

static void list_edges(void *user, qn_chunk chunk)
{
    const edges_job *job = user;
    const qn_neighbours links = *job->neighbours;
    const qn_edge_list list = *job->list;
    for (int32_t point = chunk.begin; point < chunk.end; point++)
        for (int32_t edge = list.firsts[point], end = list.firsts[point + 1]; edge < end; edge++)
            list.edges[edge] = (qn_edge){point, links.points[links.firsts[point + 1] - (end - edge)]};
}

static void finalize_edge_list(void *block)
{
    qn_release(((qn_edge_list *)block)->edges);
    qn_release(((qn_edge_list *)block)->firsts);
}

static qn_status build_edges(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t version, void **data)
{
    (void)stale, (void)version;
    int32_t points = geo->topology->point_count;
    QN_OWNED qn_edge_list *list = NULL;
    QN_TRY_ALLOC(list, qn_alloc_object(ctx, sizeof *list, finalize_edge_list));
    edges_job job = {.list = list};
    QN_TRY(qn_neighbours_of(ctx, geo, &job.neighbours));
    QN_NEW(ctx, list->firsts, points + 1);
    QN_TRY(qn_parallel_for(ctx, points, QN_GRAIN, count_edges, &job));
    list->count = (int32_t)qn_prefix_sum(list->firsts, points);
    QN_NEW(ctx, list->edges, list->count);
    QN_TRY(qn_parallel_for(ctx, points, QN_GRAIN, list_edges, &job));
    *data = QN_TAKE(list);
    return QN_OK;
}

qn_status qn_edges_of(qn_context *ctx, const qn_snapshot *geo, const qn_edge_list **list)
{
    return qn_derive(ctx, geo, QN_DERIVED_EDGES, build_edges, list);
}

int32_t qn_edge_number(const qn_edge_list *list, int32_t a, int32_t b)
{
    int32_t first = list->firsts[QN_MIN(a, b)];
    int32_t found = qn_find_edge(list->edges + first, list->firsts[QN_MIN(a, b) + 1] - first, a, b);
    return found < 0 ? -1 : first + found;
}

qn_status qn_snapshot_edges(qn_context *ctx, const qn_snapshot *geo, const qn_edge **edges, int32_t *count)
{
    const qn_edge_list *list;
    QN_TRY(qn_edges_of(ctx, geo, &list));
    *edges = list->edges;
    *count = list->count;
    return QN_OK;
}
