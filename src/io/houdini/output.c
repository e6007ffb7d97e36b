#include "io/houdini/output.h"

#include "base/number.h"
#include "base/text.h"
#include "io/records.h"

#include <math.h>

enum { FLUSH_SIZE = 256 << 10, NUMBERS_PER_RECORD = 16, RECORDS_PER_CHUNK = 512, ROOM_PER_NUMBER = QN_NUMBER_ROOM + 4 };

static void put_byte(qn_hou_output *out, int byte)
{
    qn_json_append(&out->pending, &(char){(char)byte}, 1);
}

static void pass_on(qn_hou_output *out, const char *data, size_t size)
{
    qn_json *pending = &out->pending;
    for (size_t at = 0; at < size && pending->status == QN_OK; at += 16 * (size_t)FLUSH_SIZE) {
        pending->status = qn_check_budget(pending->ctx);
        if (pending->status == QN_OK)
            pending->status =
                qn_sink_write(pending->ctx, out->sink, data + at, QN_MIN(size - at, 16 * (size_t)FLUSH_SIZE));
    }
}

void qn_hou_flush(qn_hou_output *out)
{
    pass_on(out, out->pending.text, out->pending.size);
    out->pending.size = 0;
}

static void start_value(qn_hou_output *out)
{
    if (out->pending.size >= FLUSH_SIZE)
        qn_hou_flush(out);
    if (!out->is_binary)
        qn_json_append(&out->pending, out->separator, strlen(out->separator));
    out->separator = ",";
}

void qn_hou_new_line(qn_hou_output *out)
{
    out->separator = out->separator[0] == ',' ? ",\n" : "\n";
}

void qn_hou_begin(qn_hou_output *out, char bracket)
{
    start_value(out);
    put_byte(out, bracket);
    out->separator = "";
}

void qn_hou_end(qn_hou_output *out, char bracket)
{
    put_byte(out, bracket);
    out->separator = ",";
}

static void put_length(qn_hou_output *out, uint64_t length)
{
    size_t size = length <= QN_HOU_LONG_LENGTH ? 1 : length <= UINT16_MAX ? 2 : length <= UINT32_MAX ? 4 : 8;
    if (size > 1)
        put_byte(out, QN_HOU_LONG_LENGTH + (int)size);
    qn_json_append(&out->pending, (const char *)&length, size);
}

static bool is_utf8(const char *text, const char *end)
{
    for (int32_t size = 1; text < end; text += size) {
        size = qn_utf8_size(text, end);
        if (size == 0)
            return false;
    }
    return true;
}

void qn_hou_put_string(qn_hou_output *out, const char *text)
{
    size_t size = strlen(text);
    out->has_altered_text |= !is_utf8(text, text + size);
    start_value(out);
    if (out->is_binary) {
        put_byte(out, QN_HOU_STRING);
        put_length(out, size);
        qn_json_append(&out->pending, text, size);
    } else {
        qn_json_string(&out->pending, text);
    }
}

void qn_hou_put_map_key(qn_hou_output *out, const char *key)
{
    qn_hou_put_string(out, key);
    out->separator = ":";
}

void qn_hou_put_int(qn_hou_output *out, int32_t number)
{
    start_value(out);
    char text[QN_NUMBER_ROOM];
    bool is_small = number >= INT8_MIN && number <= INT8_MAX;
    if (out->is_binary) {
        put_byte(out, is_small ? QN_HOU_INT8 : QN_HOU_INT32);
        qn_json_append(&out->pending, (const char *)&number, is_small ? 1 : sizeof number);
    } else {
        qn_json_append(&out->pending, text, (size_t)(qn_print_int(text, number) - text));
    }
}

void qn_hou_put_bool(qn_hou_output *out, bool flag)
{
    start_value(out);
    if (out->is_binary)
        put_byte(out, flag ? QN_HOU_TRUE : QN_HOU_FALSE);
    else
        qn_json_print(&out->pending, "%s", flag ? "true" : "false");
}

/* A record is a line: a tuple, or some numbers of a flat list. */
typedef struct print_job {
    qn_hou_numbers numbers;
    int32_t record_size;
    qn_simd simd;
} print_job;

static size_t room_for_records(const void *user, qn_range range)
{
    const print_job *job = user;
    return (size_t)(range.end - range.begin) * (size_t)job->record_size * ROOM_PER_NUMBER;
}

static char *print_record(const print_job *job, int64_t record, char *to)
{
    const qn_hou_numbers numbers = job->numbers;
    if (record > 0)
        *to++ = ',', *to++ = '\n';
    if (numbers.tuple_size > 0)
        *to++ = '[';
    for (int64_t i = record * job->record_size, end = QN_MIN(i + job->record_size, numbers.count); i < end; i++) {
        to = numbers.tag == QN_HOU_FLOAT32 ? qn_print_json_float(to, ((const float *)numbers.data)[i])
             : numbers.tag == QN_HOU_INT32 ? qn_print_int(to, ((const int32_t *)numbers.data)[i])
                                           : qn_print_int(to, ((const uint8_t *)numbers.data)[i]);
        *to++ = ',';
    }
    to--;
    if (numbers.tuple_size > 0)
        *to++ = ']';
    return to;
}

/* Null unless the records are tuples of finite floats, each after a comma. */
static const float *plain_tuples(const print_job *job, qn_range records)
{
    if (job->numbers.tag != QN_HOU_FLOAT32 || job->numbers.tuple_size == 0 || records.begin == 0)
        return NULL;
    const float *values = (const float *)job->numbers.data + (ptrdiff_t)records.begin * job->record_size;
    for (int32_t i = 0; i < (records.end - records.begin) * job->record_size; i++)
        if (!isfinite(values[i]))
            return NULL;
    return values;
}

static char *print_records(const void *user, qn_range records, char *to)
{
    const print_job *job = user;
    for (qn_range batch = {.begin = records.begin}; batch.begin < records.end; batch.begin = batch.end) {
        int32_t rows = QN_MIN(records.end - batch.begin, QN_MAX_PRINTED_FLOATS / job->record_size);
        batch.end = batch.begin + rows;
        const float *tuples = plain_tuples(job, batch);
        if (tuples)
            to = QN_PICK(job->simd, qn_print_rows)(to, ",\n", "[,]", tuples, job->record_size, rows);
        for (int32_t record = batch.begin; record < batch.end && !tuples; record++)
            to = print_record(job, record, to);
    }
    return to;
}

static qn_status print_numbers(qn_hou_output *out, const qn_hou_numbers *numbers)
{
    qn_json *pending = &out->pending;
    int32_t size = numbers->tuple_size > 0 ? numbers->tuple_size : NUMBERS_PER_RECORD;
    print_job job = {*numbers, size, pending->ctx->def.simd};
    qn_range all = {0, (int32_t)((numbers->count + size - 1) / size)};
    if (all.end > RECORDS_PER_CHUNK) {
        qn_hou_flush(out);
        QN_TRY(pending->status);
        int32_t grain = RECORDS_PER_CHUNK * NUMBERS_PER_RECORD / size;
        return qn_write_records(pending->ctx, out->sink,
                                &(qn_records){&job, room_for_records, print_records, all.end, grain});
    }
    QN_TRY(pending->status);
    QN_RESERVE(pending->ctx, pending->text, pending->size + room_for_records(&job, all));
    pending->size = (size_t)(print_records(&job, all, pending->text + pending->size) - pending->text);
    return QN_OK;
}

void qn_hou_put_numbers(qn_hou_output *out, qn_hou_numbers numbers)
{
    if (!out->is_binary) {
        qn_hou_begin(out, '[');
        out->pending.status = print_numbers(out, &numbers);
        qn_hou_end(out, ']');
        return;
    }
    start_value(out);
    put_byte(out, QN_HOU_UNIFORM_LIST);
    put_byte(out, numbers.tag);
    put_length(out, (uint64_t)numbers.count);
    size_t size = (size_t)numbers.count * (size_t)qn_hou_number_size(numbers.tag);
    if (size >= FLUSH_SIZE) {
        qn_hou_flush(out);
        pass_on(out, numbers.data, size);
    } else if (size > 0) {
        qn_json_append(&out->pending, numbers.data, size);
    }
}
