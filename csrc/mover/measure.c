/* How a shape of the moving body lies to one obstacle. */
#include "mover/state.h"
#include "narrow/cores.h"
#include "shape/hull.h"
#include "shape/rod.h"

/* A hull with more faces is as good as round. */
enum { MOST_HULL_FACES = 64 };

static void measure_to_plane(const StcConvex *convex, const StcPlane *plane, StcSeparation *out) {
    StcDvec normal = stc_polish_unit(stc_widen(plane->normal)), origin = stc_widen(plane->point);
    if (!plane->solid && stc_dot(stc_sub(convex->center, origin), normal) < 0) normal = stc_negate(normal);
    StcDvec nearest = stc_convex_support(convex, stc_negate(normal));
    out->gap = stc_dot(stc_sub(nearest, origin), normal);
    out->normal = normal;
    out->point = stc_add_scaled(nearest, normal, -out->gap);
}

static void measure_to_convex(const StcConvex *convex, const StcConvex *other, StcSeparation *out) {
    StcCores cores = stc_order_cores(convex, other);
    StcNearest nearest;
    stc_find_nearest(&cores, STC_EXACTLY, &nearest);
    StcExit exit = stc_find_exit(&cores, &nearest);
    out->gap = -exit.depth - cores.radius;
    out->normal = cores.swapped ? stc_negate(exit.normal) : exit.normal;
    StcDvec on_core = stc_add(cores.b->center, cores.swapped ? nearest.on_a : nearest.on_b);
    out->point = stc_add_scaled(on_core, out->normal, other->radius);
}

/* Of the triangle with the corners 0, `b` and `c`, by the region that `p` lies in. On a needle it may be another
 * point of it, or NaN. */
static StcDvec nearest_on_obstacle_triangle(StcDvec b, StcDvec c, StcDvec p) {
    double bb = stc_dot(b, b), bc = stc_dot(b, c), cc = stc_dot(c, c), pb = stc_dot(p, b), pc = stc_dot(p, c);
    double of_b = pb * cc - pc * bc, of_c = pc * bb - pb * bc, whole = bb * cc - bc * bc;
    if (of_c < 0 && pb < bb && (pb > 0 || pc <= 0)) return stc_scale(b, stc_max(pb, 0) / bb);
    if (of_b < 0 && pc < cc) return stc_scale(c, stc_max(pc, 0) / cc);
    if (of_b < 0 || of_c < 0 || of_b + of_c > whole) {
        double along = (pc - pb - bc + bb) / (bb - 2 * bc + cc);
        return stc_add_scaled(b, stc_sub(c, b), stc_clamp(along, 0, 1));
    }
    return stc_scale(stc_add_scaled(stc_scale(b, of_b), c, of_c), 1 / whole);
}

/* A walking capsule is nearly always nearest to a triangle with the end that is towards it. This tries that end alone,
 * and returns false unless the slab across the result proves it right. */
static bool measure_end_to_triangle(const StcConvex *round, const StcConvex *triangle, StcSeparation *out) {
    StcDvec b = triangle->corners[1], c = triangle->corners[2];
    StcDvec end = stc_sub(round->center, triangle->center), inward = {{0, 0, 0}};
    if (round->kind == STC_CORE_SEGMENT) {
        double side = stc_dot(round->rod.axis, stc_add_scaled(end, stc_add(b, c), -1.0 / 3));
        inward = stc_scale(round->rod.axis, copysign(round->rod.half_length, side));
        end = stc_sub(end, inward);
    }
    StcDvec nearest = nearest_on_obstacle_triangle(b, c, end), between = stc_sub(end, nearest);
    double distance = stc_length(between);
    if (!(distance > 1e-4 * triangle->reach) || stc_dot(between, inward) < 0) return false;
    StcDvec normal = stc_scale(between, 1 / distance);
    double top = stc_max(stc_max(stc_dot(b, normal), stc_dot(c, normal)), 0);
    if (fabs(top - stc_dot(nearest, normal)) > 1e-12 * distance) return false;
    out->gap = distance - round->radius;
    out->normal = normal;
    out->point = stc_add(triangle->center, nearest);
    return true;
}

void stc_measure(StcMoverPart *part, StcDvec at, const StcObstacle *obstacle, StcSeparation *out) {
    if (out->gap > -INFINITY && stc_is_zero(stc_sub(at, out->at))) return;
    part->convex.center = stc_add(part->home, at);
    out->at = at;
    if (obstacle->plane) {
        measure_to_plane(&part->convex, obstacle->plane, out);
        return;
    }
    bool has_quick_way = part->convex.kind <= STC_CORE_SEGMENT && obstacle->convex.kind == STC_CORE_TRIANGLE;
    if (has_quick_way && measure_end_to_triangle(&part->convex, &obstacle->convex, out)) return;
    measure_to_convex(&part->convex, &obstacle->convex, out);
}

StcMoverPart stc_point_part(void) { return (StcMoverPart){.convex.kind = STC_CORE_POINT}; }

static StcDvec nearer_to(StcDvec normal, StcDvec best, StcDvec other) {
    return stc_dot(other, normal) > stc_dot(best, normal) ? other : best;
}

static StcDvec nearest_hull_face(const StcInstance *instance, StcDvec normal) {
    const StcHull *hull = instance->geometry;
    StcDvec best = {{0, 0, 0}};
    StcInverse inverse;
    if (hull->face_count > MOST_HULL_FACES || !stc_invert_instance(instance, &inverse)) return best;
    for (uint32_t i = 0; i < hull->face_count; i++) {
        best =
            nearer_to(normal, best, stc_unit_or(stc_normal_to_world(&inverse, stc_hull_faces(hull)[i].normal), best));
    }
    return best;
}

static StcDvec facing(StcDvec normal, StcDvec axis) { return stc_scale(axis, copysign(1, stc_dot(axis, normal))); }

StcDvec stc_nearest_face(const StcObstacle *obstacle) {
    const StcConvex *convex = &obstacle->convex;
    StcDvec normal = obstacle->known.normal, best = {{0, 0, 0}};
    if (obstacle->plane) return normal;
    switch (convex->kind) {
    case STC_CORE_TRIANGLE:
        return facing(normal, stc_unit_or(stc_cross(convex->corners[1], convex->corners[2]), best));
    case STC_CORE_BOX:
        for (int k = 0; k < 3; k++) best = nearer_to(normal, best, facing(normal, convex->box.axes[k]));
        return best;
    case STC_CORE_CYLINDER:
        return facing(normal, convex->rod.axis);
    case STC_CORE_SHAPE:
        if (convex->other.shape->type == STC_CONE) return stc_negate(stc_rod_axis(&convex->other.shape->rod));
        return convex->other.shape->type == STC_HULL ? nearest_hull_face(&convex->other.shape->instance, normal) : best;
    default:
        return best;
    }
}

void stc_prefer_face(StcMover *mover, StcObstacle *obstacle) {
    StcSeparation *known = &obstacle->known;
    StcDvec face = stc_nearest_face(obstacle);
    double cosine = stc_dot(face, known->normal);
    if (obstacle->plane || cosine < 0.8 || cosine > 1 - 1e-14) return;
    StcMoverPart *part = &mover->scratch->parts.items[obstacle->id.own];
    part->convex.center = stc_add(part->home, known->at);
    StcDvec lowest = stc_convex_support(&part->convex, stc_negate(face));
    double gap = stc_dot(stc_sub(lowest, stc_convex_support(&obstacle->convex, face)), face);
    if (gap < known->gap - mover->tolerance.noise) return;
    known->gap = gap;
    known->normal = face;
}

/* Where faces meet, the nearest point is any of many, and a script expects the middle one. */
static StcDvec middle_of_contact(StcMoverPart *part, const StcObstacle *obstacle) {
    const StcSeparation *known = &obstacle->known;
    StcConvex *convex = &part->convex;
    convex->center = stc_add(part->home, known->at);
    if (stc_ends_in_a_point(convex, known->normal)) return known->point;
    StcDvec middle;
    if (obstacle->plane) {
        middle = stc_add(convex->center, stc_feature_middle(convex, stc_negate(known->normal)));
    } else {
        StcCores cores = stc_order_cores(convex, &obstacle->convex);
        if (!stc_patch_middle(&cores, cores.swapped ? stc_negate(known->normal) : known->normal, &middle)) {
            return known->point;
        }
        middle = stc_add(middle, cores.b->center);
    }
    return stc_add_scaled(middle, known->normal, stc_dot(stc_sub(known->point, middle), known->normal));
}

StcMoverContact stc_contact_with(StcMover *mover, const StcObstacle *obstacle, StcDvec at) {
    StcMoverPart *part = &mover->scratch->parts.items[obstacle->id.own];
    StcDvec normal = obstacle->known.normal;
    StcDvec point = middle_of_contact(part, obstacle);
    return (StcMoverContact){
        .hit = {obstacle->id.surface, part->index, point, normal},
        .top = stc_mover_height(mover, point),
        .at = at,
        .radius = part->convex.radius,
        .is_ground = stc_is_walkable(mover, normal),
        .ground_normal = normal,
        .bearing = normal,
    };
}
