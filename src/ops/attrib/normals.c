/* Normals: writes angle-weighted `N`. */
#include "geo/normals.h"
#include "geo/instances.h"
#include "geo/members.h"
#include "geo/promote.h"
#include "geo/tangents.h"
#include "ops/instanced.h"

enum { GROUP, DOMAIN, CUSP, HARD, BY, PARAM_COUNT };
static const qn_param params[PARAM_COUNT] = {
    [GROUP] = QN_GROUP_PARAM("primitives, or for point normals the points, that get new normals"),
    [DOMAIN] = {.name = "domain",
                .kind = QN_PARAM_MENU,
                .menu = qn_attrib_domain_menu,
                .initial_text = "vertex",
                .help = "Where `N` goes. Only vertices can show a sharp edge."},
    [CUSP] = {.name = "cusp",
              .kind = QN_PARAM_FLOAT,
              .initial = {QN_DEFAULT_CUSP},
              .max = 180,
              .help = "Faces that meet at up to this many degrees are smooth."},
    [HARD] = {.name = "hard",
              .kind = QN_PARAM_PATTERN,
              .help = "Pattern of edges that are always sharp; empty for none."},
    [BY] = {.name = "by",
            .kind = QN_PARAM_STRING,
            .help = "A prim attribute; faces with different values are never smoothed together."},
};

static qn_status find_smoothing(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_field **smoothing)
{
    const qn_field *attrib = qn_table_find(&geo->attribs, QN_PRIM, name);
    if (!qn_lookup_attrib(geo, name))
        return qn_fail_no_attrib(ctx, geo, name);
    if (!attrib || (attrib->type != QN_INT && attrib->type != QN_FLOAT && attrib->type != QN_STRING))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "'by' needs '%s' to be an int, float or string on prims", name);
    *smoothing = attrib;
    return QN_OK;
}

static qn_status compute(const qn_cook *cook, qn_domain domain, qn_field *normals)
{
    qn_context *ctx = cook->ctx;
    const qn_snapshot *geo = cook->inputs[0];
    QN_OWNED qn_column *hard = NULL;
    if (qn_cook_string(cook, HARD)[0])
        QN_TRY(qn_select(ctx, geo, QN_EDGE, qn_cook_string(cook, HARD), &hard));
    qn_creases creases = {.cusp = qn_cook_float(cook, CUSP), .hard_edges = hard};
    if (qn_cook_string(cook, BY)[0])
        QN_TRY(find_smoothing(ctx, geo, qn_cook_string(cook, BY), &creases.smoothing));

    QN_TRY(qn_attrib_create(ctx, &(qn_attrib_def){.name = "N", .domain = domain, .type = QN_FLOAT3}, 0, normals));
    qn_release_at(&normals->values);
    return qn_compute_normals(ctx, geo, domain, &creases, &normals->values);
}

/* Outside the group, geometry keeps the normals that it was drawn with. If they do not fit the domain, both move to
 * one that holds them. */
static qn_status keep_outside_group(const qn_cook *cook, qn_field *normals)
{
    qn_context *ctx = cook->ctx;
    const qn_snapshot *geo = cook->inputs[0];
    const qn_field *old = qn_lookup_attrib(geo, "N");
    qn_domain selected_on = normals->domain == QN_POINT ? QN_POINT : QN_PRIM;
    uint8_t *mask;
    QN_TRY(qn_pattern_domain(ctx, geo, qn_cook_string(cook, GROUP), &selected_on));
    QN_TRY(qn_select_mask(ctx, geo, selected_on, qn_cook_string(cook, GROUP), &mask));
    QN_TRY(qn_convert_mask(ctx, geo, selected_on, normals->domain, &mask));

    qn_field drawn = *normals;
    if (!old || old->type != QN_FLOAT3) {
        const qn_shading_normals *shading;
        if (normals->domain != QN_VERTEX)
            return QN_OK;
        QN_TRY(qn_default_normals(ctx, geo, &shading));
        drawn.domain = shading->domain;
        drawn.values = shading->values;
        old = &drawn;
    }
    qn_domain domain = qn_common_domain(old->domain, normals->domain);
    QN_OWNED_FIELD fresh = {0};
    QN_OWNED qn_column *members = NULL;
    QN_TRY(qn_convert_mask(ctx, geo, normals->domain, domain, &mask));
    QN_TRY(qn_runs_from_mask(ctx, mask, qn_snapshot_count(geo, domain), &members));
    QN_TRY(qn_promote_attrib(ctx, geo, normals, domain, QN_FLOAT3, &fresh));

    QN_OWNED_FIELD mixed = {0};
    QN_TRY(qn_promote_attrib(ctx, geo, old, domain, QN_FLOAT3, &mixed));
    QN_TRY(qn_copy_members(ctx, &mixed.values, fresh.values, members));
    qn_field_clear(normals);
    *normals = qn_field_share(&fresh);
    QN_REPLACE(normals->values, QN_TAKE(mixed.values));
    return QN_OK;
}

/* Loose points have no vertex to take their normals to, and no group of faces includes them. */
static qn_status keep_loose_points(const qn_cook *cook)
{
    const qn_field *old = qn_table_find(&cook->inputs[0]->attribs, QN_POINT, "N");
    bool loose = false;
    if (old && old->type == QN_FLOAT3)
        QN_TRY(qn_has_loose_points(cook->ctx, cook->inputs[0], &loose));
    return loose ? qn_put_attrib(cook->ctx, cook->output, old) : QN_OK;
}

static qn_status write_normals(qn_cook *cook)
{
    QN_OWNED_FIELD normals = {0};
    QN_TRY(compute(cook, (qn_domain)qn_cook_int(cook, DOMAIN), &normals));
    bool partial = normals.domain != QN_DETAIL && !qn_pattern_is_everything(qn_cook_string(cook, GROUP));
    if (partial)
        QN_TRY(keep_outside_group(cook, &normals));
    QN_TRY(qn_cook_copy_input(cook));
    qn_remove_attribs_named(cook->output, "N");
    QN_TRY(qn_put_attrib(cook->ctx, cook->output, &normals));
    if (partial && normals.domain == QN_VERTEX)
        QN_TRY(keep_loose_points(cook));
    return qn_refresh_tangents(cook->ctx, cook->output, QN_POINT, NULL);
}

/* Whether it only turns, mirrors and scales evenly, to within rounding. */
static bool keeps_angles(const qn_affine *affine)
{
    const qn_dvec3 *axes = affine->axes;
    double square = qn_dvec3_dot(axes[0], axes[0]), error = 0;
    for (int32_t i = 0; i < 3; i++)
        error += fabs(qn_dvec3_dot(axes[i], axes[i]) - square) + fabs(qn_dvec3_dot(axes[i], axes[(i + 1) % 3]));
    return error < 1e-5 * square;
}

/* Whether the normals of the source, turned, are those of each copy. Where no face gives one it is +Y, unturned. */
static qn_status source_serves(const qn_cook *cook, const qn_instances *set, bool *serves)
{
    const qn_field *transforms = qn_copy_transforms(set->copies);
    const qn_topology *t = set->source->topology;
    bool has_loose = false;
    if (qn_cook_int(cook, DOMAIN) == QN_POINT)
        QN_TRY(qn_has_loose_points(cook->ctx, set->source, &has_loose));
    *serves = !has_loose && !(t->open && memchr(t->open, 1, (size_t)t->prim_count)) &&
              !qn_lookup_attrib(set->copies, "tangent");
    for (int32_t copy = 0; transforms && copy < transforms->values->count && *serves; copy++) {
        qn_affine affine = qn_copy_affine(set->copies, transforms, copy);
        *serves = keeps_angles(&affine);
    }
    return QN_OK;
}

static qn_status cook_normals(qn_cook *cook)
{
    const qn_snapshot *input = cook->inputs[0];
    bool keeps = qn_pattern_is_everything(qn_cook_string(cook, GROUP)) && qn_cook_int(cook, DOMAIN) != QN_DETAIL &&
                 !qn_cook_string(cook, HARD)[0] && !qn_cook_string(cook, BY)[0];
    for (int32_t i = 0; i < input->instance_count && keeps; i++)
        QN_TRY(source_serves(cook, &input->instances[i], &keeps));
    if (!keeps)
        QN_TRY(qn_cook_expand_input(cook));
    return qn_cook_each_source(cook, "N", write_normals);
}

const qn_op qn_op_normals = {
    .name = "normals",
    .help = "Writes angle-weighted normals, replacing `N` on every domain.",
    .params = params,
    .param_count = PARAM_COUNT,
    .min_inputs = 1,
    .max_inputs = 1,
    .keeps_instances = 1,
    .cook = cook_normals,
    .example = "sphere(rows: 6, columns: 8) | normals(cusp: 20)",
};
