/* The public queries of an octree: their checks, and their batches. */
#include "spatial/batch.h"
#include "spatial/octree_search.h"

enum { HIT_GRAIN = 256 };

static qn_status report_length(int32_t length, int32_t capacity, int32_t *count)
{
    *count = length;
    return length > capacity ? QN_ERROR_TOO_SMALL : QN_OK;
}

qn_status qn_octree_overlap_box(const qn_octree *tree, const qn_box *box, qn_found *found)
{
    QN_STANDARD_FLOATS;
    if (!qn_is_place(box->min) || !qn_is_place(box->max) || !qn_is_room(found->items, found->capacity))
        return QN_ERROR_ARGUMENT;
    int32_t length = QN_PICK(tree->simd, qn_octree_in_box)(tree, box, found->items, found->capacity);
    return report_length(length, found->capacity, &found->count);
}

qn_status qn_octree_overlap_sphere(const qn_octree *tree, const qn_sphere *sphere, qn_found *found)
{
    QN_STANDARD_FLOATS;
    if (!qn_is_sphere(sphere) || !qn_is_room(found->items, found->capacity))
        return QN_ERROR_ARGUMENT;
    int32_t length = QN_PICK(tree->simd, qn_octree_in_sphere)(tree, sphere, found->items, found->capacity);
    return report_length(length, found->capacity, &found->count);
}

qn_status qn_octree_raycast(const qn_octree *tree, const qn_ray *ray, qn_hit *hit)
{
    QN_STANDARD_FLOATS;
    if (qn_ray_fault(ray))
        return QN_ERROR_ARGUMENT;
    QN_PICK(tree->simd, qn_octree_first_on_ray)(tree, ray, hit);
    return QN_OK;
}

qn_status qn_octree_raycast_all(const qn_octree *tree, const qn_ray *ray, qn_hit *hits, int32_t capacity,
                                int32_t *count)
{
    QN_STANDARD_FLOATS;
    if (qn_ray_fault(ray) || !qn_is_room(hits, capacity))
        return QN_ERROR_ARGUMENT;
    return report_length(QN_PICK(tree->simd, qn_octree_along_ray)(tree, ray, hits, capacity), capacity, count);
}

qn_status qn_octree_nearest(const qn_octree *tree, const float point[3], float max_distance, qn_hit *hit)
{
    QN_STANDARD_FLOATS;
    if (!qn_is_place(point) || !(max_distance >= 0))
        return QN_ERROR_ARGUMENT;
    QN_PICK(tree->simd, qn_octree_nearest_to)(tree, point, max_distance, hit);
    return QN_OK;
}

/* Batches */

typedef struct batch {
    const qn_octree *tree;
    const void *queries;
    const int32_t *order;
    qn_hit *hits;
    float max_distance;
} batch;

static qn_status overlap_many(qn_context *ctx, qn_overlap_batch b, int32_t count, qn_list_turn *turn, qn_lists **lists)
{
    QN_SCRATCH(ctx, b.groups, ctx->def.threads);
    for (int32_t worker = 0; worker < ctx->def.threads; worker++)
        qn_query_group_start(&b.groups[worker]);
    return qn_batch_lists_in_turns(ctx, count, b.order, sizeof(int32_t), turn, &b, lists);
}

qn_status qn_octree_overlap_box_many(qn_context *ctx, const qn_octree *tree, const qn_box *boxes, int32_t count,
                                     qn_lists **lists)
{
    QN_ENTER(ctx);
    QN_TRY(qn_batch_check(ctx, "box", boxes, sizeof *boxes, 6, count));
    qn_overlap_batch b = {.tree = tree, .shapes = boxes};
    QN_TRY(qn_batch_order(ctx, boxes, sizeof *boxes, count, &b.order));
    return overlap_many(ctx, b, count, QN_PICK(tree->simd, qn_octree_box_turn), lists);
}

qn_status qn_octree_overlap_sphere_many(qn_context *ctx, const qn_octree *tree, const qn_sphere *spheres, int32_t count,
                                        qn_lists **lists)
{
    QN_ENTER(ctx);
    qn_overlap_batch b = {.tree = tree, .shapes = spheres};
    QN_TRY(qn_batch_spheres(ctx, spheres, count, &b.order));
    return overlap_many(ctx, b, count, QN_PICK(tree->simd, qn_octree_sphere_turn), lists);
}

static qn_status order_rays(qn_context *ctx, const qn_ray *rays, int32_t count, const int32_t **order)
{
    QN_TRY(qn_batch_check(ctx, "ray", rays, sizeof *rays, 6, count));
    for (int32_t i = 0; i < count; i++)
        if (qn_ray_fault(&rays[i]))
            return qn_fail(ctx, QN_ERROR_ARGUMENT, "ray %d: %s", i, qn_ray_fault(&rays[i]));
    return qn_batch_order(ctx, rays, sizeof *rays, count, order);
}

static void cast_chunk(void *user, qn_chunk chunk)
{
    const batch *b = user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        int32_t query = b->order ? b->order[i] : i;
        QN_PICK(b->tree->simd, qn_octree_first_on_ray)(b->tree, (const qn_ray *)b->queries + query, &b->hits[query]);
    }
}

qn_status qn_octree_raycast_many(qn_context *ctx, const qn_octree *tree, const qn_ray *rays, int32_t count,
                                 qn_hit *hits)
{
    QN_ENTER(ctx);
    batch b = {.tree = tree, .queries = rays, .hits = hits};
    QN_TRY(qn_batch_check_answers(ctx, hits, count));
    QN_TRY(order_rays(ctx, rays, count, &b.order));
    return qn_parallel_for(ctx, count, HIT_GRAIN, cast_chunk, &b);
}

static int32_t list_along_ray(const void *user, int32_t query, void *items, int32_t capacity)
{
    const batch *b = user;
    return QN_PICK(b->tree->simd, qn_octree_along_ray)(b->tree, (const qn_ray *)b->queries + query, items, capacity);
}

qn_status qn_octree_raycast_all_many(qn_context *ctx, const qn_octree *tree, const qn_ray *rays, int32_t count,
                                     qn_lists **lists)
{
    QN_ENTER(ctx);
    batch b = {.tree = tree, .queries = rays};
    QN_TRY(order_rays(ctx, rays, count, &b.order));
    return qn_batch_lists(ctx, count, b.order, sizeof(qn_hit), list_along_ray, &b, lists);
}

static void nearest_chunk(void *user, qn_chunk chunk)
{
    const batch *b = user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        int32_t query = b->order ? b->order[i] : i;
        const float *point = (const float *)b->queries + 3 * (size_t)query;
        QN_PICK(b->tree->simd, qn_octree_nearest_to)(b->tree, point, b->max_distance, &b->hits[query]);
    }
}

qn_status qn_octree_nearest_many(qn_context *ctx, const qn_octree *tree, const float *points, int32_t count,
                                 float max_distance, qn_hit *hits)
{
    QN_ENTER(ctx);
    batch b = {.tree = tree, .queries = points, .hits = hits, .max_distance = max_distance};
    QN_TRY(qn_batch_check_answers(ctx, hits, count));
    QN_TRY(qn_batch_points(ctx, points, count, max_distance, &b.order));
    return qn_parallel_for(ctx, count, HIT_GRAIN, nearest_chunk, &b);
}

/* The boxes of cells */

typedef struct cells {
    const qn_octree *tree;
    int32_t *nodes;  /* breadth first */
    int32_t *firsts; /* per depth, and one more */
} cells;

static int32_t list_cells(const void *user, int32_t depth, void *items, int32_t capacity)
{
    const cells *c = user;
    qn_box *boxes = items;
    int32_t count = c->firsts[depth + 1] - c->firsts[depth];
    for (int32_t i = 0; i < count && count <= capacity; i++) {
        int32_t place = c->tree->nodes[c->nodes[c->firsts[depth] + i]].parent;
        if (depth == 0)
            qn_octree_bounds(c->tree, boxes);
        else
            boxes[i] = qn_lane_box(&c->tree->nodes[place / QN_LANES], place % QN_LANES);
    }
    return count;
}

qn_status qn_octree_boxes(qn_context *ctx, const qn_octree *tree, int32_t max_depth, qn_lists **lists)
{
    QN_ENTER(ctx);
    if (max_depth < 0)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "max_depth must be zero or more");
    cells c = {.tree = tree};
    QN_SCRATCH(ctx, c.nodes, tree->node_count);
    QN_SCRATCH(ctx, c.firsts, QN_OCTREE_DEPTH + 1);

    /* A root with one octant is no cell of its own. */
    uint32_t octants = qn_used_octants(tree->nodes);
    c.nodes[0] = __builtin_popcount(octants) == 1 ? tree->nodes->links[__builtin_ctz(octants)] : 0;
    c.firsts[0] = 0;
    int32_t depth = 0;
    for (int32_t count = octants != 0; depth <= max_depth && c.firsts[depth] < count; depth++) {
        c.firsts[depth + 1] = count;
        for (int32_t i = c.firsts[depth]; i < c.firsts[depth + 1]; i++) {
            const qn_octree_node *node = &tree->nodes[c.nodes[i]];
            for (uint32_t used = node->level == QN_BUCKET ? 0 : qn_used_octants(node); used; used &= used - 1)
                c.nodes[count++] = node->links[__builtin_ctz(used)];
        }
    }
    return qn_batch_lists(ctx, depth, NULL, sizeof(qn_box), list_cells, &c, lists);
}
