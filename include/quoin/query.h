/* Spatial queries on a snapshot. They see its instances, and its faces as the triangles that a bake draws. */
#ifndef QUOIN_QUERY_H
#define QUOIN_QUERY_H

#include "snapshot.h"
#include "spatial.h"

/* Finds the nearest face that `ray` hits, by the rules of qn_bvh_raycast(). Polylines and loose points are not hit.
 *
 * The first query builds a tree, which all geometry with the same topology and positions then shares. After points
 * have moved, the next one refits it. Fails with QN_ERROR_GEOMETRY if a position is not finite. */
QN_API qn_status qn_snapshot_raycast(qn_context *ctx, const qn_snapshot *geo, const qn_ray *ray, qn_hit *hit);

/* A snapshot made ready for queries. It is a view, and lasts as long as any other pointer into that snapshot. */
typedef struct qn_surface {
    const qn_snapshot *geo; /* with instances expanded: the geometry whose numbers a hit gives */
    const qn_bvh *bvh;
    const int32_t *triangle_vertices; /* three for each triangle of `bvh` */
} qn_surface;

/* Builds or refits the tree now, if that is still to do. */
QN_API qn_status qn_snapshot_surface(qn_context *ctx, const qn_snapshot *geo, qn_surface *surface);

/* Answers like qn_snapshot_raycast(), on any number of threads at once. Fails like qn_bvh_raycast(). */
QN_API qn_status qn_surface_raycast(const qn_surface *surface, const qn_ray *ray, qn_hit *hit);

#endif
