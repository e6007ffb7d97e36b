#include "io/json_write.h"

#include "base/number.h"

#include <stdarg.h>
#include <stdio.h>

static void append(qn_json *json, const char *bytes, size_t size)
{
    if (json->status == QN_OK)
        json->status = qn_reserve(json->ctx, &json->text, json->size + size, 1);
    if (json->status == QN_OK) {
        memcpy(json->text + json->size, bytes, size);
        json->size += size;
    }
}

void qn_json_print(qn_json *json, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    append(json, text, strlen(text));
}

/* The bytes in the character at `text`, or 0 if it is malformed, overlong, a surrogate or past U+10FFFF. */
static size_t character_size(const uint8_t *text)
{
    static const uint32_t lowest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc0 || text[0] >= 0xf8)
        return 0;
    size_t size = 2 + (size_t)(text[0] >= 0xe0) + (size_t)(text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code >= lowest[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size : 0;
}

void qn_json_string(qn_json *json, const char *text)
{
    append(json, "\"", 1);
    while (*text) {
        size_t size = character_size((const uint8_t *)text);
        if (size == 0 || (uint8_t)*text < ' ')
            qn_json_print(json, "\\u%04x", size ? *text : 0xfffd);
        else if (*text == '"' || *text == '\\')
            qn_json_print(json, "\\%c", *text);
        else
            append(json, text, size);
        text += QN_MAX(size, 1);
    }
    append(json, "\"", 1);
}

void qn_json_floats(qn_json *json, const float *values, int32_t count)
{
    append(json, "[", 1);
    for (int32_t i = 0; i < count; i++) {
        char text[QN_NUMBER_ROOM];
        append(json, ",", i > 0);
        append(json, text, (size_t)(qn_print_float(text, values[i]) - text));
    }
    append(json, "]", 1);
}
