/* The questions of narrow.h where `b` is a surface, and it or `a` is a solid one: see shape/solid.h. They are put to
 * the triangles, and then to the inside. */
#pragma once

#include "narrow/surface_pairs.h"
#include "shape/solid.h"

bool stc_touch_solid(const StcShape *a, const StcShape *b);
bool stc_contact_solid(const StcShape *a, const StcShape *b, StcSurfaceContact *out);
bool stc_gap_solid(const StcShape *a, const StcShape *b, double limit, StcGap *out);

/* Here `a` is convex or a surface, and `b` is a surface or a plane. */
bool stc_sweep_solid(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out);

/* Whether the point lies within a solid surface, and more than `margin` from its triangles. Returns stc_solid_holder.
 */
uint32_t stc_holds_deeply(const StcShape *solid, vec3s point, double margin);

/* For solid_exit.c: the contact with the faces that are met from outside, and the sweep against them. */
bool stc_contact_from_outside(const StcShape *a, const StcShape *solid, StcSurfaceContact *out);
bool stc_sweep_from_outside(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out);

/* solid_exit.c. The way out for an `a` that is no plane, and has sunk in so far that `held` is a point of both. */
StcSurfaceContact stc_find_way_out(const StcShape *a, const StcShape *solid, StcDvec held);

/* How far `a` must go along the unit `heading` to be clear of the solid; infinity if more than `limit`. */
double stc_exit_distance(const StcShape *a, const StcShape *solid, StcDvec heading, double limit);

/* The same up a solid heightfield, or along any `heading` that rises from it. */
double stc_rise_to_top(const StcShape *a, const StcShape *field, StcDvec heading);
