/* A mesh, heightfield or grid as a tree of parts, for the searches that treat them alike. */
#pragma once

#include "base/tree.h"
#include "shape/instance.h"
#include "shape/surface.h"

enum { STC_MAX_SUBPARTS = 4, STC_MAX_LEAF_TRIANGLES = 4, STC_MAX_PART_DEPTH = STC_TREE_MAX_DEPTH + 2 };

typedef struct {
    StcBox box; /* in the geometry's space */
    bool is_leaf;
    uint64_t id; /* means something to its kind of surface alone */
} StcSurfaceNode;

typedef struct {
    const vec3s *items;
    uint32_t count;
} StcVertexList;

/* As in StcInstance. Without a depth, a heightfield has no walls. */
typedef struct {
    const void *block;
    float depth;
} StcGeometry;

typedef struct {
    const void *bytes;
    size_t size;
} StcContents;

/* What a kind of surface tells of its geometry, all in the geometry's space. */
typedef struct StcSurfaceKind {
    StcSurfaceNode (*whole)(StcGeometry geometry);
    /* These return how many they wrote. */
    uint32_t (*split)(StcGeometry geometry, uint64_t id, StcSurfaceNode out[STC_MAX_SUBPARTS]);
    uint32_t (*triangles)(StcGeometry geometry, uint64_t leaf, StcTriangle out[STC_MAX_LEAF_TRIANGLES]);
    /* The vertices of a small part, perhaps written to `room`; none if the part is to be split first. NULL for a kind
     * that is bounded by its whole box. */
    StcVertexList (*vertices)(StcGeometry geometry, uint64_t id, vec3s room[4]);
    /* Visits the triangles whose boxes overlap `box`. */
    bool (*visit_box)(StcGeometry geometry, const StcBox *box, StcTriangleVisitor *visit, void *context);
    /* As stc_solid_holder. */
    uint32_t (*holder)(const void *geometry, StcDvec point);
    /* Its vertices, heights or cells. */
    StcContents (*contents)(const void *geometry);
} StcSurfaceKind;

/* A surface shape, unpacked for a search. */
typedef struct {
    const StcSurfaceKind *kind;
    StcGeometry geometry;
    StcDvec origin;
    StcBasis basis;
    bool mirrored;
} StcSurface;

/* Most levels are: their geometry's space is the world's. */
static inline bool stc_is_identity(const StcInstance *instance) {
    const vec3s *basis = instance->basis;
    bool is_diagonal = stc_is_diagonal(instance);
    return stc_is_origin(instance->origin) & is_diagonal & (basis[0].x == 1) & (basis[1].y == 1) & (basis[2].z == 1);
}

StcSurface stc_open_surface(const StcShape *shape);

/* As stc_invert_instance, but false too if the basis is so flat that rounding would blur the way back. */
bool stc_invert_surface(const StcInstance *instance, StcInverse *out);

/* The triangles of a leaf, in world space. */
uint32_t stc_leaf_triangles(const StcSurface *surface, const StcSurfaceNode *leaf,
                            StcTriangle out[STC_MAX_LEAF_TRIANGLES]);

/* A part's box in world space: the center plus up to each of the halves, either way. */
typedef struct {
    StcDvec center;
    StcBasis halves;
} StcRegion;

static inline StcRegion stc_region_of(const StcSurface *surface, const StcBox *box) {
    StcDvec half = stc_scale(stc_sub(stc_widen(box->max), stc_widen(box->min)), 0.5);
    StcRegion region;
    region.center = stc_add(surface->origin, stc_basis_apply(&surface->basis, stc_add(stc_widen(box->min), half)));
    for (int k = 0; k < 3; k++) region.halves.columns[k] = stc_scale(surface->basis.columns[k], half.raw[k]);
    return region;
}

static inline StcDvec stc_sizes_of(StcDvec v) { return stc_dvec(fabs(v.x), fabs(v.y), fabs(v.z)); }

/* How far the region reaches from its center along `axis`. */
static inline double stc_region_reach(const StcRegion *region, StcDvec axis) {
    return stc_sum_of_sizes(stc_basis_apply_transposed(&region->halves, axis));
}

/* The unit normals of the faces of any region of the surface. */
StcBasis stc_region_normals(const StcSurface *surface);

/* No less than any number that goes into a world coordinate of the surface. */
double stc_surface_magnitude(const StcSurface *surface);

/* No less than the rounding error of such a coordinate. */
static inline double stc_surface_noise(const StcSurface *surface) {
    return 16 * DBL_EPSILON * stc_surface_magnitude(surface);
}

/* Looks for the triangle with the lowest score, whatever that measures. */
typedef struct StcSurfaceSearch {
    const StcSurface *surface;
    /* No triangle in the box scores lower. */
    double (*rate)(struct StcSurfaceSearch *search, const StcBox *box);
    StcTriangleVisitor *visit; /* its context is the search, which may head a larger struct */
    double cutoff;             /* parts rated above this are skipped; `visit` lowers it */
} StcSurfaceSearch;

/* Goes to the best rated parts first. False if the visitor stopped. */
bool stc_search_surface(StcSurfaceSearch *search);

/* Leaves out the walls of a heightfield, which has no depth. */
StcBox stc_surface_bounds(const StcShape *shape);

/* A stretch of a move, in fractions. It is empty if `first` is above `last`. */
typedef struct {
    double first, last;
} StcInterval;

/* Keeps the fractions f at which f * speed lies between `low` and `high`. */
static inline void stc_clip_interval(StcInterval *span, double low, double high, double speed) {
    if (speed == 0) {
        if (low > 0 || high < 0) span->first = INFINITY;
        return;
    }
    span->first = stc_max(span->first, stc_min(low / speed, high / speed));
    span->last = stc_min(span->last, stc_max(low / speed, high / speed));
}
