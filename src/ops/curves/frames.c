/* Frames that twist least are carried from edge to edge by a reflection in the plane of each corner, after Wang,
 * Jüttler, Zheng and Liu, "Computation of Rotation Minimizing Frames" (2008). Only that one step is serial along a
 * curve. */
#include "ops/curves/frames.h"

#include "base/simd_maths.h"
#include "geo/members.h"
#include "geo/numbers.h"

typedef enum frame_rule { LEVEL, UPRIGHT, MINIMAL, ATTRIBUTES } frame_rule;
const char *const qn_frame_rules[] = {"level", "upright", "minimal", "attributes", NULL};

/* Of 15 degrees: any nearer to `up`, and a path counts as vertical. */
#define STEEP_SINE 0.2588F
#define STEEP_COSINE 0.9659F

/* Until finish_frames(), a frame's X holds the direction of the edge that arrives, and its Y that edge's up. */
typedef struct frame_job {
    const qn_curves *curves;
    qn_frame *frames;
    frame_rule rule;
    qn_vec3 up, spare_up; /* the second stands in where a path runs along the first */
    double roll, twist;
    const float *rolls;    /* per point, or null */
    const qn_field *guide; /* the attribute to follow, or null */
    uint8_t *is_carried;   /* per primitive: its frames twist least */
    float *gaps;           /* per primitive: the degrees by which a loop's carried frames miss their start */
} frame_job;

QN_INLINE qn_vec3 shrunk(qn_dvec3 v, double length)
{
    return qn_vec3_of(qn_dvec3_add_scaled((qn_dvec3){0}, v, 1 / length));
}

/* The unit vector across `axis` that is nearest to `wish`, or zero if there is no clear one. */
QN_INLINE qn_vec3 lean(qn_vec3 axis, qn_vec3 wish)
{
    qn_dvec3 a = qn_dvec3_of(axis), w = qn_dvec3_of(wish), across = qn_dvec3_add_scaled(w, a, -qn_dvec3_dot(w, a));
    double square = qn_dvec3_dot(across, across);
    return square > 1e-8 * qn_dvec3_dot(w, w) ? shrunk(across, sqrt(square)) : (qn_vec3){0};
}

QN_INLINE qn_vec3 lean_or_up(const frame_job *job, qn_vec3 axis, qn_vec3 wish)
{
    qn_vec3 y = lean(axis, wish);
    y = qn_vec3_is_zero(y) ? lean(axis, job->up) : y;
    return qn_vec3_is_zero(y) ? lean(axis, job->spare_up) : y;
}

static bool is_steep(const frame_job *job, qn_vec3 direction)
{
    return fabsf(qn_vec3_dot(direction, job->up)) > STEEP_COSINE;
}

/* Whether the direction is steep at any moment of the turn from `in` to `out`. */
static bool turns_vertical(const frame_job *job, qn_vec3 in, qn_vec3 out)
{
    qn_vec3 axis = qn_vec3_cross(in, out);
    float tilt = qn_vec3_dot(axis, job->up);
    float before = qn_vec3_dot(qn_vec3_cross(in, job->up), axis),
          after = qn_vec3_dot(qn_vec3_cross(job->up, out), axis);
    return is_steep(job, in) || is_steep(job, out) ||
           (before * after > 0 && tilt * tilt < STEEP_SINE * STEEP_SINE * qn_vec3_dot(axis, axis));
}

QN_INLINE qn_vec3 edge_heading(const qn_curves *curves, int32_t edge, bool is_upright, qn_vec3 up)
{
    qn_vec3 direction = qn_edge_direction(curves, edge);
    return is_upright ? lean(up, direction) : direction;
}

qn_vec3 qn_heading(const qn_curves *curves, int32_t edge, qn_vec3 upright)
{
    return edge_heading(curves, edge, !qn_vec3_is_zero(upright), upright);
}

/* Zero if there is no such edge, or if it is vertical where only its plan counts. */
QN_INLINE qn_vec3 heading(const frame_job *job, qn_curve curve, int32_t edge)
{
    int32_t edges = curve.last - curve.first;
    if (edge < curve.first || edge >= curve.last) {
        if (!curve.loops)
            return (qn_vec3){0};
        edge += edge < curve.first ? edges : -edges;
    }
    return edge_heading(job->curves, edge, job->rule == UPRIGHT, job->up);
}

QN_INLINE qn_frame corner(const frame_job *job, qn_vec3 in, qn_vec3 out)
{
    qn_dvec3 sum = qn_dvec3_add(qn_dvec3_of(in), qn_dvec3_of(out));
    double length = qn_dvec3_length(sum);
    qn_frame frame = {.x = in, .cosine = (float)length / 2};
    /* A reversal is taken as the tightest of level turns. */
    frame.z = frame.cosine < 1e-4F ? qn_vec3_cross(lean_or_up(job, in, job->up), in) : shrunk(sum, length);
    frame.inward = lean(frame.z, qn_vec3_sub(out, in));
    return frame;
}

static void find_corners(void *user, qn_chunk chunk)
{
    const frame_job *job = user;
    qn_vec3 leaving = {0};
    for (int32_t k = chunk.begin; k < chunk.end; k++) {
        int32_t prim = job->curves->knots[k].prim;
        qn_curve curve = qn_curve_of(job->curves, prim);
        if (curve.first == curve.last)
            continue;
        qn_vec3 in = k > chunk.begin && k > curve.first ? leaving : heading(job, curve, k - 1);
        qn_vec3 out = leaving = heading(job, curve, k);
        if (qn_vec3_is_zero(in))
            in = qn_vec3_is_zero(out) ? qn_vec3_scale(lean(job->up, job->spare_up), -1) : out;
        out = qn_vec3_is_zero(out) ? in : out;
        job->frames[k] = corner(job, in, out);
        if (job->rule == MINIMAL || (job->rule == LEVEL && turns_vertical(job, in, out)))
            qn_mark(job->is_carried, prim, 1);
    }
}

static qn_dvec3 reflect(qn_dvec3 v, qn_vec3 normal)
{
    qn_dvec3 n = qn_dvec3_of(normal);
    return qn_dvec3_add_scaled(v, n, qn_dvec3_dot(v, n) * (-2 / qn_dvec3_dot(n, n)));
}

/* Starts from the first edge that is not steep, so that a duct which rises and then runs level lies flat. */
static void carry_along(const frame_job *job, int32_t prim)
{
    qn_curve curve = qn_curve_of(job->curves, prim);
    qn_frame *frames = job->frames;
    int32_t anchor = curve.first;
    while (anchor < curve.last && is_steep(job, frames[anchor].x))
        anchor++;
    qn_vec3 direction = frames[anchor].x;
    frames[anchor].y = lean_or_up(job, direction, is_steep(job, direction) ? job->spare_up : job->up);
    qn_dvec3 y = qn_dvec3_of(frames[anchor].y), back = y;
    for (int32_t k = anchor; k < curve.last; k++)
        frames[k + 1].y = qn_vec3_of(y = reflect(y, frames[k].z));
    for (int32_t k = anchor - 1; k >= curve.first; k--)
        frames[k].y = qn_vec3_of(back = reflect(back, frames[k].z));
    if (curve.loops) {
        qn_vec3 end = frames[curve.last].y, start = frames[curve.first].y;
        qn_f8 sine = qn_f8_splat(qn_vec3_dot(qn_vec3_cross(end, start), frames[curve.first].x));
        job->gaps[prim] = qn_f8_atan2(sine, qn_f8_splat(qn_vec3_dot(end, start)))[0] * (float)(180 / QN_PI);
    }
}

static void carry_frames(void *user, qn_chunk chunk)
{
    const frame_job *job = user;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        if (job->is_carried[prim])
            carry_along(job, prim);
}

static qn_vec3 guided_up(const qn_field *guide, const qn_knot *knot)
{
    const int32_t elements[] = {
        [QN_POINT] = knot->point, [QN_VERTEX] = knot->vertex, [QN_PRIM] = knot->prim, [QN_DETAIL] = 0};
    const float *value = qn_column_at(guide->values, elements[guide->domain]);
    if (guide->type == QN_FLOAT3)
        return qn_vec3_at(value);
    float x = value[0], y = value[1], z = value[2], w = value[3];
    return (qn_vec3){2 * (x * y - z * w), w * w - x * x + y * y - z * z, 2 * (y * z + x * w)};
}

static qn_vec3 wished_up(const frame_job *job, const qn_frame *frame, const qn_knot *knot)
{
    if (job->guide)
        return guided_up(job->guide, knot);
    if (job->is_carried[knot->prim]) { /* turned by the first half of the corner */
        float part = qn_vec3_dot(frame->y, frame->z) / (1 + frame->cosine);
        return qn_vec3_sub(frame->y, qn_vec3_scale(qn_vec3_add(frame->x, frame->z), part));
    }
    /* Stretching `up` as the mitre will stretch X leaves X level afterwards. */
    float extra = 1 / QN_MAX(frame->cosine, 0.1F) - 1;
    return qn_vec3_add(job->up, qn_vec3_scale(frame->inward, extra * qn_vec3_dot(job->up, frame->inward)));
}

static void finish_frames(void *user, qn_chunk chunk)
{
    const frame_job *job = user;
    for (int32_t k = chunk.begin; k < chunk.end; k++) {
        const qn_knot *knot = &job->curves->knots[k];
        qn_curve curve = qn_curve_of(job->curves, knot->prim);
        if (curve.first == curve.last)
            continue;
        qn_frame *frame = &job->frames[k];
        qn_vec3 y = lean_or_up(job, frame->z, wished_up(job, frame, knot)), x = qn_vec3_cross(y, frame->z);
        double degrees = job->roll * (job->rolls ? job->rolls[knot->point] : 1) +
                         (job->twist + job->gaps[knot->prim]) * (knot->distance / curve.length);
        qn_sincos turn = degrees == 0 ? (qn_sincos){0, 1} : qn_sincos_degrees(degrees);
        frame->x = qn_vec3_add(qn_vec3_scale(x, (float)turn.cos), qn_vec3_scale(y, (float)turn.sin));
        frame->y = qn_vec3_sub(qn_vec3_scale(y, (float)turn.cos), qn_vec3_scale(x, (float)turn.sin));
    }
}

static qn_status find_guide(qn_context *ctx, const qn_snapshot *geo, const qn_field **guide)
{
    static const char *const names[] = {"orient", "up", "N"};
    for (int32_t i = 0; i < QN_COUNT_OF(names); i++)
        if ((*guide = qn_lookup_attrib(geo, names[i])))
            return qn_attrib_require_type(ctx, *guide, i == 0 ? QN_FLOAT4 : QN_FLOAT3);
    return qn_fail(ctx, QN_ERROR_NOT_FOUND, "'frame' is \"attributes\", but the path has no 'orient', 'up' or 'N'");
}

static qn_vec3 unit_up(const qn_cook *cook, int32_t at)
{
    return qn_dvec3_unit(qn_dvec3_of(qn_cook_vector(cook, at + QN_FRAME_UP)));
}

qn_vec3 qn_cook_upright(const qn_cook *cook, int32_t at)
{
    return qn_cook_int(cook, at + QN_FRAME_RULE) == UPRIGHT ? unit_up(cook, at) : (qn_vec3){0};
}

qn_status qn_cook_frames(const qn_cook *cook, int32_t at, const qn_curves *curves, qn_frame **frames)
{
    qn_context *ctx = cook->ctx;
    frame_job job = {.curves = curves,
                     .rule = (frame_rule)qn_cook_int(cook, at + QN_FRAME_RULE),
                     .up = unit_up(cook, at),
                     .roll = qn_cook_float(cook, at + QN_FRAME_ROLL),
                     .twist = qn_cook_float(cook, at + QN_FRAME_TWIST)};
    if (qn_vec3_is_zero(job.up))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "'up' must not be zero");
    job.spare_up = fabsf(job.up.z) < 0.7F ? (qn_vec3){0, 0, -1} : (qn_vec3){0, 1, 0};
    if (job.rule == ATTRIBUTES && curves->knot_count > 0)
        QN_TRY(find_guide(ctx, curves->geo, &job.guide));
    QN_TRY(qn_numbers_on(ctx, curves->geo, qn_cook_string(cook, at + QN_FRAME_ROLL_SCALE), QN_POINT, &job.rolls));
    QN_SCRATCH(ctx, job.frames, curves->knot_count);
    QN_SCRATCH_ZEROS(ctx, job.is_carried, curves->prim_count);
    QN_SCRATCH_ZEROS(ctx, job.gaps, curves->prim_count);
    *frames = job.frames;
    QN_TRY(qn_parallel_for(ctx, curves->knot_count, QN_GRAIN / 4, find_corners, &job));
    QN_TRY(qn_parallel_for(ctx, curves->prim_count, curves->grain, carry_frames, &job));
    return qn_parallel_for(ctx, curves->knot_count, QN_GRAIN / 4, finish_frames, &job);
}
