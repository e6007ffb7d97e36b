/* Text and binary JSON to a tree. */
#include "io/houdini/document.h"

#include "base/json.h"
#include "base/map.h"
#include "base/random.h"
#include "base/simd.h"
#include "io/latin1.h"

enum { MAX_DEPTH = 64, PAGE_SIZE = 32 << 10 };

typedef struct parser {
    qn_hou_document *doc;
    qn_json_scanner in; /* of a binary file, only the place */
    char *page;         /* scratch is handed out in pages, since most values are far smaller than its alignment */
    size_t page_room;
    qn_map tokens; /* from an id to its string */
} parser;

#define fail_here(p, ...) qn_hou_fail_at((p)->doc, (size_t)((p)->in.at - (p)->doc->data), __VA_ARGS__)

void qn_hou_place_error(const qn_hou_document *doc, size_t offset)
{
    if (doc->is_binary)
        qn_error_prefix(doc->ctx, "byte %zu: ", offset);
    else
        qn_error_at(doc->ctx, doc->name, doc->data, doc->size, offset);
}

static qn_status fail_cut_short(parser *p)
{
    p->in.at = p->in.end;
    return fail_here(p, "the file ends too soon");
}

/* Null if that fails, with the error set. */
static void *take(parser *p, size_t size)
{
    qn_context *ctx = p->doc->ctx;
    size = (size + 7) & ~(size_t)7;
    if (size > p->page_room) {
        p->page_room = QN_MAX(size, (size_t)PAGE_SIZE);
        p->page = qn_arena_alloc(ctx, &ctx->scratch, p->page_room, 1);
        if (!p->page)
            return NULL;
    }
    p->page_room -= size;
    return p->page + p->page_room;
}

static qn_status new_value(parser *p, qn_hou_value **value)
{
    if (p->page_room < sizeof **value)
        QN_TRY(qn_check_budget(p->doc->ctx));
    QN_TRY_ALLOC(*value, take(p, sizeof **value));
    **value = (qn_hou_value){.offset = (size_t)(p->in.at - p->doc->data)};
    return QN_OK;
}

static void append(qn_hou_value *list, qn_hou_value **last, qn_hou_value *item)
{
    *(*last ? &(*last)->next : &list->first) = item;
    *last = item;
    list->numbers += item->numbers;
}

/* Bytes that are not UTF-8 are Latin-1. */
static qn_status decode_string(parser *p, const char *text, size_t size, qn_hou_value *value)
{
    const char *zero = memchr(text, 0, size);
    if (zero)
        return qn_hou_fail_at(p->doc, (size_t)(zero - p->doc->data), "a string has a zero byte");
    char *to;
    QN_TRY_ALLOC(to, take(p, 2 * size + 1));
    value->tag = QN_HOU_STRING;
    value->data = to;
    to = p->doc->is_binary ? qn_copy_as_utf8(to, text, text + size)
                           : qn_json_decode(to, text, text + size, qn_copy_as_utf8);
    *to++ = '\0';
    value->size = (size_t)(to - value->data);
    return QN_OK;
}

/* Text. */

static qn_status check_scan(const parser *p)
{
    return p->in.fault ? fail_here(p, "%s", p->in.fault) : QN_OK;
}

/* Passes the rest of a list and returns true if it holds nothing but numbers, in at most `levels` of brackets. */
static bool skim_numbers(parser *p, int32_t levels, qn_hou_value *value)
{
    static const int8_t nesting[256] = {['['] = 1, [']'] = -1, ['"'] = MAX_DEPTH, ['{'] = MAX_DEPTH};
    const char *at = p->in.at;
    int32_t depth = 1;
    /* Whole blocks, up to the one in which the list ends. */
    for (; p->in.end - at >= (ptrdiff_t)sizeof(qn_bytes); at += sizeof(qn_bytes)) {
        uint32_t marks =
            qn_bytes_equal(at, '[') | qn_bytes_equal(at, ']') | qn_bytes_equal(at, '"') | qn_bytes_equal(at, '{');
        int32_t after = depth;
        for (; marks && after > 0 && after <= levels; marks &= marks - 1)
            after += nesting[(uint8_t)at[__builtin_ctz(marks)]];
        if (after <= 0 || after > levels)
            break;
        depth = after;
    }
    for (; at < p->in.end && depth > 0 && depth <= levels; at++)
        depth += nesting[(uint8_t)*at];
    if (depth != 0)
        return false;
    const char *first = p->in.at;
    while (first < at && (qn_is_space(*first) || *first == '[' || *first == ']' || *first == ','))
        first++;
    if (first == at)
        return false;
    *value = (qn_hou_value){.data = p->in.at,
                            .size = (size_t)(at - 1 - p->in.at),
                            .offset = value->offset,
                            .numbers = qn_hou_count_commas(p->in.at, at) + 1,
                            .tag = QN_HOU_DIGITS,
                            .is_uniform = true};
    p->in.at = at;
    return true;
}

/* `key` is the value before this one, or null. */
static qn_status parse_text(parser *p, int32_t depth, const qn_hou_value *key, qn_hou_value **parsed)
{
    qn_json_token token = {0};
    if (!qn_json_scan(&p->in, &token))
        return fail_here(p, "%s", p->in.fault);
    QN_TRY(new_value(p, parsed));
    qn_hou_value *value = *parsed, *last = NULL;
    value->offset = (size_t)(token.text - p->doc->data) - (token.kind == QN_JSON_STRING);
    if (token.kind == QN_JSON_STRING)
        return decode_string(p, token.text, token.size, value);
    if (token.kind == QN_JSON_WORD) {
        value->data = token.text;
        value->size = token.size;
        value->numbers = !qn_starts_with(token.text, token.size, "null");
        value->tag = value->numbers ? QN_HOU_DIGITS : QN_HOU_NULL;
        return QN_OK;
    }
    bool is_list = token.kind == QN_JSON_ARRAY;
    if (is_list && skim_numbers(p, qn_hou_is(key, "tuples") ? 2 : 1, value))
        return QN_OK;
    if (depth == MAX_DEPTH)
        return qn_hou_fail(p->doc, value, "lists are nested more than %d deep", MAX_DEPTH);

    value->tag = is_list ? '[' : '{';
    for (int64_t index = 0; qn_json_scan_to(&p->in, token.kind, index); index++) {
        qn_hou_value *item;
        QN_TRY(parse_text(p, depth + 1, last, &item));
        append(value, &last, item);
    }
    return check_scan(p);
}

/* Binary. */

static qn_status read_bits(parser *p, int32_t size, uint64_t *bits)
{
    if (p->in.end - p->in.at < size)
        return fail_cut_short(p);
    *bits = qn_hou_load_bits(p->doc, p->in.at, size);
    p->in.at += size;
    return QN_OK;
}

static qn_status read_length(parser *p, uint64_t *length)
{
    QN_TRY(read_bits(p, 1, length));
    int32_t size = (int32_t)*length - QN_HOU_LONG_LENGTH;
    if (size <= 0)
        return QN_OK;
    if (size != 2 && size != 4 && size != 8)
        return fail_here(p, "0x%02x starts no length", (unsigned)*length);
    return read_bits(p, size, length);
}

static qn_status read_token_key(parser *p, uint64_t *key)
{
    QN_TRY(read_length(p, key));
    *key = qn_mix64(*key) | 1;
    return QN_OK;
}

static qn_status parse_binary_string(parser *p, uint64_t tag, qn_hou_value *value)
{
    uint64_t number;
    if (tag == QN_HOU_STRING) {
        QN_TRY(read_length(p, &number));
        if (number > (uint64_t)(p->in.end - p->in.at))
            return fail_cut_short(p);
        p->in.at += number;
        return decode_string(p, p->in.at - number, (size_t)number, value);
    }
    QN_TRY(read_token_key(p, &number));
    const qn_map_entry *entry = qn_map_find(&p->tokens, number);
    if (!entry)
        return qn_hou_fail(p->doc, value, "this string was never defined");
    const qn_hou_value *token = entry->pointer;
    *value = (qn_hou_value){.data = token->data, .size = token->size, .offset = value->offset, .tag = QN_HOU_STRING};
    return QN_OK;
}

static qn_status define_token(parser *p)
{
    uint64_t key;
    qn_hou_value *token;
    QN_TRY(read_token_key(p, &key));
    QN_TRY(new_value(p, &token));
    QN_TRY(parse_binary_string(p, QN_HOU_STRING, token));
    QN_TRY(qn_map_reserve(p->doc->ctx, &p->tokens, 1));
    qn_map_put(&p->tokens, key)->pointer = token;
    return QN_OK;
}

/* Moves to the next tag that starts or ends a value. */
static qn_status skip_definitions(parser *p)
{
    for (uint64_t forgotten; p->in.at < p->in.end;) {
        char tag = *p->in.at++;
        if (tag == QN_HOU_DEFINE_TOKEN) {
            QN_TRY(define_token(p));
        } else if (tag == QN_HOU_FORGET_TOKEN) {
            QN_TRY(read_length(p, &forgotten));
        } else if (tag != ',' && tag != ':') {
            p->in.at--;
            return QN_OK;
        }
    }
    return fail_cut_short(p);
}

static qn_status pass_numbers(parser *p, uint64_t tag, uint64_t count, qn_hou_value *value)
{
    uint64_t room = (uint64_t)(p->in.end - p->in.at), each = (uint64_t)qn_hou_number_size((uint8_t)tag);
    if (each == 0)
        return qn_hou_fail(p->doc, value, "0x%02x is no tag of binary JSON", (unsigned)tag);
    uint64_t size = tag == QN_HOU_BOOL && value->is_uniform ? (count + 31) / 32 * 4 : count * each;
    if (count / 8 > room || size > room)
        return fail_cut_short(p);
    value->tag = (uint8_t)tag;
    value->data = p->in.at;
    value->size = (size_t)size;
    value->numbers = (int64_t)count;
    p->in.at += size;
    return QN_OK;
}

static qn_status parse_uniform_list(parser *p, qn_hou_value *list)
{
    uint64_t tag = 0, count = 0;
    QN_TRY(read_bits(p, 1, &tag));
    QN_TRY(read_length(p, &count));
    if (tag != QN_HOU_STRING && tag != QN_HOU_TOKEN) {
        list->is_uniform = true;
        return pass_numbers(p, tag, count, list);
    }
    list->tag = '[';
    for (qn_hou_value *last = NULL, *item; count > 0; count--) {
        QN_TRY(new_value(p, &item));
        QN_TRY(parse_binary_string(p, tag, item));
        append(list, &last, item);
    }
    return QN_OK;
}

static qn_status parse_binary(parser *p, int32_t depth, qn_hou_value **parsed)
{
    QN_TRY(skip_definitions(p));
    QN_TRY(new_value(p, parsed));
    qn_hou_value *value = *parsed, *last = NULL;
    uint8_t tag = (uint8_t)*p->in.at++;
    switch (tag) {
    case QN_HOU_NULL:
        return QN_OK;
    case QN_HOU_FALSE:
    case QN_HOU_TRUE:
        value->tag = QN_HOU_BOOL;
        value->data = tag == QN_HOU_TRUE ? "\1" : "";
        value->numbers = 1;
        return QN_OK;
    case QN_HOU_STRING:
    case QN_HOU_TOKEN:
        return parse_binary_string(p, tag, value);
    case QN_HOU_UNIFORM_LIST:
        return parse_uniform_list(p, value);
    case '[':
    case '{':
        break;
    default:
        return pass_numbers(p, tag, 1, value);
    }
    if (depth == MAX_DEPTH)
        return qn_hou_fail(p->doc, value, "lists are nested more than %d deep", MAX_DEPTH);

    value->tag = tag;
    QN_TRY(skip_definitions(p));
    while (*p->in.at != (tag == '[' ? ']' : '}')) {
        qn_hou_value *item;
        QN_TRY(parse_binary(p, depth + 1, &item));
        append(value, &last, item);
        QN_TRY(skip_definitions(p));
    }
    p->in.at++;
    return QN_OK;
}

static qn_status fail_other_format(const qn_hou_document *doc)
{
    if (qn_starts_with(doc->data, doc->size, "PGEOMETRY") || qn_starts_with(doc->data, doc->size, "Bgeo"))
        return qn_fail(
            doc->ctx, QN_ERROR_SYNTAX,
            "this is Houdini's classic format, which cannot be read; save it again with Houdini 12 or later");
    if (qn_starts_with(doc->data, doc->size, QN_HOU_COMPRESSED_MAGIC))
        return qn_fail(doc->ctx, QN_ERROR_SYNTAX, "this file is compressed, so its name must end in '.sc'");
    return qn_hou_fail_at(doc, 0, "this is not Houdini geometry, which starts with '['");
}

static qn_status parse_file(parser *p, qn_hou_value **root)
{
    qn_hou_document *doc = p->doc;
    doc->is_big_endian = qn_starts_with(doc->data, doc->size, "\177bJSN");
    doc->is_binary = doc->is_big_endian || qn_starts_with(doc->data, doc->size, QN_HOU_BINARY_MAGIC);
    if (doc->is_binary) {
        p->in.at += strlen(QN_HOU_BINARY_MAGIC);
        return parse_binary(p, 0, root);
    }
    p->in.at += qn_starts_with(doc->data, doc->size, "\xef\xbb\xbf") ? 3 : 0;
    while (p->in.at < p->in.end && qn_is_space(*p->in.at))
        p->in.at++;
    if (p->in.at == p->in.end || (*p->in.at != '[' && *p->in.at != '{'))
        return fail_other_format(doc);
    QN_TRY(parse_text(p, 0, NULL, root));
    qn_json_scan_end(&p->in);
    return check_scan(p);
}

qn_status qn_hou_parse(qn_hou_document *doc, const qn_hou_value **root)
{
    parser p = {.doc = doc, .in = {doc->data, doc->data + doc->size, .refuses_zero = true}};
    qn_hou_value *parsed = NULL;
    qn_status status = parse_file(&p, &parsed);
    qn_release(p.tokens.entries);
    *root = parsed;
    return status;
}

qn_status qn_hou_need(const qn_hou_document *doc, const qn_hou_value *record, const char *key,
                      const qn_hou_value **value)
{
    *value = qn_hou_get(record, key);
    return *value ? QN_OK : qn_hou_fail(doc, record, "'%s' is missing from this list", key);
}

qn_status qn_hou_split(const qn_hou_document *doc, const qn_hou_value *pair, const qn_hou_value **header,
                       const qn_hou_value **body)
{
    *header = qn_hou_item(pair, 0);
    *body = qn_hou_item(pair, 1);
    return *header && *body ? QN_OK : qn_hou_fail(doc, pair, "expected a header and a body");
}
