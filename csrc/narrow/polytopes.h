/* Two hulls or boxes of few corners, whose farthest corners are found four at a time and known by number. */
#pragma once

#include "narrow/cores.h"
#include "shape/hull.h"

/* Corners that lie within this share of a polytope's size of the farthest are level with it: more than float32 may get
 * wrong, and more than the tilt that patch.c takes for level. */
#define STC_LEVEL_SHARE 4e-6f

typedef struct {
    const StcCornerGroup *groups;
    const vec3s *corners;
    uint32_t group_count;
    uint64_t all; /* a bit for each corner */
    StcDvec origin;
    StcBasis basis;
    double size; /* no corner is farther from the middle */
} StcPolytope;

/* Coordinates are relative to `origin`, the middle of b. */
typedef struct {
    StcPolytope a, b;
    StcDvec origin, offset; /* the second is the middle of a */
    double size;
} StcPolytopes;

/* A point of the difference b - a, and the point of b that it comes from. */
typedef struct {
    StcDvec point, on_b;
} StcDifferencePoint;

typedef struct {
    StcDifferencePoint points[4];
    int count;
} StcPolytopeSimplex;

/* Of several corners that float32 cannot tell apart. */
uint32_t stc_farthest_of(const vec3s *corners, uint64_t candidates, StcDvec direction);

/* The farthest corner along `direction`, which is `length` long or less. *level gets those that are level with it. */
STC_INLINE StcDvec stc_polytope_support(const StcPolytope *polytope, StcDvec direction, double length,
                                        uint64_t *level) {
    StcDvec local = stc_basis_apply_transposed(&polytope->basis, direction);
    StcF4 x = stc_f4_splat((float)local.x), y = stc_f4_splat((float)local.y), z = stc_f4_splat((float)local.z);
    StcF4 reaches[STC_MAX_CORNER_GROUPS], most = stc_f4_splat(-INFINITY);
    /* There is an even number of groups. */
    for (uint32_t i = 0; i < polytope->group_count; i += 2) {
        for (uint32_t j = i; j < i + 2; j++) {
            const StcCornerGroup *group = &polytope->groups[j];
            StcF4 reach =
                stc_f4_add(stc_f4_mul(stc_f4_load(group->at[0]), x), stc_f4_mul(stc_f4_load(group->at[1]), y));
            reaches[j] = stc_f4_add(reach, stc_f4_mul(stc_f4_load(group->at[2]), z));
        }
        most = stc_f4_max(most, stc_f4_max(reaches[i], reaches[i + 1]));
    }
    StcF4 least =
        stc_f4_sub(stc_f4_max_of_lanes(most), stc_f4_splat(STC_LEVEL_SHARE * (float)(polytope->size * length)));
    uint64_t bits = 0;
    for (uint32_t i = polytope->group_count; i > 0; i -= 2) {
        uint32_t high = stc_m4_bits(stc_f4_le(least, reaches[i - 1])),
                 low = stc_m4_bits(stc_f4_le(least, reaches[i - 2]));
        bits = bits << 8 | (high << 4 | low);
    }
    *level = bits &= polytope->all;
    uint32_t corner = bits & (bits - 1) ? stc_farthest_of(polytope->corners, bits, local) : stc_lowest_bit_64(bits);
    return stc_add(polytope->origin, stc_basis_apply(&polytope->basis, stc_widen(polytope->corners[corner])));
}

/* The difference's farthest point along `direction`. `level` gets the level corners of a and of b. */
STC_INLINE StcDifferencePoint stc_polytopes_support(const StcPolytopes *pair, StcDvec direction, uint64_t level[2]) {
    double length = stc_sum_of_sizes(direction);
    StcDvec on_a = stc_polytope_support(&pair->a, stc_negate(direction), length, &level[0]);
    StcDvec on_b = stc_polytope_support(&pair->b, direction, length, &level[1]);
    return (StcDifferencePoint){stc_sub(on_b, on_a), on_b};
}

/* The face of the difference by which the two part soonest. */
typedef struct {
    StcExit exit;
    StcDifferencePoint corners[3];
    uint64_t level[2]; /* as of stc_polytopes_support */
} StcPolytopeExit;

/* polytope_exit.c. The simplex has four points, round the origin. False if rounding or their number gets in the way. */
bool stc_polytope_exit(const StcPolytopes *pair, const StcPolytopeSimplex *simplex, StcPolytopeExit *out);
