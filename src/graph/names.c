#include "base/random.h"
#include "graph/graph.h"

enum { FIRST_CAPACITY = 16 };

/* The slot that holds `name`, or the empty one where it belongs. */
static qn_binding *slot_for(const qn_names *names, const char *name)
{
    for (uint64_t i = qn_hash_bytes(name, strlen(name), 0);; i++) {
        qn_binding *slot = &names->slots[i & (uint64_t)(names->capacity - 1)];
        if (!slot->name || strcmp(slot->name, name) == 0)
            return slot;
    }
}

static qn_status grow(qn_context *ctx, qn_names *names)
{
    qn_names grown = {.capacity = QN_MAX(2 * names->capacity, FIRST_CAPACITY), .count = names->count};
    QN_NEW(ctx, grown.slots, grown.capacity);
    memset(grown.slots, 0, (size_t)grown.capacity * sizeof *grown.slots);
    for (int32_t i = 0; i < names->capacity; i++)
        if (names->slots[i].name)
            *slot_for(&grown, names->slots[i].name) = names->slots[i];
    qn_release(names->slots);
    *names = grown;
    return QN_OK;
}

const qn_binding *qn_names_find(const qn_names *names, const char *name)
{
    const qn_binding *slot = names->count > 0 ? slot_for(names, name) : NULL;
    return slot && slot->name ? slot : NULL;
}

qn_status qn_names_add(qn_context *ctx, qn_names *names, const qn_binding *binding)
{
    if (2 * names->count >= names->capacity)
        QN_TRY(grow(ctx, names));
    *slot_for(names, binding->name) = *binding;
    names->count++;
    return QN_OK;
}

qn_status qn_fail_unknown_member(qn_context *ctx, const qn_graph *graph, const char *kind,
                                 const qn_suggestion *suggestion)
{
    if (suggestion->offered == 0)
        qn_set_error(ctx, QN_ERROR_NOT_FOUND, "unknown %s '%s'; the graph names none", kind, suggestion->typed);
    else
        qn_set_error(ctx, QN_ERROR_NOT_FOUND, "unknown %s '%s'; the graph has: %s", kind, suggestion->typed,
                     suggestion->known);
    if (suggestion->best)
        qn_error_suggest(ctx, suggestion);
    return qn_error_in_file(ctx, graph->source.name);
}
