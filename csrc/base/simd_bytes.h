/* Sixteen bytes at a time, with the same three twins as simd.h.
 *
 * stc_f4_from_16_bytes(bytes, out)    out[i] holds bytes 4 * i to 4 * i + 3
 * stc_ranges_overlapping(lows, highs, low, high)
 *                                     bit i: lows[i] <= high and low <= highs[i]
 */
#pragma once

#include "base/simd.h"

#if defined(STC_SSE2)

static inline void stc_f4_from_16_bytes(const uint8_t *bytes, StcF4 out[4]) {
    __m128i all = _mm_loadu_si128((const __m128i *)bytes), zero = _mm_setzero_si128();
    __m128i low = _mm_unpacklo_epi8(all, zero), high = _mm_unpackhi_epi8(all, zero);
    out[0] = _mm_cvtepi32_ps(_mm_unpacklo_epi16(low, zero));
    out[1] = _mm_cvtepi32_ps(_mm_unpackhi_epi16(low, zero));
    out[2] = _mm_cvtepi32_ps(_mm_unpacklo_epi16(high, zero));
    out[3] = _mm_cvtepi32_ps(_mm_unpackhi_epi16(high, zero));
}

static inline uint32_t stc_ranges_overlapping(const uint8_t *lows, const uint8_t *highs, uint8_t low, uint8_t high) {
    __m128i above = _mm_subs_epu8(_mm_loadu_si128((const __m128i *)lows), _mm_set1_epi8((char)high));
    __m128i below = _mm_subs_epu8(_mm_set1_epi8((char)low), _mm_loadu_si128((const __m128i *)highs));
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_or_si128(above, below), _mm_setzero_si128()));
}

#elif defined(STC_NEON)

static inline void stc_f4_from_16_bytes(const uint8_t *bytes, StcF4 out[4]) {
    uint8x16_t all = vld1q_u8(bytes);
    uint16x8_t low = vmovl_u8(vget_low_u8(all)), high = vmovl_high_u8(all);
    out[0] = vcvtq_f32_u32(vmovl_u16(vget_low_u16(low)));
    out[1] = vcvtq_f32_u32(vmovl_high_u16(low));
    out[2] = vcvtq_f32_u32(vmovl_u16(vget_low_u16(high)));
    out[3] = vcvtq_f32_u32(vmovl_high_u16(high));
}

static inline uint32_t stc_ranges_overlapping(const uint8_t *lows, const uint8_t *highs, uint8_t low, uint8_t high) {
    uint8x16_t mask = vandq_u8(vcleq_u8(vld1q_u8(lows), vdupq_n_u8(high)), vcleq_u8(vdupq_n_u8(low), vld1q_u8(highs)));
    uint8x16_t bits = vandq_u8(mask, vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201u)));
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

#else

static inline void stc_f4_from_16_bytes(const uint8_t *bytes, StcF4 out[4]) {
    for (int i = 0; i < 4; i++, bytes += 4) out[i] = stc_f4_set(bytes[0], bytes[1], bytes[2], bytes[3]);
}

static inline uint32_t stc_ranges_overlapping(const uint8_t *lows, const uint8_t *highs, uint8_t low, uint8_t high) {
    uint32_t bits = 0;
    for (int i = 0; i < 16; i++) bits |= (uint32_t)(lows[i] <= high && low <= highs[i]) << i;
    return bits;
}

#endif
