#include "base/context.h"
#include "quoin/op.h"

qn_status qn_op_require(qn_context *ctx, const char *name, const qn_op **op)
{
    const qn_op *found = qn_op_find(ctx, name);
    if (found) {
        *op = found;
        return QN_OK;
    }
    qn_suggestion suggestion = {.typed = name};
    for (int32_t i = 0; qn_op_at(ctx, i); i++)
        qn_suggestion_offer(&suggestion, qn_op_at(ctx, i)->name);
    qn_set_error(ctx, QN_ERROR_NOT_FOUND, "unknown operator '%s'", name);
    return qn_error_suggest(ctx, &suggestion);
}
