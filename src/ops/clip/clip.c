/* Clip: cuts by a plane, and caps the cut. */
#include "geo/members.h"
#include "geo/solid.h"
#include "ops/clip/caps.h"
#include "ops/clip/section.h"

enum { ORIGIN, NORMAL, DISTANCE, KEEP, CAP, CAP_MATERIAL, CAP_UV_SCALE, PARAM_COUNT };
static const char *const keep_menu[] = {"above", "below", "both", NULL}; /* one more than its place is its sides */
static const qn_param params[PARAM_COUNT] = {
    [ORIGIN] = {.name = "origin", .kind = QN_PARAM_VECTOR, .role = QN_ROLE_POSITION, .help = "A place in the plane."},
    [NORMAL] = {.name = "normal",
                .kind = QN_PARAM_VECTOR,
                .role = QN_ROLE_DIRECTION,
                .initial = {0, 1, 0},
                .help = "Points to the side that counts as above."},
    [DISTANCE] = {.name = "distance", .kind = QN_PARAM_FLOAT, .help = "Moves the plane along its normal."},
    [KEEP] = {.name = "keep",
              .kind = QN_PARAM_MENU,
              .menu = keep_menu,
              .initial_text = "above",
              .help = "The side that stays. Both are two halves that share no points."},
    [CAP] = {.name = "cap", .kind = QN_PARAM_BOOL, .initial = {1}, .help = "Fill the loops that the cut leaves."},
    [CAP_MATERIAL] = QN_CAP_MATERIAL_PARAM,
    [CAP_UV_SCALE] = QN_CAP_UV_SCALE_PARAM,
};

/* Given `welded`, a cut that may have met a seam makes no output, but leaves a better source and `def` for another try.
 * Most cuts close by themselves, and so never pay for a look at the whole mesh. */
static qn_status cut(qn_cook *cook, const qn_snapshot *source, qn_section_def *def, qn_half_ranges halves[2],
                     const qn_snapshot **welded)
{
    qn_context *ctx = cook->ctx;
    QN_SCRATCH_SCOPE(ctx);
    qn_section section;
    QN_TRY(qn_plan_section(ctx, source, def, &section));
    if (welded && section.in_doubt) {
        QN_TRY(qn_weld_seams(ctx, source, welded));
        QN_TRY(qn_is_closed(ctx, *welded, &def->is_closed));
        if (*welded != source || def->is_closed)
            return QN_OK;
    }
    return qn_build_section(ctx, &section, halves, &cook->output);
}

static qn_status label_halves(const qn_cook *cook, const qn_half_ranges halves[2], qn_vec3 up)
{
    qn_context *ctx = cook->ctx;
    int32_t count = 0;
    qn_cap *caps;
    QN_SCRATCH(ctx, caps, halves[0].caps.end - halves[0].caps.begin + halves[1].caps.end - halves[1].caps.begin);
    for (int32_t half = 0; half < 2; half++) {
        QN_OWNED qn_column *members = NULL;
        QN_TRY(qn_runs_from_range(ctx, halves[half].prims, &members));
        QN_TRY(qn_put_group(ctx, cook->output, QN_PRIM, keep_menu[half], members));
        for (int32_t prim = halves[half].caps.begin; prim < halves[half].caps.end; prim++)
            caps[count++] = (qn_cap){prim, half == 0 ? qn_vec3_sub((qn_vec3){0}, up) : up};
    }
    qn_cap_look look = {&cook->args[CAP_MATERIAL], qn_cook_float(cook, CAP_UV_SCALE)};
    return qn_dress_caps(ctx, cook->output, caps, count, look);
}

static qn_status cook_clip(qn_cook *cook)
{
    qn_vec3 up;
    QN_TRY(qn_cook_direction(cook, NORMAL, "normal", &up));
    qn_plane plane =
        qn_plane_through(qn_dvec3_of(qn_cook_vector(cook, ORIGIN)), qn_dvec3_of(qn_cook_vector(cook, NORMAL)));
    plane.origin = qn_dvec3_add_scaled(plane.origin, plane.normal, qn_cook_float(cook, DISTANCE));
    uint8_t keep = (uint8_t)(qn_cook_int(cook, KEEP) + 1);
    qn_section_def def = {.plane = plane,
                          .keep = keep,
                          .flat_side = keep == QN_BELOW ? QN_BELOW : QN_ABOVE,
                          .caps = qn_cook_int(cook, CAP)};
    QN_OWNED const qn_snapshot *welded = NULL;
    qn_half_ranges halves[2] = {0};
    QN_TRY(cut(cook, cook->inputs[0], &def, halves, &welded));
    if (!cook->output)
        QN_TRY(cut(cook, welded, &def, halves, NULL));
    return label_halves(cook, halves, up);
}

const qn_op qn_op_clip = {
    .name = "clip",
    .help = "Cuts faces, curves and points by a plane, and caps the cut.",
    .params = params,
    .param_count = PARAM_COUNT,
    .min_inputs = 1,
    .max_inputs = 1,
    .cook = cook_clip,
    .example = "torus() | clip(normal: {0.3, 1, 0}, keep: \"below\")",
};
