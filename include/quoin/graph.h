/* Graphs: text that wires operators together, loaded once and then cooked with any values of its params.
 * docs/graphs.md describes the language. One caller uses a graph at a time. */
#ifndef QUOIN_GRAPH_H
#define QUOIN_GRAPH_H

#include "op.h"

typedef struct qn_graph qn_graph;

/* Parses, and checks all that can be checked without cooking. `name` appears in errors, and paths in the graph are
 * relative to its folder. `text` is copied, and needs no zero at its end. */
QN_API qn_status qn_graph_load_text(qn_context *ctx, const char *name, const char *text, size_t size, qn_graph **graph);

/* Reads through the context's `files`. */
QN_API qn_status qn_graph_load_file(qn_context *ctx, const char *path, qn_graph **graph);

/* Text and values that the graph has lent go with it; cooked geometry stays. `graph` may be null. */
QN_API void qn_graph_destroy(qn_graph *graph);

/* Params. An id is a place in the order of declaration, from 0. */

typedef struct qn_graph_param {
    qn_param def;     /* `help` is the comment beside it. The kind is QN_PARAM_ANY if no other fits the default. */
    qn_value initial; /* the default, in a form that qn_graph_set() takes */
} qn_graph_param;

/* Returns 0, and writes nothing, past the last. */
QN_API int32_t qn_graph_param_at(const qn_graph *graph, int32_t id, qn_graph_param *param);

/* Fails with QN_ERROR_NOT_FOUND, listing the known names. */
QN_API qn_status qn_graph_find_param(qn_context *ctx, const qn_graph *graph, const char *name, int32_t *id);

/* Checks `value` against the param's type and range, and copies it. Type 0 goes back to the default. */
QN_API qn_status qn_graph_set(qn_context *ctx, qn_graph *graph, int32_t id, const qn_value *value);

/* For a string or menu param, `text` is the value itself. For any other it is an expression, evaluated once, now. */
QN_API qn_status qn_graph_set_text(qn_context *ctx, qn_graph *graph, int32_t id, const char *text);

/* Outputs. Every graph has output 0, its main one. */

/* Empty for an output with no name, and null past the last. */
QN_API const char *qn_graph_output_name(const qn_graph *graph, int32_t output);

/* Fails with QN_ERROR_NOT_FOUND, listing the known names. */
QN_API qn_status qn_graph_find_output(qn_context *ctx, const qn_graph *graph, const char *name, int32_t *output);

/* Runs the nodes that `output` needs, once each, and reports progress before each. The caller releases *geo. */
QN_API qn_status qn_graph_cook(qn_context *ctx, qn_graph *graph, int32_t output, qn_snapshot **geo);

/* Nodes: one per call in the text, each after its inputs, which is also the order in which they cook. */

typedef struct qn_graph_node {
    const char *name; /* empty if the text gives it none */
    const qn_op *op;
    double seconds; /* in the last cook */
    int32_t cooked; /* whether the last cook ran it */
    int32_t padding;
} qn_graph_node;

/* Returns 0, and writes nothing, past the last. */
QN_API int32_t qn_graph_node_at(const qn_graph *graph, int32_t index, qn_graph_node *node);

#endif
