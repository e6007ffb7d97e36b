#include "spatial/batch.h"

#include "spatial/morton.h"

/* With fewer, sorting costs more than the misses that it saves. */
enum { FEWEST_SORTED = 2048 };

typedef struct places_job {
    const char *values;
    size_t stride;
    int32_t floats;
    atomic_int first_bad;
} places_job;

static void check_chunk(void *user, qn_chunk chunk)
{
    places_job *job = user;
    const places_job view = {.values = job->values, .stride = job->stride, .floats = job->floats};
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        const float *value = (const float *)(view.values + (size_t)i * view.stride);
        float poison = 0; /* zero times a number is zero, and times anything else is not a number */
        for (int32_t k = 0; k < view.floats; k++)
            poison += value[k] * 0;
        if (poison != 0) {
            qn_note_lowest(&job->first_bad, i);
            return;
        }
    }
}

qn_status qn_batch_check(qn_context *ctx, const char *what, const void *values, size_t stride, int32_t floats,
                         int32_t count)
{
    if (count < 0 || (count > 0 && !values))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the count of each %s is negative, or there is no array", what);
    QN_TRY(qn_check_count(ctx, count, "items"));
    places_job job = {values, stride, floats, INT32_MAX};
    QN_TRY(qn_parallel_for(ctx, count, 2 * QN_GRAIN, check_chunk, &job));
    if (job.first_bad != INT32_MAX)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "%s %d is not finite", what, (int32_t)job.first_bad);
    return QN_OK;
}

enum { SLICE = 4096 };

typedef struct order_job {
    qn_simd simd;
    const char *places;
    size_t stride;
    qn_morton_run run;
    qn_morton_scratch *rooms; /* per worker */
    int32_t *order;
} order_job;

static void seed_chunk(void *user, qn_chunk chunk)
{
    const order_job job = *(order_job *)user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        const float *place = (const float *)(job.places + (size_t)i * job.stride);
        job.run.seeds[i] = (qn_seed){{place[0] / 4, place[1] / 4, place[2] / 4}, i};
    }
}

static void sort_slice(void *user, qn_chunk chunk)
{
    const order_job job = *(order_job *)user;
    qn_morton_run slice = {job.run.seeds + chunk.begin, job.run.codes + chunk.begin, chunk.end - chunk.begin,
                           job.run.item_mask};
    QN_PICK(job.simd, qn_morton_sort_few)(slice, job.rooms[chunk.worker]);
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        job.order[i] = job.run.seeds[i].tag;
}

/* Lists the cells of a sorted part that fill a whole slice, and returns the new end of the list. */
static qn_range *list_crowds(const uint16_t *codes, qn_range part, qn_range *crowds)
{
    if (codes[part.begin] == codes[part.end - 1])
        return crowds; /* no grid tells them apart */
    for (int32_t at = part.begin; at + SLICE < part.end;) {
        qn_range cell = {at, at + SLICE};
        if (codes[at] == codes[cell.end]) {
            while (cell.begin > part.begin && codes[cell.begin - 1] == codes[at])
                cell.begin--;
            while (cell.end < part.end && codes[cell.end] == codes[at])
                cell.end++;
            *crowds++ = cell;
        }
        at = cell.end;
    }
    return crowds;
}

/* One far place would leave all the others in one cell, so a crowded cell is sorted again over its own bounds. */
static qn_status sort_coarsely(qn_context *ctx, qn_morton_run *all)
{
    qn_seed *spare = all->seeds;
    qn_range *crowds;
    QN_SCRATCH(ctx, crowds, all->count / SLICE);
    QN_SCRATCH(ctx, all->seeds, all->count);
    qn_morton_run run = {spare, all->codes, all->count, all->item_mask};
    QN_TRY(QN_PICK(ctx->def.simd, qn_morton_sort_many)(ctx, run, all->seeds));
    for (qn_range *top = list_crowds(all->codes, (qn_range){0, all->count}, crowds); top > crowds;) {
        qn_range part = *--top;
        run = (qn_morton_run){spare, all->codes + part.begin, part.end - part.begin, all->item_mask};
        qn_parallel_copy(ctx, spare, all->seeds + part.begin, (size_t)run.count * sizeof *spare);
        QN_TRY(QN_PICK(ctx->def.simd, qn_morton_sort_many)(ctx, run, all->seeds + part.begin));
        top = list_crowds(all->codes, part, top);
    }
    return QN_OK;
}

/* A coarse sort of everything, and then a fine one of each slice of that. */
qn_status qn_batch_order(qn_context *ctx, const void *places, size_t stride, int32_t count, const int32_t **order)
{
    *order = NULL;
    if (count < FEWEST_SORTED)
        return QN_OK;
    order_job job = {.simd = ctx->def.simd,
                     .places = places,
                     .stride = stride,
                     .run = {.count = count, .item_mask = qn_item_mask(count)}};
    QN_SCRATCH(ctx, job.order, count);

    QN_SCRATCH_SCOPE(ctx);
    int32_t workers = qn_worker_count(ctx, count, SLICE);
    QN_SCRATCH(ctx, job.run.seeds, count);
    QN_SCRATCH(ctx, job.run.codes, count);
    QN_SCRATCH(ctx, job.rooms, workers);
    for (qn_morton_scratch *room = job.rooms; room < job.rooms + workers; room++) {
        QN_SCRATCH(ctx, room->seeds, SLICE);
        QN_SCRATCH(ctx, room->places, SLICE);
        QN_SCRATCH(ctx, room->cells, 1 << QN_MORTON_BITS);
    }
    QN_TRY(qn_parallel_for(ctx, count, 2 * QN_GRAIN, seed_chunk, &job));
    if (count > SLICE)
        QN_TRY(sort_coarsely(ctx, &job.run));
    QN_TRY(qn_parallel_for(ctx, count, SLICE, sort_slice, &job));
    *order = job.order;
    return QN_OK;
}

qn_status qn_batch_check_answers(qn_context *ctx, const void *answers, int32_t count)
{
    return count > 0 && !answers ? qn_fail(ctx, QN_ERROR_ARGUMENT, "there is no array for the answers") : QN_OK;
}

qn_status qn_batch_spheres(qn_context *ctx, const qn_sphere *spheres, int32_t count, const int32_t **order)
{
    QN_TRY(qn_batch_check(ctx, "sphere", spheres, sizeof *spheres, 4, count));
    for (int32_t i = 0; i < count; i++)
        if (spheres[i].radius < 0)
            return qn_fail(ctx, QN_ERROR_ARGUMENT, "sphere %d has a negative radius", i);
    return qn_batch_order(ctx, spheres, sizeof *spheres, count, order);
}

qn_status qn_batch_points(qn_context *ctx, const float *points, int32_t count, float max_distance,
                          const int32_t **order)
{
    if (!(max_distance >= 0))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "max_distance must be zero or more");
    QN_TRY(qn_batch_check(ctx, "point", points, sizeof(qn_vec3), 3, count));
    return qn_batch_order(ctx, points, sizeof(qn_vec3), count, order);
}
