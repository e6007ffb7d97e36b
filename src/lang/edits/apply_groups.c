/* Setting groups. Each group's changes are sorted and merged into its runs, so a group costs its own size however many
 * there are. An edge group is treated as runs of edge numbers meanwhile. */
#include "base/sort.h"
#include "geo/adjacency.h"
#include "geo/edges.h"
#include "geo/members.h"
#include "lang/edits/apply.h"

typedef enum change { LEAVE, JOIN, FLIP, STAY } change;

/* A key is an element, then the change's place in the list, then the change. */
enum { CHANGE_BITS = 2, ELEMENT_SHIFT = 33 };

typedef struct changes {
    uint64_t *keys; /* a block */
    int32_t count;
    bool is_shuffled;
} changes;

typedef struct grouper {
    qn_applying *a;
    qn_name_places known;
    changes *lists; /* a block; per group */
    int32_t list_count;
    const qn_edge_list *edges;
} grouper;

static void clear_grouper(grouper *g)
{
    for (int32_t i = 0; i < g->list_count; i++)
        qn_release(g->lists[i].keys);
    qn_release(g->lists);
}

static qn_status match_lists_to_groups(grouper *g)
{
    QN_RESERVE(g->a->ctx, g->lists, g->a->geo->groups.count);
    while (g->list_count < g->a->geo->groups.count)
        g->lists[g->list_count++] = (changes){0};
    return QN_OK;
}

static change change_of(const qn_named_edit *named)
{
    bool is_member = *(const int32_t *)named->value != 0;
    switch (named->edit.mode) {
    case QN_SET:
        return is_member ? JOIN : LEAVE;
    case QN_TOGGLE:
        return FLIP;
    case QN_LEAST:
    case QN_MULTIPLY:
        return is_member ? STAY : LEAVE;
    default:
        return is_member ? JOIN : STAY;
    }
}

/* Leaves *place at -1 if there can be no such group. */
static qn_status create_group(grouper *g, const qn_named_edit *named, int32_t *place)
{
    qn_applying *a = g->a;
    const char *name = qn_edit_name(a->edits, named);
    if (!name[0]) {
        qn_warn(a->ctx, "an edit was ignored, since the name of its group is empty");
        return QN_OK;
    }
    QN_OWNED qn_column *members = NULL;
    QN_TRY(qn_members_create(a->ctx, 0, &members));
    *place = a->geo->groups.count;
    QN_TRY(qn_put_group(a->ctx, a->geo, named->edit.domain, name, members));
    return match_lists_to_groups(g);
}

static qn_status list_change(grouper *g, const qn_named_edit *named)
{
    qn_applying *a = g->a;
    const qn_edit *edit = &named->edit;
    int32_t place = qn_place_of_name(a, &g->known, &a->geo->groups, named);
    int32_t element = qn_edited_element(a, a->geo->topology, edit);
    if (place < 0)
        QN_TRY(create_group(g, named, &place));
    if (edit->domain == QN_EDGE && !g->edges)
        QN_TRY(qn_edges_of(a->ctx, a->geo, &g->edges));
    if (edit->domain == QN_EDGE && element >= 0)
        element = edit->point < 0 ? -1 : qn_edge_number(g->edges, element, edit->point);
    if (place < 0 || element < 0)
        return QN_OK;

    changes *list = &g->lists[place];
    if (list->count == INT32_MAX)
        return qn_fail(a->ctx, QN_ERROR_LIMIT, "the edits of one group are past the limit of %d", INT32_MAX);
    QN_RESERVE(a->ctx, list->keys, list->count + 1);
    uint64_t key = (uint64_t)element << ELEMENT_SHIFT | (uint64_t)list->count << CHANGE_BITS | change_of(named);
    list->is_shuffled |= list->count > 0 && key < list->keys[list->count - 1];
    list->keys[list->count++] = key;
    return QN_OK;
}

/* Copies the part of the old runs that lies in `span`, from *run on, and leaves that at the first to end after it. */
static void copy_runs(const qn_column *old, int32_t *run, qn_range span, qn_column *merged)
{
    for (const qn_range *runs = old->data; *run < old->count && runs[*run].begin < span.end; ++*run) {
        qn_range part = {QN_MAX(runs[*run].begin, span.begin), QN_MIN(runs[*run].end, span.end)};
        if (part.begin < part.end)
            qn_runs_append(merged, part);
        if (runs[*run].end > span.end)
            break;
    }
}

static void merge_changes(const qn_column *old, const uint64_t *keys, int32_t count, qn_column *merged)
{
    int32_t run = 0, done_to = 0;
    for (int32_t i = 0; i < count;) {
        int32_t element = (int32_t)(keys[i] >> ELEMENT_SHIFT);
        copy_runs(old, &run, (qn_range){done_to, element}, merged);
        bool is_member = run < old->count && qn_range_has(((const qn_range *)old->data)[run], element);
        for (; i < count && (int32_t)(keys[i] >> ELEMENT_SHIFT) == element; i++) {
            change next = (change)(keys[i] & ((1 << CHANGE_BITS) - 1));
            is_member = next == JOIN || (next == FLIP && !is_member) || (next == STAY && is_member);
        }
        if (is_member)
            qn_runs_append(merged, (qn_range){element, element + 1});
        done_to = element + 1;
    }
    copy_runs(old, &run, (qn_range){done_to, INT32_MAX}, merged);
}

static qn_status edges_to_runs(const grouper *g, qn_field *group)
{
    qn_column *runs;
    QN_TRY(qn_members_create(g->a->ctx, group->values->count, &runs));
    const qn_edge *edges = group->values->data;
    for (int32_t i = 0; i < group->values->count; i++) {
        int32_t number = qn_edge_number(g->edges, edges[i].a, edges[i].b);
        qn_runs_append(runs, (qn_range){number, number + 1});
    }
    QN_REPLACE(group->values, runs);
    return QN_OK;
}

static qn_status runs_to_edges(const grouper *g, qn_field *group)
{
    qn_column *edges;
    QN_TRY(qn_members_create(g->a->ctx, qn_runs_total(group->values), &edges));
    const qn_range *runs = group->values->data;
    for (const qn_range *run = runs; run < runs + group->values->count; run++)
        for (int32_t number = run->begin; number < run->end; number++)
            ((qn_edge *)edges->data)[edges->count++] = g->edges->edges[number];
    QN_REPLACE(group->values, edges);
    return QN_OK;
}

static qn_status change_group(const grouper *g, qn_field *group, const changes *list)
{
    qn_context *ctx = g->a->ctx;
    QN_SCRATCH_SCOPE(ctx);
    QN_TRY(qn_check_budget(ctx));
    uint64_t *keys = list->keys, *spare;
    if (list->is_shuffled) {
        QN_SCRATCH(ctx, spare, list->count);
        QN_TRY(qn_sort_many_keys(ctx, &keys, &spare, list->count));
    }
    if (group->domain == QN_EDGE)
        QN_TRY(edges_to_runs(g, group));

    QN_OWNED qn_column *merged = NULL;
    int64_t most_runs = QN_MIN((int64_t)group->values->count + list->count, QN_MAX_ELEMENTS);
    QN_TRY(qn_members_create(ctx, (int32_t)most_runs, &merged));
    merge_changes(group->values, keys, list->count, merged);
    qn_column *fitted;
    QN_TRY(qn_column_create(ctx, merged->count, merged->stride, &fitted));
    memcpy(fitted->data, merged->data, (size_t)merged->count * (size_t)merged->stride);
    QN_REPLACE(group->values, fitted);
    return group->domain == QN_EDGE ? runs_to_edges(g, group) : QN_OK;
}

qn_status qn_apply_groups(qn_applying *a)
{
    QN_SCRATCH_SCOPE(a->ctx);
    __attribute__((cleanup(clear_grouper))) grouper g = {.a = a};
    QN_TRY(qn_name_places_open(a, &g.known));
    QN_TRY(match_lists_to_groups(&g));
    qn_tape_reader reader = qn_read_edits(a);
    size_t done = 0;
    for (const qn_edit *edit; (edit = qn_tape_next(&reader));) {
        if (edit->kind == QN_EDIT_SET_GROUP)
            QN_TRY(list_change(&g, (const qn_named_edit *)edit));
        QN_TRY(qn_pace(a->ctx, &done, edit->size));
    }
    for (int32_t i = 0; i < g.list_count; i++)
        if (g.lists[i].count > 0)
            QN_TRY(change_group(&g, &a->geo->groups.fields[i], &g.lists[i]));
    return QN_OK;
}
