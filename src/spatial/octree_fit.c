/* Keeping every box of an octree the smallest that it can be, so that no amount of moving wears the tree out. */
#include "spatial/octree.h"

/* The lanes of the result are the least of all lanes of x, of y, of z and of z again. */
QN_INLINE qn_f4 least_of_each(const qn_f4 v[3])
{
    qn_f4 xy =
        qn_f4_min(__builtin_shufflevector(v[0], v[1], 0, 1, 4, 5), __builtin_shufflevector(v[0], v[1], 2, 3, 6, 7));
    qn_f4 zz = qn_f4_min(v[2], __builtin_shufflevector(v[2], v[2], 2, 3, 0, 1));
    return qn_f4_min(__builtin_shufflevector(xy, zz, 0, 2, 4, 4), __builtin_shufflevector(xy, zz, 1, 3, 5, 5));
}

static qn_box bounds_of(const qn_octree *tree, const qn_octree_node *node)
{
    qn_f4 far = qn_f4_splat(INFINITY), lows[3] = {far, far, far}, negated_highs[3] = {far, far, far};
    for (;; node = &tree->nodes[node->next]) {
#pragma GCC unroll 3
        for (int32_t axis = 0; axis < 3; axis++) {
            const float *low = (const float *)&node->planes[0][axis], *high = (const float *)&node->planes[1][axis];
            lows[axis] = qn_f4_min(lows[axis], qn_f4_min(qn_f4_load(low), qn_f4_load(low + 4)));
            negated_highs[axis] = qn_f4_min(negated_highs[axis], -qn_f4_max(qn_f4_load(high), qn_f4_load(high + 4)));
        }
        if (!node->next)
            break;
    }
    qn_f4 low = least_of_each(lows), high = -least_of_each(negated_highs);
    return (qn_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

static int32_t lowest_of(const qn_octree *tree, const qn_octree_node *node)
{
    int32_t lowest = INT32_MAX;
    if (node->level != QN_BUCKET) {
        for (int32_t lane = 0; lane < QN_LANES; lane++)
            lowest = QN_MIN(lowest, node->links[lane] ? tree->nodes[node->links[lane]].lowest : INT32_MAX);
        return lowest;
    }
    for (int32_t used = (node->count - 1) % QN_LANES + 1;; node = &tree->nodes[node->next], used = QN_LANES) {
#pragma GCC unroll 8
        for (int32_t lane = 0; lane < QN_LANES; lane++) {
            int32_t number = node->links[lane] | (int32_t)((uint32_t) - (lane >= used) >> 1);
            lowest = QN_MIN(lowest, number);
        }
        if (!node->next)
            return lowest;
    }
}

bool qn_octree_fit(qn_octree *tree, int32_t node)
{
    qn_octree_node *fitted = &tree->nodes[node], *parent = &tree->nodes[fitted->parent / QN_LANES];
    const qn_box box = bounds_of(tree, fitted), old = qn_lane_box(parent, fitted->parent % QN_LANES);
    int32_t lowest = lowest_of(tree, fitted);
    bool changed = lowest != fitted->lowest;
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++)
        changed |= (box.min[axis] != old.min[axis]) | (box.max[axis] != old.max[axis]);
    fitted->lowest = lowest;
    qn_set_lane_box(parent, fitted->parent % QN_LANES, &box);
    return changed;
}

void qn_octree_fit_upwards(qn_octree *tree, int32_t node)
{
    while (node != 0 && qn_octree_fit(tree, node))
        node = tree->nodes[node].parent / QN_LANES;
}

/* Leaves are found in the order of memory. Each writes only its own lane of its parent. */
static void fit_leaves(void *user, qn_chunk chunk)
{
    qn_octree *tree = user;
    for (int32_t index = chunk.begin; index < chunk.end; index++) {
        const qn_octree_node *node = &tree->nodes[index];
        if (node->count > 0 && tree->nodes[node->parent / QN_LANES].links[node->parent % QN_LANES] == index)
            qn_octree_fit(tree, index);
    }
}

void qn_octree_fit_all(qn_context *ctx, qn_octree *tree)
{
    qn_parallel_finish(ctx, tree->node_count, QN_GRAIN / 4, fit_leaves, tree);
    for (int32_t node = 0, lane = 0; node != 0 || lane < QN_LANES;) {
        if (lane == QN_LANES) {
            qn_octree_fit(tree, node);
            lane = tree->nodes[node].parent % QN_LANES + 1;
            node = tree->nodes[node].parent / QN_LANES;
            continue;
        }
        int32_t child = tree->nodes[node].links[lane++];
        if (child && tree->nodes[child].level != QN_BUCKET) {
            node = child;
            lane = 0;
        }
    }
}

void qn_octree_bounds(const qn_octree *tree, qn_box *bounds)
{
    QN_STANDARD_FLOATS;
    *bounds = bounds_of(tree, tree->nodes);
}
