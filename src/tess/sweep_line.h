/* The edges that a line crosses, from the bottom up, as it visits a graph's points in order. It copes with everything
 * but a crossing: an edge that passes through a point is cut there, and edges that overlap become one. */
#pragma once

#include "tess/graph.h"

/* An edge on the line, and the region above it. Strand 0 stands for both ends, and has the outside above it. */
typedef struct qn_strand {
    qn_point2 start, end;
    int32_t edge; /* -1 in a strand that is not in use */
    int32_t from, to;
    int32_t below, above;
    int32_t parent, children[2]; /* of a treap, which finds points that no edge leads to */

    /* For whoever drives the line. */
    int32_t winding, newest, owner;
    bool is_filled;
} qn_strand;

typedef struct qn_sweep_line {
    const qn_point2 *points;
    qn_graph_edge *edges;      /* a copy, which cutting and merging change */
    int32_t *next_edges;       /* per edge, the next that leaves the same point, or -1 */
    int32_t (*owned_until)[2]; /* per edge and side, where an owner taken from a shorter edge ends; else 0 */
    int32_t *leaving;          /* per point, the first of those */
    int32_t *arriving;         /* per point, a strand that may end there */
    qn_strand *strands;
    int32_t root, first_unused, strand_count;
} qn_sweep_line;

size_t qn_sweep_line_size(int32_t points, int32_t edges);

/* The line lives in `memory`. */
qn_sweep_line qn_sweep_line_start(const qn_plane_graph *graph, void *memory);

/* The strands just below and above a point. Those between them end at it or pass through it. */
typedef struct qn_stop {
    int32_t below, above;
} qn_stop;

/* 1 if the point is above the strand, -1 if below, and 0 if on it. */
QN_INLINE int32_t qn_side_of(const qn_sweep_line *line, const qn_strand *strand, int32_t point)
{
    return strand->to == point ? 0 : qn_orient2d(strand->start, strand->end, line->points[point]);
}

/* For a point between the strand's ends in x. Heights alone settle most. */
QN_INLINE bool qn_is_above(const qn_strand *strand, qn_point2 point)
{
    return point.y > QN_MAX(strand->start.y, strand->end.y) || qn_is_left_of(strand->start, strand->end, point);
}

QN_INLINE bool qn_is_below(const qn_strand *strand, qn_point2 point)
{
    return point.y < QN_MIN(strand->start.y, strand->end.y) || qn_is_left_of(strand->end, strand->start, point);
}

/* Returns false if the strands there are out of order, which means that two have crossed. Every crossing shows itself
 * so, at the latest when one of its edges ends, or else leaves a strand on the line after the last point. */
bool qn_sweep_line_find(const qn_sweep_line *line, int32_t point, qn_stop *stop);

/* Replaces the strands between those of `stop` by the ones that leave the point. */
void qn_sweep_line_pass(qn_sweep_line *line, int32_t point, qn_stop stop);

/* Puts an edge on a strand, in the place of the one that it has. */
QN_INLINE void qn_strand_take(qn_sweep_line *line, int32_t strand, int32_t edge)
{
    qn_strand *s = &line->strands[strand];
    int32_t from = line->edges[edge].from, to = line->edges[edge].to;
    s->edge = edge;
    s->from = from;
    s->to = to;
    s->start = line->points[from];
    s->end = line->points[to];
    line->arriving[to] = strand;
}
