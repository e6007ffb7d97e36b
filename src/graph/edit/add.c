/* Adds items. */
#include "graph/edit/edit.h"

qn_status qn_check_spelling(qn_edit *e, const char *name)
{
    const char *end = name;
    while (qn_is_name_character(*end))
        end++;
    if (*end || end == name || qn_is_digit(*name) || !strcmp(name, "true") || !strcmp(name, "false"))
        return qn_refuse_edit(e, "'%s' cannot be a name: use letters, digits and '_', and no digit first", name);
    return QN_OK;
}

qn_status qn_check_free_name(qn_edit *e, int32_t scope, qn_draft_kind kind, const char *name)
{
    QN_TRY(qn_check_spelling(e, name));
    if (qn_is_reserved(name) || !name[strspn(name, "_")] || (kind == QN_DRAFT_DEF && qn_vex_named(name) != QN_T_VOID))
        return qn_refuse_edit(e, "'%s' has a meaning of its own, so it cannot be a name", name);
    bool hides_call = kind == QN_DRAFT_DEF && (qn_find_built_in(e->ctx, name) || qn_is_in_library(name));
    if (hides_call || qn_declared(e->now, qn_space_of(kind, scope), name) != QN_ABSENT)
        return qn_refuse_taken_name(e, name);
    return QN_OK;
}

qn_status qn_check_name_is_own(qn_edit *e, const qn_entry *entry)
{
    int32_t owner = qn_declared(e->now, qn_space_of(entry->item.kind, entry->scope), entry->item.name);
    return owner == qn_index_of(e->now, entry) ? QN_OK : qn_refuse_taken_name(e, entry->item.name);
}

static qn_status add_statement(qn_edit *e, int32_t scope, qn_keyword keyword, const char *text)
{
    return qn_add_lines(e, scope, keyword, &text, 1);
}

/* It goes right before the ')', so that a comment stays with the parameter that it is the help of. */
static qn_status add_to_signature(qn_edit *e, int32_t def, const char *text)
{
    const qn_outline *now = e->now;
    qn_range inner = now->entries[def].inner;
    int32_t end = inner.begin;
    for (int32_t i = def + 1; i < now->entry_count && now->entries[i].anchor < inner.end; i++)
        end = QN_MAX(end, now->entries[i].item.end);
    if (end > inner.begin && qn_token_after(now, end) == inner.end)
        QN_TRY(qn_insert(e, end, ","));
    if (end > inner.begin && qn_skip_spaces_back(now, inner.end) == inner.end)
        QN_TRY(qn_insert(e, inner.end, qn_line_at(now, inner.end)->begin == inner.end ? "    " : " "));
    return qn_insert(e, inner.end, text);
}

static qn_status add_node(qn_edit *e, int32_t scope, const char *name, const char *op)
{
    QN_TRY(qn_check_spelling(e, op));
    bool is_known = qn_find_built_in(e->ctx, op) || qn_declared(e->now, QN_SPACE_OF_DEFS, op) != QN_ABSENT;
    if (!qn_calls_operator(&(qn_syntax){.name = op}, is_known) || qn_vex_named(op) != QN_T_VOID)
        return qn_refuse_edit(e, "'%s' gives a value, so it cannot be a node", op);
    QN_TRY_ALLOC(name, name[0] ? name : qn_fresh_name(e, op));
    return add_statement(e, scope, QN_NO_KEYWORD, qn_format(e, "%s = %s()", name, op));
}

static qn_status add_output(qn_edit *e, int32_t scope, const char *name)
{
    const qn_entry *main = qn_entry_now(e, qn_main_output(e->now, qn_id_of(e->now, scope)));
    if (name[0] && scope != QN_ABSENT)
        return qn_refuse_edit(e, "a def can have only one output, with no name");
    if (!name[0] && main && main->item.kind == QN_DRAFT_OUTPUT && !main->item.name[0])
        return qn_refuse_edit(e, "there is a main output already; connect that one");
    const char *gap;
    QN_TRY_ALLOC(gap, qn_gap_name(e));
    return add_statement(e, scope, QN_KEYWORD_OUT, qn_format(e, "out %s%s%s", name, name[0] ? " = " : "", gap));
}

static qn_status write_item(qn_edit *e, int32_t scope, qn_draft_kind kind, const char *name, const char *text)
{
    bool in_def = scope != QN_ABSENT;
    switch (kind) {
    case QN_DRAFT_NODE:
        return add_node(e, scope, name, text);
    case QN_DRAFT_OUTPUT:
        return add_output(e, scope, name);
    case QN_DRAFT_INPUT:
        return in_def ? add_to_signature(e, scope, name)
                      : add_statement(e, scope, QN_KEYWORD_INPUT, qn_format(e, "input %s", name));
    case QN_DRAFT_PARAM:
        QN_TRY(qn_trim_expression(e, &text));
        return in_def ? add_to_signature(e, scope, qn_format(e, "%s: %s", name, text))
                      : add_statement(e, scope, QN_KEYWORD_PARAM, qn_format(e, "param %s = %s", name, text));
    case QN_DRAFT_VALUE:
        QN_TRY(qn_trim_expression(e, &text));
        return add_statement(e, scope, QN_NO_KEYWORD, qn_format(e, "%s = %s", name, text));
    case QN_DRAFT_DEF:
        return add_statement(e, scope, QN_KEYWORD_DEF, qn_format(e, "def %s() {%s}", name, e->now->line_break));
    default:
        QN_TRY(qn_spell_value(e, &(qn_value){QN_STRING, 0, name}, &text));
        return add_statement(e, scope, QN_KEYWORD_USE, qn_format(e, "use %s", text));
    }
}

qn_status qn_add_to_draft(qn_edit *e, int32_t def, qn_draft_kind kind, const char *name, const char *text, int32_t *id)
{
    int32_t scope = qn_index_of(e->now, qn_entry_now(e, def));
    if (kind == QN_DRAFT_ALIAS || kind > QN_DRAFT_USE || (def && kind >= QN_DRAFT_DEF))
        return qn_refuse_edit(e, "an item of kind %u cannot be added%s", kind, def ? " to a def" : "");
    if (kind != QN_DRAFT_USE && (name[0] || (kind != QN_DRAFT_NODE && kind != QN_DRAFT_OUTPUT)))
        QN_TRY(qn_check_free_name(e, scope, kind, name));
    QN_TRY(write_item(e, scope, kind, name, text ? text : ""));
    QN_TRY(qn_apply(e));
    *id = e->now->last_id; /* any nodes in its expression come before it */
    if (qn_entry_now(e, *id)->item.kind != kind)
        return qn_refuse_edit(e, "'%s' must be a value, not geometry", name);
    return qn_put_in_order(e, *id, 0);
}

qn_status qn_draft_add(qn_context *ctx, qn_graph_draft *draft, int32_t def, qn_draft_kind kind, const char *name,
                       const char *text, int32_t *id)
{
    QN_EDIT(e, ctx, draft);
    int32_t added;
    if (def)
        QN_TRY(qn_require_item(e, def, 1 << QN_DRAFT_DEF, "a def"));
    QN_TRY(qn_keep_main_outputs(e, def));
    QN_TRY(qn_add_to_draft(e, def, kind, name, text, &added));
    QN_TRY(qn_commit(e));
    *id = added;
    return QN_OK;
}

/* Line by line, so that they get the draft's indentation and line breaks. */
static qn_status write_statements(qn_edit *e, int32_t scope, const char *text)
{
    QN_OWNED qn_outline *given = NULL;
    QN_TRY(qn_read_outline(e->ctx, "text", text, strlen(text), NULL, &given));
    for (int32_t i = 0; i < given->statement_count; i++) {
        const qn_statement *s = &given->statements[i];
        if (s->keyword != QN_NO_KEYWORD)
            return qn_locate(e->ctx, &given->source, s->text.begin,
                             qn_refuse_edit(e, "only nodes, aliases and values can be added as text"));
        const qn_draft_item *item = &given->entries[s->entry].item;
        if (item->name[0])
            QN_TRY(qn_check_free_name(e, scope, item->kind, item->name));
    }
    const char **lines;
    int32_t count = 0;
    QN_SCRATCH(e->ctx, lines, given->line_count);
    for (const qn_line *line = given->lines; line < given->lines + given->line_count; line++)
        if (line->begin < line->end)
            lines[count++] = qn_format(e, "%.*s", line->end - line->begin, given->source.text + line->begin);
    return count > 0 ? qn_add_lines(e, scope, QN_NO_KEYWORD, lines, count) : QN_OK;
}

static bool mentions_later_item(const qn_outline *outline, const qn_statement *statement)
{
    for (int32_t i = statement->mentions.begin; i < statement->mentions.end; i++) {
        int32_t target = outline->mentions[i].target;
        if (target != QN_ABSENT && outline->entries[target].anchor >= statement->text.begin)
            return true;
    }
    return false;
}

qn_status qn_draft_add_text(qn_context *ctx, qn_graph_draft *draft, int32_t def, const char *text)
{
    QN_EDIT(e, ctx, draft);
    if (def)
        QN_TRY(qn_require_item(e, def, 1 << QN_DRAFT_DEF, "a def"));
    QN_TRY(qn_keep_main_outputs(e, def));
    QN_TRY(write_statements(e, qn_index_of(e->now, qn_entry_now(e, def)), text));
    QN_TRY(qn_apply(e));
    const int32_t first = draft->outline->last_id + 1, last = e->now->last_id;
    for (int32_t id = first; id <= last; id++)
        qn_entry_now(e, id)->position = qn_entry_now(e, id)->written;
    for (int32_t id = first; id <= last; id++) {
        const qn_entry *entry = qn_entry_now(e, id);
        if (entry->item.name[0])
            QN_TRY(qn_check_name_is_own(e, entry));
        if (qn_has_statement(e->now, entry) && mentions_later_item(e->now, &e->now->statements[entry->statement]))
            QN_TRY(qn_put_in_order(e, id, 0));
    }
    return qn_commit(e);
}
