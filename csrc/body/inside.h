/* What begins inside a body. Script-defined shapes take no part, and of several answers the earliest shapes' is given.
 */
#pragma once

#include "body/body_pairs.h"

/* A hit at the ray's start, if that lies within a solid and not just on it. */
bool stc_ray_starts_inside(const StcBody *body, const StcRay *ray, StcHit *out, uint32_t *part);

/* A hit at the start of a's move, if it is deeper than the tolerance in `b`. */
bool stc_sweep_starts_inside(const StcBody *a, StcDvec move, const StcBody *b, StcHit *out, uint32_t *part);

/* The bounds that the body would have at `position`. It has shapes. */
StcBox stc_body_bounds_at(const StcBody *body, vec3s position);

/* Whether `a`, at `position`, would be deeper than the tolerance in `b`. */
bool stc_would_sink(const StcBody *a, vec3s position, const StcBody *b);
