/* Included by simd.h alone. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    float lane[4];
} StcF4;
typedef uint32_t StcM4;

#define STC_EACH_LANE(expression)                                                                                      \
    StcF4 result;                                                                                                      \
    for (int i = 0; i < 4; i++) result.lane[i] = (expression);                                                         \
    return result

#define STC_EACH_BIT(condition)                                                                                        \
    StcM4 result = 0;                                                                                                  \
    for (int i = 0; i < 4; i++) result |= (uint32_t)(condition) << i;                                                  \
    return result

static inline StcF4 stc_f4_splat(float x) { STC_EACH_LANE(x); }
static inline StcF4 stc_f4_set(float x, float y, float z, float w) { return (StcF4){{x, y, z, w}}; }
static inline StcF4 stc_f4_add(StcF4 a, StcF4 b) { STC_EACH_LANE(a.lane[i] + b.lane[i]); }
static inline StcF4 stc_f4_sub(StcF4 a, StcF4 b) { STC_EACH_LANE(a.lane[i] - b.lane[i]); }
static inline StcF4 stc_f4_mul(StcF4 a, StcF4 b) { STC_EACH_LANE(a.lane[i] * b.lane[i]); }
static inline StcF4 stc_f4_div(StcF4 a, StcF4 b) { STC_EACH_LANE(a.lane[i] / b.lane[i]); }
static inline StcF4 stc_f4_sqrt(StcF4 v) { STC_EACH_LANE(sqrtf(v.lane[i])); }
static inline StcF4 stc_f4_abs(StcF4 v) { STC_EACH_LANE(fabsf(v.lane[i])); }
static inline StcF4 stc_f4_min(StcF4 a, StcF4 b) { STC_EACH_LANE(a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]); }
static inline StcF4 stc_f4_max(StcF4 a, StcF4 b) { STC_EACH_LANE(a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]); }
static inline StcM4 stc_f4_le(StcF4 a, StcF4 b) { STC_EACH_BIT(a.lane[i] <= b.lane[i]); }
static inline StcM4 stc_f4_lt(StcF4 a, StcF4 b) { STC_EACH_BIT(a.lane[i] < b.lane[i]); }
static inline StcF4 stc_f4_drop_first(StcF4 v) { return stc_f4_set(v.lane[1], v.lane[2], v.lane[3], v.lane[3]); }
static inline StcF4 stc_f4_yzx(StcF4 v) { return stc_f4_set(v.lane[1], v.lane[2], v.lane[0], v.lane[3]); }
static inline StcM4 stc_m4_and(StcM4 a, StcM4 b) { return a & b; }
static inline uint32_t stc_m4_bits(StcM4 mask) { return mask; }

static inline StcF4 stc_f4_max_of_lanes(StcF4 v) {
    v = stc_f4_max(v, stc_f4_set(v.lane[2], v.lane[3], v.lane[0], v.lane[1]));
    return stc_f4_max(v, stc_f4_set(v.lane[1], v.lane[0], v.lane[3], v.lane[2]));
}

static inline StcF4 stc_f4_select(StcM4 mask, StcF4 yes, StcF4 no) {
    STC_EACH_LANE(mask >> i & 1 ? yes.lane[i] : no.lane[i]);
}

/* By memcpy, since the fourth lane is often an integer that lies after three floats. */
static inline StcF4 stc_f4_load(const float *from) {
    StcF4 v;
    memcpy(&v, from, sizeof v);
    return v;
}

static inline void stc_f4_store(float *to, StcF4 v) { memcpy(to, &v, sizeof v); }

static inline StcF4 stc_f4_truncate(StcF4 v) { STC_EACH_LANE((float)(int32_t)v.lane[i]); }

static inline void stc_f4_store_truncated(int32_t *to, StcF4 v) {
    for (int i = 0; i < 4; i++) to[i] = (int32_t)v.lane[i];
}

static inline void stc_f4_transpose(StcF4 rows[4]) {
    StcF4 old[4] = {rows[0], rows[1], rows[2], rows[3]};
    for (int i = 0; i < 4; i++) rows[i] = stc_f4_set(old[0].lane[i], old[1].lane[i], old[2].lane[i], old[3].lane[i]);
}

static inline uint32_t stc_top_bits(const uint32_t *words) { STC_EACH_BIT(words[i] >> 31); }

static inline uint32_t stc_bytes_within(const uint32_t *words, uint32_t limit) {
    uint32_t bits = 0;
    for (int i = 0; i < 16; i++) {
        uint32_t within = 1;
        for (int shift = 0; shift < 32; shift += 8) within &= (words[i] >> shift & 0xFF) <= (limit >> shift & 0xFF);
        bits |= within << i;
    }
    return bits;
}
