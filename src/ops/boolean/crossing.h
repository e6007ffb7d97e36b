/* Whether a solid passes through itself by more than rounding. */
#pragma once

#include "ops/boolean/operand.h"

typedef enum qn_tangle_guess { QN_NOT_TANGLED, QN_TANGLED, QN_MAYBE_TANGLED } qn_tangle_guess;

/* Cached, and in linear time: it gives up where the boxes of many long, slanted faces overlap. */
qn_status qn_guess_tangle(qn_context *ctx, const qn_snapshot *geo, qn_tangle_guess *guess);

/* However long it takes. */
qn_status qn_is_tangled(qn_context *ctx, const qn_operand *solid, bool *is_tangled);
