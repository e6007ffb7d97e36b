#include "base/sort.h"

enum { FEW = 48 };

static void insertion_sort(uint64_t *keys, int32_t count)
{
    for (int32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        int32_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void sort_by_byte(const uint64_t *from, uint64_t *to, int32_t count, int32_t shift)
{
    int32_t starts[256] = {0};
    for (int32_t i = 0; i < count; i++)
        starts[from[i] >> shift & 255]++;
    for (int32_t digit = 0, total = 0; digit < 256; digit++) {
        total += starts[digit];
        starts[digit] = total - starts[digit];
    }
    for (int32_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & 255]++] = from[i];
}

void qn_sort_keys(uint64_t *keys, uint64_t *spare, int32_t count)
{
    if (count <= FEW) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t varying = 0;
    for (int32_t i = 1; i < count; i++)
        varying |= keys[i] ^ keys[0];

    uint64_t *from = keys, *to = spare;
    for (int32_t shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift & 255) == 0)
            continue;
        sort_by_byte(from, to, count, shift);
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys)
        memcpy(keys, from, (size_t)count * sizeof *keys);
}

int32_t qn_unique_keys(uint64_t *keys, int32_t count)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++)
        if (kept == 0 || keys[i] != keys[kept - 1])
            keys[kept++] = keys[i];
    return kept;
}
