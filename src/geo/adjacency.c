#include "geo/adjacency.h"

#include "base/parallel.h"
#include "base/simd.h"
#include "geo/scattered.h"

enum { PRIMS_PER_REACH = 512, FEWEST_VERTICES_PER_OWNER = 16384 };

typedef struct topology_job {
    const qn_topology *topology;
    void *out;
} topology_job;

static void fill_vertex_prims(void *user, qn_chunk chunk)
{
    const topology_job *job = user;
    const int32_t *offsets = job->topology->offsets;
    int32_t *vertex_prims = job->out;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        for (int32_t v = offsets[prim], end = offsets[prim + 1]; v < end; v++)
            vertex_prims[v] = prim;
}

static qn_status build_vertex_prims(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t version, void **data)
{
    (void)stale, (void)version;
    QN_OWNED int32_t *prims = NULL;
    QN_NEW(ctx, prims, geo->topology->vertex_count);
    QN_TRY(qn_parallel_for(ctx, geo->topology->prim_count, QN_GRAIN, fill_vertex_prims,
                           &(topology_job){geo->topology, prims}));
    *data = QN_TAKE(prims);
    return QN_OK;
}

qn_status qn_vertex_prims(qn_context *ctx, const qn_snapshot *geo, const int32_t **vertex_prims)
{
    return qn_derive(ctx, geo, QN_DERIVED_VERTEX_PRIMS, build_vertex_prims, vertex_prims);
}

static qn_range prims_of_reach(const qn_topology *topology, int32_t reach)
{
    return (qn_range){reach * PRIMS_PER_REACH, QN_MIN((reach + 1) * PRIMS_PER_REACH, topology->prim_count)};
}

/* A reach is the range of points that a run of primitives uses. */
static void measure_reaches(void *user, qn_chunk chunk)
{
    const topology_job *job = user;
    const qn_topology *t = job->topology;
    for (int32_t reach = chunk.begin; reach < chunk.end; reach++) {
        qn_range prims = prims_of_reach(t, reach);
        int32_t v = t->offsets[prims.begin], end = t->offsets[prims.end], lowest = INT32_MAX, highest = -1;
        /* As bits, the floats from 2 upwards are ordered like integers, and every processor has their minimum. */
        const int32_t two = 1 << 30;
        qn_f8 low = (qn_f8)qn_i8_splat(two + QN_MAX_ELEMENTS), high = (qn_f8)qn_i8_splat(two - 1);
        for (; v + QN_LANES <= end; v += QN_LANES) {
            qn_f8 points = (qn_f8)(qn_i8_load(t->vertex_points + v) + two);
            low = qn_f8_min(low, points);
            high = qn_f8_max(high, points);
        }
        for (int32_t lane = 0; lane < QN_LANES; lane++) {
            lowest = QN_MIN(lowest, ((qn_i8)low)[lane] - two);
            highest = QN_MAX(highest, ((qn_i8)high)[lane] - two);
        }
        for (; v < end; v++) {
            lowest = QN_MIN(lowest, t->vertex_points[v]);
            highest = QN_MAX(highest, t->vertex_points[v]);
        }
        ((qn_range *)job->out)[reach] = (qn_range){lowest, highest + 1};
    }
}

static qn_status build_reaches(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t version, void **data)
{
    (void)stale, (void)version;
    int32_t count = qn_chunk_count(geo->topology->prim_count, PRIMS_PER_REACH);
    QN_OWNED qn_range *reaches = NULL;
    QN_NEW(ctx, reaches, count);
    QN_TRY(qn_parallel_for(ctx, count, 32, measure_reaches, &(topology_job){geo->topology, reaches}));
    *data = QN_TAKE(reaches);
    return QN_OK;
}

typedef struct scatter_job {
    const qn_context *ctx;
    const qn_topology *topology;
    const qn_range *reaches; /* null with one owner */
    qn_scatter_kernel *kernel;
    void *job;
    _Atomic qn_status stopped;
} scatter_job;

static void scatter_to_owner(void *user, qn_chunk chunk)
{
    scatter_job *job = user;
    int32_t count = qn_chunk_count(job->topology->prim_count, PRIMS_PER_REACH);
    for (int32_t reach = 0; reach < count; reach++) {
        qn_status reason = reach % 32 == 31 ? qn_stop_reason(job->ctx) : QN_OK;
        if (reason != QN_OK) {
            job->stopped = reason;
            return;
        }
        if (!job->reaches || (job->reaches[reach].begin < chunk.end && job->reaches[reach].end > chunk.begin))
            job->kernel(job->job, prims_of_reach(job->topology, reach), (qn_range){chunk.begin, chunk.end});
    }
}

qn_status qn_scatter_to_points(qn_context *ctx, const qn_snapshot *geo, qn_scatter_kernel *kernel, void *job)
{
    const qn_topology *t = geo->topology;
    if (t->vertex_count == 0)
        return QN_OK;
    scatter_job scatter = {.ctx = ctx, .topology = t, .kernel = kernel, .job = job};
    int32_t owners = qn_worker_count(ctx, t->vertex_count, FEWEST_VERTICES_PER_OWNER);
    if (owners > 1)
        QN_TRY(qn_derive(ctx, geo, QN_DERIVED_POINT_REACH, build_reaches, &scatter.reaches));
    QN_TRY(qn_parallel_for(ctx, t->point_count, qn_chunk_count(t->point_count, owners), scatter_to_owner, &scatter));
    return scatter.stopped == QN_OK ? QN_OK : qn_fail_stopped(ctx, scatter.stopped);
}

/* A counting sort of vertices by point. `cursors[p]` counts the uses of p, and then walks through its part. */
typedef struct uses_job {
    const qn_topology *topology;
    int32_t *cursors;
    int32_t *point_vertices;
} uses_job;

static void count_uses(void *user, qn_range prims, qn_range points)
{
    const uses_job job = *(uses_job *)user;
    const int32_t *vertex_points = job.topology->vertex_points;
    qn_range vertices = {job.topology->offsets[prims.begin], job.topology->offsets[prims.end]};
    if (qn_is_scattered(vertex_points, vertices)) { /* then a branch on whose a point is cannot be predicted */
        for (int32_t v = vertices.begin, lost = 0; v < vertices.end; v++)
            ++*(int32_t *[]){&lost, job.cursors + vertex_points[v]}[qn_range_has(points, vertex_points[v])];
        return;
    }
    for (int32_t v = vertices.begin; v < vertices.end; v++)
        if (qn_range_has(points, vertex_points[v]))
            job.cursors[vertex_points[v]]++;
}

qn_status qn_count_uses(qn_context *ctx, const qn_snapshot *geo, int32_t *counts)
{
    qn_parallel_fill(ctx, counts, &(int32_t){0}, sizeof *counts, geo->topology->point_count);
    return qn_scatter_to_points(ctx, geo, count_uses, &(uses_job){geo->topology, .cursors = counts});
}

static void list_uses(void *user, qn_range prims, qn_range points)
{
    const uses_job job = *(uses_job *)user;
    const int32_t *vertex_points = job.topology->vertex_points;
    qn_fetch_list_ends(job.topology, prims, points, job.cursors, job.point_vertices, sizeof(int32_t));
    for (int32_t v = job.topology->offsets[prims.begin], end = job.topology->offsets[prims.end]; v < end; v++)
        if (qn_range_has(points, vertex_points[v]))
            job.point_vertices[job.cursors[vertex_points[v]]++] = v;
}

/* One block: the offsets, a spare entry, and the vertices. */
static qn_status build_point_vertices(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t version,
                                      void **data)
{
    (void)stale, (void)version;
    const qn_topology *t = geo->topology;
    QN_OWNED int32_t *block = NULL;
    QN_NEW(ctx, block, (size_t)t->point_count + 2 + (size_t)t->vertex_count);
    block[0] = 0;

    /* Each cursor ends at the start of the next point's part, which is the offset that belongs in its place. */
    uses_job job = {t, block + 1, block + t->point_count + 2};
    QN_TRY(qn_count_uses(ctx, geo, job.cursors));
    qn_prefix_sum(job.cursors, t->point_count);
    QN_TRY(qn_scatter_to_points(ctx, geo, list_uses, &job));
    *data = QN_TAKE(block);
    return QN_OK;
}

qn_status qn_snapshot_adjacency(qn_context *ctx, const qn_snapshot *geo, qn_adjacency *adjacency)
{
    const int32_t *block, *vertex_prims;
    QN_TRY(qn_derive(ctx, geo, QN_DERIVED_POINT_VERTICES, build_point_vertices, &block));
    QN_TRY(qn_vertex_prims(ctx, geo, &vertex_prims));
    *adjacency = (qn_adjacency){block, block + geo->topology->point_count + 2, vertex_prims};
    return QN_OK;
}

int32_t qn_most_uses(const qn_adjacency *adjacency, int32_t point_count)
{
    int32_t most = 0;
    for (int32_t point = 0; point < point_count; point++)
        most = QN_MAX(most, adjacency->point_offsets[point + 1] - adjacency->point_offsets[point]);
    return most;
}
