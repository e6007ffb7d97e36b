/* The one parallel loop, and the plumbing of count, prefix-sum, fill. */
#pragma once

#include "base/context.h"

/* Items per chunk for a loop that spends a few nanoseconds on each. A multiple of every vector width. */
enum { QN_GRAIN = 8192 };

/* Chunks depend only on the count and the grain, so results kept per chunk are the same on any thread count. */
typedef struct qn_chunk {
    int32_t begin, end;
    int32_t index;
    int32_t
        worker; /* below qn_worker_count(); no two chunks of a loop run at once with the same, so it picks scratch */
} qn_chunk;

typedef void qn_kernel(void *job, qn_chunk chunk);

static inline int32_t qn_chunk_count(int32_t count, int32_t grain)
{
    return (int32_t)(((int64_t)count + grain - 1) / grain);
}

/* A last chunk that is under half full is not worth a thread. */
static inline int32_t qn_worker_count(const qn_context *ctx, int32_t count, int32_t grain)
{
    int32_t chunks = qn_chunk_count(count > grain ? count - grain / 2 : count, grain);
    return QN_MIN(ctx->def.threads, chunks);
}

/* Runs `kernel` over [0, count) in chunks of `grain`; a single chunk stays on the calling thread. Cancelling and the
 * deadline stop it between chunks. */
qn_status qn_parallel_for(qn_context *ctx, int32_t count, int32_t grain, qn_kernel *kernel, void *job);

/* The same, but nothing stops it: for changing memory in place, where stopping halfway would lose data. */
void qn_parallel_finish(qn_context *ctx, int32_t count, int32_t grain, qn_kernel *kernel, void *job);

/* Turns `count` sizes into `count + 1` offsets, in place, and returns the total. The offsets hold only if it fits. */
int64_t qn_prefix_sum(int32_t *values, int32_t count);

void qn_parallel_copy(qn_context *ctx, void *to, const void *from, size_t size);

/* Repeats the `size` bytes of `item`. */
void qn_fill(void *to, const void *item, size_t size, size_t count);
void qn_parallel_fill(qn_context *ctx, void *to, const void *item, size_t size, int32_t count);

/* For kernels that look for a fault: keeps the lowest index, whichever thread finds it. Start from INT32_MAX. */
static inline void qn_note_lowest(atomic_int *lowest, int32_t index)
{
    int seen = atomic_load_explicit(lowest, memory_order_relaxed);
    while (index < seen && !atomic_compare_exchange_weak(lowest, &seen, index)) {
    }
}
