#include "ops/bevel/bites.h"

#include "ops/bevel/surface.h"

#include <float.h>

enum { FEW_CANDIDATES = 64 };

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

qn_box qn_bite_bounds(const qn_bevel *b, const qn_bite *bite, const qn_tree_frame *frame)
{
    qn_vec3 origin = qn_in_tree_frame(frame, b->positions[bite->from]);
    qn_f4 low = qn_lanes_of(origin), high = low, most = qn_f4_splat(FLT_MAX);
    for (int32_t i = 0; i < 3; i++) {
        qn_f4 axis = qn_lanes_of(qn_in_tree_frame(frame, bite->axes[i]));
        low += qn_f4_min(axis * bite->low[i], axis * bite->high[i]);
        high += qn_f4_max(axis * bite->low[i], axis * bite->high[i]);
    }
    low = qn_f4_select(low > -most, low, -most);
    high = qn_f4_select(high < most, high, most);
    return (qn_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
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
    int32_t count = segments->count;
    qn_dvec3 longest = {0};
    for (int32_t i = 0; i < count; i++)
        qn_keep_longest(&longest, segments->list[i].ends[0], segments->list[i].ends[1]);
    segments->frame = qn_tree_frame_along(longest);
    qn_box *boxes;
    QN_SCRATCH(ctx, boxes, count);
    for (int32_t i = 0; i < count; i++)
        boxes[i] = qn_bounds_in_frame(&segments->frame, segments->list[i].ends, 2);
    QN_TRY(qn_bvh_create_boxes(ctx, boxes, count, &segments->tree));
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

static qn_frustum planes_of(const qn_bevel *b, const qn_bite *bite, const qn_tree_frame *frame)
{
    qn_frustum box;
    for (int32_t i = 0; i < 6; i++) {
        qn_vec3 axis = qn_vec3_scale(bite->axes[i / 2], i % 2 ? -1 : 1);
        float start = qn_vec3_dot(axis, b->positions[bite->from]) + (i % 2 ? -bite->high[i / 2] : bite->low[i / 2]);
        axis = qn_in_tree_frame(frame, axis);
        memcpy(box.planes[i], (const float[]){axis.x, axis.y, axis.z, -start}, sizeof box.planes[i]);
    }
    return box;
}

static bool is_in_bite(const qn_bevel *b, const qn_bite *bite, const qn_segment *segment)
{
    const int32_t *points = segment->points;
    if (points[0] == bite->from || points[0] == bite->to || points[1] == bite->from || points[1] == bite->to)
        return false;
    double span[2] = {0, 1};
    for (int32_t i = 0; i < 3 && span[0] <= span[1]; i++) {
        double at[2];
        for (int32_t end = 0; end < 2; end++)
            at[end] = qn_dvec3_dot(qn_dvec3_between(b->positions[bite->from], segment->ends[end]),
                                   qn_dvec3_of(bite->axes[i]));
        qn_keep_positive(span, at[0] - bite->low[i], at[1] - bite->low[i]);
        qn_keep_positive(span, bite->high[i] - at[0], bite->high[i] - at[1]);
    }
    return span[0] <= span[1];
}

/* Bounds are quicker to search by than planes, unless they take in far more than the bite. */
qn_found qn_segments_in_bite(const qn_bevel *b, const qn_segments *segments, const qn_bite *bite, int32_t worker)
{
    qn_box bounds = qn_bite_bounds(b, bite, &segments->frame);
    qn_found met = {segments->found + (size_t)worker * (size_t)segments->count, QN_MIN(segments->count, FEW_CANDIDATES),
                    0};
    qn_status status = qn_bvh_overlap_box(segments->tree, &bounds, &met);
    if (status != QN_OK) {
        qn_frustum planes = planes_of(b, bite, &segments->frame);
        met.capacity = segments->count;
        status = qn_bvh_overlap_frustum(segments->tree, &planes, &met);
    }
    int32_t count = status == QN_OK ? met.count : 0;
    met.count = 0;
    for (int32_t i = 0; i < count; i++)
        if (is_in_bite(b, bite, &segments->list[met.items[i]]))
            met.items[met.count++] = met.items[i];
    return met;
}
