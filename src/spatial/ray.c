/* The public calls for one ray. */
#include "spatial/ray.h"

const char *qn_ray_fault(const qn_ray *ray)
{
    const float *origin = ray->origin, *direction = ray->direction;
    if (!qn_is_place(origin))
        return "the ray's origin is not finite";
    if (!qn_is_place(direction))
        return "the ray's direction is not finite";
    if (direction[0] == 0 && direction[1] == 0 && direction[2] == 0)
        return "the ray's direction is zero";
    if (!(ray->max_distance >= 0))
        return "the ray's max_distance must be zero or more";
    return NULL;
}

qn_status qn_bvh_raycast(const qn_bvh *bvh, const qn_ray *ray, qn_hit *hit)
{
    QN_STANDARD_FLOATS;
    if (qn_ray_fault(ray))
        return QN_ERROR_ARGUMENT;
    qn_bvh view;
    QN_PICK(bvh->simd, qn_cast_one)(qn_bvh_for_best(bvh, &view), ray, (qn_ray_answers){.hits = hit});
    return QN_OK;
}

qn_status qn_bvh_raycast_any(const qn_bvh *bvh, const qn_ray *ray, int32_t *hit)
{
    QN_STANDARD_FLOATS;
    if (qn_ray_fault(ray))
        return QN_ERROR_ARGUMENT;
    uint8_t flag;
    qn_bvh view;
    QN_PICK(bvh->simd, qn_cast_one)(qn_bvh_for_best(bvh, &view), ray, (qn_ray_answers){.flags = &flag});
    *hit = flag;
    return QN_OK;
}

qn_status qn_bvh_raycast_all(const qn_bvh *bvh, const qn_ray *ray, qn_hit *hits, int32_t capacity, int32_t *count)
{
    QN_STANDARD_FLOATS;
    if (qn_ray_fault(ray) || !qn_is_room(hits, capacity))
        return QN_ERROR_ARGUMENT;
    *count = QN_PICK(bvh->simd, qn_cast_through)(bvh, ray, hits, capacity);
    return *count > capacity ? QN_ERROR_TOO_SMALL : QN_OK;
}

qn_status qn_bvh_ray_candidates(const qn_bvh *bvh, const qn_ray *ray, qn_found *found)
{
    QN_STANDARD_FLOATS;
    if (qn_ray_fault(ray) || !qn_is_room(found->items, found->capacity))
        return QN_ERROR_ARGUMENT;
    qn_gatherer gatherer = {.found = found};
    QN_PICK(bvh->simd, qn_gather_along)(bvh, ray, &gatherer);
    return qn_gather_finish(&gatherer);
}
