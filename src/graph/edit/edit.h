/* An edit is a few steps. Each gathers splices into the present text and then applies them, which reads the new text
 * and carries ids and positions over to it. The draft gets the last outline only if all went well. */
#pragma once

#include "graph/edit/outline.h"

/* Replaces `cut` with `text` and then a copy of `moved`. */
typedef struct qn_splice {
    qn_range cut, moved;
    const char *text;
    int32_t target; /* if it respells a name: the id that the name must come to stand for; else absent */
    int32_t new_offset;
} qn_splice;

typedef struct qn_kept_output {
    int32_t def, id;
} qn_kept_output;

typedef struct qn_edit {
    qn_context *ctx;
    qn_graph_draft *draft;
    qn_outline *now;    /* a block. Applying replaces it, so hold ids across that, not pointers. */
    qn_splice *splices; /* a block */
    int32_t splice_count;
    int32_t last_number;          /* of the names made in this step */
    qn_kept_output *main_outputs; /* a block: of the top level, and of the defs that the edit is in */
    int32_t main_output_count;
} qn_edit;

/* Starts a public call that edits. */
#define QN_EDIT(e, ctx, draft)                                                                              \
    QN_ENTER(ctx);                                                                                          \
    __attribute__((cleanup(qn_end_edit))) qn_edit edit_ = {ctx, draft, .now = qn_retain((draft)->outline)}; \
    qn_edit *e = &edit_

#define qn_refuse_edit(e, ...) qn_fail((e)->ctx, QN_ERROR_ARGUMENT, __VA_ARGS__)
#define qn_refuse_taken_name(e, name) qn_refuse_edit(e, "'%s' is already defined; choose another name", name)

/* For "%.*s": what the line at `offset` is indented by. */
#define QN_INDENT_AT(outline, offset)                                                                        \
    (int)(qn_skip_spaces(outline, qn_line_at(outline, offset)->begin) - qn_line_at(outline, offset)->begin), \
        (outline)->source.text + qn_line_at(outline, offset)->begin

static inline qn_entry *qn_entry_now(const qn_edit *e, int32_t id)
{
    return qn_entry_with_id(e->now, id);
}

static inline qn_range qn_range_of(const qn_syntax *tree)
{
    return (qn_range){tree->begin, tree->end};
}

/* draft.c */

void qn_end_edit(qn_edit *e);

/* Fails unless there is such an item, and of one of `kinds`, which has a bit for each. `wanted` names those. */
qn_status qn_require_item(qn_edit *e, int32_t id, uint32_t kinds, const char *wanted);
qn_status qn_require_items(qn_edit *e, const int32_t *ids, int32_t count, uint32_t kinds, const char *wanted);

/* For each entry, whether it has one of the ids. In scratch. */
qn_status qn_mark_items(qn_edit *e, const int32_t *ids, int32_t count, bool **is_marked);

/* Has qn_commit() keep the main outputs of `def` and of the top level as they now are. */
qn_status qn_keep_main_outputs(qn_edit *e, int32_t def);

/* Applies what is left, writes the positions that have changed, and hands the text to the draft. */
qn_status qn_commit(qn_edit *e);

/* splice.c */

/* In scratch; null when out of memory. */
QN_PRINTF(2) const char *qn_format(qn_edit *e, const char *format, ...);

/* Splices at one offset apply in the order of the calls. A null `text` is taken for a lack of memory. */
qn_status qn_replace(qn_edit *e, int32_t begin, int32_t end, const char *text);
qn_status qn_insert(qn_edit *e, int32_t at, const char *text);
qn_status qn_move_text(qn_edit *e, int32_t at, qn_range moved);
qn_status qn_respell(qn_edit *e, int32_t at, const char *old_name, const char *name, int32_t target);

/* Fails if a name that is left would come to stand for something else. */
qn_status qn_apply(qn_edit *e);

/* layout.c */

/* As qn_replace(), but the comments in the range go on lines of their own above it. */
qn_status qn_cut(qn_edit *e, qn_range range, const char *text);

/* The range with the spaces on one side of it, or with its lines if nothing else is on them. */
qn_range qn_with_room(const qn_outline *outline, qn_range range);

/* The range with the comment that follows it at once, if any does. */
qn_range qn_with_comment(const qn_outline *outline, qn_range range);

/* What to take out with a statement, or with an item of a list. `is_last` says that no item is to follow that. */
qn_range qn_statement_room(const qn_outline *outline, qn_range statement);
qn_status qn_cut_item(qn_edit *e, qn_range item, bool is_last);

/* Adds an argument to a call: after all others, or after the inputs. */
qn_status qn_append_argument(qn_edit *e, const qn_syntax *call, bool is_input, const char *text);

/* Puts the lines after the last statement of their kind, or of a kind that comes earlier in a graph. */
qn_status qn_add_lines(qn_edit *e, int32_t scope, qn_keyword keyword, const char *const *lines, int32_t count);

/* order.c */

/* Moves up what the item `id` mentions too early, and `also` unless that is 0. Applies. */
qn_status qn_put_in_order(qn_edit *e, int32_t id, int32_t also);

/* wire.c */

/* A name that the text does not have, in scratch; null when out of memory. */
const char *qn_fresh_name(qn_edit *e, const char *op);
const char *qn_gap_name(qn_edit *e);

/* Gives each unnamed node that has one in `names`, which is by entry, that name and a statement of its own. Applies. */
qn_status qn_name_nodes(qn_edit *e, const char *const *names);

/* Puts a fresh name in `names` if the entry, which may be null, is a node that has none. */
qn_status qn_offer_name(qn_edit *e, const qn_entry *entry, const char **names);

qn_status qn_connect(qn_edit *e, int32_t id, int32_t input, int32_t source);

/* Drops the gaps that nodes with `has_new_gaps` do not need. Applies. */
qn_status qn_close_gaps(qn_edit *e);

/* add.c */

qn_status qn_check_spelling(qn_edit *e, const char *name);
qn_status qn_check_free_name(qn_edit *e, int32_t scope, qn_draft_kind kind, const char *name);

/* For a name just written: fails if an item before this one has it. */
qn_status qn_check_name_is_own(qn_edit *e, const qn_entry *entry);

qn_status qn_add_to_draft(qn_edit *e, int32_t def, qn_draft_kind kind, const char *name, const char *text, int32_t *id);

/* change.c */

qn_status qn_write_help(qn_edit *e, const qn_entry *entry, const char *help);

/* `is_cut`, which may be null, tells for each byte whether to ignore it. */
qn_status qn_check_no_channel_reads(qn_edit *e, const qn_entry *entry, const bool *is_cut);

/* print.c. Each gives text in scratch. */

qn_status qn_spell_value(qn_edit *e, const qn_value *value, const char **text);
qn_status qn_trim_expression(qn_edit *e, const char **text);
qn_status qn_spell_clauses(qn_edit *e, const qn_param *like, const char **text);

/* positions.c */

qn_status qn_write_positions(qn_edit *e);
