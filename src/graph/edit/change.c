/* Changes an item where it stands: its arguments, clauses and help. */
#include "graph/edit/edit.h"
#include "lang/library/channels.h"

/* Gives the label, or the expression of a param or value; null if a node has no such argument. */
static qn_status find_argument(qn_edit *e, int32_t id, const char *name, const qn_syntax **found)
{
    const uint32_t kinds = 1 << QN_DRAFT_NODE | 1 << QN_DRAFT_PARAM | 1 << QN_DRAFT_VALUE;
    QN_TRY(qn_require_item(e, id, kinds, "a node, a param or a value"));
    const qn_entry *entry = qn_entry_now(e, id);
    *found = entry->tree;
    if (entry->item.kind != QN_DRAFT_NODE)
        return name[0] ? qn_refuse_edit(e, "the one argument of '%s' has an empty name", entry->item.name) : QN_OK;
    for (*found = entry->tree->first; *found; *found = (*found)->next)
        if ((*found)->kind == QN_S_LABEL && strcmp((*found)->name, name) == 0)
            break;
    return qn_check_spelling(e, name);
}

static const qn_syntax *value_of(const qn_syntax *argument)
{
    return argument && argument->kind == QN_S_LABEL ? argument->first : argument;
}

static qn_status write_argument(qn_edit *e, int32_t id, const char *name, const qn_syntax *old, const char *text)
{
    return old ? qn_cut(e, qn_range_of(value_of(old)), text)
               : qn_append_argument(e, qn_entry_now(e, id)->tree, false, qn_format(e, "%s: %s", name, text));
}

static bool wants_truth(const qn_edit *e, const qn_entry *entry, const char *name, const qn_syntax *old)
{
    const qn_op *op = qn_op_find(e->ctx, entry->item.op);
    for (int32_t i = 0; op && i < op->param_count; i++)
        if (op->params[i].kind == QN_PARAM_BOOL && strcmp(op->params[i].name, name) == 0)
            return true;
    return old && old->kind == QN_S_LITERAL && old->name[0];
}

qn_status qn_draft_set_value(qn_context *ctx, qn_graph_draft *draft, int32_t id, const char *argument,
                             const qn_value *value)
{
    QN_EDIT(e, ctx, draft);
    const qn_syntax *label;
    QN_TRY(find_argument(e, id, argument, &label));
    const qn_entry *entry = qn_entry_now(e, id);
    if (!value->type && entry->item.kind == QN_DRAFT_NODE) {
        if (label)
            QN_TRY(qn_cut_item(e, qn_range_of(label), !label->next));
        return qn_commit(e);
    }

    /* A param takes its kind from how its default is spelt. */
    const qn_syntax *old = value_of(label);
    const char *text;
    QN_TRY(qn_spell_value(e, value, &text));
    if (value->type == QN_INT && *(const uint32_t *)value->data <= 1 && wants_truth(e, entry, argument, old))
        text = *(const int32_t *)value->data ? "true" : "false";
    if (old && old->kind == QN_S_CALL && strcmp(old->name, "ramp") == 0 && strncmp(text, "{{", 2) == 0)
        QN_TRY_ALLOC(text, qn_format(e, "ramp(%.*s)", (int)strlen(text) - 2, text + 1));
    QN_TRY(write_argument(e, id, argument, label, text));
    return qn_commit(e);
}

qn_status qn_draft_set_expression(qn_context *ctx, qn_graph_draft *draft, int32_t id, const char *argument,
                                  const char *text)
{
    QN_EDIT(e, ctx, draft);
    const qn_syntax *label;
    QN_TRY(find_argument(e, id, argument, &label));
    QN_TRY(qn_trim_expression(e, &text));
    qn_draft_kind kind = qn_entry_now(e, id)->item.kind;
    QN_TRY(qn_keep_main_outputs(e, qn_entry_now(e, id)->item.def));
    QN_TRY(write_argument(e, id, argument, label, text));
    QN_TRY(qn_put_in_order(e, id, 0));
    const qn_draft_item *item = &qn_entry_now(e, id)->item;
    return item->kind == kind ? qn_commit(e) : qn_refuse_edit(e, "'%s' must be a value, not geometry", item->name);
}

/* Whether `ch("name")`, or one of its kin, starts at `at`. The quotes are escaped if it is itself in a string. */
static bool reads_channel(const char *at, const char *name)
{
    char asked[128];
    while (qn_is_name_character(*at))
        at++;
    at += strspn(at, " \t");
    if (*at != '(')
        return false;
    at += 1 + strspn(at + 1, " \t\r\n\\");
    size_t size = *at == '"' || *at == '\'' ? strcspn(at + 1, "\"'\\") : sizeof asked;
    if (size >= sizeof asked)
        return false;
    memcpy(asked, at + 1, size);
    asked[size] = '\0';
    return qn_channel_answers(name, asked) != QN_NOT_THE_CHANNEL;
}

qn_status qn_check_no_channel_reads(qn_edit *e, const qn_entry *entry, const bool *is_cut)
{
    const qn_outline *now = e->now;
    const char *text = now->source.text;
    int32_t end = entry->scope == QN_ABSENT ? now->source.size : now->entries[entry->scope].item.end;
    for (int32_t at = entry->item.end; entry->item.kind == QN_DRAFT_PARAM && at < end; at++)
        if (text[at] == 'c' && text[at + 1] == 'h' && (!qn_is_name_character(text[at - 1]) || text[at - 2] == '\\') &&
            reads_channel(text + at, entry->item.name) && at < qn_line_at(now, at)->comment && !(is_cut && is_cut[at]))
            return qn_locate(e->ctx, &now->source, at,
                             qn_fail(e->ctx, QN_ERROR_IN_USE, "'%s' is still read here", entry->item.name));
    return QN_OK;
}

qn_status qn_draft_set_clauses(qn_context *ctx, qn_graph_draft *draft, int32_t id, const qn_param *like)
{
    QN_EDIT(e, ctx, draft);
    const char *text;
    QN_TRY(qn_require_item(e, id, 1 << QN_DRAFT_PARAM, "a param"));
    QN_TRY(qn_spell_clauses(e, like, &text));
    const qn_entry *param = qn_entry_now(e, id);
    QN_TRY(qn_cut(e, (qn_range){param->tree->end, param->inner.end}, text));
    return qn_commit(e);
}

qn_status qn_write_help(qn_edit *e, const qn_entry *entry, const char *help)
{
    const qn_outline *now = e->now;
    const qn_line *line = qn_line_at(now, entry->help_at);
    int32_t at = entry->help_at + (int32_t)strspn(now->source.text + entry->help_at, " \t;\xc2\xa0");
    int32_t before = qn_skip_spaces_back(now, at), end = QN_MAX(qn_skip_spaces_back(now, line->positions), before);
    if (!help[0])
        return at == line->comment ? qn_replace(e, before, end, "") : QN_OK;
    if (at != line->comment)
        return qn_replace(e, before, at,
                          qn_format(e, " # %s%s%s", help, now->line_break,
                                    entry->scope == QN_ABSENT && entry->item.kind != QN_DRAFT_DEF ? "" : "    "));
    if (line->comment < line->positions)
        return qn_replace(e, at, end, qn_format(e, "# %s", help));
    return qn_insert(e, before, qn_format(e, " # %s", help));
}

qn_status qn_draft_set_help(qn_context *ctx, qn_graph_draft *draft, int32_t id, const char *help)
{
    QN_EDIT(e, ctx, draft);
    QN_TRY(qn_require_item(e, id, 1 << QN_DRAFT_PARAM | 1 << QN_DRAFT_DEF, "a param or a def"));
    if (strpbrk(help, "\r\n") || qn_find_positions(help, strlen(help)) < strlen(help))
        return qn_refuse_edit(e, "help must be one line, and cannot end with what reads as a position");
    if (strcmp(qn_entry_now(e, id)->item.help, help) != 0)
        QN_TRY(qn_write_help(e, qn_entry_now(e, id), help));
    return qn_commit(e);
}
