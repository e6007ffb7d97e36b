/* The shape of the new surface round a point: the sides of a fan, and the patch inside them. */
#pragma once

#include "base/simd.h"
#include "ops/bevel/bevel.h"

/* Sides are walked with X, Y and Z in the lanes of one vector, and zero in the last. */
QN_INLINE qn_f4 qn_lanes_of(qn_vec3 v)
{
    return (qn_f4){v.x, v.y, v.z, 0};
}

QN_INLINE qn_vec3 qn_vec3_of_lanes(qn_f4 v)
{
    return (qn_vec3){v[0], v[1], v[2]};
}

QN_INLINE float qn_lanes_dot(qn_f4 a, qn_f4 b)
{
    qn_f4 products = a * b;
    return products[0] + products[1] + products[2];
}

/* A place on it. Offsets are from the source's point, per unit of width. */
typedef struct qn_spot {
    qn_vec3 offset, normal;
    qn_vec3 flat;   /* the place on the old surface that it stands for */
    int32_t corner; /* of the face that `flat` is on */
} qn_spot;

/* One side, ready to be walked. It is a circular arc when seen along its edge, and touches the lines from `control` to
 * both ends. */
typedef struct qn_side {
    qn_f4 ends[2], control;
    qn_f4 normals[2], middle_normal;
    int32_t corners[2];
    const float *arcs[2]; /* of the strips that end here; null for a straight side */
} qn_side;

QN_INLINE qn_f4 qn_side_control(const qn_bevel *b, int32_t rail)
{
    const qn_rail *from = &b->rails[rail], *to = &b->rails[from->next];
    bool is_shared = to->next == rail;
    qn_f4 start = qn_lanes_of(from->slide), end = qn_lanes_of(to->slide), middle = start * 0.5F + end * 0.5F;
    if (from->shape == QN_SIDE_STRAIGHT)
        return middle;
    if (is_shared && !from->is_free && !to->is_free)
        return (qn_f4){0};
    if (from->kind != QN_SIDE_ARC)
        return middle;
    qn_f4 way = qn_lanes_of(qn_bevel_direction(b, from->owner));
    if (is_shared)
        way = qn_lanes_of(qn_bevel_unit(qn_vec3_sub(qn_vec3_of_lanes(way), qn_bevel_direction(b, to->owner))));
    else if (from->shape == QN_SIDE_SET_BACK)
        return way * QN_MAX(qn_lanes_dot(start, way), qn_lanes_dot(end, way));
    return way * qn_lanes_dot(middle, way);
}

QN_INLINE void qn_side_set_normals(qn_side *side, qn_vec3 first, qn_vec3 last)
{
    side->normals[0] = qn_lanes_of(first);
    side->normals[1] = qn_lanes_of(last);
    qn_f4 sum = side->normals[0] + side->normals[1];
    side->middle_normal = sum * qn_bevel_unit_scale(qn_lanes_dot(sum, sum));
}

QN_INLINE qn_side qn_side_from(const qn_bevel *b, int32_t rail)
{
    const qn_rail *from = &b->rails[rail], *to = &b->rails[from->next];
    qn_side side = {
        .ends = {qn_lanes_of(from->slide), qn_lanes_of(to->slide)},
        .control = qn_side_control(b, rail),
        .corners = {from->kind == QN_SIDE_GAP ? from->corner : from->owner, from->owner},
    };
    if (from->kind == QN_SIDE_ARC) {
        side.corners[0] = b->links.next[b->links.twins[from->owner]];
        side.arcs[0] = side.arcs[1] = qn_rail_arc(b, rail);
    }
    if (to->next == rail && to->kind == QN_SIDE_ARC) {
        side.arcs[1] = qn_rail_arc(b, from->next);
        side.arcs[0] = side.arcs[0] ? side.arcs[0] : side.arcs[1];
    }
    qn_side_set_normals(&side, qn_bevel_normal(b, side.corners[0]), qn_bevel_normal(b, side.corners[1]));
    return side;
}

/* How far along the arc a step is. The square of this is the weight of the end that it is heading for. */
QN_INLINE float qn_side_progress(const qn_bevel *b, const qn_side *side, int32_t step)
{
    if (!side->arcs[0] || step == 0 || step == b->segments)
        return (float)step / (float)b->segments;
    return (side->arcs[0][step - 1] + side->arcs[1][step - 1]) / 2;
}

typedef struct qn_side_place {
    qn_f4 offset, normal;
} qn_side_place;

/* `step` is from 0 to the count of segments. */
QN_INLINE qn_side_place qn_side_place_at(const qn_bevel *b, const qn_side *side, int32_t step)
{
    float back = qn_side_progress(b, side, b->segments - step), on = qn_side_progress(b, side, step);
    return (qn_side_place){
        side->ends[0] * (back * back) + side->ends[1] * (on * on) + side->control * (1 - back * back - on * on),
        side->normals[0] * (back * back) + side->normals[1] * (on * on) + side->middle_normal * (2 * back * on)};
}

QN_INLINE qn_spot qn_side_spot(const qn_bevel *b, const qn_side *side, int32_t step)
{
    qn_side_place place = qn_side_place_at(b, side, step);
    bool is_late = 2 * step > b->segments;
    float to_end = fabsf((float)(2 * step - b->segments)) / (float)b->segments;
    return (qn_spot){
        .offset = qn_vec3_of_lanes(place.offset),
        .normal = qn_vec3_of_lanes(place.normal),
        .flat = qn_vec3_of_lanes((is_late ? side->ends[1] : side->ends[0]) * to_end + side->control * (1 - to_end)),
        .corner = is_late ? side->corners[1] : side->corners[0],
    };
}

/* Over the border of a patch. */
typedef struct qn_border_sums {
    qn_f4 offsets, normals;
    float heights, count;
} qn_border_sums;

QN_INLINE void qn_border_add(qn_border_sums *sums, qn_side_place place, float weight)
{
    sums->offsets += place.offset * weight;
    sums->normals += place.normal * weight;
    sums->heights += qn_lanes_dot(place.offset, place.normal) * weight;
    sums->count += weight;
}

QN_INLINE void qn_border_add_ends(qn_border_sums *sums, const qn_side *side)
{
    qn_border_add(sums, (qn_side_place){side->ends[0], side->normals[0]}, 0.5F);
    qn_border_add(sums, (qn_side_place){side->ends[1], side->normals[1]}, 0.5F);
}

/* Rises from the middle of the border until the curves to it are, on average, circles. */
QN_INLINE qn_spot qn_centre_within(const qn_border_sums *border, int32_t corner)
{
    float share = 1 / border->count;
    qn_f4 middle = border->offsets * share, lean = border->normals * share;
    qn_f4 normal = lean * qn_bevel_unit_scale(qn_lanes_dot(lean, lean));
    float rise = (border->heights * share - qn_lanes_dot(middle, lean)) / (1 + qn_lanes_dot(normal, lean));
    return (qn_spot){.offset = qn_vec3_of_lanes(middle + normal * rise),
                     .normal = qn_vec3_of_lanes(normal),
                     .flat = qn_vec3_of_lanes(middle - normal * qn_lanes_dot(middle, normal)),
                     .corner = corner};
}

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
    for (int32_t i = 0; i < fan->count && b->has_cuts; i++)
        count -= b->rails[fan->first + i].is_pivot;
    return count;
}

/* The number within the fan of the rail that is the source's point, or -1. */
static inline int32_t qn_fan_pivot(const qn_bevel *b, const qn_bevel_fan *fan)
{
    int32_t i = fan->count - 1;
    while (i >= 0 && !b->rails[fan->first + i].is_pivot)
        i--;
    return i;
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
