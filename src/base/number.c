/* Parsing floats. As in Clinger, "How to read floating point numbers accurately" (1990), an estimate in higher
 * precision decides all but the numbers that are nearly halfway between two floats. */
#include "base/number.h"

#include "base/digits.h"
#include "base/text.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

/* No float or halfway point has more than 112 significant digits. */
enum { DIGITS_THAT_MATTER = 120, LARGEST_EXPONENT = 1 << 30 };

enum { MOST_QUICK_DIGITS = 18, LOWEST_POWER = -56 };

static const double powers_of_ten[] = {
    1e-56, 1e-55, 1e-54, 1e-53, 1e-52, 1e-51, 1e-50, 1e-49, 1e-48, 1e-47, 1e-46, 1e-45, 1e-44, 1e-43, 1e-42, 1e-41,
    1e-40, 1e-39, 1e-38, 1e-37, 1e-36, 1e-35, 1e-34, 1e-33, 1e-32, 1e-31, 1e-30, 1e-29, 1e-28, 1e-27, 1e-26, 1e-25,
    1e-24, 1e-23, 1e-22, 1e-21, 1e-20, 1e-19, 1e-18, 1e-17, 1e-16, 1e-15, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9,
    1e-8,  1e-7,  1e-6,  1e-5,  1e-4,  1e-3,  1e-2,  1e-1,  1e0,   1e1,   1e2,   1e3,   1e4,   1e5,   1e6,   1e7,
    1e8,   1e9,   1e10,  1e11,  1e12,  1e13,  1e14,  1e15,  1e16,  1e17,  1e18,  1e19,  1e20,  1e21,  1e22,  1e23,
    1e24,  1e25,  1e26,  1e27,  1e28,  1e29,  1e30,  1e31,  1e32,  1e33,  1e34,  1e35,  1e36,  1e37,  1e38};

QN_INLINE const char *parse_exponent(const char *text, const char *end, int64_t *exponent)
{
    if (text == end || (*text != 'e' && *text != 'E'))
        return text;
    const char *at = text + 1;
    bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    if (at == end || !qn_is_digit(*at))
        return text;
    int64_t value = 0;
    for (; at < end && qn_is_digit(*at); at++)
        value = QN_MIN(value * 10 + (*at - '0'), LARGEST_EXPONENT);
    *exponent += negative ? -value : value;
    return at;
}

__attribute__((noinline)) static const char *parse_exactly(const char *text, const char *end, float *value)
{
    /* strtof rounds correctly, and cannot see the locale if it is given no decimal point. */
    char plain[DIGITS_THAT_MATTER + 32] = "+0";
    size_t length = 2;
    int64_t exponent = 0;
    bool any_digit = false, after_point = false;
    if (text < end && (*text == '-' || *text == '+'))
        plain[0] = *text++;
    for (; text < end && (qn_is_digit(*text) || (*text == '.' && !after_point)); text++) {
        if (*text == '.') {
            after_point = true;
            continue;
        }
        any_digit = true;
        exponent -= after_point;
        if (length == DIGITS_THAT_MATTER) {
            exponent++;
            if (*text != '0')
                plain[length - 1] = '1';
        } else if (length > 2 || *text != '0') {
            plain[length++] = *text;
        }
    }
    if (!any_digit)
        return NULL;
    text = parse_exponent(text, end, &exponent);
    (void)snprintf(plain + length, sizeof plain - length, "e%lld", (long long)exponent);
    *value = strtof(plain, NULL);
    return text;
}

/* Appends a run of digits to *number, which wraps if they are too many. */
QN_INLINE const char *append_digits(const char *text, const char *end, uint64_t *number)
{
    for (; text < end && qn_is_digit(*text); text++)
        *number = *number * 10 + (uint64_t)(*text - '0');
    return text;
}

/* The same, but quicker for runs that are long, as those after the point are. */
QN_INLINE const char *append_many_digits(const char *text, const char *end, uint64_t *number)
{
    while (end - text >= 8) {
        uint64_t word = qn_load_word(text);
        int32_t count = qn_leading_digits(word);
        if (count > 0)
            *number = *number * qn_power_of_ten(count) + qn_gather_digits(word, count);
        text += count;
        if (count < 8)
            return text;
    }
    return append_digits(text, end, number);
}

/* Whether an estimate that is off by a few last places may round to another float than the true value does. */
QN_INLINE bool rounding_is_unsure(double estimate)
{
    enum { SPARE_BITS = DBL_MANT_DIG - FLT_MANT_DIG, HALFWAY = 1 << (SPARE_BITS - 1), MARGIN = 8 };
    uint64_t bits;
    memcpy(&bits, &estimate, sizeof bits);
    return (bits + MARGIN - HALFWAY) % (1 << SPARE_BITS) <= (uint64_t)2 * MARGIN || (estimate < FLT_MIN && bits != 0);
}

/* Zeros before the first other digit cannot make a number wrap. */
static bool has_too_many_digits(const char *text, const char *end)
{
    while (text < end && (*text == '0' || *text == '.'))
        text++;
    return end - text > MOST_QUICK_DIGITS;
}

const char *qn_parse_float(const char *text, const char *end, float *value)
{
    if (text == end)
        return NULL;
    uint32_t negative = *text == '-';
    uint64_t digits = 0;
    int64_t exponent = 0;
    const char *first = text + (negative | (*text == '+')), *at = append_digits(first, end, &digits);
    bool any_digit = at > first;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = append_many_digits(fraction, end, &digits);
        exponent = fraction - at;
        any_digit |= at > fraction;
    }
    if (!any_digit)
        return NULL;
    if (at - first > MOST_QUICK_DIGITS && has_too_many_digits(first, at))
        return parse_exactly(text, end, value);
    at = parse_exponent(at, end, &exponent);
    if ((uint64_t)(exponent - LOWEST_POWER) >= QN_COUNT_OF(powers_of_ten))
        return parse_exactly(text, end, value);

    double estimate = (double)(int64_t)digits * powers_of_ten[exponent - LOWEST_POWER];
    if (rounding_is_unsure(estimate))
        return parse_exactly(text, end, value);
    /* Signs are as good as random, so this one is set without a branch. */
    float magnitude = (float)estimate;
    uint32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits |= negative << 31;
    memcpy(value, &bits, sizeof bits);
    return at;
}
