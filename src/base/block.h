/* Blocks: all of Quoin's memory. They are counted references from a thread-safe pool that keeps what comes back, so
 * warm work never reaches the host's allocator. */
#pragma once

#include "base/common.h"

enum {
    QN_BLOCK_ALIGNMENT = 64,
    QN_BLOCK_SLACK = 32, /* readable bytes after every block, so that a vector load may overrun the last element */
};

typedef struct qn_pool qn_pool;

/* The pool lives until it has been closed and its last block has returned. */
qn_pool *qn_pool_open(const qn_allocator *allocator, uint64_t max_memory);
void qn_pool_close(qn_pool *pool);
void qn_pool_trim(qn_pool *pool);
void qn_pool_usage(qn_pool *pool, qn_memory_use *use);
void qn_pool_reset_peak(qn_pool *pool);

/* Uninitialised, or null. Sets no error, so a parallel kernel may call it; other code calls qn_alloc(). */
void *qn_pool_alloc(qn_pool *pool, size_t size);

/* `finalize` runs when the last reference goes, to release what the block holds. */
void qn_set_finalizer(void *block, void (*finalize)(void *block));

/* All of these accept null. */
void *qn_retain(const void *block);
void qn_release(const void *block);
bool qn_is_shared(const void *block);
size_t qn_block_size(const void *block);

/* Declares a reference that is released when it goes out of scope, so that any path may return early:
 *     QN_OWNED qn_column *column = NULL;
 *     QN_TRY(qn_column_create(ctx, count, stride, &column));
 *     *result = QN_TAKE(column); */
#define QN_OWNED __attribute__((cleanup(qn_release_at), unused))
#define QN_TAKE(variable) ((__typeof__(variable))qn_exchange(&(variable), NULL))

/* Releases what `variable` holds, and gives it the reference `block`. */
#define QN_REPLACE(variable, block) qn_release(qn_exchange(&(variable), (block)))

static inline void *qn_exchange(void *variable, const void *block)
{
    void *old;
    memcpy(&old, variable, sizeof old);
    memcpy(variable, &block, sizeof block);
    return old;
}

static inline void qn_release_at(void *variable)
{
    qn_release(qn_exchange(variable, NULL));
}
