/* How often one solid winds round each point of the other. Faces that nothing touches share their answer, so a ray is
 * cast for each connected set of them, and none from outside the other's bounds. */
#include "base/simd.h"
#include "geo/connected.h"
#include "geo/members.h"
#include "ops/boolean/boolean.h"

typedef struct winding_job {
    const qn_boolean *b;
    int32_t side;
    uint8_t *within;   /* per point, whether it is in the other's bounds */
    uint8_t *doubtful; /* per primitive */
    qn_vec3 *places;
    const qn_lists *ahead;
    int32_t *answers;
} winding_job;

static void mark_within(void *user, qn_chunk chunk)
{
    const winding_job job = *(const winding_job *)user;
    const qn_vec3 *positions = job.b->solids[job.side].positions;
    const qn_box *bounds = &job.b->solids[1 - job.side].tree.bounds;
    const qn_f4 low = {bounds->min[0], bounds->min[1], bounds->min[2]};
    const qn_f4 high = {bounds->max[0], bounds->max[1], bounds->max[2]};
    for (int32_t point = chunk.begin; point < chunk.end; point++) {
        qn_f4 p = qn_f4_load(&positions[point]);
        job.within[point] = (qn_i4_bits((p >= low) & (p <= high)) & 7) == 7;
    }
    memset(job.b->windings[job.side] + chunk.begin, 0, (size_t)(chunk.end - chunk.begin) * sizeof(int32_t));
}

static void mark_doubtful(void *user, qn_chunk chunk)
{
    const winding_job job = *(const winding_job *)user;
    const qn_topology t = *job.b->solids[job.side].topology;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        job.doubtful[prim] = job.within[t.vertex_points[t.offsets[prim]]];
}

static void count_crossings(void *user, qn_chunk chunk)
{
    const winding_job *job = user;
    const int32_t *triangles = job->ahead->items;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        job->answers[i] = 0;
        for (int32_t k = job->ahead->offsets[i]; k < job->ahead->offsets[i + 1]; k++)
            job->answers[i] +=
                qn_winding_share(&job->b->solids[1 - job->side], triangles[k], job->places[i], job->side ? 1 : -1);
    }
}

/* Writes the number of each point's ray, counting from 1, in the place of its winding number. */
static qn_status aim_rays(qn_context *ctx, winding_job *job, const qn_column *within, int32_t *count)
{
    const qn_operand *own = &job->b->solids[job->side];
    int32_t *rays = job->b->windings[job->side], *parents;
    QN_SCRATCH(ctx, job->places, qn_runs_total(within));
    QN_SCRATCH(ctx, parents, own->topology->point_count);
    QN_TRY(qn_join_points(ctx, own->topology, job->doubtful, parents));
    for (const qn_range *run = within->data, *end = run + within->count; run < end; run++) {
        for (int32_t point = run->begin; point < run->end; point++) {
            if (parents[point] == point)
                job->places[(*count)++] = own->positions[point];
            /* A parent is lower, so it is done; if it is out of bounds, the whole set is outside. */
            rays[point] = parents[point] == point ? *count : rays[parents[point]];
        }
    }
    return QN_OK;
}

qn_status qn_find_windings(qn_context *ctx, qn_boolean *b, int32_t side)
{
    const qn_topology *t = b->solids[side].topology;
    winding_job job = {.b = b, .side = side};
    QN_SCRATCH(ctx, b->windings[side], t->point_count);
    QN_SCRATCH_SCOPE(ctx);
    QN_SCRATCH(ctx, job.within, t->point_count);
    QN_SCRATCH(ctx, job.doubtful, t->prim_count);
    QN_TRY(qn_parallel_for(ctx, t->point_count, 4 * QN_GRAIN, mark_within, &job));
    QN_TRY(qn_parallel_for(ctx, t->prim_count, 4 * QN_GRAIN, mark_doubtful, &job));
    for (const qn_touched_face *face = b->faces; face < b->faces + b->face_count; face++)
        if (face->side == side)
            job.doubtful[face->prim] = 0;
    QN_TRY(qn_runs_from_mask(ctx, job.within, t->point_count, &b->near_points[side]));
    QN_TRY(qn_runs_from_mask(ctx, job.doubtful, t->prim_count, &b->near_prims[side]));

    int32_t count = 0, *windings = b->windings[side];
    QN_OWNED qn_lists *ahead = NULL;
    QN_TRY(aim_rays(ctx, &job, b->near_points[side], &count));
    QN_TRY(qn_triangles_ahead(ctx, &b->solids[1 - side].tree, job.places, count, &ahead));
    job.ahead = ahead;
    QN_SCRATCH(ctx, job.answers, count);
    QN_TRY(qn_parallel_for(ctx, count, 256, count_crossings, &job));
    for (const qn_range *run = b->near_points[side]->data, *end = run + b->near_points[side]->count; run < end; run++)
        for (int32_t point = run->begin; point < run->end; point++)
            windings[point] = windings[point] ? job.answers[windings[point] - 1] : 0;
    return QN_OK;
}
