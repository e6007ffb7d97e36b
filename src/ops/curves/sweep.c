/* Sweep: draws a profile along each path. */
#include "geo/emit.h"
#include "geo/members.h"
#include "geo/merge.h"
#include "geo/subset.h"
#include "geo/tangents.h"
#include "geo/transfer.h"
#include "geo/weld.h"
#include "ops/curves/gather.h"
#include "ops/curves/outlines.h"
#include "ops/curves/turning.h"

enum { GROUP, RADIUS, COLUMNS, CAPS, UV, SECTIONS, PARAM_COUNT = SECTIONS + QN_SECTION_PARAM_COUNT };
static const qn_param params[PARAM_COUNT] = {
    [GROUP] = QN_GROUP_PARAM("primitives that are paths"),
    [RADIUS] = QN_SIZE_PARAM("radius", 0.1, "Of the round tube that is made if there is no profile."),
    [COLUMNS] = QN_COUNT_PARAM("columns", 8, 3, "Faces round that tube."),
    [CAPS] = {.name = "caps",
              .kind = QN_PARAM_BOOL,
              .initial = {1},
              .help = "Close the ends where the profile is closed, with faces in the group `sweep_cap`."},
    [UV] = QN_UV_PARAM,
    QN_SECTION_PARAMS(SECTIONS),
};

/* It starts at the bottom, which hides the seam of the texture. */
static qn_status make_circle(const qn_cook *cook, qn_snapshot **circle)
{
    int32_t count = qn_cook_int(cook, COLUMNS);
    double radius = qn_cook_float(cook, RADIUS);
    QN_TRY(qn_snapshot_alloc(cook->ctx, count, count, 1, circle));
    for (int32_t i = 0; i < count; i++) {
        qn_sincos angle = qn_sincos_degrees(360.0 * i / count);
        qn_positions(*circle)[i] = (qn_vec3){(float)(radius * angle.sin), (float)(-radius * angle.cos), 0};
        (*circle)->topology->vertex_points[i] = i;
    }
    return QN_OK;
}

/* A copy without what describes the curve and would be wrong on the surface. */
static qn_status strip(const qn_cook *cook, const qn_snapshot *geo, qn_snapshot **stripped)
{
    QN_TRY(qn_snapshot_copy(cook->ctx, geo, stripped));
    qn_remove_attribs_named(*stripped, "N");
    qn_remove_attribs_named(*stripped, "tangent");
    if (qn_cook_int(cook, UV))
        qn_remove_attribs_named(*stripped, "uv");
    return QN_OK;
}

/* Puts all but `P` of a snapshot with the same topology into `geo`, in the place of anything with the same name. */
static qn_status overlay(qn_context *ctx, const qn_snapshot *from, qn_snapshot *geo)
{
    for (int32_t i = 1; i < from->attribs.count; i++)
        qn_remove_attribs_named(geo, from->attribs.fields[i].name);
    for (int32_t i = 1; i < from->attribs.count; i++)
        QN_TRY(qn_put_attrib(ctx, geo, &from->attribs.fields[i]));
    for (const qn_field *group = from->groups.fields; group && group < from->groups.fields + from->groups.count;
         group++)
        QN_TRY(qn_put_group(ctx, geo, group->domain, group->name, group->values));
    for (int32_t i = 0; i < from->resources.count; i++) {
        QN_TRY(qn_table_reserve(ctx, &geo->resources, 1, QN_MAX_RESOURCES, "resources"));
        qn_table_put(&geo->resources, &from->resources.fields[i]);
    }
    return QN_OK;
}

static qn_motion motion_to(const qn_skinning *how, int32_t knot)
{
    const qn_section *section = &how->sections[knot];
    const qn_vec3 *from = qn_section_bases[how->profile->flat_axis];
    const qn_vec3 to[3] = {section->axes[0], section->axes[1], section->forward};
    qn_affine affine = {.origin = qn_dvec3_of(how->paths->knots[knot].position)};
    for (int32_t i = 0; i < 3; i++) {
        affine.axes[0] = qn_dvec3_add_scaled(affine.axes[0], qn_dvec3_of(to[i]), from[i].x);
        affine.axes[1] = qn_dvec3_add_scaled(affine.axes[1], qn_dvec3_of(to[i]), from[i].y);
        affine.axes[2] = qn_dvec3_add_scaled(affine.axes[2], qn_dvec3_of(to[i]), from[i].z);
    }
    return qn_motion_of(&affine);
}

static qn_status turn_with_rings(qn_context *ctx, const qn_skinning *how, const qn_skin *skin, qn_snapshot *carried)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t *rings, size = how->profile->ring_size;
    qn_motion *motions;
    QN_SCRATCH(ctx, rings, carried->topology->point_count);
    QN_SCRATCH(ctx, motions, how->paths->knot_count);
    for (int32_t ring = 0; ring * size < carried->topology->point_count; ring++) {
        motions[ring] = motion_to(how, skin->ring_knots[ring]);
        for (int32_t i = 0; i < size; i++)
            rings[ring * size + i] = ring;
    }
    return qn_turn_with_points(ctx, carried, motions, rings);
}

static qn_status dress(qn_context *ctx, qn_snapshot *const sources[2], const qn_skinning *how, const qn_skin *skin)
{
    const qn_topology *t = skin->geo->topology;
    for (int32_t input = QN_FROM_PATH; input <= QN_FROM_PROFILE; input++) {
        QN_OWNED qn_snapshot *carried = NULL;
        QN_TRY(
            qn_transfer_placed(ctx, sources[input], t, qn_position_column(skin->geo), skin->origins[input], &carried));
        if (input == QN_FROM_PROFILE && qn_needs_turning(carried))
            QN_TRY(turn_with_rings(ctx, how, skin, carried));
        QN_TRY(overlay(ctx, carried, skin->geo));
    }
    QN_OWNED qn_column *caps = NULL;
    QN_TRY(qn_runs_from_range(ctx, (qn_range){skin->first_cap, t->prim_count}, &caps));
    return qn_put_group(ctx, skin->geo, QN_PRIM, "sweep_cap", caps);
}

static double least_edges(const qn_curves *curves)
{
    return QN_MAX(curves->knot_count - curves->prim_count, 0);
}

static qn_status sweep_paths(const qn_cook *cook, const qn_curves *paths, qn_snapshot **geo)
{
    qn_context *ctx = cook->ctx;
    QN_SCRATCH_SCOPE(ctx);
    QN_OWNED qn_snapshot *path = NULL;
    QN_OWNED qn_snapshot *shape = NULL;
    QN_TRY(strip(cook, cook->inputs[0], &path));
    QN_TRY(cook->input_count > 1 ? strip(cook, cook->inputs[1], &shape) : make_circle(cook, &shape));
    qn_snapshot *const sources[2] = {path, shape};

    qn_curves outlines;
    qn_profile profile;
    qn_section *sections;
    if (qn_read_curves(ctx, shape, NULL, QN_DROP_REPEATS, &outlines) != QN_OK)
        return qn_error_prefix(ctx, "in the profile, ");
    QN_TRY(qn_check_count(ctx, 4 * least_edges(paths) * least_edges(&outlines), "vertices"));
    QN_TRY(qn_make_profile(ctx, &outlines, qn_cook_int(cook, CAPS), &profile));
    QN_TRY(qn_cook_sections(cook, SECTIONS, paths, &sections));
    qn_skinning how = {paths,
                       sections,
                       &profile,
                       qn_cook_upright(cook, SECTIONS),
                       .makes_uvs = qn_cook_int(cook, UV),
                       .loops_meet = fmodf(qn_cook_float(cook, SECTIONS + QN_FRAME_TWIST), 360) == 0};
    for (int32_t input = QN_FROM_PATH; input <= QN_FROM_PROFILE; input++)
        for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++)
            how.traces[input][domain] = qn_transfer_placed_needs(sources[input], domain);
    qn_skin skin = {0};
    qn_status status = qn_make_skin(ctx, &how, &skin);
    *geo = skin.geo;
    QN_TRY(status);
    const int32_t *targets;
    QN_TRY(qn_gather_tight_turns(ctx, &how, &skin, &targets));
    QN_TRY(dress(ctx, sources, &how, &skin));
    if (targets)
        QN_TRY(qn_weld_into(ctx, targets, geo));
    return profile.has_inner_edges ? qn_drop_unused_points(ctx, 0, geo) : QN_OK;
}

/* What is not a path, or null if there is none. */
static qn_status find_rest(qn_context *ctx, const qn_curves *paths, qn_snapshot **rest)
{
    const qn_topology *t = paths->geo->topology;
    uint8_t *prims;
    qn_kept kept = {0};
    QN_TRY(qn_points_outside(ctx, paths->geo, paths->chosen, &kept.points));
    if (!memchr(kept.points, 1, (size_t)t->point_count))
        return QN_OK;
    QN_SCRATCH(ctx, prims, t->prim_count);
    for (int32_t prim = 0; prim < t->prim_count; prim++)
        prims[prim] = !paths->chosen[prim];
    kept.prims = prims;
    QN_TRY(qn_subset(ctx, paths->geo, &kept, rest));
    qn_table_remove(&(*rest)->groups, qn_attrib_id_of(QN_PRIM, "sweep_cap"));
    return QN_OK;
}

static qn_status join(qn_context *ctx, const qn_snapshot *rest, const qn_snapshot *swept, qn_snapshot **geo)
{
    QN_TRY(qn_merge_snapshots(ctx, (const qn_snapshot *[]){rest, swept}, 2, geo));
    if (!qn_lookup_attrib(rest, "tangent"))
        return QN_OK;
    uint8_t *is_new;
    int32_t kept = rest->topology->prim_count, count = (*geo)->topology->prim_count;
    QN_SCRATCH_ZEROS(ctx, is_new, count);
    memset(is_new + kept, 1, (size_t)(count - kept));
    return qn_refresh_tangents(ctx, *geo, QN_PRIM, is_new);
}

static qn_status cook_sweep(qn_cook *cook)
{
    QN_OWNED qn_snapshot *rest = NULL;
    QN_OWNED qn_snapshot *swept = NULL;
    qn_curves paths;
    QN_TRY(qn_cook_curves(cook, 0, GROUP, QN_DROP_REPEATS, &paths));
    QN_TRY(sweep_paths(cook, &paths, &swept));
    QN_TRY(find_rest(cook->ctx, &paths, &rest));
    if (rest)
        return join(cook->ctx, rest, swept, &cook->output);
    cook->output = QN_TAKE(swept);
    return QN_OK;
}

const qn_op qn_op_sweep = {
    .name = "sweep",
    .help = "Draws the second input, a profile in XY, along each curve of the first. With no profile it makes tubes.",
    .params = params,
    .param_count = PARAM_COUNT,
    .min_inputs = 1,
    .max_inputs = 2,
    .cook = cook_sweep,
    .example = "beam = polygon(points: {{-0.3, 0, 0}, {0.3, 0, 0}, {0.3, 0.2, 0}, {-0.3, 0.2, 0}})\n"
               "out spline(points: {{0, 0, 0}, {2, 1, 0}, {3, 0, 2}, {5, 1, 3}}) | sweep(beam)",
};
