#include "ops/bevel/hollows.h"

#include "ops/bevel/surface.h"

/* That stand for a round strip or a patch, however many segments it has. */
enum { MOST_STEPS = 4, MOST_SPOTS = 12 };

/* Its ends come as offsets from their points, per unit of width. */
static qn_status add_hollow(const qn_bevel *b, qn_segments *hollows, qn_segment hollow)
{
    for (int32_t end = 0; end < 2; end++)
        hollow.ends[end] =
            qn_bevel_mix(b->positions[hollow.points[end]], 1, hollow.ends[end], b->widths[hollow.points[end]]);
    return qn_add_segment(b->ctx, hollows, hollow);
}

static qn_vec3 slide_of(const qn_bevel *b, int32_t rail)
{
    return rail < 0 ? (qn_vec3){0} : b->rails[rail].slide;
}

static qn_status add_edge(const qn_bevel *b, qn_segments *hollows, int32_t edge)
{
    int32_t next = b->links.next[edge], from = b->links.points[edge], to = b->links.points[next];
    if (!b->is_bevelled[edge])
        return add_hollow(
            b, hollows,
            (qn_segment){{slide_of(b, b->first_rail[edge]), slide_of(b, qn_last_rail(b, next))}, {from, to}});
    qn_side here = qn_side_from(b, qn_strip_rail(b, edge)),
            there = qn_side_from(b, qn_strip_rail(b, b->links.twins[edge]));
    for (int32_t i = 0, n = b->segments, steps = QN_MIN(n, MOST_STEPS); i <= steps; i++) {
        int32_t step = i * n / steps;
        QN_TRY(add_hollow(
            b, hollows,
            (qn_segment){{qn_side_spot(b, &here, step).offset, qn_side_spot(b, &there, n - step).offset}, {from, to}}));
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
static qn_status add_patch(const qn_bevel *b, qn_segments *hollows, const qn_bevel_fan *fan)
{
    int32_t point = qn_fan_point(b, fan), n = b->segments;
    int64_t all = (int64_t)fan->count * n, some = QN_MIN(all, MOST_SPOTS);
    qn_vec3 spots[MOST_SPOTS], centre = qn_patch_centre(b, fan).offset;
    for (int32_t i = 0; i < some; i++) {
        qn_side side = qn_side_from(b, fan->first + (int32_t)(i * all / some / n));
        spots[i] = qn_side_spot(b, &side, (int32_t)(i * all / some % n)).offset;
        for (int32_t k = 0; k < (fan->is_one_face ? i : 1); k++)
            QN_TRY(
                add_hollow(b, hollows, (qn_segment){{spots[i], fan->is_one_face ? spots[k] : centre}, {point, point}}));
    }
    return QN_OK;
}

qn_status qn_find_hollows(const qn_bevel *b, qn_segments *hollows)
{
    for (int32_t edge = 0; edge < b->topology->vertex_count; edge++) {
        int32_t twin = b->links.twins[edge];
        if (twin > edge && b->crowded[b->links.points[edge]] | b->crowded[b->links.points[twin]] &&
            qn_bevel_bend(b, edge) < -QN_BEVEL_LEAST_BEND)
            QN_TRY(add_edge(b, hollows, edge));
    }
    for (const qn_bevel_fan *fan = b->fans; fan < b->fans + b->fan_count; fan++)
        if (fan->count > 2 && b->crowded[qn_fan_point(b, fan)] && is_concave_fan(b, fan))
            QN_TRY(add_patch(b, hollows, fan));
    return qn_check_budget(b->ctx);
}
