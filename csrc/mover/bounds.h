/* The point of a few half-spaces that is nearest to a given one. */
#pragma once

#include "base/maths.h"

enum { STC_MAX_BOUNDS = 32 };

/* Holds the points p with normal . p >= least. */
typedef struct {
    StcDvec normal; /* unit */
    double least;
} StcBound;

typedef struct {
    StcBound items[STC_MAX_BOUNDS];
    uint32_t count;
} StcBounds;

/* The normal may have any length. One of next to none is left out, and so is a bound for which there is no room. */
void stc_add_bound(StcBounds *bounds, StcDvec normal, double least);

/* How far a point may lie outside a bound: `fixed`, and `share` of its distance from the origin. */
typedef struct {
    double fixed, share;
} StcLeeway;

/* False if they have no point in common. */
bool stc_nearest_within(const StcBounds *bounds, StcDvec wanted, StcLeeway leeway, StcDvec *out);
