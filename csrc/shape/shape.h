/* Shapes as plain values, and what every type can do. A local shape and a world-space one are the same struct. */
#pragma once

#include "base/box.h"
#include "base/transform.h"

enum {
    STC_TRAIT_CONVEX = 1,   /* and bounded: it has a farthest point in every direction */
    STC_TRAIT_SURFACE = 2,  /* known by triangles; see solid.h for those that have an inside */
    STC_TRAIT_GEOMETRY = 4, /* an StcInstance, which points to a block that must be kept alive */
    STC_TRAIT_EDITABLE = 8  /* that block may change under the bodies that share it */
};

/* The built-in types, as ROW(constant, name, traits). Scripts see their numbers, so a new one goes last. */
#define STC_SHAPE_TYPES(ROW)                                                                                           \
    ROW(STC_SPHERE, sphere, STC_TRAIT_CONVEX)                                                                          \
    ROW(STC_AABB, aabb, STC_TRAIT_CONVEX)                                                                              \
    ROW(STC_PLANE, plane, 0)                                                                                           \
    ROW(STC_OBB, obb, STC_TRAIT_CONVEX)                                                                                \
    ROW(STC_CAPSULE, capsule, STC_TRAIT_CONVEX)                                                                        \
    ROW(STC_CYLINDER, cylinder, STC_TRAIT_CONVEX)                                                                      \
    ROW(STC_HULL, hull, STC_TRAIT_CONVEX | STC_TRAIT_GEOMETRY)                                                         \
    ROW(STC_MESH, mesh, STC_TRAIT_SURFACE | STC_TRAIT_GEOMETRY)                                                        \
    ROW(STC_HEIGHTFIELD, heightfield, STC_TRAIT_SURFACE | STC_TRAIT_GEOMETRY | STC_TRAIT_EDITABLE)                     \
    ROW(STC_CONE, cone, STC_TRAIT_CONVEX)                                                                              \
    ROW(STC_GRID, grid, STC_TRAIT_SURFACE | STC_TRAIT_GEOMETRY | STC_TRAIT_EDITABLE)

#define STC_ROW_CONSTANT(constant, name, traits) constant,
enum {
    STC_NO_SHAPE_TYPE,
    STC_SHAPE_TYPES(STC_ROW_CONSTANT) STC_FIRST_SCRIPT_TYPE /* this and all above are defined by scripts */
};

typedef struct {
    vec3s center;
    float radius;
} StcSphere;

typedef struct {
    vec3s point;  /* on the plane */
    vec3s normal; /* unit */
    bool solid;
} StcPlane;

typedef struct {
    vec3s center;
    vec3s axes[3]; /* unit, at right angles, right-handed */
    vec3s half_extents;
} StcObb;

/* A capsule, cylinder or cone: `half_length` along `axis` either way leads to the centre of an end. */
typedef struct {
    vec3s center;
    vec3s axis; /* unit */
    float half_length, radius;
    versors orientation; /* takes +y to `axis` */
    bool by_tips; /* a capsule given by its height: a stretch along it moves its tips, not the centres of its caps */
} StcRod;

/* A hull, mesh, heightfield or grid: shared geometry, whose point p lies at origin + basis * p. */
typedef struct {
    vec3s origin;
    vec3s basis[3];       /* columns */
    const void *geometry; /* one block with no pointers in it, in which only cells and heights ever change */
    bool solid;           /* of a surface */
    float depth; /* how far below its lowest sample the walls of a solid heightfield end; 0 but after stc_cut_off */
} StcInstance;

typedef struct {
    uint32_t type;
    union {
        vec3s anchor; /* every built-in type begins with a point, and only the AABB has a second */
        StcSphere sphere;
        StcBox aabb;
        StcPlane plane;
        StcObb obb;
        StcRod rod;
        StcInstance instance;
        StcBox script_bounds;
    };
} StcShape;

/* Every body holds one, so its size counts. */
_Static_assert(sizeof(StcShape) <= 72, "a shape has grown");

typedef struct {
    StcDvec from, delta; /* it ends at from + delta */
} StcRay;

typedef struct {
    double fraction;
    StcDvec point, normal;
    uint32_t triangle; /* from 1; 0 for a shape without triangles */
} StcHit;

typedef void StcLineSink(void *context, StcDvec from, StcDvec to);

/* With a constant `trait`, this folds to a comparison or two. A script-defined type has no traits. */
static inline bool stc_has_trait(const StcShape *shape, uint32_t trait) {
#define STC_ROW_HAS_TRAIT(constant, name, traits) || ((trait & (traits)) && shape->type == (constant))
    return false STC_SHAPE_TYPES(STC_ROW_HAS_TRAIT);
}

static inline bool stc_is_scripted(const StcShape *shape) { return shape->type >= STC_FIRST_SCRIPT_TYPE; }
static inline bool stc_is_surface(const StcShape *shape) { return stc_has_trait(shape, STC_TRAIT_SURFACE); }
static inline bool stc_is_editable(const StcShape *shape) { return stc_has_trait(shape, STC_TRAIT_EDITABLE); }
static inline bool stc_is_bounded_convex(const StcShape *shape) { return stc_has_trait(shape, STC_TRAIT_CONVEX); }
static inline bool stc_has_geometry(const StcShape *shape) { return stc_has_trait(shape, STC_TRAIT_GEOMETRY); }

/* "sphere", "aabb" and so on, for a built-in type. */
const char *stc_shape_type_name(uint32_t type);

/* A built-in shape under `inner` (or NULL) and then `outer`, as one transform: an AABB is refitted only once.
 * `out` may be `local`. */
void stc_shape_transform(const StcShape *local, const StcTransform *inner, const StcTransform *outer, StcShape *out);

/* A built-in shape, moved. Far cheaper than transforming it anew. */
void stc_shape_translate(const StcShape *shape, vec3s move, StcShape *out);

/* Tight, never NaN, and infinite along the axes where the shape is unbounded. Script-defined shapes too. */
StcBox stc_shape_bounds(const StcShape *shape);

/* The first hit at a fraction of at most `limit`; a miss leaves *out alone. The ray has a length. The point is as
 * back_off.h says. Script-defined shapes are never hit. */
bool stc_shape_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out);

/* The lines of a wireframe. A script-defined shape draws its bounds. */
void stc_shape_draw(const StcShape *shape, StcLineSink *sink, void *context);
