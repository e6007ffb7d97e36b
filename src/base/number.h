/* Numbers to and from decimal text, the same in every locale. */
#pragma once

#include "base/isa.h"

/* Reads a number such as `-1.5e3`, `+2.` or `.5` from the text before `end`, correctly rounded; one too large is
 * infinite. Returns where it stopped, or null if no number starts here. */
const char *qn_parse_float(const char *text, const char *end, float *value);

/* The printers return the end of their text and add no zero byte. They may scribble on all of this many bytes. */
enum { QN_NUMBER_ROOM = 24 };

/* The fewest digits that read back as the same bits, such as `1`, `-0`, `0.25` or `1.5e-7`: valid JSON, but for
 * `inf`, `-inf` and `nan`. At most 16 characters. */
char *qn_print_float(char *to, float value);

/* JSON has no infinity, but any reader makes one of `1e999`; and many know `NaN`. */
char *qn_print_json_float(char *to, float value);

enum { QN_MAX_PRINTED_FLOATS = 192 };

typedef char *qn_text_end;

/* Each row is `prefix`, of under eight characters, and then `width` floats. The three `marks` go before the first,
 * between them and after the last. Quicker than one by one. The floats must be finite, and no more than
 * QN_MAX_PRINTED_FLOATS in all. */
QN_DECLARE_KERNEL(qn_text_end, qn_print_rows,
                  (char *to, const char *prefix, const char *marks, const float *values, int32_t width, int32_t rows));

/* Floats and ints in any mixture, each followed by its mark. */
typedef struct qn_number_queue {
    union {
        float as_float;
        int32_t as_int;
    } values[QN_MAX_PRINTED_FLOATS];
    uint8_t is_float[QN_MAX_PRINTED_FLOATS];
    char marks[QN_MAX_PRINTED_FLOATS];
    int32_t count;
} qn_number_queue;

/* Prints them all, and empties the queue. */
QN_DECLARE_KERNEL(qn_text_end, qn_print_queue, (char *to, qn_number_queue *queue));

char *qn_print_int(char *to, int64_t value);
