/* Measures of one primitive. */
#pragma once

#include "geo/snapshot.h"

/* Along the face's normal, and twice as long as its area; zero for a polyline. */
static inline qn_dvec3 qn_area_vector(const qn_topology *topology, const qn_vec3 *positions, int32_t prim)
{
    qn_range face = qn_prim_vertices(topology, prim);
    qn_dvec3 sum = {0}, spoke = {0};
    for (int32_t v = face.begin + 1; v < face.end && !qn_prim_is_open(topology, prim); v++) {
        qn_dvec3 next = qn_dvec3_sub(qn_dvec3_of(positions[topology->vertex_points[v]]),
                                     qn_dvec3_of(positions[topology->vertex_points[face.begin]]));
        sum = qn_dvec3_add(sum, qn_dvec3_cross(spoke, next));
        spoke = next;
    }
    return sum;
}
