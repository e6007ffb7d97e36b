/* Dictionaries, which we hold as JSON text. */
#include "io/houdini/document.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* With the fewest digits that read back, and a point whatever the locale puts there. */
static void print_double(double number, qn_json *json)
{
    char text[48];
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    for (const char *c = text; *c; c++) {
        if (qn_is_digit(*c) || strchr("+-e", *c))
            qn_json_append(json, c, 1);
        else if (c > text && qn_is_digit(c[-1]))
            qn_json_append(json, ".", 1);
    }
}

static void print_binary_number(const qn_hou_document *doc, const qn_hou_value *value, int64_t index, qn_json *json)
{
    double number = qn_hou_load_number(doc, value, index);
    if (value->tag == QN_HOU_BOOL)
        qn_json_print(json, "%s", number != 0 ? "true" : "false");
    else if (value->tag == QN_HOU_INT64)
        qn_json_print(json, "%lld", (long long)qn_hou_load_bits(doc, value->data + 8 * index, 8));
    else if (!isfinite(number))
        qn_json_print(json, "null");
    else if (value->tag == QN_HOU_FLOAT32)
        qn_json_float(json, (float)number);
    else
        print_double(number, json);
}

static void print_numbers(const qn_hou_document *doc, const qn_hou_value *value, qn_json *json)
{
    qn_json_append(json, "[", value->is_uniform);
    for (size_t i = 0; !doc->is_binary && i < value->size; i++)
        qn_json_append(json, value->data + i, value->data[i] > ' ' && value->data[i] <= '~');
    for (int64_t i = 0; doc->is_binary && i < value->numbers; i++) {
        qn_json_append(json, ",", i > 0);
        print_binary_number(doc, value, i, json);
    }
    qn_json_append(json, "]", value->is_uniform);
}

void qn_hou_print_dict(const qn_hou_document *doc, const qn_hou_value *value, qn_json *json)
{
    bool is_map = value->tag == '{';
    if (value->tag == QN_HOU_NULL) {
        qn_json_print(json, "null");
    } else if (value->tag == QN_HOU_STRING) {
        qn_json_string(json, value->data);
    } else if (!is_map && value->tag != '[') {
        print_numbers(doc, value, json);
    } else {
        size_t index = 0;
        qn_json_append(json, is_map ? "{" : "[", 1);
        QN_HOU_EACH(item, value) {
            bool is_entry = is_map && index % 2 == 1;
            const qn_hou_value *typed = is_entry && qn_hou_get(item, "type") ? qn_hou_get(item, "value") : NULL;
            qn_json_append(json, is_entry ? ":" : ",", index++ > 0);
            qn_hou_print_dict(doc, typed ? typed : item, json);
        }
        qn_json_append(json, is_map ? "}" : "]", 1);
    }
}
