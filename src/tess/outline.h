/* From the directed edges round a flat region, in any order, to as few polygons as it has parts. Whatever the
 * geometry, the polygons have exactly those edges, and bridges that they cross once each way. So a surface that is
 * made of them is as closed as its edges were. */
#pragma once

#include "base/context.h"
#include "base/predicates.h"
#include "quoin/attrib.h"
#include "quoin/tess.h"

/* The region is on the left of each edge. As many arrive at each point as leave it, and they ascend by their start. */
typedef struct qn_outline {
    const qn_edge *edges;
    const qn_point2 *starts; /* per edge */
    int32_t count;
} qn_outline;

/* A corner is the number of an edge that starts there. A hole with nothing round it is a polygon that faces back. */
typedef struct qn_traced {
    int32_t *corners, *offsets;
    int32_t count;
} qn_traced;

/* All results are scratch of the caller's scope. */
qn_status qn_trace_outline(qn_context *ctx, const qn_outline *outline, qn_traced *polygons);

/* The same for loops in 2D, as QN_TESS_BOUNDARY makes them. A corner is the number of one of their points. */
qn_status qn_bridge_boundary(qn_context *ctx, const qn_contours *boundary, qn_traced *polygons);

typedef struct qn_bridged {
    int32_t *corners; /* numbers of the loops' points: each once, and two more per hole */
    int32_t size;
    bool is_tangled; /* the loops cross, or a hole is not inside, so a bridge may cross them too */
} qn_bridged;

/* Makes one face of a counter-clockwise outline and its clockwise holes, in 2D, whatever their geometry. */
qn_status qn_bridge_loops(qn_context *ctx, const qn_contours *loops, qn_bridged *face);

/* The way that the spokes from a ring's first point turn, if they all turn one way and by under half a circle. Else 0.
 */
int32_t qn_turn_of_fan(const qn_point2 *ring, int32_t count);

/* The first of some edges, ascending by their start, that leaves `point`. */
static inline int32_t qn_first_edge_from(const qn_edge *edges, int32_t count, int32_t point)
{
    int32_t low = 0, high = count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (edges[middle].a < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether the edge from `a` to `b` crosses the ray from `p` along +x. A ring surrounds `p` if an odd number do. */
static inline bool qn_crosses_ray(qn_point2 a, qn_point2 b, qn_point2 p)
{
    return (a.y > p.y) != (b.y > p.y) && qn_is_left_of(a, b, p) == (b.y > a.y);
}
