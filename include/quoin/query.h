/* Spatial queries on a snapshot. They see its instances, and its faces as the triangles that a bake draws. */
#ifndef QUOIN_QUERY_H
#define QUOIN_QUERY_H

#include "bvh.h"
#include "kd_tree.h"
#include "octree.h"
#include "snapshot.h"

/* Finds the nearest face that `ray` hits, by the rules of qn_bvh_raycast(). Polylines and loose points are not hit.
 *
 * The first query builds a tree, which all geometry with the same topology and positions then shares. After points
 * have moved, the next one refits it. Fails with QN_ERROR_GEOMETRY if a position is not finite. */
QN_API qn_status qn_snapshot_raycast(qn_context *ctx, const qn_snapshot *geo, const qn_ray *ray, qn_hit *hit);

/* Lends that tree, building or refitting it now if that is still to do. Any number of threads may query it, with no
 * context. It answers in the primitives and vertices of qn_snapshot_expanded(). It holds polylines, and faces of under
 * three vertices, as segments. */
QN_API qn_status qn_snapshot_bvh(qn_context *ctx, const qn_snapshot *geo, const qn_bvh **bvh);

/* Lends a tree over the points of qn_snapshot_expanded(), which all geometry with the same topology and positions
 * shares. Fails with QN_ERROR_GEOMETRY if a position is not finite. */
QN_API qn_status qn_snapshot_kd_tree(qn_context *ctx, const qn_snapshot *geo, const qn_kd_tree **tree);

/* Draws lists of finite boxes, such as qn_bvh_boxes() gives. Each box becomes eight points and four polylines, whose
 * attribute `depth` is the number of its list. */
QN_API qn_status qn_snapshot_from_boxes(qn_context *ctx, const qn_lists *boxes, qn_snapshot **geo);

/* Lends an octree over the bounds of the primitives of qn_snapshot_expanded(), whose numbers are theirs. It is shared
 * like the BVH. After points have moved, only the primitives round them move in it, provided that no snapshot with the
 * earlier tree is still held. Fails with QN_ERROR_GEOMETRY if a point that they use is not finite. */
QN_API qn_status qn_snapshot_octree(qn_context *ctx, const qn_snapshot *geo, const qn_octree **tree);

#endif
