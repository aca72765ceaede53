#include "shape/wireframe.h"

#define LINES_A_QUARTER 6

void stc_draw_box(const StcDvec corners[8], StcLineSink *sink, void *context) {
    for (int corner = 0; corner < 8; corner++) {
        for (int bit = 1; bit < 8; bit *= 2) {
            if (!(corner & bit)) sink(context, corners[corner], corners[corner | bit]);
        }
    }
}

void stc_draw_bounds(const StcBox *box, StcLineSink *sink, void *context) {
    StcDvec corners[8];
    for (int corner = 0; corner < 8; corner++) {
        for (int k = 0; k < 3; k++) corners[corner].raw[k] = corner >> k & 1 ? box->max.raw[k] : box->min.raw[k];
    }
    stc_draw_box(corners, sink, context);
}

void stc_draw_arc(StcDvec center, StcDvec u, StcDvec v, int quarters, StcLineSink *sink, void *context) {
    /* A table closes the circle exactly, and gives the same lines with every C library. */
    static const double sines[LINES_A_QUARTER + 1] = {
        0, 0.25881904510252074, 0.5, 0.70710678118654752, 0.86602540378443865, 0.96592582628906829, 1};
    StcDvec last = stc_add(center, u);
    for (int quarter = 0; quarter < quarters; quarter++) {
        for (int i = 1; i <= LINES_A_QUARTER; i++) {
            StcDvec next = stc_add_scaled(stc_add_scaled(center, u, sines[LINES_A_QUARTER - i]), v, sines[i]);
            sink(context, last, next);
            last = next;
        }
        StcDvec opposite = stc_negate(u);
        u = v;
        v = opposite;
    }
}
