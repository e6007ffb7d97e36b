/* Revolve: turns curves about an axis. */
#include "geo/emit.h"
#include "geo/subset.h"
#include "ops/curves/halves.h"
#include "ops/curves/outlines.h"
#include "ops/curves/turning.h"
#include "ops/curves/unite.h"

enum { GROUP, COLUMNS, ANGLE, ORIGIN, AXIS, CAPS, UV, PARAM_COUNT };
static const qn_param params[PARAM_COUNT] = {
    [GROUP] = QN_GROUP_PARAM("curves to turn"),
    [COLUMNS] = QN_COUNT_PARAM("columns", 32, 1, "Faces round the axis; a whole turn has at least 3."),
    [ANGLE] = {.name = "angle",
               .kind = QN_PARAM_FLOAT,
               .initial = {360},
               .min = -360,
               .max = 360,
               .help = "Degrees to turn, counter-clockwise about the axis."},
    [ORIGIN] = {.name = "origin", .kind = QN_PARAM_VECTOR, .role = QN_ROLE_POSITION, .help = "A point on the axis."},
    [AXIS] = {.name = "axis",
              .kind = QN_PARAM_VECTOR,
              .role = QN_ROLE_DIRECTION,
              .initial = {0, 1, 0},
              .help = "The direction of the axis."},
    [CAPS] = {.name = "caps",
              .kind = QN_PARAM_BOOL,
              .initial = {1},
              .help = "Close the two cuts of a solid that is less than a whole turn, in the group `revolve_cap`."},
    [UV] = QN_UV_PARAM,
};

/* A point of the input, in terms of the axis. */
typedef struct orbit {
    qn_dvec3 spoke;
    double height, radius;
    int32_t first;     /* of its new points */
    int32_t positions; /* how many it gets: none if it is on no curve, and one if it is on the axis */
} orbit;

typedef struct lathed_curve {
    double radius; /* the mean, at which U has its true length */
    qn_range fill; /* in `fills`, if it has holes */
    bool is_flipped, is_solid;
} lathed_curve;

typedef struct revolve_job {
    qn_curves curves;
    qn_lathe_axis axis;
    double degrees;
    int32_t columns, positions, new_points;
    bool makes_caps;
    qn_sincos *turns; /* columns + 1 */
    orbit *orbits;
    lathed_curve *lathed; /* per primitive */
    qn_outlines outlines; /* as radius and height */
    const uint8_t *inner_edges;
    int32_t *fills; /* the knots of the triangles of caps with holes */
} revolve_job;

static const orbit *orbit_of(const revolve_job *job, int32_t knot)
{
    return &job->orbits[job->curves.knots[knot].point];
}

/* Returns how many points are made. */
static double find_orbits(const revolve_job *job)
{
    double count = 0;
    for (const qn_knot *knot = job->curves.knots; knot < job->curves.knots + job->curves.knot_count; knot++) {
        orbit *o = &job->orbits[knot->point];
        if (o->positions > 0 || qn_curve_edges(&job->curves, knot->prim) == 0)
            continue;
        o->height = qn_height_on_axis(&job->axis, knot->position);
        o->spoke = qn_spoke_to(&job->axis, knot->position);
        double rounding = qn_axis_rounding(qn_dvec3_of(knot->position), qn_curve_of(&job->curves, knot->prim));
        o->radius = qn_dvec3_length(o->spoke);
        o->positions = o->radius <= rounding ? 1 : job->positions;
        count += o->positions;
    }
    return count;
}

/* Faces point away from the volume between the curve and the axis, or if there is none, along the axis. */
static lathed_curve measure_curve(const revolve_job *job, qn_curve curve)
{
    double volume = 0, area = 0;
    for (int32_t k = curve.first; k < curve.last; k++) {
        const orbit *a = orbit_of(job, k), *b = orbit_of(job, k + 1);
        volume += (a->radius * a->radius + a->radius * b->radius + b->radius * b->radius) * (b->height - a->height);
        area += (a->radius + b->radius) / 2 * qn_edge_length(&job->curves, k);
    }
    const orbit *first = orbit_of(job, curve.first), *last = orbit_of(job, curve.last);
    bool is_flat = !curve.loops && fabs(volume) <= 1e-5 * area * curve.length;
    bool is_solid = curve.loops || (first->positions == 1 && last->positions == 1);
    return (lathed_curve){.radius = area / curve.length,
                          .is_flipped = (is_flat ? last->radius > first->radius : volume < 0) != (job->degrees < 0),
                          .is_solid = is_solid && volume != 0 && curve.last - curve.first + !curve.loops >= 3};
}

static void emit_orbit(void *user, int32_t point, qn_emitter *out)
{
    const revolve_job *job = user;
    orbit *o = &job->orbits[point];
    qn_dvec3 center = qn_dvec3_add_scaled(job->axis.origin, job->axis.direction, o->height);
    for (int32_t column = 0; column < o->positions; column++) {
        bool is_off_axis = o->positions > 1 && !qn_is_counting(out);
        qn_dvec3 p =
            is_off_axis ? qn_dvec3_add(center, qn_turned_spoke(&job->axis, o->spoke, job->turns[column])) : center;
        o->first = qn_emit_point(out, qn_vec3_of(p), QN_FROM(point)) - column;
    }
}

QN_INLINE void emit_corner(const revolve_job *job, int32_t knot, int32_t column, qn_emitter *out)
{
    const orbit *o = orbit_of(job, knot);
    qn_emit_vertex(out, o->first + (column < o->positions ? column : 0), QN_FROM(job->curves.knots[knot].vertex));
}

/* The faces that an edge leaves, from `knots[0]` to `knots[1]` with the front on the right. */
typedef struct band {
    int32_t knots[2];
    float vs[2];
    double u_step;
    double facing; /* 1 or -1 along the axis if it is nearly level, and then mapped from above; or else 0 */
} band;

QN_INLINE void emit_band_corner(const revolve_job *job, const band *b, int32_t side, int32_t column, qn_emitter *out)
{
    const orbit *o = orbit_of(job, b->knots[side]);
    emit_corner(job, b->knots[side], column, out);
    if (b->facing != 0)
        qn_emit_uv(out, (float)(o->radius * job->turns[column].cos),
                   (float)(o->radius * job->turns[column].sin * b->facing));
    else /* the one corner on the axis stands for both sides of its column */
        qn_emit_uv(out, (float)((column + (o->positions == 1 ? 0.5 : 0)) * b->u_step), b->vs[side]);
}

static void emit_band(const revolve_job *job, int32_t edge, qn_curve curve, qn_emitter *out)
{
    const qn_knot *knots = job->curves.knots;
    int32_t prim = knots[edge].prim, flipped = job->lathed[prim].is_flipped;
    band b = {.knots = {edge + flipped, edge + !flipped},
              .u_step = job->lathed[prim].radius * fabs(job->degrees) * (QN_PI / 180) / job->columns};
    for (int32_t side = 0; side < 2; side++)
        b.vs[side] = (float)(flipped ? curve.length - knots[b.knots[side]].distance : knots[b.knots[side]].distance);
    const orbit *from = orbit_of(job, b.knots[0]), *to = orbit_of(job, b.knots[1]);
    if (fabs(to->height - from->height) < 0.25 * fabs(to->radius - from->radius))
        b.facing = (to->radius < from->radius) != (job->degrees < 0) ? 1 : -1;
    for (int32_t column = 0; column < job->columns && (from->positions > 1 || to->positions > 1); column++) {
        emit_band_corner(job, &b, 0, column, out);
        if (from->positions > 1)
            emit_band_corner(job, &b, 0, column + 1, out);
        if (to->positions > 1)
            emit_band_corner(job, &b, 1, column + 1, out);
        emit_band_corner(job, &b, 1, column, out);
        qn_emit_prim(out, prim, QN_RESHAPED);
    }
}

static void emit_cap_corner(const revolve_job *job, int32_t knot, bool is_end, qn_emitter *out)
{
    const orbit *o = orbit_of(job, knot);
    emit_corner(job, knot, is_end ? job->columns : 0, out);
    qn_emit_uv(out, (float)(is_end != (job->degrees < 0) ? -o->radius : o->radius), (float)o->height);
}

static void emit_cap(const revolve_job *job, int32_t prim, bool is_end, qn_emitter *out)
{
    const lathed_curve *lathed = &job->lathed[prim];
    if (job->outlines.all[prim].next_hole < 0) {
        qn_curve curve = qn_curve_of(&job->curves, prim);
        for (int32_t i = 0; i < curve.last - curve.first + !curve.loops; i++)
            emit_cap_corner(job, is_end != lathed->is_flipped ? curve.last - i : curve.first + i, is_end, out);
        qn_emit_prim(out, prim, QN_RESHAPED | QN_IN_GROUP);
    }
    for (int32_t first = lathed->fill.begin; first < lathed->fill.end; first += 3) {
        for (int32_t i = 0; i < 3; i++)
            emit_cap_corner(job, job->fills[first + (is_end != (job->degrees < 0) ? 2 - i : i)], is_end, out);
        qn_emit_prim(out, prim, QN_RESHAPED | QN_IN_GROUP);
    }
}

static bool has_caps(const revolve_job *job, int32_t prim)
{
    return job->makes_caps && job->outlines.all[prim].encloses && !job->outlines.all[prim].is_hole;
}

static void emit_faces(void *user, int32_t knot, qn_emitter *out)
{
    const revolve_job *job = user;
    int32_t prim = job->curves.knots[knot].prim;
    qn_curve curve = qn_curve_of(&job->curves, prim);
    if (knot < curve.last) {
        if (!job->inner_edges || !job->inner_edges[knot])
            emit_band(job, knot, curve, out);
    } else if (has_caps(job, prim)) {
        emit_cap(job, prim, false, out);
        emit_cap(job, prim, true, out);
    }
}

static void emit_unchosen(void *user, int32_t prim, qn_emitter *out)
{
    if (!((const revolve_job *)user)->curves.chosen[prim])
        qn_emit_unchanged(out, prim);
}

/* In less than a whole turn, curves on different sides of the axis pass through different places. */
static void lay_flat(const revolve_job *job, int32_t prim)
{
    qn_dvec3 side = {0};
    for (int32_t k = job->curves.firsts[prim]; k < job->curves.firsts[prim + 1]; k++) {
        const orbit *o = orbit_of(job, k);
        job->outlines.flat[k] = (qn_uv){o->positions > 1 ? (float)o->radius : 0, (float)o->height};
        side = qn_dvec3_add(side, o->spoke);
    }
    job->outlines.all[prim].encloses = true;
    if (job->positions > job->columns)
        job->outlines.all[prim].plane = qn_dvec3_unit(side);
}

static qn_status find_cavities(qn_context *ctx, revolve_job *job)
{
    const qn_curves *curves = &job->curves;
    QN_TRY(qn_alloc_outlines(ctx, curves, &job->outlines));
    for (int32_t prim = 0; prim < curves->prim_count; prim++)
        if (job->lathed[prim].is_solid)
            lay_flat(job, prim);
    QN_TRY(qn_nest_outlines(ctx, &job->outlines, true));
    if (job->makes_caps)
        QN_SCRATCH(ctx, job->fills, qn_most_fill_corners(curves));
    for (int32_t prim = 0, filled = 0, count; prim < curves->prim_count; prim++) {
        job->outlines.all[prim].backwards = job->lathed[prim].is_flipped ^= job->outlines.all[prim].is_hole;
        if (has_caps(job, prim) && job->outlines.all[prim].next_hole >= 0) {
            QN_TRY(qn_fill_outline(ctx, &job->outlines, prim, job->fills + filled, &count));
            job->lathed[prim].fill = (qn_range){filled, filled + count};
            filled += count;
        }
    }
    return qn_find_inner_edges(ctx, &job->outlines, &job->inner_edges);
}

static qn_status turn_attribs(qn_context *ctx, const revolve_job *job, qn_snapshot *geo)
{
    qn_motion *motions;
    int32_t *columns;
    QN_SCRATCH(ctx, motions, job->positions);
    for (int32_t column = 0; column < job->positions; column++)
        motions[column] = qn_lathe_motion(&job->axis, job->turns[column]);
    QN_SCRATCH(ctx, columns, geo->topology->point_count);
    memset(columns, -1, (size_t)geo->topology->point_count * sizeof *columns);
    for (int32_t point = 0; point < job->curves.geo->topology->point_count; point++) {
        const orbit *o = &job->orbits[point];
        for (int32_t column = 0; o->positions > 1 && column < o->positions; column++)
            columns[o->first + column] = column;
    }
    return qn_turn_with_points(ctx, geo, motions, columns);
}

static qn_status prepare(qn_context *ctx, revolve_job *job)
{
    const qn_curves *curves = &job->curves;
    QN_SCRATCH_ZEROS(ctx, job->orbits, curves->geo->topology->point_count);
    double points = find_orbits(job);
    QN_TRY(qn_check_count(ctx, points, "points"));
    job->new_points = (int32_t)points;
    double faces = 0;
    QN_SCRATCH_ZEROS(ctx, job->lathed, curves->prim_count);
    for (int32_t prim = 0; prim < curves->prim_count; prim++) {
        faces += (double)qn_curve_edges(curves, prim) * job->columns;
        if (qn_curve_edges(curves, prim) > 0)
            job->lathed[prim] = measure_curve(job, qn_curve_of(curves, prim));
    }
    QN_TRY(qn_check_count(ctx, 3 * faces, "vertices"));
    QN_SCRATCH(ctx, job->turns, job->columns + 1);
    for (int32_t column = 0; column <= job->columns; column++)
        job->turns[column] = qn_sincos_degrees(job->degrees * column / job->columns);
    return find_cavities(ctx, job);
}

static qn_status cook_revolve(qn_cook *cook)
{
    qn_context *ctx = cook->ctx;
    qn_vec3 axis;
    QN_TRY(qn_cook_direction(cook, AXIS, "axis", &axis));
    QN_TRY(qn_check_count(ctx, qn_cook_int(cook, COLUMNS) + 1.0, "points"));
    bool is_whole = fabsf(qn_cook_float(cook, ANGLE)) == 360;
    revolve_job job = {
        .axis = {qn_dvec3_of(qn_cook_vector(cook, ORIGIN)), qn_dvec3_of(axis), fabsf(qn_cook_float(cook, ANGLE)) > 180},
        .degrees = qn_cook_float(cook, ANGLE),
        .columns = QN_MAX(qn_cook_int(cook, COLUMNS), is_whole ? 3 : 1),
        .makes_caps = qn_cook_int(cook, CAPS) && !is_whole};
    job.positions = job.columns + !is_whole;
    QN_TRY(qn_cook_curves(cook, 0, GROUP, QN_DROP_REPEATS, &job.curves));
    QN_OWNED qn_snapshot *redrawn = NULL;
    QN_TRY(qn_halve_at_axis(ctx, &job.axis, &job.curves, &redrawn));
    QN_TRY(qn_unite_sides(ctx, &job.axis, &job.curves, &redrawn));
    QN_TRY(prepare(ctx, &job));

    int32_t grain = 1 + QN_GRAIN / 2 / job.columns;
    qn_emission emission = {.source = job.curves.geo,
                            .job = &job,
                            .stages = {{emit_orbit, job.curves.geo->topology->point_count, grain},
                                       {emit_unchosen, job.curves.prim_count, 0},
                                       {emit_faces, job.curves.knot_count, grain}},
                            .groups = {"revolve_cap"},
                            .makes_hard_edges = true,
                            .makes_uvs = qn_cook_int(cook, UV)};
    QN_TRY(qn_points_outside(ctx, job.curves.geo, job.curves.chosen, &emission.kept_points));
    QN_TRY(qn_emit_geometry(ctx, &emission, &cook->output));
    if (qn_needs_turning(cook->output))
        QN_TRY(turn_attribs(ctx, &job, cook->output));
    int32_t kept = cook->output->topology->point_count - job.new_points;
    return job.inner_edges ? qn_drop_unused_points(ctx, kept, &cook->output) : QN_OK;
}

const qn_op qn_op_revolve = {
    .name = "revolve",
    .help = "Turns each curve about an axis, leaving a surface that faces out.",
    .params = params,
    .param_count = PARAM_COUNT,
    .min_inputs = 1,
    .max_inputs = 1,
    .cook = cook_revolve,
    .example = "spline(points: {{0, 0, 0}, {0.5, 0.1, 0}, {0.7, 0.7, 0}, {0.25, 1.4, 0}, {0.4, 1.8, 0}}, segments: 4)\n"
               "| revolve(columns: 16)",
};
