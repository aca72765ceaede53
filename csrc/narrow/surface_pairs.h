/* The questions of narrow.h where `surface` is a mesh or heightfield and `a` is of any built-in type. */
#pragma once

#include "narrow/narrow.h"

bool stc_touch_surface(const StcShape *a, const StcShape *surface);
bool stc_contact_surface(const StcShape *a, const StcShape *surface, StcContact *out);
bool stc_gap_surface(const StcShape *a, const StcShape *surface, double limit, StcGap *out);
bool stc_sweep_surface(const StcShape *a, const StcPath *path, const StcShape *surface, double limit, StcHit *out);
