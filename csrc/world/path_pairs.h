/* Whether two bodies meet on a path: all the rules for that. Both are refreshed, in one world, and have shapes. */
#pragma once

#include "world/world.h"

/* If so, sets *out. With `met`, appends to that list every two shapes that meet, where there are several. */
bool stc_meet_on_path(StcHooks *hooks, const StcBody *a, const StcBody *b, StcImpact *out, StcShapesMetList *met);

/* Whether one is continuous, and the other is not and has crossed it in this round or else in the last. */
bool stc_has_jumped_over(StcHooks *hooks, const StcBody *a, const StcBody *b);
