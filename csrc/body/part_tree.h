/* The boxes over the parts of one body: see StcPartBlock, and StcPartWalk for their use. */
#pragma once

#include "body/body.h"

/* Fits the boxes round the world shapes of `count` parts, at least one. */
void stc_fit_part_tree(StcPartBlock *block, uint32_t count);
