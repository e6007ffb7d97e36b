/* Spatial queries over plain arrays. query.h asks the same of a snapshot. */
#ifndef QUOIN_SPATIAL_H
#define QUOIN_SPATIAL_H

#include "base.h"

typedef struct qn_ray {
    float origin[3];
    float direction[3]; /* of any length but zero */
    float max_distance; /* a hit at exactly this distance counts; 0 for no limit */
} qn_ray;

/* To interpolate an attribute at a hit, sum its values at `vertices`, or at their points, times `weights`.
 * After a miss `prim` and `vertices` are -1, and the rest is zero. */
typedef struct qn_hit {
    int32_t prim;
    float distance; /* a true length, whatever the direction's */
    float position[3];
    int32_t vertices[3]; /* the corners of the triangle that was hit */
    float weights[3];    /* from 0 to 1, and summing to 1 */
} qn_hit;

/* Triangle t is primitive t, and has the vertices 3t, 3t + 1 and 3t + 2. */
typedef struct qn_triangle_mesh {
    const float *positions;       /* three per point */
    const int32_t *vertex_points; /* three per triangle */
    int32_t point_count, triangle_count;
} qn_triangle_mesh;

enum { QN_MAX_BVH_ITEMS = 1 << 28 };

/* A bounding volume hierarchy. It never changes, so any number of threads may query one. It may outlive its context. */
typedef struct qn_bvh qn_bvh;

/* Keeps no pointer into `mesh`. Fails with QN_ERROR_GEOMETRY if a position is not finite or a vertex names no point. */
QN_API qn_status qn_bvh_create(qn_context *ctx, const qn_triangle_mesh *mesh, qn_bvh **bvh);

/* Replaces *bvh by a tree over `mesh`, which has as many points and triangles as before. mesh->vertex_points may be
 * null if it has not changed. This is several times faster than a new tree, and gives the same answers. It builds a
 * new one by itself once the triangles have moved so far that queries would be slow. */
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
