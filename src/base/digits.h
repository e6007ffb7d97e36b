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

/* One byte from 0 to 9 per digit of a number below 10^4. Each step halves every field, dividing by a reciprocal. */
QN_INLINE uint32_t qn_spread_four_digits(uint32_t value)
{
    uint32_t hundreds = value * 10486 >> 20, twos = hundreds | (value - 100 * hundreds) << 16;
    uint32_t tens = twos * 103 >> 10 & 0x000f000f;
    return tens | (twos - 10 * tens) << 8;
}

/* The characters of a number below 10^8, with zeros in front. */
QN_INLINE uint64_t qn_eight_digits(uint32_t value)
{
    return qn_spread_four_digits(value / 10000) | (uint64_t)qn_spread_four_digits(value % 10000) << 32 | QN_EIGHT_ZEROS;
}

/* Prints those characters without the zeros in front, scribbling on eight bytes. */
QN_INLINE char *qn_print_digits(char *to, uint64_t digits)
{
    int32_t zero_bits = __builtin_ctzll((digits ^ QN_EIGHT_ZEROS) | (uint64_t)1 << 56) & ~7;
    qn_store_word(to, digits >> zero_bits);
    return to + 8 - zero_bits / 8;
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
