/* Caps. The edges that a half has in the plane, less those that meet their opposite, are what it lacks of being closed.
 * They are linked by their point numbers, so pieces that only touch get loops of their own. */
#include "ops/clip/loops.h"

#include "tess/outline.h"

enum { NONE = -1, GONE = -2 };

typedef struct rim_graph {
    const qn_rim_edge *edges;
    int32_t count;
    int32_t *leaving, *more; /* per point, a list of the edges that leave it, linked through `more` */
    int32_t *next;           /* per edge, or GONE once it is cancelled or used */
} rim_graph;

static qn_point2 place_of(const qn_rim_loops *rim, int32_t point)
{
    return qn_seen_in(rim->view, qn_section_position(rim->section, point));
}

static void list_unmatched_edges(const rim_graph *g)
{
    for (int32_t i = 0; i < g->count; i++)
        g->leaving[g->edges[i].start.point] = g->leaving[g->edges[i].end] = NONE;
    for (int32_t i = 0; i < g->count; i++) {
        int32_t start = g->edges[i].start.point, *opposite = &g->leaving[g->edges[i].end];
        while (*opposite >= 0 && g->edges[*opposite].end != start)
            opposite = &g->more[*opposite];
        if (*opposite >= 0) {
            g->next[i] = g->next[*opposite] = GONE;
            *opposite = g->more[*opposite];
        } else {
            g->next[i] = NONE;
            g->more[i] = g->leaving[start];
            g->leaving[start] = i;
        }
    }
}

/* Grows with the angle at `hub`, counter-clockwise from `a` to `b`: from just above 0, up to 4 for a whole turn. */
static double opening_at(qn_point2 hub, qn_point2 a, qn_point2 b)
{
    double ax = (double)a.x - hub.x, ay = (double)a.y - hub.y, bx = (double)b.x - hub.x, by = (double)b.y - hub.y;
    double along = ax * bx + ay * by, across = ax * by - ay * bx, size = fabs(along) + fabs(across);
    if (size == 0)
        return 2;
    return across > 0 ? 1 - along / size : 3 + along / size;
}

/* Where loops touch, the sharpest turn to the left stays with the same cap. */
static int32_t take_next_edge(const qn_rim_loops *rim, const rim_graph *g, const qn_rim_edge *edge)
{
    int32_t *best = &g->leaving[edge->end];
    if (*best >= 0 && g->more[*best] >= 0) {
        qn_point2 hub = place_of(rim, edge->end), back = place_of(rim, edge->start.point);
        double least = INFINITY;
        for (int32_t *other = best; *other >= 0; other = &g->more[*other]) {
            double opening = opening_at(hub, place_of(rim, g->edges[*other].end), back);
            best = opening < least ? other : best;
            least = QN_MIN(opening, least);
        }
    }
    int32_t taken = *best;
    if (taken >= 0)
        *best = g->more[taken];
    return taken;
}

static void measure_loop(const qn_rim_loops *rim, qn_rim_loop *loop)
{
    const qn_point2 *places = rim->places + loop->first;
    double area = 0, rounding = 0;
    for (int32_t i = 0, before = loop->size - 1; i < loop->size; before = i++) {
        qn_point2 a = places[before], b = places[i];
        double dx = (double)b.x - a.x, dy = (double)b.y - a.y;
        area += ((double)a.x - places[0].x) * dy - ((double)a.y - places[0].y) * dx;
        rounding += (fabs(dx) + fabs(dy)) * (fabs((double)a.x) + fabs((double)a.y));
        loop->is_flat &= rim->edges[loop->first + i].is_flat;
        rim->section->in_doubt |= rim->edges[loop->first + i].is_flat;
    }
    loop->area = fabs(area) > QN_PLANE_THICKNESS * rounding ? area / 2 : 0;
}

/* A path that does not close is left out. */
static void collect_loops(qn_rim_loops *rim, const rim_graph *g)
{
    for (int32_t start = 0, used = 0; start < g->count; start++) {
        qn_rim_loop loop = {.first = used, .is_flat = true, .outline = NONE, .next = NONE};
        int32_t at = start;
        while (at >= 0 && g->next[at] != GONE) {
            rim->edges[used + loop.size] = g->edges[at];
            rim->places[used + loop.size++] = place_of(rim, g->edges[at].start.point);
            int32_t next = g->next[at];
            g->next[at] = GONE;
            at = next;
        }
        if (at != start) {
            rim->section->in_doubt = true;
        } else if (loop.size > 0) {
            measure_loop(rim, &loop);
            rim->loops[rim->count++] = loop;
            used += loop.size;
        }
    }
}

static qn_status find_loops(qn_context *ctx, qn_rim_loops *rim, const qn_half *half)
{
    rim_graph g = {.edges = half->rim, .count = half->rim_count};
    QN_SCRATCH(ctx, rim->loops, g.count / 3);
    QN_SCRATCH(ctx, rim->edges, g.count);
    QN_SCRATCH(ctx, rim->places, g.count);
    QN_SCRATCH(ctx, g.leaving, (size_t)rim->section->source->topology->point_count + rim->section->crossing_count);
    QN_SCRATCH(ctx, g.more, g.count);
    QN_SCRATCH(ctx, g.next, g.count);
    list_unmatched_edges(&g);
    for (int32_t i = 0; i < g.count; i++)
        if (g.next[i] != GONE)
            g.next[i] = take_next_edge(rim, &g, &g.edges[i]);
    collect_loops(rim, &g);
    return QN_OK;
}

static qn_status cap_with_holes(qn_context *ctx, const qn_rim_loops *rim, int32_t outline, qn_section_prims *caps)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t total = 0, count = 0, *offsets, *edges;
    qn_point2 *places;
    for (int32_t i = outline; i >= 0; i = rim->loops[i].next, count++)
        total += rim->loops[i].size;
    QN_SCRATCH_ZEROS(ctx, offsets, count + 1);
    QN_SCRATCH(ctx, edges, total);
    QN_SCRATCH(ctx, places, total);
    for (int32_t i = outline, loop = 0, end = 0; i >= 0; i = rim->loops[i].next) {
        for (int32_t k = 0; k < rim->loops[i].size; k++, end++) {
            edges[end] = rim->loops[i].first + k;
            places[end] = rim->places[edges[end]];
        }
        offsets[++loop] = end;
    }
    qn_bridged face;
    QN_TRY(qn_bridge_loops(ctx, &(qn_contours){&places->x, offsets, count, 2}, &face));
    for (int32_t i = 0; i < face.size; i++) { /* a bridge between loops that share a point has no length */
        qn_section_corner corner = rim->edges[edges[face.corners[i]]].start;
        if (corner.point != rim->edges[edges[face.corners[(i + 1) % face.size]]].start.point)
            caps->corners[caps->corner_count++] = corner;
    }
    return QN_OK;
}

qn_status qn_cap_half(qn_context *ctx, qn_section *section, int32_t half)
{
    qn_half *h = &section->halves[half];
    qn_dvec3 outwards = qn_dvec3_add_scaled((qn_dvec3){0}, section->def.plane.normal, half == 0 ? -1 : 1);
    qn_rim_loops rim = {.section = section, .view = qn_projection_along(outwards)};
    int64_t most_loops = h->rim_count / 3;
    QN_TRY(qn_reserve_section_prims(ctx, &h->caps, most_loops, h->rim_count + 2 * most_loops));
    QN_SCRATCH_SCOPE(ctx);
    QN_TRY(find_loops(ctx, &rim, h));
    QN_TRY(qn_nest_rim_loops(ctx, &rim));
    for (int32_t i = 0; i < rim.count; i++) {
        const qn_rim_loop *loop = &rim.loops[i];
        if (loop->outline >= 0 || (loop->is_flat && loop->area <= 0 && !section->def.is_closed))
            continue; /* the latter would only be the back of a sheet */
        if (loop->next >= 0)
            QN_TRY(cap_with_holes(ctx, &rim, i, &h->caps));
        else
            for (int32_t k = 0; k < loop->size; k++)
                h->caps.corners[h->caps.corner_count++] = rim.edges[loop->first + k].start;
        qn_end_section_prim(&h->caps, rim.edges[loop->first].prim);
    }
    return QN_OK;
}
