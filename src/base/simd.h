/* Vectors of four and eight lanes, and the only place that names an intrinsic.
 *
 * The widths are the same on every instruction set, so sums across lanes are too. Arithmetic, bit operations and
 * subscripts are C's own operators. Eight-lane comparisons and shuffles go through the functions here, because a
 * compiler that has only 128-bit registers would take them apart lane by lane. A mask is -1 where true and 0 elsewhere.
 */
#pragma once

#include "base/isa.h"
#include "base/maths.h"

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

enum { QN_LANES = 8 };

typedef float qn_f4 __attribute__((vector_size(16)));
typedef int32_t qn_i4 __attribute__((vector_size(16)));
typedef float qn_f8 __attribute__((vector_size(32)));
typedef int32_t qn_i8 __attribute__((vector_size(32)));
typedef uint32_t qn_u8 __attribute__((vector_size(32)));
typedef uint8_t qn_bytes __attribute__((vector_size(16)));

/* Four lanes. Loads and stores need no alignment. */

QN_INLINE qn_f4 qn_f4_load(const void *from)
{
    qn_f4 v;
    memcpy(&v, from, sizeof v);
    return v;
}

QN_INLINE void qn_f4_store(void *to, qn_f4 v)
{
    memcpy(to, &v, sizeof v);
}

QN_INLINE qn_f4 qn_f4_splat(float x)
{
    return (qn_f4){x, x, x, x};
}

QN_INLINE qn_f4 qn_f4_select(qn_i4 mask, qn_f4 yes, qn_f4 no)
{
    return (qn_f4)((mask & (qn_i4)yes) | (~mask & (qn_i4)no));
}

/* Like QN_MIN and QN_MAX, these give `b` if either is not a number. */
QN_INLINE qn_f4 qn_f4_min(qn_f4 a, qn_f4 b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#elif defined(__wasm_simd128__)
    return (qn_f4)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return qn_f4_select(a < b, a, b);
#endif
}

QN_INLINE qn_f4 qn_f4_max(qn_f4 a, qn_f4 b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#elif defined(__wasm_simd128__)
    return (qn_f4)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return qn_f4_select(a > b, a, b);
#endif
}

QN_INLINE qn_f4 qn_f4_sqrt(qn_f4 a)
{
#ifdef __SSE2__
    return _mm_sqrt_ps(a);
#elif defined(__wasm_simd128__)
    return (qn_f4)wasm_f32x4_sqrt((v128_t)a);
#else
    return (qn_f4){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

/* Bit i is the sign of lane i. */
QN_INLINE uint32_t qn_i4_bits(qn_i4 mask)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((qn_f4)mask);
#elif defined(__wasm_simd128__)
    return (uint32_t)wasm_i32x4_bitmask((v128_t)mask);
#else
    qn_i4 bits = (mask >> 31) & (qn_i4){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* Bit i tells whether byte i of the sixteen at `from` equals `byte`. */
QN_INLINE uint32_t qn_bytes_equal(const void *from, uint8_t byte)
{
    qn_bytes equal = (qn_bytes)((qn_bytes)qn_f4_load(from) == byte);
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)equal);
#elif defined(__wasm_simd128__)
    return (uint32_t)wasm_i8x16_bitmask((v128_t)equal);
#else
    /* The product gathers the low bit of every byte in its top byte. */
    uint64_t halves[2];
    memcpy(halves, &equal, sizeof halves);
    const uint64_t ones = 0x0101010101010101U, gather = 0x0102040810204080U;
    return (uint32_t)((halves[0] & ones) * gather >> 56 | (halves[1] & ones) * gather >> 56 << 8);
#endif
}

/* For output too large to stay in the cache: spares reading the memory that is about to be overwritten. A kernel that
 * uses it ends with qn_finish_copies_past_cache(). */
QN_INLINE void qn_copy_past_cache(char *to, const char *from, size_t size)
{
    size_t done = 0;
#ifdef __SSE2__
    if ((uintptr_t)to % sizeof(qn_f4) == 0)
        for (; done + sizeof(qn_f4) <= size; done += sizeof(qn_f4))
            _mm_stream_ps((float *)(to + done), qn_f4_load(from + done));
#endif
    if (done < size)
        memcpy(to + done, from + done, size - done);
}

QN_INLINE void qn_finish_copies_past_cache(void)
{
#ifdef __SSE2__
    _mm_sfence();
#endif
}

/* Eight lanes */

#ifdef __AVX2__
#define QN_WIDE_OR_HALVES(wide, halves) (wide)
#else
#define QN_WIDE_OR_HALVES(wide, halves) (halves)
#endif

/* Bit i tells whether byte i of the 32 at `from` is between `low` and `high`, both included. */
QN_INLINE uint32_t qn_bytes_between(const void *from, uint8_t low, uint8_t high)
{
#ifdef __AVX2__
    typedef uint8_t wide __attribute__((vector_size(32)));
    wide bytes = (wide)_mm256_loadu_si256(from);
    return (uint32_t)_mm256_movemask_epi8((__m256i)(bytes - low <= (uint8_t)(high - low)));
#else
    qn_bytes halves[2];
    memcpy(halves, from, sizeof halves);
    qn_bytes front = (qn_bytes)(halves[0] - low <= (uint8_t)(high - low));
    qn_bytes back = (qn_bytes)(halves[1] - low <= (uint8_t)(high - low));
    return qn_bytes_equal(&front, 0xff) | qn_bytes_equal(&back, 0xff) << 16;
#endif
}

typedef union qn_f8_halves {
    qn_f8 whole;
    qn_f4 half[2];
} qn_f8_halves;

QN_INLINE qn_f4 qn_f8_low(qn_f8 v)
{
    return QN_WIDE_OR_HALVES(_mm256_castps256_ps128(v), (qn_f8_halves){v}.half[0]);
}

QN_INLINE qn_f4 qn_f8_high(qn_f8 v)
{
    return QN_WIDE_OR_HALVES(_mm256_extractf128_ps(v, 1), (qn_f8_halves){v}.half[1]);
}

QN_INLINE qn_f8 qn_f8_join(qn_f4 low, qn_f4 high)
{
    return QN_WIDE_OR_HALVES(_mm256_set_m128(high, low), ((qn_f8_halves){.half = {low, high}}).whole);
}

QN_INLINE qn_f8 qn_f8_load(const void *from)
{
    return QN_WIDE_OR_HALVES(_mm256_loadu_ps(from), qn_f8_join(qn_f4_load(from), qn_f4_load((const char *)from + 16)));
}

QN_INLINE void qn_f8_store(void *to, qn_f8 v)
{
    QN_WIDE_OR_HALVES(_mm256_storeu_ps(to, v),
                      (qn_f4_store(to, qn_f8_low(v)), qn_f4_store((char *)to + 16, qn_f8_high(v))));
}

QN_INLINE qn_f8 qn_f8_splat(float x)
{
    return QN_WIDE_OR_HALVES(_mm256_set1_ps(x), qn_f8_join(qn_f4_splat(x), qn_f4_splat(x)));
}

QN_INLINE qn_i8 qn_i8_load(const void *from)
{
    return (qn_i8)qn_f8_load(from);
}

QN_INLINE void qn_i8_store(void *to, qn_i8 v)
{
    qn_f8_store(to, (qn_f8)v);
}

QN_INLINE qn_i8 qn_i8_splat(int32_t x)
{
    return (qn_i8){x, x, x, x, x, x, x, x};
}

#define QN_COMPARE_HALF(half, lanes, a, op, b) ((qn_f4)((lanes)half((qn_f8)(a)) op(lanes) half((qn_f8)(b))))
#define QN_COMPARE(lanes, a, op, b)                                                            \
    QN_WIDE_OR_HALVES((a)op(b), (qn_i8)qn_f8_join(QN_COMPARE_HALF(qn_f8_low, lanes, a, op, b), \
                                                  QN_COMPARE_HALF(qn_f8_high, lanes, a, op, b)))

QN_INLINE qn_i8 qn_f8_less(qn_f8 a, qn_f8 b)
{
    return QN_COMPARE(qn_f4, a, <, b);
}

QN_INLINE qn_i8 qn_f8_less_equal(qn_f8 a, qn_f8 b)
{
    return QN_COMPARE(qn_f4, a, <=, b);
}

QN_INLINE qn_i8 qn_f8_equal(qn_f8 a, qn_f8 b)
{
    return QN_COMPARE(qn_f4, a, ==, b);
}

QN_INLINE qn_i8 qn_i8_less(qn_i8 a, qn_i8 b)
{
    return QN_COMPARE(qn_i4, a, <, b);
}

QN_INLINE qn_i8 qn_i8_equal(qn_i8 a, qn_i8 b)
{
    return QN_COMPARE(qn_i4, a, ==, b);
}

QN_INLINE uint32_t qn_i8_bits(qn_i8 mask)
{
    return QN_WIDE_OR_HALVES((uint32_t)_mm256_movemask_ps((qn_f8)mask),
                             qn_i4_bits((qn_i4)qn_f8_low((qn_f8)mask)) | qn_i4_bits((qn_i4)qn_f8_high((qn_f8)mask))
                                                                             << 4);
}

QN_INLINE qn_f8 qn_f8_select(qn_i8 mask, qn_f8 yes, qn_f8 no)
{
    return QN_WIDE_OR_HALVES(_mm256_blendv_ps(no, yes, (qn_f8)mask),
                             (qn_f8)((mask & (qn_i8)yes) | (~mask & (qn_i8)no)));
}

QN_INLINE qn_f8 qn_f8_min(qn_f8 a, qn_f8 b)
{
    return QN_WIDE_OR_HALVES(_mm256_min_ps(a, b), qn_f8_join(qn_f4_min(qn_f8_low(a), qn_f8_low(b)),
                                                             qn_f4_min(qn_f8_high(a), qn_f8_high(b))));
}

QN_INLINE qn_f8 qn_f8_max(qn_f8 a, qn_f8 b)
{
    return QN_WIDE_OR_HALVES(_mm256_max_ps(a, b), qn_f8_join(qn_f4_max(qn_f8_low(a), qn_f8_low(b)),
                                                             qn_f4_max(qn_f8_high(a), qn_f8_high(b))));
}

/* The least of the eight, in every lane. */
QN_INLINE qn_f4 qn_f8_least(qn_f8 v)
{
    qn_f4 least = qn_f4_min(qn_f8_low(v), qn_f8_high(v));
    least = qn_f4_min(least, __builtin_shufflevector(least, least, 2, 3, 0, 1));
    return qn_f4_min(least, __builtin_shufflevector(least, least, 1, 0, 3, 2));
}

/* For positive numbers, which order like integers: more of a processor's units can compare those. */
QN_INLINE qn_f8 qn_f8_min_positive(qn_f8 a, qn_f8 b)
{
    return QN_WIDE_OR_HALVES((qn_f8)_mm256_min_epi32((__m256i)a, (__m256i)b), qn_f8_min(a, b));
}

QN_INLINE qn_f8 qn_f8_max_positive(qn_f8 a, qn_f8 b)
{
    return QN_WIDE_OR_HALVES((qn_f8)_mm256_max_epi32((__m256i)a, (__m256i)b), qn_f8_max(a, b));
}

QN_INLINE qn_f8 qn_f8_sqrt(qn_f8 a)
{
    return QN_WIDE_OR_HALVES(_mm256_sqrt_ps(a), qn_f8_join(qn_f4_sqrt(qn_f8_low(a)), qn_f4_sqrt(qn_f8_high(a))));
}

QN_INLINE qn_f8 qn_f8_abs(qn_f8 a)
{
    return (qn_f8)((qn_i8)a & INT32_MAX);
}

QN_INLINE qn_f8 qn_f8_floor(qn_f8 a)
{
#ifdef __AVX2__
    return _mm256_floor_ps(a);
#elif defined(__wasm_simd128__)
    return qn_f8_join((qn_f4)wasm_f32x4_floor((v128_t)qn_f8_low(a)), (qn_f4)wasm_f32x4_floor((v128_t)qn_f8_high(a)));
#else
    /* From 2^23 on every float is whole, so adding that much rounds. */
    qn_i8 sign = (qn_i8)a & INT32_MIN;
    qn_f8 shift = (qn_f8)((qn_f8_less(qn_f8_abs(a), qn_f8_splat(0x1p23F)) & (qn_i8)qn_f8_splat(0x1p23F)) | sign);
    qn_f8 nearest = (a + shift) - shift;
    return (qn_f8)((qn_i8)(nearest - (qn_f8)(qn_f8_less(a, nearest) & (qn_i8)qn_f8_splat(1))) | sign);
#endif
}

/* Lane i is the lane of `v` that the lowest three bits of lanes[i] name. */
QN_INLINE qn_i8 qn_i8_permute(qn_i8 v, qn_i8 lanes)
{
    lanes &= QN_LANES - 1;
    return QN_WIDE_OR_HALVES((qn_i8)_mm256_permutevar8x32_epi32((__m256i)v, (__m256i)lanes),
                             ((qn_i8){v[lanes[0]], v[lanes[1]], v[lanes[2]], v[lanes[3]], v[lanes[4]], v[lanes[5]],
                                      v[lanes[6]], v[lanes[7]]}));
}

/* Stores the lanes whose bit is set side by side, and returns how many they are. It may write all eight places. */
QN_INLINE int32_t qn_i8_store_chosen(int32_t *to, qn_i8 v, uint32_t bits)
{
#ifdef __AVX2__
    static const qn_i4 lanes[16] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    qn_f4_store(to, _mm_permutevar_ps(qn_f8_low((qn_f8)v), (__m128i)lanes[bits & 15]));
    qn_f4_store(to + __builtin_popcount(bits & 15), _mm_permutevar_ps(qn_f8_high((qn_f8)v), (__m128i)lanes[bits >> 4]));
    return __builtin_popcount(bits);
#else
    int32_t count = 0;
#pragma GCC unroll 8
    for (int32_t lane = 0; lane < QN_LANES; lane++) {
        to[count] = v[lane];
        count += (int32_t)(bits >> lane & 1);
    }
    return count;
#endif
}

/* In each half: lanes i and j of `a`, then lanes k and l of `b`. */
#define QN_SHUFFLE_HALF(half, a, b, i, j, k, l) __builtin_shufflevector(half(a), half(b), i, j, (k) + 4, (l) + 4)
#define QN_SHUFFLE(a, b, i, j, k, l)                      \
    QN_WIDE_OR_HALVES(                                    \
        _mm256_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i)), \
        qn_f8_join(QN_SHUFFLE_HALF(qn_f8_low, a, b, i, j, k, l), QN_SHUFFLE_HALF(qn_f8_high, a, b, i, j, k, l)))

/* Transposes the four low halves as a matrix, and the four high halves as another. */
QN_INLINE void qn_f8_transpose_halves(qn_f8 v[4])
{
    qn_f8 front01 = QN_SHUFFLE(v[0], v[1], 0, 1, 0, 1), back01 = QN_SHUFFLE(v[0], v[1], 2, 3, 2, 3);
    qn_f8 front23 = QN_SHUFFLE(v[2], v[3], 0, 1, 0, 1), back23 = QN_SHUFFLE(v[2], v[3], 2, 3, 2, 3);
    v[0] = QN_SHUFFLE(front01, front23, 0, 2, 0, 2);
    v[1] = QN_SHUFFLE(front01, front23, 1, 3, 1, 3);
    v[2] = QN_SHUFFLE(back01, back23, 0, 2, 0, 2);
    v[3] = QN_SHUFFLE(back01, back23, 1, 3, 1, 3);
}

/* Four doubles */

typedef double qn_d4 __attribute__((vector_size(32)));

QN_INLINE qn_d4 qn_f4_widen(qn_f4 v)
{
    return QN_WIDE_OR_HALVES(_mm256_cvtps_pd(v), __builtin_convertvector(v, qn_d4));
}

QN_INLINE qn_d4 qn_i4_widen(qn_i4 v)
{
    return QN_WIDE_OR_HALVES(_mm256_cvtepi32_pd((__m128i)v), __builtin_convertvector(v, qn_d4));
}

QN_INLINE qn_f4 qn_d4_narrow(qn_d4 v)
{
    return __builtin_convertvector(v, qn_f4);
}

QN_INLINE qn_d4 qn_d4_abs(qn_d4 v)
{
    return (qn_d4)((qn_u8)v & ~(qn_u8)(qn_d4){-0.0, -0.0, -0.0, -0.0});
}

QN_INLINE qn_d4 qn_d4_sqrt(qn_d4 v)
{
    return QN_WIDE_OR_HALVES(_mm256_sqrt_pd(v), ((qn_d4){sqrt(v[0]), sqrt(v[1]), sqrt(v[2]), sqrt(v[3])}));
}

/* Bit i is the sign of lane i. */
QN_INLINE uint32_t qn_d4_signs(qn_d4 v)
{
    return QN_WIDE_OR_HALVES(
        (uint32_t)_mm256_movemask_pd(v),
        qn_i4_bits((qn_i4)__builtin_shufflevector(qn_f8_low((qn_f8)v), qn_f8_high((qn_f8)v), 1, 3, 5, 7)));
}

/* Eight 3D vectors, one per lane */

typedef struct qn_v8 {
    qn_f8 x, y, z;
} qn_v8;

QN_INLINE qn_v8 qn_v8_splat(qn_vec3 a)
{
    return (qn_v8){qn_f8_splat(a.x), qn_f8_splat(a.y), qn_f8_splat(a.z)};
}

/* Reads exactly eight. */
QN_INLINE qn_v8 qn_v8_load(const qn_vec3 *from)
{
    const float *f = (const float *)from;
    qn_f8 xyzx = qn_f8_join(qn_f4_load(f), qn_f4_load(f + 12));
    qn_f8 yzxy = qn_f8_join(qn_f4_load(f + 4), qn_f4_load(f + 16));
    qn_f8 zxyz = qn_f8_join(qn_f4_load(f + 8), qn_f4_load(f + 20));
    qn_f8 xyxy = QN_SHUFFLE(yzxy, zxyz, 2, 3, 1, 2), yzyz = QN_SHUFFLE(xyzx, yzxy, 1, 2, 0, 1);
    return (qn_v8){QN_SHUFFLE(xyzx, xyxy, 0, 3, 0, 2), QN_SHUFFLE(yzyz, xyxy, 0, 2, 1, 3),
                   QN_SHUFFLE(yzyz, zxyz, 1, 3, 0, 3)};
}

QN_INLINE void qn_v8_store(qn_vec3 *to, qn_v8 v)
{
    qn_f8 xxyy = QN_SHUFFLE(v.x, v.y, 0, 2, 0, 2), yyzz = QN_SHUFFLE(v.y, v.z, 1, 3, 1, 3);
    qn_f8 zzxx = QN_SHUFFLE(v.z, v.x, 0, 2, 1, 3);
    qn_f8 xyzx = QN_SHUFFLE(xxyy, zzxx, 0, 2, 0, 2), yzxy = QN_SHUFFLE(yyzz, xxyy, 0, 2, 1, 3);
    qn_f8 zxyz = QN_SHUFFLE(zzxx, yyzz, 1, 3, 1, 3);
    float *f = (float *)to;
    qn_f8_store(f, qn_f8_join(qn_f8_low(xyzx), qn_f8_low(yzxy)));
    qn_f8_store(f + 8, qn_f8_join(qn_f8_low(zxyz), qn_f8_high(xyzx)));
    qn_f8_store(f + 16, qn_f8_join(qn_f8_high(yzxy), qn_f8_high(zxyz)));
}

/* For the end of an array: these touch only the first `count`, if that is under eight. Other lanes read as zero. */
QN_INLINE qn_v8 qn_v8_load_some(const qn_vec3 *from, int32_t count)
{
    if (count >= QN_LANES)
        return qn_v8_load(from);
    qn_vec3 padded[QN_LANES] = {0};
    memcpy(padded, from, (size_t)count * sizeof *from);
    return qn_v8_load(padded);
}

QN_INLINE void qn_f8_store_some(float *to, qn_f8 v, int32_t count)
{
    if (count >= QN_LANES)
        qn_f8_store(to, v);
    else
        memcpy(to, &v, (size_t)count * sizeof *to);
}

QN_INLINE void qn_v8_store_some(qn_vec3 *to, qn_v8 v, int32_t count)
{
    qn_vec3 padded[QN_LANES];
    qn_v8_store(count >= QN_LANES ? to : padded, v);
    if (count < QN_LANES)
        memcpy(to, padded, (size_t)count * sizeof *to);
}

/* Lane i is from[indices[i * step]]. Reads four bytes past each, which a block allows and a caller's array may not. */
QN_INLINE qn_v8 qn_v8_gather(const qn_vec3 *from, const int32_t *indices, ptrdiff_t step)
{
    qn_f8 v[4] = {qn_f8_join(qn_f4_load(from + indices[0]), qn_f4_load(from + indices[4 * step])),
                  qn_f8_join(qn_f4_load(from + indices[step]), qn_f4_load(from + indices[5 * step])),
                  qn_f8_join(qn_f4_load(from + indices[2 * step]), qn_f4_load(from + indices[6 * step])),
                  qn_f8_join(qn_f4_load(from + indices[3 * step]), qn_f4_load(from + indices[7 * step]))};
    qn_f8_transpose_halves(v);
    return (qn_v8){v[0], v[1], v[2]};
}

QN_INLINE qn_v8 qn_v8_add(qn_v8 a, qn_v8 b)
{
    return (qn_v8){a.x + b.x, a.y + b.y, a.z + b.z};
}

QN_INLINE qn_v8 qn_v8_sub(qn_v8 a, qn_v8 b)
{
    return (qn_v8){a.x - b.x, a.y - b.y, a.z - b.z};
}

QN_INLINE qn_v8 qn_v8_scale(qn_v8 a, qn_f8 factor)
{
    return (qn_v8){a.x * factor, a.y * factor, a.z * factor};
}

QN_INLINE qn_f8 qn_v8_dot(qn_v8 a, qn_v8 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

QN_INLINE qn_v8 qn_v8_cross(qn_v8 a, qn_v8 b)
{
    return (qn_v8){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

QN_INLINE qn_v8 qn_v8_select(qn_i8 mask, qn_v8 yes, qn_v8 no)
{
    return (qn_v8){qn_f8_select(mask, yes.x, no.x), qn_f8_select(mask, yes.y, no.y), qn_f8_select(mask, yes.z, no.z)};
}
