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

/* From 1, and 0 for a shape that has none. A grid's are its cells. */
typedef struct {
    uint32_t a, b;
} StcTrianglePair;

bool stc_touch(const StcShape *a, const StcShape *b);

/* stc_touch for many pairs in a tight loop. All `a` have one type, all `b` one that is the same or higher. */
void stc_touch_batch(const StcShapePair *pairs, uint32_t count, bool *touching);

/* True just when stc_touch is. A miss leaves *out alone. */
bool stc_contact(const StcShape *a, const StcShape *b, StcContact *out);

/* The same, with the triangles that it is between. */
bool stc_contact_and_triangles(const StcShape *a, const StcShape *b, StcContact *out, StcTrianglePair *triangles);

/* The cell of a grid that holds the point, or else the shape's nearest triangle; or 0. */
uint32_t stc_triangle_near(const StcShape *shape, StcDvec point);

/* The distance is 0 just when stc_touch is true, and then both points lie in both shapes. False, leaving *out alone, if
 * it is above `limit`, which may be infinite, or if one is a surface with nothing in it. */
bool stc_gap(const StcShape *a, const StcShape *b, double limit, StcGap *out);

/* The first hit, at a fraction of at most `limit`, of `a` on its path; a surface moves as its triangles do. What it
 * starts on is hit, at 0, only if the move goes deeper. The point lies on `b`, on a's side of its surface; the normal
 * points from b to a. A miss leaves *out alone. */
bool stc_sweep(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out);
