/* What scattered points inherit from their surface. */
#pragma once

#include "ops/spatial/scatter_sample.h"

/* Gives `points`, which holds the samples, the attributes and groups of `surface`, a unit `N` and `hit_prim`. */
qn_status qn_inherit_from_surface(qn_context *ctx, const qn_snapshot *surface, const qn_sampler *sampler,
                                  qn_snapshot *points);
