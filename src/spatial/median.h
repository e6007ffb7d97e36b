/* Splitting seeds evenly, for those that no grid tells apart in few enough steps. */
#pragma once

#include "spatial/morton.h"

/* Moves to the front the count / 2 seeds that are lowest along the longest side, and of equal ones by tag. Off the
 * calling thread `ctx` is null, and then it cannot fail. */
qn_status qn_split_at_median(qn_context *ctx, qn_seed *seeds, int32_t count);
