/* Printing numbers. Floats follow Giulietti, "The Schubfach way to render doubles" (2020). */
#include "base/number.h"

#include "base/digits.h"

enum { LOWEST_POWER = -31 };

/* The leading 64 bits of each power of ten, rounded up. */
static const uint64_t leading_bits[] = {
    0x81ceb32c4b43fcf5U, 0xa2425ff75e14fc32U, 0xcad2f7f5359a3b3fU, 0xfd87b5f28300ca0eU, 0x9e74d1b791e07e49U,
    0xc612062576589ddbU, 0xf79687aed3eec552U, 0x9abe14cd44753b53U, 0xc16d9a0095928a28U, 0xf1c90080baf72cb2U,
    0x971da05074da7befU, 0xbce5086492111aebU, 0xec1e4a7db69561a6U, 0x9392ee8e921d5d08U, 0xb877aa3236a4b44aU,
    0xe69594bec44de15cU, 0x901d7cf73ab0acdaU, 0xb424dc35095cd810U, 0xe12e13424bb40e14U, 0x8cbccc096f5088ccU,
    0xafebff0bcb24aaffU, 0xdbe6fecebdedd5bfU, 0x89705f4136b4a598U, 0xabcc77118461cefdU, 0xd6bf94d5e57a42bdU,
    0x8637bd05af6c69b6U, 0xa7c5ac471b478424U, 0xd1b71758e219652cU, 0x83126e978d4fdf3cU, 0xa3d70a3d70a3d70bU,
    0xcccccccccccccccdU, 0x8000000000000000U, 0xa000000000000000U, 0xc800000000000000U, 0xfa00000000000000U,
    0x9c40000000000000U, 0xc350000000000000U, 0xf424000000000000U, 0x9896800000000000U, 0xbebc200000000000U,
    0xee6b280000000000U, 0x9502f90000000000U, 0xba43b74000000000U, 0xe8d4a51000000000U, 0x9184e72a00000000U,
    0xb5e620f480000000U, 0xe35fa931a0000000U, 0x8e1bc9bf04000000U, 0xb1a2bc2ec5000000U, 0xde0b6b3a76400000U,
    0x8ac7230489e80000U, 0xad78ebc5ac620000U, 0xd8d726b7177a8000U, 0x878678326eac9000U, 0xa968163f0a57b400U,
    0xd3c21bcecceda100U, 0x84595161401484a0U, 0xa56fa5b99019a5c8U, 0xcecb8f27f4200f3aU, 0x813f3978f8940985U,
    0xa18f07d736b90be6U, 0xc9f2c9cd04674edfU, 0xfc6f7c4045812297U, 0x9dc5ada82b70b59eU, 0xc5371912364ce306U,
    0xf684df56c3e01bc7U, 0x9a130b963a6c115dU, 0xc097ce7bc90715b4U, 0xf0bdc21abb48db21U, 0x96769950b50d88f5U,
    0xbc143fa4e250eb32U, 0xeb194f8e1ae525feU, 0x92efd1b8d0cf37bfU, 0xb7abc627050305aeU, 0xe596b7b0c643c71aU,
    0x8f7e32ce7bea5c70U, 0xb35dbf821ae4f38cU,
};

/* digits * 10^exponent */
typedef struct decimal {
    uint32_t digits;
    int32_t exponent;
} decimal;

/* The top 32 bits of the product, made odd if it is inexact, so that comparing it with an even number is exact. */
static inline uint32_t scale(uint64_t power, uint32_t value)
{
    uint64_t product = (power >> 32) * value + ((power & UINT32_MAX) * value >> 32);
    return (uint32_t)(product >> 32) | ((uint32_t)product > 1);
}

/* Of the shortest decimals that round to this positive float, the nearest. It may end in zeros. */
static inline decimal shortest_decimal(uint32_t bits)
{
    uint32_t fraction = bits & 0x7fffff, biased = bits >> 23;
    uint32_t significand = biased ? fraction | 0x800000 : fraction;
    int32_t binary = (int32_t)QN_MAX(biased, 1) - 150;
    bool lopsided = fraction == 0 && biased > 1; /* the float below is nearer than the one above */

    /* The constants are log10(2), log10(4/3) and log2(10) in fixed point. */
    int32_t exponent = (binary * 1262611 - (lopsided ? 524031 : 0)) >> 22;
    int32_t shift = binary + (-exponent * 1741647 >> 19) + 1;
    uint64_t power = leading_bits[-exponent - LOWEST_POWER];

    /* The float and the ends of its rounding interval, in quarters of the last digit. */
    uint32_t odd = significand & 1, exact = scale(power, 4 * significand << shift);
    uint32_t low = scale(power, (4 * significand - 2 + lopsided) << shift) + odd;
    uint32_t high = scale(power, (4 * significand + 2) << shift) - odd;

    uint32_t below = exact / 4, tens = below / 10 * 10, halfway = 4 * below + 2;
    uint32_t nearer_above = exact + (below & 1) > halfway;
    uint32_t digits = below + ((low > 4 * below) | ((4 * below + 4 <= high) & nearer_above));
    digits = 4 * tens + 40 <= high ? tens + 10 : digits;
    digits = low <= 4 * tens ? tens : digits;
    return (decimal){digits, exponent};
}

static char *print_word(char *to, const char word[4])
{
    memcpy(to, word, 4);
    return to + strlen(word);
}

char *qn_print_float(char *to, float value)
{
    enum { INFINITE_BITS = 0x7f800000 };
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t magnitude = bits & INT32_MAX;
    if (magnitude > INFINITE_BITS)
        return print_word(to, "nan");
    *to = '-';
    to += bits >> 31;
    if (magnitude == INFINITE_BITS)
        return print_word(to, "inf");
    if (magnitude == 0) {
        *to = '0';
        return to + 1;
    }

    /* Padded to nine digits, the number is a first digit and a word of eight more. */
    decimal number = shortest_decimal(magnitude);
    int32_t length = qn_digit_count(number.digits), before_point = length + number.exponent;
    uint32_t padded = number.digits * qn_power_of_ten(9 - length);
    char first = (char)('0' + padded / 100000000);
    uint64_t rest = qn_spread_digits(padded % 100000000);
    int32_t count = rest ? 9 - __builtin_clzll(rest) / 8 : 1;
    rest |= QN_EIGHT_ZEROS;

    if (before_point <= 0 && before_point > -5) {
        memcpy(to, "0.00000", 8);
        to += 2 - before_point;
        *to = first;
        qn_store_word(to + 1, rest);
        return to + count;
    }
    bool plain = before_point > 0 && before_point < 9;
    int32_t point = plain ? before_point : 1;
    *to = first;
    qn_store_word(to + 1, rest);
    to[point] = '.';
    qn_store_word(to + point + 1, rest >> 8 * (point - 1));
    to += count > point ? count + 1 : point;
    if (plain)
        return to;
    *to = 'e';
    return qn_print_int(to + 1, before_point - 1);
}

static char *print_unsigned(char *to, uint64_t value)
{
    if (value < 100000000)
        return qn_print_short(to, (uint32_t)value);
    to = print_unsigned(to, value / 100000000);
    qn_store_word(to, qn_spread_digits((uint32_t)(value % 100000000)) | QN_EIGHT_ZEROS);
    return to + 8;
}

char *qn_print_int(char *to, int64_t value)
{
    *to = '-';
    return print_unsigned(to + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}
