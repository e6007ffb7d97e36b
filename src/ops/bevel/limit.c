/* Narrowing the bevel where it would overlap. Picture it growing from nothing at time 0 to its widths at time 1. In a
 * face that ends up spoilt, some edge shrinks away or some corner runs into an edge, and the points concerned are held
 * just short of that time. That changes the faces round them, so those are looked at again. */
#include "base/numbering.h"
#include "ops/bevel/bevel.h"

#include "geo/faces.h"
#include "geo/members.h"
#include "ops/bevel/collisions.h"
#include "ops/bevel/surface.h"

enum { GRAIN = QN_GRAIN / 8, PATIENT_ROUNDS = 24, MOST_ROUNDS = 64 };

#define MARGIN 0.99F
#define STEEPEST_TAPER 0.5F
#define ASKEW 0.995F
#define WRUNG 0.5F

/* A collision counts only if it is about the first for all its points. A later one may never come, once they stop. */
#define ABOUT_AS_EARLY 1.2F

typedef struct limit_job {
    const qn_bevel *b;
    int32_t *faces;               /* to look at */
    uint8_t *spoilt;              /* per entry of `faces` */
    atomic_int *earliest, *stops; /* per point, times as qn_float_order() has them */
    bool is_stopping;             /* the second pass of a round, which knows `earliest` */
    uint8_t *cramped;
    int32_t rounds;
    float caution;
    int32_t *counting; /* 0, 1, 2... */
    char *room;
    size_t room_size, cut_size;
    int32_t most_corners;
} limit_job;

static void note_time(const limit_job *job, int32_t point, float time)
{
    qn_note_lowest(&(job->is_stopping ? job->stops : job->earliest)[point], qn_float_order(time));
}

static void note_collision(void *user, int32_t corner, int32_t edge, float time)
{
    const limit_job *job = user;
    const qn_bevel *b = job->b;
    const int32_t points[3] = {b->links.points[corner], b->links.points[edge], b->links.points[b->links.next[edge]]};
    for (int32_t i = 0; job->is_stopping && i < 3; i++)
        if (time > qn_float_of_order(job->earliest[points[i]]) * ABOUT_AS_EARLY)
            return;
    for (int32_t i = 0; i < 3; i++)
        note_time(job, points[i], time);
    if (job->is_stopping && job->cramped && (qn_bevel_can_dissolve(b, edge) || qn_bevel_can_clear(b, corner)))
        job->cramped[b->links.prims[edge]] = 1;
}

/* Returns whether there are any. */
static bool note_lost_edges(limit_job *job, qn_range face)
{
    const qn_bevel *b = job->b;
    bool any = false;
    for (int32_t edge = face.begin; edge < face.end; edge++) {
        float loss = qn_bevel_loss(b, edge);
        if (loss > qn_bevel_length(b, edge) * (1 + MARGIN) / 2 && !qn_bevel_is_bridge(b, edge)) {
            int32_t reached = b->first_rail[edge] < 0 ? edge : b->links.next[edge];
            note_collision(job, reached, edge, QN_MIN(qn_bevel_length(b, edge) / loss, 1));
            any = true;
        }
    }
    return any;
}

/* The square of how far the end of a strip reaches from its point. */
QN_INLINE float reach_of(const qn_bevel *b, int32_t edge)
{
    int32_t point = b->links.points[edge];
    qn_vec3 left = qn_rail_offset(b, b->first_rail[edge], point),
            right = qn_rail_offset(b, qn_strip_rail(b, edge), point);
    return QN_MAX(qn_vec3_dot(left, left), qn_vec3_dot(right, right));
}

/* Ends of very different size or slant wring a strip until some of it faces inward. This is the least cosine between
 * how it faces and how it should. */
static float trueness_of(const qn_bevel *b, int32_t edge)
{
    int32_t twin = b->links.twins[edge], n = b->segments;
    qn_side near_side = qn_side_from(b, qn_strip_rail(b, edge)), far_side = qn_side_from(b, qn_strip_rail(b, twin));
    qn_vec3 along = qn_vec3_scale(qn_bevel_direction(b, edge), qn_bevel_length(b, edge)), from = {0}, to = {0},
            normal = {0};
    float least = 1;
    for (int32_t step = 0; step <= n; step++) {
        qn_spot near_spot = qn_side_spot(b, &near_side, step), far_spot = qn_side_spot(b, &far_side, n - step);
        qn_vec3 next_from = qn_vec3_scale(near_spot.offset, b->widths[b->links.points[edge]]);
        qn_vec3 next_to = qn_bevel_mix(along, 1, far_spot.offset, b->widths[b->links.points[twin]]);
        qn_vec3 area = qn_vec3_cross(qn_vec3_sub(next_to, from), qn_vec3_sub(next_from, to));
        qn_vec3 facing = qn_dvec3_unit(qn_dvec3_of(area)),
                outward = qn_bevel_unit(qn_vec3_add(normal, near_spot.normal));
        if (step > 0 && !qn_vec3_is_zero(facing) && !qn_vec3_is_zero(outward))
            least = QN_MIN(least, qn_vec3_dot(facing, outward));
        from = next_from;
        to = next_to;
        normal = near_spot.normal;
    }
    return least;
}

/* Narrows the larger end of each, and returns whether there are any. One that is only askew may cross its neighbours.
 */
static bool note_wrung_strips(const limit_job *job, qn_range face)
{
    const qn_bevel *b = job->b;
    bool any = false;
    for (int32_t edge = face.begin; edge < face.end; edge++) {
        int32_t twin = b->links.twins[edge];
        if (!b->is_bevelled[edge] || twin < edge)
            continue;
        float here = reach_of(b, edge), there = reach_of(b, twin), slender = qn_bevel_length(b, edge) / 5;
        float trueness = QN_MAX(here, there) <= slender * slender ? 1 : trueness_of(b, edge);
        if (trueness < ASKEW) {
            qn_mark(b->crowded, b->links.points[edge], 1);
            qn_mark(b->crowded, b->links.points[twin], 1);
        }
        if (trueness >= WRUNG)
            continue;
        if (here > there * 0.8F)
            note_time(job, b->links.points[edge], 0.8F);
        if (there > here * 0.8F)
            note_time(job, b->links.points[twin], 0.8F);
        any = true;
    }
    return any;
}

/* A face's outline once its corners have drawn back, with each cut as one straight edge. */
typedef struct outline {
    qn_mover *movers;
    qn_vec3 *ends;
    int32_t count;
    bool has_bridges;
} outline;

static void trace_outline(const qn_bevel *b, qn_range face, outline *o)
{
    o->count = 0;
    o->has_bridges = false;
    for (int32_t v = face.begin; v < face.end; v++) {
        int32_t point = b->links.points[v];
        for (int32_t rail = qn_last_rail(b, v);; rail = b->first_rail[v]) {
            bool is_bridge = rail == b->first_rail[v] && qn_bevel_is_bridge(b, v);
            o->has_bridges |= is_bridge;
            o->movers[o->count] = (qn_mover){.corner = v, .point = point, .is_bridge = is_bridge};
            o->ends[o->count++] = qn_vec3_add(b->positions[point], qn_rail_offset(b, rail, point));
            if (rail == b->first_rail[v])
                break;
        }
    }
}

static bool is_sound(const qn_ring *ring, qn_vec3 normal, void *scratch, qn_pace *pace)
{
    if (ring->count <= 4) {
        bool is_convex = true;
        qn_vec3 from = qn_ring_corner(ring, ring->count - 1);
        qn_vec3 arriving = qn_vec3_sub(from, qn_ring_corner(ring, ring->count - 2));
        for (int32_t i = 0; i < ring->count; i++) {
            qn_vec3 to = qn_ring_corner(ring, i), leaving = qn_vec3_sub(to, from);
            is_convex &= qn_vec3_dot(qn_vec3_cross(arriving, leaving), normal) > 0;
            from = to;
            arriving = leaving;
        }
        if (is_convex)
            return true;
    }
    return qn_dvec3_dot(qn_ring_normal(ring), qn_dvec3_of(normal)) > 0 &&
           (ring->count == 3 || !qn_face_is_tangled(ring, scratch, pace));
}

/* Returns whether the face is spoilt. */
static bool note_face(limit_job *job, int32_t prim, char *room, qn_pace *pace)
{
    const qn_bevel *b = job->b;
    qn_range face = qn_prim_vertices(b->topology, prim);
    qn_vec3 normal = b->face_normals[prim];
    if (note_lost_edges(job, face))
        return true;
    outline o = {.movers = (qn_mover *)(room + job->cut_size)};
    o.ends = (qn_vec3 *)(o.movers + job->most_corners);
    trace_outline(b, face, &o);
    qn_ring before = {b->positions, b->links.points + face.begin, face.end - face.begin};
    b->crossed[prim] = 0;
    if (is_sound(&(qn_ring){o.ends, job->counting, o.count}, normal, room, pace) ||
        (!o.has_bridges && !is_sound(&before, normal, room, pace)))
        return note_wrung_strips(job, face);

    qn_aim_movers(o.movers, o.count, b->positions, o.ends, normal);
    if (qn_find_collisions(o.movers, o.count, note_collision, job, room, pace))
        return true;
    if (o.has_bridges) {
        b->crossed[prim] = 1;
        return note_wrung_strips(job, face);
    }
    /* Only rounding spoils it. */
    for (int32_t v = face.begin; v < face.end; v++)
        note_collision(job, v, v, 0.9F);
    return true;
}

static void note_faces(void *user, qn_chunk chunk)
{
    limit_job *job = user;
    qn_pace pace = {.ctx = job->b->ctx};
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        if (!job->is_stopping || job->spoilt[i])
            job->spoilt[i] = note_face(job, job->faces[i], job->room + job->room_size * (size_t)chunk.worker, &pace);
}

/* What a round has changed. */
typedef struct aftermath {
    int32_t *faces, face_count;   /* to look at next */
    int32_t *points, point_count; /* a stack of those whose neighbours have not been told */
    uint8_t *face_is_listed, *point_is_listed;
} aftermath;

static void list_face(aftermath *a, int32_t prim)
{
    if (!a->face_is_listed[prim])
        a->faces[a->face_count++] = prim;
    a->face_is_listed[prim] = 1;
}

static void narrow(const qn_bevel *b, aftermath *a, int32_t point, float width)
{
    b->widths[point] = width;
    b->is_settled[point] = 0;
    if (!a->point_is_listed[point])
        a->points[a->point_count++] = point;
    a->point_is_listed[point] = 1;
}

/* A strip widens again from a narrowed point by degrees. */
static void taper_from_narrowed(const qn_bevel *b, aftermath *a)
{
    while (a->point_count > 0) {
        int32_t point = a->points[--a->point_count];
        a->point_is_listed[point] = 0;
        for (int32_t i = b->adjacency.point_offsets[point]; i < b->adjacency.point_offsets[point + 1]; i++) {
            int32_t edge = b->adjacency.point_vertices[i], other = b->links.points[b->links.next[edge]];
            float most = b->widths[point] + qn_bevel_length(b, edge) * STEEPEST_TAPER;
            if (b->first_rail[edge] >= 0)
                list_face(a, b->links.prims[edge]);
            if (b->is_bevelled[edge] && most < b->widths[other] * MARGIN)
                narrow(b, a, other, most);
        }
    }
}

static void apply_stop(const limit_job *job, aftermath *a, int32_t point)
{
    if (job->stops[point] != INT32_MAX)
        narrow(job->b, a, point, job->b->widths[point] * qn_float_of_order(job->stops[point]) * job->caution);
    job->earliest[point] = job->stops[point] = INT32_MAX;
}

static int32_t hand_over_faces(const limit_job *job, aftermath *a)
{
    taper_from_narrowed(job->b, a);
    int32_t count = a->face_count;
    for (int32_t i = 0; i < count; i++)
        a->face_is_listed[job->faces[i] = a->faces[i]] = 0;
    a->face_count = 0;
    return count;
}

/* Leaves in job->faces those that were spoilt or that have a point which was narrowed, and returns their count. */
static int32_t end_round(limit_job *job, int32_t count, aftermath *a)
{
    const qn_bevel *b = job->b;
    for (int32_t i = 0; i < count; i++) {
        if (!job->spoilt[i])
            continue;
        list_face(a, job->faces[i]);
        qn_range face = qn_prim_vertices(b->topology, job->faces[i]);
        for (int32_t v = face.begin; v < face.end; v++)
            apply_stop(job, a, b->links.points[v]);
    }
    return hand_over_faces(job, a);
}

/* The same for the points of strips and patches that break through a wall. */
static qn_status spare_walls(const limit_job *job, aftermath *a, int32_t *count)
{
    QN_TRY(qn_bevel_check_walls(job->b, job->stops));
    for (int32_t point = 0; point < job->b->topology->point_count; point++)
        if (job->stops[point] != INT32_MAX)
            apply_stop(job, a, point);
    *count = hand_over_faces(job, a);
    return QN_OK;
}

static int32_t list_touched_faces(limit_job *job)
{
    const qn_bevel *b = job->b;
    int32_t count = 0;
    for (int32_t prim = 0; prim < b->topology->prim_count; prim++) {
        qn_range face = qn_prim_vertices(b->topology, prim);
        int32_t v = face.begin;
        while (v < face.end && b->first_rail[v] < 0)
            v++;
        if (v < face.end) {
            job->faces[count++] = prim;
            job->most_corners = QN_MAX(job->most_corners, 2 * (face.end - face.begin));
        }
    }
    return count;
}

static qn_status make_room(limit_job *job, int32_t face_count)
{
    qn_context *ctx = job->b->ctx;
    int32_t points = job->b->topology->point_count;
    size_t outline_size = (size_t)job->most_corners * (sizeof(qn_mover) + sizeof(qn_vec3));
    job->cut_size = QN_MAX(qn_cut_scratch_size(job->most_corners), qn_collision_scratch_size(job->most_corners));
    job->room_size = job->cut_size + (outline_size / QN_BLOCK_ALIGNMENT + 1) * QN_BLOCK_ALIGNMENT;
    QN_SCRATCH(ctx, job->room, job->room_size * (size_t)qn_worker_count(ctx, face_count, GRAIN));
    QN_SCRATCH(ctx, job->spoilt, face_count);
    QN_SCRATCH(ctx, job->counting, job->most_corners);
    QN_SCRATCH(ctx, job->earliest, points);
    QN_SCRATCH(ctx, job->stops, points);
    qn_count_up(job->counting, 0, job->most_corners);
    for (int32_t point = 0; point < points; point++) {
        atomic_init(&job->earliest[point], INT32_MAX);
        atomic_init(&job->stops[point], INT32_MAX);
    }
    return QN_OK;
}

/* Takes scratch in the caller's scope, and lists every face that the bevel touches. */
static qn_status prepare(limit_job *job, aftermath *a, int32_t *count)
{
    const qn_bevel *b = job->b;
    QN_SCRATCH(b->ctx, job->faces, b->topology->prim_count);
    *count = list_touched_faces(job);
    QN_SCRATCH(b->ctx, a->faces, *count);
    QN_SCRATCH(b->ctx, a->points, b->topology->point_count);
    QN_SCRATCH_ZEROS(b->ctx, a->face_is_listed, b->topology->prim_count);
    QN_SCRATCH_ZEROS(b->ctx, a->point_is_listed, b->topology->point_count);
    return make_room(job, *count);
}

static bool is_cramped(const limit_job *job)
{
    return job->cramped && memchr(job->cramped, 1, (size_t)job->b->topology->prim_count);
}

/* Goes on until no face is spoilt, starting with the first `count` of job->faces. */
static qn_status settle(limit_job *job, aftermath *a, int32_t count)
{
    for (; job->rounds < MOST_ROUNDS && count > 0; job->rounds++) {
        job->caution = job->rounds < PATIENT_ROUNDS ? MARGIN : 0.7F;
        for (int32_t pass = 0; pass < 2; pass++) {
            job->is_stopping = pass;
            QN_TRY(qn_parallel_for(job->b->ctx, count, GRAIN, note_faces, job));
        }
        QN_TRY(qn_check_budget(job->b->ctx));
        if (is_cramped(job))
            break;
        count = end_round(job, count, a);
    }
    return QN_OK;
}

qn_status qn_bevel_limit(qn_bevel *b, uint8_t *cramped)
{
    QN_SCRATCH_ZEROS(b->ctx, b->is_settled, b->topology->point_count);
    QN_SCRATCH_SCOPE(b->ctx);
    limit_job job = {.b = b, .cramped = cramped, .most_corners = 3};
    aftermath a = {0};
    int32_t count;
    QN_TRY(prepare(&job, &a, &count));
    for (bool is_first = true; count > 0; is_first = false) {
        QN_TRY(settle(&job, &a, count));
        if (is_cramped(&job))
            break;
        if (is_first)
            QN_TRY(qn_bevel_find_crowds(b));
        if (job.rounds == MOST_ROUNDS)
            break;
        QN_TRY(spare_walls(&job, &a, &count));
    }
    return QN_OK;
}

qn_status qn_bevel_limit_again(qn_bevel *b)
{
    QN_SCRATCH_SCOPE(b->ctx);
    limit_job job = {.b = b, .most_corners = 3};
    aftermath a = {0};
    int32_t count;
    QN_TRY(prepare(&job, &a, &count));
    for (int32_t point = 0; point < b->topology->point_count; point++)
        if (!b->is_settled[point])
            narrow(b, &a, point, b->widths[point]);
    return settle(&job, &a, hand_over_faces(&job, &a));
}
