/* A cone is an StcRod whose tip lies `half_length` along the axis, and whose base as far the other way. */
#pragma once

#include "shape/rod.h"

StcRod stc_cone_between(vec3s base, vec3s tip, float radius);
