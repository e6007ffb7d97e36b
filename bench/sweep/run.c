/* Runs the jobs that come on standard input, and answers each with a line. */
#include "sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACTION, ARGUMENT, GRAPH, SIDE, SHUFFLES, MESH, FIELD_COUNT };

void start_clock(job *j)
{
    j->start_ms = now_ms();
}

void stop_clock(job *j)
{
    j->ms = now_ms() - j->start_ms;
}

const qn_snapshot *cook_output(job *j, int32_t output)
{
    qn_snapshot *geo;
    must(j->ctx, qn_graph_cook(j->ctx, j->graph, output, &geo));
    qn_snapshot_release(geo);
    return geo;
}

static void run_cook(job *j)
{
    for (char *rest = (char *)j->argument; *rest;) {
        int32_t node = (int32_t)strtol(rest, &rest, 10);
        qn_snapshot *geo;
        start_clock(j);
        qn_status status = qn_graph_cook_node(j->ctx, j->graph, node, &geo);
        stop_clock(j);
        if (status != QN_OK) { /* as when a mesh is not closed */
            j->elements = 0;
            return;
        }
        int32_t points = qn_snapshot_count(geo, QN_POINT), prims = qn_snapshot_count(geo, QN_PRIM);
        j->elements = points > j->elements ? points : j->elements;
        j->elements = prims > j->elements ? prims : j->elements;
        j->elements += !j->elements;
        if (!*rest)
            must(j->ctx, qn_snapshot_hash(j->ctx, geo, &j->check));
        qn_snapshot_release(geo);
    }
}

static const struct {
    const char *name;
    void (*run)(job *j);
} actions[] = {{"cook", run_cook}, {"write", run_write}, {"read", run_read},
               {"bake", run_bake}, {"query", run_query}, {"call", run_call}};

static void run_job(qn_context *ctx, char *const fields[FIELD_COUNT])
{
    int32_t side = (int32_t)strtol(fields[SIDE], NULL, 10), shuffles = (int32_t)strtol(fields[SHUFFLES], NULL, 10);
    job j = {.ctx = ctx, .argument = fields[ARGUMENT], .reach = 6.0F / (float)side};
    must(ctx, qn_graph_load_file(ctx, fields[GRAPH], &j.graph));
    qn_graph_set_cache_budget(j.graph, UINT64_MAX);
    const qn_value params[] = {{QN_INT, 1, &side}, {QN_INT, 1, &shuffles}, {QN_STRING, 0, fields[MESH]}};
    for (int32_t i = 0; i < 3; i++)
        must(ctx, qn_graph_set(ctx, j.graph, i, &params[i]));
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++)
        if (strcmp(fields[ACTION], actions[i].name) == 0)
            actions[i].run(&j);
    if (j.elements)
        printf("%.6f\t%llx\t%d", j.ms, (unsigned long long)j.check, j.elements);
    printf("\n");
    (void)fflush(stdout);
    qn_graph_destroy(j.graph);
    qn_context_clear_warnings(ctx);
}

void run_jobs(qn_context *ctx)
{
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        char *fields[FIELD_COUNT], *rest = line;
        for (int32_t i = 0; i < FIELD_COUNT; i++)
            fields[i] = strsep(&rest, "\t\n");
        if (fields[FIELD_COUNT - 1])
            run_job(ctx, fields);
    }
}
