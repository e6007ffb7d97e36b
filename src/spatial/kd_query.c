/* The public queries of a KD-tree: what they refuse, and how batches are shared out. */
#include "spatial/batch.h"
#include "spatial/kd_tree.h"

static qn_kd_wish wish_for(const qn_kd_tree *tree, int32_t k, float max_distance)
{
    bool limited = max_distance > 0 && max_distance < INFINITY;
    return (qn_kd_wish){tree, k, limited ? (double)max_distance * max_distance : DBL_MAX};
}

qn_status qn_kd_tree_k_nearest(const qn_kd_tree *tree, const float point[3], int32_t k, float max_distance,
                               qn_neighbour *nearest, int32_t *found)
{
    QN_STANDARD_FLOATS;
    if (!qn_is_place(point) || !qn_is_room(nearest, k) || !(max_distance >= 0))
        return QN_ERROR_ARGUMENT;
    qn_vec3 place = {point[0], point[1], point[2]};
    *found = k > 0 ? QN_PICK(tree->simd, qn_kd_nearest)(wish_for(tree, k, max_distance), place, nearest) : 0;
    return QN_OK;
}

qn_status qn_kd_tree_nearest(const qn_kd_tree *tree, const float point[3], float max_distance, qn_neighbour *nearest)
{
    qn_neighbour best = {-1, 0};
    int32_t found;
    QN_TRY(qn_kd_tree_k_nearest(tree, point, 1, max_distance, &best, &found));
    *nearest = best;
    return QN_OK;
}

qn_status qn_kd_tree_k_nearest_many(qn_context *ctx, const qn_kd_tree *tree, const float *points, int32_t count,
                                    int32_t k, float max_distance, qn_neighbour *nearest)
{
    QN_ENTER(ctx);
    if (k < 0)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "k must be zero or more");
    qn_kd_nearest_job job = {wish_for(tree, k, max_distance), (const qn_vec3 *)points, NULL, nearest};
    QN_TRY(qn_batch_points(ctx, points, count, max_distance, &job.order));
    if (k == 0)
        return QN_OK;
    QN_TRY(qn_batch_check_answers(ctx, nearest, count));
    int32_t grain = k <= QN_KD_MOST_SHARED ? QN_KD_SHARED_GRAIN : QN_MAX(QN_GRAIN / k, 1);
    return qn_parallel_for(ctx, count, grain, QN_PICK(ctx->def.simd, qn_kd_nearest_chunk), &job);
}

qn_status qn_kd_tree_nearest_many(qn_context *ctx, const qn_kd_tree *tree, const float *points, int32_t count,
                                  float max_distance, qn_neighbour *nearest)
{
    return qn_kd_tree_k_nearest_many(ctx, tree, points, count, 1, max_distance, nearest);
}

qn_status qn_kd_tree_overlap_sphere(const qn_kd_tree *tree, const qn_sphere *sphere, qn_found *found)
{
    QN_STANDARD_FLOATS;
    if (!qn_is_sphere(sphere) || !qn_is_room(found->items, found->capacity))
        return QN_ERROR_ARGUMENT;
    return QN_PICK(tree->simd, qn_kd_in_sphere)(tree, sphere, found);
}

qn_status qn_kd_tree_overlap_box(const qn_kd_tree *tree, const qn_box *box, qn_found *found)
{
    QN_STANDARD_FLOATS;
    if (!qn_is_place(box->min) || !qn_is_place(box->max) || !qn_is_room(found->items, found->capacity))
        return QN_ERROR_ARGUMENT;
    return QN_PICK(tree->simd, qn_kd_in_box)(tree, box, found);
}

typedef struct boxes_job {
    const qn_kd_tree *tree;
    const qn_box *boxes;
} boxes_job;

static int32_t list_in_box(const void *user, int32_t query, void *items, int32_t capacity)
{
    const boxes_job *job = user;
    qn_found found = {items, capacity, 0};
    QN_PICK(job->tree->simd, qn_kd_in_box)(job->tree, job->boxes + query, &found);
    return found.count;
}

qn_status qn_kd_tree_overlap_sphere_many(qn_context *ctx, const qn_kd_tree *tree, const qn_sphere *spheres,
                                         int32_t count, qn_lists **lists)
{
    QN_ENTER(ctx);
    const int32_t *order;
    QN_TRY(qn_batch_spheres(ctx, spheres, count, &order));
    return QN_PICK(ctx->def.simd, qn_kd_in_spheres)(ctx, tree, spheres, count, order, lists);
}

qn_status qn_kd_tree_overlap_box_many(qn_context *ctx, const qn_kd_tree *tree, const qn_box *boxes, int32_t count,
                                      qn_lists **lists)
{
    QN_ENTER(ctx);
    QN_TRY(qn_batch_check(ctx, "box", boxes, sizeof *boxes, 6, count));
    const int32_t *order;
    QN_TRY(qn_batch_order(ctx, boxes, sizeof *boxes, count, &order));
    return qn_batch_lists(ctx, count, order, sizeof(int32_t), list_in_box, &(boxes_job){tree, boxes}, lists);
}
