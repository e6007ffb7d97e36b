/* Where an item belongs in an octree. Every tree uses one grid, of cubes whose sides are powers of two, from the
 * smallest float to the largest. Seen as a fixed-point number, a coordinate has one bit for each size of cube, and the
 * three bits of a centre at one level pick an octant. Below the finest level, the item's number takes over, three bits
 * at a time, so that items in one place can be split too. */
#pragma once

#include "base/common.h"

enum {
    QN_NUMBER_LEVELS = 9,
    QN_SIGN_LEVEL = QN_NUMBER_LEVELS + 277, /* the highest: floats span 277 bits */
};

typedef struct qn_octree_key {
    uint32_t centre[3]; /* the bits of floats */
    int32_t number;
} qn_octree_key;

QN_INLINE qn_octree_key qn_octree_key_of(const qn_box *box, int32_t number)
{
    qn_octree_key key = {.number = number};
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        float centre = box->min[axis] * 0.5F + box->max[axis] * 0.5F + 0.0F; /* the zero drops the sign of -0 */
        memcpy(&key.centre[axis], &centre, sizeof centre);
    }
    return key;
}

/* The level of a float's last bit. */
QN_INLINE int32_t qn_finest_level(uint32_t magnitude)
{
    return QN_NUMBER_LEVELS + QN_MAX((int32_t)(magnitude >> 23), 1) - 1;
}

/* The highest level at which two keys lie in different octants; 0 if there is none. */
QN_INLINE int32_t qn_parting_level(const qn_octree_key *a, const qn_octree_key *b)
{
    int32_t level = (31 - __builtin_clz((uint32_t)(a->number ^ b->number) | 1)) / 3;
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        uint32_t differing = a->centre[axis] ^ b->centre[axis];
        int32_t bit = 31 - __builtin_clz(differing | 1);
        int32_t here = qn_finest_level(QN_MAX(a->centre[axis] & INT32_MAX, b->centre[axis] & INT32_MAX));
        here = bit == 31 ? QN_SIGN_LEVEL : here + QN_MIN(bit, 23);
        level = QN_MAX(level, differing ? here : 0);
    }
    return level;
}

QN_INLINE int32_t qn_octant(const qn_octree_key *key, int32_t level)
{
    if (level < QN_NUMBER_LEVELS)
        return key->number >> 3 * level & 7;
    uint32_t octant = 0;
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++) {
        uint32_t magnitude = key->centre[axis] & INT32_MAX;
        uint32_t digits = (magnitude & 0x7fffff) | (uint32_t)(magnitude > 0x7fffff) << 23;
        uint32_t shift = (uint32_t)(level - qn_finest_level(magnitude));
        octant |= (level == QN_SIGN_LEVEL ? key->centre[axis] >> 31 : digits >> QN_MIN(shift, 24) & 1) << axis;
    }
    return (int32_t)octant;
}
