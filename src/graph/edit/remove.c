/* Removes items. Applying a step finds any use that is left over. */
#include "graph/edit/edit.h"

enum { UNKNOWN = -2 };

/* Holds until the next step is applied. */
typedef struct removal {
    qn_edit *e;
    bool *goes;         /* by entry, as are the next two */
    int32_t *heirs;     /* what is to be read instead: itself if it stays, or absent */
    const char **names; /* for an heir that has none */
    bool *is_cut;       /* by byte */
    const char *gap;
    int32_t cut_tail; /* where the cuts begin that reach the end of a def's parameters */
} removal;

static int32_t input_of(const qn_outline *outline, int32_t entry, int32_t input)
{
    const qn_draft_item *item = &outline->entries[entry].item;
    return input < item->input_count ? qn_index_of(outline, qn_entry_with_id(outline, item->inputs[input])) : QN_ABSENT;
}

static int32_t heir_of(const removal *r, int32_t entry)
{
    return entry == QN_ABSENT ? QN_ABSENT : r->heirs[entry];
}

static qn_status start_removal(qn_edit *e, const int32_t *ids, int32_t count, removal *r)
{
    const qn_outline *now = e->now;
    int32_t *path;
    *r = (removal){e, .cut_tail = QN_ABSENT};
    QN_TRY(qn_mark_items(e, ids, count, &r->goes));
    QN_SCRATCH(e->ctx, r->heirs, now->entry_count);
    QN_SCRATCH_ZEROS(e->ctx, r->names, now->entry_count);
    QN_SCRATCH(e->ctx, path, count);
    for (int32_t i = 0; i < now->entry_count; i++)
        r->heirs[i] = r->goes[i] ? UNKNOWN : i;
    for (int32_t i = 0; i < now->entry_count; i++) {
        int32_t at = i, length = 0;
        for (; heir_of(r, at) == UNKNOWN; at = input_of(now, at, 0)) {
            r->heirs[at] = QN_ABSENT; /* which ends a cycle */
            path[length++] = at;
        }
        while (length > 0)
            r->heirs[path[--length]] = heir_of(r, at);
    }
    return QN_OK;
}

static bool is_in_def_that_goes(const removal *r, const qn_entry *entry)
{
    return entry->scope != QN_ABSENT && r->goes[entry->scope];
}

static qn_status pass_on_main_outputs(const removal *r)
{
    qn_edit *e = r->e;
    const qn_outline *now = e->now;
    for (int32_t i = 0; i < now->entry_count; i++)
        if (r->goes[i] && qn_gives_geometry(&now->entries[i]) && !is_in_def_that_goes(r, &now->entries[i]))
            QN_TRY(qn_keep_main_outputs(e, now->entries[i].item.def));
    for (int32_t i = 0; i < e->main_output_count; i++) {
        qn_kept_output *kept = &e->main_outputs[i];
        const qn_entry *main = qn_entry_now(e, kept->id);
        if (main && r->goes[qn_index_of(now, main)])
            kept->id = main->item.kind == QN_DRAFT_OUTPUT ? 0 : qn_id_of(now, r->heirs[qn_index_of(now, main)]);
    }
    return QN_OK;
}

/* What is written as an input stays, so it moves out; but for a node's first, which takes the node's place. */
static qn_status rescue_inputs(const removal *r)
{
    const qn_outline *now = r->e->now;
    for (int32_t i = 0; i < now->entry_count; i++) {
        const qn_draft_item *item = &now->entries[i].item;
        for (int32_t input = item->kind == QN_DRAFT_NODE; r->goes[i] && input < item->input_count; input++) {
            int32_t source = input_of(now, i, input), heir = heir_of(r, source);
            if (heir != QN_ABSENT && !now->entries[source].item.name[0])
                QN_TRY(qn_offer_name(r->e, &now->entries[heir], r->names));
        }
    }
    return qn_name_nodes(r->e, r->names);
}

static bool is_in_signature(const qn_outline *outline, const qn_entry *entry)
{
    return entry->item.kind != QN_DRAFT_NODE && !qn_has_statement(outline, entry);
}

/* Or it would become the help of the parameter before. */
static qn_status drop_help_in_signatures(qn_edit *e, const int32_t *ids, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        const qn_entry *entry = qn_entry_now(e, ids[i]);
        if (entry->item.help[0] && is_in_signature(e->now, entry))
            QN_TRY(qn_write_help(e, entry, ""));
    }
    return qn_apply(e);
}

static qn_range mark_cut(const removal *r, int32_t begin, int32_t end)
{
    memset(r->is_cut + begin, true, (size_t)(end - begin));
    return (qn_range){begin, end};
}

static qn_status cut_statement(const removal *r, const qn_entry *entry)
{
    qn_edit *e = r->e;
    qn_range room = qn_statement_room(e->now, mark_cut(r, entry->item.begin, entry->item.end));
    bool owns_comments = entry->item.kind == QN_DRAFT_PARAM || entry->item.kind == QN_DRAFT_DEF;
    return owns_comments ? qn_replace(e, room.begin, room.end, "") : qn_cut(e, room, "");
}

static qn_status cut_from_signature(removal *r, const qn_entry *entry)
{
    const qn_outline *now = r->e->now;
    int32_t after = qn_token_after(now, entry->item.end);
    bool is_last = now->source.text[after] != ',' || qn_token_after(now, after + 1) == r->cut_tail;
    r->cut_tail = is_last ? entry->item.begin : QN_ABSENT;
    return qn_cut_item(r->e, mark_cut(r, entry->item.begin, entry->item.end), is_last);
}

/* Leaves only `input`, which is written inside the call. */
static qn_status cut_round_input(const removal *r, const qn_syntax *call, const qn_syntax *input)
{
    qn_edit *e = r->e;
    qn_range head = mark_cut(r, call->begin, input->begin), tail = mark_cut(r, input->end, call->end);
    if (head.begin == head.end)
        return qn_cut(e, qn_with_room(e->now, (qn_range){qn_token_after(e->now, tail.begin), tail.end}), "");
    QN_TRY(qn_cut(e, head, ""));
    return qn_cut(e, tail, "");
}

/* The nodes that go and are written as its first input, and as theirs, go in the same cut. */
static qn_status cut_node(const removal *r, const qn_entry *node)
{
    qn_edit *e = r->e;
    const qn_outline *now = e->now;
    int32_t heir = r->heirs[qn_index_of(now, node)];
    const qn_syntax *input = heir == QN_ABSENT ? NULL : qn_input_tree(node, 0);
    while (input && input->kind != QN_S_NAME && qn_entry_of_tree(now, input) != heir)
        input = qn_input_tree(&now->entries[qn_entry_of_tree(now, input)], 0);
    if (qn_has_statement(now, node)) {
        if (!input || input->kind == QN_S_NAME)
            return cut_statement(r, node);
        r->names[heir] = node->item.name;
    }
    if (input)
        return cut_round_input(r, node->outer, input);
    if (!node->is_wired)
        return qn_locate(e->ctx, &now->source, node->anchor,
                         qn_fail(e->ctx, QN_ERROR_IN_USE, "an expression reads this '%s'", node->item.op));
    return qn_cut(e, mark_cut(r, node->outer->begin, node->outer->end), r->gap);
}

/* Backwards, so that an item comes before those that are written inside it. */
static qn_status cut_items(removal *r)
{
    const qn_outline *now = r->e->now;
    for (int32_t i = now->entry_count - 1; i >= 0; i--) {
        const qn_entry *entry = &now->entries[i];
        if (!r->goes[i] || r->is_cut[entry->anchor] || is_in_def_that_goes(r, entry))
            continue;
        QN_TRY(entry->item.kind == QN_DRAFT_NODE ? cut_node(r, entry)
               : is_in_signature(now, entry)     ? cut_from_signature(r, entry)
                                                 : cut_statement(r, entry));
    }
    for (int32_t i = 0; i < now->entry_count; i++)
        if (r->goes[i])
            QN_TRY(qn_check_no_channel_reads(r->e, &now->entries[i], r->is_cut));
    return QN_OK;
}

/* With no heir, only inputs can let go of an item. */
static qn_status redirect_readers(const removal *r)
{
    qn_outline *now = r->e->now;
    for (int32_t i = 0; i < now->mention_count; i++) {
        const qn_mention *mention = &now->mentions[i];
        int32_t target = mention->target, heir = heir_of(r, target);
        if (heir == target || r->is_cut[mention->at] || !qn_gives_geometry(&now->entries[target]) ||
            (heir == QN_ABSENT && mention->reader == QN_ABSENT))
            continue;
        const char *name = heir == QN_ABSENT ? r->gap : r->names[heir] ? r->names[heir] : now->entries[heir].item.name;
        QN_TRY(qn_respell(r->e, mention->at, mention->name, name, qn_id_of(now, heir)));
    }
    for (int32_t i = 0; i < now->entry_count; i++)
        for (int32_t input = 0; input < now->entries[i].item.input_count; input++) {
            int32_t source = input_of(now, i, input);
            now->entries[i].has_new_gaps |= source != QN_ABSENT && r->heirs[source] == QN_ABSENT;
        }
    return QN_OK;
}

qn_status qn_draft_remove_many(qn_context *ctx, qn_graph_draft *draft, const int32_t *ids, int32_t count)
{
    QN_EDIT(e, ctx, draft);
    removal r;
    QN_TRY(qn_require_items(e, ids, count, UINT32_MAX, ""));
    QN_TRY(start_removal(e, ids, count, &r));
    QN_TRY(pass_on_main_outputs(&r));
    QN_TRY(rescue_inputs(&r));
    QN_TRY(drop_help_in_signatures(e, ids, count));

    QN_TRY(start_removal(e, ids, count, &r));
    QN_SCRATCH_ZEROS(ctx, r.is_cut, e->now->source.size);
    QN_TRY_ALLOC(r.gap, qn_gap_name(e));
    QN_TRY(cut_items(&r));
    QN_TRY(redirect_readers(&r));
    QN_TRY(qn_close_gaps(e));
    return qn_commit(e);
}

qn_status qn_draft_remove(qn_context *ctx, qn_graph_draft *draft, int32_t id)
{
    return qn_draft_remove_many(ctx, draft, &id, 1);
}
