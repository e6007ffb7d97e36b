/* The public calls for inside or outside. */
#include "spatial/batch.h"
#include "spatial/ray.h"

enum { POINT_GRAIN = 256, POINTS_AHEAD = 4 };

qn_status qn_bvh_contains(const qn_bvh *bvh, const float point[3], int32_t *inside)
{
    QN_STANDARD_FLOATS;
    if (!qn_is_place(point))
        return QN_ERROR_ARGUMENT;
    *inside = QN_PICK(bvh->simd, qn_is_inside)(bvh, point);
    return QN_OK;
}

typedef struct inside_job {
    const qn_bvh *bvh;
    const float *points;
    const int32_t *order;
    uint8_t *inside;
} inside_job;

static void inside_chunk(void *user, qn_chunk chunk)
{
    const inside_job *job = user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        size_t point = (size_t)(job->order ? job->order[i] : i);
        if (job->order)
            __builtin_prefetch(job->points + 3 * (size_t)job->order[QN_MIN(i + POINTS_AHEAD, chunk.end - 1)]);
        job->inside[point] = QN_PICK(job->bvh->simd, qn_is_inside)(job->bvh, job->points + 3 * point);
    }
}

qn_status qn_bvh_contains_many(qn_context *ctx, const qn_bvh *bvh, const float *points, int32_t count, uint8_t *inside)
{
    QN_ENTER(ctx);
    inside_job job = {.bvh = bvh, .points = points};
    job.inside = inside;
    QN_TRY(qn_batch_check_answers(ctx, inside, count));
    QN_TRY(qn_batch_points(ctx, points, count, 0, &job.order));
    return qn_parallel_for(ctx, count, POINT_GRAIN, inside_chunk, &job);
}
