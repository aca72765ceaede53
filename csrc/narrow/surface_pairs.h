/* The questions of narrow.h where `surface` is a mesh or heightfield and `a` is of any built-in type. */
#pragma once

#include "narrow/narrow.h"

bool stc_touch_surface(const StcShape *a, const StcShape *surface);
bool stc_contact_surface(const StcShape *a, const StcShape *surface, StcContact *out);
bool stc_gap_surface(const StcShape *a, const StcShape *surface, double limit, StcGap *out);

/* `a` is bounded and convex. */
bool stc_sweep_surface(const StcShape *a, const StcPath *path, const StcShape *surface, double limit, StcHit *out);

/* Here it is the surface that moves, and `b` is a plane or a surface. Against a plane, the triangle is its own. */
bool stc_sweep_moving_surface(const StcShape *surface, const StcPath *path, const StcShape *b, double limit,
                              StcHit *out);
