#include "spatial/scout.h"

enum {
    SAMPLES = 6,
    NEARBY_SLOTS = 256,
    CACHED_ITEMS = 1 << 14, /* a tree this small stays in the cache whatever the order */
};

/* Exactly one is not null. */
typedef struct either {
    const qn_kd_tree *points;
    const qn_bvh *bvh;
} either;

/* Unused branches come last and are farthest, so they never win. */
QN_INLINE int32_t nearest_branch(qn_v8 low, qn_v8 high, qn_vec3 place)
{
    qn_v8 below = qn_v8_sub(low, qn_v8_splat(place)), above = qn_v8_sub(qn_v8_splat(place), high);
    qn_f8 none = {0};
    qn_v8 gap = {qn_f8_max(qn_f8_max(below.x, above.x), none), qn_f8_max(qn_f8_max(below.y, above.y), none),
                 qn_f8_max(qn_f8_max(below.z, above.z), none)};
    qn_f8 squares = qn_f8_min(qn_v8_dot(gap, gap), qn_f8_splat(FLT_MAX));
    qn_f8 keys = (qn_f8)(((qn_i8)(squares + FLT_MIN) & -QN_LANES) | (qn_i8){0, 1, 2, 3, 4, 5, 6, 7});
    return ((qn_i4)qn_f8_least(keys))[0] & (QN_LANES - 1);
}

QN_INLINE qn_link step_in_kd_tree(const qn_kd_tree *tree, qn_link from, qn_vec3 place)
{
    const qn_kd_node *node = &tree->nodes[from];
    qn_link link = node->links[nearest_branch(node->low, node->high, place)];
    if (link > 0) {
        qn_prefetch(&tree->nodes[link], 4);
        return link;
    }
    int32_t slot = QN_MAX(qn_leaf_slots(link).begin - QN_LEAF_ITEMS / 2, 0);
    qn_prefetch(tree->x + slot, 2);
    qn_prefetch(tree->y + slot, 2);
    qn_prefetch(tree->z + slot, 2);
    qn_prefetch(tree->numbers + slot, 2);
    return link;
}

QN_INLINE qn_link step_in_bvh(const qn_bvh *bvh, qn_link from, qn_vec3 place)
{
    const qn_f8 *low = bvh->boxes[from].planes[0], *high = bvh->boxes[from].planes[1];
    int32_t branch = nearest_branch((qn_v8){low[0], low[1], low[2]}, (qn_v8){high[0], high[1], high[2]}, place);
    qn_link link = bvh->hierarchy->links[from].to[branch];
    if (link > 0) {
        qn_prefetch(&bvh->boxes[link], 3);
        qn_prefetch(&bvh->hierarchy->links[link], 1);
        return link;
    }
    size_t slot = (size_t)qn_leaf_slots(link).begin;
    qn_prefetch_leaves(bvh, from);
    qn_prefetch(bvh->slot_points + 3 * slot, 2);
    qn_prefetch(bvh->hierarchy->items + slot, 1);
    return link;
}

/* Takes each place down to a leaf, one level at a time. */
QN_INLINE void descend(either tree, const qn_vec3 *places, int32_t count, qn_link *links)
{
    uint8_t going[QN_MOST_SCOUTS];
    for (int32_t i = 0; i < count; i++)
        links[i] = 0, going[i] = (uint8_t)i;
    for (int32_t left = 0; count > 0; count = left, left = 0) {
        for (int32_t turn = 0; turn < count; turn++) {
            int32_t i = going[left] = going[turn];
            links[i] = tree.bvh ? step_in_bvh(tree.bvh, links[i], places[i])
                                : step_in_kd_tree(tree.points, links[i], places[i]);
            left += links[i] > 0;
        }
    }
}

QN_INLINE bool are_scattered(either tree, const qn_vec3 *places, int32_t count)
{
    if (count < SAMPLES)
        return false;
    qn_link leaves[SAMPLES];
    descend(tree, places, SAMPLES, leaves);
    int32_t leaps = 0;
    for (int32_t i = 1; i < SAMPLES; i++) {
        int32_t step = qn_leaf_slots(leaves[i]).begin - qn_leaf_slots(leaves[i - 1]).begin;
        leaps += step < -NEARBY_SLOTS || step > NEARBY_SLOTS;
    }
    return 2 * leaps > SAMPLES;
}

bool QN_KERNEL(qn_kd_scout)(const qn_kd_tree *tree, const qn_vec3 *places, int32_t count)
{
    if (!are_scattered((either){.points = tree}, places, count))
        return false;
    qn_link leaves[QN_MOST_SCOUTS];
    if (tree->point_count > CACHED_ITEMS)
        descend((either){.points = tree}, places, count, leaves);
    return true;
}

void QN_KERNEL(qn_bvh_send_scouts)(const qn_bvh *bvh, const qn_vec3 *places, int32_t count)
{
    qn_link leaves[QN_MOST_SCOUTS];
    descend((either){.bvh = bvh}, places, count, leaves);
    for (int32_t i = 0; i < count; i++) {
        qn_range slots = qn_leaf_slots(leaves[i]);
        for (int32_t slot = slots.begin; slot < slots.end; slot++) {
            for (int32_t corner = 0; corner < 3; corner++)
                __builtin_prefetch(bvh->positions + bvh->slot_points[3 * (size_t)slot + (size_t)corner]);
        }
    }
}

void QN_KERNEL(qn_bvh_scout)(const qn_bvh *bvh, const qn_vec3 *places, int32_t count)
{
    if (bvh->hierarchy->item_count > CACHED_ITEMS && are_scattered((either){.bvh = bvh}, places, count))
        QN_KERNEL(qn_bvh_send_scouts)(bvh, places, count);
}
