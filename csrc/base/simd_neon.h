/* Included by simd.h alone. MSVC's vectors have no literals and no subscripts. */
#pragma once

#include <arm_neon.h>
#include <stdint.h>

typedef float32x4_t StcF4;
typedef uint32x4_t StcM4;

static inline StcF4 stc_f4_load(const float *from) { return vld1q_f32(from); }
static inline void stc_f4_store(float *to, StcF4 v) { vst1q_f32(to, v); }
static inline StcF4 stc_f4_splat(float x) { return vdupq_n_f32(x); }
static inline StcF4 stc_f4_set(float x, float y, float z, float w) {
    const float lanes[] = {x, y, z, w};
    return vld1q_f32(lanes);
}
static inline StcF4 stc_f4_add(StcF4 a, StcF4 b) { return vaddq_f32(a, b); }
static inline StcF4 stc_f4_sub(StcF4 a, StcF4 b) { return vsubq_f32(a, b); }
static inline StcF4 stc_f4_mul(StcF4 a, StcF4 b) { return vmulq_f32(a, b); }
static inline StcF4 stc_f4_div(StcF4 a, StcF4 b) { return vdivq_f32(a, b); }
static inline StcF4 stc_f4_sqrt(StcF4 v) { return vsqrtq_f32(v); }
static inline StcF4 stc_f4_abs(StcF4 v) { return vabsq_f32(v); }
static inline StcM4 stc_f4_le(StcF4 a, StcF4 b) { return vcleq_f32(a, b); }
static inline StcM4 stc_f4_lt(StcF4 a, StcF4 b) { return vcltq_f32(a, b); }
static inline StcF4 stc_f4_select(StcM4 mask, StcF4 yes, StcF4 no) { return vbslq_f32(mask, yes, no); }
/* vminq_f32 and vmaxq_f32 treat NaN unlike SSE2. */
static inline StcF4 stc_f4_min(StcF4 a, StcF4 b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
static inline StcF4 stc_f4_max(StcF4 a, StcF4 b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
static inline StcF4 stc_f4_drop_first(StcF4 v) { return vextq_f32(v, vdupq_laneq_f32(v, 3), 1); }
static inline StcF4 stc_f4_yzx(StcF4 v) {
    StcF4 yzxx = vcopyq_laneq_f32(vextq_f32(v, v, 1), 2, v, 0);
    return vcopyq_laneq_f32(yzxx, 3, v, 3);
}
static inline StcF4 stc_f4_truncate(StcF4 v) { return vcvtq_f32_s32(vcvtq_s32_f32(v)); }
static inline void stc_f4_store_truncated(int32_t *to, StcF4 v) { vst1q_s32(to, vcvtq_s32_f32(v)); }
static inline StcM4 stc_m4_and(StcM4 a, StcM4 b) { return vandq_u32(a, b); }
static inline uint32_t stc_m4_bits(StcM4 mask) {
    static const uint32_t lanes[] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(lanes)));
}

static inline StcF4 stc_f4_max_of_lanes(StcF4 v) {
    v = stc_f4_max(v, vextq_f32(v, v, 2));
    return stc_f4_max(v, vrev64q_f32(v));
}

static inline void stc_f4_transpose(StcF4 rows[4]) {
    float32x4x2_t even = vzipq_f32(rows[0], rows[2]), odd = vzipq_f32(rows[1], rows[3]);
    float32x4x2_t low = vzipq_f32(even.val[0], odd.val[0]), high = vzipq_f32(even.val[1], odd.val[1]);
    rows[0] = low.val[0];
    rows[1] = low.val[1];
    rows[2] = high.val[0];
    rows[3] = high.val[1];
}

static inline uint32_t stc_top_bits(const uint32_t *words) {
    return stc_m4_bits(vcltzq_s32(vreinterpretq_s32_u32(vld1q_u32(words))));
}

static inline uint32_t stc_bytes_within(const uint32_t *words, uint32_t limit) {
    uint8x16_t limits = vreinterpretq_u8_u32(vdupq_n_u32(limit));
    uint32_t bits = 0;
    for (int i = 0; i < 16; i += 4) {
        uint8x16_t excess = vqsubq_u8(vreinterpretq_u8_u32(vld1q_u32(words + i)), limits);
        bits |= stc_m4_bits(vceqzq_u32(vreinterpretq_u32_u8(excess))) << i;
    }
    return bits;
}
