/* The monotone triangulation of Garey, Johnson, Preparata and Tarjan (1978), done as the line moves, so that the
 * monotone pieces are never stored.
 *
 * What is left to cut of a region is bounded on the left by a front: two chains of reflex corners that run back from
 * its newest point, one to the start of the edge below and one to the start of the edge above. A new point cuts off all
 * of each chain that it can see. A point joins at most one chain of each kind, so chains are two arrays of links. */
#include "tess/sweep.h"

#include "base/sort.h"
#include "tess/sweep_line.h"

typedef struct sweep {
    qn_sweep_line line;
    qn_winding_rule rule;
    int32_t *chains[2]; /* per point, the next on the way back to the edge below, or above */
    qn_triangle_list out;
    int32_t most_walls; /* edges that cross can make more, before they are found out */
} sweep;

size_t qn_sweep_scratch_size(int32_t points, int32_t edges)
{
    return 2 * (size_t)points * sizeof(int32_t) + qn_sweep_line_size(points, edges);
}

/* Cuts along one chain of the region above strand `floor`, which ends at the point `end`. If `point` is on the edge
 * that the chain leads to, it sees all of it. Otherwise it joins the chain where its view ends. */
QN_INLINE void cut_chain(sweep *s, const qn_strand *floor, int32_t side, int32_t end, int32_t point, bool sees_all)
{
    const qn_point2 *points = s->line.points;
    int32_t *chain = s->chains[side], at = floor->newest, count = s->out.count;
    for (; at != end; count++) {
        int32_t next = chain[at], a = side == QN_BELOW ? at : next, b = side == QN_BELOW ? next : at;
        if (!sees_all && !qn_is_left_of(points[a], points[b], points[point]))
            break;
        int32_t *corners = s->out.corners + 3 * (size_t)count;
        corners[0] = a;
        corners[1] = b;
        corners[2] = point;
        if (s->out.owners)
            s->out.owners[count] = floor->owner;
        at = next;
    }
    s->out.count = count;
    if (!sees_all)
        chain[point] = at;
}

QN_INLINE void cut_region(sweep *s, qn_strand *floor, const qn_strand *ceiling, int32_t point, bool on_floor,
                          bool on_ceiling)
{
    if (floor->is_filled) {
        cut_chain(s, floor, QN_BELOW, floor->from, point, on_floor);
        cut_chain(s, floor, QN_ABOVE, ceiling->from, point, on_ceiling);
        floor->newest = point;
    }
}

QN_INLINE void note_wall(sweep *s, const qn_strand *strand, int32_t point)
{
    if (s->out.walls && s->out.wall_count < s->most_walls)
        s->out.walls[s->out.wall_count++] = qn_pack_key(strand->from, point);
}

/* Most points just lead one edge on to the next, and leave the line as it is. */
QN_INLINE bool pass_plain_point(sweep *s, int32_t point)
{
    qn_sweep_line *line = &s->line;
    int32_t edge = line->leaving[point], index = line->arriving[point];
    qn_strand *strand = &line->strands[index];
    if (strand->to != point || edge < 0 || line->next_edges[edge] >= 0)
        return false;
    qn_strand *below = &line->strands[strand->below], *above = &line->strands[strand->above];
    const qn_graph_edge *next = &line->edges[edge];
    if (next->winding != strand->winding - below->winding || (strand->below && !qn_is_above(below, strand->end)) ||
        (strand->above && !qn_is_below(above, strand->end)))
        return false;

    cut_region(s, below, strand, point, false, true);
    cut_region(s, strand, above, point, true, false);
    note_wall(s, strand, point);
    qn_strand_take(line, index, edge);
    return true;
}

/* The owner of a region that begins between two edges, which leave one point. */
static int32_t owner_between(const sweep *s, const qn_strand *floor)
{
    const int32_t *lower = s->line.edges[floor->edge].owners,
                  *upper = s->line.edges[s->line.strands[floor->above].edge].owners;
    int32_t under = s->line.strands[floor->below].owner, left = lower[QN_BELOW], *outers = s->out.outers;
    int32_t around = left >= 0 ? outers[left] : under;
    if (lower[QN_ABOVE] >= 0) {
        if (around >= 0 && around != lower[QN_ABOVE])
            outers[lower[QN_ABOVE]] = around;
        return lower[QN_ABOVE];
    }
    if (upper[QN_BELOW] >= 0)
        return upper[QN_BELOW];
    if (around >= 0 && around == upper[QN_ABOVE])
        around = outers[around];
    /* With no contour round it, this is the outside, or a loop that runs against its contour's area. */
    return around >= 0 || floor->winding == 0 ? around : QN_MAX(QN_MAX(left, upper[QN_ABOVE]), 0);
}

static bool pass_point(sweep *s, int32_t point)
{
    qn_sweep_line *line = &s->line;
    qn_strand *strands = line->strands;
    qn_stop stop;
    if (!qn_sweep_line_find(line, point, &stop))
        return false;

    qn_strand last = {0};
    for (int32_t floor = stop.below;; floor = strands[floor].above) {
        if (floor != stop.below)
            note_wall(s, &strands[floor], point);
        cut_region(s, &strands[floor], &strands[strands[floor].above], point, floor != stop.below,
                   strands[floor].above != stop.above);
        last.winding = strands[floor].winding;
        last.owner = strands[floor].owner;
        if (strands[floor].above == stop.above)
            break;
    }

    qn_sweep_line_pass(line, point, stop);
    int32_t winding = strands[stop.below].winding;
    for (int32_t floor = strands[stop.below].above; floor != stop.above; floor = strands[floor].above) {
        qn_strand *strand = &strands[floor];
        strand->winding = winding += line->edges[strand->edge].winding;
        strand->newest = point;
        strand->is_filled = qn_rule_fills(s->rule, winding);
        if (s->out.owners)
            strand->owner = strand->above == stop.above ? last.owner : owner_between(s, strand);
    }
    /* They differ if an edge that ends here has crossed away from the others. */
    return winding == last.winding;
}

bool qn_sweep(const qn_plane_graph *graph, qn_winding_rule rule, void *scratch, qn_pace *pace,
              qn_triangle_list *triangles)
{
    int32_t count = graph->point_count, *links = scratch;
    sweep s = {
        qn_sweep_line_start(graph, links + 2 * (size_t)count), rule, {links, links + count}, *triangles, 3 * count};
    s.out.count = s.out.wall_count = 0;
    for (int32_t point = 0; point < count; point++) {
        if (!pass_plain_point(&s, point) && !pass_point(&s, point))
            return false;
        if (point % 1024 == 1023 && !qn_pace_allows(pace, 1024))
            return false;
    }
    *triangles = s.out;
    return s.line.root == 0;
}
