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

/* Moves the numbers with `bit` clear to the front, and returns how many they are. */
static int32_t split_on_bit(int32_t *numbers, int32_t count, int32_t bit)
{
    int32_t clear = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t number = numbers[i];
        numbers[i] = numbers[clear];
        numbers[clear] = number;
        clear += !(number & bit);
    }
    return clear;
}

void qn_sort_in_place(int32_t *numbers, int32_t count)
{
    /* Each split uses up a bit, so the parts that wait are fewer than the bits of a number. */
    qn_range waiting[32];
    waiting[0] = (qn_range){0, count};
    for (int32_t top = 1; top > 0;) {
        qn_range part = waiting[--top];
        int32_t size = part.end - part.begin, varying = 0;
        if (size < 2)
            continue;
        int32_t *first = numbers + part.begin;
        if (size <= FEW) {
            sort_by_rank(first, size);
            continue;
        }
        for (int32_t i = 1; i < size; i++)
            varying |= first[i] ^ first[0];
        if (varying) {
            int32_t middle = part.begin + split_on_bit(first, size, 1 << (31 - __builtin_clz((uint32_t)varying)));
            waiting[top++] = (qn_range){middle, part.end};
            waiting[top++] = (qn_range){part.begin, middle};
        }
    }
}
