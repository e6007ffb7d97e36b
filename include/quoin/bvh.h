/* Bounding volume hierarchies over plain arrays. query.h lends the one of a snapshot. */
#ifndef QUOIN_BVH_H
#define QUOIN_BVH_H

#include "spatial.h"

/* Triangle t has the vertices 3t, 3t + 1 and 3t + 2. */
typedef struct qn_triangle_mesh {
    const float *positions;       /* three per point */
    const int32_t *vertex_points; /* three per triangle */
    int32_t point_count, triangle_count;
    const int32_t
        *prims; /* per triangle, the primitive that it is part of, never descending; null for its own number */
} qn_triangle_mesh;

enum { QN_MAX_BVH_ITEMS = 1 << 28 };

/* A bounding volume hierarchy. It never changes, so any number of threads may query one. It may outlive its context. */
typedef struct qn_bvh qn_bvh;

/* Keeps no pointer into `mesh`. Fails with QN_ERROR_GEOMETRY if a position is not finite or a vertex names no point. */
QN_API qn_status qn_bvh_create(qn_context *ctx, const qn_triangle_mesh *mesh, qn_bvh **bvh);

/* Replaces *bvh by a tree over `mesh`, which has as many points and triangles as before. mesh->vertex_points may be
 * null if it has not changed, and mesh->prims is not read. This is several times faster than a new tree, and gives the
 * same answers. It builds a new one by itself once the triangles have moved so far that queries would be slow. */
QN_API qn_status qn_bvh_refit(qn_context *ctx, qn_bvh **bvh, const qn_triangle_mesh *mesh);

/* `bvh` may be null. */
QN_API void qn_bvh_release(qn_bvh *bvh);

/* The smallest box round every triangle. */
QN_API void qn_bvh_bounds(const qn_bvh *bvh, qn_box *bounds);

/* Finds the nearest hit, from either side; of equally near ones, that on the lowest primitive. Edges and corners
 * count, so no ray slips between triangles that share them. Allocates nothing.
 *
 * Returns QN_ERROR_ARGUMENT if the origin or direction is not finite, the direction is zero, or max_distance is
 * negative or not a number. */
QN_API qn_status qn_bvh_raycast(const qn_bvh *bvh, const qn_ray *ray, qn_hit *hit);

#endif
