/* A bounded convex set in doubles: all that lies within `radius` of a core, which is known by its farthest points. The
 * questions, and what their answers promise, are those of narrow.h. */
#pragma once

#include "narrow/narrow.h"

typedef enum {
    STC_CORE_POINT,
    STC_CORE_SEGMENT,
    STC_CORE_BOX,
    STC_CORE_TRIANGLE,
    STC_CORE_CYLINDER,
    STC_CORE_POINTS, /* the hull of a few */
    STC_CORE_SHAPE,  /* any other: its type gives the farthest points */
    STC_CORE_KINDS
} StcCoreKind;

/* The core's numbers are relative to `center`, so adding to `center` moves the whole. */
typedef struct {
    StcCoreKind kind;
    StcDvec center; /* a point of the core */
    double radius;
    double reach; /* of the core from `center`, roughly */
    union {
        struct {
            StcDvec axis; /* unit */
            double half_length, radius;
        } rod; /* a segment or a cylinder */
        struct {
            StcDvec axes[3], half_extents;
        } box;
        StcDvec corners[3];
        struct {
            const StcDvec *points;
            uint32_t count;
        } cloud;
        struct {
            const StcShape *shape;
            StcDvec middle; /* where `center` was before any move */
        } other;
    };
} StcConvex;

/* `shape` is bounded and convex, and must outlive *out. */
void stc_convex_from_shape(const StcShape *shape, StcDvec offset, StcConvex *out);

/* The triangle may have no area. */
void stc_convex_from_triangle(const StcDvec corners[3], StcConvex *out);

/* The core's farthest point along `direction` (of any length), relative to `center`. */
StcDvec stc_core_support(const StcConvex *convex, StcDvec direction);

/* The whole set's farthest point along the unit `direction`, in the world. */
static inline StcDvec stc_convex_support(const StcConvex *convex, StcDvec direction) {
    return stc_add(convex->center, stc_add_scaled(stc_core_support(convex, direction), direction, convex->radius));
}

/* Holds the whole set. */
StcBox stc_convex_bounds(const StcConvex *convex);

bool stc_convex_touch(const StcConvex *a, const StcConvex *b);
bool stc_convex_contact(const StcConvex *a, const StcConvex *b, StcContact *out);
bool stc_convex_gap(const StcConvex *a, const StcConvex *b, double limit, StcGap *out);

/* The last two, for a caller that has its own answer to whether the two touch. */
void stc_convex_measure_contact(const StcConvex *a, const StcConvex *b, StcContact *out);
bool stc_convex_measure_gap(const StcConvex *a, const StcConvex *b, bool touching, double limit, StcGap *out);

/* Sets the hit's `triangle` to 0. */
bool stc_convex_sweep(const StcConvex *a, StcDvec move, const StcConvex *b, double limit, StcHit *out);

bool stc_convex_plane_touch(const StcConvex *a, const StcPlane *b);
bool stc_convex_plane_contact(const StcConvex *a, const StcPlane *b, StcContact *out);
bool stc_convex_plane_gap(const StcConvex *a, const StcPlane *b, double limit, StcGap *out);
bool stc_convex_plane_sweep(const StcConvex *a, StcDvec move, const StcPlane *b, double limit, StcHit *out);

/* The same answer with `a` and `b` exchanged. */
static inline void stc_flip_contact(StcContact *contact) { contact->normal = stc_negate(contact->normal); }
static inline void stc_flip_gap(StcGap *gap) { *gap = (StcGap){gap->distance, gap->on_b, gap->on_a}; }
