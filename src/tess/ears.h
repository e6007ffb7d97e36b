/* Ear clipping, for rings that may touch themselves but do not cross. */
#pragma once

#include "base/context.h"
#include "base/predicates.h"

/* Lets work on any thread notice a cancel or the deadline, without reading the clock at every step. */
typedef struct qn_pace {
    const qn_context *ctx;
    int32_t steps;
    qn_status stopped;
} qn_pace;

/* Counts steps of some tens of nanoseconds, and tells whether to go on. */
static inline bool qn_pace_allows(qn_pace *pace, int32_t steps)
{
    pace->steps += steps;
    if (pace->steps > 8192 && pace->stopped == QN_OK) {
        pace->steps = 0;
        pace->stopped = qn_stop_reason(pace->ctx);
    }
    return pace->stopped == QN_OK;
}

size_t qn_ears_scratch_size(int32_t count);

/* Writes count - 2 triples of corner numbers for a finite, counter-clockwise ring of three corners or more. What is
 * left when no ear can be found, or when `pace` stops, becomes a fan. */
void qn_clip_ears(const qn_point2 *ring, int32_t count, void *scratch, qn_pace *pace, int32_t *triangles);
