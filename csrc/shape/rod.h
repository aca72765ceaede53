/* What capsules and cylinders share. */
#pragma once

#include "shape/placement.h"
#include "shape/shape.h"

StcRod stc_rod_along(vec3s center, versors orientation, float half_length, float radius);
StcRod stc_rod_between(vec3s from, vec3s to, float radius);

/* The `transform` of both types' rows. */
void stc_transform_rod(const StcShape *local, const StcPlacement *placement, StcShape *out);

/* The rod's axis, of unit length to the precision of doubles. */
static inline StcDvec stc_rod_axis(const StcRod *rod) { return stc_unit_or(stc_widen(rod->axis), stc_dvec(0, 1, 0)); }

/* A ray as seen from a rod's centre, split into its parts along and across the axis. */
typedef struct {
    StcDvec axis;
    double height, rise;
    StcDvec from_across, delta_across;
} StcRodRay;

static inline StcRodRay stc_split_ray(const StcRod *rod, const StcRay *ray) {
    StcDvec axis = stc_rod_axis(rod), from = stc_sub(ray->from, stc_widen(rod->center));
    double height = stc_dot(from, axis), rise = stc_dot(ray->delta, axis);
    return (StcRodRay){axis, height, rise, stc_add_scaled(from, axis, -height),
                       stc_add_scaled(ray->delta, axis, -rise)};
}

/* Outward where the ray enters the side, and not of unit length. A rod of no radius faces the way the ray came. */
static inline StcDvec stc_side_normal(const StcRod *rod, const StcRodRay *ray, double fraction) {
    return stc_add_scaled(ray->from_across, ray->delta_across, rod->radius > 0 ? fraction : 0);
}

/* The box that reaches so far each way from the rod's centre. */
StcBox stc_rod_bounds(const StcRod *rod, StcDvec reach);

/* Two rims and four lines between them, and with `domed` two half circles on each end. */
void stc_draw_rod(const StcRod *rod, bool domed, StcLineSink *sink, void *context);
