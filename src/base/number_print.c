#include "base/number.h"

#include "base/spelling.h"

#include <math.h>

const uint64_t qn_leading_bits[] = {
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

char *qn_print_float(char *to, float value)
{
    if (!isfinite(value)) {
        const char *word = isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
        memcpy(to, word, 4);
        return to + strlen(word);
    }
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    qn_power power = qn_power_of_exponent(qn_decimal_exponent(bits));
    return qn_print_spelling(to, bits, qn_spell(qn_shortest_decimal(bits, power)));
}

static char *print_unsigned(char *to, uint64_t value)
{
    if (value < 100000000)
        return qn_print_digits(to, qn_eight_digits((uint32_t)value));
    to = print_unsigned(to, value / 100000000);
    qn_store_word(to, qn_eight_digits((uint32_t)(value % 100000000)));
    return to + 8;
}

char *qn_print_int(char *to, int64_t value)
{
    *to = '-';
    return print_unsigned(to + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

char *qn_print_json_float(char *to, float value)
{
    if (isfinite(value))
        return qn_print_float(to, value);
    for (const char *c = isnan(value) ? "NaN" : value < 0 ? "-1e999" : "1e999"; *c; c++)
        *to++ = *c;
    return to;
}
