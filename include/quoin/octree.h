/* An octree of boxes and points that come, move and go. It needs no bounds: it follows its items wherever they are.
 * Any number of threads may query it between edits, by the rules of spatial.h. */
#ifndef QUOIN_OCTREE_H
#define QUOIN_OCTREE_H

#include "spatial.h"

/* It may outlive its context, and be edited with another. */
typedef struct qn_octree qn_octree;

/* Names an item of one octree until it is removed; then calls fail with QN_ERROR_STALE. Zero names nothing. */
typedef uint64_t qn_octree_handle;

enum { QN_MAX_OCTREE_ITEMS = 1 << 26 };

QN_API qn_status qn_octree_create(qn_context *ctx, qn_octree **tree);

/* `tree` may be null. */
QN_API void qn_octree_release(qn_octree *tree);

/* Editing. A point is a box of no size, and may become a larger one.
 *
 * A box that is not finite, or has min > max, fails with QN_ERROR_GEOMETRY. A call on many items changes all of them or
 * none, and may name each only once. Outputs for handles may be null. */

QN_API qn_status qn_octree_insert(qn_context *ctx, qn_octree *tree, const qn_box *box, qn_octree_handle *item);
QN_API qn_status qn_octree_insert_point(qn_context *ctx, qn_octree *tree, const float point[3], qn_octree_handle *item);
QN_API qn_status qn_octree_insert_many(qn_context *ctx, qn_octree *tree, const qn_box *boxes, int32_t count,
                                       qn_octree_handle *items);
QN_API qn_status qn_octree_insert_points(qn_context *ctx, qn_octree *tree, const float *points, int32_t count,
                                         qn_octree_handle *items);

QN_API qn_status qn_octree_move(qn_context *ctx, qn_octree *tree, qn_octree_handle item, const qn_box *box);
QN_API qn_status qn_octree_move_point(qn_context *ctx, qn_octree *tree, qn_octree_handle item, const float point[3]);
QN_API qn_status qn_octree_move_many(qn_context *ctx, qn_octree *tree, const qn_octree_handle *items,
                                     const qn_box *boxes, int32_t count);
QN_API qn_status qn_octree_move_points(qn_context *ctx, qn_octree *tree, const qn_octree_handle *items,
                                       const float *points, int32_t count);

QN_API qn_status qn_octree_remove(qn_context *ctx, qn_octree *tree, qn_octree_handle item);
QN_API qn_status qn_octree_remove_many(qn_context *ctx, qn_octree *tree, const qn_octree_handle *items, int32_t count);

/* Numbers. Queries answer with them. An item keeps its number until it is removed, and then a new item may get it.
 * While none is free, they count up from 0. */

/* -1 if the handle is stale. */
QN_API int32_t qn_octree_number(const qn_octree *tree, qn_octree_handle item);

/* Zero if no item has that number. */
QN_API qn_octree_handle qn_octree_at(const qn_octree *tree, int32_t number);

/* The box of the item with that number, or an empty one. */
QN_API void qn_octree_item_box(const qn_octree *tree, int32_t number, qn_box *box);

QN_API int32_t qn_octree_count(const qn_octree *tree);

/* Every number is below this: the most items that the tree has held at once. */
QN_API int32_t qn_octree_slot_count(const qn_octree *tree);

/* The smallest box round every item. */
QN_API void qn_octree_bounds(const qn_octree *tree, qn_box *bounds);

/* Overlaps. An empty box finds nothing, and a negative radius is an error. */

QN_API qn_status qn_octree_overlap_box(const qn_octree *tree, const qn_box *box, qn_found *found);
QN_API qn_status qn_octree_overlap_sphere(const qn_octree *tree, const qn_sphere *sphere, qn_found *found);
QN_API qn_status qn_octree_overlap_box_many(qn_context *ctx, const qn_octree *tree, const qn_box *boxes, int32_t count,
                                            qn_lists **lists);
QN_API qn_status qn_octree_overlap_sphere_many(qn_context *ctx, const qn_octree *tree, const qn_sphere *spheres,
                                               int32_t count, qn_lists **lists);

/* Rays and the nearest item. Boxes are solid, so from inside one its distance is 0. In a hit, `prim` is the item's
 * number, and there are no vertices (-1) and no weights. */

/* The first box that the ray touches. Rays are checked as by qn_bvh_raycast(). */
QN_API qn_status qn_octree_raycast(const qn_octree *tree, const qn_ray *ray, qn_hit *hit);
QN_API qn_status qn_octree_raycast_many(qn_context *ctx, const qn_octree *tree, const qn_ray *rays, int32_t count,
                                        qn_hit *hits);

/* Every box, by distance and then by number. Room is treated as in qn_found. A batch's items are qn_hit. */
QN_API qn_status qn_octree_raycast_all(const qn_octree *tree, const qn_ray *ray, qn_hit *hits, int32_t capacity,
                                       int32_t *count);
QN_API qn_status qn_octree_raycast_all_many(qn_context *ctx, const qn_octree *tree, const qn_ray *rays, int32_t count,
                                            qn_lists **lists);

/* The nearest box within `max_distance`, which is 0 for no limit, and the nearest place in it. */
QN_API qn_status qn_octree_nearest(const qn_octree *tree, const float point[3], float max_distance, qn_hit *hit);
QN_API qn_status qn_octree_nearest_many(qn_context *ctx, const qn_octree *tree, const float *points, int32_t count,
                                        float max_distance, qn_hit *hits);

/* For people to look at: list d holds a qn_box round the items of each cell at depth d, and list 0 the bounds. There is
 * a list for each depth that has cells, up to `max_depth`, so an empty tree has none. */
QN_API qn_status qn_octree_boxes(qn_context *ctx, const qn_octree *tree, int32_t max_depth, qn_lists **lists);

#endif
