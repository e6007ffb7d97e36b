#include "graph/layers/identity.h"
#include "base/union_find.h"

#include "base/random.h"
#include "quoin/layers.h"

enum { MISSING = ~QN_SKIP_MISSING, AMBIGUOUS = ~QN_SKIP_AMBIGUOUS, BETWEEN_CHECKS = 1 << 14 };

static void finalize_ground(void *block)
{
    qn_ground *ground = block;
    qn_release(ground->given);
    qn_release(ground->pieces);
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++) {
        qn_release(ground->indexes[domain][0].entries);
        qn_release(ground->indexes[domain][1].entries);
    }
}

static void finalize_lineage(void *block)
{
    qn_lineage *lineage = block;
    qn_release(lineage->ground);
    qn_release(lineage->origins);
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++) {
        qn_release(lineage->births[domain]);
        qn_release(lineage->numbers[domain]);
    }
}

/* With the origins of `from`, which may be null, and room for one more. */
static qn_status new_lineage(qn_context *ctx, const qn_lineage *from, qn_lineage **lineage)
{
    QN_TRY_ALLOC(*lineage, qn_alloc_object(ctx, sizeof **lineage, finalize_lineage));
    qn_lineage *made = *lineage;
    made->origin_count = from ? from->origin_count : 0;
    QN_NEW(ctx, made->origins, made->origin_count + 1);
    if (from)
        memcpy(made->origins, from->origins, (size_t)from->origin_count * sizeof *from->origins);
    return QN_OK;
}

qn_status qn_lineage_start(qn_context *ctx, const qn_snapshot *geo, const qn_lineage *below, qn_lineage **lineage)
{
    QN_OWNED qn_lineage *made = NULL;
    QN_TRY(new_lineage(ctx, below, &made));
    made->buried = made->origin_count;
    QN_TRY_ALLOC(made->ground, qn_alloc_object(ctx, sizeof *made->ground, finalize_ground));
    made->ground->given = qn_retain(geo);
    made->ground->serial = qn_fresh_version(ctx);
    *lineage = QN_TAKE(made);
    return QN_OK;
}

uint64_t qn_topology_hash(const qn_topology *t)
{
    uint64_t hash = qn_mix64((uint64_t)t->point_count + 1);
    hash = qn_hash_bytes(t->offsets, ((size_t)t->prim_count + 1) * sizeof *t->offsets, hash);
    hash = qn_hash_bytes(t->vertex_points, (size_t)t->vertex_count * sizeof *t->vertex_points, hash);
    for (int32_t prim = 0; t->open && prim < t->prim_count; prim++)
        if (t->open[prim])
            hash = qn_mix64(hash + (uint64_t)prim + 1);
    return hash;
}

static qn_status prepare_ground(qn_context *ctx, qn_ground *ground)
{
    if (!ground->geo)
        QN_TRY(qn_snapshot_expanded(ctx, ground->given, &ground->geo));
    if (!ground->hash)
        ground->hash = qn_topology_hash(ground->geo->topology);
    return QN_OK;
}

static qn_status descend(qn_context *ctx, const qn_lineage *from, qn_domain domain, qn_descent descent,
                         qn_lineage *made)
{
    int32_t born = from->origin_count > from->buried ? from->origins[from->origin_count - 1].births[domain].end
                                                     : qn_snapshot_count(from->ground->geo, domain);
    QN_TRY(qn_check_count(ctx, (double)born + descent.added, "elements, removed ones included,"));
    made->origins[from->origin_count].births[domain] = (qn_range){born, born + descent.added};
    QN_NEW(ctx, made->births[domain], descent.count);
    QN_NEW(ctx, made->numbers[domain], born + descent.added);
    memset(made->numbers[domain], -1, (size_t)(born + descent.added) * sizeof(int32_t));
    for (int32_t number = 0; number < descent.count; number++) {
        int32_t source = descent.sources[number];
        int32_t birth = source < 0 ? born + ~source : qn_birth_of(from, domain, source);
        made->births[domain][number] = birth;
        made->numbers[domain][birth] = number;
    }
    return QN_OK;
}

qn_status qn_lineage_extend(qn_context *ctx, const qn_lineage *from, uint64_t stroke, const qn_descent descents[3],
                            qn_lineage **lineage)
{
    QN_TRY(prepare_ground(ctx, from->ground));
    QN_OWNED qn_lineage *made = NULL;
    QN_TRY(new_lineage(ctx, from, &made));
    made->ground = qn_retain(from->ground);
    made->buried = from->buried;
    made->origins[made->origin_count++].stroke = stroke;
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++)
        QN_TRY(descend(ctx, from, domain, descents[domain], made));
    *lineage = QN_TAKE(made);
    return QN_OK;
}

/* Makes the marks or the tags of one domain. It remembers a primitive, whose vertices mostly come in a row. */
typedef struct marker {
    const qn_snapshot *geo;
    const int32_t *point_ids, *prim_ids;
    qn_domain domain;
    bool blank; /* there are no ids to make tags from */
    qn_range ring;
    int32_t prim;
    uint64_t prim_mark;
} marker;

static const int32_t *ids_of(const qn_snapshot *geo, qn_domain domain)
{
    const qn_field *ids = qn_table_find(&geo->attribs, domain, "id");
    return ids && ids->type == QN_INT ? ids->values->data : NULL;
}

static marker tagger_of(const qn_snapshot *geo, qn_domain domain)
{
    marker m = {.geo = geo, .point_ids = ids_of(geo, QN_POINT), .prim_ids = ids_of(geo, QN_PRIM), .domain = domain};
    m.blank = !m.point_ids && !(domain == QN_PRIM && m.prim_ids);
    return m;
}

static uint64_t point_mark(const marker *m, int32_t point)
{
    if (m->point_ids)
        return qn_mix64((uint64_t)(uint32_t)m->point_ids[point] + 1);
    uint32_t bits[3];
    memcpy(bits, &qn_positions(m->geo)[point], sizeof bits);
    uint64_t mark = 0;
    for (int32_t axis = 0; axis < 3; axis++)
        mark = qn_mix64(mark + (bits[axis] << 1 ? bits[axis] : 0) + 1); /* the two zeros are one place */
    return mark;
}

static uint64_t corner_mark(const marker *m, int32_t prim, int32_t vertex)
{
    const qn_topology *t = m->geo->topology;
    int32_t next = qn_next_vertex(t, prim, vertex);
    return qn_mix64(qn_mix64(point_mark(m, t->vertex_points[vertex])) +
                    (next < 0 ? 0 : point_mark(m, t->vertex_points[next])));
}

/* A sum of directed edges: a face may start at any corner, but its back is another face. */
static uint64_t prim_mark(const marker *m, int32_t prim)
{
    if (m->prim_ids)
        return qn_mix64((uint64_t)(uint32_t)m->prim_ids[prim] + 1);
    qn_range ring = qn_prim_vertices(m->geo->topology, prim);
    uint64_t mark = 0;
    for (int32_t vertex = ring.begin; vertex < ring.end; vertex++)
        mark += corner_mark(m, prim, vertex);
    return qn_mix64(mark);
}

static uint64_t mark_of(marker *m, int32_t number)
{
    if (m->blank)
        return 0;
    if (m->domain != QN_VERTEX)
        return (m->domain == QN_POINT ? point_mark(m, number) : prim_mark(m, number)) | 1ULL << 63;
    if (number < m->ring.begin || number >= m->ring.end) {
        m->prim = qn_topology_prim_of(m->geo->topology, number);
        m->ring = qn_prim_vertices(m->geo->topology, m->prim);
        m->prim_mark = prim_mark(m, m->prim);
    }
    return qn_mix64(m->prim_mark + corner_mark(m, m->prim, number)) | 1ULL << 63;
}

/* -1 for a primitive with no corners. */
static int32_t first_point(const qn_topology *t, qn_domain domain, int32_t number)
{
    if (domain != QN_PRIM)
        return domain == QN_POINT ? number : t->vertex_points[number];
    return t->offsets[number] < t->offsets[number + 1] ? t->vertex_points[t->offsets[number]] : -1;
}

static const qn_origin *origin_of_birth(const qn_lineage *lineage, qn_domain domain, int32_t birth)
{
    const qn_origin *origin = &lineage->origins[lineage->origin_count - 1];
    while (birth < origin->births[domain].begin)
        origin--;
    return origin;
}

qn_status qn_describe_elements(qn_context *ctx, qn_stage stage, qn_domain domain, const int32_t *numbers, int32_t count,
                               qn_element **elements)
{
    QN_SCRATCH_ZEROS(ctx, *elements, count);
    if (domain == QN_DETAIL || count == 0)
        return QN_OK;
    qn_ground *ground = stage.lineage->ground;
    QN_TRY(prepare_ground(ctx, ground));
    marker marks = {.geo = ground->geo, .domain = domain}, tags = tagger_of(ground->geo, domain);
    marker marks_of_added = {.geo = stage.geo, .domain = domain};
    for (int32_t i = 0; i < count; i++) {
        int32_t birth = qn_birth_of(stage.lineage, domain, numbers[i]);
        qn_element *e = &(*elements)[i];
        if (birth < qn_snapshot_count(ground->geo, domain)) {
            *e = (qn_element){ground->hash, mark_of(&marks, birth), mark_of(&tags, birth), .index = birth};
        } else {
            const qn_origin *origin = origin_of_birth(stage.lineage, domain, birth);
            *e = (qn_element){origin->stroke, mark_of(&marks_of_added, numbers[i]),
                              .index = birth - origin->births[domain].begin, .added = 1};
        }
        e->number = numbers[i];
        int32_t point = first_point(stage.geo->topology, domain, numbers[i]);
        e->position = point < 0 ? (qn_vec3){0} : qn_positions(stage.geo)[point];
    }
    return QN_OK;
}

typedef struct finder {
    qn_context *ctx;
    const qn_lineage *lineage;
    qn_domain domain;
    marker marks, tags;
    int32_t last_origin;
    bool searched;
} finder;

static qn_status build_index(qn_context *ctx, marker m, qn_map *index)
{
    int32_t count = qn_snapshot_count(m.geo, m.domain);
    QN_TRY(qn_map_reserve(ctx, index, count + 1));
    for (int32_t number = 0; number < count; number++) {
        qn_status status = number % BETWEEN_CHECKS == 0 ? qn_check_budget(ctx) : QN_OK;
        if (status != QN_OK) {
            qn_release(index->entries);
            *index = (qn_map){0};
            return status;
        }
        int32_t before = index->count;
        qn_map_entry *entry = qn_map_put(index, mark_of(&m, number));
        entry->number = index->count > before ? number : AMBIGUOUS;
    }
    return QN_OK;
}

static qn_status search_ground(finder *f, bool by_tag, uint64_t key, int32_t *birth)
{
    qn_ground *ground = f->lineage->ground;
    qn_map *index = &ground->indexes[f->domain][by_tag];
    if (!index->entries)
        QN_TRY(build_index(f->ctx, by_tag ? f->tags : f->marks, index));
    const qn_map_entry *entry = key ? qn_map_find(index, key) : NULL;
    *birth = entry ? (int32_t)entry->number : MISSING;
    f->searched = true;
    return QN_OK;
}

static qn_status find_added(finder *f, const qn_element *e, int32_t *birth)
{
    const qn_lineage *lineage = f->lineage;
    *birth = MISSING;
    for (int32_t tried = 0; tried < lineage->origin_count; tried++) {
        int32_t at = (f->last_origin + tried) % lineage->origin_count;
        if (lineage->origins[at].stroke != e->origin)
            continue;
        f->last_origin = at;
        if (at < lineage->buried)
            return search_ground(f, false, e->mark, birth);
        qn_range births = lineage->origins[at].births[f->domain];
        if (e->index >= 0 && e->index < births.end - births.begin)
            *birth = births.begin + e->index;
        break;
    }
    return QN_OK;
}

static qn_status join_pieces(qn_context *ctx, qn_ground *ground)
{
    const qn_topology *t = ground->geo->topology;
    QN_NEW(ctx, ground->pieces, t->point_count);
    int32_t *pieces = memset(ground->pieces, -1, (size_t)t->point_count * sizeof *pieces);
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        for (int32_t vertex = t->offsets[prim] + 1; vertex < t->offsets[prim + 1]; vertex++) {
            int32_t a = t->vertex_points[vertex - 1], b = t->vertex_points[vertex];
            a = pieces[a] < 0 ? a : qn_root_of(pieces, a);
            b = pieces[b] < 0 ? b : qn_root_of(pieces, b);
            pieces[a] = pieces[b] = QN_MIN(a, b);
        }
    }
    return QN_OK;
}

/* -1 if no edge holds the element to anything. */
static int32_t piece_of(const finder *f, int32_t number)
{
    const qn_ground *ground = f->lineage->ground;
    int32_t point = first_point(ground->geo->topology, f->domain, number);
    return point < 0 || ground->pieces[point] < 0 ? -1 : qn_root_of(ground->pieces, point);
}

/* The topology is as it was, but the element with that number lies elsewhere: it has moved, or numbers have changed
 * hands. If its place is taken by another piece, equal pieces were reordered. If by its own, nothing tells which. */
static qn_status find_displaced(finder *f, const qn_element *e, int32_t *birth)
{
    QN_TRY(search_ground(f, false, e->mark, birth));
    if (!f->lineage->ground->pieces)
        QN_TRY(join_pieces(f->ctx, f->lineage->ground));
    int32_t piece = piece_of(f, e->index);
    if (piece >= 0 && *birth == MISSING)
        *birth = e->index;
    else if (piece >= 0 && *birth >= 0 && piece_of(f, *birth) == piece)
        *birth = AMBIGUOUS;
    return QN_OK;
}

static qn_status find_birth(finder *f, const qn_element *e, int32_t *birth)
{
    if (e->added)
        return find_added(f, e, birth);
    const qn_ground *ground = f->lineage->ground;
    bool by_tag = e->tag && !f->tags.blank;
    bool number_holds =
        e->origin == ground->hash && e->index >= 0 && e->index < qn_snapshot_count(ground->geo, f->domain);
    if (!number_holds || (by_tag && mark_of(&f->tags, e->index) != e->tag))
        return search_ground(f, by_tag, by_tag ? e->tag : e->mark, birth);
    *birth = e->index;
    if (mark_of(&f->marks, e->index) == e->mark)
        return QN_OK;
    if (by_tag)
        QN_TRY(search_ground(f, true, e->tag, birth));
    return by_tag && *birth != AMBIGUOUS ? QN_OK : find_displaced(f, e, birth); /* a shared id settles nothing */
}

/* Elements that were different, and now come to the same one, cannot both be right. */
static qn_status refuse_collisions(qn_context *ctx, const qn_element *elements, int32_t count, int32_t *numbers)
{
    qn_map claims = {0};
    QN_TRY(qn_map_reserve(ctx, &claims, count));
    for (int32_t i = 0; i < count; i++) {
        qn_map_entry *claim = qn_map_put(&claims, qn_mix64((uint64_t)numbers[i]) | 1ULL << 63);
        int64_t claimant = (int64_t)(uint32_t)elements[i].number + 1;
        claim->number = claim->number == 0 || claim->number == claimant ? claimant : -1;
    }
    for (int32_t i = 0; i < count; i++)
        if (numbers[i] >= 0 && qn_map_find(&claims, qn_mix64((uint64_t)numbers[i]) | 1ULL << 63)->number < 0)
            numbers[i] = AMBIGUOUS;
    qn_release(claims.entries);
    return QN_OK;
}

qn_status qn_find_elements(qn_context *ctx, qn_stage stage, qn_domain domain, const qn_element *elements, int32_t count,
                           int32_t **numbers)
{
    QN_SCRATCH_ZEROS(ctx, *numbers, count);
    if (domain == QN_DETAIL || count == 0)
        return QN_OK;
    QN_TRY(prepare_ground(ctx, stage.lineage->ground));
    const qn_snapshot *ground = stage.lineage->ground->geo;
    finder f = {ctx, stage.lineage, domain, {.geo = ground, .domain = domain}, .tags = tagger_of(ground, domain)};
    const int32_t *numbers_of_births = stage.lineage->numbers[domain];
    for (int32_t i = 0; i < count; i++) {
        int32_t birth;
        QN_TRY(find_birth(&f, &elements[i], &birth));
        _Static_assert(MISSING == -1, "which is what a removed element's number is");
        (*numbers)[i] = birth >= 0 && numbers_of_births ? numbers_of_births[birth] : birth;
    }
    return f.searched ? refuse_collisions(ctx, elements, count, *numbers) : QN_OK;
}
