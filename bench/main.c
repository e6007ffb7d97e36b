/* quoin-bench [--threads N] [--shuffle] [CASE...]
 * quoin-bench [--threads N] --list-jobs | --run-jobs, for sweep/sweep.py */
#include "bench.h"
#include "sweep/sweep.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_RUNS = 30, BUDGET_MS = 3000 };

static struct {
    uint64_t before, peak, after;
} last_memory;

void must(qn_context *ctx, qn_status status)
{
    if (status != QN_OK) {
        (void)fprintf(stderr, "%s\n", qn_context_error(ctx)->report);
        exit(1);
    }
}

void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory) {
        perror("quoin-bench");
        exit(1);
    }
    return memory;
}

double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double best_ms(qn_context *ctx, void (*prepare)(void *user), void (*work)(void *user), void *user)
{
    double best = 1e300, start = now_ms();
    for (int run = 0; run < MOST_RUNS && (run < 2 || now_ms() - start < BUDGET_MS); run++) {
        if (prepare)
            prepare(user);
        qn_memory_use use;
        qn_context_reset_peak(ctx);
        qn_context_memory(ctx, &use);
        last_memory.before = use.live;

        double begin = now_ms();
        work(user);
        double ms = now_ms() - begin;
        best = ms < best ? ms : best;

        qn_context_memory(ctx, &use);
        last_memory.peak = use.peak;
        last_memory.after = use.live;
    }
    return best;
}

void report(qn_context *ctx, const char *name, const char *who, double ms, const char *counts, ...)
{
    printf("%s\t%s\t%d\t%.*f\t", name, who, qn_context_threads(ctx), ms < 0.1 ? 6 : 3, ms);
    va_list arguments;
    va_start(arguments, counts);
    vprintf(counts, arguments);
    va_end(arguments);
    if (strcmp(who, "quoin") == 0)
        printf(" MB=%.1f/%.1f/%.1f", (double)last_memory.before / 1e6, (double)last_memory.peak / 1e6,
               (double)last_memory.after / 1e6);
    printf("\n");
    (void)fflush(stdout);
}

#define CASE_ENTRY(name) {#name, bench_##name},
static const struct {
    const char *name;
    void (*run)(qn_context *ctx);
} cases[] = {BENCH_CASES(CASE_ENTRY)};
enum { CASE_COUNT = sizeof cases / sizeof *cases };

static void list_cases(FILE *to)
{
    for (int i = 0; i < CASE_COUNT; i++)
        (void)fprintf(to, "%s%s", cases[i].name, i + 1 < CASE_COUNT ? " " : "\n");
}

static int find_case(const char *name)
{
    for (int i = 0; i < CASE_COUNT; i++)
        if (strcmp(name, cases[i].name) == 0)
            return i;
    (void)fprintf(stderr, "usage: quoin-bench [--threads N] [--shuffle] [CASE...] | --list\n");
    list_cases(stderr);
    exit(2);
}

static int run_in_context(const qn_context_def *def, void (*run)(qn_context *ctx))
{
    qn_context *ctx;
    if (qn_context_create(def, &ctx) != QN_OK)
        return 2;
    run(ctx);
    qn_context_destroy(ctx);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        list_cases(stdout);
        return 0;
    }
    const char *simd = getenv("QUOIN_SIMD");
    qn_context_def def = {.threads = 2,
                          .simd = simd && strcmp(simd, "baseline") == 0 ? QN_SIMD_BASELINE : QN_SIMD_BEST};
    bool chosen[CASE_COUNT] = {0}, any_chosen = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--threads") == 0 && i + 1 < argc)
            def.threads = (int32_t)strtol(argv[++i], NULL, 10);
        else if (strcmp(argv[i], "--shuffle") == 0)
            shuffle_inputs = true;
        else if (strcmp(argv[i], "--list-jobs") == 0)
            return run_in_context(&def, list_jobs);
        else if (strcmp(argv[i], "--run-jobs") == 0)
            return run_in_context(&def, run_jobs);
        else
            any_chosen = chosen[find_case(argv[i])] = true;
    }
    int status = 0;
    for (int i = 0; i < CASE_COUNT && !status; i++)
        if (chosen[i] || !any_chosen)
            status = run_in_context(&def, cases[i].run);
    return status;
}
