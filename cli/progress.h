/* A progress line on standard error, which appears only on a terminal and once work has taken a while. */
#pragma once

#include "quoin/quoin.h"

#include <stdbool.h>

typedef struct progress_line {
    double next_draw;
    bool shown;
} progress_line;

/* A monotonic clock. */
double seconds_now(void);

qn_progress start_progress(progress_line *line);

/* Call before printing anything else. */
void erase_progress(progress_line *line);
