/* Matching and numbering every corner of a mesh. */
#include "bake/match.h"

#include "bake/compare.h"
#include "geo/adjacency.h"

QN_INLINE void match_corners(qn_match_job *job, qn_range corners, qn_range points, const qn_key *keys,
                             int32_t prim_key_count, int32_t key_count)
{
    const int32_t *corner_points = job->sources->topology->vertex_points, *prims = job->sources->vertex_prims;
    int32_t *heads = job->heads, *links = job->links;
    for (int32_t corner = corners.begin; corner < corners.end; corner++) {
        int32_t point = corner_points[corner];
        if (!qn_range_has(points, point))
            continue;
        int32_t head = heads[point], crowded = head & QN_CROWDED;
        int32_t leader = crowded ? -1 : head - 1, length = 0;
        while (leader >= 0 && !qn_corners_agree(keys, prim_key_count, key_count, prims, corner, leader)) {
            leader = ~links[leader] - 1;
            length++;
        }
        if (leader >= 0) {
            links[corner] = leader;
            continue;
        }
        if (length == QN_LONGEST_CHAIN) {
            crowded = QN_CROWDED;
            atomic_store_explicit(&job->any_crowded, true, memory_order_relaxed);
        }
        links[corner] = ~(head & ~QN_CROWDED);
        heads[point] = (corner + 1) | crowded;
    }
}

void QN_KERNEL(qn_match_corners)(void *user, qn_range prims, qn_range points)
{
    qn_match_job *job = user;
    const qn_sources *sources = job->sources;
    qn_range corners = {sources->topology->offsets[prims.begin], sources->topology->offsets[prims.end]};

    /* The usual cases keep their keys in registers. */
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
