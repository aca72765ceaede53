/* A question about a surface is put to its triangles one by one, skipping those that cannot better the answer. */
#pragma once

#include "narrow/convex.h"
#include "shape/surface_parts.h"

/* A triangle's score is its distance, or minus its depth. The gap along any one axis is never more than that. */
typedef struct {
    enum { STC_ASK_TOUCH, STC_ASK_CONTACT, STC_ASK_GAP } question;
    double cutoff; /* the best score so far, or the worst that counts */
    bool found;
    StcConvex *deepest;               /* for a contact: room for the two pieces that have it */
    StcTrianglePair asked, triangles; /* those that stc_inquire is asked about, and those of the answer */
    double outer_side;                /* unless 0, a convex shape is asked only about triangles that face its middle */
    StcDvec middle;
    union {
        StcContact contact;
        StcGap gap;
    };
} StcSurfaceInquiry;

/* Asks about one more pair, and keeps the answer if it is the best. False once no better one can come. */
bool stc_inquire(StcSurfaceInquiry *inquiry, const StcConvex *a, const StcConvex *b);

/* These put the inquiry to all the triangles that matter. */
void stc_inquire_convex(StcSurfaceInquiry *inquiry, const StcShape *convex, const StcShape *shape);
void stc_inquire_surfaces(StcSurfaceInquiry *inquiry, const StcShape *a, const StcShape *b);

/* seams.c. These turn the contact of a surface's deepest triangle into one that does not lead into its neighbours. The
 * first returns false if it had to give up a way that leads through one. */
bool stc_avoid_seams(const StcShape *shape_a, const StcShape *surface, const StcConvex pair[2], StcContact *contact);
void stc_avoid_seams_of_plane(const StcPlane *plane, const StcShape *surface, const StcConvex *face,
                              StcContact *contact);

/* What to take off a rating, so that no pair is skipped that would touch by rounding. `magnitude` is that of the other
 * shape's coordinates. */
static inline double stc_rounding_allowance(const StcSurface *surface, double magnitude) {
    return 1e-9 * (stc_surface_magnitude(surface) + magnitude);
}

/* The cutoff for such ratings. It skips what could only tie with the answer, as a whole flat floor may, but nothing
 * that could be the first to touch. */
static inline double stc_inquiry_cutoff(const StcSurfaceInquiry *inquiry, double allowance) {
    if (!inquiry->found) return inquiry->cutoff;
    double cutoff = inquiry->cutoff - 2 * allowance;
    return inquiry->question == STC_ASK_GAP ? stc_max(cutoff, 0) : cutoff;
}

/* The unit direction to `point` from the region's nearest point, or from a near one if the region is skewed. For a
 * point inside it is any direction. */
static inline StcDvec stc_way_from_region(const StcRegion *region, StcDvec point) {
    StcDvec way = stc_sub(point, region->center);
    for (int k = 0; k < 3; k++) {
        StcDvec half = region->halves.columns[k];
        way = stc_add_scaled(way, half, -stc_clamp(stc_dot(way, half) / (stc_length_sq(half) + 1e-200), -1, 1));
    }
    return stc_unit_or(way, stc_dvec(0, 1, 0));
}
