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

/* A leaf of the lowest item, if the links are leaves that hold only copies of it; or else 0. */
static qn_link stand_in_for(const qn_bvh *bvh, const qn_link *links)
{
    int32_t lowest = -1;
    for (int32_t i = 0; i < QN_BRANCHES && links[i] != 0; i++) {
        if (links[i] > 0)
            return 0;
        qn_range slots = qn_leaf_slots(links[i]);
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
    /* One block, which borrows all but the links. */
    const qn_hierarchy *whole = bvh->hierarchy;
    QN_TRY_ALLOC(bvh->unpiled, qn_alloc(ctx, 1, sizeof *whole + (size_t)whole->node_count * sizeof *whole->links));
    *bvh->unpiled = *whole;
    qn_links *links = bvh->unpiled->links = (qn_links *)(bvh->unpiled + 1);
    for (int32_t node = whole->node_count - 1; node >= 0; node--) {
        if (node % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        for (int32_t i = 0; i < QN_BRANCHES; i++) {
            qn_link link = whole->links[node].to[i], stand_in = link > 0 ? stand_in_for(bvh, links[link].to) : 0;
            links[node].to[i] = stand_in ? stand_in : link;
        }
    }
    return QN_OK;
}
