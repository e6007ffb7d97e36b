/* The steps from a finite float's bits to its shortest text, after Giulietti, "The Schubfach way to render doubles"
 * (2020). All but the last are free of branches, so that a loop over many floats compiles to vector instructions. */
#pragma once

#include "base/digits.h"
#include "base/number.h"

/* The leading 64 bits of each power of ten from 10^-31 to 10^45, rounded up. */
extern const uint64_t qn_leading_bits[];

QN_INLINE uint32_t qn_pick(bool condition, uint32_t yes, uint32_t no)
{
    return no ^ ((yes ^ no) & (0U - condition));
}

QN_INLINE int32_t qn_binary_exponent(uint32_t bits)
{
    int32_t biased = (int32_t)(bits >> 23 & 0xff);
    return QN_MAX(biased, 1) - 150;
}

/* Whether the float below is nearer than the one above. */
QN_INLINE bool qn_is_lopsided(uint32_t bits)
{
    return (bits << 9 == 0) & ((bits >> 23 & 0xff) > 1);
}

/* Of the last digit that can matter. The constants are log10(2) and log10(4/3) in fixed point. */
QN_INLINE int32_t qn_decimal_exponent(uint32_t bits)
{
    return (qn_binary_exponent(bits) * 1262611 - (int32_t)qn_pick(qn_is_lopsided(bits), 524031, 0)) >> 22;
}

typedef struct qn_power {
    uint32_t high, low;
} qn_power;

QN_INLINE qn_power qn_power_of_exponent(int32_t decimal_exponent)
{
    uint64_t leading = qn_leading_bits[31 - decimal_exponent];
    return (qn_power){(uint32_t)(leading >> 32), (uint32_t)leading};
}

/* The top 32 bits of the product, made odd if it is inexact, so that comparing it with an even number is exact. */
QN_INLINE uint32_t qn_scale_to_odd(qn_power power, uint32_t value)
{
    uint32_t carried = (uint32_t)((uint64_t)power.low * value >> 32), middle = power.high * value + carried;
    uint32_t top = (uint32_t)((uint64_t)power.high * value >> 32) + (middle < carried);
    return top | (middle > 1);
}

/* digits * 10^exponent */
typedef struct qn_decimal {
    uint32_t digits;
    int32_t exponent;
} qn_decimal;

/* Of the shortest decimals that round to the float, the nearest. It has no sign, and may end in zeros. */
QN_INLINE qn_decimal qn_shortest_decimal(uint32_t bits, qn_power power)
{
    uint32_t significand = (bits & 0x7fffff) | qn_pick((bits & 0x7f800000) != 0, 0x800000, 0);
    int32_t exponent = qn_decimal_exponent(bits);
    int32_t shift = qn_binary_exponent(bits) + (-exponent * 1741647 >> 19) + 1; /* log2(10) in fixed point */
    /* It is from 1 to 4, and not every instruction set can shift lanes by different amounts. */
    uint32_t unit = qn_pick(shift > 2, 8 * (uint32_t)shift - 16, 2 * (uint32_t)shift), middle = 4 * significand * unit;

    /* The float and the ends of its rounding interval, in quarters of the last digit. */
    uint32_t odd = significand & 1, exact = qn_scale_to_odd(power, middle);
    uint32_t low = qn_scale_to_odd(power, middle - qn_pick(qn_is_lopsided(bits), unit, 2 * unit)) + odd;
    uint32_t high = qn_scale_to_odd(power, middle + 2 * unit) - odd;

    uint32_t below = exact / 4, tens = below / 10 * 10;
    bool nearer_above = exact + (below & 1) > 4 * below + 2;
    uint32_t digits = below + ((low > 4 * below) | ((4 * below + 4 <= high) & nearer_above));
    digits = qn_pick(4 * tens + 40 <= high, tens + 10, digits);
    digits = qn_pick(low <= 4 * tens, tens, digits);
    return (qn_decimal){qn_pick(significand == 0, 0, digits), exponent};
}

/* Nine digits, one per byte: a first one and two fours. */
typedef struct qn_spelling {
    uint32_t first, front, back;
    int32_t count;        /* without the zeros at the end */
    int32_t before_point; /* negative for zeros after it */
} qn_spelling;

QN_INLINE qn_decimal qn_pad_decimal(qn_decimal number, uint32_t factor, int32_t zeros)
{
    bool fits = number.digits < 1000000000 / factor;
    return (qn_decimal){qn_pick(fits, number.digits * factor, number.digits),
                        number.exponent - (int32_t)qn_pick(fits, (uint32_t)zeros, 0)};
}

QN_INLINE qn_spelling qn_spell(qn_decimal number)
{
    number = qn_pad_decimal(qn_pad_decimal(number, 10000, 4), 10000, 4);
    number = qn_pad_decimal(qn_pad_decimal(number, 100, 2), 10, 1);
    uint32_t first = number.digits / 100000000, first_five = number.digits / 10000;
    uint32_t front = qn_spread_four_digits(first_five - 10000 * first);
    uint32_t back = qn_spread_four_digits(number.digits - 10000 * first_five);
    uint32_t last = qn_pick(back != 0, back, front);
    uint32_t count = qn_pick(back != 0, 5, 1) + (last != 0) + (last > 0xff) + (last > 0xffff) + (last > 0xffffff);
    return (qn_spelling){first, front, back, (int32_t)count,
                         (int32_t)qn_pick(first != 0, (uint32_t)(number.exponent + 9), 1)};
}

QN_INLINE char *qn_print_spelling(char *to, uint32_t bits, qn_spelling number)
{
    uint64_t rest = number.front | (uint64_t)number.back << 32 | QN_EIGHT_ZEROS;
    *to = '-';
    to += bits >> 31;
    if (number.before_point <= 0 && number.before_point > -5) {
        memcpy(to, "0.00000", 8);
        to += 2 - number.before_point;
        *to = (char)('0' + number.first);
        qn_store_word(to + 1, rest);
        return to + number.count;
    }
    bool plain = number.before_point > 0 && number.before_point < 9;
    int32_t point = plain ? number.before_point : 1;
    *to = (char)('0' + number.first);
    qn_store_word(to + 1, rest);
    to[point] = '.';
    qn_store_word(to + point + 1, rest >> 8 * (point - 1));
    to += number.count > point ? number.count + 1 : point;
    if (plain)
        return to;
    *to = 'e';
    return qn_print_int(to + 1, number.before_point - 1);
}
