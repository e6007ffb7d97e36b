#include "ops/bevel/hollows.h"

#include "geo/uvs.h"
#include "ops/bevel/surface.h"

/* That stand for a round strip or a patch, however many segments it has. */
enum { MOST_STEPS = 4, MOST_SPOTS = 12 };

/* Its ends come as offsets from their points, per unit of width. */
static qn_status add_hollow(const qn_bevel *b, qn_hollows *hollows, qn_hollow from_points)
{
    if (hollows->count == QN_MAX_BVH_ITEMS)
        return qn_fail(b->ctx, QN_ERROR_LIMIT, "the result has more concave edges than the limit of %d",
                       hollows->count);
    QN_RESERVE(b->ctx, hollows->list, hollows->count + 1);
    qn_hollow *added = &hollows->list[hollows->count++];
    *added = from_points;
    for (int32_t end = 0; end < 2; end++)
        added->ends[end] =
            qn_bevel_mix(b->positions[added->points[end]], 1, added->ends[end], b->widths[added->points[end]]);
    return QN_OK;
}

static qn_vec3 slide_of(const qn_bevel *b, int32_t rail)
{
    return rail < 0 ? (qn_vec3){0} : b->rails[rail].slide;
}

static qn_status add_edge(const qn_bevel *b, qn_hollows *hollows, int32_t edge)
{
    int32_t next = b->links.next[edge], from = b->links.points[edge], to = b->links.points[next];
    if (b->strips[edge] < 0)
        return add_hollow(b, hollows,
                          (qn_hollow){{slide_of(b, b->first_rail[edge]), slide_of(b, qn_last_rail(b, next))}, {from, to}});
    qn_side here = qn_side_from(b, qn_strip_rail(b, edge)),
            there = qn_side_from(b, qn_strip_rail(b, b->links.twins[edge]));
    for (int32_t i = 0, n = b->segments, steps = QN_MIN(n, MOST_STEPS); i <= steps; i++) {
        int32_t step = i * n / steps;
        QN_TRY(add_hollow(
            b, hollows,
            (qn_hollow){{qn_side_spot(b, &here, step).offset, qn_side_spot(b, &there, n - step).offset}, {from, to}}));
    }
    return QN_OK;
}

static bool is_concave_fan(const qn_bevel *b, const qn_bevel_fan *fan)
{
    for (const qn_rail *rail = b->rails + fan->first; rail < b->rails + fan->first + fan->count; rail++)
        if (rail->kind == QN_SIDE_ARC && qn_bevel_bend(b, rail->owner) > -QN_BEVEL_LEAST_BEND)
            return false;
    return true;
}

/* The spokes of a patch of quads, or the chords of one face. */
static qn_status add_patch(const qn_bevel *b, qn_hollows *hollows, const qn_bevel_fan *fan)
{
    int32_t point = b->links.points[b->rails[fan->first].corner], n = b->segments;
    int64_t all = (int64_t)fan->count * n, some = QN_MIN(all, MOST_SPOTS);
    qn_vec3 spots[MOST_SPOTS], centre = qn_patch_centre(b, fan).offset;
    for (int32_t i = 0; i < some; i++) {
        qn_side side = qn_side_from(b, fan->first + (int32_t)(i * all / some / n));
        spots[i] = qn_side_spot(b, &side, (int32_t)(i * all / some % n)).offset;
        for (int32_t k = 0; k < (fan->is_one_face ? i : 1); k++)
            QN_TRY(
                add_hollow(b, hollows, (qn_hollow){{spots[i], fan->is_one_face ? spots[k] : centre}, {point, point}}));
    }
    return QN_OK;
}

/* Along the longest: the edges of an extrusion that stands askew would otherwise all have much the same bounds. */
static void choose_frame(qn_hollows *hollows)
{
    qn_dvec3 longest = {0, 0, 1e-60};
    for (const qn_hollow *hollow = hollows->list; hollow < hollows->list + hollows->count; hollow++) {
        qn_dvec3 way = qn_dvec3_between(hollow->ends[0], hollow->ends[1]);
        longest = qn_dvec3_dot(way, way) > qn_dvec3_dot(longest, longest) ? way : longest;
    }
    hollows->frame[2] = qn_dvec3_unit(longest);
    qn_uv_axes across = qn_upright_uv_axes(hollows->frame[2]);
    hollows->frame[0] = across.u;
    hollows->frame[1] = across.v;
}

static qn_status build_tree(qn_context *ctx, qn_hollows *hollows)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t count = hollows->count, *segments;
    qn_vec3 *places;
    QN_SCRATCH(ctx, places, 2 * (size_t)count);
    QN_SCRATCH(ctx, segments, 3 * (size_t)count);
    choose_frame(hollows);
    for (int32_t i = 0; i < 2 * count; i++)
        places[i] = qn_in_hollows_frame(hollows, hollows->list[i / 2].ends[i % 2]);
    for (int32_t i = 0; i < 3 * count; i++)
        segments[i] = i / 3 * 2 + (i % 3 > 0);
    return qn_bvh_create(ctx, &(qn_triangle_mesh){&places->x, segments, 2 * count, count, NULL}, &hollows->tree);
}

typedef struct mark_job {
    const qn_bevel *b;
    uint8_t *concave; /* per half-edge; set for the lower of two */
} mark_job;

static void mark_concave_edges(void *user, qn_chunk chunk)
{
    const mark_job *job = user;
    const qn_bevel b = *job->b;
    for (int32_t edge = chunk.begin; edge < chunk.end; edge++)
        job->concave[edge] = b.links.twins[edge] > edge && qn_bevel_bend(&b, edge) < -QN_BEVEL_LEAST_BEND;
}

qn_status qn_find_hollows(const qn_bevel *b, qn_hollows *hollows)
{
    QN_SCRATCH_SCOPE(b->ctx);
    int32_t corners = b->topology->vertex_count;
    mark_job job = {.b = b};
    QN_SCRATCH(b->ctx, job.concave, corners);
    QN_TRY(qn_parallel_for(b->ctx, corners, QN_GRAIN, mark_concave_edges, &job));
    if (!memchr(job.concave, 1, (size_t)corners))
        return QN_OK;
    for (int32_t edge = 0; edge < corners; edge++) {
        if (job.concave[edge])
            QN_TRY(add_edge(b, hollows, edge));
        if (edge % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(b->ctx));
    }
    for (const qn_bevel_fan *fan = b->fans; fan < b->fans + b->fan_count; fan++)
        if (fan->count > 2 && is_concave_fan(b, fan))
            QN_TRY(add_patch(b, hollows, fan));
    return build_tree(b->ctx, hollows);
}

void qn_hollows_clear(qn_hollows *hollows)
{
    qn_release(hollows->list);
    qn_release(hollows->tree);
}
