/* Reading JSON text, value by value or as a tree. Both point into the text, and decode nothing until asked. */
#pragma once

#include "base/context.h"

/* A word is a number, `true`, `false` or `null`. Its reader checks the spelling, since some know `NaN` and `inf` too.
 */
typedef enum qn_json_kind { QN_JSON_OBJECT, QN_JSON_ARRAY, QN_JSON_STRING, QN_JSON_WORD } qn_json_kind;

typedef struct qn_json_token {
    const char *text; /* a string's is between its quotes */
    size_t size;      /* of an object or array, only its opening bracket */
    qn_json_kind kind;
} qn_json_token;

typedef struct qn_json_scanner {
    const char *at, *end;
    bool refuses_zero; /* as `\u0000` */
    const char *fault; /* if not null: what is wrong at `at` */
} qn_json_scanner;

/* Passes the next value's token, or returns false for a fault. */
bool qn_json_scan(qn_json_scanner *scanner, qn_json_token *token);

/* Moves on to value number `index` of an array, or of an object, whose keys and values take turns. Returns false once
 * it has passed the closing bracket, or for a fault. */
bool qn_json_scan_to(qn_json_scanner *scanner, qn_json_kind holder, int64_t index);

/* It is a fault if more than spaces are left. */
void qn_json_scan_end(qn_json_scanner *scanner);

/* What a value holds comes right after it: an array's items, an object's keys, and a key's own value. */
typedef struct qn_json_value {
    const char *text;
    int32_t size;
    int32_t count; /* of items or keys */
    int32_t span;  /* from this value to the next that it does not hold */
    qn_json_kind kind;
} qn_json_value;

/* The tree is in the caller's scratch. Text that is not JSON gives none, and no error but the scanner's fault. */
qn_status qn_json_parse(qn_context *ctx, qn_json_scanner *scanner, int32_t max_depth, const qn_json_value **root);

static inline bool qn_json_is(const qn_json_value *value, const char *text)
{
    return value && (size_t)value->size == strlen(text) && memcmp(value->text, text, strlen(text)) == 0;
}

/* Writes out a scanned string, with no zero byte, and returns the end. No escape grows; half of a surrogate pair
 * becomes U+FFFD. `copy` writes what lies between the escapes, and returns its end. */
char *qn_json_decode(char *to, const char *at, const char *end,
                     char *(*copy)(char *to, const char *at, const char *end));
