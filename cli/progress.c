#include "progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 0.3
#define REDRAW_SECONDS 0.1
#define ERASE_LINE "\r\033[K"

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void draw(void *user, const char *stage, float fraction)
{
    static const char bar[] = "====================";
    const int width = (int)sizeof bar - 1;
    progress_line *line = user;
    double now = seconds_now();
    if (now < line->next_draw)
        return;
    line->next_draw = now + REDRAW_SECONDS;
    line->shown = true;
    (void)fprintf(stderr, ERASE_LINE "[%-*.*s] %3.0f%% %.40s", width, (int)(fraction * (float)width), bar,
                  100 * fraction, stage);
}

qn_progress start_progress(progress_line *line)
{
    *line = (progress_line){.next_draw = seconds_now() + QUIET_SECONDS};
    return (qn_progress){isatty(STDERR_FILENO) ? draw : NULL, line};
}

void erase_progress(progress_line *line)
{
    if (line->shown)
        (void)fputs(ERASE_LINE, stderr);
    line->shown = false;
}
