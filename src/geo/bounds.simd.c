#include "geo/bounds.h"

#include "base/simd.h"

bool QN_KERNEL(qn_bound_points)(const qn_vec3 *points, int32_t count, qn_box *box)
{
    /* Eight points are three vectors, and each lane of those always sees the same axis: no transposing. */
    const float *coords = (const float *)points;
    qn_f8 low[3], high[3], poison = qn_f8_splat(0);
    for (int32_t k = 0; k < 3; k++) {
        low[k] = qn_f8_splat(INFINITY);
        high[k] = qn_f8_splat(-INFINITY);
    }
    size_t at = 0, total = 3 * (size_t)count;
    for (; at + 3 * QN_LANES <= total; at += 3 * QN_LANES) {
#pragma GCC unroll 3
        for (size_t k = 0; k < 3; k++) {
            qn_f8 v = qn_f8_load(coords + at + k * QN_LANES);
            low[k] = qn_f8_min(v, low[k]);
            high[k] = qn_f8_max(v, high[k]);
            poison = (qn_f8)((qn_i8)poison | (qn_i8)(v * 0.0F)); /* not a number, unless v is finite */
        }
    }

    bool finite = qn_i8_bits(qn_f8_equal(poison, poison)) == 0xff;
    *box = qn_box_empty();
    for (int32_t i = 0; i < 3 * QN_LANES; i++) {
        box->min[i % 3] = QN_MIN(low[i / QN_LANES][i % QN_LANES], box->min[i % 3]);
        box->max[i % 3] = QN_MAX(high[i / QN_LANES][i % QN_LANES], box->max[i % 3]);
    }
    for (; at < total; at++) {
        box->min[at % 3] = QN_MIN(coords[at], box->min[at % 3]);
        box->max[at % 3] = QN_MAX(coords[at], box->max[at % 3]);
        finite &= isfinite(coords[at]) != 0;
    }
    return finite;
}
