/* From a detail to a snapshot, and the remap between them. */
#include "geo/detail/detail.h"

#include "base/parallel.h"
#include "geo/members.h"

static void finalize_remap(void *block)
{
    qn_remap *remap = block;
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++) {
        qn_release(remap->generations[domain]);
        qn_release(remap->slots[domain]);
        qn_release(remap->numbers[domain]);
    }
}

/* One that pairs every slot with itself. */
static qn_status start_remap(const qn_detail *d, qn_remap **remap)
{
    qn_remap *made;
    QN_TRY_ALLOC(made, qn_alloc_object(d->ctx, sizeof *made, finalize_remap));
    made->first_generation = d->first_generation;
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++) {
        made->generations[domain] = qn_retain(d->slots[domain].generations);
        made->counts[domain] = d->slots[domain].alive;
        made->slot_counts[domain] = d->slots[domain].count;
    }
    *remap = made;
    return QN_OK;
}

static qn_handle remap_handle_at(const qn_remap *remap, qn_domain domain, int32_t slot)
{
    const qn_column *generations = remap->generations[domain];
    return qn_make_handle(domain, slot,
                          generations ? ((const uint32_t *)generations->data)[slot] : remap->first_generation);
}

qn_handle qn_remap_handle(const qn_remap *remap, qn_domain domain, int32_t index)
{
    if (domain > QN_PRIM || index < 0 || index >= remap->counts[domain])
        return 0;
    return remap_handle_at(remap, domain, remap->slots[domain] ? remap->slots[domain][index] : index);
}

int32_t qn_remap_index(const qn_remap *remap, qn_handle handle)
{
    qn_domain domain = qn_domain_in(handle);
    int32_t slot = qn_slot_in(handle);
    if (domain > QN_PRIM || slot >= remap->slot_counts[domain] || remap_handle_at(remap, domain, slot) != handle)
        return -1;
    return remap->numbers[domain] ? remap->numbers[domain][slot] : slot;
}

void qn_remap_release(qn_remap *remap)
{
    qn_release(remap);
}

typedef struct invert_job {
    const int32_t *slots;
    int32_t *numbers;
} invert_job;

static void invert_chunk(void *user, qn_chunk chunk)
{
    const invert_job job = *(invert_job *)user;
    for (int32_t number = chunk.begin; number < chunk.end; number++)
        job.numbers[job.slots[number]] = number;
}

qn_status qn_remap_invert(qn_context *ctx, qn_remap *remap, qn_domain domain)
{
    if (!remap->slots[domain] || remap->numbers[domain])
        return QN_OK;
    QN_OWNED int32_t *numbers = NULL;
    QN_NEW(ctx, numbers, remap->slot_counts[domain]);
    qn_parallel_fill(ctx, numbers, &(int32_t){-1}, sizeof *numbers, remap->slot_counts[domain]);
    QN_TRY(qn_parallel_for(ctx, remap->counts[domain], 4 * QN_GRAIN, invert_chunk,
                           &(invert_job){remap->slots[domain], numbers}));
    remap->numbers[domain] = QN_TAKE(numbers);
    return QN_OK;
}

static qn_status pack_points(const qn_detail *d, qn_remap *remap)
{
    const qn_slots *points = &d->slots[QN_POINT];
    if (points->alive == points->count)
        return QN_OK;
    uint8_t *alive;
    QN_SCRATCH(d->ctx, alive, points->count);
    const uint32_t *generations = points->generations->data;
    for (int32_t slot = 0, count = points->count; slot < count; slot++)
        alive[slot] = generations[slot] & 1;
    qn_packing packing;
    QN_TRY(qn_pack_mask(d->ctx, alive, points->count, &packing));
    remap->slots[QN_POINT] = packing.sources;
    remap->numbers[QN_POINT] = packing.numbers;
    return QN_OK;
}

typedef struct pack_job {
    const qn_detail *detail;
    int32_t *prim_starts, *vertex_starts; /* per chunk */
    qn_topology *topology;
    qn_remap *remap;
    atomic_bool any_open, any_vertex_moved;
} pack_job;

static void count_living(void *user, qn_chunk chunk)
{
    pack_job *job = user;
    const uint32_t *generations = job->detail->slots[QN_PRIM].generations->data;
    const qn_prim_links *links = job->detail->prims;
    int32_t prims = 0, vertices = 0, open = 0;
    for (int32_t slot = chunk.begin; slot < chunk.end; slot++) {
        int32_t alive = (int32_t)(generations[slot] & 1);
        prims += alive;
        vertices += links[slot].size & -alive;
        open |= links[slot].open & alive;
    }
    job->prim_starts[chunk.index] = prims;
    job->vertex_starts[chunk.index] = vertices;
    if (open)
        job->any_open = true;
}

static void list_ring(const qn_detail *d, qn_prim_links ring, int32_t *slots, int32_t *points)
{
    /* Most rings are short and consecutive, and constant sizes become single vector moves. */
    if (ring.consecutive && ring.size == 4) {
        memcpy(slots, (int32_t[4]){ring.first, ring.first + 1, ring.first + 2, ring.first + 3}, sizeof(int32_t[4]));
        memcpy(points, d->vertex_points + ring.first, sizeof(int32_t[4]));
        return;
    }
    for (int32_t i = 0, v = ring.first; i < ring.size; i++, v = ring.consecutive ? v + 1 : d->vertices[v].next) {
        slots[i] = v;
        points[i] = d->vertex_points[v];
    }
}

static void pack_living(void *user, qn_chunk chunk)
{
    pack_job *job = user;
    const qn_detail *d = job->detail;
    const qn_topology t = *job->topology;
    const uint32_t *generations = d->slots[QN_PRIM].generations->data;
    int32_t *prim_slots = job->remap->slots[QN_PRIM], *vertex_slots = job->remap->slots[QN_VERTEX];
    int32_t prim = job->prim_starts[chunk.index], vertex = job->vertex_starts[chunk.index];
    bool moved = false;
    for (int32_t slot = chunk.begin; slot < chunk.end; slot++) {
        if (!(generations[slot] & 1))
            continue;
        const qn_prim_links ring = d->prims[slot];
        list_ring(d, ring, vertex_slots + vertex, t.vertex_points + vertex);
        moved |= !ring.consecutive || ring.first != vertex;
        if (t.open)
            t.open[prim] = ring.open;
        prim_slots[prim] = slot;
        t.offsets[prim++] = vertex;
        vertex += ring.size;
    }
    const int32_t *point_numbers = job->remap->numbers[QN_POINT];
    for (int32_t v = job->vertex_starts[chunk.index]; point_numbers && v < vertex; v++)
        t.vertex_points[v] = point_numbers[t.vertex_points[v]];
    if (moved)
        job->any_vertex_moved = true;
}

static qn_status pack_topology(qn_detail *d)
{
    qn_context *ctx = d->ctx;
    QN_SCRATCH_SCOPE(ctx);
    QN_OWNED qn_remap *remap = NULL;
    QN_OWNED qn_topology *t = NULL;
    QN_TRY(start_remap(d, &remap));
    QN_TRY(qn_topology_create(ctx, remap->counts[QN_POINT], remap->counts[QN_VERTEX], remap->counts[QN_PRIM], &t));
    QN_TRY(pack_points(d, remap));

    int32_t slots = d->slots[QN_PRIM].count, chunks = qn_chunk_count(slots, QN_GRAIN);
    pack_job job = {.detail = d, .topology = t, .remap = remap};
    QN_SCRATCH(ctx, job.prim_starts, chunks + 1);
    QN_SCRATCH(ctx, job.vertex_starts, chunks + 1);
    QN_TRY(qn_parallel_for(ctx, slots, QN_GRAIN, count_living, &job));
    qn_prefix_sum(job.prim_starts, chunks);
    qn_prefix_sum(job.vertex_starts, chunks);
    if (job.any_open)
        QN_NEW(ctx, t->open, t->prim_count);
    QN_NEW(ctx, remap->slots[QN_PRIM], t->prim_count);
    QN_NEW(ctx, remap->slots[QN_VERTEX], t->vertex_count);
    QN_TRY(qn_parallel_for(ctx, slots, QN_GRAIN, pack_living, &job));

    if (t->prim_count == slots)
        qn_release_at(&remap->slots[QN_PRIM]);
    if (t->vertex_count == d->slots[QN_VERTEX].count && !job.any_vertex_moved)
        qn_release_at(&remap->slots[QN_VERTEX]);
    d->topology = QN_TAKE(t);
    d->remap = QN_TAKE(remap);
    return QN_OK;
}

static qn_status patch_packed(qn_detail *d, const qn_field *attrib, int32_t writes, qn_column **packed)
{
    QN_TRY(qn_remap_invert(d->ctx, d->remap, attrib->domain));
    QN_TRY(qn_column_own(d->ctx, packed, 0));
    const int32_t *numbers = d->remap->numbers[attrib->domain];
    for (int32_t age = 0; age < writes; age++) {
        qn_range slots = qn_column_write(attrib->values, age), run = {0};
        for (int32_t slot = slots.begin; slot < slots.end; slot++) {
            if (numbers[slot] < 0)
                continue;
            memcpy(qn_column_at(*packed, numbers[slot]), qn_column_at(attrib->values, slot),
                   (size_t)attrib->values->stride);
            if (numbers[slot] != run.end && run.begin < run.end)
                qn_column_touch(d->ctx, *packed, run);
            run = (qn_range){numbers[slot] == run.end ? run.begin : numbers[slot], numbers[slot] + 1};
        }
        if (run.begin < run.end)
            qn_column_touch(d->ctx, *packed, run);
    }
    return QN_OK;
}

static qn_status pack_attrib(qn_detail *d, const qn_field *attrib, qn_packed_attrib *packed)
{
    int32_t writes = packed->values ? qn_column_writes_since(attrib->values, packed->source_version) : -1;
    if (writes < 0) {
        qn_release_at(&packed->values);
        QN_TRY(qn_column_gather(d->ctx, attrib->values, d->remap->slots[attrib->domain],
                                d->remap->counts[attrib->domain], NULL, &packed->values));
    } else if (writes > 0) {
        QN_TRY(patch_packed(d, attrib, writes, &packed->values));
    }
    packed->source_version = attrib->values->version;
    return QN_OK;
}

static qn_status compile_attribs(qn_detail *d, qn_snapshot *geo)
{
    QN_TRY(qn_table_share(d->ctx, &d->attribs, &geo->attribs));
    for (int32_t i = 0; i < d->attribs.count; i++) {
        const qn_field *attrib = &d->attribs.fields[i];
        if (attrib->domain == QN_DETAIL || !d->remap->slots[attrib->domain])
            continue;
        if (!d->packed)
            QN_TRY_ALLOC(d->packed, qn_alloc_object(d->ctx, (size_t)d->attribs.count * sizeof *d->packed, NULL));
        QN_TRY(pack_attrib(d, attrib, &d->packed[i]));
        QN_REPLACE(geo->attribs.fields[i].values, qn_retain(d->packed[i].values));
    }
    return QN_OK;
}

qn_status qn_detail_compile(qn_detail *detail, qn_snapshot **geo, qn_remap **remap)
{
    detail->owns_generations = false;
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++)
        detail->slots[domain].room = 0;
    if (!detail->topology)
        QN_TRY(pack_topology(detail));
    if (!detail->remap)
        QN_TRY(start_remap(detail, &detail->remap));
    for (qn_domain domain = QN_POINT; remap && domain <= QN_PRIM; domain++)
        QN_TRY(qn_remap_invert(detail->ctx, detail->remap, domain));

    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_snapshot_over(detail->ctx, detail->topology, &made));
    QN_TRY(compile_attribs(detail, made));
    QN_TRY(qn_detail_compile_groups(detail, made));
    QN_TRY(qn_table_share(detail->ctx, &detail->resources, &made->resources));
    *geo = QN_TAKE(made);
    if (remap)
        *remap = qn_retain(detail->remap);
    return QN_OK;
}

void qn_detail_forget_packed(qn_detail *detail)
{
    for (int32_t i = 0; detail->packed && i < detail->attribs.count; i++)
        qn_release(detail->packed[i].values);
    qn_release_at(&detail->packed);
}

void qn_detail_forget_compile(qn_detail *detail)
{
    qn_detail_forget_packed(detail);
    qn_release_at(&detail->topology);
    qn_release_at(&detail->remap);
    for (int32_t i = 0; i < detail->groups.count; i++)
        qn_release_at(&detail->group_edits[i].compiled);
}
