#include "base/maths.h"

/* Within 45 degrees of zero, nine terms of each Taylor series reach the last bit of a double. */
static qn_sincos sincos_near_zero(double radians)
{
    double square = radians * radians, sine = 1, cosine = 1;
    for (int32_t n = 18; n > 0; n -= 2) {
        sine = 1 - sine * square / (n * (n + 1));
        cosine = 1 - cosine * square / (n * (n - 1));
    }
    return (qn_sincos){sine * radians, cosine};
}

qn_sincos qn_sincos_degrees(double degrees)
{
    if (!isfinite(degrees))
        return (qn_sincos){NAN, NAN};
    double within_turn = fmod(degrees, 360);
    double quarters = floor(within_turn / 90 + 0.5);
    qn_sincos r = sincos_near_zero((within_turn - 90 * quarters) * (QN_PI / 180));

    /* Subtracting from zero, unlike negating, never makes a negative zero. */
    switch ((int32_t)quarters & 3) {
    case 0:
        return r;
    case 1:
        return (qn_sincos){r.cos, 0 - r.sin};
    case 2:
        return (qn_sincos){0 - r.sin, 0 - r.cos};
    default:
        return (qn_sincos){0 - r.cos, r.sin};
    }
}
