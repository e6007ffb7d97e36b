/* The boxes of a BVH, depth by depth. */
#include "spatial/batch.h"
#include "spatial/overlap.h"

typedef struct levels {
    const qn_bvh *bvh;
    int32_t *nodes;                    /* breadth first */
    int32_t firsts[QN_TREE_DEPTH + 2]; /* per depth, the place of its first node */
} levels;

/* The margin of a box may reach past the bounds, and past the largest float. */
static qn_box clipped(qn_box box, const qn_box *bounds)
{
    for (int32_t axis = 0; axis < 3; axis++) {
        box.min[axis] = QN_MAX(box.min[axis], bounds->min[axis]);
        box.max[axis] = QN_MIN(box.max[axis], bounds->max[axis]);
    }
    return box;
}

static int32_t list_boxes(const void *user, int32_t depth, void *items, int32_t capacity)
{
    const levels *l = user;
    qn_box *boxes = items;
    int32_t count = 0;
    if (depth == 0 && count++ < capacity)
        boxes[0] = l->bvh->bounds;
    for (int32_t i = l->firsts[QN_MAX(depth - 1, 0)]; i < l->firsts[depth]; i++)
        for (uint32_t used = qn_used_branches(l->bvh, l->nodes[i]); used; used &= used - 1)
            if (count++ < capacity)
                boxes[count - 1] =
                    clipped(qn_box8_lane(&l->bvh->boxes[l->nodes[i]], __builtin_ctz(used)), &l->bvh->bounds);
    return count;
}

qn_status qn_bvh_boxes(qn_context *ctx, const qn_bvh *bvh, int32_t max_depth, qn_lists **lists)
{
    QN_ENTER(ctx);
    if (max_depth < 0)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "max_depth must be zero or more");
    const qn_hierarchy *tree = bvh->hierarchy;
    levels l = {.bvh = bvh};
    QN_SCRATCH(ctx, l.nodes, tree->node_count);
    l.nodes[0] = 0;
    int32_t depth = 0;
    for (int32_t count = 1; depth < max_depth && l.firsts[depth] < count; depth++) {
        l.firsts[depth + 1] = count;
        for (int32_t i = l.firsts[depth]; i < l.firsts[depth + 1]; i++)
            for (int32_t lane = 0; lane < QN_BRANCHES; lane++)
                if (tree->links[l.nodes[i]].to[lane] > 0)
                    l.nodes[count++] = tree->links[l.nodes[i]].to[lane];
    }
    return qn_batch_lists(ctx, tree->item_count > 0 ? depth + 1 : 0, NULL, sizeof(qn_box), list_boxes, &l, lists);
}
