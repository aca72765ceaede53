#include "body/body_pairs.h"

#include "base/allocator.h"

static const StcBox everywhere = {{{-INFINITY, -INFINITY, -INFINITY}}, {{INFINITY, INFINITY, INFINITY}}};
static const StcDvec nowhere = {{0, 0, 0}};

/* The walk of a body with one part never looks at its box, so that need not be worked out. */
static bool is_compound(const StcBody *body) { return body->part_count > 1; }

static StcBox part_bounds(const StcBody *body, uint32_t part) {
    return stc_padded_box(stc_shape_bounds(stc_body_shape(body, part)));
}

static bool comes_before(StcPartPair x, StcPartPair y) { return x.a != y.a ? x.a < y.a : x.b < y.b; }

static bool are_built_in(const StcBody *a, const StcBody *b, StcPartPair pair) {
    return !stc_is_scripted(stc_body_shape(a, pair.a)) && !stc_is_scripted(stc_body_shape(b, pair.b));
}

StcPartPairWalk stc_walk_part_pairs(const StcBody *a, const StcBody *b) {
    StcBox reach = is_compound(a) && b->part_count > 0 ? stc_padded_box(stc_body_bounds(b)) : everywhere;
    return (StcPartPairWalk){.outer = stc_walk_parts(a, reach), .inner = {.body = b}};
}

bool stc_next_part_pair(StcPartPairWalk *walk, StcPartPair *pair) {
    while (!stc_next_part(&walk->inner, &pair->b)) {
        if (!stc_next_part(&walk->outer, &walk->part_a)) return false;
        const StcBody *b = walk->inner.body;
        walk->inner = stc_walk_parts(b, is_compound(b) ? part_bounds(walk->outer.body, walk->part_a) : everywhere);
    }
    pair->a = walk->part_a;
    return true;
}

bool stc_bodies_near(const StcBody *a, const StcBody *b) {
    StcBox box_a = stc_padded_box(stc_body_bounds(a)), box_b = stc_padded_box(stc_body_bounds(b));
    return stc_boxes_overlap(&box_a, &box_b);
}

bool stc_parts_touch(StcHooks *hooks, const StcBody *a, const StcBody *b, StcPartPair pair) {
    if (!are_built_in(a, b, pair)) return hooks->touch(hooks, a, pair.a, b, pair.b);
    return stc_touch(stc_body_shape(a, pair.a), stc_body_shape(b, pair.b));
}

bool stc_bodies_touch(StcHooks *hooks, const StcBody *a, const StcBody *b) {
    StcPartPair pair = {0, 0};
    if (a->part_count == 1 && b->part_count == 1) return stc_parts_touch(hooks, a, b, pair);
    for (StcPartPairWalk walk = stc_walk_part_pairs(a, b); stc_next_part_pair(&walk, &pair);) {
        if (stc_parts_touch(hooks, a, b, pair)) return true;
    }
    return false;
}

bool stc_bodies_contact(const StcBody *a, const StcBody *b, StcContact *out, StcPartPair *parts) {
    bool found = false;
    StcPartPair pair;
    for (StcPartPairWalk walk = stc_walk_part_pairs(a, b); stc_next_part_pair(&walk, &pair);) {
        StcContact contact;
        if (!are_built_in(a, b, pair) || !stc_contact(stc_body_shape(a, pair.a), stc_body_shape(b, pair.b), &contact)) {
            continue;
        }
        if (found && (contact.depth < out->depth || (contact.depth == out->depth && comes_before(*parts, pair))))
            continue;
        *out = contact;
        *parts = pair;
        found = true;
    }
    return found;
}

static StcBox within(StcBox box, double distance) {
    return distance < 1e30 ? stc_swept_box(&box, nowhere, distance) : everywhere;
}

bool stc_bodies_gap(const StcBody *a, const StcBody *b, double limit, StcGap *out) {
    bool found = false;
    StcPartPair pair;
    for (pair.a = 0; pair.a < a->part_count && !(found && limit == 0); pair.a++) {
        StcBox bounds = is_compound(b) ? part_bounds(a, pair.a) : everywhere;
        for (StcPartWalk walk = stc_walk_parts(b, within(bounds, limit)); stc_next_part(&walk, &pair.b);) {
            StcGap gap;
            if (!are_built_in(a, b, pair) ||
                !stc_gap(stc_body_shape(a, pair.a), stc_body_shape(b, pair.b), limit, &gap) ||
                (found && gap.distance == limit)) {
                continue;
            }
            *out = gap;
            limit = gap.distance;
            found = true;
            if (limit == 0) break;
            walk.box = within(bounds, limit);
        }
    }
    return found;
}

bool stc_body_raycast(const StcBody *body, const StcRay *ray, double limit, StcHit *out, uint32_t *part) {
    *part = 0;
    if (body->part_count == 1) return stc_shape_raycast(stc_body_shape(body, 0), ray, limit, out);
    bool found = false;
    StcBox start = stc_box_around(ray->from, ray->from);
    uint32_t next = 0;
    for (StcPartWalk walk = stc_walk_parts(body, stc_swept_box(&start, ray->delta, 0)); stc_next_part(&walk, &next);) {
        StcHit hit;
        if (!stc_shape_raycast(stc_body_shape(body, next), ray, limit, &hit)) continue;
        if (found && hit.fraction == limit && *part < next) continue;
        *out = hit;
        *part = next;
        limit = hit.fraction;
        found = true;
        walk.box = stc_swept_box(&start, stc_scale(ray->delta, limit), 0);
    }
    return found;
}

static bool sweep_shapes(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out) {
    if (stc_is_scripted(a) || stc_is_scripted(b)) return false;
    if (stc_is_bounded_convex(a)) return stc_sweep(a, path, b, limit, out);
    StcPath backwards = {stc_negate(path->offset), stc_negate(path->move)};
    if (!stc_is_bounded_convex(b) || !stc_sweep(b, &backwards, a, limit, out)) return false;
    out->point = stc_add_scaled(stc_add(out->point, path->offset), path->move, out->fraction);
    out->normal = stc_negate(out->normal);
    out->triangle = 0;
    return true;
}

static StcBox along(StcBox box, const StcPath *path, double limit) {
    box = stc_box_around(stc_add(stc_widen(box.min), path->offset), stc_add(stc_widen(box.max), path->offset));
    return stc_swept_box(&box, stc_scale(path->move, limit), 0);
}

bool stc_bodies_sweep(const StcBody *a, const StcPath *path, const StcBody *b, double limit, StcHit *out,
                      StcPartPair *parts) {
    StcPath backwards = {stc_negate(path->offset), stc_negate(path->move)};
    StcBox reach =
        is_compound(a) && b->part_count > 0 ? along(stc_padded_box(stc_body_bounds(b)), &backwards, limit) : everywhere;
    bool found = false;
    StcPartPair pair;
    for (StcPartWalk outer = stc_walk_parts(a, reach); stc_next_part(&outer, &pair.a);) {
        StcBox way = is_compound(b) ? along(part_bounds(a, pair.a), path, limit) : everywhere;
        for (StcPartWalk inner = stc_walk_parts(b, way); stc_next_part(&inner, &pair.b);) {
            StcHit hit;
            if (!sweep_shapes(stc_body_shape(a, pair.a), path, stc_body_shape(b, pair.b), limit, &hit)) continue;
            if (found && hit.fraction == limit && comes_before(*parts, pair)) continue;
            *out = hit;
            *parts = pair;
            limit = hit.fraction;
            found = true;
        }
    }
    return found;
}
