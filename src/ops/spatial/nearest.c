#include "ops/spatial/nearest.h"

/* The nearest point of all matters only if it is loose: any other is no nearer than its primitives. */
static qn_status find_loose(qn_context *ctx, const qn_snapshot *geo, const qn_vec3 *places, int32_t count, float reach,
                            qn_nearest *nearest)
{
    uint8_t *used;
    QN_TRY(qn_select_mask(ctx, geo, QN_VERTEX, "", &used));
    QN_TRY(qn_convert_mask(ctx, geo, QN_VERTEX, QN_POINT, &used));
    if (!memchr(used, 0, (size_t)geo->topology->point_count))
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
