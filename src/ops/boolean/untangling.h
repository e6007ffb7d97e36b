/* How to cut a solid that passes through itself, so as to leave the surface of where its winding number is positive. */
#pragma once

#include "ops/boolean/boolean.h"

/* A block, as are its arrays. They are those of a qn_boolean with no second solid, whose segments are whole outlines.
 */
typedef struct qn_untangling {
    bool is_needed; /* if not, the rest is zero */
    bool is_closed; /* if not, no shake gave answers that agree, and the rest is of no use */
    qn_pair *pairs; /* a triangle of each face that changes */
    qn_junction *junctions;
    qn_vec3 *junction_positions;
    qn_segment *segments;
    int32_t pair_count, junction_count, segment_count;
    int32_t *roots;
    int32_t *windings; /* 0 for the points of faces that stay as they are, and otherwise 1 */
} qn_untangling;

/* Cached. `geo` must be closed, and hold only faces. */
qn_status qn_untangling_of(qn_context *ctx, const qn_snapshot *geo, const qn_untangling **untangling);
