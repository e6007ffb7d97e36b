/* Dropping the edits that later ones in their layer overwrite, so that going over one spot again costs no memory.
 *
 * A layer is looked over each time that it has doubled, and rewritten only if that halves what applies. So the work is
 * a constant share of recording, and strokes that do not overlap are never run again.
 *
 * Edits from before and after the ground moved are known to be of one element only while both find it, and a ground may
 * have another topology by the time of the doubling. So some commits on a new ground look too: that has just run the
 * whole layer anyway. They are picked at random, so that no rhythm of the animation escapes them. */
#include "base/random.h"
#include "graph/layers/stack.h"

enum { LEAST_PRUNED_BYTES = 4096, NEW_GROUNDS_PER_LOOK = 8 };

/* All the edits of one element in one attribute or group, or of one resource. */
typedef struct target {
    int32_t edits_left;
    bool is_met;
    uint64_t marks[2]; /* as its first edit has them, for added elements */
    qn_vec3 from, to;  /* of its moves so far, as one */
} target;

typedef struct pruner {
    qn_context *ctx;
    qn_lineage *lineage;
    qn_map places; /* in `targets` */
    target *targets;
    int32_t *edits; /* the target of each, in order */
    int64_t edit_count, packed_count;
    int32_t skipped_count; /* of the targets that the ground lacks */
} pruner;

typedef struct edit_list {
    qn_change change;
    const char *header; /* the change's kind and field, as they are packed */
    size_t header_size;
    uint64_t field;
    int32_t count, width; /* in elements for each edit */
} edit_list;

static edit_list unpack_edits(qn_unpacker *in)
{
    edit_list list = {.header = in->at};
    list.change = qn_unpack_change(in);
    list.header_size = (size_t)((const char *)list.change.elements - 4 - list.header);
    list.field = qn_hash_bytes(list.header + 4, list.header_size - 4, 0); /* joining and leaving undo each other */
    list.width = list.change.kind == QN_CHANGE_RESOURCE ? 0 : list.change.def.domain == QN_EDGE ? 2 : 1;
    list.count = list.width ? list.change.count / list.width : 1;
    return list;
}

/* An element of the ground goes by the number that it finds, if any; others by how they are known. */
static uint64_t key_of(const edit_list *list, const int32_t *numbers, int32_t edit, bool *is_skipped)
{
    uint64_t key = list->field;
    for (int32_t i = edit * list->width; i < (edit + 1) * list->width; i++) {
        qn_element element = list->change.elements[i];
        element.mark = element.added ? 0 : element.mark; /* which changes as an added element is moved */
        *is_skipped |= numbers[i] < 0;
        key = element.added || numbers[i] < 0 ? qn_hash_bytes(&element, offsetof(qn_element, number), key)
                                              : qn_mix64(key + (uint64_t)numbers[i]);
    }
    return key | 1ULL << 63;
}

static qn_status count_edits(pruner *p, const edit_list *list)
{
    QN_SCRATCH_SCOPE(p->ctx);
    const qn_change *c = &list->change;
    int32_t *numbers;
    QN_TRY(qn_check_budget(p->ctx));
    QN_TRY(qn_find_elements(p->ctx, (qn_stage){.lineage = p->lineage}, qn_element_domain(c->def.domain), c->elements,
                            c->count, &numbers));
    QN_TRY(qn_map_reserve(p->ctx, &p->places, list->count));
    QN_RESERVE(p->ctx, p->targets, p->places.count + list->count);
    QN_RESERVE(p->ctx, p->edits, p->edit_count + list->count);
    for (int32_t i = 0; i < list->count; i++) {
        int32_t known = p->places.count;
        bool is_skipped = false;
        qn_map_entry *place = qn_map_put(&p->places, key_of(list, numbers, i, &is_skipped));
        if (p->places.count > known) {
            place->number = known;
            p->targets[known] = (target){0};
            p->skipped_count += is_skipped;
        }
        p->targets[place->number].edits_left++;
        p->edits[p->edit_count++] = (int32_t)place->number;
    }
    return QN_OK;
}

/* Makes an edit stand for the earlier ones of its target too, and tells whether it is the last. `moved_to` is null
 * unless it is a move. Those add up, without rounding if each starts where the one before ended. */
static bool absorb(target *t, qn_element ends[2], const void *moved_to)
{
    if (!t->is_met)
        *t = (target){t->edits_left, true, {ends[0].mark, ends[1].mark}, ends[0].position, ends[0].position};
    for (int32_t i = 0; i < 2; i++)
        ends[i].mark = ends[i].added ? t->marks[i] : ends[i].mark;
    if (moved_to) {
        if (!qn_vec3_equal(t->to, ends[0].position))
            t->from = qn_vec3_sub(ends[0].position, qn_vec3_sub(t->to, t->from));
        t->to = qn_vec3_at(moved_to);
        ends[0].position = t->from;
    }
    return --t->edits_left == 0;
}

/* Packs the edits that are the last of their targets. A change that had none stays, since it makes its field. */
static qn_status pack_last_edits(pruner *p, edit_list list, qn_packer *out)
{
    qn_change *c = &list.change;
    bool moves = c->kind == QN_CHANGE_VALUES && c->def.domain == QN_POINT && c->def.type == QN_FLOAT3 &&
                 strcmp(c->def.name, "P") == 0;
    QN_OWNED_PACKER elements = {.ctx = p->ctx};
    QN_OWNED_PACKER values = {.ctx = p->ctx};
    int32_t kept = 0;
    size_t value_bytes = 0; /* without the padding after a resource */
    for (int32_t i = 0; i < list.count; i++) {
        const char *value = c->values.at;
        if (c->kind == QN_CHANGE_VALUES)
            qn_unpack_element(&c->values, c->def.type);
        else
            c->values.at = c->values.end;
        qn_element ends[2] = {0};
        memcpy(ends, c->elements + (ptrdiff_t)i * list.width, (size_t)list.width * sizeof *ends);
        if (!absorb(&p->targets[p->edits[p->packed_count++]], ends, moves ? value : NULL))
            continue;
        qn_pack(&elements, ends, (size_t)list.width * sizeof *ends);
        qn_pack(&values, value, (size_t)(c->values.at - value));
        value_bytes += (size_t)(c->values.at - value);
        kept++;
    }
    QN_TRY(elements.status);
    QN_TRY(values.status);
    if (kept > 0 || list.count == 0) {
        qn_pack(out, list.header, list.header_size);
        qn_pack_list(out, elements.data, (size_t)kept * (size_t)list.width, sizeof(qn_element));
        qn_pack_list(out, values.data, value_bytes, 1);
    }
    return out->status;
}

/* Replaces *stroke by what is left of it, which may be null. */
static qn_status prune_stroke(pruner *p, qn_stroke **stroke)
{
    QN_OWNED_PACKER out = {.ctx = p->ctx};
    qn_pack_word(&out, QN_STROKE_PAINTS);
    for (qn_unpacker in = qn_stroke_body(p->ctx, *stroke); qn_unpack_more(&in);)
        QN_TRY(pack_last_edits(p, unpack_edits(&in), &out));
    QN_TRY(out.status);
    if (out.size == (size_t)(*stroke)->size && memcmp(out.data, (*stroke)->bytes, out.size) == 0)
        return QN_OK;
    qn_stroke *left = NULL;
    if (out.size > 4)
        QN_TRY(qn_stroke_create(p->ctx, out.data, out.size, &left));
    QN_REPLACE(*stroke, left);
    return QN_OK;
}

static qn_status prune_from(pruner *p, qn_strokes *strokes, int32_t first)
{
    for (int32_t i = first; i < strokes->count; i++)
        for (qn_unpacker in = qn_stroke_body(p->ctx, strokes->items[i]); qn_unpack_more(&in);) {
            edit_list list = unpack_edits(&in);
            QN_TRY(count_edits(p, &list));
        }
    if (p->edit_count - p->places.count < QN_MAX(p->places.count - p->skipped_count, 1))
        return QN_OK;
    int32_t kept = first;
    for (int32_t i = first; i < strokes->count; i++) {
        QN_TRY(prune_stroke(p, &strokes->items[i]));
        qn_stroke *left = QN_TAKE(strokes->items[i]);
        if (left)
            strokes->items[kept++] = left;
    }
    strokes->count = kept;
    return QN_OK;
}

uint64_t qn_strokes_size(const qn_strokes *strokes, int32_t first)
{
    uint64_t size = 0;
    for (int32_t i = first; i < strokes->count; i++)
        size += (uint64_t)strokes->items[i]->size;
    return size;
}

qn_status qn_prune_strokes(qn_context *ctx, qn_lineage *lineage, uint64_t commit, qn_strokes *strokes)
{
    bool is_picked = strokes->last_ground != lineage->ground->serial && qn_mix64(commit) % NEW_GROUNDS_PER_LOOK == 0;
    strokes->last_ground = lineage->ground->serial;
    int32_t first = strokes->count;
    while (first > 0 && !strokes->items[first - 1]->reshapes && !strokes->items[first - 1]->drops)
        first--;
    if (first >= strokes->count - 1) {
        strokes->pruned_size = 0;
        return QN_OK;
    }
    if (qn_strokes_size(strokes, first) < QN_MAX(is_picked ? 0 : 2 * strokes->pruned_size, LEAST_PRUNED_BYTES))
        return QN_OK;
    pruner p = {ctx, .lineage = lineage};
    qn_status status = prune_from(&p, strokes, first);
    qn_release(p.places.entries);
    qn_release(p.targets);
    qn_release(p.edits);
    QN_TRY(status);
    strokes->pruned_size = qn_strokes_size(strokes, first);
    return QN_OK;
}
