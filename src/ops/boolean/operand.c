#include "ops/boolean/operand.h"

#include "ops/boolean/nudge.h"
#include "quoin/query.h"

#include <float.h>

qn_status qn_open_operand(qn_context *ctx, const qn_snapshot *geo, qn_operand *operand)
{
    const qn_bvh *tree;
    QN_TRY(qn_snapshot_bvh(ctx, geo, &tree));
    *operand = (qn_operand){geo, geo->topology, qn_positions(geo), *tree, tree->item_prims};
    operand->tree.item_prims = NULL;
    return QN_OK;
}

static float clamp(float value, const qn_box *box, int32_t axis)
{
    return value < box->min[axis] ? box->min[axis] : value > box->max[axis] ? box->max[axis] : value;
}

qn_vec3 qn_clamp_to_corners(qn_vec3 p, const qn_vec3 at[3])
{
    const qn_box box = qn_box_of_corners(at);
    return (qn_vec3){clamp(p.x, &box, 0), clamp(p.y, &box, 1), clamp(p.z, &box, 2)};
}

qn_ray qn_ray_ahead(qn_vec3 place, float length)
{
    length = 1.01F * length + FLT_MIN; /* a ray of length 0 has no end */
    return (qn_ray){{place.x, place.y, place.z}, {1}, isfinite(length) ? length : 0};
}

/* The side of an edge that the ray passes on, as seen along it. */
static int32_t ray_side(qn_vec3 from, qn_vec3 to, qn_vec3 place, int32_t axis, int32_t nudge)
{
    int32_t side = qn_turn_along(from, to, place, axis);
    if (side != 0)
        return side;
    const qn_point2 a = qn_seen_along(from, axis), b = qn_seen_along(to, axis);
    int32_t by_x = (a.y > b.y) - (a.y < b.y), by_y = (b.x > a.x) - (b.x < a.x);
    /* The nudge is larger on the lower axis, which is the second of the two only when seen along Y. */
    return nudge * (by_x == 0 || (axis == 1 && by_y != 0) ? by_y : by_x);
}

int32_t qn_winding_share(const qn_operand *operand, int32_t triangle, qn_vec3 place, int32_t axis, int32_t nudge)
{
    const qn_triangle t = qn_triangle_of(operand, triangle);
    int32_t facing = ray_side(t.at[0], t.at[1], place, axis, nudge);
    if (ray_side(t.at[1], t.at[2], place, axis, nudge) != facing ||
        ray_side(t.at[2], t.at[0], place, axis, nudge) != facing)
        return 0;
    int32_t side = qn_orient3d(t.at[0], t.at[1], t.at[2], place);
    return (side ? side : nudge * qn_facing_of(t.at).sign) == -facing ? facing : 0;
}

qn_status qn_sound_shells(qn_context *ctx, const qn_operand *operand, const int32_t *of_prim, const qn_box *boxes,
                          qn_sounding *soundings, int32_t count)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_ray *rays;
    QN_SCRATCH(ctx, rays, count);
    for (int32_t i = 0; i < count; i++) {
        qn_vec3 p = soundings[i].place;
        rays[i] = qn_ray_ahead(p, fabsf(boxes[soundings[i].shell].max[0] - p.x));
    }
    QN_OWNED qn_lists *ahead = NULL;
    QN_TRY(qn_bvh_ray_candidates_many(ctx, &operand->tree, rays, count, &ahead));
    const int32_t *triangles = ahead->items;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t k = ahead->offsets[i]; k < ahead->offsets[i + 1]; k++)
            if (of_prim[operand->prims[triangles[k]]] == soundings[i].shell)
                soundings[i].winding += qn_winding_share(operand, triangles[k], soundings[i].place, 0, 1);
        QN_TRY(qn_check_budget(ctx));
    }
    return QN_OK;
}
