#include "support/cook.h"

qn_status try_cook(qn_context *ctx, const char *graph_text, qn_snapshot **geo)
{
    qn_graph *graph = NULL;
    qn_status status = qn_graph_load_text(ctx, "test.quoin", graph_text, strlen(graph_text), &graph);
    if (status == QN_OK) {
        qn_graph_set_cache_budget(graph, 0);
        status = qn_graph_cook(ctx, graph, 0, geo);
    }
    qn_graph_destroy(graph);
    return status;
}

qn_snapshot *cook(qn_context *ctx, const char *graph_text)
{
    qn_snapshot *geo = NULL;
    assert_ok(ctx, try_cook(ctx, graph_text, &geo));
    assert_ok(ctx, qn_snapshot_validate(ctx, keep(geo)));
    return geo;
}

uint64_t peak_of(qn_context *ctx, const char *graph_text)
{
    qn_snapshot *geo = NULL;
    qn_memory_use before, after;
    qn_context_reset_peak(ctx);
    qn_context_memory(ctx, &before);
    assert_ok(ctx, try_cook(ctx, graph_text, &geo));
    qn_context_memory(ctx, &after);
    qn_snapshot_release(geo);
    return after.peak - before.live;
}

double peak_over_sizes(const char *graph_text, qn_status (*run)(qn_context *ctx, qn_snapshot **geo))
{
    counter count = {0};
    qn_context *ctx = counted_context(&count, (qn_context_def){.threads = 1});
    qn_snapshot *geo = NULL;
    qn_memory_use before, after;
    assert_ok(ctx, try_cook(ctx, graph_text, &geo));
    qn_context_reset_peak(ctx);
    qn_context_memory(ctx, &before);
    assert_ok(ctx, run(ctx, &geo));
    qn_context_memory(ctx, &after);
    qn_snapshot_release(geo);
    qn_context_destroy(ctx);
    return (double)after.peak / (double)(before.live + after.live);
}
