/* The hash of a snapshot. It sees values, not how they are stored: strings by their text, and every NaN as one. */
#include "base/parallel.h"
#include "base/random.h"
#include "geo/snapshot.h"

enum { WORDS_AT_ONCE = 1024, GRAIN = 64 * WORDS_AT_ONCE };

static uint64_t hash_words(const uint32_t *words, size_t count, bool floats, uint64_t hash)
{
    uint32_t canonical[WORDS_AT_ONCE];
    for (size_t at = 0; at < count; at += WORDS_AT_ONCE) {
        size_t size = QN_MIN(count - at, (size_t)WORDS_AT_ONCE);
        for (size_t i = 0; floats && i < size; i++)
            canonical[i] = (words[at + i] & 0x7fffffff) > 0x7f800000 ? 0x7fc00000 : words[at + i];
        hash = qn_hash_bytes(floats ? canonical : words + at, size * sizeof *words, hash);
    }
    return hash;
}

typedef struct hash_job {
    const uint32_t *words;
    size_t words_per_element;
    bool floats;
    const qn_blobs *blobs;
    _Atomic uint64_t sum; /* of the chunks' hashes, each seeded by its place, so their order of finishing is free */
} hash_job;

static void hash_chunk(void *user, qn_chunk chunk)
{
    hash_job *job = user;
    uint64_t hash = (uint64_t)chunk.index;
    for (int32_t i = chunk.begin; job->blobs && i < chunk.end; i++) {
        const void *data = qn_blob_data(job->blobs, (int32_t)job->words[i]);
        size_t size = qn_blob_size(job->blobs, (int32_t)job->words[i]);
        hash =
            job->floats ? hash_words(data, size / 4, true, qn_mix64(hash + size + 1)) : qn_hash_bytes(data, size, hash);
    }
    if (!job->blobs)
        hash = hash_words(job->words + (size_t)chunk.begin * job->words_per_element,
                          (size_t)(chunk.end - chunk.begin) * job->words_per_element, job->floats, hash);
    job->sum += hash;
}

/* Adds one part, under its own label, to the total. */
static qn_status add_part(qn_context *ctx, uint64_t label, hash_job *job, int32_t count, uint64_t *total)
{
    QN_TRY(qn_parallel_for(ctx, count, GRAIN, hash_chunk, job));
    *total += qn_mix64(qn_mix64(label) + job->sum);
    return QN_OK;
}

static qn_status add_table(qn_context *ctx, const qn_table *table, uint64_t *total)
{
    for (int32_t i = 0; i < table->count; i++) {
        const qn_field *f = &table->fields[i];
        hash_job job = {f->values->data, (size_t)f->values->stride / 4, (f->type & QN_FLOATS) != 0, f->blobs, 0};
        QN_TRY(add_part(ctx, f->id + f->type, &job, f->values->count, total));
    }
    return QN_OK;
}

qn_status qn_snapshot_hash(qn_context *ctx, const qn_snapshot *geo, uint64_t *hash)
{
    QN_TRY(qn_snapshot_expanded(ctx, geo, &geo));
    const qn_topology *t = geo->topology;
    uint64_t total = 0;
    for (int32_t prim = 0; t->open && prim < t->prim_count; prim++)
        if (t->open[prim])
            total = qn_mix64(total + (uint64_t)prim + 1);
    hash_job offsets = {.words = (const uint32_t *)t->offsets, .words_per_element = 1};
    hash_job points = {.words = (const uint32_t *)t->vertex_points, .words_per_element = 1};
    QN_TRY(add_part(ctx, 1, &offsets, t->prim_count + 1, &total));
    QN_TRY(add_part(ctx, 2, &points, t->vertex_count, &total));
    QN_TRY(add_table(ctx, &geo->attribs, &total));
    QN_TRY(add_table(ctx, &geo->groups, &total));
    *hash = total;
    return QN_OK;
}
