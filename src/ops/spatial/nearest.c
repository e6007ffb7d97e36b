#include "ops/spatial/nearest.h"

/* The nearest point of all matters only if it is loose: any other is no nearer than its primitives. */
static qn_status find_loose(qn_context *ctx, const qn_snapshot *geo, const qn_vec3 *places, int32_t count, float reach,
                            qn_nearest *nearest)
{
    const qn_topology *topology = geo->topology;
    uint8_t *used;
    QN_SCRATCH(ctx, used, topology->point_count);
    memset(used, 0, (size_t)topology->point_count);
    for (int32_t vertex = 0; vertex < topology->vertex_count; vertex++)
        used[topology->vertex_points[vertex]] = 1;
    if (!memchr(used, 0, (size_t)topology->point_count))
        return QN_OK;

    const qn_kd_tree *tree;
    qn_neighbour *found;
    QN_TRY(qn_snapshot_kd_tree(ctx, geo, &tree));
    QN_SCRATCH(ctx, nearest->loose, count);
    QN_SCRATCH(ctx, found, count);
    QN_TRY(qn_kd_tree_nearest_many(ctx, tree, (const float *)places, count, reach, found));
    for (int32_t i = 0; i < count; i++) {
        const qn_hit *hit = &nearest->hits[i];
        bool wins =
            found[i].point >= 0 && !used[found[i].point] && (hit->prim < 0 || found[i].distance < hit->distance);
        nearest->loose[i] = wins ? found[i].point : -1;
    }
    return QN_OK;
}

qn_status qn_find_nearest(qn_context *ctx, const qn_snapshot *geo, const qn_vec3 *places, int32_t count, float reach,
                          qn_nearest *nearest)
{
    const qn_bvh *bvh;
    *nearest = (qn_nearest){0};
    QN_TRY(qn_snapshot_bvh(ctx, geo, &bvh));
    QN_SCRATCH(ctx, nearest->hits, count);
    QN_TRY(qn_bvh_closest_many(ctx, bvh, (const float *)places, count, reach, nearest->hits));
    return find_loose(ctx, geo, places, count, reach, nearest);
}
