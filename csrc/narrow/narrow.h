/* Questions about two world-space shapes of built-in types. Nothing here allocates or fails. */
#pragma once

#include "shape/shape.h"

typedef struct {
    double depth;
    StcDvec point;
    StcDvec normal; /* from b to a */
} StcContact;

typedef struct {
    double distance;
    StcDvec on_a, on_b;
} StcGap;

/* A straight move of a shape that starts `offset` away from where it is. */
typedef struct {
    StcDvec offset, move;
} StcPath;

typedef struct {
    const StcShape *a, *b;
} StcShapePair;

bool stc_touch(const StcShape *a, const StcShape *b);

/* stc_touch for many pairs in a tight loop. All `a` have one type, all `b` one that is the same or higher. */
void stc_touch_batch(const StcShapePair *pairs, uint32_t count, bool *touching);

/* True just when stc_touch is. A miss leaves *out alone. */
bool stc_contact(const StcShape *a, const StcShape *b, StcContact *out);

/* The distance is 0 just when stc_touch is true, and then both points lie in both shapes. False, leaving *out alone, if
 * it is above `limit`, which may be infinite. */
bool stc_gap(const StcShape *a, const StcShape *b, double limit, StcGap *out);

/* The first hit, at a fraction of at most `limit`, of `a` on its path; a surface moves as its triangles do. What it
 * starts on is hit, at 0, only if the move goes deeper. The point lies on `b`, on a's side of its surface; the normal
 * points from b to a. A miss leaves *out alone. */
bool stc_sweep(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out);
