/* What packets share. A packet is eight neighbouring queries, one per lane, that walk a KD-tree together. It measures
 * in floats, and turns to the exact distance wherever those leave a doubt. */
#pragma once

#include "spatial/kd_distance.h"

/* Rough squares are held between the first two, where floats are precise. Those beyond become equal, and so doubtful.
 */
#define QN_KD_LEAST 0x1p-100F
#define QN_KD_GREATEST 0x1p120F
#define QN_KD_NONE 0x1p124F

/* Within a few floats of the true square plus QN_KD_LEAST. */
QN_INLINE qn_f8 qn_kd_rough_squares(qn_v8 a, qn_v8 b)
{
    qn_v8 gap = qn_v8_sub(a, b);
    return qn_f8_min_positive((gap.x * gap.x + QN_KD_LEAST) + (gap.y * gap.y + gap.z * gap.z),
                              qn_f8_splat(QN_KD_GREATEST));
}

/* For each branch, its least rough square from a place that reaches it, or QN_KD_NONE. */
QN_INLINE qn_f8 qn_kd_rate_branches(const qn_kd_node *node, const qn_v8 *places, const qn_f8 *reach)
{
    qn_f8 none = qn_f8_splat(QN_KD_NONE), least = none;
#pragma GCC unroll 8
    for (int32_t lane = 0; lane < QN_LANES; lane++) {
        qn_v8 place = qn_v8_splat((qn_vec3){places->x[lane], places->y[lane], places->z[lane]});
        qn_f8 squares = qn_kd_rough_squares(qn_kd_clamp(node, place), place);
        qn_i8 beyond = qn_i8_less((qn_i8)qn_f8_splat((*reach)[lane]), (qn_i8)squares);
        least = qn_f8_min_positive(least, qn_f8_max_positive(squares, (qn_f8)(beyond & (qn_i8)none)));
    }
    return least;
}

/* Lists the slots of those `branches` that are leaves, and returns how many. It may write as many as a node can have.
 */
QN_INLINE int32_t qn_kd_list_slots(const qn_kd_node *node, uint32_t branches, int32_t *slots)
{
    int32_t count = 0;
    for (uint32_t leaves = branches & qn_i8_bits(node->links); leaves; leaves &= leaves - 1) {
        qn_range leaf = qn_leaf_slots(node->links[__builtin_ctz(leaves)]);
        qn_i8_store(slots + count, (qn_i8){0, 1, 2, 3, 4, 5, 6, 7} + leaf.begin);
        count += leaf.end - leaf.begin;
    }
    return count;
}
