/* Where new text goes, and which spaces, commas and lines go with old text. */
#include "graph/edit/edit.h"

qn_status qn_cut(qn_edit *e, qn_range range, const char *text)
{
    const qn_outline *now = e->now;
    const qn_line *first = qn_line_at(now, range.begin);
    for (const qn_line *line = first; line < now->lines + now->line_count && line->comment < range.end; line++) {
        int size = qn_skip_spaces_back(now, line->item_count + line->former_count > 0 ? line->positions : line->end) -
                   line->comment;
        if (size > 0)
            QN_TRY(qn_insert(e, first->begin,
                             qn_format(e, "%.*s%.*s%s", QN_INDENT_AT(now, range.begin), size,
                                       now->source.text + line->comment, now->line_break)));
    }
    return qn_replace(e, range.begin, range.end, text);
}

static bool starts_line(const qn_outline *outline, int32_t offset)
{
    return qn_skip_spaces_back(outline, offset) == qn_line_at(outline, offset)->begin;
}

qn_range qn_with_comment(const qn_outline *outline, qn_range range)
{
    const qn_line *line = qn_line_at(outline, range.end);
    return (qn_range){range.begin, qn_skip_spaces(outline, range.end) == line->comment ? line->end : range.end};
}

qn_range qn_with_room(const qn_outline *outline, qn_range range)
{
    const qn_line *last = qn_line_at(outline, range.end);
    if (!starts_line(outline, range.begin))
        return (qn_range){qn_skip_spaces_back(outline, range.begin), range.end};
    if (qn_with_comment(outline, range).end != last->end)
        return (qn_range){range.begin, qn_skip_spaces(outline, range.end)};
    bool is_last = last + 1 == outline->lines + outline->line_count;
    return (qn_range){qn_line_at(outline, range.begin)->begin, is_last ? last->end : last[1].begin};
}

qn_range qn_statement_room(const qn_outline *outline, qn_range statement)
{
    int32_t after = qn_skip_spaces(outline, statement.end), before = qn_skip_spaces_back(outline, statement.begin);
    if (outline->source.text[after] == ';')
        statement.end = after + 1;
    else if (before > 0 && outline->source.text[before - 1] == ';')
        statement.begin = before - 1;
    return qn_with_room(outline, qn_with_comment(outline, statement));
}

qn_status qn_cut_item(qn_edit *e, qn_range item, bool is_last)
{
    const qn_outline *now = e->now;
    int32_t after = qn_token_after(now, item.end), before = qn_skip_spaces_back(now, item.begin);
    if (now->source.text[after] == ',')
        item.end = after + 1;
    if (is_last && now->source.text[before - 1] == ',')
        return qn_cut(e, (qn_range){before - 1, item.end}, "");
    bool ends_line = qn_skip_spaces(now, item.end) == qn_line_at(now, item.end)->comment;
    return qn_cut(e, ends_line ? qn_with_room(now, item) : (qn_range){item.begin, qn_skip_spaces(now, item.end)}, "");
}

qn_status qn_append_argument(qn_edit *e, const qn_syntax *call, bool is_input, const char *text)
{
    if (!text)
        return QN_ERROR_MEMORY;
    const qn_syntax *first = call->flags & QN_IS_PIPED ? call->first->next : call->first, *last = NULL;
    for (const qn_syntax *argument = first; argument; argument = argument->next)
        last = is_input && argument->kind == QN_S_LABEL ? last : argument;
    if (last)
        return qn_insert(e, last->end, qn_format(e, ", %s", text));
    if (first)
        return qn_insert(e, first->begin, qn_format(e, "%s, ", text));
    return qn_insert(e, qn_token_after(e->now, call->at + (int32_t)strlen(call->name)) + 1, text);
}

qn_status qn_add_lines(qn_edit *e, int32_t scope, qn_keyword keyword, const char *const *lines, int32_t count)
{
    static const int32_t ranks[] = {
        [QN_KEYWORD_QUOIN] = 0, [QN_KEYWORD_USE] = 1, [QN_KEYWORD_PARAM] = 2, [QN_KEYWORD_INPUT] = 3,
        [QN_KEYWORD_DEF] = 4,   [QN_NO_KEYWORD] = 5,  [QN_KEYWORD_OUT] = 6};
    const qn_outline *now = e->now;
    const char *line_break = now->line_break;
    const qn_statement *first = NULL, *before = NULL;
    for (int32_t i = 0; i < now->statement_count; i++) {
        const qn_statement *statement = &now->statements[i];
        first = !first && statement->scope == scope ? statement : first;
        before = statement->scope == scope && ranks[statement->keyword] <= ranks[keyword] ? statement : before;
    }
    const char *prefix = "", *suffix = "";
    int32_t at = now->source.size;
    bool shares_line = false;
    if (before) {
        qn_range range = {0, before->text.end + (int32_t)strspn(now->source.text + before->text.end, ";")};
        shares_line = qn_with_comment(now, range).end != qn_line_at(now, range.end)->end;
        at = shares_line ? before->text.end : qn_with_comment(now, range).end;
        prefix = qn_format(e, "%s%.*s", line_break, QN_INDENT_AT(now, before->text.begin));
    } else if (first) {
        at = first->text.begin;
        suffix = qn_format(e, "%s%.*s", line_break, QN_INDENT_AT(now, at));
    } else if (scope != QN_ABSENT) {
        at = qn_with_comment(now, (qn_range){0, now->entries[scope].help_at}).end;
        shares_line = at != qn_line_at(now, at)->end;
        prefix = qn_format(e, "%s    ", line_break);
    } else {
        QN_TRY(qn_insert(e, at, now->lines[now->line_count - 1].begin == at ? "" : line_break));
        suffix = line_break;
    }
    for (int32_t i = 0; i < count; i++) {
        QN_TRY(qn_insert(e, at, prefix));
        QN_TRY(qn_insert(e, at, lines[i]));
        QN_TRY(qn_insert(e, at, suffix));
    }
    /* A comment would swallow the rest of the line. */
    return shares_line && strchr(lines[count - 1], '#') ? qn_insert(e, at, line_break) : QN_OK;
}
