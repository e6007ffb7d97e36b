#include "ops/spatial/scatter_sample.h"

#include "base/random.h"
#include "base/simd.h"
#include "base/sort.h"

enum { BATCH = 256 };

/* Eight pieces: a corner, and the sides from it to the other two. */
typedef struct frames {
    qn_v8 origin, u, v;
} frames;

/* `points` has three per piece. Scaling comes first, so that no difference overflows. */
QN_INLINE frames load_frames(const qn_vec3 *positions, const int32_t *points, float scale)
{
    qn_f8 factor = qn_f8_splat(scale);
    qn_v8 origin = qn_v8_scale(qn_v8_gather(positions, points, 3), factor);
    return (frames){origin, qn_v8_sub(qn_v8_scale(qn_v8_gather(positions, points + 1, 3), factor), origin),
                    qn_v8_sub(qn_v8_scale(qn_v8_gather(positions, points + 2, 3), factor), origin)};
}

/* The points of `count` pieces, and then zeros to fill the last lanes. `room` is used if need be. */
QN_INLINE const int32_t *points_of_block(const qn_sampler *s, int32_t first, int32_t count, int32_t *room)
{
    const int32_t *corners = s->corners + 3 * (size_t)first, *vertex_points = s->vertex_points;
    if (!vertex_points && count == QN_SAMPLE_BLOCK)
        return corners;
    for (int32_t i = 0; i < 3 * count; i++)
        room[i] = vertex_points ? vertex_points[corners[i]] : corners[i];
    memset(room + 3 * count, 0, 3 * QN_LANES * sizeof *room);
    return room;
}

static double weigh_block(const qn_sampler *s, int32_t first)
{
    int32_t count = QN_MIN(QN_SAMPLE_BLOCK, s->piece_count - first), room[3 * (QN_SAMPLE_BLOCK + QN_LANES)];
    const int32_t *points = points_of_block(s, first, count, room);
    float *weights = s->weights + first;
    qn_f8 sums = qn_f8_splat(0);
    for (int32_t i = 0; i < count; i += QN_LANES) {
        frames f = load_frames(s->positions, points + 3 * i, s->scale);
        qn_v8 extent = s->segments ? f.u : qn_v8_cross(f.u, f.v);
        qn_f8 weight = qn_f8_sqrt(qn_v8_dot(extent, extent));
        if (s->shares) {
            qn_i8 real = qn_i8_less((qn_i8){0, 1, 2, 3, 4, 5, 6, 7}, qn_i8_splat(count - i));
            weight = (qn_f8)((qn_i8)(weight * qn_f8_load(s->shares + first + i)) & real);
        }
        qn_f8_store(weights + i, weight);
        sums += weight;
    }
    memset(weights + count, 0, (size_t)(QN_SAMPLE_BLOCK - count) * sizeof *weights);
    double total = 0;
    for (int32_t lane = 0; lane < QN_LANES; lane++)
        total += sums[lane];
    return total < 0x1p-90 ? 0 : total; /* rank_block() divides by it */
}

void QN_KERNEL(qn_weigh_blocks)(void *user, qn_chunk chunk)
{
    const qn_sampler sampler = *(const qn_sampler *)user;
    for (int32_t block = chunk.begin; block < chunk.end; block++)
        sampler.block_totals[block] = weigh_block(&sampler, block * QN_SAMPLE_BLOCK);
}

static int32_t count_heads(int32_t tosses, uint64_t *state)
{
    int32_t heads = 0;
    for (; tosses > 0; tosses -= 64)
        heads += __builtin_popcountll(qn_next_random(state) >> QN_MAX(64 - tosses, 0));
    return heads;
}

/* How many of `trials` uniform numbers are below `chance`. They are compared with it a binary digit at a time, and each
 * digit decides half of those that are left (Farach-Colton and Tsai 2015, "Exact Sublinear Binomial Sampling"). */
int32_t QN_KERNEL(qn_draw_binomial)(int32_t trials, double chance, uint64_t *state)
{
    int32_t below = 0;
    while (trials > 0 && chance > 0) {
        int32_t decided = count_heads(trials, state);
        trials -= decided;
        chance *= 2;
        if (chance >= 1) {
            below += decided;
            chance -= 1;
        }
    }
    return below;
}

/* A block's running sum of weights, as a tree of three levels with eight branches. Integers keep it exact. */
typedef struct ranking {
    int32_t top[QN_LANES], middle[QN_LANES * QN_LANES], sums[QN_SAMPLE_BLOCK];
} ranking;

static void rank_block(const qn_sampler *s, int32_t block, ranking *r)
{
    const float *weights = s->weights + (size_t)block * QN_SAMPLE_BLOCK;
    float factor = (float)(0x1p30 / s->block_totals[block]);
    const qn_i4 zero = {0};
    qn_i4 before = zero;
#pragma GCC unroll 2
    for (int32_t i = 0; i < QN_SAMPLE_BLOCK; i += 4) {
        qn_i4 sums = __builtin_convertvector(qn_f4_load(weights + i) * factor, qn_i4);
        sums += __builtin_shufflevector(zero, sums, 3, 4, 5, 6);
        sums += __builtin_shufflevector(zero, sums, 2, 3, 4, 5);
        qn_f4_store(r->sums + i, (qn_f4)(before + sums));
        before += __builtin_shufflevector(sums, sums, 3, 3, 3, 3);
        r->middle[i / QN_LANES] = before[0];
    }
    for (int32_t i = 0; i < QN_LANES; i++)
        r->top[i] = r->middle[i * QN_LANES + QN_LANES - 1];
}

QN_INLINE int32_t first_above(const int32_t *eight, qn_i8 target)
{
    return __builtin_ctz(qn_i8_bits(qn_i8_less(target, qn_i8_load(eight))));
}

QN_INLINE int32_t pick_piece(const ranking *r, uint32_t random)
{
    qn_i8 target = qn_i8_splat((int32_t)((uint64_t)random * (uint32_t)r->top[QN_LANES - 1] >> 32));
    int32_t at = QN_LANES * first_above(r->top, target);
    at = QN_LANES * (at + first_above(r->middle + at, target));
    return at + first_above(r->sums + at, target);
}

QN_INLINE qn_u8 random_lanes(uint64_t key, int32_t first)
{
    qn_u8 bits = (qn_u8){0, 1, 2, 3, 4, 5, 6, 7} + (uint32_t)first;
    QN_RANDOMISE(bits, key);
    return bits;
}

/* Strictly between 0 and 1. */
QN_INLINE qn_f8 uniform_lanes(uint64_t key, int32_t first)
{
    return __builtin_convertvector((qn_i8)(random_lanes(key, first) >> 8 | 1), qn_f8) * 0x1p-24F;
}

typedef struct drawing {
    qn_sampler sampler;
    uint64_t piece_key, u_key, v_key, density_key;
    int32_t block; /* the one that is ranked */
    ranking ranking;
    int32_t pieces[BATCH], points[3 * (BATCH + QN_LANES)];
} drawing;

static void pick_pieces(drawing *d, int32_t first, int32_t count)
{
    const qn_sampler *s = &d->sampler;
    uint32_t random[BATCH];
    for (int32_t i = 0; i < count; i += QN_LANES)
        qn_i8_store(random + i, (qn_i8)random_lanes(d->piece_key, first + i));
    for (int32_t i = 0; i < count;) {
        if (s->block_starts[d->block + 1] <= first + i) {
            int32_t blocks = qn_chunk_count(s->piece_count, QN_SAMPLE_BLOCK);
            d->block = qn_lower_bound(s->block_starts, blocks, first + i + 1) - 1;
            rank_block(s, d->block, &d->ranking);
        }
        int32_t base = d->block * QN_SAMPLE_BLOCK;
        for (int32_t end = QN_MIN(count, s->block_starts[d->block + 1] - first); i < end; i++) {
            d->pieces[i] = base + pick_piece(&d->ranking, random[i]);
            __builtin_prefetch(s->corners + 3 * (size_t)d->pieces[i]);
        }
    }
}

static void look_up_points(drawing *d, int32_t count)
{
    const int32_t *corners = d->sampler.corners, *vertex_points = d->sampler.vertex_points;
    for (int32_t i = 0; i < count; i++)
        memcpy(d->points + 3 * i, corners + 3 * (size_t)d->pieces[i], 3 * sizeof *corners);
    for (int32_t i = 0; vertex_points && i < 3 * count; i++)
        d->points[i] = vertex_points[d->points[i]];
#pragma GCC unroll 6
    for (int32_t i = 0; i < 3 * count; i++)
        __builtin_prefetch(d->sampler.positions + d->points[i]);
    memset(d->points + 3 * count, 0, 3 * QN_LANES * sizeof *d->points);
}

QN_INLINE qn_v8 draw_blends(const drawing *d, const int32_t *pieces, int32_t sample, int32_t count)
{
    /* Two cuts split the unit interval into three even weights. */
    qn_f8 a = uniform_lanes(d->u_key, sample);
    qn_f8 b = d->sampler.segments ? qn_f8_splat(1) : uniform_lanes(d->v_key, sample);
    qn_f8 low = qn_f8_min(a, b), high = qn_f8_max(a, b);
    qn_v8 even = {low, high - low, qn_f8_splat(1) - high};
    if (!d->sampler.density)
        return even;

    qn_vec3 blends[QN_LANES];
    qn_v8_store(blends, even);
    for (int32_t i = 0; i < QN_MIN(count, QN_LANES); i++) {
        qn_vec3 density = qn_corner_densities(&d->sampler, pieces[i]);
        if (density.x != density.y || density.x != density.z)
            blends[i] = qn_blend_by_density(&d->sampler, pieces[i], d->density_key, sample + i);
    }
    return qn_v8_load(blends);
}

static void place_samples(const drawing *d, int32_t first, int32_t count)
{
    const qn_sampler *s = &d->sampler;
    for (int32_t i = 0; i < count; i += QN_LANES) {
        qn_v8 blends = draw_blends(d, d->pieces + i, first + i, count - i);
        frames f = load_frames(s->positions, d->points + 3 * i, 0.5F);
        qn_v8 half = qn_v8_add(f.origin, qn_v8_add(qn_v8_scale(f.u, blends.y), qn_v8_scale(f.v, blends.z)));
        qn_v8_store_some(s->points + first + i, qn_v8_add(half, half), count - i);
        if (s->blends)
            qn_v8_store_some(s->blends + first + i, blends, count - i);
    }
    if (s->pieces)
        memcpy(s->pieces + first, d->pieces, (size_t)count * sizeof *s->pieces);
}

void QN_KERNEL(qn_draw_samples)(void *user, qn_chunk chunk)
{
    const qn_sampler *s = user;
    drawing d = {.sampler = *s,
                 .piece_key = qn_random_key(s->seed, QN_STREAM_PIECE),
                 .u_key = qn_random_key(s->seed, QN_STREAM_U),
                 .v_key = qn_random_key(s->seed, QN_STREAM_V),
                 .density_key = qn_random_key(s->seed, QN_STREAM_DENSITY),
                 .block = -1};
    for (int32_t first = chunk.begin; first < chunk.end; first += BATCH) {
        int32_t count = QN_MIN(BATCH, chunk.end - first);
        pick_pieces(&d, first, count);
        look_up_points(&d, count);
        place_samples(&d, first, count);
    }
}
