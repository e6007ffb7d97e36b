/* How often one solid winds round each point of the other. Faces that nothing touches share their answer, so a ray is
 * cast for each connected set of them, and none from outside the other's bounds. */
#include "base/random.h"
#include "base/simd.h"
#include "geo/connected.h"
#include "geo/members.h"
#include "ops/boolean/boolean.h"
#include "spatial/overlap.h"

enum { BLOCK = 1024, SAMPLES = 64 };

typedef struct winding_job {
    const qn_boolean *b;
    int32_t side;
    uint8_t *within;         /* per point, whether it is in the other's bounds */
    uint8_t *doubtful;       /* per primitive */
    uint8_t *near_blocks[2]; /* of points and of primitives, whether any may be in those bounds */
    qn_vec3 *places;
    int32_t axis; /* of the rays from them */
    const qn_lists *ahead;
    int32_t *answers;
} winding_job;

static void mark_leaves(const winding_job *job, int32_t node, uint32_t lanes)
{
    const qn_operand *own = &job->b->solids[job->side];
    const qn_hierarchy *h = own->tree.hierarchy;
    for (; lanes; lanes &= lanes - 1) {
        qn_link link = h->links[node].to[__builtin_ctz(lanes)];
        const qn_range slots = link < 0 ? qn_leaf_slots(link) : (qn_range){0};
        for (int32_t slot = slots.begin; slot < slots.end; slot++) {
            for (int32_t i = 0; i < 3; i++)
                qn_mark(job->near_blocks[0], own->tree.slot_points[3 * (size_t)slot + (size_t)i] / BLOCK, 1);
            qn_mark(job->near_blocks[1], own->prims[h->items[slot]] / BLOCK, 1);
        }
    }
}

/* A chunk is the trunk, or a bough, which is left at once if its first node is not near. */
static void mark_near_blocks(void *user, qn_chunk chunk)
{
    const winding_job *job = user;
    const qn_bvh *tree = &job->b->solids[job->side].tree;
    const int32_t *boughs = tree->hierarchy->boughs;
    for (int32_t first = chunk.index ? boughs[chunk.index - 1] : 0, node = first; node < boughs[chunk.index]; node++) {
        uint32_t lanes = qn_box8_touching(&tree->boxes[node], &job->b->solids[1 - job->side].tree.bounds);
        if (node == first && !lanes)
            return;
        mark_leaves(job, node, lanes & qn_used_branches(tree, node));
    }
}

/* Moves to the next run of near blocks, as elements of the chunk. Start with an empty one at its beginning. */
static bool next_near(const uint8_t *near_blocks, qn_chunk chunk, qn_range *run)
{
    qn_range blocks = {.end = qn_chunk_count(run->end, BLOCK)};
    bool any = qn_next_run(near_blocks, 1, qn_chunk_count(chunk.end, BLOCK), &blocks);
    *run = (qn_range){blocks.begin * BLOCK, QN_MIN(blocks.end * BLOCK, chunk.end)};
    return any;
}

static void mark_within(void *user, qn_chunk chunk)
{
    const winding_job job = *(const winding_job *)user;
    const qn_vec3 *positions = job.b->solids[job.side].positions;
    const qn_box *bounds = &job.b->solids[1 - job.side].tree.bounds;
    const qn_f4 low = {bounds->min[0], bounds->min[1], bounds->min[2]};
    const qn_f4 high = {bounds->max[0], bounds->max[1], bounds->max[2]};
    memset(job.within + chunk.begin, 0, (size_t)(chunk.end - chunk.begin));
    memset(job.b->windings[job.side] + chunk.begin, 0, (size_t)(chunk.end - chunk.begin) * sizeof(int32_t));
    for (qn_range run = {.end = chunk.begin}; next_near(job.near_blocks[0], chunk, &run);) {
        for (int32_t point = run.begin; point < run.end; point++) {
            qn_f4 p = qn_f4_load(&positions[point]);
            job.within[point] = (qn_i4_bits((p >= low) & (p <= high)) & 7) == 7;
        }
    }
}

static void mark_doubtful(void *user, qn_chunk chunk)
{
    const winding_job job = *(const winding_job *)user;
    const qn_topology t = *job.b->solids[job.side].topology;
    memset(job.doubtful + chunk.begin, 0, (size_t)(chunk.end - chunk.begin));
    for (qn_range run = {.end = chunk.begin}; next_near(job.near_blocks[1], chunk, &run);)
        for (int32_t prim = run.begin; prim < run.end; prim++)
            job.doubtful[prim] = job.within[t.vertex_points[t.offsets[prim]]];
}

/* The tree is quicker than a pass over everything only if the other solid is much the smaller. */
static qn_status find_near_blocks(qn_context *ctx, winding_job *job)
{
    const qn_operand *own = &job->b->solids[job->side];
    const qn_box *bounds = &own->tree.bounds, *other = &job->b->solids[1 - job->side].tree.bounds;
    bool is_small = false;
    for (int32_t axis = 0; axis < 3; axis++)
        is_small |= QN_MIN(bounds->max[axis], other->max[axis]) - QN_MAX(bounds->min[axis], other->min[axis]) <
                    (bounds->max[axis] - bounds->min[axis]) / 4;
    const int32_t counts[2] = {own->topology->point_count, own->topology->prim_count};
    for (int32_t i = 0; i < 2; i++) {
        QN_SCRATCH(ctx, job->near_blocks[i], qn_chunk_count(counts[i], BLOCK));
        memset(job->near_blocks[i], !is_small, (size_t)qn_chunk_count(counts[i], BLOCK));
    }
    return qn_parallel_for(ctx, is_small ? own->tree.hierarchy->bough_count + 1 : 0, 1, mark_near_blocks, job);
}

static void count_crossings(void *user, qn_chunk chunk)
{
    const winding_job *job = user;
    const int32_t *triangles = job->ahead->items;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        job->answers[i] = 0;
        for (int32_t k = job->ahead->offsets[i]; k < job->ahead->offsets[i + 1]; k++)
            job->answers[i] += qn_winding_share(&job->b->solids[1 - job->side], triangles[k], job->places[i], job->axis,
                                                job->side ? 1 : -1);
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

/* Along which rays cross the fewest triangles, judged by a sample of them. Along a row of shells, each would cross the
 * whole row. */
static int32_t clearest_axis(const qn_operand *solid)
{
    double shadows[3] = {0};
    for (uint64_t i = 1; i <= SAMPLES; i++) {
        const qn_triangle t =
            qn_triangle_of(solid, (int32_t)(qn_mix64(i) % (uint64_t)solid->tree.hierarchy->item_count));
        const qn_dvec3 area = qn_triangle_normal(&t);
        shadows[0] += fabs(area.x);
        shadows[1] += fabs(area.y);
        shadows[2] += fabs(area.z);
    }
    int32_t best = 0;
    for (int32_t axis = 0; axis < 3; axis++) {
        /* The longer the bounds, the smaller the cross-section that the shadows share. */
        shadows[axis] *= (double)solid->tree.bounds.max[axis] - solid->tree.bounds.min[axis];
        best = shadows[axis] < shadows[best] ? axis : best;
    }
    return best;
}

static qn_status cast_rays(qn_context *ctx, winding_job *job, int32_t count, qn_lists **ahead)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_operand *other = &job->b->solids[1 - job->side];
    qn_ray *rays;
    QN_SCRATCH(ctx, rays, count);
    job->axis = count > SAMPLES ? clearest_axis(other) : 0;
    for (int32_t i = 0; i < count; i++) {
        rays[i] = (qn_ray){.origin = {job->places[i].x, job->places[i].y, job->places[i].z}};
        rays[i].direction[job->axis] = 1;
    }
    return qn_bvh_ray_candidates_many(ctx, &other->tree, rays, count, ahead);
}

qn_status qn_find_windings(qn_context *ctx, qn_boolean *b, int32_t side)
{
    const qn_topology *t = b->solids[side].topology;
    winding_job job = {.b = b, .side = side};
    QN_SCRATCH(ctx, b->windings[side], t->point_count);
    QN_SCRATCH_SCOPE(ctx);
    QN_SCRATCH(ctx, job.within, t->point_count);
    QN_SCRATCH(ctx, job.doubtful, t->prim_count);
    QN_TRY(find_near_blocks(ctx, &job));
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
    QN_TRY(cast_rays(ctx, &job, count, &ahead));
    job.ahead = ahead;
    QN_SCRATCH(ctx, job.answers, count);
    QN_TRY(qn_parallel_for(ctx, count, 256, count_crossings, &job));
    for (const qn_range *run = b->near_points[side]->data, *end = run + b->near_points[side]->count; run < end; run++)
        for (int32_t point = run->begin; point < run->end; point++)
            windings[point] = windings[point] ? job.answers[windings[point] - 1] : 0;
    return QN_OK;
}
