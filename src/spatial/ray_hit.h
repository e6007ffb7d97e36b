/* From the triangles of a leaf to an answer. Every way of casting ends here, so all give the same bits. */
#pragma once

#include "spatial/ray.h"
#include "spatial/ray_triangle.h"

QN_INLINE float qn_ray_limit(const qn_ray *ray)
{
    return qn_reach_of(ray->max_distance);
}

QN_INLINE const int32_t *qn_slot_points(const qn_bvh *bvh, int32_t slot)
{
    return bvh->slot_points + 3 * (size_t)slot;
}

QN_INLINE qn_box4 qn_slot_bounds(const qn_bvh *bvh, int32_t slot)
{
    return qn_triangle_box(bvh->positions, qn_slot_points(bvh, slot));
}

/* A bit for each triangle of a leaf that is worth an exact test. */
QN_INLINE uint32_t qn_leaf_suspects(const qn_bvh *bvh, const qn_ray_frame *frame, qn_range slots)
{
    qn_leaf_corners corners = qn_leaf_corners_of(frame->axes, bvh->positions, qn_slot_points(bvh, slots.begin));
    corners = qn_ray_shear_corners(&frame->rough, &corners);
    return qn_ray_may_cross(&corners, qn_doubt_of(qn_extent_of(&corners))) & qn_slot_bits(slots);
}

typedef struct qn_nearest_hit {
    qn_crossing crossing; /* until there is one, its distance is the limit */
    int32_t slot;         /* -1 for none */
} qn_nearest_hit;

QN_INLINE qn_nearest_hit qn_no_hit_yet(const qn_ray *ray)
{
    return (qn_nearest_hit){.crossing.distance = qn_ray_limit(ray), .slot = -1};
}

QN_INLINE bool qn_is_nearer(const qn_bvh *bvh, float distance, int32_t slot, const qn_nearest_hit *best)
{
    const int32_t *items = bvh->hierarchy->items;
    return distance < best->crossing.distance ||
           (distance == best->crossing.distance && (best->slot < 0 || items[slot] < items[best->slot]));
}

/* Returns whether the triangle in `slot` became the best. */
QN_INLINE bool qn_try_triangle(const qn_bvh *bvh, const qn_ray_frame *frame, int32_t slot, qn_nearest_hit *best)
{
    qn_crossing crossing;
    if (!qn_ray_crosses(frame, bvh->positions, qn_slot_points(bvh, slot), &crossing) ||
        !qn_is_nearer(bvh, crossing.distance, slot, best))
        return false;
    *best = (qn_nearest_hit){crossing, slot};
    return true;
}

QN_INLINE void qn_describe_hit(const qn_bvh *bvh, const qn_nearest_hit *best, qn_hit *hit)
{
    if (best->slot < 0) {
        *hit = qn_miss();
        return;
    }
    qn_dvec3 position = {0};
    int32_t item = bvh->hierarchy->items[best->slot];
    hit->prim = qn_bvh_prim(bvh, item);
    hit->distance = best->crossing.distance;
#pragma GCC unroll 3
    for (int32_t i = 0; i < 3; i++) {
        qn_vec3 corner = bvh->positions[qn_slot_points(bvh, best->slot)[i]];
        double weight = best->crossing.weights[i];
        position = qn_dvec3_add(position, (qn_dvec3){weight * corner.x, weight * corner.y, weight * corner.z});
        hit->vertices[i] = qn_bvh_vertex(bvh, item, i);
        hit->weights[i] = (float)weight;
    }
    hit->position[0] = (float)position.x;
    hit->position[1] = (float)position.y;
    hit->position[2] = (float)position.z;
}

QN_INLINE void qn_answer_ray(const qn_bvh *bvh, const qn_nearest_hit *best, qn_ray_answers answers, int32_t ray)
{
    if (answers.flags)
        answers.flags[ray] = best->slot >= 0;
    if (answers.hits)
        qn_describe_hit(bvh, best, answers.hits + ray);
}
