/* Spatial queries on a snapshot: the cached tree over its triangles, and hits in terms of its primitives. */
#include "quoin/query.h"

#include "geo/triangles.h"
#include "spatial/bvh.h"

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

typedef struct prims_job {
    const qn_topology *topology;
    const qn_triangles *triangles;
    int32_t *prims;
} prims_job;

static void list_prims(void *user, qn_chunk chunk)
{
    const prims_job job = *(const prims_job *)user;
    int32_t triangle = qn_first_triangle(job.triangles, job.topology, chunk.begin);
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        for (int32_t end = qn_first_triangle(job.triangles, job.topology, prim + 1); triangle < end; triangle++)
            job.prims[triangle] = prim;
}

static qn_status make_tree(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t stale_positions, void **data)
{
    (void)stale_positions;
    const qn_bvh *old = stale;
    const qn_triangles *triangles;
    QN_TRY(qn_snapshot_triangles(ctx, geo, &triangles));
    QN_TRY(qn_bvh_check_count(ctx, triangles->count));

    qn_triangle_mesh mesh = {.positions = qn_position_column(geo)->data,
                             .point_count = geo->topology->point_count,
                             .triangle_count = triangles->count};
    /* The tree shares the column of corners, so a change to any triangle has made a new column. */
    if (!old || old->vertex_owner != triangles->corners) {
        points_job job = {triangles->corners->data, geo->topology->vertex_points, NULL};
        QN_SCRATCH(ctx, job.points, 3 * (size_t)triangles->count);
        QN_TRY(qn_parallel_for(ctx, 3 * triangles->count, 4 * QN_GRAIN, look_up_points, &job));
        mesh.vertex_points = job.points;
    }
    if (!old) {
        prims_job job = {geo->topology, triangles, NULL};
        QN_SCRATCH(ctx, job.prims, triangles->count);
        QN_TRY(qn_parallel_for(ctx, geo->topology->prim_count, 2 * QN_GRAIN, list_prims, &job));
        mesh.prims = job.prims;
    }

    qn_bvh *bvh;
    QN_TRY(qn_bvh_make(ctx, old, &mesh, &bvh));
    bvh->vertex_owner = qn_retain(triangles->corners);
    bvh->item_vertices = triangles->corners->data;
    *data = bvh;
    return QN_OK;
}

qn_status qn_snapshot_bvh(qn_context *ctx, const qn_snapshot *geo, const qn_bvh **bvh)
{
    QN_TRY(qn_snapshot_expanded(ctx, geo, &geo));
    return qn_derive(ctx, geo, QN_DERIVED_BVH, make_tree, bvh);
}

qn_status qn_snapshot_raycast(qn_context *ctx, const qn_snapshot *geo, const qn_ray *ray, qn_hit *hit)
{
    QN_ENTER(ctx);
    const char *fault = qn_ray_fault(ray);
    if (fault)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "%s", fault);
    const qn_bvh *bvh;
    QN_TRY(qn_snapshot_bvh(ctx, geo, &bvh));
    return qn_bvh_raycast(bvh, ray, hit);
}
