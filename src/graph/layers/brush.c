/* Recording a stroke.
 *
 * A stroke needs a painted column twice, as it was and as it is, and copying it would cost the size of the mesh. So two
 * copies take turns. At the end of a stroke the stack takes the detail's, whose log a baker has been following, and its
 * own becomes the spare, which the next stroke brings up to date from that log. */
#include "geo/detail/detail.h"
#include "graph/layers/stack.h"

/* Makes `spare` pass for `current`, whose content it has. */
static void take_version(qn_context *ctx, qn_column *spare, const qn_column *current)
{
    size_t size = qn_block_size(current->log);
    void *log = current->log ? qn_pool_alloc(ctx->pool, size) : NULL;
    if (log)
        memcpy(log, current->log, size);
    QN_REPLACE(spare->log, log);
    spare->version = current->version;
}

static bool catch_up(qn_context *ctx, qn_column *spare, const qn_column *current)
{
    int32_t writes = qn_column_writes_since(current, spare->version);
    if (writes < 0 || spare->count != current->count)
        return false;
    for (int32_t age = 0; age < writes; age++) {
        qn_range written = qn_column_write(current, age);
        memcpy(qn_column_at(spare, written.begin), qn_column_at(current, written.begin),
               (size_t)(written.end - written.begin) * (size_t)current->stride);
    }
    take_version(ctx, spare, current);
    return true;
}

static void lend_spares(qn_layers *layers)
{
    for (int32_t i = 0; i < layers->spares.count; i++) {
        const qn_field *spare = &layers->spares.fields[i];
        qn_field *attrib = qn_table_get(&layers->brush->attribs, spare->id);
        if (attrib && catch_up(layers->ctx, spare->values, attrib->values))
            QN_REPLACE(attrib->values, qn_retain(spare->values));
    }
    qn_table_clear(&layers->spares);
}

qn_status qn_layers_begin(qn_layers *layers, qn_detail **detail)
{
    if (layers->brush)
        return qn_fail(layers->ctx, QN_ERROR_ARGUMENT, "a stroke is open already; commit or cancel it first");
    QN_TRY(qn_run_layers(layers, qn_layers_count(layers)));
    /* This lets go of its triangles and trees, which the stroke's compiles can then refit in place. */
    if (layers->top.geo->instance_count == 0)
        QN_TRY(qn_own_geometry(layers->ctx, &layers->top.geo));
    QN_OWNED_STAGE start = qn_stage_share(layers->top);
    if (start.geo->instance_count > 0)
        QN_TRY(qn_own_geometry(layers->ctx, &start.geo));
    QN_TRY(qn_snapshot_thaw(layers->ctx, start.geo, &layers->brush));
    layers->brush_start = qn_stage_share(start);
    lend_spares(layers);
    *detail = layers->brush;
    return QN_OK;
}

/* Wipes the stroke off the detail's column and swaps that with the stack's. Evaluating paints it on again, as the
 * weight and place of its layer have it. */
static qn_status swap_column(qn_layers *layers, qn_field *own, qn_field *painted)
{
    qn_context *ctx = layers->ctx;
    QN_OWNED int32_t *numbers = NULL;
    int32_t count;
    /* As plain words, since the column is to go with the stack's strings and arrays, however the detail numbers its. */
    qn_type words = QN_INTS | (qn_type)(own->values->stride / 4);
    QN_TRY(qn_differing_elements(ctx, &(qn_field){.values = own->values, .type = words},
                                 &(qn_field){.values = painted->values, .type = words}, &numbers, &count));
    QN_TRY(qn_table_reserve(ctx, &layers->spares, 1, QN_MAX_ATTRIBS, "attributes"));
    if (painted->values->version != own->values->version) {
        QN_TRY(qn_column_own(ctx, &painted->values, 0));
        for (int32_t i = 0; i < count; i++)
            memcpy(qn_column_at(painted->values, numbers[i]), qn_column_at(own->values, numbers[i]),
                   (size_t)own->values->stride);
        qn_touch_numbers(ctx, painted->values, numbers, count);
        painted->values = qn_exchange(&own->values, painted->values);
    }
    if (!qn_is_shared(painted->values)) {
        painted->values->version = own->values->version;
        qn_table_put(&layers->spares, painted);
    }
    return QN_OK;
}

static qn_status swap_columns(qn_layers *layers)
{
    QN_TRY(qn_own_geometry(layers->ctx, &layers->top.geo));
    for (int32_t i = 0; i < layers->brush->attribs.count; i++) {
        qn_field *painted = &layers->brush->attribs.fields[i];
        qn_field *own = qn_table_get(&layers->top.geo->attribs, painted->id);
        if (own && own->values != painted->values && own->type == painted->type)
            QN_TRY(swap_column(layers, own, painted));
    }
    return QN_OK;
}

void qn_layers_cancel(qn_layers *layers)
{
    if (!layers->brush)
        return;
    bool fits = layers->brush_start.geo == layers->top.geo && layers->brush->topology == layers->top.geo->topology;
    qn_stage_clear(&layers->brush_start);
    if (fits)
        (void)swap_columns(layers); /* without memory for it, the next stroke is slower and still right */
    qn_release_at(&layers->brush);
}

/* Adds up to two strokes, in room that is there. Values are compared with what the first one really makes. */
static qn_status record(const qn_layers *layers, qn_strokes *strokes)
{
    qn_context *ctx = layers->ctx;
    QN_OWNED qn_snapshot *edited = NULL;
    QN_TRY(qn_detail_compile(layers->brush, &edited, NULL));
    QN_OWNED_STAGE reshaped = {0};
    qn_stroke **next = &strokes->items[strokes->count];
    QN_TRY(qn_record_reshape(layers->brush_start, layers->brush, edited, layers->commits, next));
    if (*next) {
        strokes->count++;
        __attribute__((cleanup(qn_trace_clear))) qn_trace trace = {0};
        QN_TRY(qn_apply_reshape(ctx, *next++, layers->brush_start, &trace, &reshaped));
    }
    QN_TRY(qn_record_paint(ctx, reshaped.geo ? reshaped : layers->brush_start, edited, next));
    strokes->count += *next != NULL;
    return QN_OK;
}

/* That of the brush, unless a layer above this one starts another ground. */
static qn_lineage *lineage_on_ground_of(const qn_layers *layers, const qn_stack_state *state,
                                        const qn_stack_layer *layer)
{
    for (const qn_stack_layer *above = layer + 1; above < state->items + state->count; above++)
        for (int32_t i = 0; above->recipe && i < layers->step_count; i++)
            if (layers->steps[i].layer == above->id && layers->steps[i].starts_ground)
                return layers->steps[i].before.lineage;
    return layers->brush_start.lineage;
}

qn_status qn_layers_commit(qn_layers *layers, qn_layer *layer)
{
    qn_context *ctx = layers->ctx;
    if (!layers->brush)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "no stroke is open; begin one first");
    QN_ENTER(ctx);
    QN_OWNED qn_stack_state *state = NULL;
    QN_OWNED qn_strokes *strokes = NULL;
    qn_stack_layer *draft;
    QN_TRY(*layer ? qn_draft_layer(layers, *layer, &state, &draft)
                  : qn_draft_new_layer(layers, "edits", &state, &draft));
    if (draft->recipe)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "layer '%s' is not a recorded one, so it takes no strokes", draft->name);
    QN_TRY(qn_strokes_copy(ctx, draft->strokes, 2, &strokes));
    QN_TRY(record(layers, strokes));

    if (!draft->strokes || strokes->count > draft->strokes->count) {
        QN_TRY(qn_prune_strokes(ctx, lineage_on_ground_of(layers, state, draft), layers->commits, strokes));
        QN_REPLACE(draft->strokes, QN_TAKE(strokes));
        qn_adopt_state(layers, state, 0);
        layers->commits++;
    }
    *layer = draft->id;
    qn_layers_cancel(layers);
    return QN_OK;
}
