/* Connects and bypasses. A node can feed a second reader only by name, so one that is written inline is moved out. */
#include "graph/edit/edit.h"

enum { MAX_NEW_INPUTS = 1024 };

const char *qn_fresh_name(qn_edit *e, const char *op)
{
    const char *name;
    do
        name = qn_format(e, "%s%s%d", op, qn_is_digit(op[strlen(op) - 1]) ? "_" : "", ++e->last_number);
    while (name && qn_declared(e->now, QN_SPACE_OF_ALL, name) != QN_ABSENT);
    return name;
}

const char *qn_gap_name(qn_edit *e)
{
    const char *name = "_";
    for (int32_t i = 0; name && i < e->now->entry_count; i++)
        while (name && e->now->entries[i].item.name[0] == '_' &&
               strspn(e->now->entries[i].item.name, "_") >= strlen(name))
            name = qn_format(e, "_%s", name);
    return name;
}

/* A node that has moved out, and leaves its name in its place. */
typedef struct vacancy {
    qn_range text;
    const char *name;
} vacancy;

/* Nodes come after those that are written inside them, so the vacancies in this one are the last of the list. */
static qn_status name_node(qn_edit *e, const qn_entry *node, const char *name, vacancy *vacancies, int32_t *count)
{
    const qn_outline *now = e->now;
    int32_t to = now->statements[node->statement].text.begin;
    QN_TRY(qn_insert(e, to, qn_format(e, "%s = ", name)));
    if (qn_has_statement(now, node))
        return QN_OK;
    const qn_range text = qn_with_comment(now, qn_range_of(node->outer));
    int32_t first = *count, at = text.begin;
    while (first > 0 && vacancies[first - 1].text.begin >= text.begin)
        first--;
    for (const vacancy *inner = vacancies + first; inner < vacancies + *count; at = inner++->text.end) {
        QN_TRY(qn_move_text(e, to, (qn_range){at, inner->text.begin}));
        QN_TRY(qn_insert(e, to, inner->name));
    }
    QN_TRY(qn_move_text(e, to, (qn_range){at, text.end}));
    vacancies[first] = (vacancy){text, name};
    *count = first + 1;
    return qn_insert(e, to, qn_format(e, "%s%.*s", now->line_break, QN_INDENT_AT(now, to)));
}

qn_status qn_name_nodes(qn_edit *e, const char *const *names)
{
    vacancy *vacancies;
    int32_t count = 0;
    QN_SCRATCH(e->ctx, vacancies, e->now->entry_count);
    for (int32_t i = 0; i < e->now->entry_count; i++)
        if (names[i])
            QN_TRY(name_node(e, &e->now->entries[i], names[i], vacancies, &count));
    for (int32_t i = 0; i < count; i++)
        QN_TRY(qn_replace(e, vacancies[i].text.begin, vacancies[i].text.end, vacancies[i].name));
    return qn_apply(e);
}

qn_status qn_offer_name(qn_edit *e, const qn_entry *entry, const char **names)
{
    if (entry && entry->item.kind == QN_DRAFT_NODE && !entry->item.name[0] && !names[qn_index_of(e->now, entry)])
        QN_TRY_ALLOC(names[qn_index_of(e->now, entry)], qn_fresh_name(e, entry->item.op));
    return QN_OK;
}

static qn_status ensure_name(qn_edit *e, int32_t id)
{
    const char **names;
    QN_SCRATCH_ZEROS(e->ctx, names, e->now->entry_count);
    QN_TRY(qn_offer_name(e, qn_entry_now(e, id), names));
    return qn_name_nodes(e, names);
}

static qn_status close_gaps_of(qn_edit *e, const qn_entry *node)
{
    const qn_syntax *call = node->tree, *last_kept = NULL, *last_input = NULL;
    const qn_syntax *passed = node->item.is_bypassed ? qn_input_tree(node, 0) : NULL;
    bool closes_up = strcmp(call->name, "merge") == 0;
    for (const qn_syntax *argument = call->first; argument; argument = argument->next) {
        if (argument != passed && qn_is_gap(e->now, argument))
            continue;
        last_kept = argument;
        last_input = argument->kind == QN_S_LABEL ? last_input : argument;
    }
    for (const qn_syntax *gap = call->first; gap; gap = gap->next) {
        if (gap == passed || !qn_is_gap(e->now, gap) || (!closes_up && last_input && gap->at < last_input->at))
            continue;
        if (gap == call->first && (call->flags & QN_IS_PIPED))
            QN_TRY(qn_cut(e, (qn_range){gap->begin, call->at}, ""));
        else
            QN_TRY(qn_cut_item(e, qn_range_of(gap), !last_kept || gap->at > last_kept->at));
    }
    return QN_OK;
}

qn_status qn_close_gaps(qn_edit *e)
{
    QN_TRY(qn_apply(e));
    for (int32_t i = 0; i < e->now->entry_count; i++)
        if (e->now->entries[i].has_new_gaps && e->now->entries[i].item.kind == QN_DRAFT_NODE)
            QN_TRY(close_gaps_of(e, &e->now->entries[i]));
    return qn_apply(e);
}

/* Fills an input, and any before it that the node lacks, with gaps. The first of a bypassed node is written twice. */
static qn_status make_room(qn_edit *e, const qn_entry *node, int32_t input)
{
    const char *gap;
    QN_TRY_ALLOC(gap, qn_gap_name(e));
    const char *text = gap;
    const qn_syntax *tree = qn_input_tree(node, input);
    if (tree)
        return tree->kind == QN_S_NAME ? QN_OK : qn_cut(e, qn_range_of(tree), gap);
    for (int32_t i = node->item.input_count; i < input; i++)
        QN_TRY_ALLOC(text, qn_format(e, "%s, %s", text, gap));
    if (node->item.is_bypassed && node->item.input_count == 0)
        QN_TRY(qn_cut(e, qn_range_of(node->outer->first), gap));
    return qn_append_argument(e, node->tree, true, text);
}

qn_status qn_connect(qn_edit *e, int32_t id, int32_t input, int32_t source)
{
    const qn_entry *reader = qn_entry_now(e, id);
    int32_t former = input < reader->item.input_count ? reader->item.inputs[input] : 0;
    if (source == former && (source || input >= reader->item.input_count))
        return QN_OK;
    QN_TRY(ensure_name(e, source));
    QN_TRY(ensure_name(e, former));
    if (source)
        QN_TRY(qn_put_in_order(e, id, source));
    QN_TRY(make_room(e, qn_entry_now(e, id), input));
    QN_TRY(qn_apply(e));

    qn_entry *entry = qn_entry_now(e, id);
    const char *name = source ? qn_entry_now(e, source)->item.name : qn_gap_name(e);
    const qn_syntax *tree = qn_input_tree(entry, input);
    QN_TRY(qn_respell(e, tree->at, tree->name, name, source));
    if (entry->item.is_bypassed && input == 0)
        QN_TRY(qn_respell(e, entry->outer->first->at, tree->name, name, source));
    QN_TRY(qn_apply(e));
    qn_entry_now(e, id)->has_new_gaps = !source;
    return qn_close_gaps(e);
}

qn_status qn_draft_connect(qn_context *ctx, qn_graph_draft *draft, int32_t id, int32_t input, int32_t source)
{
    QN_EDIT(e, ctx, draft);
    const uint32_t readers = 1 << QN_DRAFT_NODE | 1 << QN_DRAFT_OUTPUT | 1 << QN_DRAFT_ALIAS;
    QN_TRY(qn_require_item(e, id, readers, "a node, an output or an alias"));
    if (source)
        QN_TRY(qn_require_item(e, source, readers | 1 << QN_DRAFT_INPUT, "geometry"));
    const qn_draft_item *reader = &qn_entry_now(e, id)->item, *from = source ? &qn_entry_now(e, source)->item : NULL;
    if (input < 0 || input >= (reader->kind == QN_DRAFT_NODE ? reader->input_count + MAX_NEW_INPUTS : 1))
        return qn_refuse_edit(e, "item %d can have no input %d", id, input);
    if (from && from->def && from->def != reader->def)
        return qn_refuse_edit(e, "what is inside a def can feed nothing outside it");
    if (from && from->kind != QN_DRAFT_NODE && !from->name[0])
        return qn_refuse_edit(e, "item %d has no name to be read by; connect its input instead", source);
    QN_TRY(qn_keep_main_outputs(e, reader->def));
    QN_TRY(qn_connect(e, id, input, source));
    return qn_commit(e);
}

static qn_status wrap(qn_edit *e, const qn_entry *node)
{
    const qn_syntax *input = qn_input_tree(node, 0);
    if (input && input->kind != QN_S_NAME)
        return qn_refuse_edit(e, "the first input of '%s' is not geometry", node->item.op);
    QN_TRY(qn_insert(e, node->tree->begin, qn_format(e, "switch(%s, ", input ? input->name : "merge()")));
    return qn_insert(e, node->tree->end, ", index: false)");
}

static qn_status unwrap(qn_edit *e, qn_entry *node)
{
    node->has_new_gaps = true;
    QN_TRY(qn_cut(e, (qn_range){node->outer->begin, node->tree->begin}, ""));
    return qn_cut(e, (qn_range){node->tree->end, node->outer->end}, "");
}

static qn_status name_first_inputs(qn_edit *e, const int32_t *ids, int32_t count)
{
    const char **names;
    QN_SCRATCH_ZEROS(e->ctx, names, e->now->entry_count);
    for (int32_t i = 0; i < count; i++) {
        const qn_draft_item *node = &qn_entry_now(e, ids[i])->item;
        QN_TRY(qn_offer_name(e, node->input_count > 0 ? qn_entry_now(e, node->inputs[0]) : NULL, names));
    }
    return qn_name_nodes(e, names);
}

qn_status qn_draft_bypass_many(qn_context *ctx, qn_graph_draft *draft, const int32_t *ids, int32_t count,
                               int32_t is_bypassed)
{
    QN_EDIT(e, ctx, draft);
    bool *is_chosen;
    QN_TRY(qn_require_items(e, ids, count, 1 << QN_DRAFT_NODE, "a node"));
    if (is_bypassed)
        QN_TRY(name_first_inputs(e, ids, count));
    QN_TRY(qn_mark_items(e, ids, count, &is_chosen));
    for (int32_t i = 0; i < e->now->entry_count; i++) {
        qn_entry *node = &e->now->entries[i];
        if (is_chosen[i] && !node->item.is_bypassed != !is_bypassed)
            QN_TRY(is_bypassed ? wrap(e, node) : unwrap(e, node));
    }
    QN_TRY(qn_close_gaps(e));
    return qn_commit(e);
}

qn_status qn_draft_bypass(qn_context *ctx, qn_graph_draft *draft, int32_t id, int32_t is_bypassed)
{
    return qn_draft_bypass_many(ctx, draft, &id, 1, is_bypassed);
}
