/* The distance that decides every answer of a KD-tree. Rounding keeps order, so no point in a box is nearer by this
 * measure than the box is, and pruning needs no margin. */
#pragma once

#include "spatial/kd_tree.h"

/* Squared distances. */
typedef union qn_kd_squares {
    qn_d4 half[2];
    double lane[QN_LANES];
} qn_kd_squares;

QN_INLINE double qn_kd_square(const qn_kd_tree *tree, int32_t slot, qn_dvec3 place)
{
    qn_dvec3 gap = qn_dvec3_sub((qn_dvec3){tree->x[slot], tree->y[slot], tree->z[slot]}, place);
    return qn_dvec3_dot(gap, gap);
}

QN_INLINE qn_d4 qn_kd_four_squares(qn_f4 x, qn_f4 y, qn_f4 z, qn_dvec3 place)
{
    qn_d4 dx = qn_f4_widen(x) - place.x, dy = qn_f4_widen(y) - place.y, dz = qn_f4_widen(z) - place.z;
    return dx * dx + dy * dy + dz * dz;
}

QN_INLINE qn_kd_squares qn_kd_eight_squares(qn_v8 p, qn_dvec3 place)
{
    return (qn_kd_squares){{qn_kd_four_squares(qn_f8_low(p.x), qn_f8_low(p.y), qn_f8_low(p.z), place),
                            qn_kd_four_squares(qn_f8_high(p.x), qn_f8_high(p.y), qn_f8_high(p.z), place)}};
}

/* Bit i tells whether lane i is at most `limit`, which is finite. */
QN_INLINE uint32_t qn_kd_within(qn_kd_squares squares, double limit)
{
    return (qn_d4_signs(limit - squares.half[0]) | qn_d4_signs(limit - squares.half[1]) << 4) ^ 0xff;
}

/* The place in each branch's box that is nearest to `place`. For an unused branch it is infinitely far away. */
QN_INLINE qn_v8 qn_kd_clamp(const qn_kd_node *node, qn_v8 place)
{
    return (qn_v8){qn_f8_min(qn_f8_max(place.x, node->low.x), node->high.x),
                   qn_f8_min(qn_f8_max(place.y, node->low.y), node->high.y),
                   qn_f8_min(qn_f8_max(place.z, node->low.z), node->high.z)};
}

/* Lanes past the end of a leaf hold anything. */
QN_INLINE qn_v8 qn_kd_points(const qn_kd_tree *tree, int32_t slot)
{
    return (qn_v8){qn_f8_load(tree->x + slot), qn_f8_load(tree->y + slot), qn_f8_load(tree->z + slot)};
}
