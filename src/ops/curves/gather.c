#include "ops/curves/gather.h"

#include "geo/members.h"
#include "ops/curves/bunches.h"

typedef struct gather_job {
    const qn_context *ctx;
    const qn_skinning *how;
    const qn_skin *skin;
    qn_uv reach;    /* of the profile from its origin, either way */
    uint8_t *tight; /* per edge */
    uint8_t any_tight, any_gathered;
    qn_bunch *bunches;
    uint64_t *meetings;
    int32_t *targets;
} gather_job;

/* How far a rail advances along an edge is linear in its place in the profile, so the reach bounds it. */
static void find_tight_edges(void *user, qn_chunk chunk)
{
    gather_job *job = user;
    const qn_knot *knots = job->how->paths->knots;
    const qn_section *sections = job->how->sections;
    const qn_vec3 up = job->how->upright;
    const qn_uv reach = job->reach;
    for (int32_t k = chunk.begin; k < chunk.end; k++) {
        if (knots[k].prim != knots[k + 1].prim)
            continue;
        qn_vec3 edge = qn_vec3_sub(knots[k + 1].position, knots[k].position);
        edge = qn_vec3_sub(edge, qn_vec3_scale(up, qn_vec3_dot(edge, up)));
        float loss = reach.u * fabsf(qn_vec3_dot(edge, qn_vec3_sub(sections[k].axes[0], sections[k + 1].axes[0]))) +
                     reach.v * fabsf(qn_vec3_dot(edge, qn_vec3_sub(sections[k].axes[1], sections[k + 1].axes[1])));
        if (!(loss < 0.99F * qn_vec3_dot(edge, edge))) {
            job->tight[k] = 1;
            qn_mark(&job->any_tight, 0, 1);
        }
    }
}

/* The rail's points are `first_point` and then one in each ring. */
static void move_points(const gather_job *job, const qn_rail *rail, int32_t first_point)
{
    int32_t stride = job->how->profile->ring_size;
    for (int32_t knot = 0; knot < rail->count; knot++) {
        const qn_bunch *bunch = &rail->bunches[knot];
        for (int32_t i = 0; i < bunch->size && bunch->size > 1; i++) {
            int32_t point = first_point + (knot + i) % rail->count * stride;
            qn_positions(job->skin->geo)[point] = qn_vec3_of(qn_dvec3_add(bunch->origin, bunch->velocity));
            job->targets[point] = first_point + (knot + bunch->size / 2) % rail->count * stride;
        }
    }
}

/* One side of a quad, from its corner on the near ring to that on the far one. A point that has moved takes the V of
 * where it now is, so that the texture is cut there instead of squeezed. */
static void mend_side(const gather_job *job, int32_t edge, int32_t near_vertex, int32_t far_vertex)
{
    const int32_t *points = job->skin->geo->topology->vertex_points;
    int32_t near_target = job->targets[points[near_vertex]], far_target = job->targets[points[far_vertex]];
    qn_uv *near_uv = &job->skin->uvs[near_vertex], *far_uv = &job->skin->uvs[far_vertex];
    if (near_target == far_target) {
        if (near_target >= 0)
            *near_uv = *far_uv = (qn_uv){(near_uv->u + far_uv->u) / 2, (near_uv->v + far_uv->v) / 2};
        return;
    }
    const qn_knot *knot = &job->how->paths->knots[edge];
    const qn_vec3 *positions = qn_positions(job->skin->geo);
    qn_vec3 from = positions[points[near_vertex]], to = positions[points[far_vertex]];
    qn_dvec3 way = qn_dvec3_of(qn_edge_direction(job->how->paths, edge));
    double length = qn_dvec3_dot(qn_dvec3_between(from, to), way);
    if (near_target >= 0)
        near_uv->v =
            (float)(far_target < 0 ? far_uv->v - length
                                   : knot->distance + qn_dvec3_dot(qn_dvec3_between(knot->position, from), way));
    if (far_target >= 0)
        far_uv->v = (float)(near_uv->v + length);
}

static void mend_uvs(const gather_job *job, qn_curve path, int32_t first_band)
{
    int32_t walls = job->how->profile->wall_count, vertex = 4 * first_band * walls;
    for (int32_t edge = path.first; edge < path.last; edge++) {
        for (int32_t wall = 0; wall < walls; wall++, vertex += 4) {
            mend_side(job, edge, vertex, vertex + 3);
            mend_side(job, edge, vertex + 1, vertex + 2);
        }
    }
}

static bool gather_path(const gather_job *job, qn_curve path, qn_path_start start, qn_pace *pace)
{
    const qn_skinning *how = job->how;
    qn_rail rail = {.paths = how->paths,
                    .sections = how->sections,
                    .tight = job->tight,
                    .upright = how->upright,
                    .first = path.first,
                    .count = path.last - path.first + !qn_is_joined(how, path),
                    .is_joined = qn_is_joined(how, path),
                    .bunches = job->bunches + path.first,
                    .meetings = job->meetings + 2 * (size_t)path.first};
    bool gathered = false;
    for (int32_t place = 0; place < how->profile->ring_size; place++) {
        rail.point = how->profile->ring[place];
        if (qn_bunch_rail(&rail, pace)) {
            move_points(job, &rail, start.ring * how->profile->ring_size + place);
            gathered = true;
        }
    }
    if (gathered && job->skin->uvs)
        mend_uvs(job, path, start.band);
    return gathered;
}

static void gather_paths(void *user, qn_chunk chunk)
{
    gather_job *job = user;
    const qn_curves *paths = job->how->paths;
    qn_pace pace = {.ctx = job->ctx};
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        if (memchr(job->tight + paths->firsts[prim], 1, (size_t)qn_curve_edges(paths, prim)) &&
            gather_path(job, qn_curve_of(paths, prim), job->skin->starts[prim], &pace))
            qn_mark(&job->any_gathered, 0, 1);
}

qn_status qn_gather_tight_turns(qn_context *ctx, const qn_skinning *how, const qn_skin *skin, const int32_t **targets)
{
    const qn_curves *paths = how->paths;
    gather_job job = {.ctx = ctx, .how = how, .skin = skin};
    *targets = NULL;
    for (const qn_uv *p = how->profile->ring; p < how->profile->ring + how->profile->ring_size; p++)
        job.reach = (qn_uv){QN_MAX(job.reach.u, fabsf(p->u)), QN_MAX(job.reach.v, fabsf(p->v))};
    QN_SCRATCH_ZEROS(ctx, job.tight, paths->knot_count);
    QN_TRY(qn_parallel_for(ctx, QN_MAX(paths->knot_count - 1, 0), QN_GRAIN, find_tight_edges, &job));
    if (!job.any_tight)
        return QN_OK;

    QN_SCRATCH(ctx, job.targets, skin->geo->topology->point_count);
    memset(job.targets, -1, (size_t)skin->geo->topology->point_count * sizeof *job.targets);
    QN_SCRATCH_SCOPE(ctx);
    QN_SCRATCH(ctx, job.bunches, paths->knot_count);
    QN_SCRATCH(ctx, job.meetings, 2 * (size_t)paths->knot_count);
    QN_TRY(qn_parallel_for(ctx, paths->prim_count, paths->grain, gather_paths, &job));
    *targets = job.any_gathered ? job.targets : NULL;
    return qn_check_budget(ctx);
}
