/* Inserting, moving and removing. An edit of a few items reserves for the worst, and fits boxes as it goes. One of many
 * keeps a copy of the nodes to go back to, and fits all boxes at its end. */
#include "spatial/batch.h"
#include "spatial/octree.h"

enum { BUDGET_STEP = 4096, AHEAD = 12 };

/* Boxes or points. Either way the first three floats of an item are its min, and the last three its max. */
typedef struct shapes {
    const float *values;
    int32_t floats; /* per item */
    int32_t count;
} shapes;

static shapes boxes_at(const qn_box *boxes, int32_t count)
{
    return (shapes){(const float *)boxes, 6, count};
}

QN_INLINE qn_box box_of(shapes s, int32_t i)
{
    const float *min = s.values + (size_t)i * (size_t)s.floats, *max = min + s.floats - 3;
    return (qn_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

static qn_status check_array(qn_context *ctx, const void *array, int32_t count)
{
    if (count < 0 || (count > 0 && !array))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the count of items is negative, or there is no array");
    return count > 1 ? qn_check_budget(ctx) : QN_OK;
}

static qn_status check_shapes(qn_context *ctx, shapes s)
{
    QN_TRY(check_array(ctx, s.values, s.count));
    for (int32_t i = 0; i < s.count; i++) {
        const qn_box box = box_of(s, i);
        if (i % (16 * BUDGET_STEP) == BUDGET_STEP)
            QN_TRY(qn_check_budget(ctx));
        bool finite = true, ordered = true;
#pragma GCC unroll 3
        for (int32_t axis = 0; axis < 3; axis++) {
            finite &= (fabsf(box.min[axis]) < INFINITY) & (fabsf(box.max[axis]) < INFINITY);
            ordered &= box.min[axis] <= box.max[axis];
        }
        if (!(finite & ordered))
            return qn_fail(ctx, QN_ERROR_GEOMETRY, "%s %d %s", s.floats == 3 ? "point" : "box", i,
                           finite ? "has a min above its max" : "is not finite");
    }
    return QN_OK;
}

static qn_status check_handles(qn_context *ctx, qn_octree *tree, const qn_octree_handle *items, int32_t count)
{
    QN_TRY(check_array(ctx, items, count));
    int32_t good = 0, number = 0;
    for (; good < count; good++) {
        number = qn_octree_number(tree, items[good]);
        if (number < 0 || tree->slots[number].next_free)
            break;
        tree->slots[number].next_free = true;
    }
    for (int32_t i = 0; i < good; i++)
        tree->slots[(int32_t)items[i]].next_free = false;
    if (good == count)
        return QN_OK;
    if (number < 0)
        return qn_fail(ctx, QN_ERROR_STALE, "handle %d names no item of this octree; it may have been removed", good);
    return qn_fail(ctx, QN_ERROR_ARGUMENT, "handle %d names item %d a second time", good, number);
}

/* Files the shapes that `picks` lists, or all if that is null. Shape i belongs to the item numbers[i]. */
static qn_status file_many(qn_context *ctx, qn_octree *tree, shapes s, const qn_octree_handle *numbers,
                           const int32_t *picks, int32_t count)
{
    for (int32_t k = 0; k < count; k++) {
        if (k % BUDGET_STEP == 0)
            QN_TRY(qn_check_budget(ctx));
        QN_TRY(qn_octree_reserve(ctx, tree, 1));
        int32_t i = picks ? picks[k] : k;
        const qn_box box = box_of(s, i);
        qn_octree_file(tree, (int32_t)numbers[i], &box);
    }
    qn_octree_fit_all(ctx, tree);
    return QN_OK;
}

/* Inserting */

static qn_status insert_many(qn_context *ctx, qn_octree *tree, shapes s)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_octree_handle *numbers;
    QN_SCRATCH(ctx, numbers, s.count);
    for (int32_t i = 0, free_slot = tree->free_slot, fresh = tree->slot_count; i < s.count; i++) {
        numbers[i] = (qn_octree_handle)(free_slot < 0 ? fresh++ : free_slot);
        free_slot = free_slot < 0 ? -1 : tree->slots[free_slot].next_free;
    }
    const int32_t *order;
    QN_TRY(qn_batch_order(ctx, s.values, (size_t)s.floats * sizeof *s.values, s.count, &order));
    qn_octree saved;
    QN_TRY(qn_octree_save(ctx, tree, &saved));
    qn_status status = file_many(ctx, tree, s, numbers, order, s.count);
    if (status != QN_OK)
        qn_octree_restore(tree, &saved);
    return status;
}

static int32_t take_slot(qn_octree *tree)
{
    int32_t number = tree->free_slot;
    if (number < 0) {
        number = tree->slot_count++;
        tree->slots[number].generation = tree->first_generation;
    } else {
        tree->free_slot = tree->slots[number].next_free;
    }
    tree->slots[number].generation++;
    tree->slots[number].next_free = false;
    tree->item_count++;
    return number;
}

static qn_status insert(qn_context *ctx, qn_octree *tree, shapes s, qn_octree_handle *items)
{
    QN_STANDARD_FLOATS;
    double total = (double)tree->item_count + s.count;
    if (total > QN_MAX_OCTREE_ITEMS)
        return qn_fail(ctx, QN_ERROR_LIMIT, "an octree holds at most %d items", QN_MAX_OCTREE_ITEMS);
    QN_TRY(qn_check_count(ctx, total, "items"));
    QN_TRY(check_shapes(ctx, s));
    QN_RESERVE(ctx, tree->slots, tree->item_count + s.count);
    bool few = s.count <= qn_octree_few(tree);
    QN_TRY(few ? qn_octree_reserve(ctx, tree, s.count) : insert_many(ctx, tree, s));
    for (int32_t i = 0; i < s.count; i++) {
        int32_t number = take_slot(tree);
        const qn_box box = box_of(s, i);
        if (few)
            qn_octree_fit_upwards(tree, qn_octree_file(tree, number, &box));
        if (items)
            items[i] = qn_octree_at(tree, number);
    }
    return QN_OK;
}

qn_status qn_octree_insert(qn_context *ctx, qn_octree *tree, const qn_box *box, qn_octree_handle *item)
{
    return insert(ctx, tree, boxes_at(box, 1), item);
}

qn_status qn_octree_insert_point(qn_context *ctx, qn_octree *tree, const float point[3], qn_octree_handle *item)
{
    return insert(ctx, tree, (shapes){point, 3, 1}, item);
}

qn_status qn_octree_insert_many(qn_context *ctx, qn_octree *tree, const qn_box *boxes, int32_t count,
                                qn_octree_handle *items)
{
    return insert(ctx, tree, boxes_at(boxes, count), items);
}

qn_status qn_octree_insert_points(qn_context *ctx, qn_octree *tree, const float *points, int32_t count,
                                  qn_octree_handle *items)
{
    return insert(ctx, tree, (shapes){points, 3, count}, items);
}

/* Moving */

static qn_status move_few(qn_context *ctx, qn_octree *tree, const qn_octree_handle *items, shapes s)
{
    QN_TRY(qn_octree_reserve(ctx, tree, s.count));
    for (int32_t i = 0; i < s.count; i++) {
        int32_t number = (int32_t)items[i];
        const qn_box box = box_of(s, i);
        if (qn_octree_rewrite(tree, number, &box)) {
            int32_t leaf_place = tree->nodes[tree->slots[number].place / QN_LANES].parent;
            qn_octree_fit_upwards(tree, tree->nodes[leaf_place / QN_LANES].links[leaf_place % QN_LANES]);
        } else {
            qn_octree_fit_upwards(tree, qn_octree_unfile(tree, number));
            qn_octree_fit_upwards(tree, qn_octree_file(tree, number, &box));
        }
    }
    return QN_OK;
}

typedef struct move_job {
    qn_octree *tree;
    const qn_octree_handle *items;
    shapes shapes;
    int32_t *leavers;       /* each chunk lists its own, from its beginning */
    int32_t *leaver_counts; /* per chunk */
} move_job;

QN_INLINE void prefetch_bucket(const qn_octree *tree, qn_octree_handle item)
{
    qn_prefetch_node(tree, tree->slots[(int32_t)item].place / QN_LANES);
}

static void rewrite_chunk(void *user, qn_chunk chunk)
{
    const move_job job = *(const move_job *)user;
    int32_t end = chunk.begin;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        prefetch_bucket(job.tree, job.items[QN_MIN(i + AHEAD, chunk.end - 1)]);
        const qn_box box = box_of(job.shapes, i);
        job.leavers[end] = i;
        end += !qn_octree_rewrite(job.tree, (int32_t)job.items[i], &box);
    }
    job.leaver_counts[chunk.index] = end - chunk.begin;
}

static qn_status rewrite_and_refile(qn_context *ctx, move_job *job)
{
    QN_TRY(qn_parallel_for(ctx, job->shapes.count, QN_GRAIN, rewrite_chunk, job));
    int32_t count = 0;
    for (int32_t chunk = 0; chunk < qn_chunk_count(job->shapes.count, QN_GRAIN); chunk++) {
        QN_TRY(qn_check_budget(ctx));
        const int32_t *leavers = job->leavers + (size_t)chunk * QN_GRAIN;
        for (int32_t k = 0, last = job->leaver_counts[chunk] - 1; k <= last; k++) {
            prefetch_bucket(job->tree, job->items[leavers[QN_MIN(k + AHEAD, last)]]);
            qn_octree_unfile(job->tree, (int32_t)job->items[leavers[k]]);
            job->leavers[count++] = leavers[k];
        }
    }
    return file_many(ctx, job->tree, job->shapes, job->items, job->leavers, count);
}

static qn_status move_many(qn_context *ctx, qn_octree *tree, const qn_octree_handle *items, shapes s)
{
    QN_SCRATCH_SCOPE(ctx);
    move_job job = {tree, items, s, NULL, NULL};
    QN_SCRATCH(ctx, job.leavers, s.count);
    QN_SCRATCH(ctx, job.leaver_counts, qn_chunk_count(s.count, QN_GRAIN));
    qn_octree saved;
    QN_TRY(qn_octree_save(ctx, tree, &saved));
    qn_status status = rewrite_and_refile(ctx, &job);
    if (status != QN_OK)
        qn_octree_restore(tree, &saved);
    return status;
}

static qn_status move(qn_context *ctx, qn_octree *tree, const qn_octree_handle *items, shapes s)
{
    QN_STANDARD_FLOATS;
    QN_TRY(check_handles(ctx, tree, items, s.count));
    QN_TRY(check_shapes(ctx, s));
    QN_TRY(s.count <= qn_octree_few(tree) ? move_few(ctx, tree, items, s) : move_many(ctx, tree, items, s));
    qn_octree_shrink(ctx, tree);
    return QN_OK;
}

qn_status qn_octree_move(qn_context *ctx, qn_octree *tree, qn_octree_handle item, const qn_box *box)
{
    return move(ctx, tree, &item, boxes_at(box, 1));
}

qn_status qn_octree_move_point(qn_context *ctx, qn_octree *tree, qn_octree_handle item, const float point[3])
{
    return move(ctx, tree, &item, (shapes){point, 3, 1});
}

qn_status qn_octree_move_many(qn_context *ctx, qn_octree *tree, const qn_octree_handle *items, const qn_box *boxes,
                              int32_t count)
{
    return move(ctx, tree, items, boxes_at(boxes, count));
}

qn_status qn_octree_move_points(qn_context *ctx, qn_octree *tree, const qn_octree_handle *items, const float *points,
                                int32_t count)
{
    return move(ctx, tree, items, (shapes){points, 3, count});
}

/* Removing, which needs no memory */

qn_status qn_octree_remove_many(qn_context *ctx, qn_octree *tree, const qn_octree_handle *items, int32_t count)
{
    QN_STANDARD_FLOATS;
    QN_TRY(check_handles(ctx, tree, items, count));
    bool few = count <= qn_octree_few(tree);
    for (int32_t i = 0; i < count; i++) {
        prefetch_bucket(tree, items[QN_MIN(i + AHEAD, count - 1)]);
        int32_t number = (int32_t)items[i], changed = qn_octree_unfile(tree, number);
        if (few)
            qn_octree_fit_upwards(tree, changed);
        tree->slots[number].generation++;
        tree->slots[number].next_free = tree->free_slot;
        tree->free_slot = number;
    }
    tree->item_count -= count;
    qn_octree_shrink(ctx, tree);
    if (!few)
        qn_octree_fit_all(ctx, tree);
    return QN_OK;
}

qn_status qn_octree_remove(qn_context *ctx, qn_octree *tree, qn_octree_handle item)
{
    return qn_octree_remove_many(ctx, tree, &item, 1);
}
