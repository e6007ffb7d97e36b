#include "ops/args.h"
#include "ops/overflow.h"

const char *const qn_attrib_domain_menu[] = {"point", "vertex", "prim", "detail", NULL};

static qn_status check_descriptor(qn_context *ctx, const qn_op *op)
{
    if (!op->name || !op->name[0] || !op->cook)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "an operator needs a name and a cook function");
    if (qn_op_find(ctx, op->name))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "there is already an operator '%s'", op->name);
    if (op->min_inputs < 0 || op->max_inputs < op->min_inputs)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "operator '%s' has an impossible number of inputs", op->name);
    if (op->param_count < 0 || op->param_count > QN_MAX_PARAMS || (op->param_count > 0 && !op->params))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "operator '%s' must list from 0 to %d parameters", op->name,
                       QN_MAX_PARAMS);
    for (const qn_param *param = op->params; param && param < op->params + op->param_count; param++)
        if (!param->name || param->kind > QN_PARAM_RAMP || (param->kind == QN_PARAM_MENU && !param->menu))
            return qn_fail(ctx, QN_ERROR_ARGUMENT, "parameter %d of operator '%s' lacks a name, a kind or its menu",
                           (int32_t)(param - op->params), op->name);
    return QN_OK;
}

qn_status qn_op_register(qn_context *ctx, const qn_op *op)
{
    QN_TRY(check_descriptor(ctx, op));
    QN_RESERVE(ctx, ctx->ops, ctx->op_count + 1);
    ctx->ops[ctx->op_count++] = op;
    return QN_OK;
}

const qn_op *qn_op_find(const qn_context *ctx, const char *name)
{
    for (int32_t i = 0; i < ctx->op_count; i++)
        if (ctx->ops[i]->name[0] == name[0] && strcmp(ctx->ops[i]->name, name) == 0)
            return ctx->ops[i];
    return NULL;
}

const qn_op *qn_op_at(const qn_context *ctx, int32_t index)
{
    return index >= 0 && index < ctx->op_count ? ctx->ops[index] : NULL;
}

qn_status qn_cook_copy_input(qn_cook *cook)
{
    return qn_snapshot_copy(cook->ctx, cook->inputs[0], &cook->output);
}

qn_status qn_cook_claim_input(qn_cook *cook)
{
    if (!cook->first_input_is_spare)
        return qn_cook_copy_input(cook);
    cook->output = qn_retain(cook->inputs[0]);
    return QN_OK;
}

static qn_status gather_inputs(qn_cook *cook, const qn_op *op, const qn_snapshot *first,
                               const qn_snapshot *const *others)
{
    const qn_snapshot **inputs;
    QN_SCRATCH(cook->ctx, inputs, cook->input_count);
    cook->inputs = inputs;
    cook->first_input_is_spare = first && !qn_is_shared(first);
    for (int32_t i = 0; i < cook->input_count; i++) {
        inputs[i] = i == 0 ? first : others[i - 1];
        if (!inputs[i])
            return qn_fail(cook->ctx, QN_ERROR_ARGUMENT, "input %d is null", i + 1);
        if (!op->keeps_instances)
            QN_TRY(qn_snapshot_expanded(cook->ctx, inputs[i], &inputs[i]));
        cook->first_input_is_spare &= (inputs[i] == first) == (i == 0);
    }
    return QN_OK;
}

static qn_status run(qn_cook *cook, const qn_op *op, const qn_snapshot *first, const qn_snapshot *const *others,
                     const qn_value *given, float *reach)
{
    qn_value args[QN_MAX_PARAMS];
    qn_arg_storage storage[QN_MAX_PARAMS];
    for (int32_t i = 0; i < op->param_count; i++)
        QN_TRY(qn_accept_arg(cook->ctx, &op->params[i], given ? &given[i] : &(qn_value){0}, &storage[i], &args[i]));
    QN_TRY(gather_inputs(cook, op, first, others));
    cook->args = args;
    qn_overflow_watch watch = qn_watch_overflow(cook, op);
    qn_status status = op->cook(cook);
    cook->args = NULL;
    QN_TRY(status);
    if (!cook->output)
        return qn_fail(cook->ctx, QN_ERROR_ARGUMENT, "the cook function left no output");
    return qn_check_overflow(cook, &watch, reach);
}

qn_status qn_op_run(qn_context *ctx, const qn_op *op, qn_snapshot **geo, const qn_snapshot *const *others,
                    int32_t other_count, const qn_value *args)
{
    if (!op || other_count < 0 || other_count == INT32_MAX)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, op ? "the count of inputs is out of range" : "the operator is null");
    QN_ENTER(ctx);
    qn_snapshot *first = op->max_inputs > 0 ? *geo : NULL;
    qn_cook cook = {.ctx = ctx, .user = op->user, .input_count = other_count + (first || other_count > 0)};
    QN_TRY(qn_check_input_count(ctx, op, cook.input_count));
    QN_TRY(qn_check_budget(ctx));

    float reach = 0;
    qn_status status = run(&cook, op, first, others, args, &reach);
    if (status != QN_OK) {
        qn_release(cook.output);
        if (!qn_context_error(ctx)->file[0])
            qn_error_prefix(ctx, "%s: ", op->name);
        return status;
    }
    qn_release(first);
    if (!qn_is_shared(cook.output))
        cook.output->reach = reach;
    *geo = cook.output;
    return QN_OK;
}
