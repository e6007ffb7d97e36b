/* Geometry as something that shades it needs it to be. */
#pragma once

#include "geo/snapshot.h"

/* Makes a snapshot that shares the memory of `geo`, in which `N`, `Cd`, `Alpha`, `uv` and `tangent` are gone if they
 * have the wrong type, and vertices whose `N` has no direction have the default normal. Fails unless `P` is finite. */
qn_status qn_make_shadable(qn_context *ctx, const qn_snapshot *geo, qn_snapshot **shadable);

/* The element of `domain` that gives a vertex its value. */
static inline int32_t qn_element_at(const qn_topology *topology, qn_domain domain, int32_t prim, int32_t vertex)
{
    return domain == QN_POINT    ? topology->vertex_points[vertex]
           : domain == QN_VERTEX ? vertex
           : domain == QN_PRIM   ? prim
                                 : 0;
}
