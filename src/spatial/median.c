/* Selection as in Hoare, "Algorithm 65: Find" (1961). */
#include "spatial/median.h"

static int32_t longest_axis(const qn_seed *seeds, int32_t count)
{
    qn_f4 low = qn_f4_load(seeds), high = low;
    for (int32_t i = 1; i < count; i++) {
        low = qn_f4_min(low, qn_f4_load(seeds + i));
        high = qn_f4_max(high, qn_f4_load(seeds + i));
    }
    int32_t axis = high[1] - low[1] > high[0] - low[0];
    return high[2] - low[2] > high[axis] - low[axis] ? 2 : axis;
}

static bool is_before(const qn_seed *a, const qn_seed *b, int32_t axis)
{
    return (a->centre[axis] < b->centre[axis]) | ((a->centre[axis] == b->centre[axis]) & (a->tag < b->tag));
}

/* Moves the seeds that are before seeds[chosen] to the front, and that one after them. Returns its new place. */
static int32_t partition(qn_seed *seeds, qn_range part, int32_t chosen, int32_t axis)
{
    qn_seed pivot = seeds[chosen];
    seeds[chosen] = seeds[part.end - 1];
    int32_t place = part.begin;
    for (int32_t i = part.begin; i < part.end - 1; i++) {
        qn_seed seed = seeds[i];
        seeds[i] = seeds[place];
        seeds[place] = seed;
        place += is_before(&seed, &pivot, axis);
    }
    seeds[part.end - 1] = seeds[place];
    seeds[place] = pivot;
    return place;
}

qn_status qn_split_at_median(qn_context *ctx, qn_seed *seeds, int32_t count)
{
    int32_t axis = longest_axis(seeds, count), middle = count / 2;
    uint32_t fraction = 1U << 31; /* the middle first, which suits seeds that are in order, and then at random */
    for (qn_range part = {0, count}; part.begin < middle && middle < part.end;
         fraction = fraction * 69069 + 0x9e3779b9) {
        QN_TRY(ctx ? qn_check_budget(ctx) : QN_OK);
        int32_t chosen = part.begin + (int32_t)((uint64_t)(part.end - part.begin) * fraction >> 32);
        int32_t place = partition(seeds, part, chosen, axis);
        if (place < middle)
            part.begin = place + 1;
        else
            part.end = place;
    }
    return QN_OK;
}
