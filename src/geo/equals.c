#include "geo/equals.h"

#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "geo/scattered.h"

typedef struct equals_job {
    qn_compared by;
    qn_adjacency adjacency;
    uint64_t *keys, *spare; /* a hash, and then an element */
    int32_t *firsts;
} equals_job;

/* The two zeros get the same, and a NaN equals itself. */
static inline int32_t bits_at(const qn_column *column, int32_t element, int32_t component)
{
    return qn_float_order(((const float *)qn_column_at(column, element))[component]);
}

static uint64_t key_of(const qn_compared *by, int32_t element)
{
    uint64_t hash = 0;
    for (int32_t c = 0; c < QN_MOST_COMPARED && by->columns[c]; c++)
        for (int32_t i = 0; i < by->columns[c]->stride / 4; i++)
            hash = (hash ^ hash >> 29 ^ (uint32_t)bits_at(by->columns[c], element, i)) * 0x9e3779b97f4a7c15U;
    return qn_pack_key((int32_t)qn_mix64(hash), element);
}

static bool are_equal(const qn_compared *by, int32_t a, int32_t b)
{
    for (int32_t c = 0; c < QN_MOST_COMPARED && by->columns[c]; c++)
        for (int32_t i = 0; i < by->columns[c]->stride / 4; i++)
            if (bits_at(by->columns[c], a, i) != bits_at(by->columns[c], b, i))
                return false;
    return true;
}

/* Overwrites the sorted keys, to list at the start of each run of one hash the distinct elements met in it. */
static void match_sorted(const equals_job *job, uint64_t *keys, int32_t count)
{
    for (int32_t i = 0, run = 0, distinct = 0; i < count; i++) {
        if (keys[i] >> 32 != keys[run] >> 32)
            run = distinct = i;
        int32_t element = (int32_t)keys[i], match = run;
        while (match < distinct && !are_equal(&job->by, (int32_t)keys[match], element))
            match++;
        if (match == distinct)
            keys[distinct++] = keys[i];
        job->firsts[element] = (int32_t)keys[match];
    }
}

static void hash_points(void *user, qn_chunk chunk)
{
    const equals_job *job = user;
    for (int32_t point = chunk.begin; point < chunk.end; point++)
        job->keys[point] = key_of(&job->by, point);
}

qn_status qn_first_equal_points(qn_context *ctx, const qn_snapshot *geo, int32_t *firsts)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t count = geo->topology->point_count;
    equals_job job = {.by = {{qn_position_column(geo)}}};
    job.firsts = firsts;
    QN_SCRATCH(ctx, job.keys, count);
    QN_SCRATCH(ctx, job.spare, count);
    QN_TRY(qn_parallel_for(ctx, count, QN_GRAIN, hash_points, &job));
    QN_TRY(qn_sort_many_keys(ctx, &job.keys, &job.spare, count));
    match_sorted(&job, job.keys, count);
    return QN_OK;
}

static void match_at_points(void *user, qn_chunk chunk)
{
    const equals_job *job = user;
    bool is_scattered = qn_has_scattered_uses(&job->adjacency, chunk);
    for (int32_t point = chunk.begin; point < chunk.end; point++) {
        for (int32_t c = 0; is_scattered && c < QN_MOST_COMPARED && job->by.columns[c]; c++)
            qn_fetch_uses_ahead(&job->adjacency, chunk, point, job->by.columns[c]->data,
                                (size_t)job->by.columns[c]->stride);
        int32_t begin = job->adjacency.point_offsets[point], count = job->adjacency.point_offsets[point + 1] - begin;
        const int32_t *vertices = job->adjacency.point_vertices + begin;
        int32_t agreeing = 0;
        while (agreeing < count && (agreeing == 0 || are_equal(&job->by, vertices[0], vertices[agreeing])))
            job->firsts[vertices[agreeing++]] = vertices[0];
        if (agreeing == count)
            continue;
        for (int32_t i = 0; i < count; i++)
            job->keys[begin + i] = key_of(&job->by, vertices[i]);
        qn_sort_keys(job->keys + begin, job->spare + begin, count);
        match_sorted(job, job->keys + begin, count);
    }
}

qn_status qn_first_equal_vertices(qn_context *ctx, const qn_snapshot *geo, qn_compared by, int32_t *firsts)
{
    QN_SCRATCH_SCOPE(ctx);
    equals_job job = {.by = by};
    job.firsts = firsts;
    QN_TRY(qn_snapshot_adjacency(ctx, geo, &job.adjacency));
    QN_SCRATCH(ctx, job.keys, geo->topology->vertex_count);
    QN_SCRATCH(ctx, job.spare, geo->topology->vertex_count);
    return qn_parallel_for(ctx, geo->topology->point_count, QN_GRAIN / 4, match_at_points, &job);
}

qn_status qn_rewired(qn_context *ctx, const qn_snapshot *geo, const int32_t *vertex_points, int32_t point_count,
                     qn_snapshot **rewired)
{
    const qn_topology *old = geo->topology;
    QN_OWNED qn_topology *t = NULL;
    QN_TRY(qn_topology_create(ctx, point_count, old->vertex_count, old->prim_count, &t));
    QN_REPLACE(t->offsets, qn_retain(old->offsets));
    t->open = qn_retain(old->open);
    qn_parallel_copy(ctx, t->vertex_points, vertex_points, (size_t)t->vertex_count * sizeof *vertex_points);
    return qn_snapshot_over(ctx, t, rewired);
}
