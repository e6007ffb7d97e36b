/* Gathers the numbers that a single query finds, in any order and with repeats, into the caller's qn_found. */
#pragma once

#include "base/sort.h"
#include "quoin/spatial.h"

typedef struct qn_gatherer {
    qn_found *found;
    int32_t count;
    int32_t settled; /* this many at the front are ascending and distinct */
    int64_t offered;
    bool overflowed;
    bool of_pairs; /* then an item is two numbers, and comes through qn_gather_pair() */
} qn_gatherer;

void qn_gather_when_full(qn_gatherer *gatherer, uint64_t key);

QN_INLINE void qn_gather_key(qn_gatherer *gatherer, int32_t width, uint64_t key)
{
    gatherer->offered++;
    if (gatherer->count < gatherer->found->capacity && gatherer->settled == 0)
        qn_put_key(gatherer->found->items, gatherer->count++, width, key);
    else if (!gatherer->overflowed)
        qn_gather_when_full(gatherer, key);
}

static inline void qn_gather(qn_gatherer *gatherer, int32_t item)
{
    qn_gather_key(gatherer, 1, qn_pack_key(0, item));
}

static inline void qn_gather_pair(qn_gatherer *gatherer, int32_t first, int32_t second)
{
    qn_gather_key(gatherer, 2, qn_pack_key(first, second));
}

/* Sorts, drops repeats and sets found->count. QN_OK or QN_ERROR_TOO_SMALL. */
qn_status qn_gather_finish(qn_gatherer *gatherer);
