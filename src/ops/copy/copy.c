/* Copy: repeats geometry, each copy one step further than the last. */
#include "geo/instancing.h"
#include "geo/subset.h"
#include "ops/instanced.h"

enum { GROUP, COUNT, TRANSLATE, ROTATE, SCALE, PIVOT, NUMBER, INSTANCE, PARAM_COUNT };
static const qn_param params[PARAM_COUNT] = {
    [GROUP] = QN_GROUP_PARAM("primitives to repeat"),
    [COUNT] = QN_COUNT_PARAM("count", 2, 0, "How many, with the original."),
    [TRANSLATE] = {.name = "translate",
                   .kind = QN_PARAM_VECTOR,
                   .role = QN_ROLE_DIRECTION,
                   .help = "Copy n moves by n times this, last."},
    [ROTATE] = {.name = "rotate",
                .kind = QN_PARAM_VECTOR,
                .role = QN_ROLE_ROTATION,
                .help = "Copy n turns by n times these degrees about X, then Y, then Z."},
    [SCALE] = {.name = "scale",
               .kind = QN_PARAM_VECTOR,
               .initial = {1, 1, 1},
               .help = "Copy n is scaled by this n times, first."},
    [PIVOT] = {.name = "pivot",
               .kind = QN_PARAM_VECTOR,
               .role = QN_ROLE_POSITION,
               .help = "The centre of scaling and rotation."},
    [NUMBER] = {.name = "number", .kind = QN_PARAM_STRING, .help = "Name of an attribute for each copy's n, from 0."},
    [INSTANCE] = QN_INSTANCE_PARAM,
};

typedef struct steps {
    qn_vec3 translate, rotate, scale, pivot;
    int32_t first;
} steps;

static float power(double base, int32_t exponent)
{
    double result = 1;
    for (; exponent > 0; exponent /= 2, base *= base)
        result *= exponent % 2 ? base : 1;
    return (float)result;
}

static float turns(double degrees, int32_t n)
{
    return (float)fmod(degrees * n, 360);
}

static qn_affine step(const void *user, int32_t copy)
{
    const steps *s = user;
    int32_t n = s->first + copy;
    qn_vec3 scale = {power(s->scale.x, n), power(s->scale.y, n), power(s->scale.z, n)};
    qn_vec3 degrees = {turns(s->rotate.x, n), turns(s->rotate.y, n), turns(s->rotate.z, n)};
    qn_affine affine = qn_affine_compose(scale, degrees, (qn_vec3){0}, s->pivot);
    affine.origin = qn_dvec3_add_scaled(affine.origin, qn_dvec3_of(s->translate), n);
    return affine;
}

static qn_status check_size(const qn_cook *cook, const qn_snapshot *source, double count)
{
    static const char *const names[] = {"points", "vertices", "primitives"};
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM && !qn_cook_int(cook, INSTANCE); domain++)
        QN_TRY(qn_check_count(cook->ctx, count * qn_snapshot_count(source, domain), names[domain]));
    for (int32_t i = 0; i < source->instance_count; i++)
        QN_TRY(qn_check_count(cook->ctx, count * source->instances[i].copies->topology->point_count, "copies"));
    return qn_check_count(cook->ctx, count, "copies");
}

static qn_status number_copies(qn_context *ctx, const char *name, int32_t first, qn_snapshot *places)
{
    if (!qn_lands_on_copy(&(qn_field){.name = name}))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "'number' cannot be '%s'", name);
    qn_field *numbers;
    QN_TRY(qn_add_attrib(ctx, places, &(qn_attrib_def){.name = name, .type = QN_INT}, &numbers));
    for (int32_t i = 0; i < numbers->values->count; i++)
        ((int32_t *)numbers->values->data)[i] = first + i;
    return QN_OK;
}

static qn_status repeat(const qn_cook *cook, const qn_snapshot *source, int32_t first, qn_snapshot **geo)
{
    const qn_topology *t = source->topology;
    bool is_empty = t->point_count == 0 && t->prim_count == 0 && source->instance_count == 0;
    int32_t count = is_empty ? 0 : QN_MAX(qn_cook_int(cook, COUNT) - first, 0);
    QN_TRY(check_size(cook, source, count));
    steps s = {qn_cook_vector(cook, TRANSLATE), qn_cook_vector(cook, ROTATE), qn_cook_vector(cook, SCALE),
               qn_cook_vector(cook, PIVOT), first};
    QN_OWNED qn_snapshot *places = NULL;
    QN_TRY(qn_snapshot_alloc(cook->ctx, count, 0, 0, &places));
    QN_TRY(qn_place_copies(cook->ctx, places, step, &s));
    if (qn_cook_string(cook, NUMBER)[0])
        QN_TRY(number_copies(cook->ctx, qn_cook_string(cook, NUMBER), first, places));
    return qn_make_copies(cook->ctx, &(qn_instances){source, places}, 1, qn_cook_int(cook, INSTANCE), geo);
}

static qn_status cook_copy(qn_cook *cook)
{
    qn_context *ctx = cook->ctx;
    if (qn_pattern_is_everything(qn_cook_string(cook, GROUP)))
        return repeat(cook, cook->inputs[0], 0, &cook->output);

    /* The original stays joined to the rest. */
    QN_TRY(qn_cook_expand_input(cook));
    const qn_snapshot *input = cook->inputs[0];
    uint8_t *prims, *points;
    QN_TRY(qn_select_mask(ctx, input, QN_PRIM, qn_cook_string(cook, GROUP), &prims));
    points = prims;
    QN_TRY(qn_convert_mask(ctx, input, QN_PRIM, QN_POINT, &points));
    QN_OWNED qn_snapshot *part = NULL;
    QN_OWNED qn_snapshot *copies = NULL;
    QN_TRY(qn_subset(ctx, input, &(qn_kept){.points = points, .prims = prims}, &part));
    QN_TRY(repeat(cook, part, 1, &copies));
    QN_TRY(qn_merge_instanced(ctx, (const qn_snapshot *[]){input, copies}, 2, &cook->output));
    cook->output->reach = copies->reach;
    return QN_OK;
}

const qn_op qn_op_copy = {
    .name = "copy",
    .help = "Repeats its input in a row, a ring or a spiral.",
    .params = params,
    .param_count = PARAM_COUNT,
    .min_inputs = 1,
    .max_inputs = 1,
    .keeps_instances = 1,
    .cook = cook_copy,
    .example = "box(size: {1.2, 0.1, 0.4}, center: {0.8, 0, 0}) | copy(count: 16, translate: {0, 0.2, 0}, rotate: {0, "
               "20, 0})",
};
