/* Dividing the arc of each strip evenly. */
#include "ops/bevel/bevel.h"

#include "base/simd_maths.h"

void QN_KERNEL(qn_bevel_divide_arcs)(void *bevel, qn_chunk strips)
{
    const qn_bevel *b = bevel;
    for (int32_t first = strips.begin; first < strips.end; first += QN_LANES) {
        int32_t count = QN_MIN(strips.end - first, QN_LANES);
        qn_f8 cosine = {0}, one = qn_f8_splat(1), least = qn_f8_splat(1e-7F);
        float *arcs[QN_LANES][2];
        for (int32_t lane = 0; lane < count; lane++) {
            int32_t edge = b->strip_edges[first + lane];
            cosine[lane] = qn_bevel_flatness(b, edge);
            arcs[lane][0] = qn_rail_arc(b, qn_strip_rail(b, edge));
            arcs[lane][1] = qn_rail_arc(b, qn_strip_rail(b, b->links.twins[edge]));
        }
        qn_f8 half =
            qn_f8_atan2(qn_f8_sqrt(qn_f8_max(one - cosine, least)), qn_f8_sqrt(qn_f8_max(one + cosine, least)));
        qn_f8 whole = qn_f8_sin(half);
        for (int32_t j = 1; j < b->segments; j++) {
            qn_f8 progress = qn_f8_sin(half * ((float)j / (float)b->segments)) / whole;
            for (int32_t lane = 0; lane < count; lane++)
                arcs[lane][0][j - 1] = arcs[lane][1][j - 1] = progress[lane];
        }
    }
}
