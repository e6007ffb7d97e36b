#include "io/gltf/read_json.h"

#include "base/maths.h"
#include "base/number.h"
#include "io/latin1.h"

enum { MAX_NESTING = 128 };

void qn_gltf_place_error(const qn_gltf_json *json, const char *at)
{
    if (json->glb)
        (void)qn_error_prefix(json->ctx, "at byte %lld: ", (long long)(at - json->glb));
    else
        (void)qn_error_in_words(json->ctx, json->name, json->text, at);
}

qn_status qn_gltf_parse(const qn_gltf_json *json, const qn_json_value **root)
{
    qn_json_scanner scanner = {json->text.begin, .end = json->text.end};
    while (scanner.at < scanner.end && qn_is_space(*scanner.at))
        scanner.at++;
    if (scanner.at == scanner.end || *scanner.at != '{')
        return qn_gltf_fail_as(json, QN_ERROR_SYNTAX, scanner.at, "this is not glTF, which starts with '{' or 'glTF'");
    while (!scanner.end[-1]) /* some writers pad with zeros */
        scanner.end--;
    qn_status status = qn_json_parse(json->ctx, &scanner, MAX_NESTING, root);
    if (status == QN_ERROR_LIMIT)
        qn_gltf_place_error(json, scanner.at);
    return scanner.fault ? qn_gltf_fail_as(json, QN_ERROR_SYNTAX, scanner.at, "%s", scanner.fault) : status;
}

const qn_json_value *qn_gltf_get(const qn_json_value *object, const char *key)
{
    size_t size = strlen(key);
    QN_GLTF_KEYS(found, object)
        if ((size_t)found->size == size && memcmp(found->text, key, size) == 0)
            return found[1].kind == QN_JSON_WORD && qn_json_is(found + 1, "null") ? NULL : found + 1;
    return NULL;
}

qn_status qn_gltf_need(const qn_gltf_json *json, const qn_json_value *object, const char *key,
                       const qn_json_value **value)
{
    *value = qn_gltf_get(object, key);
    return *value ? QN_OK : qn_gltf_fail(json, object, "'%s' is missing from this object", key);
}

static qn_status fail_expecting(const qn_gltf_json *json, const qn_json_value *value, const char *expected)
{
    qn_word rest = qn_gltf_word(value);
    return qn_gltf_fail(json, value, "expected %s, but found %s'%s'", expected,
                        value->kind == QN_JSON_STRING ? "the string " : "", qn_quote_word(qn_take_line(&rest)).text);
}

qn_status qn_gltf_expect(const qn_gltf_json *json, const qn_json_value *value, qn_json_kind kind)
{
    static const char *const names[] = {"an object", "an array", "a string", "a number"};
    return !value || value->kind == kind ? QN_OK : fail_expecting(json, value, names[kind]);
}

static bool parse_float(const qn_json_value *value, float *number)
{
    const char *end = value->text + value->size;
    return value->kind == QN_JSON_WORD && qn_parse_float(value->text, end, number) == end && isfinite(*number);
}

/* glTF lets 1200 be spelt 1200.0 or 1.2e3. */
static bool parse_whole(qn_word word, int64_t *number)
{
    const int64_t most = (int64_t)1 << 53;
    int64_t digits = 0, power = 0;
    const char *at = word.begin;
    for (bool is_fraction = false; at < word.end && digits <= most; at++) {
        if (*at == '.' && !is_fraction) {
            is_fraction = true;
            continue;
        }
        if (!qn_is_digit(*at))
            break;
        digits = 10 * digits + (*at - '0');
        power -= is_fraction;
    }
    float exponent = 0;
    if (at < word.end && qn_lower(*at) == 'e')
        at = qn_parse_float(at + 1, word.end, &exponent);
    if (at != word.end || fabsf(exponent) > 99)
        return false;
    for (power += (int64_t)exponent; power > 0 && digits <= most; power--)
        digits *= 10;
    for (; power < 0 && digits % 10 == 0; power++)
        digits /= 10;
    *number = digits;
    return power == 0 && digits <= most;
}

qn_status qn_gltf_whole(const qn_gltf_json *json, const qn_json_value *value, int64_t *number)
{
    if (!value || (value->kind == QN_JSON_WORD && parse_whole(qn_gltf_word(value), number)))
        return QN_OK;
    return fail_expecting(json, value, "a whole number of 0 or more");
}

qn_status qn_gltf_need_whole(const qn_gltf_json *json, const qn_json_value *object, const char *key, int64_t *number)
{
    const qn_json_value *value;
    *number = 0;
    QN_TRY(qn_gltf_need(json, object, key, &value));
    return qn_gltf_whole(json, value, number);
}

qn_status qn_gltf_floats(const qn_gltf_json *json, const qn_json_value *value, int32_t count, float *numbers)
{
    if (!value)
        return QN_OK;
    if (count > 1 && (value->kind != QN_JSON_ARRAY || value->count != count))
        return qn_gltf_fail(json, value, "expected an array of %d numbers", count);
    for (int32_t i = 0; i < count; i++) {
        const qn_json_value *item = count > 1 ? value + 1 + i : value;
        if (!parse_float(item, &numbers[i]))
            return fail_expecting(json, item, "a finite number");
    }
    return QN_OK;
}

qn_status qn_gltf_text(const qn_gltf_json *json, const qn_json_value *value, qn_arena *arena, char **text)
{
    qn_word rest = value && value->kind == QN_JSON_STRING ? qn_gltf_word(value) : qn_word_of("");
    QN_TRY_ALLOC(*text, qn_arena_alloc(json->ctx, arena, qn_word_size(rest) + 1, 2));
    *qn_json_decode(*text, rest.begin, rest.end, qn_copy_as_utf8) = '\0';
    return QN_OK;
}
