#include "ops/bevel/bites.h"

QN_INLINE void widen(qn_bite *bite, qn_vec3 offset)
{
#pragma GCC unroll 3
    for (int32_t i = 0; i < 3; i++) {
        bite->low[i] = QN_MIN(bite->low[i], qn_vec3_dot(offset, bite->axes[i]));
        bite->high[i] = QN_MAX(bite->high[i], qn_vec3_dot(offset, bite->axes[i]));
    }
}

qn_bite qn_strip_bite(const qn_bevel *b, int32_t edge)
{
    const int32_t edges[2] = {edge, b->links.twins[edge]};
    qn_vec3 way = qn_bevel_direction(b, edge);
    qn_vec3 out = qn_bevel_unit(qn_vec3_add(qn_bevel_normal(b, edge), qn_bevel_normal(b, edges[1])));
    qn_bite bite = {b->links.points[edge], b->links.points[edges[1]], .axes = {way, out, qn_vec3_cross(way, out)}};
    for (int32_t end = 0; end < 2; end++) {
        int32_t point = b->links.points[edges[end]];
        qn_vec3 start = qn_vec3_sub(b->positions[point], b->positions[bite.from]);
        widen(&bite, start);
        widen(&bite, qn_vec3_add(start, qn_rail_offset(b, b->first_rail[edges[end]], point)));
        widen(&bite, qn_vec3_add(start, qn_rail_offset(b, qn_strip_rail(b, edges[end]), point)));
    }
    return bite;
}

qn_bite qn_patch_bite(const qn_bevel *b, const qn_bevel_fan *fan)
{
    int32_t point = qn_fan_point(b, fan);
    qn_bite bite = {point, point, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int32_t rail = fan->first; rail < fan->first + fan->count; rail++)
        widen(&bite, qn_rail_offset(b, rail, point));
    return bite;
}

qn_status qn_add_segment(qn_context *ctx, qn_segments *segments, qn_segment segment)
{
    if (segments->count == QN_MAX_BVH_ITEMS)
        return qn_fail(ctx, QN_ERROR_LIMIT, "more edges are near a bevel than the limit of %d", segments->count);
    QN_RESERVE(ctx, segments->list, segments->count + 1);
    segments->list[segments->count++] = segment;
    return segments->count % QN_GRAIN == 0 ? qn_check_budget(ctx) : QN_OK;
}

qn_status qn_index_segments(qn_context *ctx, qn_segments *segments, int32_t workers)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t count = segments->count, *corners;
    qn_vec3 *places;
    QN_SCRATCH(ctx, places, 2 * (size_t)count);
    QN_SCRATCH(ctx, corners, 3 * (size_t)count);
    for (int32_t i = 0; i < 2 * count; i++)
        places[i] = segments->list[i / 2].ends[i % 2];
    for (int32_t i = 0; i < 3 * count; i++)
        corners[i] = i / 3 * 2 + (i % 3 > 0);
    segments->frame = qn_turn_to_longest(places, 2 * count, 2);
    QN_TRY(qn_bvh_create(ctx, &(qn_triangle_mesh){&places->x, corners, 2 * count, count, NULL}, &segments->tree));
    QN_NEW(ctx, segments->found, (size_t)count * (size_t)workers);
    return QN_OK;
}

void qn_segments_clear(qn_segments *segments)
{
    qn_release(segments->list);
    qn_release(segments->tree);
    qn_release(segments->found);
    *segments = (qn_segments){0};
}

qn_found qn_segments_in_bite(const qn_bevel *b, const qn_segments *segments, const qn_bite *bite, int32_t worker)
{
    qn_frustum box;
    float slack = (bite->high[1] - bite->low[1]) / 64; /* the tree is quick to accept an end that is well inside */
    for (int32_t i = 0; i < 6; i++) {
        qn_vec3 axis = qn_vec3_scale(bite->axes[i / 2], i % 2 ? -1 : 1);
        float start = qn_vec3_dot(axis, b->positions[bite->from]) + (i % 2 ? -bite->high[i / 2] : bite->low[i / 2]);
        axis = qn_in_tree_frame(&segments->frame, axis);
        memcpy(box.planes[i], (const float[]){axis.x, axis.y, axis.z, slack - start}, sizeof box.planes[i]);
    }
    qn_found met = {segments->found + (size_t)worker * (size_t)segments->count, segments->count, 0};
    int32_t count = qn_bvh_overlap_frustum(segments->tree, &box, &met) == QN_OK ? met.count : 0;
    met.count = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t *ends = segments->list[met.items[i]].points;
        if (ends[0] != bite->from && ends[0] != bite->to && ends[1] != bite->from && ends[1] != bite->to)
            met.items[met.count++] = met.items[i];
    }
    return met;
}
