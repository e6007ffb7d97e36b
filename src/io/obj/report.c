/* Puts into words what the OBJ reader's passes noted. */
#include "io/obj/reader.h"

enum { LONGEST_QUOTE = 40 };

static const char *const items[] = {"point", "texture coordinate", "normal"};

/* How much of the word at `at` to show: no more than is plain ASCII. */
static int quoted_length(const char *at, const char *end)
{
    int length = 0;
    while (at + length < end && length < LONGEST_QUOTE && at[length] > ' ' && at[length] < 0x7f)
        length++;
    return length;
}

qn_status qn_obj_place_error(const qn_obj_reader *reader, const char *at)
{
    return qn_error_at(reader->ctx, reader->name, reader->text, (size_t)(reader->end - reader->text),
                       (size_t)(at - reader->text));
}

static void explain_word(qn_context *ctx, const char *at, const char *end, const char *expected)
{
    int length = quoted_length(at, end);
    if (at + length < end && (unsigned char)at[length] >= 0x7f)
        qn_set_error(ctx, QN_ERROR_SYNTAX, "expected %s, but found a character that is not ASCII", expected);
    else
        qn_set_error(ctx, QN_ERROR_SYNTAX, "expected %s, but found '%.*s'", expected, length, at);
}

static void explain_number(qn_context *ctx, const char *at, const char *end)
{
    int length = quoted_length(at, end);
    if (qn_obj_is_not_finite(at, end))
        qn_set_error(ctx, QN_ERROR_GEOMETRY, "'%.*s' is not a finite 32-bit number", length, at);
    else if (memchr(at, ',', (size_t)length))
        qn_set_error(ctx, QN_ERROR_SYNTAX, "'%.*s' has a comma; OBJ needs decimal points, and spaces between numbers",
                     length, at);
    else
        explain_word(ctx, at, end, "a number");
}

static void explain_index(const qn_obj_reader *reader, const char *at, qn_obj_keyword list)
{
    int length = 1;
    while (at + length < reader->end && length < LONGEST_QUOTE && qn_is_digit(at[length]))
        length++;
    if (*at == '-')
        qn_set_error(reader->ctx, QN_ERROR_SYNTAX, "there is no %s %.*s, counting back from this line", items[list],
                     length, at);
    else
        qn_set_error(reader->ctx, QN_ERROR_SYNTAX, "there is no %s %.*s; the file has %d, numbered from 1", items[list],
                     length, at, (int32_t)reader->total.lists[list]);
}

static qn_status fail_at_fault(const qn_obj_reader *reader, const qn_obj_piece *piece)
{
    static const char *const usual_counts[] = {"'v' takes three numbers, then perhaps a weight or a colour",
                                               "'vt' takes one to three numbers", "'vn' takes three numbers"};
    qn_context *ctx = reader->ctx;
    const char *at = piece->fault_at;
    switch (piece->fault) {
    case QN_OBJ_BAD_KEYWORD:
        explain_word(ctx, at, reader->end, "an OBJ statement such as 'v' or 'f'");
        break;
    case QN_OBJ_BAD_NUMBER:
        explain_number(ctx, at, reader->end);
        break;
    case QN_OBJ_BAD_NUMBER_COUNT:
        qn_set_error(ctx, QN_ERROR_SYNTAX, "%s", usual_counts[piece->faulty_list]);
        break;
    case QN_OBJ_BAD_CORNER:
        explain_word(ctx, at, reader->end, "indices such as 1, 1/2 or 1/2/3");
        break;
    default:
        explain_index(reader, at, piece->faulty_list);
        break;
    }
    return qn_obj_place_error(reader, at);
}

static qn_status check_piece(const qn_obj_reader *reader, const qn_obj_piece *piece)
{
    /* Whatever else is wrong with a line that holds a zero byte, this says more. */
    if (piece->zero_byte && (!piece->fault || piece->zero_byte < qn_obj_next_line(piece->fault_at, piece->end))) {
        qn_set_error(reader->ctx, QN_ERROR_SYNTAX, "found a zero byte: the file is binary or damaged, and OBJ is text");
        return qn_obj_place_error(reader, piece->zero_byte);
    }
    return piece->fault ? fail_at_fault(reader, piece) : QN_OK;
}

static void warn_of_piece(const qn_obj_reader *reader, const qn_obj_piece *piece)
{
    for (int32_t i = 0; i < piece->unsupported_count; i++)
        qn_warn(reader->ctx, "%s: skipped the statement '%.*s', which is not supported", reader->name,
                quoted_length(piece->unsupported[i], reader->end), piece->unsupported[i]);
    for (int32_t list = QN_OBJ_VT; list <= QN_OBJ_VN; list++) {
        if (piece->has_non_finite[list])
            qn_warn(reader->ctx, "%s: %ss that are not finite were read as zero", reader->name, items[list]);
        if (piece->names_absent_list[list])
            qn_warn(reader->ctx, "%s: ignored the indices of %ss, since the file has none", reader->name, items[list]);
    }
}

qn_status qn_obj_report(const qn_obj_reader *reader)
{
    for (int32_t i = 0; i < reader->piece_count; i++) {
        const qn_obj_piece *piece = &reader->pieces[i];
        if (piece->unsupported_count > 0 && reader->total.lists[QN_OBJ_V] == 0 && !piece->zero_byte) {
            const char *word = piece->unsupported[0];
            qn_set_error(reader->ctx, QN_ERROR_SYNTAX, "this is not an OBJ file: it has '%.*s' but no 'v' statement",
                         quoted_length(word, reader->end), word);
            return qn_obj_place_error(reader, word);
        }
        QN_TRY(check_piece(reader, piece));
    }
    for (int32_t i = 0; i < reader->piece_count; i++)
        warn_of_piece(reader, &reader->pieces[i]);
    if (reader->total.painted > 0 && !reader->paint && !reader->colors)
        qn_warn(reader->ctx, "%s: skipped the polypaint, which has %lld colours for %lld points", reader->name,
                (long long)reader->total.painted, (long long)reader->total.lists[QN_OBJ_V]);
    if (reader->piece_count == 0)
        qn_warn(reader->ctx, "%s: the file is empty", reader->name);
    return QN_OK;
}
