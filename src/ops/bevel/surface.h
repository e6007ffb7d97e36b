/* The shape of the new surface round a point: the sides of a fan, and the patch inside them. */
#pragma once

#include "ops/bevel/bevel.h"

/* A place on it. Offsets are from the source's point, per unit of width. */
typedef struct qn_spot {
    qn_vec3 offset, normal;
    qn_vec3 flat;   /* the place on the old surface that it stands for */
    int32_t corner; /* of the face that `flat` is on */
} qn_spot;

/* One side, ready to be walked. It is a circular arc when seen along its edge, and touches the lines from `control` to
 * both ends. */
typedef struct qn_side {
    qn_vec3 ends[2], control;
    qn_vec3 normals[2], middle_normal;
    int32_t corners[2];
    const float *arcs[2]; /* of the strips that end here; null for a straight side */
} qn_side;

QN_INLINE qn_vec3 qn_side_control(const qn_bevel *b, int32_t rail)
{
    const qn_rail *from = &b->rails[rail], *to = &b->rails[from->next];
    bool is_shared = to->next == rail;
    qn_vec3 middle = qn_bevel_mix(from->slide, 0.5F, to->slide, 0.5F);
    if (from->shape == QN_SIDE_STRAIGHT)
        return middle;
    if (is_shared && !from->is_free && !to->is_free)
        return (qn_vec3){0};
    if (from->kind != QN_SIDE_ARC)
        return middle;
    qn_vec3 way = qn_bevel_direction(b, from->owner);
    if (from->shape == QN_SIDE_SET_BACK && !is_shared)
        return qn_vec3_scale(way, QN_MAX(qn_vec3_dot(from->slide, way), qn_vec3_dot(to->slide, way)));
    if (is_shared)
        way = qn_bevel_unit(qn_vec3_sub(way, qn_bevel_direction(b, to->owner)));
    return qn_vec3_scale(way, qn_vec3_dot(middle, way));
}

QN_INLINE qn_side qn_side_from(const qn_bevel *b, int32_t rail)
{
    const qn_rail *from = &b->rails[rail], *to = &b->rails[from->next];
    qn_side side = {
        .ends = {from->slide, to->slide},
        .control = qn_side_control(b, rail),
        .corners = {from->kind == QN_SIDE_GAP ? from->corner : from->owner, from->owner},
    };
    if (from->kind == QN_SIDE_ARC) {
        side.corners[0] = b->links.next[b->links.twins[from->owner]];
        side.arcs[0] = side.arcs[1] = b->arcs + b->strips[from->owner];
    }
    if (to->next == rail && to->kind == QN_SIDE_ARC) {
        side.arcs[1] = b->arcs + b->strips[to->owner];
        side.arcs[0] = side.arcs[0] ? side.arcs[0] : side.arcs[1];
    }
    side.normals[0] = qn_bevel_normal(b, side.corners[0]);
    side.normals[1] = qn_bevel_normal(b, side.corners[1]);
    side.middle_normal = qn_bevel_unit(qn_vec3_add(side.normals[0], side.normals[1]));
    return side;
}

/* How far along the arc a step is. The square of this is the weight of the end that it is heading for. */
QN_INLINE float qn_side_progress(const qn_bevel *b, const qn_side *side, int32_t step)
{
    if (!side->arcs[0] || step == 0 || step == b->segments)
        return (float)step / (float)b->segments;
    size_t row = (size_t)(step - 1) * (size_t)b->strip_count;
    return (side->arcs[0][row] + side->arcs[1][row]) / 2;
}

/* `step` is from 0 to the count of segments. */
QN_INLINE qn_spot qn_side_spot(const qn_bevel *b, const qn_side *side, int32_t step)
{
    float back = qn_side_progress(b, side, b->segments - step), on = qn_side_progress(b, side, step);
    int32_t half = 2 * step > b->segments;
    float to_end = fabsf((float)(2 * step - b->segments)) / (float)b->segments;
    qn_vec3 ends = qn_bevel_mix(side->ends[0], back * back, side->ends[1], on * on);
    qn_vec3 normals = qn_bevel_mix(side->normals[0], back * back, side->normals[1], on * on);
    return (qn_spot){
        .offset = qn_bevel_mix(ends, 1, side->control, 1 - back * back - on * on),
        .normal = qn_bevel_mix(normals, 1, side->middle_normal, 2 * back * on),
        .flat = qn_bevel_mix(side->ends[half], to_end, side->control, 1 - to_end),
        .corner = side->corners[half],
    };
}

/* Over the border of a patch. */
typedef struct qn_border_sums {
    qn_vec3 offsets, normals;
    float heights, count;
} qn_border_sums;

QN_INLINE void qn_border_add(qn_border_sums *sums, qn_vec3 offset, qn_vec3 normal, float weight)
{
    sums->offsets = qn_bevel_mix(sums->offsets, 1, offset, weight);
    sums->normals = qn_bevel_mix(sums->normals, 1, normal, weight);
    sums->heights += qn_vec3_dot(offset, normal) * weight;
    sums->count += weight;
}

QN_INLINE void qn_border_add_ends(qn_border_sums *sums, const qn_side *side)
{
    qn_border_add(sums, side->ends[0], side->normals[0], 0.5F);
    qn_border_add(sums, side->ends[1], side->normals[1], 0.5F);
}

qn_spot qn_centre_within(const qn_border_sums *border, int32_t corner);

/* The patch is made of rings. Ring 0 is its border, each next one has two steps fewer to a side, and a ring with none
 * is the centre. */
qn_spot qn_patch_centre(const qn_bevel *b, const qn_bevel_fan *fan);
qn_spot qn_patch_spot(const qn_bevel *b, const qn_side *side, const qn_spot *centre, int32_t ring, int32_t step);

/* Of quads. What is left inside them is one face, or the centre. */
static inline int32_t qn_patch_rings(const qn_bevel *b, const qn_bevel_fan *fan)
{
    return fan->is_one_face ? 0 : b->segments / 2;
}

/* Of the rings from 1 up to `ring`. */
static inline int64_t qn_patch_points_outside(const qn_bevel *b, const qn_bevel_fan *fan, int32_t ring)
{
    return (int64_t)fan->count * (ring - 1) * (b->segments - ring);
}

/* That it adds to the result. */
static inline int64_t qn_fan_point_count(const qn_bevel *b, const qn_bevel_fan *fan)
{
    int32_t n = b->segments;
    int64_t count = fan->count == 2 ? n + 1 : (int64_t)fan->count * n;
    if (fan->count > 2 && !fan->is_one_face)
        count += qn_patch_points_outside(b, fan, (n + 1) / 2) + !(n % 2);
    for (int32_t i = 0; i < fan->count; i++)
        count -= b->rails[fan->first + i].is_pivot;
    return count;
}

bool qn_fan_has_concave_strip(const qn_bevel *b, const qn_bevel_fan *fan);

/* qn_bevel_judge_patches() for one. */
void qn_judge_patch(const qn_bevel *b, qn_bevel_fan *fan);

typedef struct qn_patch_place {
    int32_t ring, side, step;
} qn_patch_place;

/* The quad that goes inward from a place, for all but the last step of a side. */
static inline void qn_patch_quad(const qn_bevel *b, const qn_bevel_fan *fan, qn_patch_place at, qn_patch_place quad[4])
{
    int32_t side_before = (at.side > 0 ? at.side : fan->count) - 1;
    quad[0] = at;
    quad[1] = (qn_patch_place){at.ring, at.side, at.step + 1};
    quad[2] = (qn_patch_place){at.ring + 1, at.side, at.step};
    quad[3] = at.step > 0 ? (qn_patch_place){at.ring + 1, at.side, at.step - 1}
                          : (qn_patch_place){at.ring, side_before, b->segments - 2 * at.ring - 1};
}
