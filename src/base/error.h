/* Recording errors and warnings. Only the calling thread may: a parallel kernel leaves a note for it instead. */
#pragma once

#include "base/common.h"

enum { QN_MAX_WARNINGS = 32, QN_WARNING_SIZE = 256, QN_CAUSE_SIZE = 768, QN_PLACE_SIZE = 512, QN_EXCERPT_SIZE = 640 };

/* Fixed buffers, so that running out of memory can be reported too. */
typedef struct qn_messages {
    qn_error error;
    size_t offset; /* of the error's place in its text */
    char cause[QN_CAUSE_SIZE];
    char file[QN_PLACE_SIZE];
    char excerpt[QN_EXCERPT_SIZE];
    char report[QN_CAUSE_SIZE + QN_PLACE_SIZE + QN_EXCERPT_SIZE + 64];
    char warnings[QN_MAX_WARNINGS][QN_WARNING_SIZE];
    int32_t warning_count;
} qn_messages;

/* Sets the error, with no place yet, and returns `status`, which is never QN_OK.
 * A cause starts in lower case, quotes users' names in 'single quotes' and has no full stop. */
#define qn_fail(ctx, status, ...) (qn_set_error(ctx, status, __VA_ARGS__), (qn_status)(status))
QN_PRINTF(3) __attribute__((cold)) void qn_set_error(qn_context *ctx, qn_status status, const char *format, ...);

/* These add to the current error and return its status. Once it has a place, it keeps that one. */
QN_PRINTF(2) qn_status qn_error_prefix(qn_context *ctx, const char *format, ...);
qn_status qn_error_in_file(qn_context *ctx, const char *file);
qn_status qn_error_at(qn_context *ctx, const char *file, const char *text, size_t size, size_t offset);

/* Takes the place away, so that the error can be given another. */
void qn_error_unplace(qn_context *ctx);

/* Makes the error of another context this one's, and returns its status. */
qn_status qn_error_adopt(qn_context *ctx, const qn_context *from);

QN_PRINTF(2) void qn_warn(qn_context *ctx, const char *format, ...);

/* Finds what a misspelt name was meant to be: offer it every known name, then add the result to the error. */
typedef struct qn_suggestion {
    const char *typed;
    const char *best;
    int32_t best_rank;
    int32_t offered;
    char known[256];
} qn_suggestion;

void qn_suggestion_offer(qn_suggestion *suggestion, const char *name);

/* Appends "; did you mean 'x'?", or lists the known names if none is close. */
qn_status qn_error_suggest(qn_context *ctx, const qn_suggestion *suggestion);
