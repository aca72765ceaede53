/* How far a point is from a sphere, a box or a capsule, in closed form. */
#pragma once

#include "narrow/narrow.h"

/* As stc_gap, with the point for `a`, and for any built-in `b`. */
bool stc_point_gap(vec3s point, const StcShape *b, double limit, StcGap *out);
