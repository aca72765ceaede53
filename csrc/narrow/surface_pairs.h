/* The questions of narrow.h where `surface` is a mesh, heightfield or grid and `a` is of any built-in type. They are
 * about the triangles alone: solid_pairs.h adds the inside. */
#pragma once

#include "narrow/narrow.h"

typedef struct {
    StcContact contact;
    StcTrianglePair triangles;
    StcDvec outward_a, outward_b; /* the normals of those, where they are a solid's; otherwise zero */
    bool may_be_long;             /* a shorter way was given up, since it takes a middle through a triangle */
} StcSurfaceContact;

static inline void stc_flip_surface_contact(StcSurfaceContact *found) {
    StcContact contact = {found->contact.depth, found->contact.point, stc_negate(found->contact.normal)};
    *found = (StcSurfaceContact){
        contact, {found->triangles.b, found->triangles.a}, found->outward_b, found->outward_a, found->may_be_long};
}

bool stc_touch_surface(const StcShape *a, const StcShape *surface);
bool stc_contact_surface(const StcShape *a, const StcShape *surface, StcSurfaceContact *out);
bool stc_gap_surface(const StcShape *a, const StcShape *surface, double limit, StcGap *out);

/* An order of two surfaces that is not the caller's, and if they differ in size not that of their poses either. */
bool stc_is_greater_surface(const StcShape *a, const StcShape *b);

typedef struct {
    uint32_t number; /* 0 if the surface has no triangle */
    StcDvec point, outward;
} StcSurfaceNearest;

StcSurfaceNearest stc_find_nearest_triangle(const StcShape *shape, StcDvec point);

/* `a` is bounded and convex. */
bool stc_sweep_surface(const StcShape *a, const StcPath *path, const StcShape *surface, double limit, StcHit *out);

/* Here it is the surface that moves, and `b` is a plane or a surface. Against a plane, the triangle is its own. */
bool stc_sweep_moving_surface(const StcShape *surface, const StcPath *path, const StcShape *b, double limit,
                              StcHit *out);

/* Whichever of the two applies. */
static inline bool stc_sweep_triangles(const StcShape *a, const StcPath *path, const StcShape *b, double limit,
                                       StcHit *out) {
    return (stc_is_surface(a) ? stc_sweep_moving_surface : stc_sweep_surface)(a, path, b, limit, out);
}
