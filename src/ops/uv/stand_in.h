/* Unwrapping goes from face to face dozens of times. If the faces are in no useful order, each step waits on memory,
 * and it is far quicker to unwrap a copy in which neighbours come together. */
#pragma once

#include "geo/uvs.h"

/* What is to be unwrapped. */
typedef struct qn_pelt {
    const qn_snapshot *geo;
    uint8_t *chosen; /* per primitive */
    uint8_t *seams;  /* per vertex, for the edge that leaves it; may be null */
    qn_uv_column uvs;
} qn_pelt;

typedef qn_status qn_unwrapper(qn_context *ctx, const void *job, const qn_pelt *pelt);

/* Calls `unwrap` on the pelt; or on a stand-in, whose UVs it then copies to the chosen faces. */
qn_status qn_unwrap_in_good_order(qn_context *ctx, const qn_pelt *pelt, qn_unwrapper *unwrap, const void *job);
