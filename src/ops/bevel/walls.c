/* A convex bevel takes material away, and must not reach a hollow behind it. What of a hollow comes nearest is a
 * concave edge, so those are tested against the wedge that each strip cuts off, and the cone that each patch does. */
#include "geo/connected.h"
#include "geo/measure.h"
#include "ops/bevel/hollows.h"
#include "ops/bevel/surface.h"

enum { GRAIN = QN_GRAIN / 8, MOST_CORNERS = 12 /* that stand for a face */ };

/* A hollow that is reached sooner touches the edge already, and leaves no wall to save. */
#define EARLIEST 1e-3

typedef struct wall_job {
    const qn_bevel *b;
    atomic_int *stops;
    const qn_hollows *hollows;
    int32_t *found;  /* room for all, per worker */
    int32_t *shells; /* per point, the first of its shell */
    double *volumes; /* per such point */
} wall_job;

/* What a bevel cuts off, from the point `from`, as a box along three axes. `to` is the other end of a strip. */
typedef struct bite {
    int32_t from, to;
    qn_vec3 axes[3];
    float low[3], high[3];
} bite;

static void widen(bite *cut, qn_vec3 offset)
{
    for (int32_t i = 0; i < 3; i++) {
        cut->low[i] = QN_MIN(cut->low[i], qn_vec3_dot(offset, cut->axes[i]));
        cut->high[i] = QN_MAX(cut->high[i], qn_vec3_dot(offset, cut->axes[i]));
    }
}

/* Another solid that only overlaps this one is no concern of its bevel, but a cavity is. */
static bool is_behind(const wall_job *job, const bite *cut, const qn_hollow *hollow)
{
    int32_t from = hollow->points[0], to = hollow->points[1];
    return from != cut->from && from != cut->to && to != cut->from && to != cut->to &&
           (job->shells[from] == job->shells[cut->from] || job->volumes[job->shells[from]] < 0 ||
            job->volumes[job->shells[cut->from]] < 0);
}

static qn_found hollows_near(const wall_job *job, const bite *cut, int32_t worker)
{
    qn_frustum box;
    for (int32_t i = 0; i < 6; i++) {
        qn_vec3 axis = qn_vec3_scale(cut->axes[i / 2], i % 2 ? -1 : 1);
        float start = qn_vec3_dot(axis, job->b->positions[cut->from]) + (i % 2 ? -cut->high[i / 2] : cut->low[i / 2]);
        axis = qn_in_hollows_frame(job->hollows, axis);
        memcpy(box.planes[i], (const float[]){axis.x, axis.y, axis.z, -start}, sizeof box.planes[i]);
    }
    qn_found met = {job->found + (size_t)worker * (size_t)job->hollows->count, job->hollows->count, 0};
    int32_t count = qn_bvh_overlap_frustum(job->hollows->tree, &box, &met) == QN_OK ? met.count : 0;
    met.count = 0;
    for (int32_t i = 0; i < count; i++)
        if (is_behind(job, cut, &job->hollows->list[met.items[i]]))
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

/* Narrows `span` to where a quantity that goes from `from` to `to` is not negative. */
static void keep_positive(double span[2], double from, double to)
{
    if (from < 0 && to < 0)
        span[0] = 2;
    else if (from < 0)
        span[0] = QN_MAX(span[0], from / (from - to));
    else if (to < 0)
        span[1] = QN_MIN(span[1], from / (from - to));
}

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
        keep_positive(span, weights[i][0], weights[i][1]);
    }
    if (s->is_wedge)
        keep_positive(span, 1 - weights[2][0], 1 - weights[2][1]);
    for (int32_t end = 0; end < 2 && span[0] <= span[1]; end++) {
        double at[3];
        for (int32_t i = 0; i < 3; i++)
            at[i] = weights[i][0] + (weights[i][1] - weights[i][0]) * span[end];
        double depth = at[0] + at[1] + (s->is_wedge ? 0 : at[2]), size = s->is_wedge ? 1 + (s->taper - 1) * at[2] : 1;
        time = depth < time * size ? depth / size : time;
    }
    return time;
}

static void note_slice(const wall_job *job, const bite *cut, const slice *s, qn_found met)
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
    qn_vec3 way = qn_bevel_direction(b, edge), out = qn_bevel_unit(qn_vec3_add(qn_bevel_normal(b, edge), qn_bevel_normal(b, edges[1])));
    bite cut = {b->links.points[edge], b->links.points[edges[1]], .axes = {way, out, qn_vec3_cross(way, out)},
                .high = {qn_bevel_length(b, edge)}};
    double breadths[2];
    for (int32_t end = 0; end < 2; end++) {
        qn_vec3 first = across_strip(b, edges[end], 0), last = across_strip(b, edges[end], b->segments);
        breadths[end] = sqrt(qn_squared_distance(first, last));
        widen(&cut, first);
        widen(&cut, last);
    }
    qn_found met = hollows_near(job, &cut, worker);
    for (int32_t end = 0; end < 2 && met.count > 0; end++) {
        if (breadths[end] == 0)
            continue;
        cut = (bite){.from = b->links.points[edges[end]], .to = b->links.points[edges[1 - end]]};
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
    bite cut;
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
    int32_t point = b->links.points[b->rails[fan->first].corner];
    patch p = {job, fan, .cut = {point, point, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
    for (int32_t rail = fan->first; rail < fan->first + fan->count; rail++)
        widen(&p.cut, qn_rail_offset(b, rail, point));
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
        if (i < b->strip_count && qn_bevel_bend(b, b->strip_edges[i]) > QN_BEVEL_LEAST_BEND)
            check_strip(job, b->strip_edges[i], chunk.worker);
        else if (i >= b->strip_count && b->fans[i - b->strip_count].count > 2)
            check_patch(job, &b->fans[i - b->strip_count], chunk.worker);
    }
}

static qn_status weigh_shells(wall_job *job)
{
    const qn_bevel *b = job->b;
    QN_SCRATCH(b->ctx, job->shells, b->topology->point_count);
    QN_SCRATCH_ZEROS(b->ctx, job->volumes, b->topology->point_count);
    QN_TRY(qn_find_roots(b->ctx, b->topology, NULL, job->shells));
    for (int32_t prim = 0; prim < b->topology->prim_count; prim++) {
        if (qn_vec3_is_zero(b->face_normals[prim]))
            continue;
        int32_t point = b->links.points[b->topology->offsets[prim]], shell = job->shells[point];
        qn_dvec3 place = qn_dvec3_between(b->positions[shell], b->positions[point]);
        job->volumes[shell] += qn_dvec3_dot(place, qn_area_vector(b->topology, b->positions, prim));
    }
    return QN_OK;
}

qn_status qn_bevel_check_walls(const qn_bevel *b, atomic_int *stops)
{
    QN_SCRATCH_SCOPE(b->ctx);
    __attribute__((cleanup(qn_hollows_clear))) qn_hollows hollows = {0};
    QN_TRY(qn_find_hollows(b, &hollows));
    if (hollows.count == 0)
        return QN_OK;
    wall_job job = {.b = b, .stops = stops, .hollows = &hollows};
    int32_t items = b->strip_count + b->fan_count;
    QN_TRY(weigh_shells(&job));
    QN_SCRATCH(b->ctx, job.found, (size_t)hollows.count * (size_t)qn_worker_count(b->ctx, items, GRAIN));
    return qn_parallel_for(b->ctx, items, GRAIN, check_strips_and_patches, &job);
}
