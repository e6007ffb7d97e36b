/* The triangles that a snapshot's faces stand for. The operator, the bake and ray hits all use these. */
#pragma once

#include "geo/snapshot.h"

/* A face of n vertices has n - 2 triangles, wound as it is. Polylines and faces of under three vertices have none.
 * A face's triangles depend on its own positions alone. */
typedef struct qn_triangles {
    int32_t count;
    int32_t *firsts;    /* per primitive, and one more; null if every primitive is a face of three vertices or more */
    qn_column *corners; /* per triangle, three vertex numbers */
} qn_triangles;

/* `prim` may be the primitive count. */
static inline int32_t qn_first_triangle(const qn_triangles *triangles, const qn_topology *topology, int32_t prim)
{
    return triangles->firsts ? triangles->firsts[prim] : topology->offsets[prim] - 2 * prim;
}

/* Cached. After points have moved, faces are cut again: only those around them, if the log of `P` tells which. The
 * version of `corners` changes only if a triangle does, and its log says which ones. */
qn_status qn_snapshot_triangles(qn_context *ctx, const qn_snapshot *geo, const qn_triangles **triangles);
