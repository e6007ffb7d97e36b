/* The ways back up: from a vertex to its primitive, and from a point to its vertices. All are cached.
 * qn_snapshot_adjacency() is in the public header. */
#pragma once

#include "geo/snapshot.h"

qn_status qn_vertex_prims(qn_context *ctx, const qn_snapshot *geo, const int32_t **vertex_prims);

/* Writes how many vertices each point has. */
qn_status qn_count_uses(qn_context *ctx, const qn_snapshot *geo, int32_t *counts);

/* The most vertices that any point has. */
int32_t qn_most_uses(const qn_adjacency *adjacency, int32_t point_count);

/* Sees a range of primitives, and must pass over vertices whose point is outside `points`. */
typedef void qn_scatter_kernel(void *job, qn_range prims, qn_range points);

/* For loops that write to points from vertices. Each thread owns a range of points, and is shown in ascending order
 * the primitives that may use them. So there are no atomics, and each point meets its vertices in ascending order on
 * any thread count. */
qn_status qn_scatter_to_points(qn_context *ctx, const qn_snapshot *geo, qn_scatter_kernel *kernel, void *job);

static inline bool qn_range_has(qn_range range, int32_t index)
{
    return (uint32_t)(index - range.begin) < (uint32_t)(range.end - range.begin);
}
