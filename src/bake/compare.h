/* Whether two corners at one point give the same output. */
#pragma once

#include "bake/encode.h"

QN_INLINE qn_f4 qn_key_load(const qn_key *key, int32_t element)
{
    return qn_f4_load(key->data + (uint32_t)element * key->stride);
}

/* Out of line, which leaves the registers to the loops that call it. */
static __attribute__((noinline, cold, unused)) bool qn_codes_agree(const qn_part *part, qn_f4 a, qn_f4 b)
{
    return qn_i4_bits(qn_encode(part, a) == qn_encode(part, b)) == 0xf;
}

/* Most pairs are settled without encoding them. */
QN_INLINE bool qn_key_agrees(const qn_key *key, int32_t first, int32_t second)
{
    qn_f4 a = qn_key_load(key, first), b = qn_key_load(key, second);
    if ((~qn_i4_bits((qn_i4)a == (qn_i4)b) & key->lanes) == 0)
        return true;
    if (qn_i4_bits((a < b) | (b < a)) & key->exact_lanes)
        return false;
    return qn_codes_agree(key->part, a, b);
}

/* The first `prim_key_count` keys are on primitives. */
QN_INLINE bool qn_corners_agree(const qn_key *keys, int32_t prim_key_count, int32_t key_count,
                                const int32_t *vertex_prims, int32_t first, int32_t second)
{
    for (int32_t i = 0; i < prim_key_count; i++)
        if (!qn_key_agrees(&keys[i], vertex_prims[first], vertex_prims[second]))
            return false;
    for (int32_t i = prim_key_count; i < key_count; i++)
        if (!qn_key_agrees(&keys[i], first, second))
            return false;
    return true;
}
