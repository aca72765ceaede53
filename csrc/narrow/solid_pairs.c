#include "narrow/solid_pairs.h"

#include "narrow/cores.h"
#include "shape/surface.h"

/* The sine by which a way out may lean into a solid's face, and still count as leading along it. */
#define INWARD_LEAN 1e-3

/* Two shapes, with bottomless ones cut off where the other cannot tell. */
typedef struct {
    StcShape a, b;
    bool never_part; /* a bottomless one stands on a solid plane */
} BoundedPair;

/* A column that goes down for ever meets a plane across it just when its top lies above that. */
static bool face_plane_down(StcShape *shape, const StcShape *field) {
    StcPlane *plane = &shape->plane;
    double rise = stc_dot(stc_widen(plane->normal), stc_field_up(field));
    if (fabs(rise) <= STC_SLIDING_SLOPE) return true;
    if (rise > 0 && plane->solid) return false;
    *plane = (StcPlane){plane->point, glms_vec3_scale(plane->normal, rise > 0 ? -1 : 1), true};
    return true;
}

/* All of `shape` that `other` can meet. Two bottomless ones that lean may first meet far below their tops. */
static StcBox reach_of_shape(const StcShape *shape, const StcShape *other, StcPath path) {
    StcBox box = stc_finite_bounds(shape);
    box = stc_box_around(stc_add(stc_widen(box.min), path.offset), stc_add(stc_widen(box.max), path.offset));
    box = stc_swept_box(&box, path.move, 0);
    if (!stc_is_bottomless(shape)) return box;
    box = stc_box_union(box, stc_finite_bounds(other));
    double sine = stc_length(stc_cross(stc_field_up(shape), stc_field_up(other)));
    double size = stc_length(stc_widen(stc_box_size(&box)));
    double drop = sine > STC_SLIDING_SLOPE ? stc_min(size / sine, 2 * STC_MAX_COORDINATE) : 0;
    return stc_swept_box(&box, stc_scale(stc_field_up(shape), -drop), 0);
}

static BoundedPair bound_pair(const StcShape *a, const StcPath *path, const StcShape *b) {
    BoundedPair pair = {*a, *b, false};
    for (int side = 0; side < 2; side++) {
        const StcShape *field = side ? b : a, *other = side ? a : b;
        if (!stc_is_bottomless(field)) continue;
        StcPath seen = side ? *path : (StcPath){stc_negate(path->offset), stc_negate(path->move)};
        StcBox reach = other->type == STC_PLANE ? stc_finite_bounds(field) : reach_of_shape(other, field, seen);
        *(side ? &pair.b : &pair.a) = stc_cut_off(field, &reach);
        if (other->type == STC_PLANE) pair.never_part = !face_plane_down(side ? &pair.a : &pair.b, field);
    }
    return pair;
}

static const StcPath standing_still = {{{0, 0, 0}}, {{0, 0, 0}}};

typedef struct {
    const StcShape *solid;
    StcDvec point;
} CornerSearch;

static bool has_corner_outside(void *context, const StcTriangle *triangle) {
    CornerSearch *search = context;
    search->point = triangle->corners[0];
    return !stc_solid_holder(search->solid, search->point);
}

/* Looks for a point of `shape` in the solid: the middle of a convex one, or a corner of a triangle. Where the two
 * surfaces do not cross, there is one just if any of it is inside. */
static bool find_held_point(const StcShape *shape, const StcShape *solid, StcDvec *out) {
    if (!stc_is_solid_surface(solid) || shape->type == STC_PLANE) return false;
    if (stc_is_bounded_convex(shape)) return stc_solid_holder(solid, *out = stc_convex_middle(shape));
    StcBox box = stc_shape_bounds(solid);
    CornerSearch search = {.solid = solid};
    box = stc_finite_box(box);
    bool found = !stc_surface_visit_box(shape, &box, has_corner_outside, &search);
    *out = search.point;
    return found;
}

static bool find_shared_point(const BoundedPair *pair, StcDvec *out) {
    if (!pair->never_part) return find_held_point(&pair->a, &pair->b, out) || find_held_point(&pair->b, &pair->a, out);
    /* Down from any point of the top to the plane. */
    StcGap gap;
    if (!stc_gap_surface(&(StcShape){STC_SPHERE, .sphere.center = pair->b.anchor}, &pair->b, INFINITY, &gap))
        return false;
    StcDvec normal = stc_widen(pair->a.plane.normal), up = stc_field_up(&pair->b);
    double height = stc_dot(stc_sub(gap.on_b, stc_widen(pair->a.plane.point)), normal);
    *out = stc_add_scaled(gap.on_b, up, -stc_max(height, 0) / stc_dot(normal, up));
    return true;
}

bool stc_touch_solid(const StcShape *a, const StcShape *b) {
    BoundedPair pair = bound_pair(a, &standing_still, b);
    StcDvec point;
    if (pair.never_part) return find_shared_point(&pair, &point);
    return stc_touch_surface(&pair.a, &pair.b) || find_shared_point(&pair, &point);
}

bool stc_gap_solid(const StcShape *a, const StcShape *b, double limit, StcGap *out) {
    BoundedPair pair = bound_pair(a, &standing_still, b);
    StcDvec point;
    if (find_shared_point(&pair, &point)) {
        *out = (StcGap){0, point, point};
        return true;
    }
    if (pair.never_part || !stc_gap_surface(&pair.a, &pair.b, limit, out)) return false;
    /* A top that lies wholly beyond a two-sided plane shares only what is beneath it. */
    if (out->distance == 0 && a->type == STC_PLANE && a->plane.solid != pair.a.plane.solid) {
        StcDvec normal = stc_widen(a->plane.normal), up = stc_field_up(b);
        double height = stc_dot(stc_sub(out->on_b, stc_widen(a->plane.point)), normal);
        out->on_a = out->on_b = stc_add_scaled(out->on_b, up, -height / stc_dot(normal, up));
    }
    return true;
}

bool stc_contact_from_outside(const StcShape *a, const StcShape *solid, StcSurfaceContact *out) {
    BoundedPair pair = bound_pair(a, &standing_still, solid);
    return stc_contact_surface(&pair.a, &pair.b, out);
}

static bool leads_inwards(const StcSurfaceContact *found) {
    return found->contact.depth > 0 && (stc_dot(found->contact.normal, found->outward_b) < -INWARD_LEAN ||
                                        stc_dot(found->contact.normal, found->outward_a) > INWARD_LEAN);
}

/* Of two solid surfaces, the one to be left: a heightfield, or else the greater. */
static bool is_left_by(const StcShape *solid, const StcShape *other) {
    if (!stc_is_solid_surface(solid) || !stc_is_solid_surface(other)) return stc_is_solid_surface(solid);
    if (stc_is_bottomless(solid) != stc_is_bottomless(other)) return stc_is_bottomless(solid);
    return stc_is_greater_surface(solid, other);
}

static bool contact_with_solid(const StcShape *a, const StcShape *solid, StcSurfaceContact *out) {
    BoundedPair pair = bound_pair(a, &standing_still, solid);
    StcDvec held;
    if (pair.never_part) {
        if (!find_shared_point(&pair, &held)) return false;
        *out = (StcSurfaceContact){.contact = {0, held, stc_negate(stc_widen(a->plane.normal))}};
        out->triangles.b = stc_triangle_near(solid, held);
        return true;
    }
    if (a->type == STC_PLANE) return stc_contact_surface(&pair.a, &pair.b, out);
    bool is_sunk = stc_is_bounded_convex(a) && find_held_point(a, solid, &held);
    if (!is_sunk && stc_contact_surface(&pair.a, &pair.b, out)) {
        if (!leads_inwards(out) && !out->may_be_long) return true;
        StcGap gap = {.on_b = out->contact.point};
        stc_gap_surface(&pair.a, &pair.b, INFINITY, &gap);
        StcSurfaceContact other = stc_find_way_out(a, solid, gap.on_b);
        if (leads_inwards(out) || (other.contact.depth > 0 && other.contact.depth < out->contact.depth)) *out = other;
        return true;
    }
    if (!is_sunk && !find_shared_point(&pair, &held)) return false;
    *out = stc_find_way_out(a, solid, held);
    return true;
}

bool stc_contact_solid(const StcShape *a, const StcShape *b, StcSurfaceContact *out) {
    if (!is_left_by(a, b)) return contact_with_solid(a, b, out);
    if (!contact_with_solid(b, a, out)) return false;
    stc_flip_surface_contact(out);
    return true;
}

bool stc_sweep_from_outside(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out) {
    BoundedPair pair = bound_pair(a, path, b);
    return !pair.never_part && stc_sweep_triangles(&pair.a, path, &pair.b, limit, out);
}

/* Of a shape that starts well in, no one triangle can tell whether it goes deeper, or against which normal. */
static bool sinks_further(const StcShape *a, const StcPath *path, const StcShape *solid, StcHit *out) {
    StcShape start;
    StcSurfaceContact found;
    stc_shape_translate(a, stc_to_float(path->offset), &start);
    if (!contact_with_solid(&start, solid, &found)) return false;
    StcContact contact = found.contact;
    StcBox box = stc_shape_bounds(&start);
    double slight = 1e-4 * glms_vec3_max(stc_box_size(&box)) + 4 * FLT_EPSILON * stc_sum_of_sizes(contact.point);
    StcRay way = {stc_convex_middle(&start), path->move};
    /* A point or a flat shape that lies on the surface is through any triangle at once. */
    if (contact.depth <= slight && !(contact.depth > 0 && stc_solid_holder(solid, way.from))) {
        if (stc_is_zero(way.delta) || !stc_shape_raycast(solid, &way, stc_min(slight / stc_length(way.delta), 1), out))
            return false;
        out->fraction = 0;
        return true;
    }
    if (stc_dot(contact.normal, path->move) >= -STC_SLIDING_SLOPE * stc_length(path->move)) return false;
    StcDvec parting = stc_add_scaled(contact.point, contact.normal, contact.depth / 2);
    *out = (StcHit){0, stc_find_nearest_triangle(solid, parting).point, contact.normal, found.triangles.b};
    return true;
}

bool stc_sweep_solid(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out) {
    return (stc_is_bounded_convex(a) && sinks_further(a, path, b, out)) ||
           stc_sweep_from_outside(a, path, b, limit, out);
}

uint32_t stc_holds_deeply(const StcShape *solid, vec3s point, double margin) {
    uint32_t holder = stc_solid_holder(solid, stc_widen(point));
    return holder && !stc_touch_surface(&(StcShape){STC_SPHERE, .sphere = {point, (float)margin}}, solid) ? holder : 0;
}
