/* Geometry from graph text, for tests. */
#pragma once

#include "support/support.h"

/* The graph must cook to valid geometry, which the running TEST releases at its end. */
qn_snapshot *cook(qn_context *ctx, const char *graph_text);

/* Loads and cooks the main output, under the name "test.quoin". The caller releases *geo. */
qn_status try_cook(qn_context *ctx, const char *graph_text, qn_snapshot **geo);

/* The most memory that cooking a graph adds to what is in use. */
uint64_t peak_of(qn_context *ctx, const char *graph_text);

/* The most memory that `run` has in use on a graph's result, over the sum of that before and after. */
double peak_over_sizes(const char *graph_text, qn_status (*run)(qn_context *ctx, qn_snapshot **geo));

/* Loading or cooking must fail with `status`, and the report must contain `words`. */
#define assert_cook_fails(ctx, graph_text, status, words) \
    assert_fails(ctx, try_cook(ctx, graph_text, &(qn_snapshot *){NULL}), status, words)
