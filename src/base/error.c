#include "base/error.h"

#include "base/context.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { EXCERPT_REACH = 100, LONGEST_COMPARED = 63 };

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Formats one line that is safe to show, whatever bytes a user's names hold. */
static void format_line(char *line, size_t size, const char *format, va_list arguments)
{
    if (vsnprintf(line, size, format, arguments) >= (int)size) {
        size_t cut = size - sizeof "...";
        while (cut > 0 && continues_character(line[cut]))
            cut--;
        memcpy(line + cut, "...", sizeof "...");
    }
    for (char *c = line; *c; c++)
        if (qn_is_control(*c))
            *c = '?';
}

QN_PRINTF(3) static void print_line(char *line, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_line(line, size, format, arguments);
    va_end(arguments);
}

static qn_status compose_report(qn_messages *m)
{
    char numbers[32] = "";
    if (m->error.line > 0)
        print_line(numbers, sizeof numbers, ":%d:%d", m->error.line, m->error.column);
    (void)snprintf(m->report, sizeof m->report, "%s%s%serror: %s%s", m->file, numbers,
                   m->file[0] || numbers[0] ? ": " : "", m->cause, m->excerpt);
    return m->error.status;
}

void qn_set_error(qn_context *ctx, qn_status status, const char *format, ...)
{
    qn_messages *m = &ctx->messages;
    char cause[QN_CAUSE_SIZE]; /* an argument may be the previous cause */
    va_list arguments;
    va_start(arguments, format);
    format_line(cause, sizeof cause, format, arguments);
    va_end(arguments);

    memcpy(m->cause, cause, strlen(cause) + 1);
    m->error.status = status;
    qn_error_unplace(ctx);
}

void qn_error_unplace(qn_context *ctx)
{
    qn_messages *m = &ctx->messages;
    m->file[0] = m->excerpt[0] = '\0';
    m->error.line = m->error.column = 0;
    compose_report(m);
}

qn_status qn_error_adopt(qn_context *ctx, const qn_context *from)
{
    qn_messages *m = &ctx->messages;
    const qn_messages *theirs = &from->messages;
    if (m == theirs)
        return m->error.status;
    memcpy(m->cause, theirs->cause, sizeof m->cause);
    memcpy(m->file, theirs->file, sizeof m->file);
    memcpy(m->excerpt, theirs->excerpt, sizeof m->excerpt);
    m->offset = theirs->offset;
    m->error.status = theirs->error.status;
    m->error.line = theirs->error.line;
    m->error.column = theirs->error.column;
    return compose_report(m);
}

static qn_status surround_cause(qn_messages *m, const char *before, const char *after)
{
    char cause[QN_CAUSE_SIZE];
    print_line(cause, sizeof cause, "%s%s%s", before, m->cause, after);
    memcpy(m->cause, cause, strlen(cause) + 1);
    return compose_report(m);
}

qn_status qn_error_prefix(qn_context *ctx, const char *format, ...)
{
    char prefix[QN_CAUSE_SIZE / 4];
    va_list arguments;
    va_start(arguments, format);
    format_line(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    return surround_cause(&ctx->messages, prefix, "");
}

qn_status qn_error_in_file(qn_context *ctx, const char *file)
{
    qn_messages *m = &ctx->messages;
    if (!m->file[0])
        print_line(m->file, sizeof m->file, "%s", file);
    return compose_report(m);
}

/* The line around `at`, and a caret under it. */
static void quote_line(char *out, const char *line, const char *at, const char *text_end)
{
    const char *from = at - line > EXCERPT_REACH ? at - EXCERPT_REACH : line;
    while (from < at && continues_character(*from))
        from++;
    const char *to = at;
    while (to < text_end && *to != '\n' && *to != '\r' && to - at < EXCERPT_REACH)
        to++;
    while (to > at && to < text_end && continues_character(*to))
        to--;

    *out++ = '\n';
    for (const char *c = from; c < to; c++)
        *out++ = (char)(qn_is_control(*c) ? ' ' : *c);
    *out++ = '\n';
    for (const char *c = from; c < at; c++)
        if (!continues_character(*c))
            *out++ = ' ';
    memcpy(out, "^", sizeof "^");
}

qn_status qn_error_at(qn_context *ctx, const char *file, const char *text, size_t size, size_t offset)
{
    qn_messages *m = &ctx->messages;
    if (m->file[0] || m->error.line > 0)
        return m->error.status;

    const char *at = text + QN_MIN(offset, size), *line = text;
    m->offset = offset;
    m->error.line = m->error.column = 1;
    for (const char *c = text; c < at; c++) {
        if (*c == '\n' || (*c == '\r' && (c + 1 == text + size || c[1] != '\n'))) {
            m->error.line += m->error.line < INT32_MAX;
            line = c + 1;
        }
    }
    for (const char *c = line; c < at && m->error.column < INT32_MAX; c++)
        m->error.column += !continues_character(*c);
    quote_line(m->excerpt, line, at, text + size);
    return qn_error_in_file(ctx, file);
}

void qn_warn(qn_context *ctx, const char *format, ...)
{
    qn_messages *m = &ctx->messages;
    char warning[QN_WARNING_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_line(warning, sizeof warning, format, arguments);
    va_end(arguments);

    for (int32_t i = 0; i < m->warning_count; i++)
        if (strcmp(m->warnings[i], warning) == 0)
            return;
    if (m->warning_count < QN_MAX_WARNINGS)
        memcpy(m->warnings[m->warning_count++], warning, sizeof warning);
    else
        print_line(m->warnings[QN_MAX_WARNINGS - 1], QN_WARNING_SIZE, "further warnings were left out");
}

/* Insertions, deletions, substitutions and swaps of neighbours, in any letter case (optimal string alignment). */
static int32_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > LONGEST_COMPARED || b_length > LONGEST_COMPARED)
        return INT32_MAX;

    int32_t rows[3][LONGEST_COMPARED + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        int32_t *row = rows[i % 3];
        const int32_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (int32_t)(i + j);
                continue;
            }
            int32_t substituted = above[j - 1] + (qn_lower(a[i - 1]) != qn_lower(b[j - 1]));
            row[j] = QN_MIN(substituted, QN_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = QN_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

/* Lower is likelier, and INT32_MAX is no match. An abbreviation ranks between one slip and two. */
static int32_t rank_as_meant(const char *typed, const char *name)
{
    size_t length = strlen(typed), slips = (size_t)edit_distance(typed, name);
    int32_t rank = slips < length && slips <= (length + 2) / 3 ? 2 * (int32_t)slips : INT32_MAX;
    return length >= 3 && strncmp(typed, name, length) == 0 ? QN_MIN(rank, 3) : rank;
}

void qn_suggestion_offer(qn_suggestion *suggestion, const char *name)
{
    int32_t rank = rank_as_meant(suggestion->typed, name);
    if (rank < (suggestion->best ? suggestion->best_rank : INT32_MAX)) {
        suggestion->best = name;
        suggestion->best_rank = rank;
    }
    char known[sizeof suggestion->known];
    print_line(known, sizeof known, "%s%s%s", suggestion->known, suggestion->offered++ ? ", " : "", name);
    memcpy(suggestion->known, known, sizeof known);
}

qn_status qn_error_suggest(qn_context *ctx, const qn_suggestion *suggestion)
{
    char advice[sizeof suggestion->known + 32] = "";
    if (suggestion->best)
        print_line(advice, sizeof advice, "; did you mean '%s'?", suggestion->best);
    else if (suggestion->offered > 0)
        print_line(advice, sizeof advice, "; known: %s", suggestion->known);
    return surround_cause(&ctx->messages, "", advice);
}

const qn_error *qn_context_error(const qn_context *ctx)
{
    return &ctx->messages.error;
}

qn_status qn_context_fail(qn_context *ctx, qn_status status, const char *cause)
{
    return qn_fail(ctx, status, "%s", cause);
}

const char *qn_context_warning(const qn_context *ctx, int32_t index)
{
    return index >= 0 && index < ctx->messages.warning_count ? ctx->messages.warnings[index] : NULL;
}

void qn_context_clear_warnings(qn_context *ctx)
{
    ctx->messages.warning_count = 0;
}
