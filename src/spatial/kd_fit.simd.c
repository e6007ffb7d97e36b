/* Copies the points of a KD-tree into their slots, and fits the boxes from the leaves up. */
#include "spatial/kd_distance.h"

enum { GATHER_AHEAD = 32 };

typedef struct fit_job {
    const qn_kd_tree *tree;
    const qn_hierarchy *hierarchy;
    const qn_vec3 *positions;
} fit_job;

static void gather_chunk(void *user, qn_chunk chunk)
{
    const fit_job *job = user;
    const qn_kd_tree tree = *job->tree;
    const qn_vec3 *positions = job->positions;
    for (int32_t slot = chunk.begin; slot < chunk.end; slot++) {
        __builtin_prefetch(positions + tree.numbers[QN_MIN(slot + GATHER_AHEAD, chunk.end - 1)]);
        qn_vec3 point = positions[tree.numbers[slot]];
        tree.x[slot] = point.x;
        tree.y[slot] = point.y;
        tree.z[slot] = point.z;
    }
}

/* The lanes of `v` that `used` names, and the first in place of the others. */
QN_INLINE qn_v8 only(qn_i8 used, qn_v8 v)
{
    return qn_v8_select(used, v, qn_v8_splat((qn_vec3){v.x[0], v.y[0], v.z[0]}));
}

/* The least lane of each of four vectors. */
QN_INLINE qn_f4 least_of_each(qn_f8 a, qn_f8 b, qn_f8 c, qn_f8 d)
{
    qn_f8 v[4] = {a, b, c, d};
    qn_f8_transpose_halves(v);
    qn_f8 least = qn_f8_min(qn_f8_min(v[0], v[1]), qn_f8_min(v[2], v[3]));
    return qn_f4_min(qn_f8_low(least), qn_f8_high(least));
}

/* With this bit set, point numbers are ordinary floats in the same order. */
enum { AS_FLOAT = 1 << 30 };

QN_INLINE void enclose(qn_kd_node *node, int32_t branch, qn_v8 low, qn_v8 high, qn_i8 numbers)
{
    qn_f4 least = least_of_each(low.x, low.y, low.z, (qn_f8)(numbers | AS_FLOAT));
    qn_f4 most = -least_of_each(-high.x, -high.y, -high.z, -high.z);
    node->low.x[branch] = least[0];
    node->low.y[branch] = least[1];
    node->low.z[branch] = least[2];
    node->high.x[branch] = most[0];
    node->high.y[branch] = most[1];
    node->high.z[branch] = most[2];
    node->lowest[branch] = ((qn_i4)least)[3] & ~AS_FLOAT;
}

static void fit_node(const fit_job *job, int32_t number)
{
    const qn_kd_tree *tree = job->tree;
    const qn_link *links = job->hierarchy->links[number].to;
    qn_kd_node *node = &tree->nodes[number];
    qn_f8 far = qn_f8_splat(INFINITY);
    *node = (qn_kd_node){{far, far, far}, {-far, -far, -far}, qn_i8_load(links), qn_i8_splat(QN_MAX_KD_POINTS)};
    for (int32_t branch = 0; branch < QN_BRANCHES && links[branch]; branch++) {
        if (links[branch] > 0) {
            const qn_kd_node *child = &tree->nodes[links[branch]];
            enclose(node, branch, child->low, child->high, child->lowest);
            continue;
        }
        qn_range slots = qn_leaf_slots(links[branch]);
        qn_i8 used = qn_i8_less((qn_i8){0, 1, 2, 3, 4, 5, 6, 7}, qn_i8_splat(slots.end - slots.begin));
        qn_v8 points = only(used, qn_kd_points(tree, slots.begin));
        enclose(node, branch, points, points,
                (qn_i8_load(tree->numbers + slots.begin) & used) | (~used & QN_MAX_KD_POINTS));
    }
}

static void fit_nodes(const fit_job *job, int32_t begin, int32_t end)
{
    for (int32_t node = end - 1; node >= begin; node--)
        fit_node(job, node);
}

static void fit_bough(void *user, qn_chunk chunk)
{
    const fit_job *job = user;
    fit_nodes(job, job->hierarchy->boughs[chunk.index], job->hierarchy->boughs[chunk.index + 1]);
}

qn_status QN_KERNEL(qn_kd_fit)(qn_context *ctx, qn_kd_tree *tree, const qn_hierarchy *hierarchy,
                               const qn_vec3 *positions)
{
    fit_job job = {tree, hierarchy, positions};
    QN_TRY(qn_parallel_for(ctx, tree->point_count, 2 * QN_GRAIN, gather_chunk, &job));
    QN_TRY(qn_parallel_for(ctx, hierarchy->bough_count, 1, fit_bough, &job));
    fit_nodes(&job, 0, hierarchy->boughs[0]);
    return QN_OK;
}
