#include "base/sort.h"

#include "base/simd.h"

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

/* Each number's place is the count of those that go before it. That has no branch to mispredict. */
static void sort_by_rank(int32_t *numbers, int32_t count)
{
    int32_t copy[FEW + 3];
    qn_f4_store(copy + count - 1, (qn_f4)(qn_i4){INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX});
    memcpy(copy, numbers, (size_t)count * sizeof *numbers);
    uint8_t equal_before[FEW] = {0};
    for (int32_t i = 0; i < count; i++) {
        qn_i4 below = {0};
        for (int32_t j = 0; j < count; j += 4)
            below -= (qn_i4)qn_f4_load(copy + j) < copy[i];
        int32_t rank = below[0] + below[1] + below[2] + below[3];
        numbers[rank + equal_before[rank]++] = copy[i];
    }
}

static void sort_few_pairs(int32_t *numbers, int32_t count)
{
    uint64_t keys[FEW];
    for (int32_t i = 0; i < count; i++)
        keys[i] = qn_key_at(numbers, i, 2);
    insertion_sort(keys, count);
    for (int32_t i = 0; i < count; i++)
        qn_put_key(numbers, i, 2, keys[i]);
}

/* Moves the items with `bit` clear to the front, and returns how many they are. */
QN_INLINE int32_t split_on_bit(int32_t *numbers, int32_t count, int32_t width, uint64_t bit)
{
    int32_t clear = 0;
    for (int32_t i = 0; i < count; i++) {
        uint64_t key = qn_key_at(numbers, i, width);
        qn_put_key(numbers, i, width, qn_key_at(numbers, clear, width));
        qn_put_key(numbers, clear, width, key);
        clear += !(key & bit);
    }
    return clear;
}

QN_INLINE void sort_in_place(int32_t *numbers, int32_t count, int32_t width)
{
    /* Each split uses up a bit, so the parts that wait are fewer than the bits of a key. */
    qn_range waiting[64];
    waiting[0] = (qn_range){0, count};
    for (int32_t top = 1; top > 0;) {
        qn_range part = waiting[--top];
        int32_t size = part.end - part.begin;
        if (size < 2)
            continue;
        int32_t *first = numbers + (ptrdiff_t)part.begin * width;
        if (size <= FEW) {
            (width == 1 ? sort_by_rank : sort_few_pairs)(first, size);
            continue;
        }
        uint64_t varying = 0;
        for (int32_t i = 1; i < size; i++)
            varying |= qn_key_at(first, i, width) ^ qn_key_at(first, 0, width);
        if (varying) {
            int32_t middle =
                part.begin + split_on_bit(first, size, width, (uint64_t)1 << (63 - __builtin_clzll(varying)));
            waiting[top++] = (qn_range){middle, part.end};
            waiting[top++] = (qn_range){part.begin, middle};
        }
    }
}

void qn_sort_in_place(int32_t *numbers, int32_t count)
{
    sort_in_place(numbers, count, 1);
}

void qn_sort_pairs_in_place(int32_t *numbers, int32_t count)
{
    sort_in_place(numbers, count, 2);
}
