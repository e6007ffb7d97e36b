/* Which cap a hole is in. Where pieces touch or overlap, several outlines may be round it: one of its own shell comes
 * first, and then the smallest, which is how a cavity finds the solid that it is in. */
#include "base/numbering.h"
#include "base/union_find.h"
#include "ops/clip/loops.h"
#include "quoin/kd_tree.h"
#include "tess/ears.h"
#include "tess/outline.h"

enum { VOTES = 3 }; /* a hole may touch its outline, so one place on it is not enough */

typedef struct nesting {
    qn_rim_loops *rim;
    int32_t *holes;
    qn_vec3 *probes; /* per hole, a place on it */
    qn_kd_tree *tree;
    qn_found found;
    qn_pace pace;
} nesting;

static qn_point2 probe_of(const qn_rim_loops *rim, const qn_rim_loop *loop, int32_t vote)
{
    int32_t i = (int32_t)((int64_t)loop->size * vote / VOTES);
    qn_point2 a = rim->places[loop->first + i], b = rim->places[loop->first + (i + 1) % loop->size];
    return (qn_point2){a.x / 2 + b.x / 2, a.y / 2 + b.y / 2};
}

static bool surrounds(const qn_rim_loops *rim, const qn_rim_loop *outline, const qn_rim_loop *hole)
{
    const qn_point2 *places = rim->places + outline->first;
    for (int32_t vote = 0, ayes = 0;; vote++) {
        qn_point2 p = probe_of(rim, hole, vote), a = places[outline->size - 1];
        bool inside = false;
        for (int32_t i = 0; i < outline->size; a = places[i++])
            inside ^= qn_crosses_ray(a, places[i], p);
        ayes += inside;
        if (ayes > VOTES / 2 || vote + 1 - ayes > VOTES / 2)
            return ayes > VOTES / 2;
    }
}

static qn_status find_shells(qn_context *ctx, qn_rim_loops *rim)
{
    const qn_topology *t = rim->section->source->topology;
    QN_SCRATCH(ctx, rim->shells, t->point_count);
    int32_t *sets = rim->shells;
    qn_count_up(sets, 0, t->point_count);
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        if (prim % QN_SECTION_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        for (int32_t v = t->offsets[prim] + 1; v < t->offsets[prim + 1] && !qn_prim_is_open(t, prim); v++) {
            int32_t a = qn_root_of(sets, t->vertex_points[v - 1]), b = qn_root_of(sets, t->vertex_points[v]);
            sets[QN_MAX(a, b)] = QN_MIN(a, b);
        }
    }
    return QN_OK;
}

static int32_t shell_of(const qn_rim_loops *rim, const qn_rim_loop *loop)
{
    const qn_section *section = rim->section;
    return qn_root_of(rim->shells, section->source->topology->vertex_points[rim->edges[loop->first].start.from]);
}

/* Higher is better. An outline that the hole all but fills is that of a plug in it. */
static int32_t claim_on(const qn_rim_loops *rim, const qn_rim_loop *outline, const qn_rim_loop *hole)
{
    return 2 * (outline->area > -1.0001 * hole->area) + (shell_of(rim, outline) == shell_of(rim, hole));
}

static qn_status offer_outline(qn_context *ctx, qn_rim_loops *rim, int32_t index, qn_rim_loop *hole)
{
    if (hole->outline >= 0) {
        if (!rim->shells)
            QN_TRY(find_shells(ctx, rim));
        const qn_rim_loop *offered = &rim->loops[index], *held = &rim->loops[hole->outline];
        int32_t lead = claim_on(rim, offered, hole) - claim_on(rim, held, hole);
        if (lead < 0 || (lead == 0 && offered->area >= held->area))
            return QN_OK;
    }
    hole->outline = index;
    return QN_OK;
}

static qn_status adopt_holes(qn_context *ctx, nesting *nest, int32_t index)
{
    qn_rim_loops *rim = nest->rim;
    const qn_rim_loop *outline = &rim->loops[index];
    qn_box box = qn_box_empty();
    for (const qn_point2 *p = rim->places + outline->first; p < rim->places + outline->first + outline->size; p++)
        box = qn_box_union(box, (qn_box){{p->x, p->y, 0}, {p->x, p->y, 0}});
    QN_TRY(qn_kd_tree_overlap_box(nest->tree, &box, &nest->found));
    for (int32_t i = 0; i < nest->found.count; i++) {
        qn_rim_loop *hole = &rim->loops[nest->holes[nest->found.items[i]]];
        if (!qn_pace_allows(&nest->pace, 1 + outline->size / 8))
            return qn_fail_stopped(ctx, nest->pace.stopped);
        if (outline->area > -hole->area && surrounds(rim, outline, hole))
            QN_TRY(offer_outline(ctx, rim, index, hole));
    }
    return QN_OK;
}

qn_status qn_nest_rim_loops(qn_context *ctx, qn_rim_loops *rim)
{
    int32_t count = 0;
    for (int32_t i = 0; i < rim->count; i++)
        count += rim->loops[i].area < 0;
    if (count == 0)
        return QN_OK;
    nesting nest = {.rim = rim, .found = {.capacity = count}, .pace = {.ctx = ctx}};
    QN_SCRATCH(ctx, nest.holes, count);
    QN_SCRATCH(ctx, nest.probes, count);
    QN_SCRATCH(ctx, nest.found.items, count);
    for (int32_t i = 0, hole = 0; i < rim->count; i++) {
        if (rim->loops[i].area < 0) {
            qn_point2 probe = probe_of(rim, &rim->loops[i], 0);
            nest.probes[hole] = (qn_vec3){probe.x, probe.y, 0};
            nest.holes[hole++] = i;
        }
    }
    QN_OWNED qn_kd_tree *tree = NULL;
    QN_TRY(qn_kd_tree_create(ctx, &nest.probes->x, count, &tree));
    nest.tree = tree;
    for (int32_t i = 0; i < rim->count; i++)
        if (rim->loops[i].area > 0)
            QN_TRY(adopt_holes(ctx, &nest, i));
    for (int32_t i = count - 1; i >= 0; i--) {
        qn_rim_loop *hole = &rim->loops[nest.holes[i]];
        if (hole->outline >= 0) {
            hole->next = rim->loops[hole->outline].next;
            rim->loops[hole->outline].next = nest.holes[i];
        }
    }
    return QN_OK;
}
