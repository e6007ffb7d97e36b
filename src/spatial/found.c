#include "spatial/found.h"

QN_INLINE int32_t drop_repeats(int32_t *items, int32_t count, int32_t width)
{
    int32_t kept = 0;
    uint64_t before = UINT64_MAX;
    for (int32_t i = 0; i < count; i++) {
        uint64_t key = qn_key_at(items, i, width);
        qn_put_key(items, kept, width, key);
        kept += key != before;
        before = key;
    }
    return kept;
}

static void settle(qn_gatherer *g)
{
    int32_t *items = g->found->items;
    (g->of_pairs ? qn_sort_pairs_in_place : qn_sort_in_place)(items, g->count);
    g->count = g->settled = g->of_pairs ? drop_repeats(items, g->count, 2) : drop_repeats(items, g->count, 1);
}

static bool is_known(const qn_gatherer *g, uint64_t key)
{
    int32_t width = 1 + g->of_pairs;
    if (g->count > 0 && qn_key_at(g->found->items, g->count - 1, width) == key)
        return true;
    for (int32_t low = 0, high = g->settled; low < high;) {
        int32_t middle = low + (high - low) / 2;
        uint64_t there = qn_key_at(g->found->items, middle, width);
        if (there == key)
            return true;
        if (there < key)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

/* Room may be taken up by repeats, as when both triangles of a quad are found. Once it has been full they are kept
 * out, or a face of many triangles would fill it again and again. */
void qn_gather_when_full(qn_gatherer *gatherer, uint64_t key)
{
    if (is_known(gatherer, key))
        return;
    if (gatherer->count >= gatherer->found->capacity && gatherer->settled < gatherer->count) {
        settle(gatherer);
        if (is_known(gatherer, key))
            return;
    }
    if (gatherer->count < gatherer->found->capacity)
        qn_put_key(gatherer->found->items, gatherer->count++, 1 + gatherer->of_pairs, key);
    else
        gatherer->overflowed = true;
}

qn_status qn_gather_finish(qn_gatherer *gatherer)
{
    if (!gatherer->overflowed)
        settle(gatherer);
    gatherer->found->count = gatherer->overflowed ? (int32_t)QN_MIN(gatherer->offered, INT32_MAX) : gatherer->count;
    return gatherer->overflowed ? QN_ERROR_TOO_SMALL : QN_OK;
}
