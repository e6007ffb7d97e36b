/* Applying a stroke's changes in place, and taking them back. Both cost the size of the stroke, and both go into the
 * columns' logs, so a baker follows them. */
#include "base/random.h"
#include "geo/edges.h"
#include "geo/members.h"
#include "graph/layers/stroke.h"

typedef struct painter {
    qn_context *ctx;
    qn_stage stage;
    qn_trace *trace;
    qn_map *originals;
    float weight;
    qn_change change;
    qn_journal_entry *entry;
    int32_t *numbers; /* of the change's elements */
} painter;

void qn_touch_numbers(qn_context *ctx, qn_column *column, const int32_t *numbers, int32_t count)
{
    for (int32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && numbers[end] == numbers[end - 1] + 1)
            end++;
        qn_column_touch(ctx, column, (qn_range){numbers[first], numbers[end - 1] + 1});
    }
}

void qn_blend_element(const qn_field *attrib, const float *below, const float *above, float weight, float *to)
{
    int32_t components = qn_type_components(attrib->type);
    if (memcmp(below, above, (size_t)components * sizeof *to) == 0) {
        memmove(to, above, (size_t)components * sizeof *to);
        return;
    }
    bool turns = attrib->meaning == QN_MEANING_QUATERNION;
    float agreement = 0, squared = 0;
    for (int32_t i = 0; turns && i < components; i++)
        agreement += below[i] * above[i];
    for (int32_t i = 0; i < components; i++) {
        bool is_sign = attrib->meaning == QN_MEANING_TANGENT && i == 3;
        to[i] = is_sign ? above[i] : below[i] * (agreement < 0 ? weight - 1 : 1 - weight) + above[i] * weight;
        squared += to[i] * to[i];
    }
    for (int32_t i = 0; (turns || attrib->meaning == QN_MEANING_NORMAL) && squared > 0 && i < components; i++)
        to[i] /= sqrtf(squared);
}

static qn_status skip(const painter *p, qn_edit_kind kind, qn_skip_reason reason, int32_t i)
{
    qn_skipped_edit edit = {p->change.def.name, kind, reason, .domain = p->change.def.domain};
    return qn_trace_skip(p->ctx, p->trace, edit, &p->change.elements[i]);
}

/* Adding the offset would round, so a point that is where it was goes exactly where it went. */
static qn_vec3 moved(qn_vec3 now, qn_vec3 from, qn_vec3 to, float weight)
{
    if (weight == 1 && qn_vec3_equal(now, from))
        return to;
    return qn_vec3_add(now, qn_vec3_scale(qn_vec3_sub(to, from), weight));
}

/* `overwritten` is in the journal, and so outlives the layer's run. */
static const float *original_of(const painter *p, const qn_field *attrib, int32_t number, char *overwritten)
{
    uint64_t birth = (uint64_t)qn_birth_of(p->stage.lineage, attrib->domain, number);
    qn_map_entry *entry = qn_map_put(p->originals, qn_mix64(qn_mix64(attrib->id + attrib->type) + birth) | 1ULL << 63);
    if (!entry->pointer)
        entry->pointer = overwritten;
    return entry->pointer;
}

static qn_status write_value(painter *p, qn_field *attrib, int32_t i, qn_value value)
{
    int32_t number = p->numbers[i];
    size_t stride = (size_t)attrib->values->stride;
    void *place = qn_column_at(attrib->values, number);
    char *overwritten = memcpy(p->entry->values + (size_t)p->entry->count * stride, place, stride);
    if (attrib == p->stage.geo->attribs.fields) {
        qn_vec3 to = moved(qn_vec3_at(place), p->change.elements[i].position, qn_vec3_at(value.data), p->weight);
        if (!qn_vec3_is_finite(to))
            return skip(p, QN_EDIT_MOVE, QN_SKIP_CONFLICT, i);
        memcpy(place, &to, sizeof to);
    } else if (p->weight < 1 && attrib->type & QN_FLOATS && !attrib->blobs) {
        qn_blend_element(attrib, original_of(p, attrib, number, overwritten), value.data, p->weight, place);
    } else {
        QN_TRY(qn_attrib_encode(p->ctx, attrib, &value, place));
    }
    p->entry->numbers[p->entry->count++] = number;
    return QN_OK;
}

static qn_status prepare_attrib(painter *p, qn_field **attrib)
{
    *attrib = qn_table_get(&p->stage.geo->attribs, p->entry->id);
    if (!*attrib) {
        QN_TRY(qn_add_attrib(p->ctx, p->stage.geo, &p->change.def, attrib));
        qn_attrib_fill_initial(p->ctx, *attrib);
    }
    QN_TRY(qn_column_own(p->ctx, &(*attrib)->values, 0));
    QN_NEW(p->ctx, p->entry->numbers, p->change.count);
    QN_TRY_ALLOC(p->entry->values, qn_alloc(p->ctx, (size_t)p->change.count, (size_t)(*attrib)->values->stride));
    return p->weight < 1 ? qn_map_reserve(p->ctx, p->originals, p->change.count) : QN_OK;
}

static qn_status change_values(painter *p)
{
    qn_field *attrib;
    QN_TRY(prepare_attrib(p, &attrib));
    qn_edit_kind kind = attrib == p->stage.geo->attribs.fields ? QN_EDIT_MOVE : QN_EDIT_VALUE;
    for (int32_t i = 0; i < p->change.count; i++) {
        qn_value value = qn_unpack_element(&p->change.values, p->change.def.type);
        if (p->numbers[i] < 0 || value.type != attrib->type)
            QN_TRY(skip(p, kind, p->numbers[i] < 0 ? (qn_skip_reason)~p->numbers[i] : QN_SKIP_CONFLICT, i));
        else
            QN_TRY(write_value(p, attrib, i, value));
    }
    qn_touch_numbers(p->ctx, attrib->values, p->entry->numbers, p->entry->count);
    return QN_OK;
}

static qn_status find_members(const painter *p, qn_column **members)
{
    const qn_edge_list *edges = NULL;
    uint64_t *keys;
    int32_t count = 0;
    QN_SCRATCH(p->ctx, keys, p->change.count);
    if (p->change.def.domain == QN_EDGE)
        QN_TRY(qn_edges_of(p->ctx, p->stage.geo, &edges));
    for (int32_t i = 0, width = edges ? 2 : 1; i < p->change.count; i += width) {
        int32_t a = p->numbers[i], b = p->numbers[i + width - 1], lowest = QN_MIN(a, b);
        if (lowest < 0 || (edges && qn_edge_number(edges, a, b) < 0))
            QN_TRY(skip(p, QN_EDIT_GROUP, lowest < 0 ? (qn_skip_reason)~lowest : QN_SKIP_MISSING, i));
        else
            keys[count++] = edges ? qn_edge_key(a, b) : (uint64_t)a;
    }
    return qn_members_from_keys(p->ctx, p->change.def.domain, keys, count, members);
}

static qn_status change_group(const painter *p, const qn_field *group)
{
    const qn_attrib_def *def = &p->change.def;
    const qn_column *old = group ? group->values : NULL;
    bool joins = p->change.kind == QN_CHANGE_JOIN;
    QN_OWNED qn_column *named = NULL;
    QN_OWNED qn_column *now = NULL;
    QN_OWNED qn_column *changed = NULL;
    QN_TRY(find_members(p, &named));
    QN_TRY(qn_members_combine(p->ctx, def->domain, old, named, joins, &now));
    QN_TRY(qn_members_combine(p->ctx, def->domain, joins ? now : old, joins ? old : now, false, &changed));
    QN_TRY(qn_column_create(p->ctx, changed->count, changed->stride, &p->entry->members)); /* with no room to spare */
    memcpy(p->entry->members->data, changed->data, (size_t)changed->count * (size_t)changed->stride);
    return qn_put_group(p->ctx, p->stage.geo, def->domain, def->name, now);
}

static qn_status apply_change(painter *p)
{
    QN_SCRATCH_SCOPE(p->ctx);
    const qn_change *c = &p->change;
    qn_table *table = qn_table_changed_by(p->stage.geo, c->kind);
    qn_attrib_id id = qn_attrib_id_of(c->def.domain, c->def.name);
    if (c->kind >= QN_CHANGE_DROP_ATTRIB) {
        qn_table_remove(table, id);
        return QN_OK;
    }
    const qn_field *field = qn_table_get(table, id);
    QN_RESERVE(p->ctx, p->trace->journal, p->trace->journal_count + 1);
    p->entry = &p->trace->journal[p->trace->journal_count++];
    *p->entry = (qn_journal_entry){c->kind, id, .made_field = !field};
    if (field && c->kind == QN_CHANGE_RESOURCE)
        p->entry->resource = qn_field_share(field);
    if (c->kind == QN_CHANGE_RESOURCE)
        return qn_put_resource(c, p->stage.geo);
    QN_TRY(qn_find_elements(p->ctx, p->stage, qn_element_domain(c->def.domain), c->elements, c->count, &p->numbers));
    return c->kind == QN_CHANGE_VALUES ? change_values(p) : change_group(p, field);
}

qn_status qn_apply_paint(qn_context *ctx, const qn_stroke *stroke, float weight, qn_map *originals, qn_stage stage,
                         qn_trace *trace)
{
    painter p = {ctx, stage, trace, originals, .weight = weight};
    for (qn_unpacker in = qn_stroke_body(ctx, stroke); qn_unpack_more(&in);) {
        QN_TRY(qn_check_budget(ctx));
        p.change = qn_unpack_change(&in);
        QN_TRY(in.bad ? qn_unpack_finish(&in, "a stroke") : apply_change(&p));
    }
    return QN_OK;
}

static qn_status revert_values(qn_context *ctx, const qn_journal_entry *entry, qn_column **values)
{
    QN_TRY(qn_column_own(ctx, values, 0));
    size_t stride = (size_t)(*values)->stride;
    for (int32_t i = entry->count - 1; i >= 0; i--)
        memcpy(qn_column_at(*values, entry->numbers[i]), entry->values + (size_t)i * stride, stride);
    qn_touch_numbers(ctx, *values, entry->numbers, entry->count);
    return QN_OK;
}

static qn_status revert_members(qn_context *ctx, const qn_journal_entry *entry, qn_field *group)
{
    qn_column *old;
    QN_TRY(qn_members_combine(ctx, group->domain, group->values, entry->members, entry->kind == QN_CHANGE_LEAVE, &old));
    QN_REPLACE(group->values, old);
    return QN_OK;
}

qn_status qn_revert_paint(qn_context *ctx, const qn_trace *trace, qn_snapshot *geo)
{
    for (int32_t at = trace->journal_count - 1; at >= 0; at--) {
        const qn_journal_entry *entry = &trace->journal[at];
        qn_table *table = qn_table_changed_by(geo, entry->kind);
        qn_field *field = qn_table_get(table, entry->id);
        if (entry->made_field)
            qn_table_remove(table, entry->id);
        else if (entry->kind == QN_CHANGE_RESOURCE)
            qn_table_put(table, &entry->resource);
        else
            QN_TRY(entry->members ? revert_members(ctx, entry, field) : revert_values(ctx, entry, &field->values));
    }
    return QN_OK;
}
