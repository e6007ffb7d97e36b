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

uint64_t qn_hash_bytes(const void *data, size_t size, uint64_t seed);
