/* Axes for a tree. The edges of an extrusion that stands askew would otherwise all have much the same bounds. */
#pragma once

#include "base/maths.h"

typedef struct qn_tree_frame {
    qn_vec3 axes[3];
} qn_tree_frame;

/* Turns `places` into a frame along the longest step from one to the next, within each `run` of them. */
qn_tree_frame qn_turn_to_longest(qn_vec3 *places, int32_t count, int32_t run);

static inline qn_vec3 qn_in_tree_frame(const qn_tree_frame *frame, qn_vec3 v)
{
    return (qn_vec3){qn_vec3_dot(v, frame->axes[0]), qn_vec3_dot(v, frame->axes[1]), qn_vec3_dot(v, frame->axes[2])};
}
