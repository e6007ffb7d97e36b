/* Looking into a file's JSON, with errors that say where. */
#pragma once

#include "base/json.h"
#include "io/words.h"

typedef struct qn_gltf_json {
    qn_context *ctx;
    const char *name;
    qn_word text;
    const char *glb; /* the start of the binary file around the text, or null */
} qn_gltf_json;

/* The tree is in the caller's scratch. */
qn_status qn_gltf_parse(const qn_gltf_json *json, const qn_json_value **root);

void qn_gltf_place_error(const qn_gltf_json *json, const char *at);

#define qn_gltf_fail_as(json, status, at, ...) \
    (qn_set_error((json)->ctx, status, __VA_ARGS__), qn_gltf_place_error(json, at), (qn_status)(status))
#define qn_gltf_fail(json, value, ...) qn_gltf_fail_as(json, QN_ERROR_SYNTAX, (value)->text, __VA_ARGS__)

/* From here on, a null value stands for one that is missing. */

static inline const qn_json_value *qn_gltf_first(const qn_json_value *holder, qn_json_kind kind)
{
    return holder && holder->kind == kind && holder->count > 0 ? holder + 1 : NULL;
}

static inline const qn_json_value *qn_gltf_next(const qn_json_value *holder, const qn_json_value *held)
{
    return held + held->span < holder + holder->span ? held + held->span : NULL;
}

#define QN_GLTF_EACH(held, holder, kind)                                                                  \
    for (const qn_json_value *held##_holder = (holder), *held = qn_gltf_first(held##_holder, kind); held; \
         (held) = qn_gltf_next(held##_holder, held))
#define QN_GLTF_ITEMS(item, array) QN_GLTF_EACH(item, array, QN_JSON_ARRAY)
#define QN_GLTF_KEYS(key, object) QN_GLTF_EACH(key, object, QN_JSON_OBJECT)

static inline qn_word qn_gltf_word(const qn_json_value *value)
{
    return (qn_word){value->text, value->text + value->size};
}

static inline bool qn_gltf_starts(const qn_json_value *value, const char *prefix)
{
    return value && qn_starts_with(value->text, (size_t)value->size, prefix);
}

/* `null` counts as missing. */
const qn_json_value *qn_gltf_get(const qn_json_value *object, const char *key);

static inline const qn_json_value *qn_gltf_extension(const qn_json_value *object, const char *name)
{
    return qn_gltf_get(qn_gltf_get(object, "extensions"), name);
}

/* Fails if it is missing. */
qn_status qn_gltf_need(const qn_gltf_json *json, const qn_json_value *object, const char *key,
                       const qn_json_value **value);

/* Fails if it is there and of another kind. */
qn_status qn_gltf_expect(const qn_gltf_json *json, const qn_json_value *value, qn_json_kind kind);

/* These two leave their result alone if the value is missing. A whole number is from 0 to 2^53. */
qn_status qn_gltf_whole(const qn_gltf_json *json, const qn_json_value *value, int64_t *number);
qn_status qn_gltf_floats(const qn_gltf_json *json, const qn_json_value *value, int32_t count, float *numbers);

qn_status qn_gltf_need_whole(const qn_gltf_json *json, const qn_json_value *object, const char *key, int64_t *number);

/* As UTF-8 with a zero byte, in `arena`. Empty for what is no string. */
qn_status qn_gltf_text(const qn_gltf_json *json, const qn_json_value *value, qn_arena *arena, char **text);
