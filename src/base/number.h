/* Decimal text to floats, the same in every locale. */
#pragma once

#include "base/common.h"

/* Reads a number such as `-1.5e3`, `+2.` or `.5` from the text before `end`, correctly rounded; one too large is
 * infinite. Returns where it stopped, or null if no number starts here. */
const char *qn_parse_float(const char *text, const char *end, float *value);
