/* Walking along edges. Both tables are cached with the topology. */
#pragma once

#include "base/simd.h"
#include "geo/snapshot.h"

/* A block. The points that share an edge with p are points[firsts[p]] up to firsts[p + 1], ascending. */
typedef struct qn_neighbours {
    int32_t *firsts, *points;
    uint8_t *on_border; /* per point: it has an edge that only one face uses, or only one neighbour */
} qn_neighbours;

/* Whether each number is one more than its match in `before`, as along a row of a grid. Both are in blocks. */
QN_INLINE bool qn_are_one_higher(const int32_t *numbers, const int32_t *before, int32_t count)
{
    for (int32_t i = 0; i < count; i += 4) {
        uint32_t differing = qn_i4_bits((qn_i4)qn_f4_load(numbers + i) - (qn_i4)qn_f4_load(before + i) != 1);
        if (differing & ((1U << QN_MIN(count - i, 4)) - 1))
            return false;
    }
    return true;
}

qn_status qn_neighbours_of(qn_context *ctx, const qn_snapshot *geo, const qn_neighbours **neighbours);

/* A half-edge has the number of the vertex that it leaves. Those between the same two points, whichever way they run,
 * are equivalent. The last vertex of a polyline starts none, and has -1 for all but `onward`. */
typedef struct qn_half_edge {
    int32_t next_equivalent; /* ascending, and from the highest back to the primary */
    int32_t primary;         /* the lowest equivalent */
    int32_t count;           /* of equivalents, with itself */
    int32_t onward;          /* the first half-edge, from this vertex on, that leaves its point; or -1 */
} qn_half_edge;

/* One per vertex. */
qn_status qn_half_edges_of(qn_context *ctx, const qn_snapshot *geo, const qn_half_edge **half_edges);

/* Writes the same with no cache, for a caller that needs them only for a moment. */
qn_status qn_find_half_edges(qn_context *ctx, const qn_snapshot *geo, qn_half_edge *half_edges);
