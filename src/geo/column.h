/* Columns: packed values that are shared until someone writes, and that remember where they were written. */
#pragma once

#include "base/context.h"

/* A block. Two columns with one version have the same content, so a cache keeps the version and no reference. */
typedef struct qn_column {
    void *data; /* aligned like a block, with the same slack after it */
    uint64_t version;
    uint64_t next_version;
    struct qn_write_log *log;
    int32_t count, capacity;
    int32_t stride; /* bytes per element */
} qn_column;

/* The content is uninitialised, and may be written freely until the column is first shown to anyone. */
qn_status qn_column_create(qn_context *ctx, int32_t count, int32_t stride, qn_column **column);

/* Makes *column one that nothing else shares and that has room for `capacity` elements, by copying if need be. Its
 * content and version stay. After that, writing cannot fail. */
qn_status qn_column_own(qn_context *ctx, qn_column **column, int32_t capacity);

/* Every write to an owned column is announced by one of these. */
void qn_column_touch(qn_context *ctx, qn_column *column, qn_range written);
void qn_column_touch_all(qn_column *column);

/* How many writes lie between `version` and now, or -1 if that is not known and anything may have changed. */
int32_t qn_column_writes_since(const qn_column *column, uint64_t version);

/* One of those writes; age 0 is the latest. They may overlap. */
qn_range qn_column_write(const qn_column *column, int32_t age);

static inline void *qn_column_at(const qn_column *column, int32_t element)
{
    return (char *)column->data + (size_t)element * (size_t)column->stride;
}

/* to[i] = from[sources[i]], or `fallback` where that is -1. `fallback` is null if there is no such source. */
qn_status qn_column_gather(qn_context *ctx, const qn_column *from, const int32_t *sources, int32_t count,
                           const void *fallback, qn_column **to);
