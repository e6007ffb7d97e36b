/* The searches of an octree. What they are asked has been checked. */
#pragma once

#include "spatial/octree.h"

/* Each of these writes its list if that fits in `capacity`, and returns the length either way. */
QN_DECLARE_KERNEL(int32_t, qn_octree_in_box,
                  (const qn_octree *tree, const qn_box *box, int32_t *numbers, int32_t capacity));
QN_DECLARE_KERNEL(int32_t, qn_octree_in_sphere,
                  (const qn_octree *tree, const qn_sphere *sphere, int32_t *numbers, int32_t capacity));
QN_DECLARE_KERNEL(int32_t, qn_octree_along_ray,
                  (const qn_octree *tree, const qn_ray *ray, qn_hit *hits, int32_t capacity));

QN_DECLARE_KERNEL(void, qn_octree_first_on_ray, (const qn_octree *tree, const qn_ray *ray, qn_hit *hit));
QN_DECLARE_KERNEL(void, qn_octree_nearest_to,
                  (const qn_octree *tree, const float point[3], float max_distance, qn_hit *hit));
