/* Numbers of about 104 bits, as the sum of two doubles (Dekker 1971). */
#pragma once

#include "base/expansion.h"

typedef struct qn_wide {
    double high, low; /* `high` is the nearest double to the sum */
} qn_wide;

static inline qn_wide qn_wide_sum(double a, double b)
{
    double sum = a + b, of_b = sum - a;
    return (qn_wide){sum, (a - (sum - of_b)) + (b - of_b)};
}

static inline qn_wide qn_wide_product(double a, double b)
{
    double product = a * b, a_high = qn_high_half(a), b_high = qn_high_half(b), a_low = a - a_high, b_low = b - b_high;
    return (qn_wide){product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low};
}

static inline qn_wide qn_wide_add(qn_wide a, qn_wide b)
{
    qn_wide sum = qn_wide_sum(a.high, b.high);
    return qn_wide_sum(sum.high, sum.low + (a.low + b.low));
}

static inline qn_wide qn_wide_negate(qn_wide a)
{
    return (qn_wide){-a.high, -a.low};
}

static inline qn_wide qn_wide_multiply(qn_wide a, qn_wide b)
{
    qn_wide product = qn_wide_product(a.high, b.high);
    return qn_wide_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline qn_wide qn_wide_divide(qn_wide a, qn_wide b)
{
    double quotient = a.high / b.high;
    qn_wide rest = qn_wide_add(a, qn_wide_multiply(b, (qn_wide){-quotient, 0}));
    return qn_wide_sum(quotient, rest.high / b.high);
}

static inline bool qn_wide_less(qn_wide a, qn_wide b)
{
    return a.high < b.high || (a.high == b.high && a.low < b.low);
}
