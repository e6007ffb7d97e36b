/* Spatial queries on a snapshot: the cached tree over its triangles and segments, and hits in terms of its primitives.
 */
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

/* What the tree holds: each face's triangles, and the segments of every other primitive, in the order of primitives. */
typedef struct items {
    const qn_topology *topology;
    const qn_triangles *triangles;
    int32_t count;
    int32_t *firsts; /* per primitive, and one more; null if there are only triangles */
    int32_t *prims;
    int32_t *corners;
} items;

/* A lone vertex is a segment of no length. */
static int32_t segments_of(const qn_topology *topology, int32_t prim)
{
    int32_t size = topology->offsets[prim + 1] - topology->offsets[prim];
    if (size < 3)
        return size > 0;
    return qn_prim_is_open(topology, prim) ? size - 1 : 0;
}

static int32_t first_item(const items *list, int32_t prim)
{
    return list->firsts ? list->firsts[prim] : qn_first_triangle(list->triangles, list->topology, prim);
}

static void count_chunk(void *user, qn_chunk chunk)
{
    const items list = *(const items *)user;
    const int32_t *triangles = list.triangles->firsts;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        list.firsts[prim] = triangles[prim + 1] - triangles[prim] + segments_of(list.topology, prim);
}

static qn_status count_items(qn_context *ctx, items *list)
{
    int32_t prims = list->topology->prim_count;
    list->count = list->triangles->count;
    if (list->triangles->firsts) {
        QN_SCRATCH(ctx, list->firsts, (size_t)prims + 1);
        QN_TRY(qn_parallel_for(ctx, prims, 2 * QN_GRAIN, count_chunk, list));
        list->count = (int32_t)qn_prefix_sum(list->firsts, prims); /* no more than the vertices */
    }
    return qn_bvh_check_count(ctx, list->count);
}

static void list_prims(void *user, qn_chunk chunk)
{
    const items list = *(const items *)user;
    int32_t item = first_item(&list, chunk.begin);
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        for (int32_t end = first_item(&list, prim + 1); item < end; item++)
            list.prims[item] = prim;
}

static void list_corners(void *user, qn_chunk chunk)
{
    const items list = *(const items *)user;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        int32_t *to = list.corners + 3 * (size_t)list.firsts[prim], count = list.firsts[prim + 1] - list.firsts[prim];
        if (segments_of(list.topology, prim) == 0) {
            memcpy(to, qn_column_at(list.triangles->corners, list.triangles->firsts[prim]),
                   3 * (size_t)count * sizeof *to);
            continue;
        }
        qn_range vertices = qn_prim_vertices(list.topology, prim);
        for (int32_t vertex = vertices.begin; vertex < vertices.begin + count; vertex++, to += 3) {
            to[0] = vertex;
            to[1] = to[2] = QN_MIN(vertex + 1, vertices.end - 1);
        }
    }
}

/* A block: the corners of a tree that has segments too, and the version of the triangles among them. */
typedef struct mixed_corners {
    uint64_t version;
    int32_t corners[];
} mixed_corners;

/* Sets list->corners, and gives a reference to the block that holds them: that of `old` if no triangle has changed. */
static qn_status find_corners(qn_context *ctx, const qn_bvh *old, items *list, void **owner)
{
    const qn_column *triangles = list->triangles->corners;
    if (!list->firsts) {
        /* The tree shares this column, so a change to any triangle has made a new one. */
        list->corners = triangles->data;
        *owner = qn_retain(triangles);
        return QN_OK;
    }
    mixed_corners *mixed = old ? old->vertex_owner : NULL;
    if (mixed && mixed->version == triangles->version) {
        list->corners = mixed->corners;
        *owner = qn_retain(mixed);
        return QN_OK;
    }
    QN_TRY_ALLOC(mixed, qn_alloc(ctx, 1, sizeof *mixed + 3 * (size_t)list->count * sizeof *mixed->corners));
    *owner = mixed;
    mixed->version = triangles->version;
    list->corners = mixed->corners;
    return qn_parallel_for(ctx, list->topology->prim_count, QN_GRAIN, list_corners, list);
}

static qn_status make_tree(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t stale_positions, void **data)
{
    (void)stale_positions;
    const qn_bvh *old = stale;
    items list = {.topology = geo->topology};
    QN_OWNED void *owner = NULL;
    QN_TRY(qn_snapshot_triangles(ctx, geo, &list.triangles));
    QN_TRY(count_items(ctx, &list));
    QN_TRY(find_corners(ctx, old, &list, &owner));

    qn_triangle_mesh mesh = {.positions = qn_position_column(geo)->data,
                             .point_count = geo->topology->point_count,
                             .triangle_count = list.count};
    if (!old || old->vertex_owner != owner) {
        points_job job = {list.corners, geo->topology->vertex_points, NULL};
        QN_SCRATCH(ctx, job.points, 3 * (size_t)list.count);
        QN_TRY(qn_parallel_for(ctx, 3 * list.count, 4 * QN_GRAIN, look_up_points, &job));
        mesh.vertex_points = job.points;
    }
    if (!old) {
        QN_SCRATCH(ctx, list.prims, list.count);
        QN_TRY(qn_parallel_for(ctx, geo->topology->prim_count, 2 * QN_GRAIN, list_prims, &list));
        mesh.prims = list.prims;
    }

    qn_bvh *bvh;
    QN_TRY(qn_bvh_make(ctx, old, &mesh, &bvh));
    bvh->vertex_owner = QN_TAKE(owner);
    bvh->item_vertices = list.corners;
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
