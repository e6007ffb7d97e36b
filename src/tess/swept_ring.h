/* The sweep, applied to one finite ring whose area is not negative. Nothing here allocates or adds a point. */
#pragma once

#include "tess/ears.h"

size_t qn_swept_ring_scratch_size(int32_t count);

/* Writes count - 2 triples of corner numbers, none clockwise. Returns false, and leaves them undefined, if the ring
 * crosses itself or `pace` stops, and for some rings that lie folded in many layers. */
bool qn_cut_by_sweep(const qn_point2 *ring, int32_t count, void *scratch, qn_pace *pace, int32_t *triangles);

/* Whether edges cross, or the ring circles some place backwards or twice. Touching itself is neither. */
bool qn_ring_is_tangled(const qn_point2 *ring, int32_t count, void *scratch, qn_pace *pace);
