/* A stack's life, its history, and the plain changes to its layers. */
#include "graph/layers/stack.h"

#include "base/random.h"

static void finalize_strokes(void *block)
{
    qn_strokes *strokes = block;
    for (int32_t i = 0; i < strokes->count; i++)
        qn_release(strokes->items[i]);
}

qn_status qn_strokes_copy(qn_context *ctx, const qn_strokes *from, int32_t extra, qn_strokes **strokes)
{
    int32_t count = from ? from->count : 0;
    qn_strokes *made;
    QN_TRY_ALLOC(made, qn_alloc_object(ctx, sizeof *made + (size_t)(count + extra) * sizeof(void *), finalize_strokes));
    for (; from && made->count < count; made->count++)
        made->items[made->count] = qn_retain(from->items[made->count]);
    made->pruned_size = from ? from->pruned_size : 0;
    made->last_ground = from ? from->last_ground : 0;
    *strokes = made;
    return QN_OK;
}

void qn_state_remove(qn_stack_state *state, qn_range layers)
{
    for (int32_t i = layers.begin; i < layers.end; i++) {
        qn_release(state->items[i].name);
        qn_release(state->items[i].strokes);
        qn_release(state->items[i].recipe);
    }
    memmove(state->items + layers.begin, state->items + layers.end,
            (size_t)(state->count - layers.end) * sizeof *state->items);
    state->count -= layers.end - layers.begin;
}

static void finalize_state(void *block)
{
    qn_stack_state *state = block;
    qn_state_remove(state, (qn_range){0, state->count});
}

qn_status qn_state_copy(qn_context *ctx, const qn_stack_state *from, int32_t extra, qn_stack_state **state)
{
    int32_t count = from ? from->count : 0;
    if (extra > QN_MAX_LAYERS - count)
        return qn_fail(ctx, QN_ERROR_LIMIT, "%d layers are past the limit of %d", count + extra, QN_MAX_LAYERS);
    qn_stack_state *made;
    QN_TRY_ALLOC(made,
                 qn_alloc_object(ctx, sizeof *made + (size_t)(count + extra) * sizeof *made->items, finalize_state));
    for (; from && made->count < count; made->count++) {
        const qn_stack_layer *layer = &from->items[made->count];
        qn_retain(layer->name);
        qn_retain(layer->strokes);
        qn_retain(layer->recipe);
        made->items[made->count] = *layer;
    }
    *state = made;
    return QN_OK;
}

qn_status qn_state_append(qn_context *ctx, qn_stack_state *state, qn_layer id, const char *name, qn_stack_layer **layer)
{
    char *copy;
    QN_TRY_ALLOC(copy, qn_alloc_copy(ctx, name, strlen(name) + 1));
    *layer = &state->items[state->count++];
    **layer = (qn_stack_layer){.id = id, .enabled = true, .weight = 1, .name = copy};
    return QN_OK;
}

qn_status qn_draft_layer(qn_layers *layers, qn_layer id, qn_stack_state **state, qn_stack_layer **layer)
{
    QN_TRY(qn_state_copy(layers->ctx, qn_state_now(layers), 0, state));
    for (*layer = (*state)->items; *layer < (*state)->items + (*state)->count; ++*layer)
        if ((*layer)->id == id)
            return QN_OK;
    return qn_fail(layers->ctx, QN_ERROR_NOT_FOUND, "there is no layer with the id %u", id);
}

qn_status qn_draft_new_layer(qn_layers *layers, const char *name, qn_stack_state **state, qn_stack_layer **layer)
{
    if (layers->last_id == UINT32_MAX)
        return qn_fail(layers->ctx, QN_ERROR_LIMIT, "the stack has no ids left for new layers");
    QN_TRY(qn_state_copy(layers->ctx, qn_state_now(layers), 1, state));
    return qn_state_append(layers->ctx, *state, layers->last_id + 1, name, layer);
}

void qn_adopt_state(qn_layers *layers, const qn_stack_state *state, uint64_t slider)
{
    int32_t kept = slider && slider == layers->slider ? layers->now : layers->now + 1;
    while (layers->history_count > kept)
        qn_release(layers->history[--layers->history_count]);
    if (layers->history_count > layers->undo_steps) {
        qn_release(layers->history[0]);
        memmove((void *)layers->history, (void *)(layers->history + 1),
                (size_t)--layers->history_count * sizeof(void *));
    }
    layers->now = layers->history_count++;
    layers->history[layers->now] = qn_retain(state);
    layers->slider = slider;
    for (int32_t i = 0; i < state->count; i++)
        layers->last_id = QN_MAX(layers->last_id, state->items[i].id);
}

static int32_t travel(qn_layers *layers, int32_t to)
{
    layers->slider = 0;
    if (to < 0 || to >= layers->history_count)
        return 0;
    layers->now = to;
    return 1;
}

int32_t qn_layers_undo(qn_layers *layers)
{
    return travel(layers, layers->now - 1);
}

int32_t qn_layers_redo(qn_layers *layers)
{
    return travel(layers, layers->now + 1);
}

void qn_layers_end_step(qn_layers *layers)
{
    layers->slider = 0;
}

static void finalize(void *block)
{
    qn_layers *layers = block;
    qn_detail_destroy(layers->brush);
    qn_stage_clear(&layers->brush_start);
    qn_table_clear(&layers->spares);
    qn_forget_steps(layers);
    qn_release(layers->steps);
    for (int32_t i = 0; i < layers->history_count; i++)
        qn_release(layers->history[i]);
    qn_release((void *)layers->history);
    qn_release(layers->base_lineage);
    qn_release(layers->base);
}

qn_status qn_layers_create(qn_context *ctx, const qn_snapshot *base, int32_t undo_steps, qn_layers **layers)
{
    if (!base || undo_steps < 0)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, base ? "the count of undo steps is negative" : "the base is null");
    QN_OWNED qn_layers *made = NULL;
    QN_TRY_ALLOC(made, qn_alloc_object(ctx, sizeof *made, finalize));
    made->ctx = ctx;
    made->base = qn_retain(base);
    made->undo_steps = undo_steps ? undo_steps : QN_DEFAULT_UNDO_STEPS;
    QN_NEW(ctx, made->history, (size_t)made->undo_steps + 1);
    QN_TRY(qn_state_copy(ctx, NULL, 0, &made->history[0]));
    made->history_count = 1;
    *layers = QN_TAKE(made);
    return QN_OK;
}

void qn_layers_destroy(qn_layers *layers)
{
    qn_release(layers);
}

void qn_layers_set_base(qn_layers *layers, const qn_snapshot *base)
{
    if (base == layers->base)
        return;
    QN_REPLACE(layers->base, qn_retain(base));
    qn_forget_steps(layers);
}

qn_status qn_layers_add_op(qn_layers *layers, const qn_op *op, const qn_snapshot *const *others, int32_t other_count,
                           const qn_value *args, qn_layer *layer)
{
    if (!op)
        return qn_fail(layers->ctx, QN_ERROR_ARGUMENT, "the operator is null");
    QN_OWNED qn_stack_state *state = NULL;
    qn_stack_layer *made;
    QN_TRY(qn_draft_new_layer(layers, op->name, &state, &made));
    QN_TRY(qn_recipe_create(layers->ctx, op, args, others, other_count, &made->recipe));
    qn_adopt_state(layers, state, 0);
    if (layer)
        *layer = made->id;
    return QN_OK;
}

static qn_status draft_operator(qn_layers *layers, qn_layer id, qn_stack_state **state, qn_stack_layer **layer)
{
    QN_TRY(qn_draft_layer(layers, id, state, layer));
    if (!(*layer)->recipe || !(*layer)->recipe->op)
        return qn_fail(layers->ctx, QN_ERROR_ARGUMENT, "layer '%s' is no operator", (*layer)->name);
    return QN_OK;
}

qn_status qn_layers_set_param(qn_layers *layers, qn_layer layer, const char *name, const qn_value *value)
{
    QN_OWNED qn_stack_state *state = NULL;
    qn_stack_layer *draft;
    qn_recipe *recipe;
    QN_TRY(draft_operator(layers, layer, &state, &draft));
    QN_TRY(qn_recipe_with_param(layers->ctx, draft->recipe, name, value, &recipe));
    QN_OWNED const qn_recipe *old = qn_exchange(&draft->recipe, recipe);
    if (recipe->size != old->size || memcmp(recipe->bytes, old->bytes, (size_t)old->size) != 0)
        qn_adopt_state(layers, state, qn_hash_bytes(name, strlen(name), qn_mix64(layer)) | 1ULL << 63);
    return QN_OK;
}

qn_status qn_layers_set_inputs(qn_layers *layers, qn_layer layer, const qn_snapshot *const *others, int32_t other_count)
{
    QN_OWNED qn_stack_state *state = NULL;
    qn_stack_layer *draft;
    qn_recipe *recipe;
    QN_TRY(draft_operator(layers, layer, &state, &draft));
    QN_TRY(qn_recipe_create(layers->ctx, draft->recipe->op, draft->recipe->args, others, other_count, &recipe));
    QN_REPLACE(draft->recipe, recipe);
    qn_adopt_state(layers, state, 0);
    return QN_OK;
}

qn_status qn_layers_set_enabled(qn_layers *layers, qn_layer layer, int32_t enabled)
{
    QN_OWNED qn_stack_state *state = NULL;
    qn_stack_layer *draft;
    QN_TRY(qn_draft_layer(layers, layer, &state, &draft));
    if (draft->enabled != (enabled != 0)) {
        draft->enabled = enabled != 0;
        qn_adopt_state(layers, state, 0);
    }
    return QN_OK;
}

qn_status qn_layers_set_weight(qn_layers *layers, qn_layer layer, float weight)
{
    if (!(weight >= 0 && weight <= 1))
        return qn_fail(layers->ctx, QN_ERROR_ARGUMENT, "the weight is %g, but must be from 0 to 1", (double)weight);
    QN_OWNED qn_stack_state *state = NULL;
    qn_stack_layer *draft;
    QN_TRY(qn_draft_layer(layers, layer, &state, &draft));
    if (draft->weight != weight) {
        draft->weight = weight;
        qn_adopt_state(layers, state, layer);
    }
    return QN_OK;
}

qn_status qn_layers_rename(qn_layers *layers, qn_layer layer, const char *name)
{
    QN_OWNED qn_stack_state *state = NULL;
    qn_stack_layer *draft;
    char *copy;
    QN_TRY(qn_draft_layer(layers, layer, &state, &draft));
    QN_TRY_ALLOC(copy, qn_alloc_copy(layers->ctx, name, strlen(name) + 1));
    QN_REPLACE(draft->name, copy);
    qn_adopt_state(layers, state, 0);
    return QN_OK;
}

qn_status qn_layers_remove(qn_layers *layers, qn_layer layer)
{
    QN_OWNED qn_stack_state *state = NULL;
    qn_stack_layer *draft;
    QN_TRY(qn_draft_layer(layers, layer, &state, &draft));
    int32_t index = (int32_t)(draft - state->items);
    qn_state_remove(state, (qn_range){index, index + 1});
    qn_adopt_state(layers, state, 0);
    return QN_OK;
}

qn_status qn_layers_move(qn_layers *layers, qn_layer layer, int32_t index)
{
    QN_OWNED qn_stack_state *state = NULL;
    qn_stack_layer *draft;
    QN_TRY(qn_draft_layer(layers, layer, &state, &draft));
    if (index < 0 || index >= state->count)
        return qn_fail(layers->ctx, QN_ERROR_ARGUMENT, "there is no place %d among %d layers", index, state->count);
    qn_stack_layer moved = *draft, *place = &state->items[index];
    if (place == draft)
        return QN_OK;
    for (int32_t way = place > draft ? 1 : -1; draft != place; draft += way)
        *draft = draft[way];
    *place = moved;
    qn_adopt_state(layers, state, 0);
    return QN_OK;
}

int32_t qn_layers_count(const qn_layers *layers)
{
    return qn_state_now(layers)->count;
}

int32_t qn_layers_at(const qn_layers *layers, int32_t index, qn_layer_info *info)
{
    if (index < 0 || index >= qn_layers_count(layers))
        return 0;
    const qn_stack_layer *layer = &qn_state_now(layers)->items[index];
    *info =
        (qn_layer_info){.name = layer->name, .layer = layer->id, .enabled = layer->enabled, .weight = layer->weight};
    if (layer->recipe) {
        info->op = layer->recipe->op;
        info->kind = info->op ? QN_LAYER_OPERATOR : QN_LAYER_FLAT;
        info->args = info->op ? layer->recipe->args : NULL;
        info->bytes = (uint64_t)layer->recipe->size;
    } else {
        info->bytes = qn_strokes_size(layer->strokes, 0);
    }
    for (int32_t i = 0; i < layers->step_count; i++)
        if (layers->steps[i].layer == layer->id)
            info->skipped += layers->steps[i].trace.skipped_count;
    return 1;
}

int32_t qn_layers_skipped(const qn_layers *layers, qn_layer layer, int32_t index, qn_skipped_edit *edit)
{
    for (int32_t i = 0; index >= 0 && i < layers->step_count; i++) {
        const qn_trace *trace = &layers->steps[i].trace;
        if (layers->steps[i].layer != layer)
            continue;
        if (index < trace->skipped_count) {
            *edit = trace->skipped[index];
            return 1;
        }
        index -= trace->skipped_count;
    }
    return 0;
}
