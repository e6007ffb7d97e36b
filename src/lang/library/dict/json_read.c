/* JSON as dictionaries. A list of numbers becomes an array, as does a list of lists that are each the size of one
 * vector or matrix, and a list of objects. Any other list becomes the strings of its items. */
#include "base/json.h"
#include "base/number.h"
#include "base/text.h"
#include "lang/library/dict.h"
#include "lang/library/dict/table.h"

#include <math.h>

enum { MAX_NESTING = 64 };

typedef struct reader {
    qn_machine *m;
    bool is_valid;
} reader;

static const qn_json_value *after(const qn_json_value *value)
{
    return value + value->span;
}

static char *copy_bytes(char *to, const char *at, const char *end)
{
    return (char *)memcpy(to, at, (size_t)(end - at)) + (end - at);
}

/* Any other value gives its JSON text. */
static qn_status read_string(qn_machine *m, const qn_json_value *value, int32_t *word)
{
    QN_SCRATCH_SCOPE(m->ctx);
    const char *text = value->text, *end = text + value->size;
    if (value->kind == QN_JSON_STRING) {
        char *decoded;
        QN_SCRATCH(m->ctx, decoded, value->size);
        end = qn_json_decode(decoded, text, end, copy_bytes);
        text = decoded;
    }
    qn_spend(m, end - text);
    QN_TRY(qn_intern(m, text, (size_t)(end - text), word));
    return qn_poll(m);
}

static bool parse_int(const qn_json_value *value, int32_t *number)
{
    const char *first = value->text, *end = first + value->size, *digits = first + (*first == '-');
    if (!qn_is_digit(*digits)) {
        *number = qn_json_is(value, "true");
        return *number || qn_json_is(value, "false") || qn_json_is(value, "null");
    }
    int64_t size = 0;
    for (; digits < end && qn_is_digit(*digits) && size <= INT32_MAX; digits++)
        size = 10 * size + (*digits - '0');
    *number = (int32_t)(*first == '-' ? -size : size);
    return digits == end && size <= (int64_t)INT32_MAX + (*first == '-');
}

static float read_float(reader *r, const qn_json_value *value)
{
    int32_t whole;
    if (parse_int(value, &whole))
        return (float)whole;
    float number = NAN;
    const char *end = value->text + value->size;
    r->is_valid &= qn_json_is(value, "NaN") || qn_parse_float(value->text, end, &number) == end;
    return number;
}

/* What a value is as an item of an array. */
static qn_vex_type item_type(const qn_json_value *value)
{
    static const qn_vex_type tuples[QN_MAX_COMPONENTS + 1] = {
        [2] = QN_T_VECTOR2, [3] = QN_T_VECTOR, [4] = QN_T_VECTOR4, [9] = QN_T_MATRIX3, [16] = QN_T_MATRIX};
    int32_t whole;
    if (value->kind == QN_JSON_WORD)
        return parse_int(value, &whole) ? QN_T_INT : QN_T_FLOAT;
    if (value->kind == QN_JSON_OBJECT)
        return QN_T_DICT;
    if (value->count > QN_MAX_COMPONENTS || !tuples[value->count])
        return QN_T_STRING;
    for (int32_t i = 1; i <= value->count; i++)
        if (value[i].kind != QN_JSON_WORD)
            return QN_T_STRING;
    return tuples[value->count];
}

static qn_vex_type common_type(const qn_json_value *first, const qn_json_value *end)
{
    qn_vex_type common = first < end ? item_type(first) : QN_T_FLOAT;
    for (const qn_json_value *item = first; item < end; item = after(item)) {
        qn_vex_type type = item_type(item);
        if (type != common)
            common = qn_vex_is(type, QN_T_SCALARS) && qn_vex_is(common, QN_T_SCALARS) ? QN_T_FLOAT : QN_T_STRING;
    }
    return common;
}

static qn_status read_object(reader *r, const qn_json_value *object, qn_list *dict);

static qn_status read_item(reader *r, const qn_json_value *item, qn_vex_type type, int32_t *words)
{
    if (type == QN_T_STRING)
        return read_string(r->m, item, words);
    if (type == QN_T_DICT) {
        QN_SCRATCH_SCOPE(r->m->ctx);
        qn_list inner;
        QN_TRY(qn_dict_in_scratch(r->m, item->count, item->span, &inner));
        QN_TRY(read_object(r, item, &inner));
        return qn_dict_pack(r->m, &inner, words);
    }
    if (type == QN_T_INT) {
        parse_int(item, words);
        return QN_OK;
    }
    for (int32_t i = 0; i < qn_vex_width(type); i++)
        ((qn_float_word *)words)[i] = read_float(r, item + (type != QN_T_FLOAT) + i);
    return QN_OK;
}

static qn_status read_member(reader *r, const qn_json_value *key, qn_list *dict)
{
    QN_SCRATCH_SCOPE(r->m->ctx);
    int32_t name, *words, size = 0;
    QN_TRY(read_string(r->m, key, &name));
    bool is_array = key[1].kind == QN_JSON_ARRAY;
    const qn_json_value *first = key + 1 + is_array;
    qn_vex_type type = common_type(first, after(key));
    QN_SCRATCH(r->m->ctx, words, key->span);
    for (const qn_json_value *item = first; item < after(key); item = after(item), size += qn_vex_width(type))
        QN_TRY(read_item(r, item, type, words + size));
    return qn_dict_set(r->m, dict, name, is_array ? type | QN_T_ARRAY : type, words, size);
}

static qn_status read_object(reader *r, const qn_json_value *object, qn_list *dict)
{
    for (const qn_json_value *key = object + 1; key < after(object) && r->is_valid; key = after(key))
        QN_TRY(read_member(r, key, dict));
    return QN_OK;
}

qn_status qn_dict_parse(qn_machine *m, const char *text, qn_list *dict, bool *is_valid)
{
    QN_SCRATCH_SCOPE(m->ctx);
    *is_valid = false;
    QN_TRY(qn_list_start(m, dict, 0));
    text += strspn(text, " \t\r\n");
    size_t size = strlen(text);
    qn_spend(m, 20 * (int64_t)size);
    const qn_json_value *root = NULL;
    if (*text == '{' && size <= QN_MAX_STRING_SIZE)
        QN_TRY(qn_json_parse(m->ctx, &(qn_json_scanner){text, .end = text + size}, MAX_NESTING, &root));
    if (!root)
        return QN_OK;
    reader r = {m, true};
    QN_TRY(read_object(&r, root, dict));
    *is_valid = r.is_valid;
    return *is_valid ? QN_OK : qn_list_start(m, dict, 0);
}

qn_status qn_dict_from_json(qn_machine *m, const char *text, qn_list *dict)
{
    bool is_valid;
    return qn_dict_parse(m, text, dict, &is_valid);
}
