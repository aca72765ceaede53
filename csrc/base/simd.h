/* Four floats at a time: SSE2, NEON, or a scalar twin (-DSTC_NO_SIMD). All three give the same results, for NaN too.
 * Nothing in memory needs to be aligned.
 *
 * StcF4   stc_f4_load, _store, _splat, _set, _add, _sub, _mul, _div, _sqrt, _abs
 *         stc_f4_min(a, b), _max(a, b)     `b` where either is NaN
 *         stc_f4_max_of_lanes              in all four
 *         stc_f4_le, _lt                   a mask
 *         stc_f4_select(mask, yes, no)
 *         stc_f4_yzx                       turns the first three lanes
 *         stc_f4_drop_first                lanes 1, 2, 3 and 3
 *         stc_f4_transpose(rows)
 *         stc_f4_truncate                  to whole numbers, which must fit an int32_t
 *         stc_f4_store_truncated           the same, as int32_t
 * StcM4   stc_m4_and, and stc_m4_bits, with lane 0 as bit 0
 * stc_top_bits(words)                      bit i: the top bit of words[i], for 4 words
 * stc_bytes_within(words, limit)           bit i: no byte of words[i] is above that of `limit`, for 16 words
 */
#pragma once

#include "base/compiler.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The names with _M_ are MSVC's. */
#if (defined(__SSE2__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)) && !defined(STC_NO_SIMD)
#define STC_SSE2
#include "base/simd_sse2.h"
#elif (defined(__aarch64__) || defined(_M_ARM64)) && !defined(STC_NO_SIMD)
#define STC_NEON
#include "base/simd_neon.h"
#else
#include "base/simd_scalar.h"
#endif

/* Each of the first three lanes, in all four. */
static inline void stc_f4_spread(StcF4 v, StcF4 out[3]) {
    float lanes[4];
    stc_f4_store(lanes, v);
    for (int k = 0; k < 3; k++) out[k] = stc_f4_splat(lanes[k]);
}

/* How many of four bits are set. */
static inline uint32_t stc_count_lanes(uint32_t bits) { return (uint32_t)(0x4332322132212110u >> 4 * bits) & 7; }

/* The index of the lowest set bit. `bits` is not 0. */
static inline uint32_t stc_lowest_bit(uint32_t bits) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctz(bits);
#else
    uint32_t index = 0;
    while (!(bits >> index & 1)) index++;
    return index;
#endif
}

static inline uint32_t stc_lowest_bit_64(uint64_t bits) {
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    return (uint32_t)bits ? stc_lowest_bit((uint32_t)bits) : 32 + stc_lowest_bit((uint32_t)(bits >> 32));
#endif
}
