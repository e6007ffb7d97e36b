/* The OBJ reader's first pass: counts statements and their words, a line at a time. */
#include "base/simd.h"
#include "io/obj/reader.h"

enum { WINDOW = 64 };

QN_INLINE uint64_t window_between(const char *at, uint8_t low, uint8_t high)
{
    return qn_bytes_between(at, low, high) | (uint64_t)qn_bytes_between(at + 32, low, high) << 32;
}

QN_INLINE uint64_t window_equal(const char *at, uint8_t byte)
{
    return window_between(at, byte, byte);
}

static const char *count_words_slowly(const char *at, const char *end, int64_t *words)
{
    for (at = qn_obj_skip_blanks(at, end); !qn_obj_ends_statement(at, end); ++*words)
        at = qn_obj_skip_blanks(qn_obj_word_end(at, end), end);
    return at;
}

/* Returns the end of the statement. The parser relies on finding no more words than this does. */
QN_INLINE const char *count_words(const char *rest, const char *end, int64_t *words)
{
    int64_t count = 0;
    uint64_t after_blank = 1;
    for (const char *at = rest; end - at >= WINDOW; at += WINDOW) {
        uint64_t blanks = window_between(at, 0, ' '), starts = ~blanks & (blanks << 1 | after_blank);
        uint64_t stops =
            window_equal(at, '\n') | window_equal(at, '\r') | window_equal(at, '#') | window_equal(at, '\\');
        count += __builtin_popcountll(starts & ~stops & (stops - 1));
        after_blank = blanks >> 63;
        if (!stops)
            continue;
        at += __builtin_ctzll(stops);
        if (*at == '\\')
            break;
        *words = count;
        return at;
    }
    *words = 0;
    return count_words_slowly(rest, end, words);
}

static void note_unsupported(qn_obj_piece *piece, const char *line, const char *rest)
{
    const char *word = qn_obj_skip_blanks(line, rest);
    for (int32_t i = 0; i < piece->unsupported_count; i++) {
        const char *known = piece->unsupported[i];
        if (memcmp(known, word, (size_t)(rest - word)) == 0 && qn_obj_ends_word(known + (rest - word), rest))
            return;
    }
    if (piece->unsupported_count < QN_OBJ_MAX_UNSUPPORTED)
        piece->unsupported[piece->unsupported_count++] = word;
}

void QN_KERNEL(qn_obj_survey)(void *reader, qn_chunk chunk)
{
    qn_obj_piece *piece = &((qn_obj_reader *)reader)->pieces[chunk.index];
    qn_obj_counts counts = {0};
    const char *end = piece->end;
    piece->zero_byte = memchr(piece->begin, 0, (size_t)(end - piece->begin));
    for (const char *at = piece->begin; at < end; at = qn_obj_next_line(at, end)) {
        __builtin_prefetch(at + QN_MIN(end - at, 1024));
        qn_obj_statement statement = qn_obj_statement_at(at, end);
        qn_obj_keyword keyword = statement.keyword;
        if (keyword > QN_OBJ_LINE) {
            if (keyword == QN_OBJ_UNSUPPORTED)
                note_unsupported(piece, at, statement.rest);
            if (keyword == QN_OBJ_NOTHING)
                counts.painted += qn_obj_read_paint(statement.rest, end, NULL);
            counts.labels += keyword >= QN_OBJ_GROUP && keyword <= QN_OBJ_MATERIAL;
            at = qn_obj_skip_statement(statement.rest, end, keyword);
            continue;
        }
        int64_t words;
        at = count_words(statement.rest, end, &words);
        if (keyword == QN_OBJ_V) {
            counts.lists[QN_OBJ_V]++;
            counts.colored += words >= QN_OBJ_XYZRGB;
            counts.widest_point = QN_MAX(counts.widest_point, words);
        } else if (keyword >= QN_OBJ_FACE) {
            counts.prims++;
            counts.vertices += words;
            counts.polylines += keyword == QN_OBJ_LINE;
        } else {
            counts.lists[QN_OBJ_VT] += keyword == QN_OBJ_VT;
            counts.lists[QN_OBJ_VN] += keyword == QN_OBJ_VN;
        }
    }
    piece->counts = counts;
}
