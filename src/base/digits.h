/* Eight decimal digits at a time, as the bytes of one word. The first is the lowest: every target is little-endian. */
#pragma once

#include "base/common.h"

#define QN_EIGHT_ZEROS 0x3030303030303030U

QN_INLINE uint64_t qn_load_word(const char *from)
{
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

QN_INLINE void qn_store_word(char *to, uint64_t word)
{
    memcpy(to, &word, sizeof word);
}

/* From 0 to 9. */
QN_INLINE uint32_t qn_power_of_ten(int32_t exponent)
{
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
    return powers[exponent];
}

/* `value` must not be zero. */
QN_INLINE int32_t qn_digit_count(uint32_t value)
{
    int32_t at_least = (32 - __builtin_clz(value)) * 1233 >> 12; /* log10(2) in fixed point */
    return at_least + (value >= qn_power_of_ten(at_least));
}

/* One byte from 0 to 9 per digit of a number below 10^8. Each step halves every field, dividing by a reciprocal. */
QN_INLINE uint64_t qn_spread_digits(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007fU;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000fU;
    return tens | (twos - 10 * tens) << 8;
}

/* Prints a number below 10^8, scribbling on eight bytes. */
QN_INLINE char *qn_print_short(char *to, uint32_t value)
{
    uint64_t digits = qn_spread_digits(value);
    int32_t leading_zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
    qn_store_word(to, (digits | QN_EIGHT_ZEROS) >> 8 * leading_zeros);
    return to + 8 - leading_zeros;
}

/* How many of the word's characters are digits, before the first that is not. */
QN_INLINE int32_t qn_leading_digits(uint64_t word)
{
    uint64_t values = word ^ QN_EIGHT_ZEROS;
    uint64_t others = (values | (values + 0x7676767676767676U)) & 0x8080808080808080U;
    return others ? __builtin_ctzll(others) / 8 : 8;
}

/* The number in the first `count` characters, from 1 to 8. Each step joins neighbouring fields. */
QN_INLINE uint32_t qn_gather_digits(uint64_t word, int32_t count)
{
    uint64_t ones = word << (64 - 8 * count) & 0x0f0f0f0f0f0f0f0fU;
    uint64_t twos = ones * (1 + (10 << 8)) >> 8 & 0x00ff00ff00ff00ffU;
    uint64_t fours = twos * (1 + (100 << 16)) >> 16 & 0x0000ffff0000ffffU;
    return (uint32_t)(fours * (1 + ((uint64_t)10000 << 32)) >> 32);
}
