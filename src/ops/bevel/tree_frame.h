/* Axes for a tree, along the longest edge in it. Those of an extrusion that stands askew would otherwise all have much
 * the same bounds. */
#pragma once

#include "geo/uvs.h"

typedef struct qn_tree_frame {
    qn_vec3 axes[3];
} qn_tree_frame;

#define QN_WORLD_FRAME ((qn_tree_frame){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

static inline void qn_keep_longest(qn_dvec3 *longest, qn_vec3 from, qn_vec3 to)
{
    qn_dvec3 way = qn_dvec3_between(from, to);
    if (qn_dvec3_dot(way, way) > qn_dvec3_dot(*longest, *longest))
        *longest = way;
}

static inline qn_tree_frame qn_tree_frame_along(qn_dvec3 longest)
{
    qn_vec3 along = qn_dvec3_unit(longest);
    if (qn_vec3_is_zero(along))
        return QN_WORLD_FRAME;
    qn_uv_axes across = qn_upright_uv_axes(along);
    return (qn_tree_frame){{across.u, across.v, along}};
}

static inline qn_vec3 qn_in_tree_frame(const qn_tree_frame *frame, qn_vec3 v)
{
    return (qn_vec3){qn_vec3_dot(v, frame->axes[0]), qn_vec3_dot(v, frame->axes[1]), qn_vec3_dot(v, frame->axes[2])};
}

static inline qn_box qn_bounds_in_frame(const qn_tree_frame *frame, const qn_vec3 *places, int32_t count)
{
    qn_box box = qn_box_empty();
    for (int32_t i = 0; i < count; i++)
        qn_box_include(&box, qn_in_tree_frame(frame, places[i]));
    return box;
}
