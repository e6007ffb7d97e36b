/* Making and refitting a BVH over boxes. Empty ones are left out, so no query has to think of them, and the others are
 * stored in the order of their slots, so those of a leaf share cache lines. */
#include "spatial/bvh.h"

enum { BOX_GRAIN = 2 * QN_GRAIN, BOXES_AHEAD = 32 };

typedef struct boxes_job {
    const qn_box *boxes;
    qn_bvh *bvh;
    int32_t *first_items; /* per chunk; at first, how many of its boxes are not empty */
    int32_t count, item_count;
    qn_seed *seeds;
    atomic_int first_bad;
    atomic_bool lost_an_item; /* a box in the tree has become empty, or is not finite */
} boxes_job;

/* Reads nothing past the box. */
QN_INLINE qn_box4 load_box(const qn_box *box)
{
    qn_f4 back = qn_f4_load((const float *)box + 2);
    return (qn_box4){qn_f4_load(box), __builtin_shufflevector(back, back, 1, 2, 3, 1)};
}

QN_INLINE bool is_empty(qn_box4 box)
{
    return qn_i4_bits(box.low > box.high) & 7;
}

QN_INLINE qn_i4 not_finite(qn_box4 box)
{
    return box.low * 0 != box.high * 0;
}

static void survey_chunk(void *user, qn_chunk chunk)
{
    boxes_job *job = user;
    int32_t items = 0;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        qn_box4 box = load_box(job->boxes + i);
        if (is_empty(box))
            continue;
        items++;
        if (qn_i4_bits(not_finite(box)))
            qn_note_lowest(&job->first_bad, i);
    }
    job->first_items[chunk.index] = items;
}

static qn_status survey(qn_context *ctx, boxes_job *job)
{
    int32_t chunks = qn_chunk_count(job->count, BOX_GRAIN);
    QN_SCRATCH(ctx, job->first_items, chunks + 1);
    QN_TRY(qn_parallel_for(ctx, job->count, BOX_GRAIN, survey_chunk, job));
    if (job->first_bad != INT32_MAX)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "box %d is not finite", (int)job->first_bad);
    job->item_count = (int32_t)qn_prefix_sum(job->first_items, chunks);
    return QN_OK;
}

static void seed_chunk(void *user, qn_chunk chunk)
{
    const boxes_job *job = user;
    int32_t item = job->first_items[chunk.index], item_mask = qn_item_mask(job->item_count);
    int32_t *item_prims = job->bvh->item_prims;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        qn_box4 box = load_box(job->boxes + i);
        if (is_empty(box))
            continue;
        if (item_prims)
            item_prims[item] = i;
        qn_seed_set(&job->seeds[item], box, item, item_mask);
        item++;
    }
}

static void number_corners_chunk(void *user, qn_chunk chunk)
{
    int32_t *points = (int32_t *)user + 3 * (size_t)chunk.begin;
    for (int32_t slot = chunk.begin; slot < chunk.end; slot++, points += 3) {
        points[0] = 2 * slot;
        points[1] = points[2] = 2 * slot + 1;
    }
}

static void copy_chunk(void *user, qn_chunk chunk)
{
    boxes_job *job = user;
    const qn_bvh bvh = *job->bvh;
    const qn_box *boxes = job->boxes;
    const int32_t *items = bvh.hierarchy->items;
    qn_i4 unfit = {0};
    for (int32_t slot = chunk.begin; slot < chunk.end; slot++) {
        __builtin_prefetch(boxes + qn_bvh_prim(&bvh, items[QN_MIN(slot + BOXES_AHEAD, chunk.end - 1)]));
        const qn_box *from = boxes + qn_bvh_prim(&bvh, items[slot]);
        qn_box4 box = load_box(from);
        unfit |= (box.low > box.high) | not_finite(box);
        memcpy(bvh.positions + 2 * (size_t)slot, from, sizeof *from);
    }
    if (qn_i4_bits(unfit) & 7)
        job->lost_an_item = true;
}

static qn_status fit(qn_context *ctx, boxes_job *job)
{
    qn_bvh *bvh = job->bvh;
    bvh->holds_boxes = true;
    bvh->box_count = job->count;
    bvh->point_count = 2 * job->item_count;
    QN_NEW(ctx, bvh->positions, bvh->point_count);
    QN_TRY(qn_parallel_for(ctx, job->item_count, BOX_GRAIN, copy_chunk, job));
    return job->lost_an_item ? QN_OK : QN_PICK(bvh->simd, qn_bvh_fit)(ctx, bvh);
}

static qn_status arrange(qn_context *ctx, boxes_job *job)
{
    QN_SCRATCH_SCOPE(ctx);
    if (job->item_count < job->count)
        QN_NEW(ctx, job->bvh->item_prims, job->item_count);
    QN_SCRATCH(ctx, job->seeds, job->item_count);
    QN_TRY(qn_parallel_for(ctx, job->count, BOX_GRAIN, seed_chunk, job));
    return qn_hierarchy_build(ctx, job->seeds, job->item_count, &job->bvh->hierarchy);
}

static qn_status check_array(qn_context *ctx, const qn_box *boxes, int32_t count)
{
    if (count < 0 || (count > 0 && !boxes))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the count of boxes is negative, or there is no array");
    if (count > QN_MAX_BVH_ITEMS)
        return qn_fail(ctx, QN_ERROR_LIMIT, "%d boxes are past the limit of %d in one tree", count, QN_MAX_BVH_ITEMS);
    return QN_OK;
}

qn_status qn_bvh_create_boxes(qn_context *ctx, const qn_box *boxes, int32_t count, qn_bvh **bvh)
{
    QN_ENTER(ctx);
    QN_OWNED qn_bvh *made = NULL;
    QN_TRY(check_array(ctx, boxes, count));
    QN_TRY(qn_bvh_blank(ctx, &made));
    boxes_job job = {.boxes = boxes, .count = count, .bvh = made, .first_bad = INT32_MAX};
    QN_TRY(survey(ctx, &job));
    QN_TRY(arrange(ctx, &job));

    size_t corners = 3 * (size_t)job.item_count, padding = 3 * (size_t)QN_LEAF_ITEMS;
    QN_NEW(ctx, made->slot_points, corners + padding);
    memset(made->slot_points + corners, 0, padding * sizeof *made->slot_points);
    QN_TRY(qn_parallel_for(ctx, job.item_count, BOX_GRAIN, number_corners_chunk, made->slot_points));
    QN_TRY(fit(ctx, &job));
    made->cost_when_built = made->cost;
    *bvh = QN_TAKE(made);
    return QN_OK;
}

/* Leaves *bvh null if the old shape no longer serves. */
static qn_status refit(qn_context *ctx, const qn_bvh *old, const qn_box *boxes, qn_bvh **bvh)
{
    QN_OWNED qn_bvh *made = NULL;
    QN_TRY(qn_bvh_blank(ctx, &made));
    boxes_job job = {
        .boxes = boxes, .count = old->box_count, .item_count = old->box_count, .bvh = made, .first_bad = INT32_MAX};
    if (old->item_prims) /* else copying sees every box */
        QN_TRY(survey(ctx, &job));
    if (job.item_count != old->hierarchy->item_count)
        return QN_OK;
    made->hierarchy = qn_retain(old->hierarchy);
    made->item_prims = qn_retain(old->item_prims);
    made->slot_points = qn_retain(old->slot_points);
    made->cost_when_built = old->cost_when_built;
    QN_TRY(fit(ctx, &job));
    if (!job.lost_an_item && !qn_bvh_is_worn(made))
        *bvh = QN_TAKE(made);
    return QN_OK;
}

qn_status qn_bvh_refit_boxes(qn_context *ctx, qn_bvh **bvh, const qn_box *boxes, int32_t count)
{
    QN_ENTER(ctx);
    qn_bvh *old = *bvh, *made = NULL;
    if (!old->holds_boxes)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the tree holds triangles, so it needs qn_bvh_refit()");
    if (count != old->box_count)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the tree has %d boxes, but %d were given", old->box_count, count);
    QN_TRY(check_array(ctx, boxes, count));
    QN_TRY(refit(ctx, old, boxes, &made));
    if (!made)
        QN_TRY(qn_bvh_create_boxes(ctx, boxes, count, &made));
    QN_REPLACE(*bvh, made);
    return QN_OK;
}
