/* Fits the boxes of a tree to its items, from the leaves up. */
#include "spatial/bvh.h"

#include <float.h>

enum { NODES_AHEAD = 4 };

typedef struct fit_job {
    qn_bvh *bvh;
    qn_box4 *hulls;      /* per node, the box round its branches */
    qn_tree_cost *costs; /* per bough */
    atomic_bool piled;   /* some node's first two branches are each as large as it is */
} fit_job;

QN_INLINE qn_box4 no_box(void)
{
    return (qn_box4){qn_f4_splat(INFINITY), qn_f4_splat(-INFINITY)};
}

QN_INLINE qn_box4 unite(qn_box4 a, qn_box4 b)
{
    return (qn_box4){qn_f4_min(a.low, b.low), qn_f4_max(a.high, b.high)};
}

QN_INLINE bool same_box(qn_box4 a, qn_box4 b)
{
    return (qn_i4_bits((a.low == b.low) & (a.high == b.high)) & 7) == 7;
}

QN_INLINE qn_box4 box_round_boxes(const qn_vec3 *corners, int32_t count)
{
    qn_box4 box = no_box();
#pragma GCC unroll 8
    for (int32_t i = 0; i < QN_LEAF_ITEMS; i++) {
        const qn_vec3 *low = corners + 2 * (size_t)QN_MIN(i, count - 1);
        box = unite(box, (qn_box4){qn_f4_load(low), qn_f4_load(low + 1)});
    }
    return box;
}

/* A short leaf repeats its last item, which is cheaper than a loop whose length cannot be predicted. */
QN_INLINE qn_box4 leaf_box(const qn_bvh *bvh, qn_link leaf)
{
    qn_range slots = qn_leaf_slots(leaf);
    if (bvh->holds_boxes)
        return box_round_boxes(bvh->positions + 2 * (size_t)slots.begin, slots.end - slots.begin);
    const int32_t *points = bvh->slot_points + 3 * (size_t)slots.begin;
    size_t last = 3 * (size_t)(slots.end - slots.begin - 1);
    qn_box4 box = qn_triangle_box(bvh->positions, points);
#pragma GCC unroll 8
    for (size_t i = 1; i < QN_LEAF_ITEMS; i++)
        box = unite(box, qn_triangle_box(bvh->positions, points + QN_MIN(3 * i, last)));
    return box;
}

QN_INLINE void prefetch_items(const qn_bvh *bvh, int32_t node)
{
    qn_link first = bvh->hierarchy->links[node].to[0];
    if (!bvh->holds_boxes)
        qn_prefetch_leaves(bvh, node);
    else if (first < 0)
        qn_prefetch(bvh->positions + 2 * (size_t)qn_leaf_slots(first).begin, 14);
}

QN_INLINE void transpose(const qn_box4 branches[QN_BRANCHES], qn_f8 low[4], qn_f8 high[4])
{
#pragma GCC unroll 4
    for (int32_t i = 0; i < 4; i++) {
        low[i] = qn_f8_join(branches[i].low, branches[i + 4].low);
        high[i] = qn_f8_join(branches[i].high, branches[i + 4].high);
    }
    qn_f8_transpose_halves(low);
    qn_f8_transpose_halves(high);
}

/* Stores boxes with a margin for the rounding of the ray-triangle test, which is a far smaller share of a box's size.
 * The margin is at least a unit in the last place, or it would round away. */
QN_INLINE void store_with_margin(qn_node_boxes *boxes, const qn_f8 low[3], const qn_f8 high[3])
{
    qn_f8 size = qn_f8_max(qn_f8_max(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
    qn_i8 used = qn_f8_less_equal(low[0], high[0]);
    qn_f8 margin = size * 0x1p-30F + 2 * FLT_TRUE_MIN;
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        boxes->planes[0][axis] = low[axis] - (qn_f8)(used & (qn_i8)(margin + qn_f8_abs(low[axis]) * FLT_EPSILON));
        boxes->planes[1][axis] = high[axis] + (qn_f8)(used & (qn_i8)(margin + qn_f8_abs(high[axis]) * FLT_EPSILON));
    }
}

/* Half the surface, in doubles so that no size overflows. */
QN_INLINE double area_of(qn_box4 box)
{
    double x = (double)box.high[0] - box.low[0], y = (double)box.high[1] - box.low[1];
    double z = (double)box.high[2] - box.low[2];
    return x * y + (x + y) * z;
}

/* The children of these nodes are among them, or fitted already. The overall cost is not yet divided by the root's. */
static qn_tree_cost fit_nodes(fit_job *job, qn_range nodes)
{
    const qn_bvh *bvh = job->bvh;
    qn_tree_cost cost = {0};
    for (int32_t node = nodes.end - 1; node >= nodes.begin; node--) {
        const qn_link *links = bvh->hierarchy->links[node].to;
        qn_box4 branches[QN_BRANCHES], hull = no_box();
        double area = 0;
        prefetch_items(bvh, QN_MAX(node - NODES_AHEAD, 0));
        for (int32_t i = 0; i < QN_BRANCHES; i++)
            branches[i] = no_box();
        for (int32_t i = 0; i < QN_BRANCHES && links[i] != 0; i++) {
            branches[i] = links[i] < 0 ? leaf_box(bvh, links[i]) : job->hulls[links[i]];
            hull = unite(hull, branches[i]);
            area += area_of(branches[i]);
        }
        qn_f8 low[4], high[4];
        transpose(branches, low, high);
        store_with_margin(&bvh->boxes[node], low, high);
        job->hulls[node] = hull;
        cost.overall += area;
        cost.local += area > 0 ? area / area_of(hull) : 0;
        if (same_box(branches[0], hull) && same_box(branches[1], hull) && links[1] != 0)
            atomic_store_explicit(&job->piled, true, memory_order_relaxed);
    }
    return cost;
}

static void fit_bough(void *user, qn_chunk chunk)
{
    fit_job *job = user;
    const int32_t *boughs = job->bvh->hierarchy->boughs;
    job->costs[chunk.index] = fit_nodes(job, (qn_range){boughs[chunk.index], boughs[chunk.index + 1]});
}

qn_status QN_KERNEL(qn_bvh_fit)(qn_context *ctx, qn_bvh *bvh)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_hierarchy *tree = bvh->hierarchy;
    fit_job job = {.bvh = bvh};
    QN_RESERVE(ctx, bvh->boxes, tree->node_count);
    QN_SCRATCH(ctx, job.hulls, tree->node_count);
    QN_SCRATCH(ctx, job.costs, tree->bough_count);
    QN_TRY(qn_parallel_for(ctx, tree->bough_count, 1, fit_bough, &job));

    qn_tree_cost cost = fit_nodes(&job, (qn_range){0, tree->boughs[0]});
    for (int32_t i = 0; i < tree->bough_count; i++)
        cost = (qn_tree_cost){cost.overall + job.costs[i].overall, cost.local + job.costs[i].local};
    bvh->cost = (qn_tree_cost){cost.overall > 0 ? cost.overall / area_of(job.hulls[0]) : 0, cost.local};
    memcpy(bvh->bounds.min, &job.hulls[0].low, sizeof bvh->bounds.min);
    memcpy(bvh->bounds.max, &job.hulls[0].high, sizeof bvh->bounds.max);
    QN_REPLACE(bvh->unpiled, NULL);
    return job.piled ? qn_bvh_find_piles(ctx, bvh) : QN_OK;
}
