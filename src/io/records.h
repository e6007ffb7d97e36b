/* Writing many records of text: formatted in parallel, a batch at a time, and handed to the sink in order. */
#pragma once

#include "io/format.h"

typedef struct qn_records {
    const void *job;
    size_t (*room)(const void *job, qn_range range);           /* the most bytes that `print` may touch */
    char *(*print)(const void *job, qn_range range, char *to); /* returns the end of its text */
    int32_t count;
    int32_t grain; /* records that make about 100 KB */
} qn_records;

qn_status qn_write_records(qn_context *ctx, const qn_sink *sink, const qn_records *records);
