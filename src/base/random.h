/* Hashing, which is also where random numbers come from. */
#pragma once

#include "base/common.h"

/* The finaliser of SplitMix64 (Steele, Lea and Flood 2014): one to one, and every bit affects every other. */
static inline uint64_t qn_mix64(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/* SplitMix64 itself, for serial code. */
static inline uint64_t qn_next_random(uint64_t *state)
{
    return qn_mix64(*state += 0x9e3779b97f4a7c15U);
}

/* The number of sample `i` among `count` things: by the golden ratio, which falls in step with no grid. */
static inline int32_t qn_spread_sample(int32_t i, int32_t count)
{
    return (int32_t)((uint64_t)((uint32_t)i * 0x9e3779b9U) * (uint32_t)count >> 32);
}

/* Counter-based numbers: a key names a sequence, and any member of it can be had alone, on any thread. Each use of one
 * seed takes a stream of its own. */
static inline uint64_t qn_random_key(int32_t seed, int32_t stream)
{
    uint64_t state = (uint64_t)(uint32_t)stream << 32 | (uint32_t)seed;
    return qn_next_random(&state);
}

/* Replaces a counter by its random bits. `x` is a uint32_t or a vector of them. The multipliers are those of Wellons's
 * "triple32" hash, and half of the key goes in between rounds, so that no sequence is a shifted copy of another. */
#define QN_RANDOMISE(x, key)                                             \
    do {                                                                 \
        (x) += (uint32_t)(key);                                          \
        (x) = ((x) ^ (x) >> 17) * 0xed5ad4bbU + (uint32_t)((key) >> 32); \
        (x) = ((x) ^ (x) >> 11) * 0xac4c1b51U;                           \
        (x) = ((x) ^ (x) >> 15) * 0x31848babU;                           \
        (x) ^= (x) >> 14;                                                \
    } while (0)

static inline uint32_t qn_random(uint64_t key, uint32_t counter)
{
    QN_RANDOMISE(counter, key);
    return counter;
}

uint64_t qn_hash_bytes(const void *data, size_t size, uint64_t seed);
