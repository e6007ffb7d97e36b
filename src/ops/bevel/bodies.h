/* Which points are of one solid. A cavity is taken to be of any. */
#pragma once

#include "ops/bevel/bevel.h"

typedef struct qn_bodies {
    int32_t *shells; /* per point, the first of its shell */
    double *volumes; /* per such point */
} qn_bodies;

/* Takes scratch in the caller's scope. */
qn_status qn_find_bodies(const qn_bevel *b, qn_bodies *bodies);

static inline bool qn_are_one_body(const qn_bodies *bodies, int32_t point, int32_t other)
{
    int32_t shell = bodies->shells[point], other_shell = bodies->shells[other];
    return shell == other_shell || bodies->volumes[shell] < 0 || bodies->volumes[other_shell] < 0;
}
