#include "spatial/found.h"

#include "base/sort.h"

static void settle(qn_gatherer *g)
{
    int32_t *items = g->found->items, kept = 0;
    qn_sort_in_place(items, g->count);
    for (int32_t i = 0; i < g->count; i++)
        if (kept == 0 || items[i] != items[kept - 1])
            items[kept++] = items[i];
    g->count = g->settled = kept;
}

static bool is_settled(const qn_gatherer *g, int32_t item)
{
    for (int32_t low = 0, high = g->settled; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (g->found->items[middle] == item)
            return true;
        if (g->found->items[middle] < item)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

void qn_gather_when_full(qn_gatherer *gatherer, int32_t item)
{
    /* Room may be taken up by repeats, as when both triangles of a quad are found. */
    if (is_settled(gatherer, item))
        return;
    if (gatherer->settled < gatherer->count)
        settle(gatherer);
    if (gatherer->count < gatherer->found->capacity)
        gatherer->found->items[gatherer->count++] = item;
    else
        gatherer->overflowed = !is_settled(gatherer, item);
}

qn_status qn_gather_finish(qn_gatherer *gatherer)
{
    if (!gatherer->overflowed)
        settle(gatherer);
    gatherer->found->count = gatherer->overflowed ? (int32_t)QN_MIN(gatherer->offered, INT32_MAX) : gatherer->count;
    return gatherer->overflowed ? QN_ERROR_TOO_SMALL : QN_OK;
}
