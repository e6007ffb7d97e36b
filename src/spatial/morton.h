/* Sorting items along a Morton curve, over a grid that is fitted to their centres. */
#pragma once

#include "base/parallel.h"
#include "base/simd.h"

/* A box in two vectors, whose last lanes mean nothing. */
typedef struct qn_box4 {
    qn_f4 low, high;
} qn_box4;

/* What a builder knows of an item, at a quarter of the scale so that no difference overflows. */
typedef struct qn_seed {
    float centre[3];
    int32_t tag; /* the item's number, under as many leading bits of its size as there is room for */
} qn_seed;

/* The bits of a tag that number one of `count` items. */
static inline int32_t qn_item_mask(int32_t count)
{
    return (int32_t)(UINT32_MAX >> __builtin_clz((uint32_t)count | 1));
}

QN_INLINE void qn_seed_set(qn_seed *seed, qn_box4 box, int32_t item, int32_t item_mask)
{
    qn_f4 low = box.low * 0.25F, high = box.high * 0.25F, size = high - low;
    size = qn_f4_max(size, __builtin_shufflevector(size, size, 1, 2, 0, 0));
    size = qn_f4_max(size, __builtin_shufflevector(size, size, 1, 2, 0, 0));
    qn_f4_store(seed, (low + high) * 0.5F);
    seed->tag = (((qn_i4)size)[0] & ~item_mask) | item;
}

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

/* Seeds to sort, and where their codes go. */
typedef struct qn_morton_run {
    qn_seed *seeds;
    uint16_t *codes;
    int32_t count;
    int32_t item_mask;
} qn_morton_run;

/* Both sorts are stable. The top bit of a code sets large items apart, if there are any, and each other bit halves the
 * longest side that is left. Seeds with equal codes are told apart by sorting them again on their own. */

/* For up to QN_MORTON_FEW seeds, in place, on the calling thread. */
QN_DECLARE_KERNEL(void, qn_morton_sort_few, (qn_morton_run run, qn_morton_scratch room));

/* For any number, on every thread. */
QN_DECLARE_KERNEL(qn_status, qn_morton_sort_many, (qn_context * ctx, qn_morton_run run, qn_seed *sorted));
