/* Making and refitting a BVH over triangles. */
#include "spatial/bvh.h"

/* A refitted tree that costs this many times what it did when new is built again. */
enum { WORN_OUT = 2 };

typedef struct mesh_job {
    const qn_triangle_mesh *mesh;
    qn_bvh *bvh;
    qn_seed *seeds;
    int32_t *recovered; /* vertex_points, as the mesh had them */
    atomic_int first_bad;
} mesh_job;

static void copy_points_chunk(void *user, qn_chunk chunk)
{
    mesh_job *job = user;
    const qn_vec3 *from = (const qn_vec3 *)job->mesh->positions;
    qn_vec3 *to = job->bvh->positions;
    memcpy(to + chunk.begin, from + chunk.begin, (size_t)(chunk.end - chunk.begin) * sizeof *to);

    /* Zero times a number is a zero, and times anything else is not a number. */
    qn_i4 bits = {0};
    int32_t point = chunk.begin;
    for (; point + 4 <= chunk.end; point += 4) {
        const float *four = job->mesh->positions + 3 * (size_t)point;
        bits |= (qn_i4)(qn_f4_load(four) * 0) | (qn_i4)(qn_f4_load(four + 4) * 0) | (qn_i4)(qn_f4_load(four + 8) * 0);
    }
    for (point = qn_i4_bits((bits & INT32_MAX) != 0) ? chunk.begin : point; point < chunk.end; point++)
        if (!qn_vec3_is_finite(from[point]))
            qn_note_lowest(&job->first_bad, point);
}

static qn_status copy_points(qn_context *ctx, qn_bvh *bvh, const qn_triangle_mesh *mesh)
{
    mesh_job job = {.mesh = mesh, .bvh = bvh, .first_bad = INT32_MAX};
    bvh->point_count = mesh->point_count;
    QN_NEW(ctx, bvh->positions, mesh->point_count);
    QN_TRY(qn_parallel_for(ctx, mesh->point_count, 2 * QN_GRAIN, copy_points_chunk, &job));
    if (job.first_bad != INT32_MAX)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "the position of point %d is not finite", (int)job.first_bad);
    return QN_OK;
}

static void copy_triangles_chunk(void *user, qn_chunk chunk)
{
    const mesh_job *job = user;
    const int32_t *items = job->bvh->hierarchy->items, *from = job->mesh->vertex_points;
    int32_t *to = job->bvh->slot_points;
    for (int32_t slot = chunk.begin; slot < chunk.end; slot++)
        memcpy(to + 3 * (size_t)slot, from + 3 * (size_t)items[slot], 3 * sizeof *to);
}

static qn_status copy_triangles(qn_context *ctx, qn_bvh *bvh, const qn_triangle_mesh *mesh)
{
    size_t vertices = 3 * (size_t)mesh->triangle_count, padding = 3 * (size_t)QN_LEAF_ITEMS;
    QN_REPLACE(bvh->slot_points, NULL);
    QN_NEW(ctx, bvh->slot_points, vertices + padding);
    memset(bvh->slot_points + vertices, 0, padding * sizeof *bvh->slot_points);
    mesh_job job = {.mesh = mesh, .bvh = bvh};
    return qn_parallel_for(ctx, mesh->triangle_count, 2 * QN_GRAIN, copy_triangles_chunk, &job);
}

static void seed_chunk(void *user, qn_chunk chunk)
{
    const mesh_job *job = user;
    const qn_vec3 *positions = job->bvh->positions;
    const int32_t *points = job->mesh->vertex_points;
    qn_seed *seeds = job->seeds;
    int32_t item_mask = qn_item_mask(job->mesh->triangle_count);
    for (int32_t triangle = chunk.begin; triangle < chunk.end; triangle++) {
        qn_box4 box = qn_triangle_box(positions, points + 3 * (size_t)triangle);
        qn_seed_set(&seeds[triangle], box, triangle, item_mask);
    }
}

static qn_status arrange(qn_context *ctx, qn_bvh *bvh, const qn_triangle_mesh *mesh)
{
    QN_SCRATCH_SCOPE(ctx);
    mesh_job job = {.mesh = mesh, .bvh = bvh};
    QN_SCRATCH(ctx, job.seeds, mesh->triangle_count);
    QN_TRY(qn_parallel_for(ctx, mesh->triangle_count, 2 * QN_GRAIN, seed_chunk, &job));
    QN_REPLACE(bvh->hierarchy, NULL);
    return qn_hierarchy_build(ctx, job.seeds, mesh->triangle_count, &bvh->hierarchy);
}

static qn_status build(qn_context *ctx, qn_bvh *bvh, const qn_triangle_mesh *mesh)
{
    QN_TRY(arrange(ctx, bvh, mesh));
    QN_TRY(copy_triangles(ctx, bvh, mesh));
    QN_TRY(QN_PICK(bvh->simd, qn_bvh_fit)(ctx, bvh));
    bvh->cost_when_built = bvh->cost;
    return QN_OK;
}

static void recover_triangles_chunk(void *user, qn_chunk chunk)
{
    const mesh_job *job = user;
    const int32_t *items = job->bvh->hierarchy->items, *from = job->bvh->slot_points;
    for (int32_t slot = chunk.begin; slot < chunk.end; slot++)
        memcpy(job->recovered + 3 * (size_t)items[slot], from + 3 * (size_t)slot, 3 * sizeof *from);
}

/* Builds anew from the tree's own triangles. */
static qn_status rebuild(qn_context *ctx, qn_bvh *bvh)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t count = bvh->hierarchy->item_count;
    mesh_job job = {.bvh = bvh};
    QN_SCRATCH(ctx, job.recovered, 3 * (size_t)count);
    QN_TRY(qn_parallel_for(ctx, count, 2 * QN_GRAIN, recover_triangles_chunk, &job));
    return build(ctx, bvh, &(qn_triangle_mesh){.vertex_points = job.recovered, .triangle_count = count});
}

bool qn_bvh_is_worn(const qn_bvh *bvh)
{
    return bvh->cost.overall > WORN_OUT * bvh->cost_when_built.overall ||
           bvh->cost.local > WORN_OUT * bvh->cost_when_built.local;
}

static qn_status refit(qn_context *ctx, qn_bvh *bvh, const qn_bvh *old, const qn_triangle_mesh *mesh)
{
    bvh->hierarchy = qn_retain(old->hierarchy);
    bvh->cost_when_built = old->cost_when_built;
    if (mesh->vertex_points)
        QN_TRY(copy_triangles(ctx, bvh, mesh));
    else
        bvh->slot_points = qn_retain(old->slot_points);
    QN_TRY(QN_PICK(bvh->simd, qn_bvh_fit)(ctx, bvh));
    return qn_bvh_is_worn(bvh) ? rebuild(ctx, bvh) : QN_OK;
}

static void finalize_bvh(void *block)
{
    qn_bvh *bvh = block;
    qn_release(bvh->hierarchy);
    qn_release(bvh->boxes);
    qn_release(bvh->positions);
    qn_release(bvh->slot_points);
    qn_release(bvh->item_prims);
    qn_release(bvh->vertex_owner);
    qn_release(bvh->unpiled);
}

qn_status qn_bvh_blank(qn_context *ctx, qn_bvh **bvh)
{
    QN_TRY_ALLOC(*bvh, qn_alloc_object(ctx, sizeof **bvh, finalize_bvh));
    (*bvh)->simd = ctx->def.simd;
    return QN_OK;
}

qn_status qn_bvh_make(qn_context *ctx, const qn_bvh *old, const qn_triangle_mesh *mesh, qn_bvh **bvh)
{
    QN_OWNED qn_bvh *made = NULL;
    QN_TRY(qn_bvh_blank(ctx, &made));
    QN_TRY(copy_points(ctx, made, mesh));
    if (old) {
        made->item_prims = qn_retain(old->item_prims);
    } else if (mesh->prims) {
        QN_NEW(ctx, made->item_prims, mesh->triangle_count);
        qn_parallel_copy(ctx, made->item_prims, mesh->prims, (size_t)mesh->triangle_count * sizeof *mesh->prims);
    }
    QN_TRY(old ? refit(ctx, made, old, mesh) : build(ctx, made, mesh));
    *bvh = QN_TAKE(made);
    return QN_OK;
}

qn_status qn_bvh_check_count(qn_context *ctx, int32_t triangles)
{
    if (triangles > QN_MAX_BVH_ITEMS)
        return qn_fail(ctx, QN_ERROR_LIMIT, "%d triangles are past the limit of %d in one tree", triangles,
                       QN_MAX_BVH_ITEMS);
    return QN_OK;
}

static void check_vertices_chunk(void *user, qn_chunk chunk)
{
    mesh_job *job = user;
    const int32_t *points = job->mesh->vertex_points;
    int32_t last = job->mesh->point_count - 1, vertex = chunk.begin;
    qn_u8 signs = {0};
    for (; vertex + QN_LANES <= chunk.end; vertex += QN_LANES) {
        qn_u8 eight = (qn_u8)qn_i8_load(points + vertex);
        signs |= eight | ((uint32_t)last - eight);
    }
    for (vertex = qn_i8_bits((qn_i8)signs) ? chunk.begin : vertex; vertex < chunk.end; vertex++)
        if (points[vertex] < 0 || points[vertex] > last)
            qn_note_lowest(&job->first_bad, vertex);
}

static qn_status check_mesh(qn_context *ctx, const qn_triangle_mesh *mesh)
{
    if (mesh->point_count < 0 || mesh->triangle_count < 0)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "a mesh cannot have %d points and %d triangles", mesh->point_count,
                       mesh->triangle_count);
    if (mesh->point_count > 0 && !mesh->positions)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the mesh has points but no positions");
    QN_TRY(qn_bvh_check_count(ctx, mesh->triangle_count));
    if (!mesh->vertex_points)
        return QN_OK;

    mesh_job job = {.mesh = mesh, .first_bad = INT32_MAX};
    QN_TRY(qn_parallel_for(ctx, 3 * mesh->triangle_count, 8 * QN_GRAIN, check_vertices_chunk, &job));
    int32_t bad = job.first_bad;
    if (bad != INT32_MAX)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "triangle %d names point %d, but there are %d points", bad / 3,
                       mesh->vertex_points[bad], mesh->point_count);
    return QN_OK;
}

qn_status qn_bvh_create(qn_context *ctx, const qn_triangle_mesh *mesh, qn_bvh **bvh)
{
    QN_ENTER(ctx);
    if (mesh->triangle_count > 0 && !mesh->vertex_points)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the mesh has triangles but no vertex_points");
    QN_TRY(check_mesh(ctx, mesh));
    for (int32_t i = 0; mesh->prims && i < mesh->triangle_count; i++)
        if (mesh->prims[i] < (i > 0 ? mesh->prims[i - 1] : 0))
            return qn_fail(ctx, QN_ERROR_ARGUMENT, "prims[%d] is negative, or below the one before it", i);
    return qn_bvh_make(ctx, NULL, mesh, bvh);
}

qn_status qn_bvh_refit(qn_context *ctx, qn_bvh **bvh, const qn_triangle_mesh *mesh)
{
    QN_ENTER(ctx);
    qn_bvh *old = *bvh;
    if (old->holds_boxes)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the tree holds boxes, so it needs qn_bvh_refit_boxes()");
    if (mesh->point_count != old->point_count || mesh->triangle_count != old->hierarchy->item_count)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the tree has %d points and %d triangles, but the mesh has %d and %d",
                       old->point_count, old->hierarchy->item_count, mesh->point_count, mesh->triangle_count);
    QN_TRY(check_mesh(ctx, mesh));
    QN_TRY(qn_bvh_make(ctx, old, mesh, bvh));
    qn_release(old);
    return QN_OK;
}

void qn_bvh_release(qn_bvh *bvh)
{
    qn_release(bvh);
}

void qn_bvh_bounds(const qn_bvh *bvh, qn_box *bounds)
{
    *bounds = bvh->bounds;
}
