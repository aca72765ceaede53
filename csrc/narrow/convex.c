#include "narrow/cores.h"

static void from_rod(const StcRod *rod, bool rounded, StcConvex *out) {
    out->center = stc_widen(rod->center);
    out->rod.axis = stc_polish_unit(stc_widen(rod->axis));
    out->rod.half_length = rod->half_length;
    out->rod.radius = rounded ? 0 : rod->radius;
    out->radius = rounded ? rod->radius : 0;
    out->kind = rounded ? STC_CORE_SEGMENT : STC_CORE_CYLINDER;
    out->reach = out->rod.half_length + out->rod.radius;
}

static void finish_box(StcConvex *out) {
    out->kind = STC_CORE_BOX;
    out->reach = out->box.half_extents.x + out->box.half_extents.y + out->box.half_extents.z;
}

static void from_aabb(const StcBox *aabb, StcConvex *out) {
    StcDvec min = stc_widen(aabb->min), max = stc_widen(aabb->max);
    out->center = stc_scale(stc_add(min, max), 0.5);
    out->box.half_extents = stc_scale(stc_sub(max, min), 0.5);
    for (int k = 0; k < 3; k++) out->box.axes[k] = stc_dvec(k == 0, k == 1, k == 2);
    finish_box(out);
}

/* Squares up the rounded axes, so that the box's faces and its corners describe one and the same solid. */
static void from_obb(const StcObb *obb, StcConvex *out) {
    StcDvec x = stc_polish_unit(stc_widen(obb->axes[0])), y = stc_widen(obb->axes[1]);
    y = stc_polish_unit(stc_add_scaled(y, x, -stc_dot(x, y)));
    out->center = stc_widen(obb->center);
    out->box.half_extents = stc_widen(obb->half_extents);
    out->box.axes[0] = x;
    out->box.axes[1] = y;
    out->box.axes[2] = stc_cross(x, y);
    finish_box(out);
}

static void from_cone(const StcShape *shape, StcConvex *out) {
    out->kind = STC_CORE_SHAPE;
    out->center = out->other.middle = stc_widen(shape->rod.center);
    out->other.shape = shape;
    out->reach = (double)shape->rod.half_length + shape->rod.radius;
}

static void from_support(const StcShape *shape, StcConvex *out) {
    const StcDvec askew = {{0.5377, 0.3119, 0.7833}}; /* a direction that no face is likely to face */
    StcDvec high = stc_shape_support(shape, askew), low = stc_shape_support(shape, stc_negate(askew));
    out->kind = STC_CORE_SHAPE;
    out->center = out->other.middle = stc_scale(stc_add(high, low), 0.5);
    out->other.shape = shape;
    out->reach = stc_sum_of_sizes(stc_sub(high, low));
}

void stc_convex_from_shape(const StcShape *shape, StcDvec offset, StcConvex *out) {
    out->radius = 0;
    switch (shape->type) {
    case STC_SPHERE:
        out->kind = STC_CORE_POINT;
        out->center = stc_widen(shape->sphere.center);
        out->radius = shape->sphere.radius;
        out->reach = 0;
        break;
    case STC_AABB:
        from_aabb(&shape->aabb, out);
        break;
    case STC_OBB:
        from_obb(&shape->obb, out);
        break;
    case STC_CAPSULE:
    case STC_CYLINDER:
        from_rod(&shape->rod, shape->type == STC_CAPSULE, out);
        break;
    case STC_CONE:
        from_cone(shape, out);
        break;
    default:
        from_support(shape, out);
    }
    out->center = stc_add(out->center, offset);
}

void stc_convex_from_triangle(const StcDvec corners[3], StcConvex *out) {
    out->kind = STC_CORE_TRIANGLE;
    out->center = corners[0];
    out->radius = 0;
    for (int i = 0; i < 3; i++) out->corners[i] = stc_sub(corners[i], corners[0]);
    out->reach = stc_max(stc_sum_of_sizes(out->corners[1]), stc_sum_of_sizes(out->corners[2]));
}

static StcDvec farthest_along(StcDvec axis, double half_length, StcDvec direction) {
    return stc_scale(axis, copysign(half_length, stc_dot(axis, direction)));
}

static StcDvec box_support(const StcConvex *box, StcDvec direction) {
    StcDvec sum = {{0, 0, 0}};
    for (int k = 0; k < 3; k++) {
        sum = stc_add(sum, farthest_along(box->box.axes[k], box->box.half_extents.raw[k], direction));
    }
    return sum;
}

static StcDvec triangle_support(const StcDvec corners[3], StcDvec direction) {
    double second = stc_dot(corners[1], direction), third = stc_dot(corners[2], direction);
    return corners[stc_max(second, third) <= 0 ? 0 : second >= third ? 1 : 2];
}

static StcDvec cylinder_support(const StcConvex *cylinder, StcDvec direction) {
    StcDvec axis = cylinder->rod.axis, cap = farthest_along(axis, cylinder->rod.half_length, direction);
    /* Unlike a subtraction, this stays at right angles to the axis when the direction is nearly along it. */
    StcDvec outward = stc_cross(stc_cross(axis, direction), axis);
    double length = stc_length(outward);
    return length > 1e-150 ? stc_add_scaled(cap, outward, cylinder->rod.radius / length) : cap;
}

static StcDvec cloud_support(const StcConvex *cloud, StcDvec direction) {
    const StcDvec *points = cloud->cloud.points, *best = points;
    for (uint32_t i = 1; i < cloud->cloud.count; i++) {
        if (stc_dot(points[i], direction) > stc_dot(*best, direction)) best = &points[i];
    }
    return *best;
}

StcDvec stc_core_support(const StcConvex *convex, StcDvec direction) {
    switch (convex->kind) {
    case STC_CORE_POINT:
        return stc_dvec(0, 0, 0);
    case STC_CORE_SEGMENT:
        return farthest_along(convex->rod.axis, convex->rod.half_length, direction);
    case STC_CORE_BOX:
        return box_support(convex, direction);
    case STC_CORE_TRIANGLE:
        return triangle_support(convex->corners, direction);
    case STC_CORE_CYLINDER:
        return cylinder_support(convex, direction);
    case STC_CORE_POINTS:
        return cloud_support(convex, direction);
    default:
        return stc_sub(stc_shape_support(convex->other.shape, direction), convex->other.middle);
    }
}

StcBox stc_convex_bounds(const StcConvex *convex) {
    StcDvec min, max;
    for (int k = 0; k < 3; k++) {
        StcDvec axis = stc_dvec(k == 0, k == 1, k == 2);
        min.raw[k] = stc_convex_support(convex, stc_negate(axis)).raw[k];
        max.raw[k] = stc_convex_support(convex, axis).raw[k];
    }
    return stc_box_around(min, max);
}
