/* Engines flush denormals and sometimes change the rounding. Quoin computes in the IEEE default, or its bits would
 * depend on the host. */
#pragma once

#include <stdint.h>

typedef uint64_t qn_float_mode;

#if defined(__SSE2__)
#include <xmmintrin.h>

#define QN_STANDARD_FLOAT_MODE 0x1f80

static inline qn_float_mode qn_float_mode_get(void)
{
    return _mm_getcsr() & ~0x3fU; /* less the sticky exception flags */
}

static inline void qn_float_mode_set(qn_float_mode mode)
{
    _mm_setcsr((uint32_t)mode);
}
#elif defined(__aarch64__)
#define QN_STANDARD_FLOAT_MODE 0

static inline qn_float_mode qn_float_mode_get(void)
{
    qn_float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void qn_float_mode_set(qn_float_mode mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#else /* WebAssembly has one mode */
#define QN_STANDARD_FLOAT_MODE 0

static inline qn_float_mode qn_float_mode_get(void)
{
    return 0;
}

static inline void qn_float_mode_set(qn_float_mode mode)
{
    (void)mode;
}
#endif

static inline qn_float_mode qn_float_mode_enter(void)
{
    qn_float_mode host = qn_float_mode_get();
    if (host != QN_STANDARD_FLOAT_MODE)
        qn_float_mode_set(QN_STANDARD_FLOAT_MODE);
    return host;
}

static inline void qn_float_mode_leave(const qn_float_mode *host)
{
    if (*host != QN_STANDARD_FLOAT_MODE)
        qn_float_mode_set(*host);
}

/* Holds the standard mode until the end of the scope. Every public call that computes with floats starts with it. */
#define QN_STANDARD_FLOATS \
    __attribute__((cleanup(qn_float_mode_leave), unused)) const qn_float_mode host_mode_ = qn_float_mode_enter()
