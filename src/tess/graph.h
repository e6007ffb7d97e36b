/* Contours as the sweep sees them: distinct points in order, and edges between them. */
#pragma once

#include "base/context.h"
#include "base/isa.h"
#include "base/predicates.h"

enum { QN_BELOW, QN_ABOVE };

/* It runs from its lower-numbered point. "Above" is to its left. */
typedef struct qn_graph_edge {
    int32_t from, to;
    int32_t winding;   /* what crossing it upwards adds to the winding number */
    int32_t origin;    /* the input point that starts the edge which it is part of */
    int32_t owners[2]; /* on each side, a contour whose inside is there, or -1 */
} qn_graph_edge;

/* Points ascend by x and then by y, as if the sweep line leaned a little, so that no edge is parallel to it. */
typedef struct qn_plane_graph {
    qn_point2 *points;
    qn_graph_edge *edges;
    int32_t point_count, edge_count;
} qn_plane_graph;

/* A graph, and `count` point numbers that are to follow their points when it changes. */
typedef struct qn_numbered_graph {
    qn_plane_graph *graph;
    int32_t *numbers;
    int32_t count;
} qn_numbered_graph;

/* Writes the edge between two points, and returns where the next goes; which is the same place if they are one point.
 * The winding and owners of `like` are those that it has when it runs from `a` to `b`. */
QN_INLINE qn_graph_edge *qn_graph_connect(qn_graph_edge *edge, int32_t a, int32_t b, const qn_graph_edge *like)
{
    int32_t flip = -(b < a), owner_change = (like->owners[0] ^ like->owners[1]) & flip;
    edge->from = QN_MIN(a, b);
    edge->to = QN_MAX(a, b);
    edge->winding = (like->winding ^ flip) - flip;
    edge->origin = like->origin;
    edge->owners[0] = like->owners[0] ^ owner_change;
    edge->owners[1] = like->owners[1] ^ owner_change;
    return edge + (a != b);
}

size_t qn_sort_points_scratch_size(int32_t count);

/* Fills graph->points with the distinct ones of some finite points, and numbers[i] with the place of points[i].
 * `points` must be followed by QN_BLOCK_SLACK readable bytes. */
void qn_sort_points(qn_simd simd, const qn_point2 *points, int32_t count, void *scratch, qn_plane_graph *graph,
                    int32_t *numbers);

enum { QN_FEW_POINTS = 128 };

/* For up to QN_FEW_POINTS: how many of the points come before each. Returns whether all are distinct. `ranks` needs
 * room for whole vectors. */
QN_DECLARE_KERNEL(bool, qn_rank_points, (const qn_point2 *points, int32_t count, int32_t *ranks));
