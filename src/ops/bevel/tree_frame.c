#include "ops/bevel/tree_frame.h"

#include "geo/uvs.h"

qn_tree_frame qn_turn_to_longest(qn_vec3 *places, int32_t count, int32_t run)
{
    qn_dvec3 longest = {0, 0, 1e-60};
    for (int32_t first = 0; first < count; first += run) {
        for (int32_t i = first + 1; i < first + run; i++) {
            qn_dvec3 way = qn_dvec3_between(places[i - 1], places[i]);
            longest = qn_dvec3_dot(way, way) > qn_dvec3_dot(longest, longest) ? way : longest;
        }
    }
    qn_vec3 along = qn_dvec3_unit(longest);
    qn_uv_axes across = qn_upright_uv_axes(along);
    qn_tree_frame frame = {{across.u, across.v, along}};
    for (int32_t i = 0; i < count; i++)
        places[i] = qn_in_tree_frame(&frame, places[i]);
    return frame;
}
