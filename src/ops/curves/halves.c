/* Each half is one primitive, which runs along the axis wherever the curve was on the other side. That stretch leaves
 * no faces. */
#include "ops/curves/halves.h"

#include "base/map.h"
#include "base/random.h"
#include "base/sort.h"
#include "geo/emit.h"

typedef struct halving {
    const qn_curves *curves;
    qn_lathe_axis axis;
    double *offsets;    /* per knot, from the axis and signed by its side */
    uint8_t *sides;     /* per primitive, those that stay; 0 if it is not cut */
    int32_t *owners;    /* per edge that crosses, the first edge between the same two points; or else -1 */
    int32_t *crossings; /* per owner, its new point */
} halving;

static double height_of(const halving *h, int32_t knot)
{
    return qn_height_on_axis(&h->axis, h->curves->knots[knot].position);
}

static bool crosses(const halving *h, int32_t edge)
{
    return h->offsets[edge] * h->offsets[edge + 1] < 0;
}

static double crossing_share(const halving *h, int32_t edge)
{
    return h->offsets[edge] / (h->offsets[edge] - h->offsets[edge + 1]);
}

static double crossing_height(const halving *h, int32_t edge)
{
    return height_of(h, edge) + crossing_share(h, edge) * (height_of(h, edge + 1) - height_of(h, edge));
}

typedef struct extent {
    double radius, low, high;
} extent;

static extent extended(extent e, double radius, double height)
{
    return (extent){fmax(e.radius, radius), fmin(e.low, height), fmax(e.high, height)};
}

static extent extent_of(const halving *h, qn_curve curve, double sign)
{
    extent e = {0, INFINITY, -INFINITY};
    for (int32_t k = curve.first; k <= curve.last; k++) {
        if (sign * h->offsets[k] >= 0)
            e = extended(e, sign * h->offsets[k], height_of(h, k));
        if (k < curve.last && crosses(h, k))
            e = extended(e, 0, crossing_height(h, k));
    }
    return e;
}

/* Between the halves and the axis: how much more the near one encloses than the far one. */
static double imbalance_of(const halving *h, qn_curve curve)
{
    double areas[2] = {0};
    for (int32_t k = curve.first; k < curve.last; k++) {
        double from = h->offsets[k], to = h->offsets[k + 1], rise = height_of(h, k + 1) - height_of(h, k);
        double share = crosses(h, k) ? crossing_share(h, k) : 1;
        areas[from < 0] += from / 2 * share * rise;
        areas[to < 0] += to / 2 * (crosses(h, k) ? 1 - share : 1) * rise;
    }
    return fabs(areas[0]) - fabs(areas[1]);
}

static bool holds(extent outer, extent inner)
{
    double slack = QN_LIKENESS * (outer.radius + outer.high - outer.low);
    return inner.radius <= outer.radius + slack && inner.low >= outer.low - slack && inner.high <= outer.high + slack;
}

/* A half of a surface goes if it would only repeat the other. Those of solids are united later. */
static uint8_t choose_sides(const halving *h, qn_curve curve)
{
    extent near_half = extent_of(h, curve, 1), far_half = extent_of(h, curve, -1);
    if (near_half.radius == 0 || far_half.radius == 0)
        return 0;
    bool holds_far = holds(near_half, far_half), holds_near = holds(far_half, near_half);
    bool is_level =
        fmax(near_half.high, far_half.high) - fmin(near_half.low, far_half.low) <= QN_FLATNESS * curve.length;
    bool are_alike = !curve.loops && holds_far && holds_near &&
                     fabs(imbalance_of(h, curve)) <= QN_LIKENESS * near_half.radius * (near_half.high - near_half.low);
    bool one_is_enough = is_level ? holds_far || holds_near : are_alike;
    return !h->axis.sides_meet || !one_is_enough ? QN_BOTH_SIDES : holds_far ? QN_NEAR_SIDE : QN_FAR_SIDE;
}

static qn_status find_owners(qn_context *ctx, halving *h)
{
    const qn_curves *curves = h->curves;
    QN_SCRATCH(ctx, h->owners, curves->knot_count);
    QN_SCRATCH(ctx, h->crossings, curves->knot_count);
    qn_map firsts = {0};
    QN_TRY(qn_map_reserve(ctx, &firsts, curves->knot_count));
    for (int32_t k = 0; k < curves->knot_count; k++) {
        const qn_knot *knot = &curves->knots[k];
        h->owners[k] = -1;
        if (!h->sides[knot->prim] || k == qn_curve_of(curves, knot->prim).last || !crosses(h, k))
            continue;
        uint64_t ends = qn_pack_key(QN_MIN(knot[0].point, knot[1].point), QN_MAX(knot[0].point, knot[1].point));
        qn_map_entry *entry = qn_map_put(&firsts, qn_mix64(ends) | 1);
        entry->number = entry->number ? entry->number : k + 1;
        h->owners[k] = (int32_t)entry->number - 1;
    }
    qn_release(firsts.entries);
    return QN_OK;
}

static bool is_on(const halving *h, int32_t knot, uint8_t sides)
{
    return h->offsets[knot] == 0 || (sides & (h->offsets[knot] > 0 ? QN_NEAR_SIDE : QN_FAR_SIDE));
}

static qn_status find_kept_points(qn_context *ctx, const halving *h, const uint8_t **points)
{
    const qn_curves *curves = h->curves;
    uint8_t *cut;
    QN_SCRATCH(ctx, cut, curves->prim_count);
    for (int32_t prim = 0; prim < curves->prim_count; prim++)
        cut[prim] = h->sides[prim] != 0;
    QN_TRY(qn_points_outside(ctx, curves->geo, cut, points));
    for (int32_t k = 0; k < curves->knot_count; k++)
        if (h->sides[curves->knots[k].prim] && is_on(h, k, h->sides[curves->knots[k].prim]))
            ((uint8_t *)*points)[curves->knots[k].point] = 1;
    return QN_OK;
}

static void emit_crossing(void *user, int32_t edge, qn_emitter *out)
{
    const halving *h = user;
    if (h->owners[edge] != edge)
        return;
    const qn_knot *ends = &h->curves->knots[edge];
    float share = (float)crossing_share(h, edge);
    qn_dvec3 position = qn_dvec3_add_scaled(h->axis.origin, h->axis.direction, crossing_height(h, edge));
    h->crossings[edge] = qn_emit_point(out, qn_vec3_of(position), QN_BETWEEN(ends[0].point, ends[1].point, share));
}

static void emit_half(const halving *h, int32_t prim, uint8_t side, qn_emitter *out)
{
    qn_curve curve = qn_curve_of(h->curves, prim);
    for (int32_t k = curve.first; k < curve.last + !curve.loops; k++) {
        const qn_knot *knot = &h->curves->knots[k];
        if (is_on(h, k, side))
            qn_emit_vertex(out, qn_kept_point(out, knot->point), QN_FROM(knot->vertex));
        if (h->owners[k] >= 0) {
            float share = (float)crossing_share(h, k);
            qn_emit_vertex(out, h->crossings[h->owners[k]], QN_BETWEEN(knot[0].vertex, knot[1].vertex, share));
        }
    }
    qn_emit_prim(out, prim, curve.loops ? 0 : QN_OPEN);
}

static void emit_halves(void *user, int32_t prim, qn_emitter *out)
{
    const halving *h = user;
    if (!h->sides[prim])
        qn_emit_unchanged(out, prim);
    if (h->sides[prim] & QN_NEAR_SIDE)
        emit_half(h, prim, QN_NEAR_SIDE, out);
    if (h->sides[prim] & QN_FAR_SIDE)
        emit_half(h, prim, QN_FAR_SIDE, out);
}

qn_status qn_halve_at_axis(qn_context *ctx, const qn_lathe_axis *axis, qn_curves *curves, qn_snapshot **geo)
{
    halving h = {.curves = curves, .axis = *axis};
    bool cuts_any = false;
    QN_SCRATCH(ctx, h.offsets, curves->knot_count);
    QN_SCRATCH_ZEROS(ctx, h.sides, curves->prim_count);
    for (int32_t prim = 0; prim < curves->prim_count; prim++)
        if (qn_curve_edges(curves, prim) > 0 &&
            qn_lay_by_axis(axis, curves, qn_curve_of(curves, prim), h.offsets, &(qn_dvec3){0})) {
            h.sides[prim] = choose_sides(&h, qn_curve_of(curves, prim));
            cuts_any |= h.sides[prim] != 0;
        }
    if (!cuts_any)
        return QN_OK;

    qn_emission emission = {
        .source = curves->geo,
        .job = &h,
        .stages = {{emit_crossing, curves->knot_count, 0}, {emit_halves, curves->prim_count, curves->grain}}};
    QN_TRY(find_owners(ctx, &h));
    QN_TRY(find_kept_points(ctx, &h, &emission.kept_points));
    QN_TRY(qn_emit_geometry(ctx, &emission, geo));

    uint8_t *chosen;
    QN_SCRATCH(ctx, chosen, (*geo)->topology->prim_count);
    for (int32_t prim = 0, next = 0; prim < curves->prim_count; prim++)
        for (int32_t i = 0; i <= (h.sides[prim] == QN_BOTH_SIDES); i++)
            chosen[next++] = curves->chosen[prim];
    return qn_read_curves(ctx, *geo, chosen, QN_DROP_REPEATS, curves);
}
