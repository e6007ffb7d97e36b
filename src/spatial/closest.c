#include "spatial/closest.h"

#include "base/random.h"
#include "spatial/batch.h"
#include "spatial/scout.h"

enum { QUERIES_PER_CHUNK = QN_MOST_SCOUTS, QUERIES_AHEAD = 4, FEWEST_SCOUTED_ITEMS = 1 << 17 };
enum { QUERIES_PER_SAMPLE = 128, MOST_SAMPLES = 64 };

qn_status qn_bvh_closest(const qn_bvh *bvh, const float point[3], float max_distance, qn_hit *hit)
{
    QN_STANDARD_FLOATS;
    qn_vec3 place = {point[0], point[1], point[2]};
    if (!qn_vec3_is_finite(place) || !(max_distance >= 0))
        return QN_ERROR_ARGUMENT;
    QN_PICK(bvh->simd, qn_bvh_closest_place)(&(qn_closest_series){bvh, .left_out = -1}, place, max_distance, hit);
    return QN_OK;
}

typedef struct closest_job {
    const qn_context *ctx;
    const qn_bvh *bvh;
    const qn_node_discs *discs;
    const qn_vec3 *points;
    const int32_t *order;
    qn_hit *hits;
    int32_t count;
    float max_distance;
} closest_job;

static void scout_chunk(const closest_job *job, qn_chunk chunk)
{
    qn_vec3 places[QUERIES_PER_CHUNK] = {0};
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        places[i - chunk.begin] = job->points[job->order ? job->order[i] : i];
    QN_PICK(job->bvh->simd, qn_bvh_send_scouts)(job->bvh, places, chunk.end - chunk.begin);
}

static void closest_chunk(void *user, qn_chunk chunk)
{
    const closest_job job = *(const closest_job *)user;
    /* Even in order, queries that are few for the tree each come to leaves of their own. */
    if (job.bvh->hierarchy->item_count > QN_MAX(FEWEST_SCOUTED_ITEMS, (int64_t)QN_LEAF_ITEMS * job.count))
        scout_chunk(&job, chunk);
    qn_closest_series series = {job.bvh, .left_out = -1, .discs = job.discs};
    /* One query can be long: from the middle of a sphere it looks at all of it. */
    for (int32_t i = chunk.begin; i < chunk.end && qn_stop_reason(job.ctx) == QN_OK; i++) {
        int32_t query = job.order ? job.order[i] : i;
        if (job.order && i + QUERIES_AHEAD < job.count) {
            __builtin_prefetch(job.points + job.order[i + QUERIES_AHEAD]);
            qn_prefetch(job.hits + job.order[i + QUERIES_AHEAD], 2);
        }
        QN_PICK(job.bvh->simd, qn_bvh_closest_place)(&series, job.points[query], job.max_distance, &job.hits[query]);
    }
}

/* The steps that all queries would take, going by a few. */
static double likely_steps(const closest_job *job, const qn_node_discs *discs)
{
    int32_t samples = QN_MIN(job->count / QUERIES_PER_SAMPLE, MOST_SAMPLES);
    qn_closest_series series = {job->bvh, .left_out = -1, .discs = discs};
    for (int32_t i = 0; i < samples && qn_stop_reason(job->ctx) == QN_OK; i++) {
        qn_vec3 point = job->points[qn_spread_sample(i + 1, job->count)];
        QN_PICK(job->bvh->simd, qn_bvh_closest_place)(&series, point, job->max_distance, &(qn_hit){0});
    }
    return (double)series.steps * job->count / QN_MAX(samples, 1);
}

/* Fits discs if they may save more than they cost, and keeps them if they do: a tangle has no use for them. */
static qn_status try_discs(qn_context *ctx, closest_job *job)
{
    const qn_bvh *bvh = job->bvh;
    double steps = likely_steps(job, NULL);
    if (!qn_discs_may_pay(bvh, qn_needless_steps(steps, job->count)))
        return QN_OK;
    qn_node_discs *discs;
    QN_SCRATCH(ctx, discs, bvh->hierarchy->node_count);
    QN_TRY(QN_PICK(bvh->simd, qn_bvh_fit_discs)(ctx, bvh, discs));
    job->discs = likely_steps(job, discs) < 0.75 * steps ? discs : NULL;
    return QN_OK;
}

qn_status qn_bvh_closest_many(qn_context *ctx, const qn_bvh *bvh, const float *points, int32_t count,
                              float max_distance, qn_hit *hits)
{
    QN_ENTER(ctx);
    closest_job job = {
        ctx, bvh, .points = (const qn_vec3 *)points, .hits = hits, .count = count, .max_distance = max_distance};
    QN_TRY(qn_batch_check_answers(ctx, hits, count));
    QN_TRY(qn_batch_points(ctx, points, count, max_distance, &job.order));
    QN_TRY(try_discs(ctx, &job));
    QN_TRY(qn_parallel_for(ctx, count, QUERIES_PER_CHUNK, closest_chunk, &job));
    return qn_check_budget(ctx);
}
