/* Where a hit is said to be: on the caster's side of what it struck, also once rounded to float32. A ray from there is
 * stopped if it heads into the surface, and free if it heads away. */
#pragma once

#include "shape/shape.h"

/* `point` lies within `error` of the surface of `struck`, and the unit `normal` leads from there to the caster. A point
 * that lies exactly on a solid stays there. */
StcDvec stc_back_off(const StcShape *struck, StcDvec point, StcDvec normal, double error);

/* The same for the hit of a ray, which needs less room. */
void stc_back_off_ray(const StcShape *struck, const StcRay *ray, StcHit *hit);

/* And for one on a mesh or heightfield, given its size, and whether the hit is all but on a triangle's edge. */
void stc_back_off_surface_ray(const StcShape *struck, const StcRay *ray, double size, bool by_edge, StcHit *hit);
