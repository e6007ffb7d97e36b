#include "ops/bevel/bodies.h"

#include "geo/connected.h"
#include "geo/measure.h"

qn_status qn_find_bodies(const qn_bevel *b, qn_bodies *bodies)
{
    QN_SCRATCH(b->ctx, bodies->shells, b->topology->point_count);
    QN_SCRATCH_ZEROS(b->ctx, bodies->volumes, b->topology->point_count);
    QN_TRY(qn_find_roots(b->ctx, b->topology, NULL, bodies->shells));
    for (int32_t prim = 0; prim < b->topology->prim_count; prim++) {
        if (qn_vec3_is_zero(b->face_normals[prim]))
            continue;
        int32_t point = b->links.points[b->topology->offsets[prim]], shell = bodies->shells[point];
        qn_dvec3 place = qn_dvec3_between(b->positions[shell], b->positions[point]);
        bodies->volumes[shell] += qn_dvec3_dot(place, qn_area_vector(b->topology, b->positions, prim));
    }
    return QN_OK;
}
