/* Copies of one item are all equally near, so no box can rule any out. The lowest wins the tie, and stands for them. */
#include "spatial/bvh.h"

/* The slot with the lower item if both hold the same triangle, or else -1. */
static int32_t lower_twin(const qn_bvh *bvh, int32_t one, int32_t other)
{
    const int32_t *a = bvh->slot_points + 3 * (size_t)one, *b = bvh->slot_points + 3 * (size_t)other;
    for (int32_t corner = 0; corner < 3; corner++)
        if (!qn_vec3_equal(bvh->positions[a[corner]], bvh->positions[b[corner]]))
            return -1;
    return bvh->hierarchy->items[one] < bvh->hierarchy->items[other] ? one : other;
}

static qn_link stand_in_for(const qn_bvh *bvh, const qn_link *links)
{
    int32_t lowest = -1;
    for (int32_t i = 0; i < QN_BRANCHES && links[i] != 0; i++) {
        qn_link leaf = links[i] < 0 ? links[i] : bvh->stand_ins[links[i]];
        if (leaf == 0)
            return 0;
        qn_range slots = qn_leaf_slots(leaf);
        for (int32_t slot = slots.begin; slot < slots.end; slot++) {
            lowest = lowest < 0 ? slot : lower_twin(bvh, lowest, slot);
            if (lowest < 0)
                return 0;
        }
    }
    return qn_leaf_link((qn_range){lowest, lowest + 1});
}

qn_status qn_bvh_find_piles(qn_context *ctx, qn_bvh *bvh)
{
    QN_NEW(ctx, bvh->stand_ins, bvh->hierarchy->node_count);
    for (int32_t node = bvh->hierarchy->node_count - 1; node >= 0; node--) {
        if (node % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        bvh->stand_ins[node] = stand_in_for(bvh, bvh->hierarchy->links[node].to);
    }
    return QN_OK;
}
