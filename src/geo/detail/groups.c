/* A detail's groups: what was thawed, with edits laid over it. */
#include "geo/detail/detail.h"

#include "base/random.h"
#include "geo/edges.h"
#include "geo/members.h"

typedef struct qn_group_edit edit;

static qn_domain handle_domain(const qn_field *group)
{
    return group->domain == QN_EDGE ? QN_POINT : group->domain;
}

static qn_group_edits *edits_of(const qn_detail *d, const qn_field *group)
{
    return &d->group_edits[group - d->groups.fields];
}

static edit edge_edit(qn_handle a, qn_handle b)
{
    return (edit){QN_MIN(a, b), QN_MAX(a, b), true};
}

static edit edit_for(const qn_field *group, const qn_handle *element)
{
    return group->domain == QN_EDGE ? edge_edit(element[0], element[1]) : (edit){element[0], 0, true};
}

/* The entry with those handles, or the empty one where they belong. */
static edit *probe(const qn_group_edits *edits, edit key)
{
    for (uint64_t at = qn_mix64(key.a + qn_mix64(key.b));; at++) {
        edit *entry = &edits->entries[at & (uint64_t)(edits->size - 1)];
        if (!entry->a || (entry->a == key.a && entry->b == key.b))
            return entry;
    }
}

static bool is_alive(const qn_detail *d, const qn_field *group, edit key)
{
    return qn_is_living(d, handle_domain(group), key.a) &&
           (group->domain != QN_EDGE || qn_is_living(d, QN_POINT, key.b));
}

static bool was_edited(const qn_group_edits *edits, edit key)
{
    return edits->count > 0 && probe(edits, key)->a;
}

static bool is_member(const qn_detail *d, const qn_field *group, edit key)
{
    if (!is_alive(d, group, key))
        return false;
    if (was_edited(edits_of(d, group), key))
        return probe(edits_of(d, group), key)->member;
    if (key.a >> 32 != d->first_generation || (key.b && key.b >> 32 != d->first_generation))
        return false;
    if (group->domain == QN_EDGE)
        return qn_find_edge(group->values->data, group->values->count, qn_slot_in(key.a), qn_slot_in(key.b)) >= 0;
    return qn_runs_contain(group->values, qn_slot_in(key.a));
}

static void record(qn_group_edits *edits, edit change)
{
    edit *entry = probe(edits, change);
    edits->count += !entry->a;
    *entry = change;
    qn_release_at(&edits->compiled);
}

/* Growing also drops the entries of removed elements. */
static qn_status reserve_edits(qn_detail *d, const qn_field *group, qn_group_edits *edits, int64_t extra)
{
    if (edits->count + extra <= edits->size / 2)
        return QN_OK;
    int64_t needed = extra;
    for (int32_t i = 0; i < edits->size; i++)
        needed += is_alive(d, group, edits->entries[i]);
    QN_TRY(qn_check_count(d->ctx, (double)needed, "group edits"));

    qn_group_edits grown = {.size = 16};
    while (grown.size < 3 * needed && grown.size < 2 * QN_MAX_ELEMENTS)
        grown.size *= 2;
    QN_NEW(d->ctx, grown.entries, grown.size);
    memset(grown.entries, 0, (size_t)grown.size * sizeof *grown.entries);
    for (int32_t i = 0; i < edits->size; i++)
        if (is_alive(d, group, edits->entries[i]))
            record(&grown, edits->entries[i]);
    grown.compiled = edits->compiled;
    qn_release(edits->entries);
    *edits = grown;
    return QN_OK;
}

static qn_status add_group(qn_detail *d, qn_domain domain, const char *name, int32_t edit_count)
{
    QN_OWNED_FIELD group = {0};
    qn_group_edits edits = {0};
    QN_TRY(qn_field_named(d->ctx, domain, name, &group));
    QN_TRY(qn_members_create(d->ctx, 0, &group.values));
    QN_TRY(qn_table_reserve(d->ctx, &d->groups, 1, QN_MAX_GROUPS, "groups"));
    QN_RESERVE(d->ctx, d->group_edits, d->groups.count + 1);
    QN_TRY(reserve_edits(d, &group, &edits, edit_count));
    d->group_edits[d->groups.count] = edits;
    qn_table_put(&d->groups, &group);
    return QN_OK;
}

qn_status qn_detail_set_group(qn_detail *detail, qn_domain domain, const char *name, const qn_handle *elements,
                              int32_t count, int32_t member)
{
    if (domain == QN_DETAIL || domain > QN_EDGE)
        return qn_fail(detail->ctx, QN_ERROR_ARGUMENT, "group '%s' must be of points, vertices, prims or edges", name);
    int64_t handles_each = domain == QN_EDGE ? 2 : 1;
    QN_TRY(qn_require_all_living(detail, domain == QN_EDGE ? QN_POINT : domain, elements, handles_each * count));
    if (!qn_table_find(&detail->groups, domain, name))
        QN_TRY(add_group(detail, domain, name, count));

    const qn_field *group = qn_table_find(&detail->groups, domain, name);
    QN_TRY(reserve_edits(detail, group, edits_of(detail, group), count));
    for (int32_t i = 0; i < count; i++) {
        edit change = edit_for(group, elements + handles_each * i);
        change.member = member != 0;
        record(edits_of(detail, group), change);
    }
    return QN_OK;
}

int32_t qn_detail_in_group(const qn_detail *detail, qn_domain domain, const char *name, const qn_handle *element)
{
    const qn_field *group = qn_table_find(&detail->groups, domain, name);
    return group && is_member(detail, group, edit_for(group, element));
}

static void clear_edits(qn_group_edits *edits)
{
    qn_release(edits->entries);
    qn_release(edits->compiled);
}

qn_status qn_detail_remove_group(qn_detail *detail, qn_domain domain, const char *name)
{
    const qn_field *group = qn_table_find(&detail->groups, domain, name);
    if (!group)
        return qn_fail(detail->ctx, QN_ERROR_NOT_FOUND, "there is no %s group '%s'", qn_domain_name(domain), name);
    qn_group_edits *edits = edits_of(detail, group);
    clear_edits(edits);
    qn_table_remove(&detail->groups, group->id);
    memmove(edits, edits + 1, (size_t)(detail->group_edits + detail->groups.count - edits) * sizeof *edits);
    return QN_OK;
}

void qn_detail_clear_groups(qn_detail *detail)
{
    for (int32_t i = 0; i < detail->groups.count; i++)
        clear_edits(&detail->group_edits[i]);
    qn_release_at(&detail->group_edits);
    qn_table_clear(&detail->groups);
}

qn_status qn_detail_split_edge(qn_detail *detail, qn_handle a, qn_handle b, const qn_handle *points, int32_t count)
{
    if (detail->groups.count == 0)
        return QN_OK;
    const qn_field *first = detail->groups.fields, *end = first + detail->groups.count;
    for (const qn_field *group = first; group < end; group++)
        if (group->domain == QN_EDGE && is_member(detail, group, edge_edit(a, b)))
            QN_TRY(reserve_edits(detail, group, edits_of(detail, group), (int64_t)count + 1));
    for (const qn_field *group = first; group < end; group++)
        if (group->domain == QN_EDGE && is_member(detail, group, edge_edit(a, b)))
            for (int32_t i = 0; i <= count; i++)
                record(edits_of(detail, group), edge_edit(i == 0 ? a : points[i - 1], i == count ? b : points[i]));
    return QN_OK;
}

typedef struct collector {
    const qn_detail *detail;
    const qn_field *group;
    const qn_edge_list *edges; /* of the compiled geometry, for an edge group */
    uint64_t *keys;
    int32_t count;
} collector;

static void collect(collector *c, edit member)
{
    if (!is_alive(c->detail, c->group, member))
        return;
    int32_t a = qn_remap_index(c->detail->remap, member.a), b = qn_remap_index(c->detail->remap, member.b);
    if (!c->edges)
        c->keys[c->count++] = (uint64_t)a;
    else if (qn_edge_number(c->edges, a, b) >= 0)
        c->keys[c->count++] = qn_edge_key(a, b);
}

static void collect_thawed(collector *c, int32_t a, int32_t b)
{
    uint32_t generation = c->detail->first_generation;
    edit member = {qn_make_handle(handle_domain(c->group), a, generation),
                   b < 0 ? 0 : qn_make_handle(QN_POINT, b, generation), true};
    if (!was_edited(edits_of(c->detail, c->group), member))
        collect(c, member);
}

static qn_status compile_group(qn_detail *d, const qn_snapshot *geo, const qn_field *group)
{
    QN_SCRATCH_SCOPE(d->ctx);
    qn_group_edits *edits = edits_of(d, group);
    bool of_edges = group->domain == QN_EDGE;
    collector c = {.detail = d, .group = group};
    QN_TRY(qn_check_budget(d->ctx));
    QN_TRY(qn_remap_invert(d->ctx, d->remap, handle_domain(group)));
    if (of_edges)
        QN_TRY(qn_edges_of(d->ctx, geo, &c.edges));
    QN_SCRATCH(d->ctx, c.keys,
               (size_t)edits->count + (size_t)(of_edges ? group->values->count : qn_runs_total(group->values)));

    const qn_edge *edges = group->values->data;
    const qn_range *runs = group->values->data;
    for (int32_t i = 0; i < group->values->count; i++) {
        if (of_edges)
            collect_thawed(&c, edges[i].a, edges[i].b);
        else
            for (int32_t slot = runs[i].begin; slot < runs[i].end; slot++)
                collect_thawed(&c, slot, -1);
    }
    for (int32_t i = 0; i < edits->size; i++)
        if (edits->entries[i].member)
            collect(&c, edits->entries[i]);
    return qn_members_from_keys(d->ctx, group->domain, c.keys, c.count, &edits->compiled);
}

qn_status qn_detail_compile_groups(qn_detail *detail, qn_snapshot *geo)
{
    QN_TRY(qn_table_share(detail->ctx, &detail->groups, &geo->groups));
    for (int32_t i = 0; i < detail->groups.count; i++) {
        if (!detail->group_edits[i].compiled)
            QN_TRY(compile_group(detail, geo, &detail->groups.fields[i]));
        QN_REPLACE(geo->groups.fields[i].values, qn_retain(detail->group_edits[i].compiled));
    }
    return QN_OK;
}
