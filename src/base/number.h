/* Numbers to and from decimal text, the same in every locale. */
#pragma once

#include "base/common.h"

/* Reads a number such as `-1.5e3`, `+2.` or `.5` from the text before `end`, correctly rounded; one too large is
 * infinite. Returns where it stopped, or null if no number starts here. */
const char *qn_parse_float(const char *text, const char *end, float *value);

/* The printers return the end of their text and add no zero byte. They may scribble on all of this many bytes. */
enum { QN_NUMBER_ROOM = 24 };

/* The fewest digits that read back as the same bits, such as `1`, `-0`, `0.25` or `1.5e-7`: valid JSON, but for
 * `inf`, `-inf` and `nan`. At most 16 characters. */
char *qn_print_float(char *to, float value);

char *qn_print_int(char *to, int64_t value);
