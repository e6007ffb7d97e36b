/* Solids whose heights overlap form a stack, and each stack is settled by itself. Sides that miss each other stay. If
 * one adds nothing it goes, and the other keeps its primitives. Otherwise the tessellator finds the outline of both. */
#include "ops/curves/unite.h"

#include "base/sort.h"
#include "geo/emit.h"
#include "ops/curves/outlines.h"
#include "ops/curves/turning.h"
#include "quoin/tess.h"

/* How thick what one side adds may be, as parts of a stack's size: from rounding alone, and where the sides are alike.
 */
#define ROUNDING 1e-6
#define SLIVER (QN_LIKENESS / 4)

/* A corner of a united outline, some way from one knot to another. */
typedef struct corner {
    int32_t from, to;
    float share;
    int32_t plane; /* a primitive in whose plane it goes */
    bool ends_outline;
} corner;

typedef struct uniting {
    const qn_curves *curves;
    qn_lathe_axis axis;
    qn_outlines outlines; /* as radius and height */
    uint8_t *sides;       /* per primitive */
    double *areas;        /* per primitive; positive if it runs counter-clockwise */
    qn_dvec3 *near_ways;  /* per primitive: the unit vector from the axis to the near side of its plane */
    uint8_t *goes;        /* per primitive */
    corner *corners;      /* a block */
    int32_t corner_count;
} uniting;

typedef struct stack {
    const int32_t *prims;
    int32_t count, knot_count;
    uint8_t sides; /* on which it has any */
    float low, high, radius;
    int32_t *knots; /* per point that the tessellator was last given */
} stack;

/* What one side has and the other lacks. */
typedef struct excess {
    double area, thickness; /* the second is that of its thickest piece */
} excess;

/* Positive if it runs counter-clockwise. `order` is null for the points' own. */
static double area_within(const qn_uv *points, const int32_t *order, int32_t count, double *perimeter)
{
    double area = 0;
    *perimeter = 0;
    for (int32_t i = 0, before = count - 1; i < count; before = i++) {
        qn_uv a = points[order ? order[before] : before], b = points[order ? order[i] : i];
        area += ((double)a.u + b.u) / 2 * ((double)b.v - a.v);
        *perimeter += qn_dvec3_length((qn_dvec3){(double)b.u - a.u, (double)b.v - a.v, 0});
    }
    return area;
}

/* Returns the side that it is on, or 0 if it is no solid. */
static uint8_t lay_solid(const uniting *u, int32_t prim, double *offsets)
{
    qn_curve curve = qn_curve_of(u->curves, prim);
    if (!qn_lay_by_axis(&u->axis, u->curves, curve, offsets, &u->near_ways[prim]) ||
        (!curve.loops && (offsets[curve.first] != 0 || offsets[curve.last] != 0)))
        return 0;
    qn_uv *flat = u->outlines.flat;
    for (int32_t k = curve.first; k <= curve.last; k++) {
        flat[k] = (qn_uv){(float)fabs(offsets[k]), (float)qn_height_on_axis(&u->axis, u->curves->knots[k].position)};
        u->sides[prim] |= offsets[k] < 0 ? QN_FAR_SIDE : offsets[k] > 0 ? QN_NEAR_SIDE : 0;
    }
    double area = u->areas[prim] = area_within(flat + curve.first, NULL, curve.last - curve.first + 1, &(double){0});
    u->outlines.all[prim] = (qn_outline){.plane = {u->sides[prim], 0, 0}, .encloses = area != 0};
    return u->sides[prim];
}

static qn_status lay_solids(qn_context *ctx, uniting *u, uint8_t *sides)
{
    const qn_curves *curves = u->curves;
    double *offsets;
    QN_SCRATCH(ctx, offsets, curves->knot_count);
    QN_SCRATCH(ctx, u->areas, curves->prim_count);
    QN_SCRATCH(ctx, u->near_ways, curves->prim_count);
    QN_SCRATCH_ZEROS(ctx, u->sides, curves->prim_count);
    QN_TRY(qn_alloc_outlines(ctx, curves, &u->outlines));
    for (int32_t prim = 0; prim < curves->prim_count; prim++)
        if (qn_curve_edges(curves, prim) > 0)
            *sides |= lay_solid(u, prim, offsets);
    return QN_OK;
}

/* The boundary of what a stack covers, less what its side `taken` does, if that is not 0. */
static qn_status trace(qn_context *ctx, const uniting *u, const stack *s, uint8_t taken, qn_tessellation **boundary)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_uv *points;
    int32_t *offsets;
    QN_SCRATCH(ctx, points, s->knot_count);
    QN_SCRATCH(ctx, offsets, s->count + 1);
    int32_t end = offsets[0] = 0;
    for (int32_t i = 0; i < s->count; i++) {
        int32_t prim = s->prims[i];
        qn_curve curve = qn_curve_of(u->curves, prim);
        bool backwards = (u->areas[prim] < 0) ^ u->outlines.all[prim].is_hole ^ (u->sides[prim] == taken);
        for (int32_t k = 0; k < curve.last - curve.first + !curve.loops; k++, end++) {
            s->knots[end] = backwards ? curve.last - k : curve.first + k;
            points[end] = u->outlines.flat[s->knots[end]];
        }
        offsets[i + 1] = end;
    }
    const qn_tess_def def = {.rule = QN_WINDING_POSITIVE, .output = QN_TESS_BOUNDARY, .normal = {0, 0, 1}};
    return qn_tessellate(ctx, &(qn_contours){&points->u, offsets, s->count, 2}, &def, boundary);
}

static qn_status measure_excess(qn_context *ctx, const uniting *u, const stack *s, uint8_t over_side, excess *found)
{
    QN_OWNED qn_tessellation *rest = NULL;
    QN_TRY(trace(ctx, u, s, over_side, &rest));
    *found = (excess){0};
    for (const int32_t *offset = rest->offsets; offset < rest->offsets + rest->polygon_count; offset++) {
        double perimeter;
        double area =
            area_within((const qn_uv *)rest->points, rest->corners + offset[0], offset[1] - offset[0], &perimeter);
        *found = (excess){found->area + area, fmax(found->thickness, 2 * area / perimeter)};
    }
    return QN_OK;
}

static double area_on(const uniting *u, const stack *s, uint8_t sides)
{
    double area = 0;
    for (const int32_t *prim = s->prims; prim < s->prims + s->count; prim++)
        if (u->sides[*prim] & sides)
            area += u->outlines.all[*prim].is_hole ? -fabs(u->areas[*prim]) : fabs(u->areas[*prim]);
    return area;
}

/* *kept gets the sides that stay as they are: both, one that stands for both, or none. */
static qn_status choose_kept(qn_context *ctx, const uniting *u, const stack *s, uint8_t *kept)
{
    double size = (double)s->radius + s->high - s->low;
    excess over_near, over_far;
    QN_TRY(measure_excess(ctx, u, s, QN_NEAR_SIDE, &over_near));
    bool are_apart = fabs(over_near.area - area_on(u, s, QN_FAR_SIDE)) <= ROUNDING * over_near.area;
    *kept = are_apart ? QN_BOTH_SIDES : QN_NEAR_SIDE;
    if (are_apart || over_near.thickness <= ROUNDING * size)
        return QN_OK;
    QN_TRY(measure_excess(ctx, u, s, QN_FAR_SIDE, &over_far));
    bool are_alike = fmax(over_near.thickness, over_far.thickness) <= SLIVER * size &&
                     over_near.area + over_far.area <= QN_LIKENESS * area_on(u, s, QN_BOTH_SIDES);
    *kept = over_far.thickness <= ROUNDING * size ? QN_FAR_SIDE : are_alike ? QN_NEAR_SIDE : 0;
    return QN_OK;
}

/* A crossing lies on the first of its edges. */
static corner corner_at(const stack *s, const qn_tessellation *boundary, int32_t point)
{
    int32_t first = boundary->source_offsets[point], last = QN_MIN(first + 1, boundary->source_offsets[point + 1] - 1);
    float sum = boundary->weights[first] + boundary->weights[last];
    return (corner){.from = s->knots[boundary->sources[first]],
                    .to = s->knots[boundary->sources[last]],
                    .share = last > first && sum > 0 ? boundary->weights[last] / sum : 0,
                    .plane = s->prims[0]};
}

static qn_status add_outlines(qn_context *ctx, uniting *u, const stack *s)
{
    QN_OWNED qn_tessellation *boundary = NULL;
    QN_TRY(trace(ctx, u, s, 0, &boundary));
    QN_RESERVE(ctx, u->corners, (int64_t)u->corner_count + boundary->offsets[boundary->polygon_count]);
    const qn_uv *points = (const qn_uv *)boundary->points;
    for (int32_t loop = 0; loop < boundary->polygon_count; loop++) {
        const int32_t *ring = boundary->corners + boundary->offsets[loop];
        int32_t size = boundary->offsets[loop + 1] - boundary->offsets[loop];
        for (int32_t i = 0; i < size;
             i++) /* one in the middle of a stretch along the axis would be left with no faces */
            if (points[ring[(i + size - 1) % size]].u > 0 || points[ring[i]].u > 0 ||
                points[ring[(i + 1) % size]].u > 0)
                u->corners[u->corner_count++] = corner_at(s, boundary, ring[i]);
        u->corners[u->corner_count - 1].ends_outline = true;
    }
    return QN_OK;
}

static qn_status settle(qn_context *ctx, uniting *u, stack *s)
{
    if (s->sides != QN_BOTH_SIDES)
        return QN_OK;
    QN_SCRATCH_SCOPE(ctx);
    uint8_t kept;
    QN_SCRATCH(ctx, s->knots, s->knot_count);
    QN_TRY(choose_kept(ctx, u, s, &kept));
    for (int32_t i = 0; i < s->count; i++)
        u->goes[s->prims[i]] = !(u->sides[s->prims[i]] & kept);
    return kept ? QN_OK : add_outlines(ctx, u, s);
}

static qn_status settle_stacks(qn_context *ctx, uniting *u)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_outline *all = u->outlines.all;
    uint64_t *keys, *spare;
    int32_t *prims, count = 0;
    QN_SCRATCH(ctx, keys, u->curves->prim_count);
    QN_SCRATCH(ctx, spare, u->curves->prim_count);
    QN_SCRATCH(ctx, prims, u->curves->prim_count);
    for (int32_t prim = 0; prim < u->curves->prim_count; prim++)
        if (all[prim].encloses)
            keys[count++] = qn_key_of_outline(all[prim].low.v, prim);
    QN_TRY(qn_sort_many_keys(ctx, &keys, &spare, count));
    for (int32_t i = 0; i < count; i++)
        prims[i] = qn_outline_of_key(keys[i]);
    for (int32_t i = 0; i < count;) {
        stack s = {.prims = prims + i, .low = all[prims[i]].low.v, .high = all[prims[i]].high.v};
        for (; i < count && all[prims[i]].low.v <= s.high; i++, s.count++) {
            s.knot_count += qn_curve_edges(u->curves, prims[i]) + 1;
            s.sides |= u->sides[prims[i]];
            s.high = QN_MAX(s.high, all[prims[i]].high.v);
            s.radius = QN_MAX(s.radius, all[prims[i]].high.u);
        }
        QN_TRY(settle(ctx, u, &s));
    }
    return QN_OK;
}

static void emit_kept(void *user, int32_t prim, qn_emitter *out)
{
    if (!((const uniting *)user)->goes[prim])
        qn_emit_unchanged(out, prim);
}

static void emit_corner(void *user, int32_t index, qn_emitter *out)
{
    const uniting *u = user;
    const corner *c = &u->corners[index];
    const qn_knot *from = &u->curves->knots[c->from], *to = &u->curves->knots[c->to];
    double radius = (1.0 - c->share) * u->outlines.flat[c->from].u + (double)c->share * u->outlines.flat[c->to].u;
    double height = (1.0 - c->share) * qn_height_on_axis(&u->axis, from->position) +
                    c->share * qn_height_on_axis(&u->axis, to->position);
    qn_dvec3 center = qn_dvec3_add_scaled(u->axis.origin, u->axis.direction, height);
    qn_vec3 position = qn_vec3_of(qn_dvec3_add_scaled(center, u->near_ways[c->plane], radius));
    qn_emit_vertex(out, qn_emit_point(out, position, QN_BETWEEN(from->point, to->point, c->share)),
                   QN_BETWEEN(from->vertex, to->vertex, c->share));
    if (c->ends_outline)
        qn_emit_prim(out, from->prim, 0);
}

/* What came from the far side has made half a turn. */
static qn_status turn_far_corners(qn_context *ctx, const uniting *u, qn_snapshot *geo)
{
    int32_t *choices, kept = geo->topology->point_count - u->corner_count;
    QN_SCRATCH(ctx, choices, geo->topology->point_count);
    memset(choices, -1, (size_t)kept * sizeof *choices);
    for (int32_t i = 0; i < u->corner_count; i++)
        choices[kept + i] = u->sides[u->curves->knots[u->corners[i].from].prim] == QN_FAR_SIDE;
    const qn_motion motions[] = {qn_lathe_motion(&u->axis, (qn_sincos){0, 1}),
                                 qn_lathe_motion(&u->axis, (qn_sincos){0, -1})};
    return qn_turn_with_points(ctx, geo, motions, choices);
}

static qn_status replace_sides(qn_context *ctx, uniting *u, qn_curves *curves, qn_snapshot **geo)
{
    qn_emission emission = {
        .source = curves->geo,
        .job = u,
        .stages = {{emit_kept, curves->prim_count, curves->grain}, {emit_corner, u->corner_count, 0}}};
    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_points_outside(ctx, curves->geo, u->goes, &emission.kept_points));
    QN_TRY(qn_emit_geometry(ctx, &emission, &made));
    if (u->corner_count > 0 && qn_needs_turning(made))
        QN_TRY(turn_far_corners(ctx, u, made));

    uint8_t *chosen;
    QN_SCRATCH(ctx, chosen, made->topology->prim_count);
    memset(chosen, 1, (size_t)made->topology->prim_count);
    for (int32_t prim = 0, next = 0; prim < curves->prim_count; prim++)
        if (!u->goes[prim])
            chosen[next++] = curves->chosen[prim];
    QN_REPLACE(*geo, QN_TAKE(made));
    return qn_read_curves(ctx, *geo, chosen, QN_DROP_REPEATS, curves);
}

qn_status qn_unite_sides(qn_context *ctx, const qn_lathe_axis *axis, qn_curves *curves, qn_snapshot **geo)
{
    uniting u = {.curves = curves, .axis = *axis};
    uint8_t sides = 0;
    if (!axis->sides_meet || curves->prim_count < 2)
        return QN_OK;
    QN_TRY(lay_solids(ctx, &u, &sides));
    if (sides != QN_BOTH_SIDES)
        return QN_OK;
    QN_TRY(qn_nest_outlines(ctx, &u.outlines, true));
    QN_SCRATCH_ZEROS(ctx, u.goes, curves->prim_count);
    qn_status status = settle_stacks(ctx, &u);
    if (status == QN_OK && memchr(u.goes, 1, (size_t)curves->prim_count))
        status = replace_sides(ctx, &u, curves, geo);
    qn_release(u.corners);
    return status;
}
