/* Dictionaries as JSON. A float always has a point or an exponent, so that it reads back as a float. */
#include "base/number.h"
#include "lang/library/dict.h"
#include "lang/library/dict/table.h"

static void put_quoted(qn_builder *out, qn_string string)
{
    static const char special[] = "\"\\\n\r\t", hex[] = "0123456789abcdef";
    qn_put_char(out, '"');
    const char *plain = string.text;
    for (const char *c = plain; *c && out->status == QN_OK; c++) {
        if ((uint8_t)*c >= ' ' && *c != '"' && *c != '\\')
            continue;
        qn_put(out, plain, (size_t)(c - plain));
        plain = c + 1;
        const char *known = strchr(special, *c);
        if (known)
            qn_put(out, (char[]){'\\', "\"\\nrt"[known - special]}, 2);
        else
            qn_put(out, (char[]){'\\', 'u', '0', '0', hex[*c >> 4], hex[*c & 15]}, 6);
    }
    qn_put_text(out, plain);
    qn_put_char(out, '"');
}

static void put_float(qn_builder *out, float value)
{
    char text[QN_NUMBER_ROOM + 1];
    *qn_print_json_float(text, value) = '\0';
    qn_put_text(out, text);
    if (!strpbrk(text, ".eN"))
        qn_put_text(out, ".0");
}

static void put_item(qn_builder *out, qn_vex_type type, const int32_t *words)
{
    if (type == QN_T_STRING) {
        put_quoted(out, qn_string_of(out->m, *words));
    } else if (type == QN_T_DICT) {
        qn_put_text(out, *words ? qn_string_of(out->m, *words).text : "{}");
    } else if (type == QN_T_INT) {
        qn_put_int(out, *words);
    } else {
        int32_t width = qn_vex_width(type);
        for (int32_t i = 0; i < width; i++) {
            qn_put(out, i ? "," : "[", width > 1);
            put_float(out, ((const qn_float_word *)words)[i]);
        }
        qn_put(out, "]", width > 1);
    }
}

static void put_value(qn_builder *out, const qn_dict_entry *entry)
{
    qn_vex_type type = qn_vex_item((qn_vex_type)entry->type);
    qn_put(out, "[", type != entry->type);
    for (int32_t i = 0; i < entry->size && out->status == QN_OK; i += qn_vex_width(type)) {
        qn_put(out, ",", i > 0);
        put_item(out, type, entry->words + i);
    }
    qn_put(out, "]", type != entry->type);
}

qn_status qn_put_dict(qn_builder *out, const qn_list *dict)
{
    QN_SCRATCH_SCOPE(out->m->ctx);
    int32_t *keys;
    QN_TRY(qn_dict_keys(out->m, dict, &keys));
    qn_put_char(out, '{');
    for (int32_t i = 0; i < qn_dict_count(dict) && out->status == QN_OK; i++) {
        qn_put(out, ",", i > 0);
        put_quoted(out, qn_string_of(out->m, keys[i]));
        qn_put_char(out, ':');
        put_value(out, qn_dict_find(out->m, dict, keys[i]));
    }
    qn_put_char(out, '}');
    qn_spend(out->m, 4 * (int64_t)out->size);
    return out->status;
}

qn_status qn_dict_pack(qn_machine *m, const qn_list *dict, int32_t *word)
{
    QN_BUILDER(out, m);
    if (qn_dict_count(dict) > 0)
        QN_TRY(qn_put_dict(&out, dict));
    return qn_builder_finish(&out, word);
}

qn_status qn_dict_to_json(qn_machine *m, const qn_list *dict, const char **text)
{
    QN_BUILDER(out, m);
    QN_TRY(qn_put_dict(&out, dict));
    char *copy;
    QN_SCRATCH(m->ctx, copy, out.size + 1);
    memcpy(copy, qn_builder_text(&out), out.size);
    copy[out.size] = '\0';
    *text = copy;
    return QN_OK;
}
