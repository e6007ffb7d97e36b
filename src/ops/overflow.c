#include "ops/overflow.h"

#include "geo/bounds.h"

/* So far below the largest float that a guess can be badly wrong, and that a cube of it still fits. */
#define SAFE_REACH 1e12

/* Angles make nothing larger, and nor does a default that stands for no limit. */
static double largest_argument(const qn_cook *cook, const qn_op *op)
{
    float largest = 0;
    for (int32_t i = 0; i < op->param_count; i++) {
        const qn_param *param = &op->params[i];
        const qn_value *arg = &cook->args[i];
        bool is_list = param->kind == QN_PARAM_POINTS || param->kind == QN_PARAM_RAMP;
        if (!(arg->type & QN_FLOATS) || param->role == QN_ROLE_ROTATION || param->kind == QN_PARAM_ANY ||
            param->kind == QN_PARAM_CHANNELS)
            continue;
        const float *numbers = arg->data;
        for (int64_t k = (int64_t)qn_type_components(arg->type) * (is_list ? arg->count : 1) - 1; k >= 0; k--)
            if (is_list || numbers[k] != (float)param->initial[k])
                largest = QN_MAX(largest, fabsf(numbers[k]));
    }
    return largest;
}

static bool is_safe(const qn_overflow_watch *watch)
{
    return watch->reach * watch->growth < SAFE_REACH;
}

qn_overflow_watch qn_watch_overflow(qn_cook *cook, const qn_op *op)
{
    qn_overflow_watch watch = {.reach = 1, .growth = 2 + largest_argument(cook, op)};
    for (int32_t i = 0; i < cook->input_count; i++)
        watch.reach = QN_MAX(watch.reach, cook->inputs[i]->reach);
    if (!is_safe(&watch)) {
        watch.reach = 1;
        for (int32_t i = 0; i < cook->input_count; i++)
            watch.reach = fmax(watch.reach, qn_snapshot_reach(cook->ctx, cook->inputs[i]));
    }
    if (cook->input_count > 0)
        watch.version = qn_position_column(cook->inputs[0])->version;
    cook->first_input_is_spare &= is_safe(&watch);
    return watch;
}

qn_status qn_check_overflow(const qn_cook *cook, const qn_overflow_watch *watch, float *reach)
{
    const qn_snapshot *output = cook->output;
    bool is_still =
        cook->input_count > 0 && qn_position_column(output)->version == watch->version && output->instance_count == 0;
    /* Copies are measured as they are made. An input that was changed in place still has its old guess. */
    double known = cook->input_count > 0 && output == cook->inputs[0] ? 0 : output->reach;
    double guess = is_still || isinf(watch->reach) ? watch->reach
                   : is_safe(watch)                ? fmax(watch->reach * watch->growth, known)
                                                   : qn_snapshot_reach(cook->ctx, output);
    *reach = (float)fmin(guess, FLT_MAX);
    if (guess <= FLT_MAX || isinf(watch->reach))
        return QN_OK;
    qn_status status = qn_snapshot_bounds(cook->ctx, output, &(qn_box){0});
    return status == QN_ERROR_GEOMETRY ? qn_error_prefix(cook->ctx, "the result is too large for 32-bit floats: ")
                                       : status;
}
