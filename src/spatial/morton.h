/* Sorting items along a Morton curve, over a grid that is fitted to their centres. */
#pragma once

#include "base/parallel.h"
#include "base/simd.h"

/* What a builder knows of an item. */
typedef struct qn_seed {
    float centre[3]; /* at any scale at which the difference of two cannot overflow */
    int32_t item;
} qn_seed;

enum { QN_MORTON_FEW = 1 << 14, QN_MORTON_BITS = 14 };

typedef struct qn_morton_place {
    uint16_t code, rank; /* among the seeds with that code */
} qn_morton_place;

/* One worker's room for sorting. */
typedef struct qn_morton_scratch {
    qn_seed *seeds;          /* per seed */
    qn_morton_place *places; /* per seed */
    uint16_t *cells;         /* 1 << QN_MORTON_BITS */
} qn_morton_scratch;

/* Both sorts are stable, and leave each seed's code in `codes`. Each bit of a code halves the longest side that the
 * bits above it left. Seeds with equal codes are told apart by sorting them again on their own. */

/* For up to QN_MORTON_FEW seeds, on the calling thread. */
QN_DECLARE_KERNEL(void, qn_morton_sort_few, (qn_seed * seeds, int32_t count, uint16_t *codes, qn_morton_scratch room));

/* For any number, on every thread. */
QN_DECLARE_KERNEL(qn_status, qn_morton_sort_many,
                  (qn_context * ctx, const qn_seed *seeds, int32_t count, uint16_t *codes, qn_seed *sorted));
