/* Bounding volume hierarchies over plain arrays. query.h lends the one of a snapshot. */
#ifndef QUOIN_BVH_H
#define QUOIN_BVH_H

#include "spatial.h"

/* Triangle t has the vertices 3t, 3t + 1 and 3t + 2. One that repeats a point is a line segment: it is near things and
 * overlaps them, but no ray hits it. */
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

/* A tree whose primitive i is the solid box i. Every query works on it; a hit has no vertices (-1) and no weights. An
 * empty box is never found. Fails with QN_ERROR_GEOMETRY if another is not finite. A refit takes as many boxes as
 * before, and builds anew if other ones are empty. */
QN_API qn_status qn_bvh_create_boxes(qn_context *ctx, const qn_box *boxes, int32_t count, qn_bvh **bvh);
QN_API qn_status qn_bvh_refit_boxes(qn_context *ctx, qn_bvh **bvh, const qn_box *boxes, int32_t count);

/* `bvh` may be null. */
QN_API void qn_bvh_release(qn_bvh *bvh);

/* The smallest box round every triangle. */
QN_API void qn_bvh_bounds(const qn_bvh *bvh, qn_box *bounds);

/* Rays */

/* Finds the nearest hit, from either side; of equally near ones, that on the lowest primitive. Edges and corners
 * count, so no ray slips between triangles that share them. Allocates nothing.
 *
 * Returns QN_ERROR_ARGUMENT if the origin or direction is not finite, the direction is zero, or max_distance is
 * negative or not a number. */
QN_API qn_status qn_bvh_raycast(const qn_bvh *bvh, const qn_ray *ray, qn_hit *hit);

QN_API qn_status qn_bvh_raycast_many(qn_context *ctx, const qn_bvh *bvh, const qn_ray *rays, int32_t count,
                                     qn_hit *hits);

/* Sets *hit to 1 if qn_bvh_raycast() would hit, and to 0 if not. It stops at the first that it finds. */
QN_API qn_status qn_bvh_raycast_any(const qn_bvh *bvh, const qn_ray *ray, int32_t *hit);
QN_API qn_status qn_bvh_raycast_any_many(qn_context *ctx, const qn_bvh *bvh, const qn_ray *rays, int32_t count,
                                         uint8_t *hits);

/* Every hit, by distance and then by primitive. Where the ray meets one primitive at one distance on several of its
 * triangles, that is one hit. Room is treated as in qn_found. A batch's items are qn_hit. */
QN_API qn_status qn_bvh_raycast_all(const qn_bvh *bvh, const qn_ray *ray, qn_hit *hits, int32_t capacity,
                                    int32_t *count);
QN_API qn_status qn_bvh_raycast_all_many(qn_context *ctx, const qn_bvh *bvh, const qn_ray *rays, int32_t count,
                                         qn_lists **lists);

/* For a test of the caller's own: the primitives with a triangle or box whose bounds the ray touches. */
QN_API qn_status qn_bvh_ray_candidates(const qn_bvh *bvh, const qn_ray *ray, qn_found *found);
QN_API qn_status qn_bvh_ray_candidates_many(qn_context *ctx, const qn_bvh *bvh, const qn_ray *rays, int32_t count,
                                            qn_lists **lists);

/* Sets *inside to 1 if closed faces wind round the point, or it lies on one; so overlapping shells count as one solid
 * and a cavity is outside. */
QN_API qn_status qn_bvh_contains(const qn_bvh *bvh, const float point[3], int32_t *inside);
QN_API qn_status qn_bvh_contains_many(qn_context *ctx, const qn_bvh *bvh, const float *points, int32_t count,
                                      uint8_t *inside);

/* The closest place */

/* Finds the place that is nearest to `point`, within `max_distance`; 0 for no limit. */
QN_API qn_status qn_bvh_closest(const qn_bvh *bvh, const float point[3], float max_distance, qn_hit *hit);
QN_API qn_status qn_bvh_closest_many(qn_context *ctx, const qn_bvh *bvh, const float *points, int32_t count,
                                     float max_distance, qn_hit *hits);

/* Overlaps. They test the primitives themselves, not their bounds. An empty box finds nothing, and a negative radius is
 * an error. */

/* Six planes. A point p is inside if a * p.x + b * p.y + c * p.z + d >= 0 for each; one of zeros leaves out nothing. */
typedef struct qn_frustum {
    float planes[6][4];
} qn_frustum;

QN_API qn_status qn_bvh_overlap_box(const qn_bvh *bvh, const qn_box *box, qn_found *found);
QN_API qn_status qn_bvh_overlap_sphere(const qn_bvh *bvh, const qn_sphere *sphere, qn_found *found);
QN_API qn_status qn_bvh_overlap_frustum(const qn_bvh *bvh, const qn_frustum *frustum, qn_found *found);
QN_API qn_status qn_bvh_overlap_box_many(qn_context *ctx, const qn_bvh *bvh, const qn_box *boxes, int32_t count,
                                         qn_lists **lists);
QN_API qn_status qn_bvh_overlap_sphere_many(qn_context *ctx, const qn_bvh *bvh, const qn_sphere *spheres, int32_t count,
                                            qn_lists **lists);
QN_API qn_status qn_bvh_overlap_frustum_many(qn_context *ctx, const qn_bvh *bvh, const qn_frustum *frusta,
                                             int32_t count, qn_lists **lists);

/* Pairs */

typedef struct qn_pair {
    int32_t first, second;
} qn_pair;

/* Finds every primitive of `a` and primitive of `b` that have a point in common. Either tree may hold triangles or
 * boxes, and the test is exact. Pairs come ascending by `first`, which is of `a`, and then by `second`, each once.
 *
 * If `b` is null, finds the pairs of different primitives in `a`, with the lower one first. Neighbours in a mesh touch,
 * so they are among them. Room is treated as in qn_found. */
QN_API qn_status qn_bvh_pairs(const qn_bvh *a, const qn_bvh *b, qn_pair *pairs, int32_t capacity, int32_t *count);

/* The same on the context's threads. It gives one list, whose items are qn_pair. */
QN_API qn_status qn_bvh_pairs_threaded(qn_context *ctx, const qn_bvh *a, const qn_bvh *b, qn_lists **lists);

/* For people to look at: list d holds the qn_box of each node and leaf at depth d, and list 0 the bounds. There is a
 * list for each depth that has any, up to `max_depth`, so an empty tree has none. */
QN_API qn_status qn_bvh_boxes(qn_context *ctx, const qn_bvh *bvh, int32_t max_depth, qn_lists **lists);

#endif
