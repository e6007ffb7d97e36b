/* The inside of a stack. What it holds is a state that never changes, so its history is a list of states that share
 * their strokes. What it has computed is apart from that: a list of the steps that led from the base to `top`. */
#pragma once

#include "graph/layers/stroke.h"

/* An operator with its arguments and further inputs; or, with no operator, a flat layer's one geometry. A block. */
typedef struct qn_recipe {
    const qn_op *op;
    char *bytes; /* the names and values, which `args` point into */
    int32_t size;
    int32_t input_count;
    qn_snapshot **inputs;
    qn_named_value *channels;
    qn_value args[QN_MAX_PARAMS];
} qn_recipe;

qn_status qn_recipe_create(qn_context *ctx, const qn_op *op, const qn_value *args, const qn_snapshot *const *inputs,
                           int32_t input_count, qn_recipe **recipe);
qn_status qn_recipe_unpack(qn_unpacker bytes, const qn_snapshot *const *inputs, int32_t input_count, bool allow_paths,
                           qn_recipe **recipe);
qn_status qn_recipe_with_param(qn_context *ctx, const qn_recipe *from, const char *name, const qn_value *value,
                               qn_recipe **recipe);
qn_status qn_recipe_run(qn_context *ctx, const qn_recipe *recipe, float weight, const qn_snapshot *below,
                        qn_snapshot **geo);

/* A block. */
typedef struct qn_strokes {
    int32_t count;
    uint64_t pruned_size; /* what the last pruning left */
    uint64_t last_ground; /* the serial of the ground at the last commit */
    qn_stroke *items[];
} qn_strokes;

/* Shares those of `from`, which may be null, and has room for `extra` more. */
qn_status qn_strokes_copy(qn_context *ctx, const qn_strokes *from, int32_t extra, qn_strokes **strokes);

/* In bytes, from stroke `first` on. */
uint64_t qn_strokes_size(const qn_strokes *strokes, int32_t first);

/* For after commit number `commit`, with any lineage on the layer's ground. If it fails, the strokes are fit only to be
 * released. */
qn_status qn_prune_strokes(qn_context *ctx, qn_lineage *lineage, uint64_t commit, qn_strokes *strokes);

/* It has either strokes or a recipe. */
typedef struct qn_stack_layer {
    qn_layer id;
    bool enabled;
    float weight;
    char *name;
    qn_strokes *strokes;
    qn_recipe *recipe;
} qn_stack_layer;

/* A block. */
typedef struct qn_stack_state {
    int32_t count;
    qn_stack_layer items[];
} qn_stack_state;

/* A stroke or recipe that has been run. One that paints is taken back by its journal. Any other is a leap, and can only
 * be taken back to the stage `before` it, if that is still kept. */
typedef struct qn_stack_step {
    void *content;
    qn_layer layer;
    float weight;
    bool is_recipe, leaps, starts_ground;
    qn_stage before;
    qn_trace trace;
} qn_stack_step;

/* A block. */
struct qn_layers {
    qn_context *ctx;
    qn_snapshot *base;
    qn_layer last_id;
    uint64_t commits;

    qn_stack_state **history;
    int32_t history_count, now, undo_steps;
    uint64_t slider; /* what the last step changed, if the next may join it; or 0 */

    qn_lineage *base_lineage; /* of the last base that was evaluated */
    qn_stage top;             /* null before the first step */
    qn_stack_step *steps;
    int32_t step_count;

    qn_detail *brush;
    qn_stage brush_start;
    qn_table spares; /* earlier versions of painted columns, for the next stroke to write into */
};

static inline const qn_stack_state *qn_state_now(const qn_layers *layers)
{
    return layers->history[layers->now];
}

/* Shares the layers of `from`, which may be null, and has room for `extra` more. */
qn_status qn_state_copy(qn_context *ctx, const qn_stack_state *from, int32_t extra, qn_stack_state **state);

/* Adds an empty layer, in room that is there. */
qn_status qn_state_append(qn_context *ctx, qn_stack_state *state, qn_layer id, const char *name,
                          qn_stack_layer **layer);
void qn_state_remove(qn_stack_state *state, qn_range layers);

/* A change starts with one of these, which copy the current state and lend a layer of the copy. The caller releases
 * *state, even after a failure. */
qn_status qn_draft_layer(qn_layers *layers, qn_layer id, qn_stack_state **state, qn_stack_layer **layer);
qn_status qn_draft_new_layer(qn_layers *layers, const char *name, qn_stack_state **state, qn_stack_layer **layer);

/* Shares `state` as the next step of the history; or as the last one, if that had the same `slider` and it is not 0. */
void qn_adopt_state(qn_layers *layers, const qn_stack_state *state, uint64_t slider);

/* Makes `top` the result of the first `count` layers. */
qn_status qn_run_layers(qn_layers *layers, int32_t count);
void qn_forget_steps(qn_layers *layers);

/* Makes the geometry one with no instances, which may be changed. */
qn_status qn_own_geometry(qn_context *ctx, qn_snapshot **geo);
