#include "base/number.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

/* No float or halfway point has more than 112 significant digits. */
enum { DIGITS_THAT_MATTER = 120, LARGEST_EXPONENT = 99999 };

static const char *parse_exponent(const char *text, const char *end, int64_t *exponent)
{
    if (text == end || qn_lower(*text) != 'e')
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

const char *qn_parse_float(const char *text, const char *end, float *value)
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
