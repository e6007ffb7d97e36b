/* Buffers, which are GLB's own chunk, a data URI or another file; and views of them. */
#include "base/parallel.h"
#include "io/gltf/reader.h"

enum { NO_DIGIT = 1 << 24 };

typedef struct base64_job {
    const uint8_t *digits;
    uint8_t *bytes;
    uint32_t values[4][256]; /* what a digit adds to the three bytes, in each place of a group */
    atomic_int first_bad;
} base64_job;

static void tabulate_digits(base64_job *job)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (uint32_t place = 0; place < 4; place++) {
        qn_fill(job->values[place], &(uint32_t){NO_DIGIT}, sizeof(uint32_t), 256);
        for (uint32_t digit = 0; digit < 64; digit++)
            job->values[place][(uint8_t)alphabet[digit]] = __builtin_bswap32(digit << (26 - 6 * place));
    }
}

static void decode_groups(void *user, qn_chunk groups)
{
    base64_job *job = user;
    const uint8_t *from = job->digits + 4 * (size_t)groups.begin;
    uint8_t *to = job->bytes + 3 * (size_t)groups.begin;
    uint32_t seen = 0;
    for (int32_t i = groups.begin; i < groups.end; i++, from += 4, to += 3) {
        uint32_t bytes =
            job->values[0][from[0]] | job->values[1][from[1]] | job->values[2][from[2]] | job->values[3][from[3]];
        memcpy(to, &bytes, 3);
        seen |= bytes;
    }
    if (seen & NO_DIGIT)
        qn_note_lowest(&job->first_bad, groups.begin);
}

static qn_status decode_base64(qn_gltf_reader *r, const qn_json_value *uri, qn_word digits, qn_word *bytes)
{
    while (digits.end > digits.begin && digits.end[-1] == '=')
        digits.end--;
    size_t groups = qn_word_size(digits) / 4, left = qn_word_size(digits) % 4;
    base64_job job = {.digits = (const uint8_t *)digits.begin, .first_bad = INT32_MAX};
    tabulate_digits(&job);
    QN_GLTF_NEW(r, job.bytes, 3 * groups + 3);
    *bytes = (qn_word){(char *)job.bytes, (char *)job.bytes + 3 * groups + 3 * left / 4};
    QN_TRY(qn_parallel_for(r->ctx, (int32_t)groups, 8 * QN_GRAIN, decode_groups, &job));

    uint8_t last[4] = {'A', 'A', 'A', 'A'};
    job.digits = memcpy(last, digits.end - left, left);
    job.bytes += 3 * groups;
    decode_groups(&job, (qn_chunk){.end = 1});
    return job.first_bad == INT32_MAX ? QN_OK : qn_gltf_fail(r->json, uri, "this data URI is not valid base64");
}

/* Undoes JSON's escapes and then the URI's. A `%` that starts none stays, as in a name that was never encoded. */
static qn_status unescape(qn_gltf_reader *r, const qn_json_value *uri, qn_word *plain)
{
    char *text;
    QN_TRY(qn_gltf_text(r->json, uri, &r->arena, &text));
    char *to = text;
    for (const char *at = text; *at; at++) {
        bool is_escape = *at == '%' && qn_digit_value(at[1]) < 16 && qn_digit_value(at[2]) < 16;
        *to++ = (char)(is_escape ? 16 * qn_digit_value(at[1]) + qn_digit_value(at[2]) : *at);
        at += is_escape ? 2 : 0;
    }
    *to = '\0';
    *plain = (qn_word){text, to};
    return QN_OK;
}

static qn_status decode_data_uri(qn_gltf_reader *r, const qn_json_value *uri, qn_word *bytes)
{
    static const char mark[] = ";base64";
    qn_word text = qn_gltf_word(uri);
    if (memchr(text.begin, '\\', qn_word_size(text)) || memchr(text.begin, '%', qn_word_size(text)))
        QN_TRY(unescape(r, uri, &text));
    const char *comma = memchr(text.begin, ',', qn_word_size(text));
    if (!comma)
        return qn_gltf_fail(r->json, uri, "this data URI has no comma before its data");
    *bytes = (qn_word){comma + 1, text.end};
    bool is_base64 =
        (size_t)(comma - text.begin) > strlen(mark) && qn_word_is((qn_word){comma - strlen(mark), comma}, mark);
    return is_base64 ? decode_base64(r, uri, *bytes, bytes) : QN_OK;
}

static qn_status open_file(qn_gltf_reader *r, const qn_json_value *uri, qn_word *bytes)
{
    qn_word name;
    QN_TRY(unescape(r, uri, &name));
    if (strlen(name.begin) != qn_word_size(name))
        return qn_gltf_fail(r->json, uri, "the name of this buffer has a zero byte");
    QN_RESERVE(r->ctx, r->files, r->file_count + 1);
    qn_file *file = &r->files[r->file_count];
    QN_TRY(qn_open_companion(r->ctx, r->json->name, name.begin, file));
    r->file_count++;
    r->bytes_seen += (int64_t)file->size;
    *bytes = (qn_word){file->data, (const char *)file->data + file->size};
    return QN_OK;
}

static qn_status load_buffer(qn_gltf_reader *r, qn_gltf_entry *entry)
{
    const qn_json_value *uri = qn_gltf_get(entry->object, "uri");
    int32_t number = qn_gltf_number_of(r, QN_GLTF_BUFFERS, entry);
    int64_t length;
    qn_word *bytes;
    QN_TRY(qn_gltf_need_whole(r->json, entry->object, "byteLength", &length));
    QN_TRY(qn_gltf_expect(r->json, uri, QN_JSON_STRING));
    QN_GLTF_NEW(r, bytes, 1);
    if (uri && uri->size >= 5 && qn_word_is((qn_word){uri->text, uri->text + 5}, "data:"))
        QN_TRY(decode_data_uri(r, uri, bytes));
    else if (uri)
        QN_TRY(open_file(r, uri, bytes));
    else if (number == 0 && r->binary.begin)
        *bytes = r->binary;
    else
        return qn_gltf_fail(r->json, entry->object, "buffer %d has no 'uri', and no binary chunk holds it", number);
    if ((uint64_t)length > qn_word_size(*bytes))
        return qn_gltf_fail(r->json, entry->object, "buffer %d is cut short: it has %lld of its %lld bytes", number,
                            (long long)qn_word_size(*bytes), (long long)length);
    entry->parsed = bytes;
    return QN_OK;
}

static qn_status parse_view(qn_gltf_reader *r, qn_gltf_entry *entry)
{
    const qn_json_value *object = entry->object, *reference;
    int64_t offset = 0, length, stride = 0;
    qn_gltf_entry *buffer;
    QN_TRY(qn_gltf_whole(r->json, qn_gltf_get(object, "byteOffset"), &offset));
    QN_TRY(qn_gltf_whole(r->json, qn_gltf_get(object, "byteStride"), &stride));
    QN_TRY(qn_gltf_need_whole(r->json, object, "byteLength", &length));
    QN_TRY(qn_gltf_need(r->json, object, "buffer", &reference));
    QN_TRY(qn_gltf_follow(r, reference, QN_GLTF_BUFFERS, &buffer));
    if (!buffer->parsed)
        QN_TRY(load_buffer(r, buffer));
    const qn_word *bytes = buffer->parsed;
    if ((uint64_t)(offset + length) > qn_word_size(*bytes))
        return qn_gltf_fail(r->json, object, "buffer view %d runs past the end of its buffer",
                            qn_gltf_number_of(r, QN_GLTF_VIEWS, entry));
    qn_gltf_view *view;
    QN_GLTF_NEW(r, view, 1);
    *view = (qn_gltf_view){{bytes->begin + offset, bytes->begin + offset + length}, stride};
    entry->parsed = view;
    return QN_OK;
}

qn_status qn_gltf_read_view(qn_gltf_reader *r, const qn_json_value *reference, const qn_gltf_view **view)
{
    qn_gltf_entry *entry;
    QN_TRY(qn_gltf_follow(r, reference, QN_GLTF_VIEWS, &entry));
    if (!entry->parsed)
        QN_TRY(parse_view(r, entry));
    *view = entry->parsed;
    return QN_OK;
}
