/* Spatial queries on a snapshot: the cached tree over its triangles, and hits in terms of its primitives. */
#include "quoin/query.h"

#include "geo/triangles.h"
#include "spatial/bvh.h"

typedef struct cached_tree {
    qn_bvh *bvh;
    uint64_t corners_version; /* of the triangles that it holds */
} cached_tree;

static void finalize_cached_tree(void *block)
{
    qn_release(((cached_tree *)block)->bvh);
}

typedef struct points_job {
    const int32_t *corners, *vertex_points;
    int32_t *points;
} points_job;

static void look_up_points(void *user, qn_chunk chunk)
{
    const points_job job = *(const points_job *)user;
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        job.points[i] = job.vertex_points[job.corners[i]];
}

static qn_status make_tree(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t stale_positions, void **data)
{
    (void)stale_positions;
    QN_SCRATCH_SCOPE(ctx);
    const cached_tree *old = stale;
    const qn_triangles *triangles;
    QN_TRY(qn_snapshot_triangles(ctx, geo, &triangles));
    QN_TRY(qn_bvh_check_count(ctx, triangles->count));

    qn_triangle_mesh mesh = {.positions = qn_position_column(geo)->data,
                             .point_count = geo->topology->point_count,
                             .triangle_count = triangles->count};
    if (!old || old->corners_version != triangles->corners->version) {
        points_job job = {triangles->corners->data, geo->topology->vertex_points, NULL};
        QN_SCRATCH(ctx, job.points, 3 * (size_t)triangles->count);
        QN_TRY(qn_parallel_for(ctx, 3 * triangles->count, 4 * QN_GRAIN, look_up_points, &job));
        mesh.vertex_points = job.points;
    }

    QN_OWNED cached_tree *tree = NULL;
    QN_TRY_ALLOC(tree, qn_alloc_object(ctx, sizeof *tree, finalize_cached_tree));
    tree->corners_version = triangles->corners->version;
    QN_TRY(qn_bvh_make(ctx, old ? old->bvh : NULL, &mesh, &tree->bvh));
    *data = QN_TAKE(tree);
    return QN_OK;
}

qn_status qn_snapshot_surface(qn_context *ctx, const qn_snapshot *geo, qn_surface *surface)
{
    QN_ENTER(ctx);
    const qn_triangles *triangles;
    const cached_tree *tree;
    QN_TRY(qn_snapshot_expanded(ctx, geo, &geo));
    QN_TRY(qn_snapshot_triangles(ctx, geo, &triangles));
    QN_TRY(qn_derive(ctx, geo, QN_DERIVED_BVH, make_tree, &tree));
    *surface = (qn_surface){geo, tree->bvh, triangles->corners->data};
    return QN_OK;
}

qn_status qn_surface_raycast(const qn_surface *surface, const qn_ray *ray, qn_hit *hit)
{
    QN_TRY(qn_bvh_raycast(surface->bvh, ray, hit));
    if (hit->prim >= 0) {
        memcpy(hit->vertices, surface->triangle_vertices + hit->vertices[0], sizeof hit->vertices);
        hit->prim = qn_topology_prim_of(surface->geo->topology, hit->vertices[0]);
    }
    return QN_OK;
}

qn_status qn_snapshot_raycast(qn_context *ctx, const qn_snapshot *geo, const qn_ray *ray, qn_hit *hit)
{
    QN_ENTER(ctx);
    const char *fault = qn_ray_fault(ray);
    if (fault)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "%s", fault);
    qn_surface surface;
    QN_TRY(qn_snapshot_surface(ctx, geo, &surface));
    return qn_surface_raycast(&surface, ray, hit);
}
