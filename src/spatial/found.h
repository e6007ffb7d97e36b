/* Gathers the numbers that a single query finds, in any order and with repeats, into the caller's qn_found. */
#pragma once

#include "base/common.h"
#include "quoin/spatial.h"

typedef struct qn_gatherer {
    qn_found *found;
    int32_t count;
    int32_t settled; /* this many at the front are ascending and distinct */
    int64_t offered;
    bool overflowed;
} qn_gatherer;

void qn_gather_when_full(qn_gatherer *gatherer, int32_t item);

static inline void qn_gather(qn_gatherer *gatherer, int32_t item)
{
    gatherer->offered++;
    if (gatherer->count < gatherer->found->capacity)
        gatherer->found->items[gatherer->count++] = item;
    else if (!gatherer->overflowed)
        qn_gather_when_full(gatherer, item);
}

/* Sorts, drops repeats and sets found->count. QN_OK or QN_ERROR_TOO_SMALL. */
qn_status qn_gather_finish(qn_gatherer *gatherer);
