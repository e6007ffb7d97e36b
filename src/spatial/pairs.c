/* The calls that find overlapping pairs. For threads, the top of the walk is done breadth first, and each meeting that
 * it leaves is one query of a batch. */
#include "spatial/pairs.h"

#include "spatial/batch.h"

enum { ENOUGH_MEETINGS = 8192, ITEMS_PER_MEETING = 16, PAIRS_PER_PART = 2 * QN_GRAIN };

qn_status qn_bvh_pairs(const qn_bvh *a, const qn_bvh *b, qn_pair *pairs, int32_t capacity, int32_t *count)
{
    QN_STANDARD_FLOATS;
    if (!qn_is_room(pairs, capacity))
        return QN_ERROR_ARGUMENT;
    const qn_tree_pair trees = {a, b ? b : a, !b, NULL};
    qn_found found = {(int32_t *)pairs, capacity, 0};
    qn_gatherer gatherer = {.found = &found, .of_pairs = true};
    qn_meeting meetings[QN_ROOT_MEETINGS];
    for (int32_t left = QN_PICK(a->simd, qn_meet_roots)(&trees, meetings); left > 0; left--)
        QN_PICK(a->simd, qn_gather_meeting)(&trees, meetings[left - 1], &gatherer);
    qn_status status = qn_gather_finish(&gatherer);
    *count = found.count;
    return status;
}

typedef struct pairs_job {
    qn_tree_pair trees;
    qn_meeting *meetings;
    int32_t meeting_count;
    _Atomic qn_status *stopped;
} pairs_job;

static qn_status share_out(qn_context *ctx, pairs_job *job)
{
    const qn_tree_pair *trees = &job->trees;
    int32_t items = trees->a->hierarchy->item_count + trees->b->hierarchy->item_count;
    int32_t enough = QN_MIN(items / ITEMS_PER_MEETING, ENOUGH_MEETINGS);
    QN_SCRATCH(ctx, job->meetings, QN_ROOT_MEETINGS);
    job->meeting_count = QN_PICK(trees->a->simd, qn_meet_roots)(trees, job->meetings);
    for (bool changed = true; changed && job->meeting_count < enough;) {
        const qn_meeting *before = job->meetings;
        int32_t count = job->meeting_count;
        QN_SCRATCH(ctx, job->meetings, count * QN_MEETING_PARTS);
        job->meeting_count = QN_PICK(trees->a->simd, qn_split_meetings)(trees, before, count, job->meetings);
        changed = job->meeting_count != count || memcmp(before, job->meetings, (size_t)count * sizeof *before) != 0;
    }
    return QN_OK;
}

static int32_t answer(const void *user, int32_t meeting, void *items, int32_t capacity)
{
    const pairs_job *job = user;
    if (*job->stopped != QN_OK)
        return 0;
    qn_found found = {items, capacity, 0};
    qn_gatherer gatherer = {.found = &found, .of_pairs = true};
    qn_status status = QN_PICK(job->trees.a->simd, qn_gather_meeting)(&job->trees, job->meetings[meeting], &gatherer);
    if (status != QN_OK) {
        *job->stopped = status;
        return 0;
    }
    return gatherer.overflowed ? (int32_t)gatherer.offered : gatherer.count;
}

typedef struct merge_job {
    const int32_t *pairs;
    uint64_t *keys;
    int32_t count;
} merge_job;

static void pack_chunk(void *user, qn_chunk chunk)
{
    const merge_job job = *(const merge_job *)user;
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        job.keys[i] = qn_key_at(job.pairs, i, 2);
}

/* Lists one part of the sorted keys, without repeats. */
static int32_t unpack(const void *user, int32_t part, void *items, int32_t capacity)
{
    const merge_job job = *(const merge_job *)user;
    int32_t first = part * PAIRS_PER_PART, size = QN_MIN(job.count - first, PAIRS_PER_PART), length = 0;
    if (size > capacity)
        return size;
    for (int32_t i = first; i < first + size; i++) {
        qn_put_key(items, length, 2, job.keys[i]);
        length += i == 0 || job.keys[i] != job.keys[i - 1];
    }
    return length;
}

static qn_status merge(qn_context *ctx, const qn_lists *found, qn_lists **lists)
{
    merge_job job = {.pairs = found->items, .count = found->item_count};
    uint64_t *spare;
    QN_SCRATCH(ctx, job.keys, job.count);
    QN_SCRATCH(ctx, spare, job.count);
    QN_TRY(qn_parallel_for(ctx, job.count, PAIRS_PER_PART, pack_chunk, &job));
    QN_TRY(qn_sort_many_keys(ctx, &job.keys, &spare, job.count));
    QN_TRY(qn_batch_lists(ctx, job.count / PAIRS_PER_PART + 1, NULL, sizeof(qn_pair), unpack, &job, lists));
    /* The parts lie end to end, so they are one list already. */
    (*lists)->query_count = 1;
    ((int32_t *)(*lists)->offsets)[1] = (*lists)->item_count;
    return QN_OK;
}

qn_status qn_bvh_pairs_threaded(qn_context *ctx, const qn_bvh *a, const qn_bvh *b, qn_lists **lists)
{
    QN_ENTER(ctx);
    _Atomic qn_status stopped = QN_OK;
    pairs_job job = {.trees = {a, b ? b : a, !b, ctx}, .stopped = &stopped};
    QN_OWNED qn_lists *parts = NULL;
    QN_TRY(share_out(ctx, &job));
    QN_TRY(qn_batch_lists(ctx, job.meeting_count, NULL, sizeof(qn_pair), answer, &job, &parts));
    if (stopped == QN_ERROR_LIMIT)
        return qn_fail(ctx, QN_ERROR_LIMIT, "more pairs overlap than the limit of %d", ctx->def.max_elements);
    return stopped == QN_OK ? merge(ctx, parts, lists) : qn_fail_stopped(ctx, stopped);
}
