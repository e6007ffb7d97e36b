/* Keeping the faces of a sweep from turning over, inside turns that are tighter than the profile is wide. */
#pragma once

#include "ops/curves/skin.h"

/* Moves the skin's points together there, and mends its `uv`. *targets is for qn_weld_into(), in scratch of the
 * caller's scope, or null if no turn is that tight. */
qn_status qn_gather_tight_turns(qn_context *ctx, const qn_skinning *how, const qn_skin *skin, const int32_t **targets);
