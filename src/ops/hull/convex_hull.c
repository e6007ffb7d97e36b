/* Convex hull: the smallest convex solid round some points. */
#include "base/calls.h"
#include "geo/emit.h"
#include "geo/members.h"
#include "geo/merge.h"
#include "geo/pieces.h"
#include "ops/contours/shapes.h"
#include "ops/hull/hull.h"
#include "ops/op.h"
#include "tess/projection.h"

enum { GROUP, PIECE, MAX_POINTS, UV, PARAM_COUNT };
static const qn_param params[PARAM_COUNT] = {
    [GROUP] = QN_GROUP_PARAM("points to wrap"),
    [PIECE] = {.name = "piece",
               .kind = QN_PARAM_STRING,
               .help = "An attribute of primitives or points: each of its values gets a hull of its own."},
    [MAX_POINTS] = {.name = "max_points",
                    .kind = QN_PARAM_INT,
                    .max = INT32_MAX,
                    .help = "The most corners of a hull, 4 or more; 0 for no limit. 129 give at most 254 triangles."},
    [UV] = QN_UV_PARAM,
};

typedef struct first_use {
    int32_t vertex, prim; /* -1 for a loose point */
} first_use;

typedef struct wrapping {
    qn_hull_faces faces; /* of the source's points */
    first_use *uses;     /* per point; null if the source has no vertices */
} wrapping;

/* A corner takes after the first vertex on its point, and a face after the first primitive of those. */
static void emit_face(void *user, int32_t face, qn_emitter *out)
{
    const wrapping *w = user;
    const qn_ring ring = {qn_positions(out->source), w->faces.corners + w->faces.offsets[face],
                          w->faces.offsets[face + 1] - w->faces.offsets[face]};
    if (ring.count == 1)
        return;
    qn_shape_axes axes = qn_is_counting(out) ? (qn_shape_axes){0} : qn_shape_axes_about(qn_ring_normal(&ring));
    int32_t first = INT32_MAX;
    for (int32_t i = 0; i < ring.count; i++) {
        first_use use = w->uses ? w->uses[ring.points[i]] : (first_use){-1, -1};
        qn_dvec3 p = qn_dvec3_of(qn_ring_corner(&ring, i));
        qn_emit_vertex(out, qn_kept_point(out, ring.points[i]), use.vertex < 0 ? QN_FROM_NOTHING : QN_FROM(use.vertex));
        qn_emit_uv(out, (float)qn_dvec3_dot(p, axes.x), (float)qn_dvec3_dot(p, axes.y));
        first = use.prim < 0 ? first : QN_MIN(first, use.prim);
    }
    qn_emit_prim(out, first == INT32_MAX ? -1 : first, ring.count == 2 ? QN_OPEN : QN_RESHAPED);
}

static qn_status wrap_chosen(qn_context *ctx, const qn_cook *cook, const qn_snapshot *geo, qn_hull_faces *faces)
{
    const qn_vec3 *positions = qn_positions(geo);
    int32_t limit = qn_cook_int(cook, MAX_POINTS);
    if (qn_pattern_is_everything(qn_cook_string(cook, GROUP)))
        return qn_convex_hull(ctx, positions, geo->topology->point_count, limit, faces);
    uint8_t *mask;
    qn_vec3 *points;
    QN_OWNED_PACKING chosen = {0};
    QN_TRY(qn_select_mask(ctx, geo, QN_POINT, qn_cook_string(cook, GROUP), &mask));
    QN_TRY(qn_pack_mask(ctx, mask, geo->topology->point_count, &chosen));
    if (!chosen.sources)
        return qn_convex_hull(ctx, positions, chosen.count, limit, faces);
    QN_SCRATCH(ctx, points, chosen.count);
    for (int32_t i = 0; i < chosen.count; i++)
        points[i] = positions[chosen.sources[i]];
    QN_TRY(qn_convex_hull(ctx, points, chosen.count, limit, faces));
    for (int32_t i = 0; faces->count > 0 && i < faces->offsets[faces->count]; i++)
        faces->corners[i] = chosen.sources[faces->corners[i]];
    return QN_OK;
}

static qn_status make_hull(qn_context *ctx, const qn_cook *cook, const qn_snapshot *geo, qn_snapshot **hull)
{
    const qn_topology *t = geo->topology;
    wrapping w = {0};
    uint8_t *kept;
    QN_TRY(wrap_chosen(ctx, cook, geo, &w.faces));
    QN_SCRATCH_ZEROS(ctx, kept, t->point_count);
    for (int32_t i = 0; w.faces.count > 0 && i < w.faces.offsets[w.faces.count]; i++)
        kept[w.faces.corners[i]] = 1;
    if (t->vertex_count > 0) {
        QN_SCRATCH(ctx, w.uses, t->point_count);
        memset(w.uses, -1, (size_t)t->point_count * sizeof *w.uses);
        for (int32_t prim = t->prim_count - 1; prim >= 0; prim--)
            for (int32_t vertex = t->offsets[prim + 1] - 1; vertex >= t->offsets[prim]; vertex--)
                if (kept[t->vertex_points[vertex]])
                    w.uses[t->vertex_points[vertex]] = (first_use){vertex, prim};
    }
    const qn_emission emission = {.source = geo,
                                  .job = &w,
                                  .stages = {{emit_face, .count = w.faces.count}},
                                  .kept_points = kept,
                                  .makes_uvs = qn_cook_int(cook, UV)};
    return qn_emit_geometry(ctx, &emission, hull);
}

typedef struct piece_job {
    const qn_cook *cook;
    const qn_pieces *pieces;
    qn_snapshot **hulls;
} piece_job;

static qn_status wrap_piece(qn_context *ctx, void *user, int32_t index)
{
    const piece_job *job = user;
    QN_OWNED qn_snapshot *piece = NULL;
    QN_TRY(qn_extract_piece(ctx, job->pieces, index, &piece));
    const qn_whole *outer = ctx->whole, whole = {qn_source_of_absent_groups(job->pieces), outer};
    ctx->whole = whole.geo ? &whole : outer;
    qn_status status = make_hull(ctx, job->cook, piece, &job->hulls[index]);
    ctx->whole = outer;
    return status;
}

static qn_status wrap_pieces(qn_cook *cook)
{
    QN_OWNED qn_pieces *pieces = NULL;
    QN_TRY(qn_find_pieces(cook->ctx, cook->inputs[0], qn_cook_string(cook, PIECE), &pieces));
    int32_t count = qn_piece_count(pieces);
    if (count == 0)
        return make_hull(cook->ctx, cook, cook->inputs[0], &cook->output);
    piece_job job = {.cook = cook, .pieces = pieces};
    QN_SCRATCH(cook->ctx, job.hulls, count);
    memset((void *)job.hulls, 0, (size_t)count * sizeof *job.hulls);
    qn_status status = qn_parallel_calls(cook->ctx, count, wrap_piece, &job);
    if (status == QN_OK)
        status = qn_merge_snapshots(cook->ctx, (const qn_snapshot *const *)job.hulls, count, &cook->output);
    for (int32_t i = 0; i < count; i++)
        qn_release(job.hulls[i]);
    return status;
}

static qn_status cook_convex_hull(qn_cook *cook)
{
    int32_t limit = qn_cook_int(cook, MAX_POINTS);
    if (limit > 0 && limit < 4)
        return qn_fail(cook->ctx, QN_ERROR_ARGUMENT, "'max_points' is %d, but must be 0, or 4 or more", limit);
    QN_TRY(qn_require_finite(cook->ctx, cook->inputs[0]));
    return qn_cook_string(cook, PIECE)[0] ? wrap_pieces(cook)
                                          : make_hull(cook->ctx, cook, cook->inputs[0], &cook->output);
}

const qn_op qn_op_convex_hull = {
    .name = "convex_hull",
    .help = "Makes the smallest convex solid that holds the points, with only its corners and flat faces.",
    .params = params,
    .param_count = PARAM_COUNT,
    .min_inputs = 1,
    .max_inputs = 1,
    .cook = cook_convex_hull,
    .example = "torus() | convex_hull(max_points: 32)",
};
