#include "shape/shape.h"

#include "shape/back_off.h"
#include "shape/obb.h"
#include "shape/shape_type.h"
#include "shape/sphere.h"
#include "shape/wireframe.h"

#define ROW_ADDRESS(constant, name, traits) [constant] = &stc_##name##_type,
const StcShapeType *const stc_shape_types[STC_FIRST_SCRIPT_TYPE] = {STC_SHAPE_TYPES(ROW_ADDRESS)};

const char *stc_shape_type_name(uint32_t type) {
#define ROW_NAME(constant, name, traits) [constant] = #name,
    static const char *const names[STC_FIRST_SCRIPT_TYPE] = {STC_SHAPE_TYPES(ROW_NAME)};
    return names[type];
}

void stc_shape_transform(const StcShape *local, const StcTransform *inner, const StcTransform *outer, StcShape *out) {
    if (!inner && local->type == STC_SPHERE) {
        stc_place_sphere(&local->sphere, outer, &out->sphere);
    } else if (!inner && local->type == STC_OBB) {
        stc_place_obb(&local->obb, outer, &out->obb);
    } else {
        StcPlacement placement = stc_placement(inner, outer);
        stc_shape_types[local->type]->transform(local, &placement, out);
    }
    out->type = local->type;
}

StcBox stc_shape_bounds(const StcShape *shape) {
    return stc_is_scripted(shape) ? shape->script_bounds : stc_shape_types[shape->type]->bounds(shape);
}

bool stc_shape_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    if (stc_is_scripted(shape) || !stc_shape_types[shape->type]->raycast(shape, ray, limit, out)) return false;
    /* A surface has seen to that, since it knows the triangle. */
    if (!stc_is_surface(shape)) stc_back_off_ray(shape, ray, out);
    return true;
}

void stc_shape_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    if (stc_is_scripted(shape)) {
        stc_draw_bounds(&shape->script_bounds, sink, context);
    } else {
        stc_shape_types[shape->type]->draw(shape, sink, context);
    }
}

void stc_shape_translate(const StcShape *shape, vec3s move, StcShape *out) {
    *out = *shape;
    out->anchor = glms_vec3_add(shape->anchor, move);
    if (shape->type == STC_AABB) out->aabb.max = glms_vec3_add(shape->aabb.max, move);
}
