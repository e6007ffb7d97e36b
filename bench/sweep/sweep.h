/* The C side of sweep.py, which describes jobs: this lists them, and runs them as every other interface does. */
#pragma once

#include "bench.h"

void list_jobs(qn_context *ctx);
void run_jobs(qn_context *ctx);

/* A job on a solid with `Cd` and `uv`, and on a tenth as many points near it. */
enum { DRESSED, PROBES };
void list_job(const char *action, const char *argument);

/* A job that times the last call of `op` in `graph`, which may use the prelude's shapes. In an example, `solid` takes
 * the place of that call's first input. */
void list_cook(qn_context *ctx, const char *op, const char *variant, const char *graph, bool is_example);

void list_operators(qn_context *ctx);
void list_snippets(qn_context *ctx);
void list_files(qn_context *ctx);
void list_queries(void);
void list_calls(void);

typedef struct job {
    qn_context *ctx;
    qn_graph *graph;
    const char *argument;
    float reach; /* of a query: about two faces */
    double start_ms, ms;
    int32_t elements; /* 0 if the job cannot be done */
    uint64_t check;
} job;

void start_clock(job *j);
void stop_clock(job *j);

/* The graph's cache keeps it alive. */
const qn_snapshot *cook_output(job *j, int32_t output);

static inline qn_ray ray_through(const float at[3])
{
    return (qn_ray){.origin = {2 * at[0], 2 * at[1], 2 * at[2]}, .direction = {-at[0], -at[1], -at[2]}};
}

void run_write(job *j);
void run_read(job *j);
void run_bake(job *j);
void run_query(job *j);
void run_call(job *j);
