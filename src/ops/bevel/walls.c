/* A convex bevel takes material away, and must not reach a hollow behind it. What of a hollow comes nearest is a
 * concave edge, so those are tested against the wedge that each strip cuts off, and the cone that each patch does. */
#include "ops/bevel/bodies.h"
#include "ops/bevel/hollows.h"
#include "ops/bevel/surface.h"

enum { GRAIN = QN_GRAIN / 8, MOST_CORNERS = 12 /* that stand for a face */ };

/* A hollow that is reached sooner touches the edge already, and leaves no wall to save. */
#define EARLIEST 1e-3

typedef struct wall_job {
    const qn_bevel *b;
    atomic_int *stops;
    const qn_segments *hollows;
    qn_bodies bodies;
} wall_job;

/* Another solid that only overlaps this one is no concern of its bevel, but a cavity is. */
static qn_found hollows_near(const wall_job *job, const qn_bite *cut, int32_t worker)
{
    qn_found met = qn_segments_in_bite(job->b, job->hollows, cut, worker);
    int32_t count = met.count;
    met.count = 0;
    for (int32_t i = 0; i < count; i++)
        if (qn_are_one_body(&job->bodies, cut->from, job->hollows->list[met.items[i]].points[0]))
            met.items[met.count++] = met.items[i];
    return met;
}

/* The places a u + b v + c w with no negative weight. A cone's are cut off at the time a + b + c. A wedge runs from
 * c = 0 to 1, where its size is `taper` times as much, and its places are cut off at a + b over the size. */
typedef struct slice {
    qn_dvec3 u, v, w;
    bool is_wedge;
    double taper;
} slice;

/* When the slice first reaches a segment, or 1. */
static double time_to_reach(const slice *s, qn_vec3 apex, const qn_vec3 ends[2])
{
    const qn_dvec3 rows[3] = {qn_dvec3_cross(s->v, s->w), qn_dvec3_cross(s->w, s->u), qn_dvec3_cross(s->u, s->v)};
    double volume = qn_dvec3_dot(rows[0], s->u), weights[3][2], span[2] = {0, 1}, time = 1;
    if (volume == 0)
        return 1;
    for (int32_t i = 0; i < 3; i++) {
        for (int32_t end = 0; end < 2; end++)
            weights[i][end] = qn_dvec3_dot(rows[i], qn_dvec3_between(apex, ends[end])) / volume;
        qn_keep_positive(span, weights[i][0], weights[i][1]);
    }
    if (s->is_wedge)
        qn_keep_positive(span, 1 - weights[2][0], 1 - weights[2][1]);
    for (int32_t end = 0; end < 2 && span[0] <= span[1]; end++) {
        double at[3];
        for (int32_t i = 0; i < 3; i++)
            at[i] = weights[i][0] + (weights[i][1] - weights[i][0]) * span[end];
        double depth = at[0] + at[1] + (s->is_wedge ? 0 : at[2]), size = s->is_wedge ? 1 + (s->taper - 1) * at[2] : 1;
        time = depth < time * size ? depth / size : time;
    }
    return time;
}

static void note_slice(const wall_job *job, const qn_bite *cut, const slice *s, qn_found met)
{
    for (int32_t i = 0; i < met.count; i++) {
        double time = time_to_reach(s, job->b->positions[cut->from], job->hollows->list[met.items[i]].ends);
        if (time > EARLIEST && time < 1) {
            qn_note_lowest(&job->stops[cut->from], qn_float_order((float)time));
            qn_note_lowest(&job->stops[cut->to], qn_float_order((float)time));
        }
    }
}

/* From a bevelled half-edge to a step of its strip, at its start and square to it. */
static qn_vec3 across_strip(const qn_bevel *b, int32_t edge, int32_t step)
{
    qn_side side = qn_side_from(b, qn_strip_rail(b, edge));
    qn_vec3 offset = qn_vec3_scale(qn_side_spot(b, &side, step).offset, b->widths[b->links.points[edge]]);
    return qn_bevel_mix(offset, 1, qn_bevel_direction(b, edge), -qn_vec3_dot(offset, qn_bevel_direction(b, edge)));
}

/* The two ends may differ in shape, so the wedge is tried with the section of each. */
static void check_strip(const wall_job *job, int32_t edge, int32_t worker)
{
    const qn_bevel *b = job->b;
    const int32_t edges[2] = {edge, b->links.twins[edge]};
    qn_bite cut = qn_strip_bite(b, edge);
    qn_found met = hollows_near(job, &cut, worker);
    if (met.count == 0)
        return;
    double breadths[2];
    for (int32_t end = 0; end < 2; end++)
        breadths[end] =
            sqrt(qn_squared_distance(across_strip(b, edges[end], 0), across_strip(b, edges[end], b->segments)));
    for (int32_t end = 0; end < 2; end++) {
        if (breadths[end] == 0)
            continue;
        cut = (qn_bite){.from = b->links.points[edges[end]], .to = b->links.points[edges[1 - end]]};
        slice s = {.w = qn_dvec3_of(qn_vec3_scale(qn_bevel_direction(b, edges[end]), qn_bevel_length(b, edge))),
                   .is_wedge = true,
                   .taper = breadths[1 - end] / breadths[end]};
        for (int32_t step = 0; step < b->segments; step++) {
            s.u = qn_dvec3_of(across_strip(b, edges[end], step));
            s.v = qn_dvec3_of(across_strip(b, edges[end], step + 1));
            note_slice(job, &cut, &s, met);
        }
    }
}

/* A patch, and the hollows that are near it. */
typedef struct patch {
    const wall_job *job;
    const qn_bevel_fan *fan;
    qn_bite cut;
    qn_found met;
    qn_spot centre;
} patch;

/* The face may be bent, so it tries every triangle that it could be drawn with. */
static void note_patch_face(const patch *p, const qn_patch_place *places, int32_t count)
{
    const qn_bevel *b = p->job->b;
    qn_dvec3 corners[MOST_CORNERS];
    for (int32_t i = 0; i < count; i++) {
        qn_side side = qn_side_from(b, p->fan->first + places[i].side);
        qn_spot spot = qn_patch_spot(b, &side, &p->centre, places[i].ring, places[i].step);
        corners[i] = qn_dvec3_of(qn_vec3_scale(spot.offset, b->widths[p->cut.from]));
    }
    for (int32_t i = 0; i < count; i++)
        for (int32_t j = i + 1; j < count; j++)
            for (int32_t k = j + 1; k < count; k++)
                if (qn_dvec3_dot(qn_dvec3_cross(corners[i], corners[j]), corners[k]) < 0) /* the point is outside */
                    note_slice(p->job, &p->cut, &(slice){.u = corners[i], corners[j], corners[k]}, p->met);
}

static void check_patch(const wall_job *job, const qn_bevel_fan *fan, int32_t worker)
{
    const qn_bevel *b = job->b;
    patch p = {job, fan, .cut = qn_patch_bite(b, fan)};
    p.met = hollows_near(job, &p.cut, worker);
    if (p.met.count == 0)
        return;
    p.centre = qn_patch_centre(b, fan);
    int32_t rings = qn_patch_rings(b, fan), steps = b->segments - 2 * rings;
    qn_patch_place places[MOST_CORNERS];
    for (qn_patch_place at = {0}; at.ring < rings; at.ring++) {
        for (at.side = 0; at.side < fan->count; at.side++) {
            for (at.step = 0; at.step < b->segments - 2 * at.ring - 1; at.step++) {
                qn_patch_quad(b, fan, at, places);
                note_patch_face(&p, places, 4);
            }
        }
    }
    int64_t all = (int64_t)fan->count * steps, some = QN_MIN(all, MOST_CORNERS);
    for (int32_t i = 0; i < some; i++)
        places[i] = (qn_patch_place){rings, (int32_t)(i * all / some / steps), (int32_t)(i * all / some % steps)};
    note_patch_face(&p, places, (int32_t)some);
}

static void check_strips_and_patches(void *user, qn_chunk chunk)
{
    const wall_job *job = user;
    const qn_bevel *b = job->b;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        if (i < b->strip_count) {
            int32_t edge = b->strip_edges[i];
            if (b->crowded[b->links.points[edge]] && qn_bevel_bend(b, edge) > QN_BEVEL_LEAST_BEND)
                check_strip(job, edge, chunk.worker);
        } else {
            const qn_bevel_fan *fan = &b->fans[i - b->strip_count];
            if (fan->count > 2 && b->crowded[qn_fan_point(b, fan)])
                check_patch(job, fan, chunk.worker);
        }
    }
}

qn_status qn_bevel_check_walls(const qn_bevel *b, atomic_int *stops)
{
    QN_SCRATCH_SCOPE(b->ctx);
    __attribute__((cleanup(qn_segments_clear))) qn_segments hollows = {0};
    if (memchr(b->crowded, 1, (size_t)b->topology->point_count))
        QN_TRY(qn_find_hollows(b, &hollows));
    if (hollows.count == 0)
        return QN_OK;
    wall_job job = {.b = b, .stops = stops, .hollows = &hollows};
    int32_t items = b->strip_count + b->fan_count;
    QN_TRY(qn_index_segments(b->ctx, &hollows, qn_worker_count(b->ctx, items, GRAIN)));
    QN_TRY(qn_find_bodies(b, &job.bodies));
    return qn_parallel_for(b->ctx, items, GRAIN, check_strips_and_patches, &job);
}
