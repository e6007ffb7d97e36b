/* Small things that every source file uses. */
#pragma once

#include "quoin/base.h"

#include <stdbool.h>
#include <string.h>

/* Returns from the enclosing function if `call` fails. */
#define QN_TRY(call)               \
    do {                           \
        qn_status tried_ = (call); \
        if (tried_ != QN_OK)       \
            return tried_;         \
    } while (0)

#define QN_COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
#define QN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define QN_MAX(a, b) ((a) > (b) ? (a) : (b))

/* For helpers that must dissolve into their caller: vector code, and loops specialised by a constant argument. */
#define QN_INLINE static inline __attribute__((always_inline))
#define QN_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))
