#include "geo/bounds.h"

#include "base/parallel.h"
#include "geo/snapshot.h"

enum { GRAIN = 4 * QN_GRAIN };

typedef struct bounds_job {
    qn_simd simd;
    const qn_vec3 *points;
    qn_box *boxes; /* per chunk */
    atomic_int not_finite;
} bounds_job;

static void bound_chunk(void *user, qn_chunk chunk)
{
    bounds_job *job = user;
    if (QN_PICK(job->simd, qn_bound_points)(job->points + chunk.begin, chunk.end - chunk.begin,
                                            &job->boxes[chunk.index]))
        return;
    int32_t point = chunk.begin;
    while (qn_vec3_is_finite(job->points[point]))
        point++;
    qn_note_lowest(&job->not_finite, point);
}

static qn_status own_bounds(qn_context *ctx, const qn_snapshot *geo, qn_box *bounds)
{
    QN_ENTER(ctx);
    int32_t count = geo->topology->point_count, chunks = qn_chunk_count(count, GRAIN);
    bounds_job job = {.simd = ctx->def.simd, .points = qn_positions(geo), .not_finite = INT32_MAX};
    QN_SCRATCH(ctx, job.boxes, chunks);
    QN_TRY(qn_parallel_for(ctx, count, GRAIN, bound_chunk, &job));
    if (job.not_finite != INT32_MAX)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "the position of point %d is not finite", (int32_t)job.not_finite);
    *bounds = qn_box_empty();
    for (int32_t i = 0; i < chunks; i++)
        *bounds = qn_box_union(*bounds, job.boxes[i]);
    return QN_OK;
}

qn_status qn_require_finite(qn_context *ctx, const qn_snapshot *geo)
{
    qn_box bounds;
    return own_bounds(ctx, geo, &bounds);
}

qn_status qn_snapshot_bounds(qn_context *ctx, const qn_snapshot *geo, qn_box *bounds)
{
    QN_TRY(qn_snapshot_expanded(ctx, geo, &geo));
    return own_bounds(ctx, geo, bounds);
}
