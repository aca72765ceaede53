/* The pieces that wireframes are made of. */
#pragma once

#include "shape/shape.h"

/* The twelve edges. Bit k of a corner's index tells on which side it lies along axis k. */
void stc_draw_box(const StcDvec corners[8], StcLineSink *sink, void *context);

void stc_draw_bounds(const StcBox *box, StcLineSink *sink, void *context);

/* So many quarters of a circle, from center + u through center + v. */
void stc_draw_arc(StcDvec center, StcDvec u, StcDvec v, int quarters, StcLineSink *sink, void *context);
