/* Writes positions, as `#@ 120 -40, _, 300 0`: one for each node, input and output that the line has, in their order.
 */
#include "base/number.h"
#include "graph/edit/edit.h"

#include <math.h>

static bool is_written(const qn_entry *entry)
{
    return entry->position.is_set == entry->written.is_set && entry->position.x == entry->written.x &&
           entry->position.y == entry->written.y;
}

/* `anchors` is the line's part of the outline's `by_anchor`. */
static qn_status write_line(qn_edit *e, const qn_line *line, const uint64_t *anchors, int32_t count)
{
    const qn_outline *now = e->now;
    bool is_right = true, has_any = false;
    for (int32_t i = 0; i < count; i++) {
        const qn_entry *entry = &now->entries[(uint32_t)anchors[i]];
        is_right &= is_written(entry);
        has_any |= entry->position.is_set;
    }
    if (is_right && line->item_count >= line->former_count)
        return QN_OK;
    int32_t before = qn_skip_spaces_back(now, line->positions);
    if (!has_any)
        return qn_replace(e, before, line->end, "");

    char *text;
    QN_SCRATCH(e->ctx, text, ((size_t)count + 1) * 2 * QN_NUMBER_ROOM);
    char *to = text + strlen(memcpy(text, " #@", sizeof " #@")), *end = to;
    for (int32_t i = 0; i < count; i++) {
        const qn_entry *entry = &now->entries[(uint32_t)anchors[i]];
        if (!qn_takes_position(entry))
            continue;
        *to++ = ' ';
        if (entry->position.is_set) {
            to = qn_print_float(to, entry->position.x);
            *to++ = ' ';
            end = to = qn_print_float(to, entry->position.y);
        } else {
            *to++ = '_';
        }
        *to++ = ',';
    }
    *end = '\0';
    return qn_replace(e, line->positions, line->end, text + (before < line->positions));
}

qn_status qn_write_positions(qn_edit *e)
{
    const qn_outline *now = e->now;
    for (int32_t i = 0, first = 0, end = 0; i < now->line_count; i++, first = end) {
        while (end < now->entry_count && (int32_t)(now->by_anchor[end] >> 32) < now->lines[i].end)
            end++;
        QN_TRY(write_line(e, &now->lines[i], now->by_anchor + first, end - first));
    }
    return qn_apply(e);
}

qn_status qn_draft_move_many(qn_context *ctx, qn_graph_draft *draft, const int32_t *ids, int32_t count,
                             const float *positions)
{
    QN_EDIT(e, ctx, draft);
    QN_TRY(qn_require_items(e, ids, count, (2 << QN_DRAFT_OUTPUT) - 1, "a node, an input or an output"));
    for (int32_t i = 0; i < count; i++, positions += 2) {
        if (!isfinite(positions[0]) || !isfinite(positions[1]))
            return qn_refuse_edit(e, "a position must be finite");
        qn_entry_now(e, ids[i])->position = (qn_position){positions[0], positions[1], true};
    }
    return qn_commit(e);
}

qn_status qn_draft_move(qn_context *ctx, qn_graph_draft *draft, int32_t id, float x, float y)
{
    return qn_draft_move_many(ctx, draft, &id, 1, (float[]){x, y});
}
