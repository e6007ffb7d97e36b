#include "ops/curves/outlines.h"

#include "base/sort.h"
#include "quoin/kd_tree.h"
#include "quoin/tess.h"
#include "tess/ears.h"

typedef struct nesting {
    qn_outlines outlines;
    qn_vec3 *probes;  /* per primitive: a place just inside its corner with the greatest U */
    int32_t *parents; /* per primitive: the innermost loop round it, or -1 */
    uint8_t *is_inside;
    uint64_t *keys, *spare; /* the loops that may be inside the one in hand, by the V of their probes */
    qn_found found;
    qn_pace pace;
} nesting;

qn_status qn_alloc_outlines(qn_context *ctx, const qn_curves *curves, qn_outlines *outlines)
{
    outlines->curves = curves;
    QN_SCRATCH(ctx, outlines->flat, curves->knot_count);
    QN_SCRATCH_ZEROS(ctx, outlines->all, curves->prim_count);
    return QN_OK;
}

/* Sets its bounds, and returns its probe. */
static qn_vec3 measure(const qn_outlines *outlines, int32_t prim, bool about_axis)
{
    qn_outline *o = &outlines->all[prim];
    qn_curve curve = qn_curve_of(outlines->curves, prim);
    int32_t tip = curve.first;
    o->low = o->high = outlines->flat[tip];
    for (int32_t k = curve.first + 1; k <= curve.last; k++) {
        qn_uv p = outlines->flat[k];
        tip = p.u > o->high.u ? k : tip;
        o->low = (qn_uv){QN_MIN(o->low.u, p.u), QN_MIN(o->low.v, p.v)};
        o->high = (qn_uv){QN_MAX(o->high.u, p.u), QN_MAX(o->high.v, p.v)};
    }
    if (about_axis && o->low.u == 0)
        o->low.u = -o->high.u;
    qn_uv at = outlines->flat[tip], before = outlines->flat[(tip > curve.first ? tip : curve.last) - 1];
    qn_uv after = outlines->flat[QN_MIN(tip + 1, curve.last)];
    return (qn_vec3){(float)((126.0 * at.u + before.u + after.u) / 128),
                     (float)((126.0 * at.v + before.v + after.v) / 128), 0};
}

/* Strictly, so that loops which lie side by side or coincide are not holes of each other. */
static bool may_hold(const qn_outline *outer, const qn_outline *inner)
{
    return inner->encloses && outer->low.u < inner->low.u && outer->low.v < inner->low.v &&
           outer->high.u > inner->high.u && outer->high.v > inner->high.v &&
           qn_squared_distance(outer->plane, inner->plane) < 1e-4;
}

/* Flips `is_inside` for each of the sorted probes whose ray towards +U crosses the edge. Returns how many it tried. */
static int32_t cross_rays(const nesting *nest, int32_t count, qn_uv a, qn_uv b)
{
    int32_t first = 0, i;
    for (int32_t end = count; first < end;) {
        int32_t middle = first + (end - first) / 2;
        if (nest->probes[qn_outline_of_key(nest->keys[middle])].y < QN_MIN(a.v, b.v))
            first = middle + 1;
        else
            end = middle;
    }
    for (i = first; i < count && nest->probes[qn_outline_of_key(nest->keys[i])].y < QN_MAX(a.v, b.v); i++) {
        qn_vec3 p = nest->probes[qn_outline_of_key(nest->keys[i])];
        nest->is_inside[i] ^= p.x < a.u + ((double)p.y - a.v) / ((double)b.v - a.v) * ((double)b.u - a.u);
    }
    return i - first;
}

static qn_status adopt_orphans(qn_context *ctx, nesting *nest, const qn_kd_tree *tree, int32_t outer)
{
    const qn_outline *all = nest->outlines.all, *o = &all[outer];
    QN_TRY(qn_kd_tree_overlap_box(tree, &(qn_box){{o->low.u, o->low.v, 0}, {o->high.u, o->high.v, 0}}, &nest->found));
    int32_t count = 0;
    for (int32_t i = 0; i < nest->found.count; i++) {
        int32_t inner = nest->found.items[i];
        if (nest->parents[inner] < 0 && may_hold(o, &all[inner]))
            nest->keys[count++] = qn_key_of_outline(nest->probes[inner].y, inner);
    }
    bool goes_on = qn_pace_allows(&nest->pace, 8 + nest->found.count / 8);
    qn_sort_keys(nest->keys, nest->spare, count);
    memset(nest->is_inside, 0, (size_t)count);
    qn_curve curve = qn_curve_of(nest->outlines.curves, outer);
    for (int32_t k = curve.first; k <= curve.last && count > 0 && goes_on; k++) {
        const qn_uv *flat = nest->outlines.flat;
        int32_t tried = cross_rays(nest, count, flat[k], flat[k < curve.last ? k + 1 : curve.first]);
        goes_on = qn_pace_allows(&nest->pace, 1 + tried / 8);
    }
    for (int32_t i = 0; i < count; i++)
        if (nest->is_inside[i])
            nest->parents[qn_outline_of_key(nest->keys[i])] = outer;
    return goes_on ? QN_OK : qn_fail_stopped(ctx, nest->pace.stopped);
}

/* `order` has each loop before those that it may hold. */
static qn_status find_holes(qn_context *ctx, nesting *nest, const uint64_t *order, int32_t count)
{
    qn_outline *all = nest->outlines.all;
    int32_t prim_count = nest->found.capacity = nest->outlines.curves->prim_count;
    QN_SCRATCH(ctx, nest->found.items, prim_count);
    QN_SCRATCH(ctx, nest->parents, prim_count);
    QN_SCRATCH(ctx, nest->is_inside, count);
    QN_SCRATCH(ctx, nest->keys, count);
    memset(nest->parents, -1, (size_t)prim_count * sizeof *nest->parents);
    QN_OWNED qn_kd_tree *tree = NULL;
    QN_TRY(qn_kd_tree_create(ctx, &nest->probes->x, prim_count, &tree));
    for (int32_t i = count - 1; i >= 0; i--)
        QN_TRY(adopt_orphans(ctx, nest, tree, qn_outline_of_key(order[i])));
    for (int32_t i = 0; i < count; i++) {
        int32_t prim = qn_outline_of_key(order[i]), parent = nest->parents[prim];
        all[prim].is_hole = parent >= 0 && !all[parent].is_hole;
    }
    for (int32_t prim = prim_count - 1; prim >= 0; prim--) {
        if (all[prim].is_hole) {
            all[prim].next_hole = all[nest->parents[prim]].next_hole;
            all[nest->parents[prim]].next_hole = prim;
        }
    }
    return QN_OK;
}

qn_status qn_nest_outlines(qn_context *ctx, const qn_outlines *outlines, bool about_axis)
{
    QN_SCRATCH_SCOPE(ctx);
    nesting nest = {.outlines = *outlines, .pace = {.ctx = ctx}};
    int32_t prim_count = outlines->curves->prim_count, count = 0;
    uint64_t *order;
    QN_SCRATCH(ctx, order, prim_count);
    QN_SCRATCH(ctx, nest.spare, prim_count);
    QN_SCRATCH_ZEROS(ctx, nest.probes, prim_count);
    for (int32_t prim = 0; prim < prim_count; prim++) {
        outlines->all[prim].next_hole = -1;
        if (outlines->all[prim].encloses) {
            nest.probes[prim] = measure(outlines, prim, about_axis);
            order[count++] = qn_key_of_outline(outlines->all[prim].low.u, prim);
        }
    }
    if (count < 2)
        return QN_OK;
    qn_sort_keys(order, nest.spare, count);
    return find_holes(ctx, &nest, order, count);
}

/* The point that an edge leaves (0) or reaches (1), the way that its faces run. */
static int32_t end_of(const qn_outlines *outlines, int32_t edge, int32_t end)
{
    const qn_knot *knot = &outlines->curves->knots[edge];
    return knot[end ^ outlines->all[knot->prim].backwards].point;
}

static bool is_outline_edge(const qn_outlines *outlines, int32_t knot)
{
    int32_t prim = outlines->curves->knots[knot].prim;
    return outlines->all[prim].encloses && knot + 1 < outlines->curves->firsts[prim + 1];
}

static bool holds_key(const uint64_t *keys, int32_t count, uint64_t key)
{
    while (count > 1) {
        keys += keys[count / 2] <= key ? count / 2 : 0;
        count -= count / 2;
    }
    return *keys == key;
}

qn_status qn_find_inner_edges(qn_context *ctx, const qn_outlines *outlines, const uint8_t **mask)
{
    int32_t knot_count = outlines->curves->knot_count, count = 0;
    uint8_t *is_inner;
    QN_SCRATCH_ZEROS(ctx, is_inner, knot_count);
    QN_SCRATCH_SCOPE(ctx);
    uint64_t *keys, *spare;
    QN_SCRATCH(ctx, keys, knot_count);
    QN_SCRATCH(ctx, spare, knot_count);
    for (int32_t k = 0; k < knot_count; k++)
        if (is_outline_edge(outlines, k))
            keys[count++] = qn_pack_key(end_of(outlines, k, 0), end_of(outlines, k, 1));
    QN_TRY(qn_sort_many_keys(ctx, &keys, &spare, count));
    *mask = NULL;
    for (int32_t k = 0; k < knot_count; k++) {
        if (k % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        if (is_outline_edge(outlines, k) &&
            holds_key(keys, count, qn_pack_key(end_of(outlines, k, 1), end_of(outlines, k, 0)))) {
            is_inner[k] = 1;
            *mask = is_inner;
        }
    }
    return QN_OK;
}

qn_status qn_fill_outline(qn_context *ctx, const qn_outlines *outlines, int32_t prim, int32_t *corners, int32_t *count)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_uv *points;
    int32_t *knots, *offsets, loops = 0, size = 0;
    for (int32_t loop = prim; loop >= 0; loop = outlines->all[loop].next_hole, loops++)
        size += qn_curve_edges(outlines->curves, loop) + 1;
    QN_SCRATCH(ctx, points, size);
    QN_SCRATCH(ctx, knots, size);
    QN_SCRATCH(ctx, offsets, loops + 1);
    offsets[0] = size = 0;
    for (int32_t loop = prim, i = 1; loop >= 0; loop = outlines->all[loop].next_hole, i++) {
        qn_curve curve = qn_curve_of(outlines->curves, loop);
        for (int32_t k = curve.first; k < curve.last + !curve.loops; k++) {
            points[size] = outlines->flat[k];
            knots[size++] = k;
        }
        offsets[i] = size;
    }
    QN_OWNED qn_tessellation *fill = NULL;
    QN_TRY(
        qn_tessellate(ctx, &(qn_contours){&points->u, offsets, loops, 2}, &(qn_tess_def){.normal = {0, 0, 1}}, &fill));
    /* A cap can have only the points of its walls. */
    if (fill->source_offsets[fill->point_count] != fill->point_count || fill->polygon_count > size + 2 * loops)
        return qn_fail(ctx, QN_ERROR_GEOMETRY,
                       "primitive %d of the profile and its holes cross, so they have no cap; turn 'caps' off, or put "
                       "the profile through tessellate(output: \"boundary\")",
                       prim);
    *count = 3 * fill->polygon_count;
    for (int32_t i = 0; i < *count; i++)
        corners[i] = knots[fill->sources[fill->corners[i]]];
    return QN_OK;
}
