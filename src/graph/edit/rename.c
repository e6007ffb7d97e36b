/* Renames items and their uses. */
#include "graph/edit/edit.h"

/* Respells its declaration, if it has one. */
static qn_status start_renaming(qn_edit *e, const qn_entry *entry, const char *name)
{
    const qn_outline *now = e->now;
    if (entry->item.kind == QN_DRAFT_USE) {
        QN_TRY(qn_spell_value(e, &(qn_value){QN_STRING, 0, name}, &name));
        return qn_replace(e, entry->name_at, entry->item.end, name);
    }
    if (entry->name_at == QN_ABSENT && entry->item.kind != QN_DRAFT_NODE)
        return qn_refuse_edit(e, "item %d has no name to change", entry->item.id);
    QN_TRY(qn_check_free_name(e, entry->scope, entry->item.kind, name));
    QN_TRY(qn_keep_main_outputs(e, entry->item.def));
    QN_TRY(qn_check_no_channel_reads(e, entry, NULL));
    if (entry->item.kind == QN_DRAFT_OUTPUT && qn_declared(now, QN_ABSENT, name) > qn_index_of(now, entry))
        return qn_refuse_taken_name(e, name);
    return entry->name_at == QN_ABSENT ? QN_OK : qn_respell(e, entry->name_at, entry->item.name, name, entry->item.id);
}

qn_status qn_draft_rename_many(qn_context *ctx, qn_graph_draft *draft, const int32_t *ids, int32_t count,
                               const char *const *names)
{
    QN_EDIT(e, ctx, draft);
    QN_TRY(qn_require_items(e, ids, count, UINT32_MAX, ""));
    const qn_outline *old = draft->outline;
    const char **new_names; /* by entry */
    QN_SCRATCH_ZEROS(ctx, new_names, old->entry_count);
    for (int32_t i = 0; i < count; i++) {
        const qn_entry *entry = qn_entry_now(e, ids[i]);
        if (new_names[qn_index_of(old, entry)])
            return qn_refuse_edit(e, "item %d can have only one new name", ids[i]);
        if (strcmp(entry->item.name, names[i]) == 0)
            continue;
        new_names[qn_index_of(old, entry)] = names[i];
        QN_TRY(start_renaming(e, entry, names[i]));
    }
    for (int32_t i = 0; i < old->mention_count; i++) {
        const qn_mention *mention = &old->mentions[i];
        if (mention->target != QN_ABSENT && new_names[mention->target])
            QN_TRY(
                qn_respell(e, mention->at, mention->name, new_names[mention->target], qn_id_of(old, mention->target)));
    }
    QN_TRY(qn_apply(e));

    const char **first_names;
    QN_SCRATCH_ZEROS(ctx, first_names, e->now->entry_count);
    for (int32_t i = 0; i < old->entry_count; i++)
        if (new_names[i] && old->entries[i].name_at == QN_ABSENT)
            first_names[qn_index_of(e->now, qn_entry_now(e, qn_id_of(old, i)))] = new_names[i];
    QN_TRY(qn_name_nodes(e, first_names));
    for (int32_t i = 0; i < old->entry_count; i++)
        if (new_names[i] && old->entries[i].item.kind != QN_DRAFT_USE)
            QN_TRY(qn_check_name_is_own(e, qn_entry_now(e, qn_id_of(old, i))));
    return qn_commit(e);
}

qn_status qn_draft_rename(qn_context *ctx, qn_graph_draft *draft, int32_t id, const char *name)
{
    return qn_draft_rename_many(ctx, draft, &id, 1, &name);
}
