/* The questions of narrow.h for two planes. Those for a convex set and a plane are in convex.h. */
#pragma once

#include "narrow/narrow.h"

bool stc_planes_contact(const StcPlane *a, const StcPlane *b, StcContact *out);
bool stc_planes_gap(const StcPlane *a, const StcPlane *b, double limit, StcGap *out);
bool stc_planes_sweep(const StcPlane *a, const StcPath *path, const StcPlane *b, double limit, StcHit *out);
