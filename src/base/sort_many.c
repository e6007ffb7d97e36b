/* A radix sort, lowest byte first, in which each chunk tallies and then moves its own keys. */
#include "base/parallel.h"
#include "base/sort.h"

enum { KEY_GRAIN = 4 * QN_GRAIN, DIGITS = 256 };

typedef struct sort_job {
    uint64_t *from, *to;
    int32_t (*places)[DIGITS]; /* per chunk: first its tallies, and then where its keys go */
    int32_t shift;
    _Atomic uint64_t varying;
} sort_job;

static void survey_chunk(void *user, qn_chunk chunk)
{
    sort_job *job = user;
    const uint64_t *keys = job->from;
    uint64_t varying = 0;
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        varying |= keys[i] ^ keys[0];
    atomic_fetch_or(&job->varying, varying);
}

static void tally_chunk(void *user, qn_chunk chunk)
{
    const sort_job *job = user;
    const uint64_t *from = job->from;
    int32_t shift = job->shift, *tallies = memset(job->places[chunk.index], 0, sizeof *job->places);
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        tallies[from[i] >> shift & (DIGITS - 1)]++;
}

static void move_chunk(void *user, qn_chunk chunk)
{
    const sort_job *job = user;
    uint64_t *from = job->from, *to = job->to;
    int32_t shift = job->shift, *next = job->places[chunk.index];
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        to[next[from[i] >> shift & (DIGITS - 1)]++] = from[i];
}

static void place_digits(const sort_job *job, int32_t chunks)
{
    for (int32_t digit = 0, total = 0; digit < DIGITS; digit++) {
        for (int32_t chunk = 0; chunk < chunks; chunk++) {
            total += job->places[chunk][digit];
            job->places[chunk][digit] = total - job->places[chunk][digit];
        }
    }
}

qn_status qn_sort_many_keys(qn_context *ctx, uint64_t **keys, uint64_t **spare, int32_t count)
{
    if (count <= KEY_GRAIN) {
        qn_sort_keys(*keys, *spare, count);
        return QN_OK;
    }
    QN_SCRATCH_SCOPE(ctx);
    int32_t chunks = qn_chunk_count(count, KEY_GRAIN);
    sort_job job = {.from = *keys, .to = *spare};
    QN_SCRATCH(ctx, job.places, chunks);
    QN_TRY(qn_parallel_for(ctx, count, KEY_GRAIN, survey_chunk, &job));
    for (job.shift = 0; job.shift < 64; job.shift += 8) {
        if ((job.varying >> job.shift & (DIGITS - 1)) == 0)
            continue;
        QN_TRY(qn_parallel_for(ctx, count, KEY_GRAIN, tally_chunk, &job));
        place_digits(&job, chunks);
        QN_TRY(qn_parallel_for(ctx, count, KEY_GRAIN, move_chunk, &job));
        *keys = job.to;
        *spare = job.to = job.from;
        job.from = *keys;
    }
    return QN_OK;
}
