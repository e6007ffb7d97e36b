/* Morton codes whose axes take turns by length, and with a bit for size, after Vinkler, Bittner and Havran, "Extended
 * Morton Codes for High Performance Bounding Volume Hierarchy Construction" (2017). */
#include "spatial/morton.h"

#include <float.h>

enum {
    SPARE_BITS = 2,   /* cells outnumber seeds, because a surface passes through few of them */
    COARSE_BITS = 12, /* few enough cells that one scattering pass stays in the cache */
    COARSE_CELLS = 1 << COARSE_BITS,
    SEEDS_PER_CHUNK = 1 << 15,
};

/* Of centres. The last lane of `high` is the highest tag, which sorts as a float does. */
static qn_box4 extent_of(const qn_seed *seeds, int32_t count)
{
    qn_f4 last = qn_f4_load(seeds + count - 1);
    qn_f8 low = qn_f8_join(last, last), high = low;
    for (int32_t i = 0; i + 2 <= count; i += 2) {
        low = qn_f8_min(low, qn_f8_load(seeds + i));
        high = qn_f8_max(high, qn_f8_load(seeds + i));
    }
    return (qn_box4){qn_f4_min(qn_f8_low(low), qn_f8_high(low)), qn_f4_max(qn_f8_low(high), qn_f8_high(high))};
}

/* A coordinate becomes a fraction with as many bits as a code. Step i moves one bit of one fraction into the code. */
typedef struct grid {
    float low[3], scale[3];
    int32_t axis[QN_MORTON_BITS], shift[QN_MORTON_BITS], mask[QN_MORTON_BITS];
    int32_t last_small_tag, large_bit;
} grid;

/* A wall among small things would swell every box above it. An item counts as large if it is several times the size
 * that so many would have if they tiled a surface, and no small part of the whole. */
static int32_t last_small_tag(qn_morton_run run, float longest_side)
{
    qn_f4 size = qn_f4_splat(longest_side * QN_MAX(6 / sqrtf((float)run.count), 0.125F));
    return ((qn_i4)size)[0] | run.item_mask;
}

static grid grid_over(qn_morton_run run, qn_box4 extent, int32_t bits)
{
    grid g = {0};
    float side[3];
    for (int32_t axis = 0; axis < 3; axis++)
        side[axis] = fabsf(extent.high[axis] - extent.low[axis]);
    g.last_small_tag = last_small_tag(run, QN_MAX(QN_MAX(side[0], side[1]), side[2]));
    if (((qn_i4)extent.high)[3] > g.last_small_tag)
        g.large_bit = 1 << --bits;

    for (int32_t axis = 0; axis < 3; axis++) {
        g.low[axis] = extent.low[axis];
        g.scale[axis] = QN_MIN(((float)(1 << bits) - 0.5F) / side[axis], FLT_MAX);
    }
    int32_t used[3] = {0};
    for (int32_t i = 0; i < bits; i++) {
        int32_t axis = side[1] > side[0];
        axis = side[2] > side[axis] ? 2 : axis;
        side[axis] *= 0.5F;
        g.axis[i] = axis;
        g.shift[i] = i - used[axis]++;
        g.mask[i] = 1 << (bits - 1 - i);
    }
    return g;
}

QN_INLINE qn_i8 encode_eight(const grid *g, const qn_seed *seeds)
{
    qn_f8 centre[4];
    qn_i8 fraction[3];
#pragma GCC unroll 4
    for (int32_t i = 0; i < 4; i++)
        centre[i] = qn_f8_join(qn_f4_load(seeds + i), qn_f4_load(seeds + i + 4));
    qn_f8_transpose_halves(centre);
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++)
        fraction[axis] = __builtin_convertvector((centre[axis] - g->low[axis]) * g->scale[axis], qn_i8);
    qn_i8 code = qn_i8_less(qn_i8_splat(g->last_small_tag), (qn_i8)centre[3]) & g->large_bit;
#pragma GCC unroll 16
    for (int32_t i = 0; i < QN_MORTON_BITS; i++)
        code |= fraction[g->axis[i]] >> g->shift[i] & g->mask[i];
    return code;
}

static void encode(const grid *restrict g, const qn_seed *seeds, int32_t count, uint16_t *codes)
{
    typedef uint16_t eight_codes __attribute__((vector_size(16)));
    /* The last round overlaps the one before, so that none reads past the end. */
    qn_seed padded[QN_LANES];
    if (count < QN_LANES) {
        for (int32_t i = 0; i < QN_LANES; i++)
            padded[i] = seeds[QN_MIN(i, count - 1)];
        eight_codes some = __builtin_convertvector(encode_eight(g, padded), eight_codes);
        memcpy(codes, &some, (size_t)count * sizeof *codes);
        return;
    }
    for (int32_t i = 0; i < count; i += QN_LANES) {
        int32_t at = QN_MIN(i, count - QN_LANES);
        eight_codes eight = __builtin_convertvector(encode_eight(g, seeds + at), eight_codes);
        memcpy(codes + at, &eight, sizeof eight);
    }
}

/* Turns tallies into starts, four at a time: the product sums each 16-bit part into all those above it. */
static void accumulate(uint16_t *cells, int32_t count)
{
    const uint64_t ones = 0x0001000100010001U;
    uint64_t before = 0;
    for (int32_t i = 0; i < count; i += 4) {
        uint64_t four;
        memcpy(&four, cells + i, sizeof four);
        uint64_t sums = four * ones, starts = sums - four + before;
        memcpy(cells + i, &starts, sizeof starts);
        before += (sums >> 48) * ones;
    }
}

void QN_KERNEL(qn_morton_sort_few)(qn_morton_run run, qn_morton_scratch room)
{
    qn_seed *seeds = run.seeds;
    uint16_t *codes = run.codes;
    int32_t count = run.count;
    int32_t bits = QN_MIN(32 - __builtin_clz((uint32_t)count) + SPARE_BITS, QN_MORTON_BITS);
    grid g = grid_over(run, extent_of(seeds, count), bits);
    encode(&g, seeds, count, codes);

    memset(room.cells, 0, sizeof *room.cells << bits);
    for (int32_t i = 0; i < count; i++) {
        room.seeds[i] = seeds[i];
        room.places[i] = (qn_morton_place){codes[i], room.cells[codes[i]]++};
    }
    accumulate(room.cells, 1 << bits);
    for (int32_t i = 0; i < count; i++) {
        qn_morton_place place = room.places[i];
        int32_t to = room.cells[place.code] + place.rank;
        seeds[to] = room.seeds[i];
        codes[to] = place.code;
    }
}

typedef struct sort_job {
    const qn_seed *seeds;
    qn_seed *sorted;
    uint16_t *codes;
    qn_box4 *extents;               /* per chunk */
    int32_t (*cells)[COARSE_CELLS]; /* per chunk: first its tallies, and then where its seeds go */
    grid grid;
} sort_job;

static void measure_chunk(void *user, qn_chunk chunk)
{
    const sort_job *job = user;
    job->extents[chunk.index] = extent_of(job->seeds + chunk.begin, chunk.end - chunk.begin);
}

static void tally_chunk(void *user, qn_chunk chunk)
{
    const sort_job job = *(const sort_job *)user;
    encode(&job.grid, job.seeds + chunk.begin, chunk.end - chunk.begin, job.codes + chunk.begin);
    int32_t *tallies = memset(job.cells[chunk.index], 0, sizeof *job.cells);
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        tallies[job.codes[i]]++;
}

static void scatter_chunk(void *user, qn_chunk chunk)
{
    const sort_job job = *(const sort_job *)user;
    int32_t *next = job.cells[chunk.index];
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        job.sorted[next[job.codes[i]]++] = job.seeds[i];
}

/* Turns the chunks' tallies into places. `starts` gets the start of each cell, and the end of the last. */
static void place_cells(const sort_job *job, int32_t chunks, int32_t *starts)
{
    memset(starts, 0, sizeof *job->cells);
    for (int32_t chunk = 0; chunk < chunks; chunk++) {
        for (int32_t cell = 0; cell < COARSE_CELLS; cell += QN_LANES) {
            qn_i8 before = qn_i8_load(starts + cell);
            qn_i8_store(starts + cell, before + qn_i8_load(job->cells[chunk] + cell));
            qn_i8_store(job->cells[chunk] + cell, before);
        }
    }
    qn_prefix_sum(starts, COARSE_CELLS);
    for (int32_t chunk = 0; chunk < chunks; chunk++)
        for (int32_t cell = 0; cell < COARSE_CELLS; cell += QN_LANES)
            qn_i8_store(job->cells[chunk] + cell, qn_i8_load(job->cells[chunk] + cell) + qn_i8_load(starts + cell));
}

qn_status QN_KERNEL(qn_morton_sort_many)(qn_context *ctx, qn_morton_run run, qn_seed *sorted)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t chunks = qn_chunk_count(run.count, SEEDS_PER_CHUNK), *starts;
    sort_job job = {.seeds = run.seeds, .sorted = sorted, .codes = run.codes};
    QN_SCRATCH(ctx, job.extents, chunks);
    QN_SCRATCH(ctx, job.cells, chunks);
    QN_SCRATCH(ctx, starts, COARSE_CELLS + 1);

    QN_TRY(qn_parallel_for(ctx, run.count, SEEDS_PER_CHUNK, measure_chunk, &job));
    qn_box4 all = job.extents[0];
    for (int32_t i = 1; i < chunks; i++)
        all = (qn_box4){qn_f4_min(all.low, job.extents[i].low), qn_f4_max(all.high, job.extents[i].high)};
    job.grid = grid_over(run, all, COARSE_BITS);

    QN_TRY(qn_parallel_for(ctx, run.count, SEEDS_PER_CHUNK, tally_chunk, &job));
    place_cells(&job, chunks, starts);
    QN_TRY(qn_parallel_for(ctx, run.count, SEEDS_PER_CHUNK, scatter_chunk, &job));
    for (int32_t cell = 0; cell < COARSE_CELLS; cell++)
        qn_fill(run.codes + starts[cell], &(uint16_t){(uint16_t)cell}, sizeof *run.codes,
                (size_t)(starts[cell + 1] - starts[cell]));
    return QN_OK;
}
