/* The profile grows from nothing to its size, like the wavefront of a straight skeleton (Aichholzer et al. 1995). When
 * an edge of the rail shrinks to nothing, its ends join, and go on along the mitre of the edges on either side. So they
 * end where the rail would have crossed itself. Past half a turn there is no such place, and they stop at its middle.
 */
#include "ops/curves/bunches.h"

#include "base/simd_maths.h"
#include "base/sort.h"

#define NEVER UINT64_MAX
#define WIDEST_MITRE 2.97      /* radians: 170 degrees */
#define WIDEST_MITRE_SUM 0.17  /* the length of the sum of two headings that far apart */
#define WIDEST_TURN_AT_END 1.6 /* any more, and the last faces would lie behind the end */

static qn_dvec3 offset_at(const qn_rail *rail, int32_t knot)
{
    const qn_vec3 *axes = rail->sections[rail->first + knot].axes;
    return qn_dvec3_add_scaled(qn_dvec3_scale(qn_dvec3_of(axes[0]), rail->point.u), qn_dvec3_of(axes[1]),
                               rail->point.v);
}

static qn_bunch lone_knot(const qn_rail *rail, int32_t knot)
{
    return (qn_bunch){.origin = qn_dvec3_of(rail->paths->knots[rail->first + knot].position),
                      .velocity = offset_at(rail, knot),
                      .size = 1,
                      .before = (knot == 0 && rail->is_joined ? rail->count : knot) - 1};
}

static int32_t knot_after(const qn_rail *rail, int32_t knot, int32_t steps)
{
    return knot + steps < rail->count ? knot + steps : knot + steps - rail->count;
}

static qn_vec3 heading_from(const qn_rail *rail, int32_t knot)
{
    bool has_edge = knot + 1 < rail->count || rail->is_joined;
    return has_edge ? qn_heading(rail->paths, rail->first + knot, rail->upright) : (qn_vec3){0};
}

static qn_dvec3 place_of(const qn_bunch *bunch, double growth)
{
    return qn_dvec3_add_scaled(bunch->origin, bunch->velocity, growth);
}

/* The growth at which the edge between two bunches has no length left, from `now` on. Infinite if it keeps some. */
static float meeting_of(const qn_bunch *a, const qn_bunch *b, qn_vec3 heading, float now)
{
    double length = qn_dvec3_dot(qn_dvec3_sub(b->origin, a->origin), qn_dvec3_of(heading));
    double shrinking = qn_dvec3_dot(qn_dvec3_sub(a->velocity, b->velocity), qn_dvec3_of(heading));
    if (qn_vec3_is_zero(heading) || !(length <= QN_FULL_GROWTH * shrinking))
        return INFINITY;
    return length > now * shrinking ? (float)(length / shrinking) : now;
}

static bool runs_backwards(const qn_rail *rail)
{
    for (int32_t knot = 0; knot < rail->count - !rail->is_joined; knot++) {
        if (!rail->tight[rail->first + knot])
            continue;
        qn_bunch a = lone_knot(rail, knot), b = lone_knot(rail, knot_after(rail, knot, 1));
        if (isfinite(meeting_of(&a, &b, heading_from(rail, knot), 0)))
            return true;
    }
    return false;
}

/* The meetings are a tournament: a leaf for each bunch and the one after it, and the earliest at place 1. */
static void set_meeting(const qn_rail *rail, int32_t knot, uint64_t meeting)
{
    uint64_t *tree = rail->meetings;
    for (size_t at = (size_t)rail->count + (size_t)knot; at > 0 && tree[at] != meeting; at /= 2) {
        tree[at] = meeting;
        meeting = QN_MIN(meeting, tree[at ^ 1]);
    }
}

static void plan_meeting(const qn_rail *rail, int32_t knot, float now)
{
    const qn_bunch *a = &rail->bunches[knot], *b = &rail->bunches[knot_after(rail, knot, a->size)];
    float growth = a == b ? INFINITY : meeting_of(a, b, a->ahead, now);
    set_meeting(rail, knot, isfinite(growth) ? qn_pack_key(qn_float_order(growth), knot) : NEVER);
}

static qn_vec3 heading_into(const qn_rail *rail, const qn_bunch *bunch)
{
    return bunch->before < 0 ? (qn_vec3){0} : rail->bunches[bunch->before].ahead;
}

static qn_vec3 turn_of(const qn_rail *rail, const qn_bunch *bunch)
{
    if (bunch->size > 1)
        return bunch->turn;
    qn_vec3 in = heading_into(rail, bunch), axis = qn_vec3_cross(in, bunch->ahead);
    float sine = sqrtf(qn_vec3_dot(axis, axis));
    float angle = qn_f8_atan2(qn_f8_splat(sine), qn_f8_splat(qn_vec3_dot(in, bunch->ahead)))[0];
    return sine > 0 ? qn_vec3_scale(axis, angle / sine) : (qn_vec3){0};
}

/* Slides an offset along an edge, into the plane with the normal `mitre`. */
static qn_dvec3 slid(qn_dvec3 offset, qn_vec3 heading, qn_dvec3 mitre)
{
    qn_dvec3 way = qn_dvec3_of(heading);
    return qn_dvec3_add_scaled(offset, way, -qn_dvec3_dot(offset, mitre) / qn_dvec3_dot(way, mitre));
}

/* Gives a bunch the velocity that keeps the edges on either side of it parallel to the path, if there is one. */
static bool follow_mitre(const qn_rail *rail, int32_t knot, qn_bunch *bunch)
{
    qn_vec3 in = heading_into(rail, bunch), out = bunch->ahead;
    qn_dvec3 mitre = qn_dvec3_add(qn_dvec3_of(in), qn_dvec3_of(out));
    bool starts = qn_vec3_is_zero(in), ends = qn_vec3_is_zero(out);
    if (bunch->size == rail->count || qn_dvec3_length(mitre) < WIDEST_MITRE_SUM ||
        qn_dvec3_length(qn_dvec3_of(bunch->turn)) > (starts || ends ? WIDEST_TURN_AT_END : WIDEST_MITRE))
        return false;
    qn_dvec3 first = offset_at(rail, knot), last = offset_at(rail, knot_after(rail, knot, bunch->size - 1));
    bunch->velocity = qn_dvec3_lerp(starts ? slid(last, out, mitre) : slid(first, in, mitre),
                                    ends ? slid(first, in, mitre) : slid(last, out, mitre), 0.5);
    return true;
}

static void join_next(const qn_rail *rail, int32_t knot, float now)
{
    int32_t next = knot_after(rail, knot, rail->bunches[knot].size);
    qn_bunch *a = &rail->bunches[knot], *b = &rail->bunches[next];
    double share = a->is_stopped == b->is_stopped ? (double)b->size / (a->size + b->size) : b->is_stopped;
    qn_dvec3 place = qn_dvec3_lerp(place_of(a, now), place_of(b, now), share);
    a->turn = qn_vec3_add(turn_of(rail, a), turn_of(rail, b));
    a->ahead = b->ahead;
    a->size += b->size;
    b->size = 0;
    if (rail->is_joined || knot + a->size < rail->count)
        rail->bunches[knot_after(rail, knot, a->size)].before = knot;

    a->is_stopped = a->is_stopped || b->is_stopped || !follow_mitre(rail, knot, a);
    if (a->is_stopped) { /* it still rises along the axis of the turn, so that the profile keeps its height */
        qn_dvec3 axis = qn_dvec3_of(qn_dvec3_unit(qn_dvec3_of(a->turn)));
        a->velocity = qn_dvec3_scale(axis, qn_dvec3_dot(axis, qn_dvec3_lerp(a->velocity, b->velocity, share)));
    }
    a->origin = qn_dvec3_add_scaled(place, a->velocity, -now);
    set_meeting(rail, next, NEVER);
    plan_meeting(rail, knot, now);
    if (a->before >= 0)
        plan_meeting(rail, a->before, now);
}

bool qn_bunch_rail(const qn_rail *rail, qn_pace *pace)
{
    if (!qn_pace_allows(pace, 1 + rail->count / 8) || !runs_backwards(rail))
        return false;
    for (int32_t knot = 0; knot < rail->count; knot++) {
        rail->bunches[knot] = lone_knot(rail, knot);
        rail->bunches[knot].ahead = heading_from(rail, knot);
    }
    memset(rail->meetings, 0xff, 2 * (size_t)rail->count * sizeof *rail->meetings);
    for (int32_t knot = 0; knot < rail->count; knot++)
        plan_meeting(rail, knot, 0);
    while (rail->meetings[1] != NEVER && qn_pace_allows(pace, 4))
        join_next(rail, (int32_t)(rail->meetings[1] & INT32_MAX),
                  qn_float_of_order((int32_t)(rail->meetings[1] >> 32)));
    return true;
}
