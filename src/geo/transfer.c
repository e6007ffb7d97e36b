#include "geo/transfer.h"

#include "base/parallel.h"
#include "base/simd.h"
#include "base/sort.h"
#include "geo/members.h"

/* Origins, with what every field of the domain would otherwise work out again. */
typedef struct plan {
    qn_origins origins;
    int32_t count, source_count;
    const int32_t *heaviest; /* per element, its one or heaviest source, or -1; null for a range, or if all blends */
} plan;

QN_INLINE int32_t heaviest_entry(const qn_origins *origins, int32_t element)
{
    int32_t best = origins->offsets[element], end = origins->offsets[element + 1];
    if (best == end)
        return -1;
    if (best + 1 == end)
        return best;
    float most = origins->weights[best];
    for (int32_t k = best + 1; k < end; k++) {
        /* Which is heaviest cannot be predicted, so there is no branch on it. */
        best += (k - best) & -(int32_t)(origins->weights[k] > most);
        most = QN_MAX(origins->weights[k], most);
    }
    return best;
}

typedef struct blend_job {
    const qn_origins *origins;
    const qn_field *from;
    void *to;
} blend_job;

static void find_heaviest(void *user, qn_chunk chunk)
{
    const blend_job *job = user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        int32_t entry = heaviest_entry(job->origins, i);
        ((int32_t *)job->to)[i] = entry < 0 ? -1 : job->origins->sources[entry];
    }
}

static bool can_blend(const qn_field *attrib)
{
    return (attrib->type & QN_FLOATS) && !attrib->blobs;
}

static bool all_can_blend(const qn_snapshot *geo, qn_domain domain)
{
    for (const qn_field *attrib = geo->attribs.fields; attrib < geo->attribs.fields + geo->attribs.count; attrib++)
        if (attrib->domain == domain && !can_blend(attrib))
            return false;
    return !qn_table_has_domain(&geo->groups, domain);
}

/* Takes scratch in the caller's scope. Blending alone has no use for `heaviest`. */
static qn_status make_plan(qn_context *ctx, const qn_origins *origins, int32_t count, int32_t source_count,
                           bool only_blends, plan *made)
{
    *made = (plan){*origins, count, source_count, origins->offsets ? NULL : origins->sources};
    if (origins->sources && origins->offsets && !only_blends) {
        int32_t *heaviest;
        QN_SCRATCH(ctx, heaviest, count);
        QN_TRY(qn_parallel_for(ctx, count, QN_GRAIN, find_heaviest, &(blend_job){origins, NULL, heaviest}));
        made->heaviest = heaviest;
    }
    return QN_OK;
}

static bool keeps_all(const plan *p)
{
    return !p->origins.sources && p->origins.first == 0 && p->count == p->source_count;
}

QN_INLINE float dot(qn_f4 a, qn_f4 b, int32_t components)
{
    qn_f4 products = a * b;
    return products[0] + products[1] + products[2] + (components == 4 ? products[3] : 0);
}

/* Makes the first components a unit vector. If the sources cancelled, the heaviest one stands. */
QN_INLINE qn_f4 normalise(qn_f4 value, qn_f4 heaviest, int32_t components)
{
    float length = sqrtf(dot(value, value, components));
    return length > 1e-12F ? value / length : heaviest;
}

/* Blends up to four components, from `first` on. Lanes past the last read the next element, or the column's slack. */
QN_INLINE qn_f4 blend_lanes(const qn_origins *origins, const qn_field *from, int32_t element, int32_t first,
                            int32_t components)
{
    int32_t entry = heaviest_entry(origins, element);
    if (entry < 0)
        return qn_f4_load(from->initial.floats + first);
    qn_meaning meaning = from->meaning;
    qn_i4 used = (qn_i4){0, 1, 2, 3} < components;
    qn_f4 heaviest = qn_f4_load((const float *)qn_column_at(from->values, origins->sources[entry]) + first);
    heaviest = (qn_f4)((qn_i4)heaviest & used);

    /* Summing differences keeps a value that all sources share exact, so the bake does not split on rounding. */
    qn_f4 change = {0};
    for (int32_t k = origins->offsets[element]; k < origins->offsets[element + 1]; k++) {
        qn_f4 value =
            (qn_f4)((qn_i4)qn_f4_load((const float *)qn_column_at(from->values, origins->sources[k]) + first) & used);
        if (meaning == QN_MEANING_QUATERNION && dot(value, heaviest, 4) < 0)
            value = -value;
        change += (qn_f4)((qn_i4)((value - heaviest) * origins->weights[k]) & -(int32_t)(k != entry));
    }
    qn_i4 changed = (change != 0) & used;
    qn_f4 blend = qn_f4_select(changed, heaviest + change, heaviest);
    if ((meaning == QN_MEANING_NORMAL || meaning == QN_MEANING_TANGENT || meaning == QN_MEANING_QUATERNION) &&
        qn_i4_bits(changed))
        blend = normalise(blend, heaviest, meaning == QN_MEANING_QUATERNION ? 4 : 3);
    if (meaning == QN_MEANING_TANGENT)
        blend[3] = heaviest[3];
    return blend;
}

QN_INLINE void blend_components(const blend_job *job, qn_chunk chunk, int32_t first, int32_t components)
{
    const qn_origins origins = *job->origins;
    const qn_column values = *job->from->values, to = *(const qn_column *)job->to;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        bool is_copy = origins.offsets[i + 1] - origins.offsets[i] == 1;
        qn_f4 blend =
            is_copy ? qn_f4_load((const float *)qn_column_at(&values, origins.sources[origins.offsets[i]]) + first)
                    : blend_lanes(&origins, job->from, i, first, components);
        memcpy((float *)qn_column_at(&to, i) + first, &blend, (size_t)components * sizeof(float));
    }
}

static void blend_chunk(void *user, qn_chunk chunk)
{
    const blend_job *job = user;
    int32_t components = qn_type_components(job->from->type), first = 0;
    for (; first + 4 <= components; first += 4)
        blend_components(job, chunk, first, 4);
    if (components - first == 3)
        blend_components(job, chunk, first, 3);
    else if (components - first == 2)
        blend_components(job, chunk, first, 2);
    else if (components - first == 1)
        blend_components(job, chunk, first, 1);
}

static qn_status carry_values(qn_context *ctx, const plan *p, const qn_field *from, qn_column **to)
{
    const qn_column *values = from->values;
    if (keeps_all(p)) {
        *to = qn_retain(values);
        return QN_OK;
    }
    bool blends = p->origins.sources && p->origins.offsets && can_blend(from);
    if (p->heaviest && !blends)
        return qn_column_gather(ctx, values, p->heaviest, p->count, &from->initial, to);

    QN_OWNED qn_column *made = NULL;
    QN_TRY(qn_column_create(ctx, p->count, values->stride, &made));
    if (blends) {
        QN_TRY(qn_parallel_for(ctx, p->count, QN_GRAIN / 4, blend_chunk, &(blend_job){&p->origins, from, made}));
    } else {
        int32_t copied = QN_MIN(p->count, values->count - p->origins.first);
        size_t stride = (size_t)values->stride;
        qn_parallel_copy(ctx, made->data, qn_column_at(values, p->origins.first), (size_t)copied * stride);
        qn_parallel_fill(ctx, qn_column_at(made, copied), &from->initial, stride, p->count - copied);
    }
    *to = QN_TAKE(made);
    return QN_OK;
}

qn_status qn_transfer_attrib(qn_context *ctx, const qn_field *from, const qn_origins *origins, int32_t count,
                             qn_field *to)
{
    QN_SCRATCH_SCOPE(ctx);
    plan p;
    qn_column *values;
    QN_TRY(make_plan(ctx, origins, count, from->values->count, can_blend(from), &p));
    QN_TRY(carry_values(ctx, &p, from, &values));
    *to = qn_field_share(from);
    QN_REPLACE(to->values, values);
    return QN_OK;
}

static bool keeps_order(const plan *p)
{
    for (int32_t i = 0; p->heaviest && i < p->count; i++)
        if (p->heaviest[i] < (i > 0 ? p->heaviest[i - 1] : 0))
            return false;
    return true;
}

/* The first element whose source is `source` or later, where order is kept. */
static int32_t first_from(const plan *p, int32_t source)
{
    if (!p->heaviest)
        return QN_MIN(QN_MAX(source - p->origins.first, 0), p->count);
    return qn_lower_bound(p->heaviest, p->count, source);
}

static qn_status carry_runs_in_order(qn_context *ctx, const plan *p, const qn_column *from, qn_column **to)
{
    const qn_range *runs = from->data;
    QN_TRY(qn_members_create(ctx, QN_MIN(from->count, p->count), to));
    if (p->heaviest && p->count < from->count) { /* a small piece of a large geometry */
        for (int32_t i = 0; i < p->count; i++)
            if (qn_runs_contain(from, p->heaviest[i]))
                qn_runs_append(*to, (qn_range){i, i + 1});
        return QN_OK;
    }
    for (int32_t i = 0; i < from->count; i++)
        qn_runs_append(*to, (qn_range){first_from(p, runs[i].begin), first_from(p, runs[i].end)});
    return QN_OK;
}

/* The elements that came from each source, so that a group costs its own size however many there are. */
typedef struct heirs {
    int32_t *first; /* per source, or -1 */
    int32_t *next;  /* per element */
    uint64_t *keys;
} heirs;

static qn_status list_heirs(qn_context *ctx, const plan *p, heirs *h)
{
    QN_SCRATCH(ctx, h->first, p->source_count);
    QN_SCRATCH(ctx, h->next, p->count);
    QN_SCRATCH(ctx, h->keys, p->count);
    memset(h->first, -1, (size_t)p->source_count * sizeof *h->first);
    for (int32_t i = p->count - 1; i >= 0; i--) {
        if (p->heaviest[i] >= 0) {
            h->next[i] = h->first[p->heaviest[i]];
            h->first[p->heaviest[i]] = i;
        }
    }
    return QN_OK;
}

static qn_status carry_runs_to_heirs(qn_context *ctx, const heirs *h, const qn_field *group, qn_column **to)
{
    const qn_range *runs = group->values->data;
    int32_t count = 0;
    for (int32_t i = 0; i < group->values->count; i++)
        for (int32_t source = runs[i].begin; source < runs[i].end; source++)
            for (int32_t heir = h->first[source]; heir >= 0; heir = h->next[heir])
                h->keys[count++] = (uint64_t)heir;
    return qn_members_from_keys(ctx, group->domain, h->keys, count, to);
}

static qn_status carry_groups(qn_context *ctx, const plan *p, qn_domain domain, qn_table *groups)
{
    if (!qn_table_has_domain(groups, domain))
        return QN_OK;
    heirs h = {0};
    if (!keeps_order(p))
        QN_TRY(list_heirs(ctx, p, &h));
    for (qn_field *group = groups->fields; group < groups->fields + groups->count; group++) {
        if (group->domain != domain)
            continue;
        qn_column *members;
        QN_TRY(qn_check_budget(ctx));
        QN_TRY(h.keys ? carry_runs_to_heirs(ctx, &h, group, &members)
                      : carry_runs_in_order(ctx, p, group->values, &members));
        QN_REPLACE(group->values, members);
    }
    return QN_OK;
}

/* Replaces the fields of one domain, which `geo` still shares with its source. */
static qn_status carry_domain(qn_context *ctx, const qn_snapshot *source, const qn_origins *origins, qn_domain domain,
                              bool is_placed, qn_snapshot *geo)
{
    QN_SCRATCH_SCOPE(ctx);
    plan p;
    QN_TRY(make_plan(ctx, origins, qn_snapshot_count(geo, domain), qn_snapshot_count(source, domain),
                     all_can_blend(source, domain), &p));
    if (keeps_all(&p))
        return QN_OK;
    for (qn_field *attrib = geo->attribs.fields + is_placed; attrib < geo->attribs.fields + geo->attribs.count;
         attrib++) {
        if (attrib->domain != domain)
            continue;
        qn_column *values;
        QN_TRY(carry_values(ctx, &p, attrib, &values));
        QN_REPLACE(attrib->values, values);
    }
    return carry_groups(ctx, &p, domain, &geo->groups);
}

bool qn_transfer_needs(const qn_snapshot *source, qn_domain domain)
{
    return qn_table_has_domain(&source->attribs, domain) || qn_table_has_domain(&source->groups, domain) ||
           (domain == QN_VERTEX && qn_table_has_domain(&source->groups, QN_EDGE));
}

bool qn_transfer_placed_needs(const qn_snapshot *source, qn_domain domain)
{
    if (domain != QN_POINT)
        return qn_transfer_needs(source, domain);
    const qn_table others = {.fields = source->attribs.fields + 1, .count = source->attribs.count - 1};
    return qn_table_has_domain(&others, QN_POINT) || qn_table_has_domain(&source->groups, QN_POINT) ||
           qn_table_has_domain(&source->groups, QN_EDGE);
}

qn_status qn_transfer(qn_context *ctx, const qn_snapshot *source, const qn_topology *topology,
                      const qn_origins origins[3], qn_snapshot **geo)
{
    return qn_transfer_placed(ctx, source, topology, NULL, origins, geo);
}

qn_status qn_transfer_placed(qn_context *ctx, const qn_snapshot *source, const qn_topology *topology,
                             const qn_column *positions, const qn_origins origins[3], qn_snapshot **geo)
{
    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_snapshot_copy(ctx, source, &made));
    QN_REPLACE(made->topology, qn_retain(topology));
    if (positions)
        QN_REPLACE(made->attribs.fields[0].values, qn_retain(positions));
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++)
        if (positions ? qn_transfer_placed_needs(source, domain) : qn_transfer_needs(source, domain))
            QN_TRY(carry_domain(ctx, source, &origins[domain], domain, positions != NULL, made));
    if (qn_table_has_domain(&source->groups, QN_EDGE))
        QN_TRY(qn_transfer_edge_groups(ctx, source, origins, made));
    *geo = QN_TAKE(made);
    return QN_OK;
}

static qn_status carry_groups_to_points(qn_context *ctx, const plan *p, const qn_table *from, qn_domain domain,
                                        qn_snapshot *geo)
{
    __attribute__((cleanup(qn_table_clear))) qn_table groups = {0};
    QN_TRY(qn_table_share(ctx, from, &groups));
    QN_TRY(carry_groups(ctx, p, domain, &groups));
    for (int32_t i = 0; i < groups.count; i++)
        if (groups.fields[i].domain == domain)
            QN_TRY(qn_put_group(ctx, geo, QN_POINT, groups.fields[i].name, groups.fields[i].values));
    return QN_OK;
}

qn_status qn_transfer_to_points(qn_context *ctx, const qn_snapshot *source, qn_domain domain, const qn_origins *origins,
                                qn_snapshot *geo)
{
    if (!qn_transfer_needs(source, domain))
        return QN_OK;
    QN_SCRATCH_SCOPE(ctx);
    plan p;
    QN_TRY(make_plan(ctx, origins, geo->topology->point_count, qn_snapshot_count(source, domain),
                     all_can_blend(source, domain), &p));
    for (int32_t i = 0; i < source->attribs.count; i++) {
        const qn_field *from = &source->attribs.fields[i];
        if (from->domain != domain || strcmp(from->name, "P") == 0)
            continue;
        QN_OWNED_FIELD carried = qn_field_share(from);
        carried.domain = QN_POINT;
        carried.id = qn_attrib_id_of(QN_POINT, from->name);
        qn_release_at(&carried.values);
        QN_TRY(carry_values(ctx, &p, from, &carried.values));
        QN_TRY(qn_put_attrib(ctx, geo, &carried));
    }
    return carry_groups_to_points(ctx, &p, &source->groups, domain, geo);
}
