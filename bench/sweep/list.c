/* Prints every job: its name, action and argument on one line, then its graph, then a form feed. */
#include "sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each shape has about n * n elements. */
static const char prelude[] =
    "param n = 10\n"
    "param shuffles = 0\n"
    "param mesh = \"\"\n"
    "def mixed(geo) {\n"
    "    shuffled = geo | sort(by: \"random\", seed: 1) | sort(domain: \"prim\", by: \"random\", seed: 2)\n"
    "    out switch(geo, shuffled, index: shuffles)\n"
    "}\n"
    "def spread(part, each: 1) {\n"
    "    side = max(1, n / each)\n"
    "    out part | copy_to_points(grid(size: 3 * n, rows: side, columns: side), align: false) | mixed()\n"
    "}\n"
    "own = read(path: mesh) | match_size(size: 2.5) | uv_project()\n"
    "solid = switch(torus(rows: n, columns: n), own, index: mesh != \"\") | mixed()\n"
    "sheet = grid(size: 2, rows: n, columns: n) | mixed()\n"
    "ball = icosphere(radius: 1.1, level: 1)\n"
    "cloud = solid | scatter(count: n * n)\n"
    "zigzag = line(segments: 8) | wrangle(code: \"@P.x = 0.3 + @ptnum % 2 * 0.2;\")\n"
    "curves = zigzag | spread(each: 3)\n"
    "coil = line(segments: n * n) | wrangle(code: \"@P = set(3 + sin(@ptnum), @ptnum * 0.2, cos(@ptnum));\")\n"
    "    | mixed()\n"
    "plots = polygon(points: {{0, 0, 0}, {0, 0, 2}, {1, 0, 2}, {1, 0, 1}, {2, 0, 1}, {2, 0, 0}}) | spread(each: 3)\n"
    "coast = circle(segments: n * n / 4) | wrangle(code: \"@P *= 1 + 0.2 * noise(@P * 9);\") | mixed()\n"
    "boxes = box() | spread(each: 3)\n";

static const char dressed_and_probes[] =
    "out dressed = solid | wrangle(code: \"@Cd = abs(@P);\")\n"
    "out probes = solid | scatter(count: max(100, n * n / 10))\n"
    "    | wrangle(code: \"@P += (vector(rand(@ptnum)) - 0.5) * 6.0 / ch('n');\")\n";

static void print_job(const char *name, const char *variant, const char *action, const char *argument)
{
    printf("%s%s%s\t%s\t%s\n", name, *variant ? " " : "", variant, action, argument);
}

void list_job(const char *action, const char *argument)
{
    print_job(action, argument, action, argument);
    printf("%s%s\f", prelude, dressed_and_probes);
}

static int32_t find_last_call(const qn_graph_draft *draft, const char *op)
{
    int32_t id = 0;
    qn_draft_item item;
    for (int32_t i = 0, last = 0; qn_draft_item_at(draft, i, &item); i++)
        if (item.kind == QN_DRAFT_NODE && strcmp(item.op, op) == 0 && item.end >= last) {
            id = item.id;
            last = item.end;
        }
    return id;
}

void list_cook(qn_context *ctx, const char *op, const char *variant, const char *graph, bool is_example)
{
    size_t size = strlen(prelude) + strlen(graph);
    char *text = must_allocate(size, 1);
    (void)snprintf(text, size + 1, "%s%s", prelude, graph);
    qn_graph_draft *draft;
    must(ctx, qn_draft_create(ctx, op, text, size, &draft));
    free(text);
    int32_t id = find_last_call(draft, op);
    if (is_example)
        must(ctx, qn_draft_connect(ctx, draft, id, 0, qn_draft_find(draft, 0, "solid")));

    char nodes[128] = "";
    qn_draft_item call, source;
    qn_draft_get(draft, id, &call);
    for (int32_t i = 0; i <= call.input_count; i++) {
        qn_draft_get(draft, i < call.input_count ? call.inputs[i] : id, &source);
        (void)snprintf(nodes + strlen(nodes), sizeof nodes - strlen(nodes), i ? " %d" : "%d", source.graph_node);
    }
    print_job(op, variant, "cook", nodes);
    printf("%s\f", qn_draft_text(draft));
    qn_draft_destroy(draft);
}

void list_jobs(qn_context *ctx)
{
    list_operators(ctx);
    list_snippets(ctx);
    list_files(ctx);
    list_queries();
    list_calls();
}
