/* Moving a whole world, with all that it remembers of places. */
#pragma once

#include "world/world.h"

/* A body that would be taken beyond STC_MAX_COORDINATE, the oldest if there are several; or NULL. */
const StcBody *stc_find_unshiftable(const StcWorld *world, vec3s move);

void stc_world_shift(StcWorld *world, vec3s move);
