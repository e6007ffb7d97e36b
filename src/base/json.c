#include "base/json.h"

#include "base/text.h"

enum { VALUES_BETWEEN_CHECKS = 1 << 16, SHORT_TEXT = 512 };

/* Negative unless `\uXXXX` is there. */
static int32_t escaped_unit(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t unit = 0;
    for (int32_t i = 2; i < 6; i++) {
        if (qn_digit_value(at[i]) > 15)
            return -1;
        unit = 16 * unit + qn_digit_value(at[i]);
    }
    return unit;
}

/* Passes the backslash at *at and its escape. Returns the character, or -1 if JSON has no such escape. */
static int32_t unescape(const char **at, const char *end)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    int32_t high = escaped_unit(*at, end);
    if (high < 0) {
        const char *letter = ++*at < end ? memchr(letters, *(*at)++, sizeof letters - 1) : NULL;
        return letter ? meanings[letter - letters] : -1;
    }
    *at += 6;
    if (high < 0xd800 || high > 0xdfff)
        return high;
    int32_t low = escaped_unit(*at, end);
    if (high > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return 0xfffd;
    *at += 6;
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

/* `end` if there is none. */
static const char *find(const char *at, const char *end, char c)
{
    const char *found = memchr(at, c, (size_t)(end - at));
    return found ? found : end;
}

char *qn_json_decode(char *to, const char *at, const char *end,
                     char *(*copy)(char *to, const char *at, const char *end))
{
    while (at < end) {
        const char *escape = find(at, end, '\\');
        to = copy(to, at, escape);
        at = escape;
        if (at < end)
            to += qn_utf8_encode(to, unescape(&at, end));
    }
    return to;
}

static bool refuse(qn_json_scanner *s, const char *at, const char *fault)
{
    s->at = at;
    s->fault = at == s->end ? "the JSON is cut short" : fault;
    return false;
}

/* Returns the character that is next then, or zero at the end. */
QN_INLINE char skip_spaces(qn_json_scanner *s)
{
    const char *at = s->at;
    while (at < s->end && qn_is_space(*at))
        at++;
    s->at = at;
    return (char)(at < s->end ? *at : '\0');
}

static bool scan_string(qn_json_scanner *s, qn_json_token *token)
{
    const char *text = s->at + 1, *at = text, *quote = find(at, s->end, '"');
    while (quote < s->end && (at = find(at, quote, '\\')) < quote) {
        const char *escape = at;
        int32_t code = unescape(&at, s->end);
        if (code < 0 || (code == 0 && s->refuses_zero))
            return refuse(s, escape, code ? "a string has an unknown escape" : "a string has a zero byte");
        quote = at > quote ? find(at, s->end, '"') : quote;
    }
    if (quote == s->end)
        return refuse(s, s->at, "the JSON is cut short in this string");
    *token = (qn_json_token){text, (size_t)(quote - text), QN_JSON_STRING};
    s->at = quote + 1;
    return true;
}

static bool scan_word(qn_json_scanner *s, char first, qn_json_token *token)
{
    static const bool is_mark[256] = {
        [','] = true, [':'] = true, ['"'] = true, ['['] = true, [']'] = true, ['{'] = true, ['}'] = true};
    if (!qn_is_digit(first) && (!first || !strchr("-+.tfni", qn_lower(first))))
        return refuse(s, s->at, "expected a value");
    const char *end = s->at;
    while (end < s->end && (uint8_t)*end > ' ' && !is_mark[(uint8_t)*end])
        end++;
    *token = (qn_json_token){s->at, (size_t)(end - s->at), QN_JSON_WORD};
    s->at = end;
    return true;
}

bool qn_json_scan(qn_json_scanner *s, qn_json_token *token)
{
    char first = skip_spaces(s);
    if (first != '{' && first != '[')
        return first == '"' ? scan_string(s, token) : scan_word(s, first, token);
    *token = (qn_json_token){s->at++, 1, first == '{' ? QN_JSON_OBJECT : QN_JSON_ARRAY};
    return true;
}

bool qn_json_scan_to(qn_json_scanner *s, qn_json_kind holder, int64_t index)
{
    bool is_array = holder == QN_JSON_ARRAY, follows_key = !is_array && index % 2 == 1;
    char next = skip_spaces(s);
    if (!follows_key && next == (is_array ? ']' : '}')) {
        s->at++;
        return false;
    }
    if (index > 0 && next != (follows_key ? ':' : ','))
        return refuse(s, s->at,
                      follows_key ? "expected ':'"
                      : is_array  ? "expected ',' or ']'"
                                  : "expected ',' or '}'");
    s->at += index > 0;
    return is_array || follows_key || skip_spaces(s) == '"' || refuse(s, s->at, "expected a key in quotes");
}

void qn_json_scan_end(qn_json_scanner *s)
{
    if (!s->fault && (skip_spaces(s) || s->at < s->end))
        refuse(s, s->at, "there is more after the last bracket");
}

typedef struct parser {
    qn_context *ctx;
    qn_json_scanner *scanner;
    int32_t max_depth;
    qn_json_value *values; /* null while they are only counted */
    int32_t count;
} parser;

static qn_status parse_value(parser *p, int32_t depth)
{
    qn_json_scanner *s = p->scanner;
    qn_json_token token = {0};
    if (!qn_json_scan(s, &token))
        return QN_OK;
    int32_t index = p->count++, held = 0;
    if (p->count % VALUES_BETWEEN_CHECKS == 0)
        QN_TRY(qn_check_budget(p->ctx));
    bool is_object = token.kind == QN_JSON_OBJECT, holds = is_object || token.kind == QN_JSON_ARRAY;
    if (holds && depth == p->max_depth) {
        s->at = token.text;
        return qn_fail(p->ctx, QN_ERROR_LIMIT, "the JSON is nested past the limit of %d levels", p->max_depth);
    }
    for (; holds && !s->fault && qn_json_scan_to(s, token.kind, held); held++) {
        int32_t first = p->count;
        QN_TRY(parse_value(p, depth + 1));
        if (p->values && is_object && held % 2 == 1 && !s->fault)
            p->values[first - 1].span += p->values[first].span;
    }
    if (p->values)
        p->values[index] = (qn_json_value){token.text, (int32_t)(holds ? (size_t)(s->at - token.text) : token.size),
                                           is_object ? held / 2 : held, p->count - index, token.kind};
    return QN_OK;
}

qn_status qn_json_parse(qn_context *ctx, qn_json_scanner *scanner, int32_t max_depth, const qn_json_value **root)
{
    *root = NULL;
    if (scanner->end - scanner->at >= INT32_MAX)
        return qn_fail(ctx, QN_ERROR_LIMIT, "the JSON is past the limit of 2 GB");
    /* No value is shorter than a byte, so those of a short text need no counting. */
    int32_t room = (int32_t)(scanner->end - scanner->at);
    parser p = {ctx, scanner, .max_depth = max_depth};
    if (room > SHORT_TEXT) {
        const qn_json_scanner start = *scanner;
        QN_TRY(parse_value(&p, 0));
        *scanner = start;
        room = p.count;
        p.count = 0;
    }
    QN_SCRATCH(ctx, p.values, room);
    QN_TRY(parse_value(&p, 0));
    qn_json_scan_end(scanner);
    *root = scanner->fault ? NULL : p.values;
    return QN_OK;
}
