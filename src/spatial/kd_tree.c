/* Making a KD-tree, and listing its boxes. The splits are those of Maneewongvatana and Mount, "It's Okay to Be Skinny,
 * If Your Friends Are Fat" (1999), in that they halve cells and leave none empty; a radix sort finds many at once. */
#include "spatial/kd_tree.h"

#include "spatial/batch.h"

typedef struct seed_job {
    const qn_vec3 *positions;
    qn_seed *seeds;
    atomic_int first_bad;
} seed_job;

static void seed_chunk(void *user, qn_chunk chunk)
{
    seed_job *job = user;
    const qn_vec3 *positions = job->positions;
    qn_seed *seeds = job->seeds;
    qn_i4 finite = {-1, -1, -1, -1};
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        qn_f4 point = {positions[i].x, positions[i].y, positions[i].z, 0};
        finite &= point * 0 == 0;
        qn_f4_store(seeds + i, point * 0.25F);
        seeds[i].tag = i;
    }
    for (int32_t i = chunk.begin; qn_i4_bits(~finite) && i < chunk.end; i++)
        if (!qn_vec3_is_finite(positions[i]))
            qn_note_lowest(&job->first_bad, i);
}

static qn_status arrange(qn_context *ctx, const qn_vec3 *positions, int32_t count, qn_hierarchy **hierarchy)
{
    QN_SCRATCH_SCOPE(ctx);
    seed_job job = {.positions = positions, .first_bad = INT32_MAX};
    QN_SCRATCH(ctx, job.seeds, count);
    QN_TRY(qn_parallel_for(ctx, count, 2 * QN_GRAIN, seed_chunk, &job));
    if (job.first_bad != INT32_MAX)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "the position of point %d is not finite", (int)job.first_bad);
    return qn_hierarchy_build(ctx, job.seeds, count, hierarchy);
}

static void finalize_tree(void *block)
{
    qn_kd_tree *tree = block;
    qn_release(tree->nodes);
    qn_release(tree->x);
    qn_release(tree->y);
    qn_release(tree->z);
    qn_release(tree->numbers);
}

qn_status qn_kd_tree_create(qn_context *ctx, const float *positions, int32_t count, qn_kd_tree **tree)
{
    QN_ENTER(ctx);
    if (count < 0 || (count > 0 && !positions))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the count of points is negative, or there are no positions");
    QN_TRY(qn_check_count(ctx, count, "points"));
    if (count > QN_MAX_KD_POINTS)
        return qn_fail(ctx, QN_ERROR_LIMIT, "%d points are past a tree's limit of %d", count, QN_MAX_KD_POINTS);

    QN_OWNED qn_hierarchy *hierarchy = NULL;
    QN_OWNED qn_kd_tree *made = NULL;
    QN_TRY(arrange(ctx, (const qn_vec3 *)positions, count, &hierarchy));
    QN_TRY_ALLOC(made, qn_alloc_object(ctx, sizeof *made, finalize_tree));
    *made = (qn_kd_tree){.numbers = qn_retain(hierarchy->items),
                         .point_count = count,
                         .node_count = hierarchy->node_count,
                         .simd = ctx->def.simd};
    QN_NEW(ctx, made->nodes, made->node_count);
    QN_NEW(ctx, made->x, count);
    QN_NEW(ctx, made->y, count);
    QN_NEW(ctx, made->z, count);
    QN_TRY(QN_PICK(made->simd, qn_kd_fit)(ctx, made, hierarchy, (const qn_vec3 *)positions));
    *tree = QN_TAKE(made);
    return QN_OK;
}

void qn_kd_tree_release(qn_kd_tree *tree)
{
    qn_release(tree);
}

static qn_box branch_box(const qn_kd_node *node, int32_t i)
{
    return (qn_box){{node->low.x[i], node->low.y[i], node->low.z[i]},
                    {node->high.x[i], node->high.y[i], node->high.z[i]}};
}

typedef struct boxes_job {
    const qn_kd_tree *tree;
    uint8_t *depths; /* per node, that of its branches */
} boxes_job;

static int32_t list_boxes(const void *user, int32_t depth, void *items, int32_t capacity)
{
    const boxes_job *job = user;
    const qn_kd_node *nodes = job->tree->nodes;
    qn_box *boxes = items;
    if (depth == 0) {
        qn_box all = qn_box_empty();
        for (int32_t branch = 0; branch < QN_BRANCHES; branch++)
            all = qn_box_union(all, branch_box(nodes, branch));
        if (capacity > 0)
            boxes[0] = all;
        return 1;
    }
    int32_t count = 0;
    for (int32_t node = 0; node < job->tree->node_count; node++)
        for (int32_t branch = 0; job->depths[node] == depth && branch < QN_BRANCHES; branch++)
            if (nodes[node].links[branch] && count++ < capacity)
                boxes[count - 1] = branch_box(&nodes[node], branch);
    return count;
}

qn_status qn_kd_tree_boxes(qn_context *ctx, const qn_kd_tree *tree, int32_t max_depth, qn_lists **lists)
{
    QN_ENTER(ctx);
    if (max_depth < 0)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "max_depth must be zero or more");
    boxes_job job = {.tree = tree};
    QN_SCRATCH(ctx, job.depths, tree->node_count);
    int32_t deepest = job.depths[0] = 1;
    for (int32_t node = 0; node < tree->node_count; node++) {
        deepest = QN_MAX(deepest, job.depths[node]);
        for (int32_t branch = 0; branch < QN_BRANCHES; branch++)
            if (tree->nodes[node].links[branch] > 0)
                job.depths[tree->nodes[node].links[branch]] = job.depths[node] + 1;
    }
    int32_t count = tree->point_count > 0 ? QN_MIN(max_depth, deepest) + 1 : 0;
    return qn_batch_lists(ctx, count, NULL, sizeof(qn_box), list_boxes, &job, lists);
}
