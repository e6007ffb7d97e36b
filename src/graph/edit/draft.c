/* A draft's life, and the start and end of every edit. */
#include "graph/edit/edit.h"

static void finalize_draft(void *block)
{
    qn_release(((qn_graph_draft *)block)->outline);
}

static qn_status adopt(qn_context *ctx, qn_graph_draft *draft, qn_outline *outline)
{
    for (int32_t i = 0; i < outline->entry_count; i++)
        outline->entries[i].position = outline->entries[i].written;
    QN_TRY(qn_finish_outline(ctx, outline));
    QN_REPLACE(draft->outline, qn_retain(outline));
    return QN_OK;
}

qn_status qn_draft_create(qn_context *ctx, const char *name, const char *text, size_t size, qn_graph_draft **draft)
{
    QN_ENTER(ctx);
    QN_OWNED qn_graph_draft *made = NULL;
    QN_OWNED qn_outline *outline = NULL;
    QN_TRY_ALLOC(made, qn_alloc_object(ctx, sizeof *made, finalize_draft));
    QN_TRY(qn_read_outline(ctx, name, text, size, NULL, &outline));
    QN_TRY(adopt(ctx, made, outline));
    *draft = QN_TAKE(made);
    return QN_OK;
}

void qn_draft_destroy(qn_graph_draft *draft)
{
    qn_release(draft);
}

/* The old entry gives its id, unless it has done so already or is something else. */
static void inherit_id(qn_entry *entry, const qn_outline *old, int32_t index, bool *has_heir)
{
    if (entry->item.id || index == QN_ABSENT || has_heir[index] || old->entries[index].item.kind != entry->item.kind)
        return;
    entry->item.id = old->entries[index].item.id;
    has_heir[index] = true;
}

static void inherit_by_name(qn_outline *outline, const qn_outline *old, bool *has_heir)
{
    for (int32_t i = 0; i < outline->entry_count; i++) {
        qn_entry *entry = &outline->entries[i];
        int32_t space = qn_space_of(entry->item.kind, QN_ABSENT);
        if (entry->scope != QN_ABSENT)
            space = qn_declared(old, QN_SPACE_OF_DEFS, outline->entries[entry->scope].item.name);
        if (entry->scope == QN_ABSENT || space != QN_ABSENT)
            inherit_id(entry, old, qn_declared(old, space, entry->item.name), has_heir);
    }
}

static void inherit_by_place(qn_outline *outline, const qn_outline *old, bool *has_heir)
{
    const qn_source *was = &old->source, *is = &outline->source;
    int32_t head = 0, tail = 0, shorter = QN_MIN(was->size, is->size);
    while (head < shorter && was->text[head] == is->text[head])
        head++;
    while (head + tail < shorter && was->text[was->size - tail - 1] == is->text[is->size - tail - 1])
        tail++;
    for (int32_t i = 0, j = 0; i < outline->entry_count; i++) {
        qn_entry *entry = &outline->entries[(uint32_t)outline->by_anchor[i]];
        if (entry->anchor >= head && entry->anchor < is->size - tail)
            continue;
        uint64_t anchor = (uint64_t)(entry->anchor < head ? entry->anchor : entry->anchor - is->size + was->size);
        while (j < old->entry_count && old->by_anchor[j] >> 32 < anchor)
            j++;
        if (j < old->entry_count && old->by_anchor[j] >> 32 == anchor)
            inherit_id(entry, old, (int32_t)(uint32_t)old->by_anchor[j], has_heir);
    }
}

qn_status qn_draft_set_text(qn_context *ctx, qn_graph_draft *draft, const char *text, size_t size)
{
    QN_ENTER(ctx);
    const qn_outline *old = draft->outline;
    QN_OWNED qn_outline *outline = NULL;
    bool *has_heir;
    QN_SCRATCH_ZEROS(ctx, has_heir, old->entry_count);
    QN_TRY(qn_read_outline(ctx, old->source.name, text, size, NULL, &outline));
    outline->last_id = old->last_id;
    inherit_by_name(outline, old, has_heir);
    inherit_by_place(outline, old, has_heir);
    return adopt(ctx, draft, outline);
}

/* Wipes what the edit has noted in the draft's outline, be that the new one or, after a failure, the old. */
void qn_end_edit(qn_edit *e)
{
    qn_outline *outline = e->draft->outline;
    for (int32_t i = 0; i < outline->line_count; i++)
        outline->lines[i].former_count = 0;
    for (int32_t i = 0; i < outline->entry_count; i++) {
        outline->entries[i].has_new_gaps = false;
        outline->entries[i].position = outline->entries[i].written;
    }
    qn_release(e->main_outputs);
    qn_release(e->now);
    qn_release(e->splices);
}

qn_status qn_require_item(qn_edit *e, int32_t id, uint32_t kinds, const char *wanted)
{
    const qn_entry *entry = qn_entry_now(e, id);
    if (!entry)
        return qn_fail(e->ctx, QN_ERROR_NOT_FOUND, "the draft has no item with the id %d", id);
    return kinds >> entry->item.kind & 1 ? QN_OK : qn_refuse_edit(e, "item %d is not %s", id, wanted);
}

qn_status qn_require_items(qn_edit *e, const int32_t *ids, int32_t count, uint32_t kinds, const char *wanted)
{
    for (int32_t i = 0; i < count; i++)
        QN_TRY(qn_require_item(e, ids[i], kinds, wanted));
    return count < 0 ? qn_refuse_edit(e, "the count of items is negative") : QN_OK;
}

qn_status qn_mark_items(qn_edit *e, const int32_t *ids, int32_t count, bool **is_marked)
{
    QN_SCRATCH_ZEROS(e->ctx, *is_marked, e->now->entry_count);
    for (int32_t i = 0; i < count; i++)
        (*is_marked)[qn_index_of(e->now, qn_entry_now(e, ids[i]))] = true;
    return QN_OK;
}

qn_status qn_keep_main_outputs(qn_edit *e, int32_t def)
{
    if (def)
        QN_TRY(qn_keep_main_outputs(e, 0));
    for (int32_t i = 0; i < e->main_output_count; i++)
        if (e->main_outputs[i].def == def)
            return QN_OK;
    QN_RESERVE(e->ctx, e->main_outputs, e->main_output_count + 1);
    e->main_outputs[e->main_output_count++] = (qn_kept_output){def, qn_main_output(e->now, def)};
    return QN_OK;
}

/* Without an `out`, the output follows from the order of the statements, which the edit may have changed. */
static qn_status restore_main_output(qn_edit *e, int32_t def, int32_t id)
{
    const qn_entry *wanted = qn_entry_now(e, id), *main = wanted ? qn_entry_now(e, qn_main_output(e->now, def)) : NULL;
    if (main == wanted || (main && main->item.kind == QN_DRAFT_OUTPUT && !main->item.name[0]))
        return QN_OK;
    bool is_bare_name = wanted->item.kind == QN_DRAFT_ALIAS && !wanted->item.name[0];
    bool is_hidden =
        wanted->item.kind == QN_DRAFT_OUTPUT && qn_draft_find(&(qn_graph_draft){e->now}, def, wanted->item.name) != id;
    int32_t output, source = is_bare_name || is_hidden ? wanted->item.inputs[0] : id;
    QN_TRY(qn_add_to_draft(e, def, QN_DRAFT_OUTPUT, "", NULL, &output));
    return qn_connect(e, output, 0, source);
}

qn_status qn_commit(qn_edit *e)
{
    QN_TRY(qn_apply(e));
    for (int32_t i = 0; i < e->main_output_count; i++)
        QN_TRY(restore_main_output(e, e->main_outputs[i].def, e->main_outputs[i].id));
    QN_TRY(qn_write_positions(e));
    QN_REPLACE(e->draft->outline, qn_retain(e->now));
    return QN_OK;
}
