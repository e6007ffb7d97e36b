#include "tess/graph.h"

#include "base/simd.h"

QN_INLINE qn_i8 count_before(const qn_point2 *points, int32_t count, qn_f8 x, qn_f8 y, bool breaks_ties)
{
    qn_i8 before = qn_i8_splat(0);
#pragma GCC unroll 4
    for (int32_t other = 0; other < count; other++) {
        qn_f8 other_x = qn_f8_splat(points[other].x);
        before -= qn_f8_less(other_x, x);
        if (breaks_ties)
            before -= qn_f8_equal(other_x, x) & qn_f8_less(qn_f8_splat(points[other].y), y);
    }
    return before;
}

/* Returns the sum of the ranks. */
QN_INLINE int32_t rank(const qn_point2 *points, int32_t count, int32_t *ranks, bool breaks_ties)
{
    const qn_i8 lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    qn_i8 sums = qn_i8_splat(0);
    for (int32_t first = 0; first < count; first += QN_LANES) {
        const qn_point2 *p = points + first;
        bool has_upper_half = first + 4 < count;
        qn_f8 a = qn_f8_join(qn_f4_load(p), qn_f4_load(p + 4 * has_upper_half));
        qn_f8 b = qn_f8_join(qn_f4_load(p + 2), qn_f4_load(p + 4 * has_upper_half + 2));
        qn_i8 before =
            count_before(points, count, QN_SHUFFLE(a, b, 0, 2, 0, 2), QN_SHUFFLE(a, b, 1, 3, 1, 3), breaks_ties);
        qn_i8_store(ranks + first, before);
        sums += before & qn_i8_less(lanes, qn_i8_splat(count - first));
    }
    return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

/* Comparing every pair has no branch to mispredict, which for a glyph's worth of points beats any real sort. */
bool QN_KERNEL(qn_rank_points)(const qn_point2 *points, int32_t count, int32_t *ranks)
{
    /* Each pair that ties is missing from the sum. */
    int32_t pairs = count * (count - 1) / 2;
    return rank(points, count, ranks, false) == pairs || rank(points, count, ranks, true) == pairs;
}
