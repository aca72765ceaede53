/* The memory of a world's lists. */
#pragma once

#include "world/world.h"

/* All but the rules'. */
void stc_free_world_memory(StcWorld *world);

/* Comes after each detection. Now and then it gives back what a crowd or a pile-up that has gone made grow. */
void stc_trim_world(StcWorld *world);
