/* From an attribute's value to the bits in a vertex, a component per lane. Corners are compared by these bits, so
 * each number has one code: there is one zero and one NaN. */
#pragma once

#include "bake/sources.h"

QN_INLINE qn_i4 qn_encode_float(qn_f4 value)
{
    qn_i4 is_nan = ((qn_i4)value & INT32_MAX) > 0x7f800000;
    return (qn_i4)qn_f4_select(is_nan, (qn_f4)(qn_i4){0x7fc00000, 0x7fc00000, 0x7fc00000, 0x7fc00000}, value);
}

/* IEEE 754 binary16, to the nearest with ties to even. */
QN_INLINE qn_i4 qn_encode_half(qn_f4 value)
{
    qn_f4 size = (qn_f4)((qn_i4)value & INT32_MAX);
    qn_i4 is_nan = (qn_i4)size > 0x7f800000;
    size = qn_f4_min(size, qn_f4_splat(0x1p16F)); /* whose code is that of infinity */

    /* Adding a power of two that is 13 binades up rounds to a half's precision, and leaves its digits at the bottom. */
    qn_i4 binade = (qn_i4)qn_f4_max(size, qn_f4_splat(0x1p-14F)) & 0x7f800000;
    qn_i4 shifter = binade + (13 << 23);
    qn_i4 digits = (qn_i4)(size + (qn_f4)shifter) - shifter;
    qn_i4 code = (binade >> 13) - ((127 - 14) << 10) + digits;
    qn_i4 sign = (qn_i4)value >> 16 & 0x8000 & (code != 0) & ~is_nan;
    return code | sign | (is_nan & 0x200);
}

/* Clamps, scales, and rounds to the nearest with ties to even. NaN becomes zero. */
QN_INLINE qn_i4 qn_encode_fixed(qn_f4 value, float low, float high, float unit)
{
    const qn_f4 shifter = qn_f4_splat(0x1.8p23F);
    qn_i4 is_nan = ((qn_i4)value & INT32_MAX) > 0x7f800000;
    qn_f4 clamped = qn_f4_min(qn_f4_max(value, qn_f4_splat(low)), qn_f4_splat(high));
    return ((qn_i4)(clamped * unit + shifter) - (qn_i4)shifter) & ~is_nan;
}

/* In doubles, which hold every 32-bit integer. */
static inline qn_i4 qn_encode_wide(const qn_part *part, qn_i4 kept, double low, double high)
{
    qn_i4 code = {0};
    for (int32_t i = 0; i < part->components; i++) {
        double source = part->stamp.type & QN_INTS ? (double)kept[i] : (double)((qn_f4)kept)[i];
        double value = source * part->scale[i] + part->bias[i];
        if (!isnan(value))
            code[i] = (int32_t)(uint32_t)(int64_t)rint(QN_MIN(QN_MAX(value, low), high));
    }
    return code;
}

/* `format` and `from_ints` repeat what is in `part`, so that a loop can be specialised for them. */
QN_INLINE qn_i4 qn_encode_as(const qn_part *part, qn_f4 source, qn_format format, bool from_ints)
{
    qn_i4 kept = (qn_i4)source & part->keep;
    /* Adding the bias, even a zero, turns -0 into 0. */
    qn_f4 value = (from_ints ? __builtin_convertvector(kept, qn_f4) : (qn_f4)kept) * part->scale + part->bias;
    switch (format) {
    case QN_FLOAT32:
        return qn_encode_float(value);
    case QN_FLOAT16:
        return qn_encode_half(value);
    case QN_UNORM8:
        return qn_encode_fixed(value, 0, 1, UINT8_MAX);
    case QN_SNORM8:
        return qn_encode_fixed(value, -1, 1, INT8_MAX);
    case QN_UNORM16:
        return qn_encode_fixed(value, 0, 1, UINT16_MAX);
    case QN_SNORM16:
        return qn_encode_fixed(value, -1, 1, INT16_MAX);
    case QN_UINT8:
        return qn_encode_fixed(value, 0, UINT8_MAX, 1);
    case QN_SINT8:
        return qn_encode_fixed(value, INT8_MIN, INT8_MAX, 1);
    case QN_UINT16:
        return qn_encode_fixed(value, 0, UINT16_MAX, 1);
    case QN_SINT16:
        return qn_encode_fixed(value, INT16_MIN, INT16_MAX, 1);
    case QN_UINT32:
        return qn_encode_wide(part, kept, 0, UINT32_MAX);
    default:
        return qn_encode_wide(part, kept, INT32_MIN, INT32_MAX);
    }
}

static inline qn_i4 qn_encode(const qn_part *part, qn_f4 source)
{
    return qn_encode_as(part, source, part->format, (part->stamp.type & QN_INTS) != 0);
}
