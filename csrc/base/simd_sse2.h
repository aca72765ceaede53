/* Included by simd.h alone. */
#pragma once

#include <emmintrin.h>
#include <stdint.h>

typedef __m128 StcF4;
typedef __m128 StcM4;

static inline StcF4 stc_f4_load(const float *from) { return _mm_loadu_ps(from); }
static inline void stc_f4_store(float *to, StcF4 v) { _mm_storeu_ps(to, v); }
static inline StcF4 stc_f4_splat(float x) { return _mm_set1_ps(x); }
static inline StcF4 stc_f4_set(float x, float y, float z, float w) { return _mm_setr_ps(x, y, z, w); }
static inline StcF4 stc_f4_add(StcF4 a, StcF4 b) { return _mm_add_ps(a, b); }
static inline StcF4 stc_f4_sub(StcF4 a, StcF4 b) { return _mm_sub_ps(a, b); }
static inline StcF4 stc_f4_mul(StcF4 a, StcF4 b) { return _mm_mul_ps(a, b); }
static inline StcF4 stc_f4_div(StcF4 a, StcF4 b) { return _mm_div_ps(a, b); }
static inline StcF4 stc_f4_sqrt(StcF4 v) { return _mm_sqrt_ps(v); }
static inline StcF4 stc_f4_abs(StcF4 v) { return _mm_andnot_ps(_mm_set1_ps(-0.0f), v); }
static inline StcF4 stc_f4_min(StcF4 a, StcF4 b) { return _mm_min_ps(a, b); }
static inline StcF4 stc_f4_max(StcF4 a, StcF4 b) { return _mm_max_ps(a, b); }
static inline StcM4 stc_f4_le(StcF4 a, StcF4 b) { return _mm_cmple_ps(a, b); }
static inline StcM4 stc_f4_lt(StcF4 a, StcF4 b) { return _mm_cmplt_ps(a, b); }
static inline StcF4 stc_f4_drop_first(StcF4 v) { return _mm_shuffle_ps(v, v, _MM_SHUFFLE(3, 3, 2, 1)); }
static inline StcF4 stc_f4_yzx(StcF4 v) { return _mm_shuffle_ps(v, v, _MM_SHUFFLE(3, 0, 2, 1)); }
static inline void stc_f4_transpose(StcF4 rows[4]) { _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]); }
static inline StcM4 stc_m4_and(StcM4 a, StcM4 b) { return _mm_and_ps(a, b); }
static inline uint32_t stc_m4_bits(StcM4 mask) { return (uint32_t)_mm_movemask_ps(mask); }

static inline StcF4 stc_f4_max_of_lanes(StcF4 v) {
    v = _mm_max_ps(v, _mm_shuffle_ps(v, v, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm_max_ps(v, _mm_shuffle_ps(v, v, _MM_SHUFFLE(2, 3, 0, 1)));
}

static inline StcF4 stc_f4_select(StcM4 mask, StcF4 yes, StcF4 no) {
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}

static inline StcF4 stc_f4_truncate(StcF4 v) { return _mm_cvtepi32_ps(_mm_cvttps_epi32(v)); }

static inline void stc_f4_store_truncated(int32_t *to, StcF4 v) {
    _mm_storeu_si128((__m128i *)to, _mm_cvttps_epi32(v));
}

static inline uint32_t stc_top_bits(const uint32_t *words) {
    return stc_m4_bits(_mm_castsi128_ps(_mm_loadu_si128((const __m128i *)words)));
}

static inline uint32_t stc_bytes_within(const uint32_t *words, uint32_t limit) {
    __m128i limits = _mm_set1_epi32((int)limit), excess[4];
    for (int i = 0; i < 4; i++) excess[i] = _mm_subs_epu8(_mm_loadu_si128((const __m128i *)words + i), limits);
    /* A saturating pack keeps zero and non-zero apart. */
    __m128i packed = _mm_packs_epi16(_mm_packs_epi32(excess[0], excess[1]), _mm_packs_epi32(excess[2], excess[3]));
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(packed, _mm_setzero_si128()));
}
