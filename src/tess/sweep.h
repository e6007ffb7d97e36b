/* Triangulating a graph whose edges do not cross, in one sweep. */
#pragma once

#include "quoin/tess.h"
#include "tess/ears.h"
#include "tess/graph.h"

/* Counter-clockwise triangles between the points of a graph. The caller provides room for two per point. */
typedef struct qn_triangle_list {
    int32_t *corners; /* three each */
    int32_t *owners;  /* a contour each; may be null */
    int32_t count;
    int32_t *outers; /* needed with `owners`: per contour, the one round it as far as is known; they start at -1 */

    /* Optional, with room for three per point: the edges of the graph as the triangles have them, cut at every point
     * that they pass through. Each is a qn_pack_key() of its points, the lower first. */
    uint64_t *walls;
    int32_t wall_count;
} qn_triangle_list;

QN_INLINE bool qn_rule_fills(qn_winding_rule rule, int32_t winding)
{
    if (rule == QN_WINDING_ODD)
        return winding & 1;
    return rule == QN_WINDING_NONZERO    ? winding != 0
           : rule == QN_WINDING_POSITIVE ? winding > 0
           : rule == QN_WINDING_NEGATIVE ? winding < 0
                                         : winding >= 2 || winding <= -2;
}

size_t qn_sweep_scratch_size(int32_t points, int32_t edges);

/* Covers what is inside by `rule` with triangles that have area, and uses every point there. Returns false if two
 * edges cross, or if `pace` stops. It allocates nothing, so any thread may call it. */
bool qn_sweep(const qn_plane_graph *graph, qn_winding_rule rule, void *scratch, qn_pace *pace,
              qn_triangle_list *triangles);
