/* The queries of one ray. */
#include "spatial/ray_box.h"
#include "spatial/ray_hit.h"
#include "spatial/ray_list.h"
#include "spatial/ray_walk.h"

QN_INLINE float distance_to_bounds(const qn_bvh *bvh, const qn_ray *ray, const qn_ray_frame *frame, int32_t slot)
{
    return (float)(qn_touch_box(ray, qn_slot_bounds(bvh, slot)) * frame->length);
}

/* The ray against whichever kind of item the tree holds. */

QN_INLINE uint32_t suspects_in(const qn_bvh *bvh, const qn_ray_frame *frame, qn_range slots)
{
    __builtin_prefetch(bvh->hierarchy->items + slots.begin);
    return bvh->holds_boxes ? qn_slot_bits(slots) : qn_leaf_suspects(bvh, frame, slots);
}

QN_INLINE bool try_item(const qn_bvh *bvh, const qn_ray *ray, const qn_ray_frame *frame, int32_t slot,
                        qn_nearest_hit *best)
{
    if (!bvh->holds_boxes)
        return qn_try_triangle(bvh, frame, slot, best);
    float distance = distance_to_bounds(bvh, ray, frame, slot);
    if (!qn_is_nearer(bvh, distance, slot, best))
        return false;
    *best = (qn_nearest_hit){.crossing.distance = distance, .slot = slot};
    return true;
}

QN_INLINE void describe(const qn_bvh *bvh, const qn_ray *ray, const qn_nearest_hit *best, qn_hit *hit)
{
    if (!bvh->holds_boxes || best->slot < 0) {
        qn_describe_hit(bvh, best, hit);
        return;
    }
    int32_t prim = qn_bvh_prim(bvh, bvh->hierarchy->items[best->slot]);
    *hit = qn_hit_on_box(ray, qn_slot_bounds(bvh, best->slot), prim, best->crossing.distance);
}

void QN_KERNEL(qn_cast_one)(const qn_bvh *bvh, const qn_ray *ray, qn_ray_answers answer)
{
    const qn_ray_frame frame = qn_ray_frame_of(ray);
    qn_detour stack[QN_TREE_STACK];
    qn_ray_walk walk = qn_ray_walk_of(bvh, ray, frame.length, stack);
    qn_nearest_hit best = qn_no_hit_yet(ray);
    for (qn_link leaf; (leaf = qn_next_leaf(&walk, best.crossing.distance));) {
        qn_range slots = qn_leaf_slots(leaf);
        for (uint32_t left = suspects_in(bvh, &frame, slots); left; left &= left - 1)
            try_item(bvh, ray, &frame, slots.begin + __builtin_ctz(left), &best);
        if (answer.flags && best.slot >= 0)
            break;
    }
    if (answer.flags)
        *answer.flags = best.slot >= 0;
    if (answer.hits)
        describe(bvh, ray, &best, answer.hits);
}

int32_t QN_KERNEL(qn_cast_through)(const qn_bvh *bvh, const qn_ray *ray, qn_hit *hits, int32_t capacity)
{
    const qn_ray_frame frame = qn_ray_frame_of(ray);
    qn_detour stack[QN_TREE_STACK];
    qn_ray_walk walk = qn_ray_walk_of(bvh, ray, frame.length, stack);
    qn_hit_list list = {.hits = hits, .capacity = capacity};
    for (qn_link leaf; (leaf = qn_next_leaf(&walk, qn_ray_limit(ray)));) {
        qn_range slots = qn_leaf_slots(leaf);
        for (uint32_t left = suspects_in(bvh, &frame, slots); left; left &= left - 1) {
            qn_nearest_hit found = qn_no_hit_yet(ray);
            if (!try_item(bvh, ray, &frame, slots.begin + __builtin_ctz(left), &found))
                continue;
            int32_t item = bvh->hierarchy->items[found.slot];
            qn_hit_list_add(&list, (qn_hit_note){found.crossing.distance, qn_bvh_prim(bvh, item), item, found.slot});
        }
    }
    int32_t count = qn_hit_list_finish(&list);
    for (int32_t i = 0; i < count && count <= capacity; i++) {
        qn_nearest_hit found = qn_no_hit_yet(ray);
        try_item(bvh, ray, &frame, qn_hit_list_at(&list, i).slot, &found);
        describe(bvh, ray, &found, &hits[i]);
    }
    return count;
}

void QN_KERNEL(qn_gather_along)(const qn_bvh *bvh, const qn_ray *ray, qn_gatherer *gatherer)
{
    const qn_ray_frame frame = qn_ray_frame_of(ray);
    qn_detour stack[QN_TREE_STACK];
    qn_ray_walk walk = qn_ray_walk_of(bvh, ray, frame.length, stack);
    float limit = qn_ray_limit(ray);
    for (qn_link leaf; (leaf = qn_next_leaf(&walk, limit));) {
        qn_range slots = qn_leaf_slots(leaf);
        for (int32_t slot = slots.begin; slot < slots.end; slot++)
            if (distance_to_bounds(bvh, ray, &frame, slot) <= limit)
                qn_gather(gatherer, qn_bvh_prim(bvh, bvh->hierarchy->items[slot]));
    }
}
