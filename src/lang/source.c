#include "lang/source.h"

#include "base/text.h"

static qn_status check_encoding(qn_context *ctx, const char *text, size_t size)
{
    if (size > QN_MAX_SOURCE_SIZE)
        return qn_fail(ctx, QN_ERROR_LIMIT, "the text is longer than the limit of %d bytes", QN_MAX_SOURCE_SIZE);
    bool marked = qn_starts_with(text, size, "\xff\xfe") || qn_starts_with(text, size, "\xfe\xff");
    bool half_zeros = size >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3];
    if (marked || half_zeros)
        return qn_fail(ctx, QN_ERROR_SYNTAX, "the text is encoded as UTF-16; save it as UTF-8");
    if (size > 0 && memchr(text, 0, size))
        return qn_fail(ctx, QN_ERROR_SYNTAX, "this is not UTF-8 text: it holds a zero byte");
    return QN_OK;
}

char *qn_arena_text(qn_context *ctx, qn_arena *arena, const char *text, size_t size)
{
    char *copy = qn_arena_alloc(ctx, arena, size + 1, 1);
    if (copy) {
        memcpy(copy, text, size);
        copy[size] = '\0';
    }
    return copy;
}

qn_status qn_source_copy(qn_context *ctx, qn_arena *arena, const char *name, const char *text, size_t size,
                         qn_source *source)
{
    if (check_encoding(ctx, text, size) != QN_OK)
        return qn_error_in_file(ctx, name);
    size_t mark = qn_starts_with(text, size, "\xef\xbb\xbf") ? 3 : 0;
    source->size = (int32_t)(size - mark);
    QN_TRY_ALLOC(source->name, qn_arena_text(ctx, arena, name, strlen(name)));
    QN_TRY_ALLOC(source->text, qn_arena_text(ctx, arena, size > 0 ? text + mark : "", size - mark));
    return QN_OK;
}
