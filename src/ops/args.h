/* Checking what a caller passes against an operator's descriptor. */
#pragma once

#include "base/context.h"
#include "quoin/op.h"

/* Room for a converted number or vector. */
typedef union qn_arg_storage {
    float floats[3];
    int32_t ints[3];
} qn_arg_storage;

/* Converts `given`, whose type is 0 if it was left out, to what the cook function sees. The error names the
 * parameter. `accepted` points into `storage`, `given` or the descriptor. */
qn_status qn_accept_arg(qn_context *ctx, const qn_param *param, const qn_value *given, qn_arg_storage *storage,
                        qn_value *accepted);

qn_status qn_check_input_count(qn_context *ctx, const qn_op *op, int32_t count);
