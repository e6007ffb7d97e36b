/* Where the elements of one geometry find their values on another. */
#pragma once

#include "ops/spatial/nearest.h"

/* The nearest place on `source` for each element of `domain`. A primitive looks from the mean of its points, and the
 * detail from the middle of the bounds. A vertex whose place is on several primitives takes the one on its own side. */
qn_status qn_sample_nearest(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const qn_snapshot *source,
                            float reach, qn_nearest *nearest);

/* Those `count` places in terms of one domain of `source`. Both are scratch of the caller's scope. */
typedef struct qn_samples {
    qn_origins origins;
    uint8_t *missed; /* a mask; null if there are none */
} qn_samples;

qn_status qn_samples_on(qn_context *ctx, const qn_snapshot *source, qn_domain domain, const qn_nearest *nearest,
                        int32_t count, qn_samples *samples);
