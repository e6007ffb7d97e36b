/* Allocating on behalf of a context: blocks, growing arrays and arenas. A failure sets the context's error. */
#pragma once

#include "base/block.h"

/* Each returns a block, or null. */
void *qn_alloc(qn_context *ctx, size_t count, size_t item_size);
void *qn_alloc_object(qn_context *ctx, size_t size, void (*finalize)(void *block)); /* zeroed */
void *qn_alloc_copy(qn_context *ctx, const void *data, size_t size);

/* Sets the error for a qn_pool_alloc() of `size` bytes that failed. */
qn_status qn_fail_memory(qn_context *ctx, size_t size);

/* Assigns the result of an allocation, and returns from the enclosing function if it failed. */
#define QN_TRY_ALLOC(pointer, allocation) \
    do {                                  \
        (pointer) = (allocation);         \
        if (!(pointer))                   \
            return QN_ERROR_MEMORY;       \
    } while (0)

/* A block of `count` uninitialised items. */
#define QN_NEW(ctx, pointer, count) QN_TRY_ALLOC(pointer, qn_alloc(ctx, (size_t)(count), sizeof *(pointer)))

/* Grows the block in `pointer`, which may start as null, to hold at least `count` items. Keeps its content. */
#define QN_RESERVE(ctx, pointer, count) QN_TRY(qn_reserve(ctx, &(pointer), (size_t)(count), sizeof *(pointer)))
qn_status qn_reserve(qn_context *ctx, void *variable, size_t count, size_t item_size);

/* Memory that is freed all at once, or back to a mark. Zero is an empty arena, and a copy of one is a mark. */
typedef struct qn_arena {
    struct qn_arena_page *newest;
    char *next, *end;
} qn_arena;

/* Uninitialised, or null. Aligned for vectors, and followed by QN_BLOCK_SLACK readable bytes. */
void *qn_arena_alloc(qn_context *ctx, qn_arena *arena, size_t count, size_t item_size);
void qn_arena_rewind(qn_arena *arena, qn_arena mark);

static inline void qn_arena_clear(qn_arena *arena)
{
    qn_arena_rewind(arena, (qn_arena){0});
}
