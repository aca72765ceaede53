/* The stretch of a ray's line that lies in a convex shape, and the rules that make a hit of it.
 * Fractions come from divisions, not reciprocals, so that a ray which just reaches a surface gives exactly 1. */
#pragma once

#include "shape/shape.h"

typedef struct {
    double enter, exit;
    StcDvec normal, exit_normal; /* outward, of any length */
    bool slides;                 /* along a face */
} StcRaySpan;

static inline StcRaySpan stc_whole_line(void) { return (StcRaySpan){.enter = -INFINITY, .exit = INFINITY}; }

/* Keeps what lies behind a face. The ray starts `height` above it, and rises by `rise`. False if nothing is left. */
static inline bool stc_clip_span(StcRaySpan *span, StcDvec normal, double height, double rise) {
    if (rise == 0) {
        span->slides |= height == 0;
        return height <= 0;
    }
    double fraction = -height / rise;
    if (rise < 0 && fraction > span->enter) {
        span->enter = fraction;
        span->normal = normal;
    } else if (rise > 0 && fraction < span->exit) {
        span->exit = fraction;
        span->exit_normal = normal;
    }
    return span->enter <= span->exit;
}

/* A ray that starts on the surface must head inward, or else cross a shape that has no thickness. */
static inline bool stc_span_hits(const StcRaySpan *span, double limit) {
    if (span->enter < 0 || span->enter > limit) return false;
    if (span->enter > 0) return true;
    return !span->slides && (span->exit > 0 || stc_is_zero(stc_add(span->normal, span->exit_normal)));
}

/* Where from + t * delta lies within `radius` of the origin, for a delta that has a length. False if it never does. */
static inline bool stc_ball_span(StcDvec from, StcDvec delta, double radius, double *enter, double *exit) {
    double a = stc_length_sq(delta), b = stc_dot(from, delta), c = stc_length_sq(from) - radius * radius;
    /* This is b * b - a * c, without the cancellation that would lose a small ball seen from afar. */
    double discriminant = a * radius * radius - stc_length_sq(stc_cross(from, delta));
    if (discriminant < 0) return false;
    double q = -b - copysign(sqrt(discriminant), b);
    double first = q / a, second = q != 0 ? c / q : 0;
    *enter = stc_min(first, second);
    *exit = stc_max(first, second);
    return true;
}

static inline StcHit stc_hit_at(const StcRay *ray, double fraction, StcDvec normal) {
    /* A script would print any -0 that is left in the fraction or the normal. */
    normal = stc_add(normal, stc_dvec(0, 0, 0));
    return (StcHit){fabs(fraction), stc_add_scaled(ray->from, ray->delta, fraction), normal, 0};
}

/* As stc_hit_at, for an outward direction of any length. On a point or a line it is mere rounding. */
static inline StcHit stc_hit_facing(const StcRay *ray, double fraction, StcDvec outward) {
    StcDvec normal = stc_unit_or(outward, stc_dvec(0, 0, 0));
    if (stc_is_zero(normal) || stc_dot(normal, ray->delta) > 0) {
        normal = stc_unit_or(stc_negate(ray->delta), stc_dvec(0, 1, 0));
    }
    return stc_hit_at(ray, fraction, normal);
}

/* The same rules for the box from `low` to `high`, as seen from the ray's start. Returns the axis of the face that is
 * hit, or -1. */
static inline int stc_enter_box(StcDvec low, StcDvec high, StcDvec delta, double limit, double *fraction) {
    double enter = -INFINITY, exit = INFINITY;
    int axis = 0;
    bool slides = false;
    for (int k = 0; k < 3; k++) {
        if (delta.raw[k] == 0) {
            if (low.raw[k] > 0 || high.raw[k] < 0) return -1;
            slides |= low.raw[k] == 0 || high.raw[k] == 0;
            continue;
        }
        double at_low = low.raw[k] / delta.raw[k], at_high = high.raw[k] / delta.raw[k];
        double first = stc_min(at_low, at_high);
        axis = first > enter ? k : axis;
        enter = stc_max(enter, first);
        exit = stc_min(exit, stc_max(at_low, at_high));
    }
    if ((enter < 0) | (enter > exit) | (enter > limit)) return -1;
    if (enter == 0 && (slides || (exit == 0 && low.raw[axis] != high.raw[axis]))) return -1;
    *fraction = enter;
    return axis;
}
