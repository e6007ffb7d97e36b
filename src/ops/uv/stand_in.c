#include "ops/uv/stand_in.h"

#include "base/random.h"
#include "geo/faces.h"
#include "geo/scattered.h"
#include "spatial/batch.h"

typedef struct copy_job {
    const qn_pelt *pelt;
    qn_pelt copy;
    qn_vec3 *places;      /* per primitive of the pelt */
    const int32_t *order; /* per primitive of the copy, the pelt's */
} copy_job;

static bool is_jumbled(const qn_topology *t)
{
    enum { SAMPLES = 16 };
    int32_t scattered = 0;
    for (int32_t i = 0; i < SAMPLES; i++)
        scattered +=
            qn_is_scattered(t->vertex_points, (qn_range){qn_spread_sample(i, t->vertex_count), t->vertex_count});
    return scattered > SAMPLES / 3;
}

static void place_prims(void *user, qn_chunk chunk)
{
    const copy_job job = *(copy_job *)user;
    const qn_topology *t = job.pelt->geo->topology;
    const qn_vec3 *positions = qn_positions(job.pelt->geo);
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        qn_range face = qn_prim_vertices(t, prim);
        job.places[prim] = face.begin < face.end ? positions[t->vertex_points[face.begin]] : (qn_vec3){0};
    }
}

static void size_prims(void *user, qn_chunk chunk)
{
    const copy_job job = *(copy_job *)user;
    const qn_topology *from = job.pelt->geo->topology, *to = job.copy.geo->topology;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        int32_t source = job.order[prim];
        to->offsets[prim] = from->offsets[source + 1] - from->offsets[source];
        if (to->open)
            to->open[prim] = from->open[source];
        job.copy.chosen[prim] = job.pelt->chosen[source];
    }
}

static void copy_vertices(void *user, qn_chunk chunk)
{
    const copy_job job = *(copy_job *)user;
    const qn_topology *from = job.pelt->geo->topology, *to = job.copy.geo->topology;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        for (int32_t v = to->offsets[prim], source = from->offsets[job.order[prim]]; v < to->offsets[prim + 1]; v++) {
            if (job.copy.seams)
                job.copy.seams[v] = job.pelt->seams[source];
            to->vertex_points[v] = from->vertex_points[source++];
        }
    }
}

/* In the order of first use, and then those that nothing uses. */
static qn_status copy_points(qn_context *ctx, const qn_snapshot *from, const qn_snapshot *to)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = to->topology;
    int32_t *numbers, count = 0;
    QN_SCRATCH(ctx, numbers, t->point_count);
    memset(numbers, -1, (size_t)t->point_count * sizeof *numbers);
    for (int32_t v = 0; v < t->vertex_count; v++) {
        __builtin_prefetch(numbers + t->vertex_points[QN_MIN(v + QN_FETCH_LEAD, t->vertex_count - 1)]);
        int32_t *number = &numbers[t->vertex_points[v]];
        t->vertex_points[v] = *number = *number < 0 ? count++ : *number;
    }
    for (int32_t point = 0; point < t->point_count; point++)
        qn_positions(to)[numbers[point] < 0 ? count++ : numbers[point]] = qn_positions(from)[point];
    return qn_check_budget(ctx);
}

static void return_uvs(void *user, qn_chunk chunk)
{
    const copy_job job = *(copy_job *)user;
    const qn_topology *t = job.copy.geo->topology;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        if (!job.copy.chosen[prim] || qn_prim_triangle_count(t, prim) == 0)
            continue;
        for (int32_t v = t->offsets[prim], to = job.pelt->geo->topology->offsets[job.order[prim]];
             v < t->offsets[prim + 1]; v++)
            *qn_uv_at(job.pelt->uvs, to++) = *qn_uv_at(job.copy.uvs, v);
    }
}

/* Leaves the order null if the primitives may stay as they are. */
static qn_status find_order(qn_context *ctx, copy_job *job)
{
    const qn_topology *t = job->pelt->geo->topology;
    if (!is_jumbled(t))
        return QN_OK;
    QN_OWNED qn_vec3 *places = NULL;
    QN_NEW(ctx, places, t->prim_count);
    job->places = places;
    QN_TRY(qn_parallel_for(ctx, t->prim_count, QN_GRAIN, place_prims, job));
    return qn_batch_order(ctx, places, sizeof *places, t->prim_count, &job->order);
}

qn_status qn_unwrap_in_good_order(qn_context *ctx, const qn_pelt *pelt, qn_unwrapper *unwrap, const void *job)
{
    QN_SCRATCH_SCOPE(ctx);
    copy_job copying = {.pelt = pelt, .copy.uvs.components = 2};
    QN_TRY(find_order(ctx, &copying));
    if (!copying.order)
        return unwrap(ctx, job, pelt);

    const qn_topology *t = pelt->geo->topology;
    QN_OWNED qn_snapshot *geo = NULL;
    QN_TRY(qn_snapshot_alloc(ctx, t->point_count, t->vertex_count, t->prim_count, &geo));
    copying.copy.geo = geo;
    if (t->open)
        QN_NEW(ctx, geo->topology->open, t->prim_count);
    if (pelt->seams)
        QN_SCRATCH(ctx, copying.copy.seams, t->vertex_count);
    QN_SCRATCH(ctx, copying.copy.chosen, t->prim_count);
    QN_SCRATCH(ctx, copying.copy.uvs.values, 2 * (size_t)t->vertex_count);
    QN_TRY(qn_parallel_for(ctx, t->prim_count, QN_GRAIN, size_prims, &copying));
    qn_prefix_sum(geo->topology->offsets, t->prim_count);
    QN_TRY(qn_parallel_for(ctx, t->prim_count, QN_GRAIN, copy_vertices, &copying));
    QN_TRY(copy_points(ctx, pelt->geo, geo));
    QN_TRY(unwrap(ctx, job, &copying.copy));
    return qn_parallel_for(ctx, t->prim_count, QN_GRAIN, return_uvs, &copying);
}
