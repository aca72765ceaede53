/* The shortest way out of one triangle may lead straight into the next. Then the corners of that one are taken in too,
 * and the way out of their convex hull is tried, until the surface really ends where the two part. On a flat or convex
 * stretch that is the shortest way there is, however the stretch is cut. In a hollow, the hull fills up what is free,
 * and the way out of the first triangle's plane is shorter. */
#include "base/array.h"
#include "narrow/cores.h"
#include "narrow/surface_convex.h"
#include "narrow/surface_pairs.h"

enum { MAX_GROWTH = 32, MAX_RETURNS = 12 };

/* A corner lies in a plane if it leaves it by less than this share of the way to it. Rounding tilts small triangles. */
#define LEVEL_SLOPE 0.02

/* A triangle is a wall to another if the cosine between them is less. */
#define WALL_COSINE 0.7

/* One of the two shapes, and what of it is known to be in the way. */
typedef struct {
    const StcShape *shape;
    StcConvex hull;
    StcDvec points[3 + MAX_GROWTH]; /* of the hull, if the shape is a surface */
    StcDvec on_face, face_normal;   /* of its first triangle that has an area */
} Stretch;

static void begin_stretch(Stretch *stretch, const StcShape *shape, const StcConvex *first) {
    stretch->shape = shape;
    stretch->hull = *first;
    stretch->face_normal = stc_dvec(0, 0, 0);
    if (!stc_is_surface(shape)) return;
    for (int i = 0; i < 3; i++) stretch->points[i] = first->corners[i];
    stretch->hull.kind = STC_CORE_POINTS;
    stretch->hull.cloud.points = stretch->points;
    stretch->hull.cloud.count = 3;
    stretch->on_face = first->center;
    stretch->face_normal = stc_unit_or(stc_cross(first->corners[1], first->corners[2]), stc_dvec(0, 0, 0));
}

/* The search for the corner that lies farthest beyond where a stretch seemed to end. */
typedef struct {
    const Stretch *stretch;
    StcDvec outward;
    double rounding; /* of a corner to float32 */
    StcConvex near;  /* only triangles that touch this count */
    bool level_only; /* and lie in the stretch's plane */
    double level;
    bool found;
    StcTriangle triangle;
    StcDvec corner;
} Beyond;

static bool is_level(const Beyond *beyond, const StcTriangle *triangle) {
    const Stretch *stretch = beyond->stretch;
    for (int i = 0; i < 3; i++) {
        StcDvec way = stc_sub(triangle->corners[i], stretch->on_face);
        if (fabs(stc_dot(way, stretch->face_normal)) > beyond->rounding + LEVEL_SLOPE * stc_length(way)) return false;
    }
    return true;
}

static bool look_beyond(void *context, const StcTriangle *triangle) {
    Beyond *beyond = context;
    StcConvex face;
    stc_convex_from_triangle(triangle->corners, &face);
    StcDvec corner = stc_convex_support(&face, beyond->outward);
    double level = stc_dot(corner, beyond->outward);
    if (level <= beyond->level || (beyond->level_only && !is_level(beyond, triangle))) return true;
    if (!stc_convex_touch(&beyond->near, &face)) return true;
    beyond->level = level;
    beyond->found = true;
    beyond->triangle = *triangle;
    beyond->corner = corner;
    return true;
}

static void search_beyond(Beyond *beyond) {
    StcBox box = stc_convex_bounds(&beyond->near);
    stc_surface_visit_box(beyond->stretch->shape, &box, look_beyond, beyond);
}

static bool touches_none(void *context, const StcTriangle *triangle) {
    StcConvex face;
    stc_convex_from_triangle(triangle->corners, &face);
    return !stc_convex_touch(context, &face);
}

static bool touches_surface(StcConvex convex, const StcShape *surface) {
    StcBox box = stc_convex_bounds(&convex);
    return !stc_surface_visit_box(surface, &box, touches_none, &convex);
}

static StcConvex ball_at(StcDvec center, double radius) {
    return (StcConvex){.kind = STC_CORE_POINT, .center = center, .radius = radius};
}

/* Looks at the triangles round the point where the stretch is last touched, by a shape of that `size` that leaves it
 * along `outward`. */
static Beyond look_past_parting(const Stretch *stretch, const StcContact *contact, StcDvec outward, double size) {
    StcDvec parting = stc_add_scaled(contact->point, outward, contact->depth / 2);
    double rounding = 2 * FLT_EPSILON * stc_sum_of_sizes(parting);
    double slack = 1e-7 * (rounding + stc_min(size, stretch->hull.reach));
    Beyond beyond = {stretch, outward, rounding,
                     .near = ball_at(parting, rounding + 4e-6 * (size + stretch->hull.reach))};
    beyond.level = stc_dot(stc_convex_support(&stretch->hull, outward), outward) + slack;
    search_beyond(&beyond);
    return beyond;
}

/* False if the stretch ends where `other` leaves it along `outward`. */
static bool grow_stretch(Stretch *stretch, const StcConvex *other, const StcContact *contact, StcDvec outward) {
    if (!stc_is_surface(stretch->shape)) return false;
    Beyond beyond = look_past_parting(stretch, contact, outward, other->reach + other->radius);
    /* If the hull spans a gap there, go by all that `other` would touch. Among small triangles of one plane, that makes
     * for longer strides. */
    bool spans = !beyond.found && stretch->hull.cloud.count > 3 && !touches_surface(beyond.near, stretch->shape);
    beyond.level_only = beyond.found && is_level(&beyond, &beyond.triangle);
    if (spans || beyond.level_only) {
        beyond.near = *other;
        beyond.near.center = stc_add_scaled(other->center, outward, contact->depth);
        search_beyond(&beyond);
    }
    if (!beyond.found) return false;
    if (stc_is_zero(stretch->face_normal)) {
        stretch->on_face = beyond.corner;
        stretch->face_normal = stc_triangle_normal(&beyond.triangle);
    }
    StcDvec point = stc_sub(beyond.corner, stretch->hull.center);
    stretch->points[stretch->hull.cloud.count++] = point;
    stretch->hull.reach = stc_max(stretch->hull.reach, stc_sum_of_sizes(point));
    return true;
}

/* The shorter way for all of a surface to one side of a plane, as a contact from the plane to the surface. */
static StcContact surface_off_plane(const StcShape *surface, vec3s point, vec3s normal) {
    StcContact best = {.depth = INFINITY};
    for (int side = 1; side >= -1; side -= 2) {
        StcShape solid = {STC_PLANE, .plane = {point, glms_vec3_scale(normal, (float)side), true}};
        StcSurfaceContact found;
        if (stc_contact_surface(&solid, surface, &found) && found.contact.depth < best.depth) best = found.contact;
    }
    stc_flip_contact(&best);
    return best;
}

/* The same for `leaver` and the plane of `stretch`, which passes near `about`. Infinitely deep without a plane. */
static StcContact way_off_plane(const Stretch *leaver, const Stretch *stretch, StcDvec about) {
    StcDvec up = stretch->face_normal;
    if (stc_is_zero(up)) return (StcContact){.depth = INFINITY};
    about = stc_add_scaled(about, up, stc_dot(stc_sub(stretch->on_face, about), up));
    if (stc_is_surface(leaver->shape)) return surface_off_plane(leaver->shape, stc_to_float(about), stc_to_float(up));
    const StcConvex *convex = &leaver->hull;
    double below = stc_dot(stc_sub(about, stc_convex_support(convex, stc_negate(up))), up);
    double above = stc_dot(stc_sub(stc_convex_support(convex, up), about), up);
    StcDvec normal = below <= above ? up : stc_negate(up);
    double depth = stc_max(stc_min(below, above), 0);
    StcDvec lowest = stc_add(convex->center, stc_feature_middle(convex, stc_negate(normal)));
    return (StcContact){depth, stc_add_scaled(lowest, normal, depth / 2 - convex->radius), normal};
}

static bool parts_surfaces(const StcShape *a, const StcShape *surface, const StcContact *way) {
    double length = way->depth * (1 + 1e-4) + 8 * FLT_EPSILON * stc_sum_of_sizes(way->point);
    StcShape moved;
    stc_shape_translate(a, stc_to_float(stc_scale(way->normal, length)), &moved);
    return !stc_touch_surface(&moved, surface);
}

static StcContact way_off_planes(const Stretch *a, const Stretch *b, StcDvec about) {
    StcContact shorter = way_off_plane(a, b, about), longer = way_off_plane(b, a, about);
    stc_flip_contact(&longer);
    if (longer.depth < shorter.depth) STC_SWAP(StcContact, longer, shorter);
    /* The rim of a floor can leave the plane of a crate's far side, and still be in the crate. */
    bool needs_longer = stc_is_surface(a->shape) && longer.depth < INFINITY &&
                        !parts_surfaces(a->shape, b->shape, &shorter) && parts_surfaces(a->shape, b->shape, &longer);
    return needs_longer ? longer : shorter;
}

/* A point amid the whole shape that turns with it. */
static StcDvec middle_of_shape(const Stretch *stretch, StcDvec along) {
    if (stc_is_surface(stretch->shape)) {
        StcSurface surface = stc_open_surface(stretch->shape);
        StcBox box = surface.kind->whole(surface.geometry).box;
        return stc_region_of(&surface, &box).center;
    }
    const StcConvex *convex = &stretch->hull;
    if (convex->kind != STC_CORE_SHAPE) return convex->center;
    StcDvec ends = stc_add(stc_feature_middle(convex, along), stc_feature_middle(convex, stc_negate(along)));
    return stc_add_scaled(convex->center, ends, 0.5);
}

/* The shortest way out of the corner of a room can be through its wall. */
static bool leads_through(const Stretch *stretch, const Stretch *other, StcDvec normal, double depth) {
    if (!stc_is_surface(stretch->shape) || depth == 0) return false;
    StcRay ray = {middle_of_shape(other, normal), stc_scale(normal, depth)};
    StcHit hit;
    return stc_shape_raycast(stretch->shape, &ray, 1, &hit) &&
           fabs(stc_dot(hit.normal, stretch->face_normal)) < WALL_COSINE;
}

/* A plane reaches farther than its triangle, and a hull farther than its stretch. So bring `a` back from such a way out
 * until it really touches, and take the way out from there, which is shorter. None is shorter than `first`. */
static void shorten_way(const StcShape *a, const StcShape *surface, const StcContact *first, StcContact *way) {
    for (int i = 0; i < MAX_RETURNS; i++) {
        double lifted = way->depth * (1 + 1e-5);
        StcPath back = {stc_scale(way->normal, lifted), stc_scale(way->normal, -lifted)};
        StcHit hit;
        if (lifted == 0 || !stc_sweep_triangles(a, &back, surface, 1, &hit) || hit.fraction < 1e-4) return;
        double along = lifted * (1 - hit.fraction), depth = along * stc_dot(hit.normal, way->normal);
        /* It often comes back to that very way, and then rounding must not decide. */
        if (depth < first->depth * (1 - 1e-6) || i == MAX_RETURNS - 1) {
            way->depth = stc_max(along, first->depth);
            return;
        }
        *way = (StcContact){stc_max(depth, first->depth), first->point, hit.normal};
    }
}

static bool is_within_depth(const Stretch *stretch, const StcContact *contact) {
    return !stc_is_surface(stretch->shape) || touches_surface(ball_at(contact->point, contact->depth), stretch->shape);
}

bool stc_avoid_seams(const StcShape *shape_a, const StcShape *surface, const StcConvex pair[2], StcContact *contact) {
    /* While the cores are apart, the way is that from the nearest point of the whole surface. */
    if (contact->depth < pair[0].radius * (1 - 1e-4)) return true;
    Stretch a, b;
    begin_stretch(&a, shape_a, &pair[0]);
    begin_stretch(&b, surface, &pair[1]);
    if (!stc_is_surface(shape_a) && fabs(stc_dot(contact->normal, b.face_normal)) > 1 - 1e-14) return true;

    StcContact way = *contact, off_plane = {.depth = INFINITY};
    int growth = 0;
    for (; growth < MAX_GROWTH; growth++) {
        bool grew = grow_stretch(&b, &a.hull, &way, way.normal);
        if (!grow_stretch(&a, &b.hull, &way, stc_negate(way.normal)) && !grew) break;
        if (off_plane.depth == INFINITY) off_plane = way_off_planes(&a, &b, contact->point);
        stc_convex_measure_contact(&a.hull, &b.hull, &way);
        if (way.depth >= off_plane.depth * (1 - 1e-6)) break;
    }
    bool through =
        leads_through(&b, &a, way.normal, way.depth) || leads_through(&a, &b, stc_negate(way.normal), way.depth);
    if (growth == 0 && off_plane.depth == INFINITY) {
        if (!through) return true;
        off_plane = way_off_planes(&a, &b, contact->point);
    }
    bool fails = through || growth == MAX_GROWTH || way.depth >= off_plane.depth * (1 - 1e-6);
    if (fails && off_plane.depth < INFINITY) way = off_plane;
    shorten_way(shape_a, surface, contact, &way);
    if (!is_within_depth(&a, &way) || !is_within_depth(&b, &way)) way.point = contact->point;
    *contact = way;
    return !through;
}

void stc_avoid_seams_of_plane(const StcPlane *plane, const StcShape *surface, const StcConvex *face,
                              StcContact *contact) {
    Stretch stretch;
    begin_stretch(&stretch, surface, face);
    if (plane->solid || !look_past_parting(&stretch, contact, contact->normal, face->reach).found) return;
    *contact = surface_off_plane(surface, plane->point, plane->normal);
    stc_flip_contact(contact);
}
