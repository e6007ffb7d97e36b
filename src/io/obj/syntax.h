/* The lines and words of OBJ text, after Wavefront's "Advanced Visualizer" manual, appendix B1.
 * Every function reads only before `end`. */
#pragma once

#include "base/maths.h"
#include "base/text.h"

#define QN_OBJ_BANNER "# Made with Quoin" /* starts what we write */

typedef enum qn_obj_keyword {
    /* The three lists that a corner indexes, in its order. */
    QN_OBJ_V,
    QN_OBJ_VT,
    QN_OBJ_VN,
    QN_OBJ_FACE,
    QN_OBJ_LINE,
    QN_OBJ_POINTS,
    /* Labels, which hold for the primitives that follow. */
    QN_OBJ_GROUP,
    QN_OBJ_OBJECT,
    QN_OBJ_SMOOTHING,
    QN_OBJ_LIBRARY,
    QN_OBJ_MATERIAL,
    QN_OBJ_NOTHING, /* a blank line, a comment, or a statement that has no bearing on geometry */
    QN_OBJ_UNSUPPORTED,
    QN_OBJ_NOT_A_KEYWORD,
} qn_obj_keyword;

#define QN_OBJ_SMOOTHING_ATTRIB "smoothing_group"

enum { QN_OBJ_LISTS = QN_OBJ_VN + 1 };

QN_INLINE bool qn_obj_is_blank(char c)
{
    return (unsigned char)c <= ' ' && !qn_is_line_break(c);
}

/* If a backslash at `at` joins its line to the next, the start of that line; or else null. */
const char *qn_obj_continuation(const char *at, const char *end);

/* Passes blanks and continuations. */
QN_INLINE const char *qn_obj_skip_blanks(const char *at, const char *end)
{
    for (;;) {
        while (at < end && qn_obj_is_blank(*at))
            at++;
        const char *next = at < end && *at == '\\' ? qn_obj_continuation(at, end) : NULL;
        if (!next)
            return at;
        at = next;
    }
}

QN_INLINE bool qn_obj_ends_statement(const char *at, const char *end)
{
    return at == end || qn_is_line_break(*at) || *at == '#';
}

QN_INLINE bool qn_obj_ends_word(const char *at, const char *end)
{
    return at == end || (unsigned char)*at <= ' ' || *at == '#' || (*at == '\\' && qn_obj_continuation(at, end));
}

const char *qn_obj_word_end(const char *at, const char *end);

/* Whether the word at `at` is `word`, which is in lower case, in any letter case. */
bool qn_obj_word_is(const char *at, const char *end, const char *word);

/* Whether the word at `at` is a number too large for a float, or some C library's spelling of infinity or NaN. */
bool qn_obj_is_not_finite(const char *at, const char *end);

/* ZBrush saves polypaint in comments: `#MRGB`, then for each point a mask, red, green and blue in hexadecimal. Returns
 * how many colours the comment at `at` holds, and stores them from `colors` on unless that is null. */
int64_t qn_obj_read_paint(const char *at, const char *end, qn_vec3 *colors);

/* A `#` in a name is part of it, as in `steel#2` and `Material #25`. After a blank and before anything but a digit, it
 * starts a comment. These two are for the text after a keyword, so at[-1] can be read. */
bool qn_obj_ends_names(const char *at, const char *end);
const char *qn_obj_name_end(const char *at, const char *end);

/* The end of the last name, of those from the one at `first` on. */
const char *qn_obj_names_end(const char *first, const char *end);

const char *qn_obj_skip_statement(const char *at, const char *end, qn_obj_keyword keyword);

/* From where a statement ends, passes any comment and the line break. */
QN_INLINE const char *qn_obj_next_line(const char *at, const char *end)
{
    while (at < end && !qn_is_line_break(*at))
        at++;
    while (at < end && qn_is_line_break(*at))
        at++;
    return at;
}

typedef struct qn_obj_statement {
    const char *rest; /* after the keyword */
    qn_obj_keyword keyword;
} qn_obj_statement;

qn_obj_statement qn_obj_any_statement(const char *line, const char *end);

/* The same, but quick for the statements that make up nearly all of a file. */
QN_INLINE qn_obj_statement qn_obj_statement_at(const char *line, const char *end)
{
    if (end - line > 2) {
        if (line[1] == ' ' && (line[0] == 'v' || line[0] == 'f'))
            return (qn_obj_statement){line + 1, line[0] == 'v' ? QN_OBJ_V : QN_OBJ_FACE};
        if (line[0] == 'v' && line[2] == ' ' && (line[1] == 't' || line[1] == 'n'))
            return (qn_obj_statement){line + 2, line[1] == 't' ? QN_OBJ_VT : QN_OBJ_VN};
    }
    return qn_obj_any_statement(line, end);
}

/* A line start soon after `at` that no continuation leads to, or `end`. */
const char *qn_obj_next_cut(const char *at, const char *end);
