/* Cheap tests that rule out most triangles near the path of a convex set, and never one that it touches. */
#pragma once

#include "narrow/surface_convex.h"

typedef struct {
    const StcConvex *convex;
    StcDvec move;
    StcSlab beside, ahead; /* from the set's centre; the move runs along the first */
    double per_speed;      /* the fraction that one step along `ahead` takes */
    double noise;
} StcSieve;

typedef struct {
    double earliest; /* no touch comes at a lesser fraction */
    bool on_face;    /* the set comes to the triangle's plane within the triangle, and so hits it then */
} StcSifting;

/* `convex` must outlive *out. */
void stc_begin_sieve(StcSieve *out, const StcConvex *convex, StcDvec move);

/* False if the triangle is not touched up to `limit`. */
bool stc_sift_triangle(const StcSieve *sieve, const StcTriangle *triangle, double limit, StcSifting *out);

/* True only if, at that fraction, the set has not touched the triangle yet. */
bool stc_is_yet_to_touch(const StcSieve *sieve, const StcTriangle *triangle, double fraction);
