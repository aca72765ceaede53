/* How a shape of the moving body lies to one obstacle. */
#include "narrow/cores.h"
#include "shape/hull.h"
#include "world/mover_state.h"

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

void stc_measure(StcMoverPart *part, StcDvec at, const StcObstacle *obstacle, StcSeparation *out) {
    if (out->gap > -INFINITY && stc_is_zero(stc_sub(at, out->at))) return;
    part->convex.center = stc_add(part->home, at);
    out->at = at;
    if (obstacle->plane) {
        measure_to_plane(&part->convex, obstacle->plane, out);
    } else {
        measure_to_convex(&part->convex, &obstacle->convex, out);
    }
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
    if (gap < known->gap - mover->noise) return;
    known->gap = gap;
    known->normal = face;
}

/* Where faces meet, the nearest point is any of many, and a script expects the middle one. */
static StcDvec middle_of_contact(StcMoverPart *part, const StcObstacle *obstacle) {
    const StcSeparation *known = &obstacle->known;
    StcConvex *convex = &part->convex;
    convex->center = stc_add(part->home, known->at);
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

StcMoverContact stc_contact_with(StcMover *mover, const StcObstacle *obstacle) {
    StcMoverPart *part = &mover->scratch->parts.items[obstacle->id.own];
    StcDvec normal = obstacle->known.normal;
    StcMoverContact contact = {
        .hit = {obstacle->id.slot, obstacle->id.part, part->index, middle_of_contact(part, obstacle), normal},
        .at = mover->at,
        .radius = part->convex.radius,
        .top = INFINITY,
        .is_ground = stc_is_walkable(mover, normal),
        .ground_normal = normal,
    };
    if (!obstacle->plane && !contact.is_ground) {
        contact.top = stc_height(mover, stc_convex_support(&obstacle->convex, mover->options.up));
    }
    return contact;
}
