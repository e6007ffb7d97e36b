/* Matching and numbering every corner of a mesh. */
#include "bake/match.h"

#include "bake/compare.h"
#include "geo/adjacency.h"

enum { FETCHED_AHEAD = 256, FETCHED_DEPTH = 3, SAMPLES = 8, NEARBY = 1 << 16 };

/* Puts a corner that agrees with none before it at the head of its point's chain. */
QN_INLINE void lead(int32_t *head, int32_t *links, int32_t corner, int32_t crowded)
{
    links[corner] = ~(*head & ~QN_CROWDED);
    *head = (corner + 1) | crowded;
}

QN_INLINE void match_corners(qn_match_job *job, qn_range corners, qn_range points, const qn_key *keys,
                             int32_t prim_key_count, int32_t key_count)
{
    const int32_t *corner_points = job->sources->topology->vertex_points, *prims = job->sources->vertex_prims;
    int32_t *heads = job->heads, *links = job->links;
    for (ptrdiff_t corner = corners.begin; corner < corners.end; corner++) {
        int32_t point = corner_points[corner];
        if (!qn_range_has(points, point))
            continue;
        int32_t *head = &heads[point], leader = *head - 1;
        if ((uint32_t)leader >= QN_CROWDED) { /* the chain is empty or crowded */
            lead(head, links, (int32_t)corner, *head & QN_CROWDED);
            continue;
        }
        int32_t length = 0;
        while (!qn_corners_agree(keys, prim_key_count, key_count, prims, (int32_t)corner, leader)) {
            leader = ~links[leader] - 1;
            if (leader < 0)
                break;
            length++;
        }
        if (leader >= 0) {
            links[corner] = leader;
        } else if (length < QN_LONGEST_CHAIN) {
            lead(head, links, (int32_t)corner, 0);
        } else {
            lead(head, links, (int32_t)corner, QN_CROWDED);
            atomic_store_explicit(&job->any_crowded, true, memory_order_relaxed);
        }
    }
}

static void match_range(qn_match_job *job, qn_range corners, qn_range points)
{
    /* The usual cases have loops of their own. */
    const qn_sources *sources = job->sources;
    const qn_key few[2] = {sources->keys[0], sources->keys[1]};
    int32_t on_prims = sources->prim_key_count, on_corners = sources->key_count - on_prims;
    if (on_prims == 0 && on_corners == 0)
        match_corners(job, corners, points, few, 0, 0);
    else if (on_prims == 0 && on_corners == 1)
        match_corners(job, corners, points, few, 0, 1);
    else if (on_prims == 0 && on_corners == 2)
        match_corners(job, corners, points, few, 0, 2);
    else if (on_prims == 1 && on_corners == 1)
        match_corners(job, corners, points, few, 1, 2);
    else
        match_corners(job, corners, points, sources->keys, on_prims, sources->key_count);
}

/* The latest leader at a corner's point, or -1 if there is none or the point is another thread's. */
QN_INLINE int32_t latest_leader(const qn_match_job *job, int32_t corner, qn_range points)
{
    int32_t point = job->sources->topology->vertex_points[corner];
    return qn_range_has(points, point) ? (job->heads[point] & ~QN_CROWDED) - 1 : -1;
}

/* Whether these corners tend to meet leaders that have long left the cache. */
static bool is_scattered(const qn_match_job *job, qn_range corners, qn_range points)
{
    int32_t far = 0, step = (corners.end - corners.begin) / SAMPLES + 1;
    for (int32_t corner = corners.begin; corner < corners.end; corner += step) {
        int32_t leader = latest_leader(job, corner, points);
        far += leader >= 0 && corner - leader > NEARBY;
    }
    return far > 0;
}

/* This and the next are inlined, since GCC drops a call to a function that does nothing but prefetch. */
QN_INLINE void fetch_keys(const qn_match_job *job, const int32_t *leaders, int32_t count)
{
    const qn_sources *sources = job->sources;
    for (int32_t i = 0; i < count; i++) {
        __builtin_prefetch(&job->links[leaders[i]]);
        if (sources->vertex_prims)
            __builtin_prefetch(&sources->vertex_prims[leaders[i]]);
    }
    for (int32_t k = sources->key_count - 1; k >= 0; k--) {
        const qn_key *key = &sources->keys[k];
        for (int32_t i = 0; i < count; i++) {
            int32_t element = k < sources->prim_key_count ? sources->vertex_prims[leaders[i]] : leaders[i];
            const char *value = key->data + (size_t)element * key->stride;
            __builtin_prefetch(value);
            __builtin_prefetch(value + sizeof(qn_f4) - 1);
        }
    }
}

/* Asks for what matching will read, a level at a time, so that the cache misses overlap. */
QN_INLINE void fetch_leaders(const qn_match_job *job, qn_range corners, qn_range points)
{
    for (int32_t corner = corners.begin; corner < corners.end; corner++)
        __builtin_prefetch(&job->heads[job->sources->topology->vertex_points[corner]]);

    int32_t leaders[FETCHED_AHEAD], count = 0;
    for (int32_t corner = corners.begin; corner < corners.end; corner++) {
        leaders[count] = latest_leader(job, corner, points);
        count += leaders[count] >= 0;
    }
    for (int32_t depth = 0; depth < FETCHED_DEPTH; depth++) {
        fetch_keys(job, leaders, count);
        int32_t further = 0;
        for (int32_t i = 0; i < count; i++) {
            leaders[further] = ~job->links[leaders[i]] - 1;
            further += leaders[further] >= 0;
        }
        count = further;
    }
}

void QN_KERNEL(qn_match_corners)(void *user, qn_range prims, qn_range points)
{
    qn_match_job *job = user;
    const int32_t *offsets = job->sources->topology->offsets;
    qn_range corners = {offsets[prims.begin], offsets[prims.end]};
    if (!is_scattered(job, corners, points)) {
        match_range(job, corners, points);
        return;
    }
    for (int32_t first = corners.begin; first < corners.end; first += FETCHED_AHEAD) {
        qn_range some = {first, QN_MIN(first + FETCHED_AHEAD, corners.end)};
        fetch_leaders(job, some, points);
        match_range(job, some, points);
    }
}

void QN_KERNEL(qn_find_leaders)(void *user, qn_chunk chunk)
{
    const qn_number_job *job = user;
    for (int32_t rank = chunk.begin; rank < chunk.end; rank++) {
        uint32_t leaders = 0;
        for (int32_t i = 0; i < QN_RANK_WIDTH; i += QN_LANES)
            leaders |= qn_i8_bits(qn_i8_load(job->links + rank * QN_RANK_WIDTH + i)) << i;
        job->ranks[rank] = (qn_rank){leaders, __builtin_popcount(leaders)};
    }
}

void QN_KERNEL(qn_number_corners)(void *user, qn_chunk chunk)
{
    const qn_number_job *job = user;
    int32_t *links = job->links, *vertex_corners = job->vertex_corners;
    const qn_rank *ranks = job->ranks;
    for (int32_t rank = chunk.begin; rank < chunk.end; rank++) {
        int32_t first = rank * QN_RANK_WIDTH, vertex = ranks[rank].before;
        for (uint32_t leaders = ranks[rank].leaders; leaders; leaders &= leaders - 1) {
            int32_t corner = first + __builtin_ctz(leaders);
            vertex_corners[vertex] = corner;
            links[corner] = vertex++;
        }
        /* A leader may belong to another thread, so its number is counted and not read. */
        for (uint32_t followers = ~ranks[rank].leaders; followers; followers &= followers - 1) {
            int32_t corner = first + __builtin_ctz(followers);
            uint32_t leader = (uint32_t)links[corner];
            qn_rank theirs = ranks[leader / QN_RANK_WIDTH];
            links[corner] = theirs.before + __builtin_popcount(theirs.leaders & ((1U << leader % QN_RANK_WIDTH) - 1));
        }
    }
}
