/* Matching all the corners of one point, however many it has. */
#include "bake/match.h"

#include "bake/compare.h"
#include "base/random.h"
#include "base/sort.h"

qn_status qn_matcher_reserve(qn_context *ctx, qn_matcher *matcher, int32_t count)
{
    QN_RESERVE(ctx, matcher->leaders, count);
    QN_RESERVE(ctx, matcher->order, count);
    QN_RESERVE(ctx, matcher->spare, count);
    return QN_OK;
}

void qn_matcher_clear(qn_matcher *matcher)
{
    qn_release(matcher->leaders);
    qn_release(matcher->order);
    qn_release(matcher->spare);
}

static int32_t hash_corner(const qn_sources *sources, int32_t corner)
{
    uint64_t hash = 0;
    for (int32_t i = 0; i < sources->key_count; i++) {
        const qn_key *key = &sources->keys[i];
        int32_t element = i < sources->prim_key_count ? sources->vertex_prims[corner] : corner;
        qn_i4 code = qn_encode(key->part, qn_key_load(key, element));
        hash = qn_mix64(qn_mix64(hash + qn_pack_key(code[0], code[1])) + qn_pack_key(code[2], code[3]));
    }
    return (int32_t)(hash >> 33);
}

void qn_match_at_point(const qn_sources *sources, const int32_t *corners, int32_t count, qn_matcher *matcher)
{
    /* Only corners with equal hashes need comparing. For a few, it is cheaper to compare them all. */
    bool many = count > QN_LONGEST_CHAIN;
    uint64_t *order = matcher->order;
    for (int32_t i = 0; i < count; i++)
        order[i] = qn_pack_key(many ? hash_corner(sources, corners[i]) : 0, i);
    if (many)
        qn_sort_keys(order, matcher->spare, count);

    uint64_t *candidates = matcher->spare;
    for (int32_t i = 0, candidate_count = 0; i < count; i++) {
        if (i > 0 && order[i] >> 32 != order[i - 1] >> 32)
            candidate_count = 0;
        int32_t place = (int32_t)order[i], k = 0;
        while (k < candidate_count && !qn_corners_agree(sources->keys, sources->prim_key_count, sources->key_count,
                                                        sources->vertex_prims, corners[place], corners[candidates[k]]))
            k++;
        if (k == candidate_count)
            candidates[candidate_count++] = (uint64_t)place;
        matcher->leaders[place] = (int32_t)candidates[k];
    }
}
