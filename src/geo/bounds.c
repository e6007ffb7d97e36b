#include "geo/bounds.h"

#include "base/parallel.h"
#include "geo/instances.h"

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

typedef struct copies_job {
    qn_simd simd;
    const qn_instances *set;
    qn_box *boxes; /* per worker */
    atomic_int not_finite;
} copies_job;

/* Moves a few points at a time, just as making them real would. */
static void bound_copies(void *user, qn_chunk chunk)
{
    enum { AT_ONCE = 256 };
    copies_job *job = user;
    const qn_field *transforms = qn_copy_transforms(job->set->copies);
    int32_t count = job->set->source->topology->point_count;
    qn_box all = job->boxes[chunk.worker];
    for (int32_t copy = chunk.begin; copy < chunk.end; copy++) {
        qn_affine affine = qn_copy_affine(job->set->copies, transforms, copy);
        qn_motion motion = {
            .axes = {qn_vec3_of(affine.axes[0]), qn_vec3_of(affine.axes[1]), qn_vec3_of(affine.axes[2])},
            .origin = qn_vec3_of(affine.origin)};
        for (int32_t i = 0; i < count; i += AT_ONCE) {
            qn_vec3 moved[AT_ONCE];
            qn_box box;
            int32_t some = QN_MIN(count - i, AT_ONCE);
            QN_PICK(job->simd, qn_move_vectors)
            (&motion, QN_MEANING_POSITION, qn_positions(job->set->source) + i, moved, some);
            if (!QN_PICK(job->simd, qn_bound_points)(moved, some, &box))
                qn_note_lowest(&job->not_finite, copy);
            all = qn_box_union(all, box);
        }
    }
    job->boxes[chunk.worker] = all;
}

static qn_status add_set_bounds(qn_context *ctx, const qn_instances *set, qn_box *bounds)
{
    QN_ENTER(ctx);
    int32_t count = set->copies->topology->point_count, grain = 1 + GRAIN / (32 + set->source->topology->point_count);
    int32_t workers = qn_worker_count(ctx, count, grain);
    copies_job job = {.simd = ctx->def.simd, .set = set, .not_finite = INT32_MAX};
    QN_SCRATCH(ctx, job.boxes, workers);
    for (int32_t i = 0; i < workers; i++)
        job.boxes[i] = qn_box_empty();
    QN_TRY(qn_parallel_for(ctx, count, grain, bound_copies, &job));
    if (job.not_finite != INT32_MAX)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "a position in copy %d is not finite", (int32_t)job.not_finite);
    for (int32_t i = 0; i < workers; i++)
        *bounds = qn_box_union(*bounds, job.boxes[i]);
    for (int32_t axis = 0; axis < 3; axis++) { /* which of the two zeros was met first depends on the threads */
        bounds->min[axis] += 0.0F;
        bounds->max[axis] += 0.0F;
    }
    return QN_OK;
}

qn_status qn_snapshot_bounds(qn_context *ctx, const qn_snapshot *geo, qn_box *bounds)
{
    qn_box all;
    QN_TRY(own_bounds(ctx, geo, &all));
    for (int32_t i = 0; i < geo->instance_count; i++)
        QN_TRY(add_set_bounds(ctx, &geo->instances[i], &all));
    *bounds = all;
    return QN_OK;
}

/* The largest size of a coordinate in a column of vectors or matrices. */
static double reach_of(qn_context *ctx, const qn_column *column)
{
    enum { MOST_AT_ONCE = 1 << 28 };
    double reach = 0;
    size_t count = (size_t)column->count * (size_t)column->stride / sizeof(qn_vec3);
    for (size_t at = 0; at < count; at += MOST_AT_ONCE) {
        qn_box box;
        if (!QN_PICK(ctx->def.simd, qn_bound_points)((const qn_vec3 *)column->data + at,
                                                     (int32_t)QN_MIN(count - at, MOST_AT_ONCE), &box))
            return INFINITY;
        for (int32_t axis = 0; axis < 3; axis++)
            reach = fmax(reach, fmaxf(-box.min[axis], box.max[axis]));
    }
    return reach;
}

double qn_instances_reach(qn_context *ctx, const qn_instances *set)
{
    const qn_field *transforms = qn_copy_transforms(set->copies);
    double growth = transforms ? 3 * reach_of(ctx, transforms->values) : 1;
    double reach =
        reach_of(ctx, qn_position_column(set->copies)) + growth * reach_of(ctx, qn_position_column(set->source));
    return isnan(reach) ? INFINITY : reach;
}

double qn_snapshot_reach(qn_context *ctx, const qn_snapshot *geo)
{
    double reach = reach_of(ctx, qn_position_column(geo));
    for (int32_t i = 0; i < geo->instance_count; i++)
        reach = fmax(reach, qn_instances_reach(ctx, &geo->instances[i]));
    return reach;
}
