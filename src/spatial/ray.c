#include "spatial/bvh.h"

const char *qn_ray_fault(const qn_ray *ray)
{
    const float *origin = ray->origin, *direction = ray->direction;
    if (!qn_vec3_is_finite((qn_vec3){origin[0], origin[1], origin[2]}))
        return "the ray's origin is not finite";
    if (!qn_vec3_is_finite((qn_vec3){direction[0], direction[1], direction[2]}))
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
    QN_PICK(bvh->simd, qn_bvh_closest_hit)(bvh, ray, hit);
    return QN_OK;
}
