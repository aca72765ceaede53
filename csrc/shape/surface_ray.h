/* A ray on its way through the triangles of a surface, in the geometry's space.
 *
 * Boxes, and a first look at triangles, are tested in float32 with room for its rounding. What passes is decided in
 * doubles, by which side of each edge the ray goes. Two triangles work that out alike for an edge they share, so no ray
 * slips between them. */
#pragma once

#include "shape/surface_parts.h"

typedef struct {
    /* Seen along the ray, a point p lies at p[axes[i]] - shear[i] * p[axes[2]], for i of 0 and 1. */
    uint32_t axes[3];
    double shear[2];
    StcDvec from;
    double per_step; /* the fraction that one step along axes[2] makes, with its sign */
    StcDvec blur;    /* how far rounding the instance's position may have moved the surface */

    /* The float32 tests follow a stretch of the ray, from start to start + direction, and measure in shares of it. */
    double entry, shares_per_fraction;
    float start[4], direction[4], inverse[4];
    float near_start[4], far_start[4]; /* moved each way by more than the rounding */
    float last_share;                  /* no hit beyond this counts */

    /* A solid is hit only from outside. */
    double outer_side;     /* see stc_outer_side */
    const StcShape *solid; /* or NULL, also where the probe is not in its geometry's space */
    bool may_be_buried;

    double fraction; /* of the best hit, or the limit */
    StcDvec normal;  /* of any length, to either side */
    uint32_t number; /* 0 until there is a hit */
    bool by_edge;    /* within a few roundings of one */
} StcProbe;

/* Sends the probe through a geometry. */
typedef void StcProbeWalk(const void *geometry, StcProbe *probe);

typedef struct {
    const StcBox *box; /* of the geometry */
    StcProbeWalk *walk;
    bool may_be_buried; /* some of a solid's triangles may lie within it */
} StcProbeTarget;

/* The `raycast` of a mesh or a heightfield, which is not bottomless. */
bool stc_surface_raycast(const StcShape *shape, const StcProbeTarget *target, const StcRay *ray, double limit,
                         StcHit *out);

/* Makes the triangle the probe's hit, if it is hit and is the nearest so far. */
void stc_probe_triangle(StcProbe *probe, const StcDvec corners[3], uint32_t number);

/* A bit for each of four boxes that the ray may meet, and where it would enter each. */
static inline uint32_t stc_probe_boxes(const StcProbe *probe, const StcF4 near[3], const StcF4 far[3],
                                       float shares[4]) {
    StcF4 enter = stc_f4_splat(0), leave = stc_f4_splat(probe->last_share);
    for (int k = 0; k < 3; k++) {
        StcF4 inverse = stc_f4_splat(probe->inverse[k]);
        enter = stc_f4_max(enter, stc_f4_mul(stc_f4_sub(near[k], stc_f4_splat(probe->near_start[k])), inverse));
        leave = stc_f4_min(leave, stc_f4_mul(stc_f4_sub(far[k], stc_f4_splat(probe->far_start[k])), inverse));
    }
    stc_f4_store(shares, enter);
    return stc_m4_bits(stc_f4_le(enter, leave));
}
