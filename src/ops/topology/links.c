#include "ops/topology/links.h"

#include "geo/adjacency.h"
#include "geo/faces.h"
#include "geo/neighbours.h"

typedef struct link_job {
    const qn_topology *topology;
    qn_half_edge *half_edges;
    qn_links links;
    bool only_faces;
} link_job;

static bool is_on_face(const link_job *job, int32_t edge)
{
    return job->only_faces || qn_prim_triangle_count(job->topology, job->links.prims[edge]) > 0;
}

static int32_t twin_of(const link_job *job, int32_t edge)
{
    int32_t twin = QN_ON_BORDER;
    for (int32_t other = edge; (other = job->half_edges[other].next_equivalent) != edge;) {
        if (!is_on_face(job, other))
            continue;
        if (twin >= 0)
            return QN_UNPAIRED;
        twin = other;
    }
    return twin;
}

static void link_prims(void *user, qn_chunk chunk)
{
    enum { AHEAD = 48 };
    const link_job job = *(link_job *)user;
    const int32_t last = job.topology->vertex_count - 1;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        qn_range face = qn_prim_vertices(job.topology, prim);
        bool is_face = qn_prim_triangle_count(job.topology, prim) > 0;
        for (int32_t v = face.begin; v < face.end; v++) {
            __builtin_prefetch(job.half_edges + QN_MAX(job.half_edges[QN_MIN(v + AHEAD, last)].next_equivalent, 0));
            int32_t next = job.links.next[v] = v + 1 < face.end ? v + 1 : face.begin;
            job.links.twins[v] =
                is_face && job.links.points[v] != job.links.points[next] ? twin_of(&job, v) : QN_UNPAIRED;
        }
    }
}

qn_status qn_link_faces(qn_context *ctx, const qn_snapshot *geo, qn_links *links)
{
    const qn_topology *t = geo->topology;
    link_job job = {.topology = t, .only_faces = !t->open && !QN_PICK(ctx->def.simd, qn_has_short_prim)(t)};
    links->points = t->vertex_points;
    QN_TRY(qn_vertex_prims(ctx, geo, &links->prims));
    QN_SCRATCH(ctx, links->next, t->vertex_count);
    QN_SCRATCH(ctx, links->twins, t->vertex_count);
    job.links = *links;
    QN_SCRATCH_SCOPE(ctx); /* a cache of these would be twice the size of the geometry */
    QN_SCRATCH(ctx, job.half_edges, t->vertex_count);
    QN_TRY(qn_find_half_edges(ctx, geo, job.half_edges));
    return qn_parallel_for(ctx, t->prim_count, QN_GRAIN, link_prims, &job);
}

void qn_erase_edge(qn_rings rings, int32_t edge, int32_t twin)
{
    const int32_t sides[2] = {edge, twin};
    for (int32_t i = 0; i < 2; i++) {
        int32_t before = rings.previous[sides[i]], after = rings.next[sides[1 - i]];
        if (after != sides[i]) {
            rings.next[before] = after;
            rings.previous[after] = before;
        }
    }
    rings.next[edge] = rings.next[twin] = -1;
}

void qn_erase_dead_end(qn_rings rings, const int32_t *twins, int32_t edge)
{
    while (twins[edge] >= 0 && rings.next[edge] == twins[edge]) {
        int32_t before = rings.previous[edge];
        qn_erase_edge(rings, edge, twins[edge]);
        edge = before;
    }
}
