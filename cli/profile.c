#include "profile.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

qn_status start_profile(qn_context *ctx, const qn_graph *graph, const word_list *paths, profile *times)
{
    int32_t node_count = 0;
    while (qn_graph_node_at(graph, node_count, &(qn_graph_node){0}))
        node_count++;
    *times = (profile){graph, paths, calloc((size_t)node_count + 1, sizeof(double)),
                       calloc((size_t)paths->count + 1, sizeof(file_times))};
    if (!times->nodes || !times->files)
        return qn_context_fail(ctx, QN_ERROR_MEMORY, "out of memory");
    for (int32_t i = 0; i < node_count; i++)
        times->nodes[i] = INFINITY;
    for (int32_t i = 0; i < paths->count; i++)
        times->files[i] = (file_times){INFINITY, INFINITY};
    return QN_OK;
}

void free_profile(profile *times)
{
    free(times->nodes);
    free(times->files);
}

void record_cook(profile *times)
{
    qn_graph_node node;
    for (int32_t i = 0; qn_graph_node_at(times->graph, i, &node); i++)
        times->nodes[i] = fmin(times->nodes[i], node.seconds);
}

void record_file(profile *times, int32_t file, file_times seconds)
{
    file_times *best = &times->files[file];
    *best = (file_times){fmin(best->bake, seconds.bake), fmin(best->total, seconds.total)};
}

static const char *name_of(const qn_graph_node *node)
{
    return node->name[0] ? node->name : node->op->name;
}

static void write_milliseconds(json *out, const char *key, double seconds)
{
    json_key(out, key);
    json_double(out, round(seconds * 1e9) / 1e6);
}

void write_profile(json *out, const profile *times)
{
    json_key(out, "nodes");
    json_open(out, '[');
    qn_graph_node node;
    for (int32_t i = 0; qn_graph_node_at(times->graph, i, &node); i++) {
        if (!node.cooked)
            continue;
        json_open(out, '{');
        json_key(out, "name");
        json_string(out, name_of(&node));
        json_key(out, "op");
        json_string(out, node.op->name);
        write_milliseconds(out, "ms", times->nodes[i]);
        json_close(out, '}');
    }
    json_close(out, ']');

    json_key(out, "outputs");
    json_open(out, '[');
    for (int32_t i = 0; i < times->paths->count; i++) {
        json_open(out, '{');
        json_key(out, "path");
        json_string(out, times->paths->words[i]);
        write_milliseconds(out, "bake_ms", times->files[i].bake);
        write_milliseconds(out, "ms", times->files[i].total);
        json_close(out, '}');
    }
    json_close(out, ']');
}

void print_profile(const profile *times)
{
    double total = 0;
    qn_graph_node node;
    for (int32_t i = 0; qn_graph_node_at(times->graph, i, &node); i++) {
        if (node.cooked)
            printf("%10.3f ms  %s%s%s\n", 1e3 * times->nodes[i], node.name, node.name[0] ? " = " : "", node.op->name);
        total += times->nodes[i];
    }
    for (int32_t i = 0; i < times->paths->count; i++) {
        const file_times *file = &times->files[i];
        printf("%10.3f ms  write %s (bake %.3f ms)\n", 1e3 * file->total, times->paths->words[i], 1e3 * file->bake);
        total += file->total;
    }
    printf("%10.3f ms  in all\n", 1e3 * total);
}
