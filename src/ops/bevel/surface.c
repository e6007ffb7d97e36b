#include "ops/bevel/surface.h"

#include "geo/members.h"

#define LONG_SLIDE 2.1F    /* in widths: the mitre of a corner of under 57 degrees */
#define KNIFE_EDGE (-0.8F) /* the cosine of its turn */

qn_status qn_bevel_shape_arcs(qn_bevel *b)
{
    double n = b->segments, vertices = 4 * n * b->strip_count;
    for (int32_t i = 0; i < b->fan_count; i++)
        vertices += b->fans[i].count > 2 ? b->fans[i].count * n * n : 0;
    QN_TRY(qn_check_count(b->ctx, vertices, "vertices"));
    QN_SCRATCH(b->ctx, b->arcs, (size_t)b->rail_count * (size_t)(b->segments - 1));
    return qn_parallel_for(b->ctx, n > 1 ? b->strip_count : 0, QN_MAX(QN_GRAIN / b->segments, 1),
                           QN_PICK(b->ctx->def.simd, qn_bevel_divide_arcs), b);
}

/* From a circle's chord to the handle of the cubic that follows it from one end. */
static qn_vec3 handle(qn_vec3 chord, qn_vec3 normal)
{
    qn_vec3 tangent = qn_bevel_mix(chord, 1, normal, -qn_vec3_dot(chord, normal));
    float square = qn_vec3_dot(chord, chord);
    if (!(square > 0))
        return chord;
    float cosine = QN_MAX(sqrtf(qn_vec3_dot(tangent, tangent) / square), 0.5F);
    return qn_vec3_scale(tangent, 2 / (3 * cosine * (1 + cosine)));
}

/* On the curve that leaves and arrives square to the two normals. Between places on a sphere it stays on it. */
static qn_spot spot_between(const qn_spot *from, const qn_spot *to, float t)
{
    qn_vec3 chord = qn_vec3_sub(to->offset, from->offset);
    float s = 1 - t;
    qn_vec3 bulge = qn_bevel_mix(handle(chord, from->normal), 3 * s * s * t, handle(chord, to->normal), -3 * s * t * t);
    return (qn_spot){
        .offset = qn_vec3_add(from->offset, qn_bevel_mix(chord, t * t * (3 - 2 * t), bulge, 1)),
        .normal = qn_bevel_unit(qn_bevel_mix(from->normal, s, to->normal, t)),
        .flat = qn_bevel_mix(from->flat, s, to->flat, t),
        .corner = t > 0.5F ? to->corner : from->corner,
    };
}

qn_spot qn_patch_centre(const qn_bevel *b, const qn_bevel_fan *fan)
{
    qn_border_sums border = {0};
    for (int32_t rail = fan->first; rail < fan->first + fan->count; rail++) {
        qn_side side = qn_side_from(b, rail);
        qn_border_add_ends(&border, &side);
        for (int32_t step = 1; step < b->segments; step++)
            qn_border_add(&border, qn_side_place_at(b, &side, step), 1);
    }
    return qn_centre_within(&border, b->rails[fan->first].corner);
}

qn_spot qn_patch_spot(const qn_bevel *b, const qn_side *side, const qn_spot *centre, int32_t ring, int32_t step)
{
    int32_t steps = b->segments - 2 * ring;
    if (ring == 0)
        return qn_side_spot(b, side, step);
    if (steps == 0)
        return *centre;
    int64_t place = (int64_t)step * b->segments;
    qn_spot border = qn_side_spot(b, side, (int32_t)(place / steps));
    if (place % steps) {
        qn_spot next = qn_side_spot(b, side, (int32_t)(place / steps) + 1);
        border = spot_between(&border, &next, (float)(place % steps) / (float)steps);
    }
    qn_spot spot = spot_between(&border, centre, (float)(2 * ring) / (float)b->segments);
    spot.corner = border.corner;
    return spot;
}

static bool has_long_slide(const qn_rail *rail)
{
    return qn_vec3_dot(rail->slide, rail->slide) > LONG_SLIDE * LONG_SLIDE;
}

bool qn_fan_has_concave_strip(const qn_bevel *b, const qn_bevel_fan *fan)
{
    for (const qn_rail *rail = b->rails + fan->first; rail < b->rails + fan->first + fan->count; rail++)
        if (rail->kind == QN_SIDE_ARC && qn_bevel_bend(b, rail->owner) < -QN_BEVEL_LEAST_BEND)
            return true;
    return false;
}

/* Such as the corner of a box. */
static bool is_regular(const qn_bevel *b, const qn_bevel_fan *fan)
{
    const qn_rail *rails = b->rails + fan->first;
    for (const qn_rail *rail = rails; rail < rails + fan->count; rail++) {
        qn_vec3 next = b->rails[rail->next].slide;
        if (rail->kind != QN_SIDE_ARC || qn_vec3_dot(rail->slide, rail->slide) > 1.2F * qn_vec3_dot(next, next) ||
            qn_vec3_dot(rail->slide, next) < 0)
            return false;
    }
    return true;
}

static bool quad_faces_inward(const qn_bevel *b, const qn_bevel_fan *fan, const qn_spot *centre, qn_patch_place at)
{
    qn_patch_place quad[4];
    qn_vec3 corners[4], outward = {0};
    qn_patch_quad(b, fan, at, quad);
    for (int32_t i = 0; i < 4; i++) {
        qn_side side = qn_side_from(b, fan->first + quad[i].side);
        qn_spot spot = qn_patch_spot(b, &side, centre, quad[i].ring, quad[i].step);
        corners[i] = spot.offset;
        outward = qn_vec3_add(outward, spot.normal);
    }
    qn_vec3 area = qn_vec3_cross(qn_vec3_sub(corners[2], corners[0]), qn_vec3_sub(corners[3], corners[1]));
    return qn_vec3_dot(qn_dvec3_unit(qn_dvec3_of(area)), qn_bevel_unit(outward)) < 0.25F;
}

/* Whether a long, thin patch would rise clear of the convex corner that it is to round off. */
static bool would_stand_out(const qn_bevel *b, const qn_bevel_fan *fan, const qn_spot *centre)
{
    bool is_long = false, is_outside = false;
    for (const qn_rail *rail = b->rails + fan->first; rail < b->rails + fan->first + fan->count; rail++) {
        is_long |= has_long_slide(rail);
        is_outside |= qn_vec3_dot(centre->offset, qn_bevel_normal(b, rail->corner)) > 0.1F;
    }
    return is_long && is_outside && !qn_fan_has_concave_strip(b, fan);
}

static bool would_fold(const qn_bevel *b, const qn_bevel_fan *fan)
{
    qn_spot centre = qn_patch_centre(b, fan);
    if (would_stand_out(b, fan, &centre))
        return true;
    for (qn_patch_place at = {0}; at.ring < b->segments / 2; at.ring++)
        for (at.side = 0; at.side < fan->count; at.side++)
            for (at.step = 0; at.step < b->segments - 2 * at.ring - 1; at.step++)
                if (quad_faces_inward(b, fan, &centre, at))
                    return true;
    return false;
}

void qn_judge_patch(const qn_bevel *b, qn_bevel_fan *fan)
{
    fan->is_one_face = fan->count > 2 && (b->segments == 1 || (!is_regular(b, fan) && would_fold(b, fan)));
}

/* Whether the faces round it could cross with nothing else near. */
static bool is_odd(const qn_bevel *b, const qn_bevel_fan *fan)
{
    bool odd = fan->strains_faces || (fan->is_one_face && b->segments > 1);
    for (const qn_rail *rail = b->rails + fan->first; rail < b->rails + fan->first + fan->count; rail++)
        odd |= rail->kind == QN_SIDE_CUT || has_long_slide(rail) ||
               (rail->kind == QN_SIDE_ARC && qn_bevel_flatness(b, rail->owner) < KNIFE_EDGE);
    return odd;
}

static void judge_patches(void *user, qn_chunk chunk)
{
    const qn_bevel *b = user;
    for (qn_bevel_fan *fan = b->fans + chunk.begin; fan < b->fans + chunk.end; fan++) {
        qn_judge_patch(b, fan);
        if (is_odd(b, fan))
            qn_mark(b->crowded, qn_fan_point(b, fan), 1);
    }
}

qn_status qn_bevel_judge_patches(qn_bevel *b)
{
    QN_SCRATCH_ZEROS(b->ctx, b->crowded, b->topology->point_count);
    return qn_parallel_for(b->ctx, b->fan_count, QN_MAX(QN_GRAIN / 4 / b->segments / b->segments, 1), judge_patches, b);
}
