#include "io/words.h"

qn_quoted_word qn_quote_word(qn_word word)
{
    qn_quoted_word quoted = {0};
    for (size_t i = 0; i < qn_word_size(word) && i + 1 < sizeof quoted.text; i++)
        quoted.text[i] = (char)((unsigned char)word.begin[i] < 0x7f ? word.begin[i] : '?');
    return quoted;
}

qn_status qn_find_words(qn_context *ctx, const char *data, size_t size, qn_word *text)
{
    bool ascii_in_pairs = size >= 4 && !data[0] != !data[1] && !data[0] == !data[2] && !data[1] == !data[3];
    if (qn_starts_with(data, size, "\xff\xfe") || qn_starts_with(data, size, "\xfe\xff") || ascii_in_pairs)
        return qn_fail(ctx, QN_ERROR_SYNTAX, "the text is in UTF-16; save it as UTF-8");
    *text = (qn_word){data + (qn_starts_with(data, size, "\xef\xbb\xbf") ? 3 : 0), data + size};
    return QN_OK;
}

qn_status qn_fail_at_word(qn_context *ctx, const char *file, qn_word text, qn_word found, const char *expected)
{
    if (qn_word_size(found) > 0)
        qn_set_error(ctx, QN_ERROR_SYNTAX, "expected %s, but found '%s'", expected, qn_quote_word(found).text);
    else
        qn_set_error(ctx, QN_ERROR_SYNTAX, "expected %s, but the %s", expected,
                     found.end == text.end ? "file is cut short" : "line ends");
    (void)qn_error_in_words(ctx, file, text, found.begin);
    return QN_ERROR_SYNTAX;
}

qn_status qn_error_in_words(qn_context *ctx, const char *file, qn_word text, const char *at)
{
    return qn_error_at(ctx, file, text.begin, qn_word_size(text), (size_t)(at - text.begin));
}
