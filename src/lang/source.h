/* A program's text, and errors that point into it. */
#pragma once

#include "base/context.h"

enum { QN_MAX_SOURCE_SIZE = 1 << 30 };

typedef struct qn_source {
    const char *name;
    const char *text; /* ends with its only zero byte */
    int32_t size;
} qn_source;

/* Copies both into `arena`, less a byte order mark. Refuses what is plainly not UTF-8 text. */
qn_status qn_source_copy(qn_context *ctx, qn_arena *arena, const char *name, const char *text, size_t size,
                         qn_source *source);

/* Copies `size` bytes and adds a zero. Null when out of memory. */
char *qn_arena_text(qn_context *ctx, qn_arena *arena, const char *text, size_t size);

/* Returns `status`. If that is a failure with no place yet, its place becomes `offset`. */
static inline qn_status qn_locate(qn_context *ctx, const qn_source *source, int32_t offset, qn_status status)
{
    if (status != QN_OK)
        qn_error_at(ctx, source->name, source->text, (size_t)source->size, (size_t)offset);
    return status;
}

#define qn_syntax_error(ctx, source, offset, ...) \
    qn_locate(ctx, source, offset, qn_fail(ctx, QN_ERROR_SYNTAX, __VA_ARGS__))
