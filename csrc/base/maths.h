/* cglm, and the few helpers that it lacks: chiefly a vector of doubles. */
#pragma once

/* Userdata is not aligned as cglm expects. */
#ifndef CGLM_ALL_UNALIGNED
#define CGLM_ALL_UNALIGNED
#endif

#include <cglm/struct/vec2.h>
#include <cglm/struct/vec3.h>
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* No coordinate, size or scale factor that a script gives lies beyond this. */
#define STC_MAX_COORDINATE 1e6

/* Unlike fminf and its kin, each of these is one instruction. With a NaN they return `b`. */
static inline float stc_minf(float a, float b) { return a < b ? a : b; }
static inline float stc_maxf(float a, float b) { return a > b ? a : b; }
static inline double stc_min(double a, double b) { return a < b ? a : b; }
static inline double stc_max(double a, double b) { return a > b ? a : b; }
static inline double stc_clamp(double x, double low, double high) { return stc_min(stc_max(x, low), high); }
static inline uint32_t stc_minu(uint32_t a, uint32_t b) { return a < b ? a : b; }
static inline uint32_t stc_maxu(uint32_t a, uint32_t b) { return a > b ? a : b; }

static inline vec3s stc_vec3(float x, float y, float z) { return (vec3s){{x, y, z}}; }

typedef union {
    double raw[3];
    struct {
        double x, y, z;
    };
} StcDvec;

static inline StcDvec stc_dvec(double x, double y, double z) { return (StcDvec){{x, y, z}}; }
static inline StcDvec stc_widen(vec3s v) { return stc_dvec(v.x, v.y, v.z); }
static inline vec3s stc_to_float(StcDvec v) { return stc_vec3((float)v.x, (float)v.y, (float)v.z); }

/* What float32 keeps of it. The vectoriser of gcc 12 takes stc_widen(stc_to_float(v)) for `v`, but for `volatile`. */
static inline StcDvec stc_as_stored(StcDvec v) {
    volatile float x = (float)v.x, y = (float)v.y, z = (float)v.z;
    return stc_dvec(x, y, z);
}

static inline StcDvec stc_add(StcDvec a, StcDvec b) { return stc_dvec(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline StcDvec stc_sub(StcDvec a, StcDvec b) { return stc_dvec(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline StcDvec stc_scale(StcDvec v, double k) { return stc_dvec(v.x * k, v.y * k, v.z * k); }
static inline StcDvec stc_negate(StcDvec v) { return stc_dvec(-v.x, -v.y, -v.z); }
static inline StcDvec stc_add_scaled(StcDvec a, StcDvec b, double k) { return stc_add(a, stc_scale(b, k)); }
static inline double stc_dot(StcDvec a, StcDvec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double stc_length_sq(StcDvec v) { return stc_dot(v, v); }
static inline double stc_length(StcDvec v) { return sqrt(stc_dot(v, v)); }
static inline double stc_sum_of_sizes(StcDvec v) { return fabs(v.x) + fabs(v.y) + fabs(v.z); }
static inline bool stc_is_zero(StcDvec v) { return stc_sum_of_sizes(v) == 0; }

static inline StcDvec stc_cross(StcDvec a, StcDvec b) {
    return stc_dvec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline StcDvec stc_unit_or(StcDvec v, StcDvec fallback) {
    double length = stc_length(v);
    return length > 1e-150 ? stc_dvec(v.x / length, v.y / length, v.z / length) : fallback;
}

/* Some unit vector at right angles to `v`; +y if `v` is zero. */
static inline StcDvec stc_unit_perpendicular(StcDvec v) {
    StcDvec across = fabs(v.x) > fabs(v.z) ? stc_dvec(-v.y, v.x, 0) : stc_dvec(0, v.z, -v.y);
    return stc_unit_or(across, stc_dvec(0, 1, 0));
}
