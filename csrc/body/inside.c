#include "body/inside.h"

#include "base/allocator.h"
#include "narrow/solid_pairs.h"
#include "narrow/tolerance.h"

static StcDvec against(StcDvec way) {
    return stc_add(stc_unit_or(stc_negate(way), stc_dvec(0, 1, 0)), stc_dvec(0, 0, 0));
}

/* A ray and a contact round differently, so a start that one takes to be on the surface may be inside for the other. */
static bool slips_in(const StcShape *solid, const StcShape *point, const StcRay *ray) {
    double hair = 4 * FLT_EPSILON * (stc_sum_of_sizes(ray->from) + stc_sum_of_sizes(stc_widen(solid->anchor)));
    StcGap gap;
    StcHit hit;
    if (!stc_gap(point, solid, hair, &gap) || stc_shape_raycast(solid, ray, 1, &hit)) return false;
    StcShape ahead = *point;
    ahead.anchor = stc_to_float(stc_add_scaled(ray->from, ray->delta, stc_min(64 * hair / stc_length(ray->delta), 1)));
    StcContact contact;
    return stc_contact(&ahead, solid, &contact) && contact.depth > hair;
}

static bool is_solid_round(const StcShape *shape, const StcShape *point, const StcRay *ray) {
    StcContact contact;
    if (stc_is_solid_surface(shape)) return stc_holds_deeply(shape, point->anchor, 0);
    return stc_is_solid(shape) &&
           ((stc_contact(point, shape, &contact) && contact.depth > 0) || slips_in(shape, point, ray));
}

bool stc_ray_starts_inside(const StcBody *body, const StcRay *ray, StcHit *out, uint32_t *part) {
    StcShape point = {.type = STC_SPHERE, .sphere.center = stc_to_float(ray->from)};
    uint32_t first = STC_NONE, next = 0;
    for (StcPartWalk walk = stc_walk_parts(body, (StcBox){point.anchor, point.anchor}); stc_next_part(&walk, &next);) {
        if (next < first && is_solid_round(stc_body_shape(body, next), &point, ray)) first = next;
    }
    if (first == STC_NONE) return false;
    *out = (StcHit){.point = ray->from, .normal = against(ray->delta)};
    const StcShape *solid = stc_body_shape(body, first);
    if (stc_is_surface(solid)) out->triangle = stc_solid_holder(solid, stc_widen(point.anchor));
    *part = first;
    return true;
}

/* The earliest part of the body that `shape` is deeper than the tolerance in, or STC_NONE. */
static uint32_t first_part_round(const StcShape *shape, const StcBody *body) {
    uint32_t first = STC_NONE, next = 0;
    if (stc_is_scripted(shape)) return first;
    for (StcPartWalk walk = stc_walk_parts(body, stc_padded_box(stc_shape_bounds(shape)));
         stc_next_part(&walk, &next);) {
        const StcShape *other = stc_body_shape(body, next);
        if (next < first && !stc_is_scripted(other) && stc_is_deeper_in(shape, other)) first = next;
    }
    return first;
}

/* A point of both. A surface tells which triangle that is to a sweep which goes deeper still. */
static StcHit hit_within(const StcShape *a, const StcShape *b) {
    StcContact contact = {0};
    StcHit hit;
    if (stc_is_surface(b) && !b->instance.solid && stc_contact(a, b, &contact) &&
        stc_sweep(a, &(StcPath){.move = stc_scale(contact.normal, -contact.depth)}, b, 1, &hit)) {
        return (StcHit){.point = hit.point, .triangle = hit.triangle};
    }
    StcGap gap = {.on_b = contact.point};
    stc_gap(a, b, INFINITY, &gap);
    return (StcHit){.point = gap.on_b, .triangle = stc_triangle_near(b, gap.on_b)};
}

bool stc_sweep_starts_inside(const StcBody *a, StcDvec move, const StcBody *b, StcHit *out, uint32_t *part) {
    StcPartPair first = {STC_NONE, STC_NONE};
    uint32_t own = 0;
    for (StcPartWalk walk = stc_walk_parts(a, stc_padded_box(stc_body_bounds(b))); stc_next_part(&walk, &own);) {
        uint32_t other = own < first.a ? first_part_round(stc_body_shape(a, own), b) : STC_NONE;
        if (other != STC_NONE) first = (StcPartPair){own, other};
    }
    if (first.a == STC_NONE) return false;
    *out = hit_within(stc_body_shape(a, first.a), stc_body_shape(b, first.b));
    out->normal = against(move);
    *part = first.b;
    return true;
}

/* The box, moved from one position to another, with room for the rounding of shapes at both. */
static StcBox carried_box(StcBox box, vec3s from, vec3s to) {
    StcDvec move = stc_sub(stc_widen(to), stc_widen(from));
    box = stc_padded_box(box);
    box = stc_padded_box(stc_box_around(stc_add(stc_widen(box.min), move), stc_add(stc_widen(box.max), move)));
    return stc_swept_box(&box, stc_dvec(0, 0, 0), STC_PADDING * stc_sum_of_sizes(move));
}

StcBox stc_body_bounds_at(const StcBody *body, vec3s position) {
    return carried_box(stc_body_bounds(body), body->transform.position, position);
}

/* Worked out as a refresh would, and not from the present world shape, which may have been rounded far away. */
static void find_shape_at(const StcBody *body, uint32_t part, vec3s position, StcShape *out) {
    if (body->part_count > 1 || stc_body_part_pose(body, 0)) {
        stc_shape_translate(&body->block->turned[part], position, out);
    } else {
        StcTransform transform = body->transform;
        transform.position = position;
        stc_shape_transform(stc_body_parts(body)->local, NULL, &transform, out);
    }
}

bool stc_would_sink(const StcBody *a, vec3s position, const StcBody *b) {
    StcBox reach = carried_box(stc_body_bounds(b), position, a->transform.position);
    uint32_t part = 0;
    for (StcPartWalk walk = stc_walk_parts(a, reach); stc_next_part(&walk, &part);) {
        if (stc_is_scripted(stc_body_shape(a, part))) continue;
        StcShape shape;
        find_shape_at(a, part, position, &shape);
        if (first_part_round(&shape, b) != STC_NONE) return true;
    }
    return false;
}
