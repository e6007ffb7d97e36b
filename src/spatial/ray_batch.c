/* The public calls for many rays. Runs of rays that keep together are cast as packets, where they stand. The rest are
 * sorted by where they are heading, so that one after another finds its part of the tree in the cache. */
#include "spatial/batch.h"
#include "spatial/ray.h"

enum {
    RAY_GRAIN = 32 * QN_PACKET_RAYS,
    CACHED_ITEMS = 1 << 16, /* a tree this small stays in the cache whatever the order */
};

typedef struct rays_job {
    qn_ray_batch batch;
    bool tries_packets;
    int32_t *strays; /* the rays that no packet took: each chunk's at its beginning, until they are closed up */
    int32_t *counts; /* of strays, per chunk */
    int32_t stray_count;
    qn_vec3 *places; /* per stray */
    const int32_t *order;
    qn_ray_stack *stacks; /* QN_FLIGHTS per worker */
    atomic_int first_bad;
} rays_job;

static void sift_chunk(void *user, qn_chunk chunk)
{
    rays_job *job = user;
    int32_t *strays = job->strays + chunk.begin, count = 0;
    for (int32_t first = chunk.begin, end; first < chunk.end; first = end) {
        end = first + QN_MIN(QN_PACKET_RAYS, chunk.end - first);
        if (job->tries_packets && end - first == QN_PACKET_RAYS &&
            QN_PICK(job->batch.bvh->simd, qn_cast_packet)(&job->batch, first))
            continue;
        for (int32_t ray = first; ray < end; ray++) {
            if (qn_ray_fault(&job->batch.rays[ray]))
                qn_note_lowest(&job->first_bad, ray);
            strays[count++] = ray;
        }
    }
    job->counts[chunk.index] = count;
}

/* Casts the packets, if the job tries any, and checks and lists the other rays. */
static qn_status sift(qn_context *ctx, rays_job *job, int32_t count)
{
    if (count < 0 || (count > 0 && !job->batch.rays))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the count of rays is negative, or there is no array");
    QN_TRY(qn_check_count(ctx, count, "rays"));
    int32_t chunks = qn_chunk_count(count, RAY_GRAIN);
    QN_SCRATCH(ctx, job->strays, count);
    QN_SCRATCH(ctx, job->counts, chunks);
    job->first_bad = INT32_MAX;
    QN_TRY(qn_parallel_for(ctx, count, RAY_GRAIN, sift_chunk, job));
    int32_t bad = job->first_bad;
    if (bad != INT32_MAX)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "ray %d: %s", bad, qn_ray_fault(&job->batch.rays[bad]));
    for (int32_t i = 0; i < chunks; i++) {
        memmove(job->strays + job->stray_count, job->strays + (size_t)i * RAY_GRAIN,
                (size_t)job->counts[i] * sizeof *job->strays);
        job->stray_count += job->counts[i];
    }
    return QN_OK;
}

/* A guess at where a ray's work is: where it enters the tree's bounds or, if it has no limit, a quarter of the way
 * through them. It is always within them. */
static qn_f4 likely_place(const qn_ray *ray, qn_f4 low, qn_f4 high)
{
    qn_f4 origin = qn_f4_load(ray->origin), direction = qn_f4_load(ray->direction), rate = 1 / direction;
    qn_f4 to_low = (low - origin) * rate, to_high = (high - origin) * rate;
    qn_f4 entries = qn_f4_max(qn_f4_min(to_low, to_high), qn_f4_splat(0)), exits = qn_f4_max(to_low, to_high);
    float entry = QN_MAX(QN_MAX(entries[0], entries[1]), entries[2]),
          exit = QN_MIN(QN_MIN(exits[0], exits[1]), exits[2]);
    float steps = ray->max_distance > 0 ? entry : 0.75F * entry + 0.25F * exit;
    return qn_f4_min(qn_f4_max(origin + direction * steps, low), high);
}

static void place_chunk(void *user, qn_chunk chunk)
{
    const rays_job *job = user;
    const qn_box *b = &job->batch.bvh->bounds;
    qn_f4 low = {b->min[0], b->min[1], b->min[2]}, high = {b->max[0], b->max[1], b->max[2]};
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        qn_f4 place = likely_place(&job->batch.rays[job->strays[i]], low, high);
        memcpy(&job->places[i], &place, sizeof *job->places);
    }
}

static qn_status order_strays(qn_context *ctx, rays_job *job)
{
    if (job->batch.bvh->hierarchy->item_count <= CACHED_ITEMS)
        return QN_OK;
    QN_SCRATCH(ctx, job->places, job->stray_count);
    QN_TRY(qn_parallel_for(ctx, job->stray_count, QN_GRAIN, place_chunk, job));
    return qn_batch_order(ctx, job->places, sizeof *job->places, job->stray_count, &job->order);
}

static void cast_chunk(void *user, qn_chunk chunk)
{
    const rays_job *job = user;
    const qn_ray_batch *batch = &job->batch;
    int32_t numbers[RAY_GRAIN], count = chunk.end - chunk.begin;
    for (int32_t i = 0; i < count; i++)
        numbers[i] = job->strays[job->order ? job->order[chunk.begin + i] : chunk.begin + i];
    if (!batch->bvh->holds_boxes) {
        QN_PICK(batch->bvh->simd, qn_cast_in_turns)
        (batch, numbers, count, job->stacks + (size_t)chunk.worker * QN_FLIGHTS);
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        qn_ray_answers all = batch->answers;
        qn_ray_answers one = {all.hits ? all.hits + numbers[i] : NULL, all.flags ? all.flags + numbers[i] : NULL};
        QN_PICK(batch->bvh->simd, qn_cast_one)(batch->bvh, &batch->rays[numbers[i]], one);
    }
}

static qn_status cast(qn_context *ctx, qn_ray_batch batch, int32_t count)
{
    QN_ENTER(ctx);
    QN_TRY(qn_batch_check_answers(ctx, batch.answers.hits ? (void *)batch.answers.hits : batch.answers.flags, count));
    qn_bvh view;
    batch.bvh = qn_bvh_for_best(batch.bvh, &view);
    rays_job job = {.batch = batch, .tries_packets = !batch.bvh->holds_boxes};
    QN_TRY(sift(ctx, &job, count));
    QN_TRY(order_strays(ctx, &job));
    QN_SCRATCH(ctx, job.stacks, QN_FLIGHTS * qn_worker_count(ctx, job.stray_count, RAY_GRAIN));
    return qn_parallel_for(ctx, job.stray_count, RAY_GRAIN, cast_chunk, &job);
}

qn_status qn_bvh_raycast_many(qn_context *ctx, const qn_bvh *bvh, const qn_ray *rays, int32_t count, qn_hit *hits)
{
    return cast(ctx, (qn_ray_batch){bvh, rays, {.hits = hits}}, count);
}

qn_status qn_bvh_raycast_any_many(qn_context *ctx, const qn_bvh *bvh, const qn_ray *rays, int32_t count, uint8_t *hits)
{
    return cast(ctx, (qn_ray_batch){bvh, rays, {.flags = hits}}, count);
}

static int32_t list_hits(const void *user, int32_t ray, void *items, int32_t capacity)
{
    const qn_ray_batch *batch = user;
    return QN_PICK(batch->bvh->simd, qn_cast_through)(batch->bvh, &batch->rays[ray], items, capacity);
}

static int32_t list_candidates(const void *user, int32_t ray, void *items, int32_t capacity)
{
    const qn_ray_batch *batch = user;
    qn_found found = {.items = items, .capacity = capacity};
    qn_gatherer gatherer = {.found = &found};
    QN_PICK(batch->bvh->simd, qn_gather_along)(batch->bvh, &batch->rays[ray], &gatherer);
    (void)qn_gather_finish(&gatherer);
    return found.count;
}

/* Without packets every ray is a stray, so the order of the strays is that of the rays. */
static qn_status list(qn_context *ctx, qn_ray_batch batch, int32_t count, size_t item_size, qn_list_query *query,
                      qn_lists **lists)
{
    QN_ENTER(ctx);
    rays_job job = {.batch = batch};
    QN_TRY(sift(ctx, &job, count));
    QN_TRY(order_strays(ctx, &job));
    return qn_batch_lists(ctx, count, job.order, item_size, query, &batch, lists);
}

qn_status qn_bvh_raycast_all_many(qn_context *ctx, const qn_bvh *bvh, const qn_ray *rays, int32_t count,
                                  qn_lists **lists)
{
    return list(ctx, (qn_ray_batch){.bvh = bvh, .rays = rays}, count, sizeof(qn_hit), list_hits, lists);
}

qn_status qn_bvh_ray_candidates_many(qn_context *ctx, const qn_bvh *bvh, const qn_ray *rays, int32_t count,
                                     qn_lists **lists)
{
    return list(ctx, (qn_ray_batch){.bvh = bvh, .rays = rays}, count, sizeof(int32_t), list_candidates, lists);
}
