#include "body/body_pairs.h"

#include "base/allocator.h"
#include "body/part_search.h"

static const StcBox everywhere = {{{-INFINITY, -INFINITY, -INFINITY}}, {{INFINITY, INFINITY, INFINITY}}};

/* The walk of a body with one part never looks at its box, so that need not be worked out. */
static bool is_compound(const StcBody *body) { return body->part_count > 1; }

static StcBox part_bounds(const StcBody *body, uint32_t part) {
    return stc_padded_box(stc_shape_bounds(stc_body_shape(body, part)));
}

/* What the parts of `a` are searched for. */
static StcBox reach_for(const StcBody *a, const StcBody *b) {
    return is_compound(a) && b->part_count > 0 ? stc_padded_box(stc_body_bounds(b)) : everywhere;
}

/* The same for the parts of `b`, given one of `a`. */
static StcBox part_reach_for(const StcBody *b, const StcBody *a, uint32_t part) {
    return is_compound(b) ? part_bounds(a, part) : everywhere;
}

static bool comes_before(StcPartPair x, StcPartPair y) { return x.a != y.a ? x.a < y.a : x.b < y.b; }

static bool are_built_in(const StcBody *a, const StcBody *b, StcPartPair pair) {
    return !stc_is_scripted(stc_body_shape(a, pair.a)) && !stc_is_scripted(stc_body_shape(b, pair.b));
}

StcPartPairWalk stc_walk_part_pairs(const StcBody *a, const StcBody *b) {
    return (StcPartPairWalk){.outer = stc_walk_parts(a, reach_for(a, b)), .inner = {.body = b}};
}

bool stc_next_part_pair(StcPartPairWalk *walk, StcPartPair *pair) {
    while (!stc_next_part(&walk->inner, &pair->b)) {
        if (!stc_next_part(&walk->outer, &walk->part_a)) return false;
        const StcBody *b = walk->inner.body;
        walk->inner = stc_walk_parts(b, part_reach_for(b, walk->outer.body, walk->part_a));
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

bool stc_bodies_contact_and_triangles(const StcBody *a, const StcBody *b, StcContact *out, StcPartPair *parts,
                                      StcTrianglePair *triangles) {
    bool found = false;
    StcPartPair pair;
    for (StcPartPairWalk walk = stc_walk_part_pairs(a, b); stc_next_part_pair(&walk, &pair);) {
        StcContact contact;
        StcTrianglePair between;
        if (!are_built_in(a, b, pair) ||
            !stc_contact_and_triangles(stc_body_shape(a, pair.a), stc_body_shape(b, pair.b), &contact, &between)) {
            continue;
        }
        if (found && (contact.depth < out->depth || (contact.depth == out->depth && comes_before(*parts, pair))))
            continue;
        *out = contact;
        *parts = pair;
        *triangles = between;
        found = true;
    }
    return found;
}

static bool parts_gap(const StcBody *a, const StcBody *b, StcPartPair pair, double limit, StcGap *out) {
    return are_built_in(a, b, pair) && stc_gap(stc_body_shape(a, pair.a), stc_body_shape(b, pair.b), limit, out);
}

/* Many pairs may touch. Taking the parts of `a` in their order finds the first without a test of each. */
static void find_first_touch(const StcBody *a, const StcBody *b, StcPartPair known, StcGap *out) {
    for (StcPartPair pair = {0, 0}; pair.a <= known.a; pair.a++) {
        for (StcPartWalk walk = stc_walk_parts(b, part_reach_for(b, a, pair.a)); stc_next_part(&walk, &pair.b);) {
            if (comes_before(pair, known) && parts_gap(a, b, pair, 0, out)) known = pair;
        }
    }
}

bool stc_bodies_gap(const StcBody *a, const StcBody *b, double limit, StcGap *out) {
    StcPartPair pair = {0, 0}, best = {STC_NONE, STC_NONE};
    if (a->part_count == 1 && b->part_count == 1) return parts_gap(a, b, pair, limit, out);
    StcPartSearch outer, inner;
    StcBox box = reach_for(a, b);
    for (stc_search_parts_near(&outer, a, &box); stc_next_near_part(&outer, limit, &pair.a);) {
        box = part_reach_for(b, a, pair.a);
        for (stc_search_parts_near(&inner, b, &box); stc_next_near_part(&inner, limit, &pair.b);) {
            StcGap gap;
            if (!parts_gap(a, b, pair, limit, &gap) || (gap.distance == limit && comes_before(best, pair))) continue;
            *out = gap;
            best = pair;
            limit = gap.distance;
            if (limit > 0) continue;
            find_first_touch(a, b, pair, out);
            return true;
        }
    }
    return best.a != STC_NONE;
}

static STC_NOINLINE bool raycast_parts(const StcBody *body, const StcRay *ray, double limit, StcHit *out,
                                       uint32_t *part) {
    uint32_t next = 0, best = STC_NONE;
    StcPartSearch search;
    StcBox start = stc_padded_box(stc_box_around(ray->from, ray->from));
    for (stc_search_parts_along(&search, body, &start, ray->delta); stc_next_near_part(&search, limit, &next);) {
        StcHit hit;
        if (!stc_shape_raycast(stc_body_shape(body, next), ray, limit, &hit)) continue;
        if (hit.fraction == limit && best < next) continue;
        *out = hit;
        *part = best = next;
        limit = hit.fraction;
    }
    return best != STC_NONE;
}

bool stc_body_raycast(const StcBody *body, const StcRay *ray, double limit, StcHit *out, uint32_t *part) {
    *part = 0;
    if (body->part_count == 1) return stc_shape_raycast(stc_body_shape(body, 0), ray, limit, out);
    return raycast_parts(body, ray, limit, out, part);
}

static bool sweep_shapes(const StcShape *a, StcDvec move, const StcShape *b, double limit, StcHit *out) {
    return !stc_is_scripted(a) && !stc_is_scripted(b) && stc_sweep(a, &(StcPath){.move = move}, b, limit, out);
}

bool stc_bodies_sweep(const StcBody *a, StcDvec move, const StcBody *b, double limit, StcHit *out, StcPartPair *parts) {
    if (a->part_count == 1 && b->part_count == 1) {
        if (!sweep_shapes(stc_body_shape(a, 0), move, stc_body_shape(b, 0), limit, out)) return false;
        *parts = (StcPartPair){0, 0};
        return true;
    }
    StcPartPair pair, best = {STC_NONE, STC_NONE};
    StcPartSearch outer, inner;
    StcBox box = reach_for(a, b);
    stc_search_parts_along(&outer, a, &box, stc_negate(move));
    while (stc_next_near_part(&outer, limit, &pair.a)) {
        box = part_reach_for(b, a, pair.a);
        for (stc_search_parts_along(&inner, b, &box, move); stc_next_near_part(&inner, limit, &pair.b);) {
            StcHit hit;
            if (!sweep_shapes(stc_body_shape(a, pair.a), move, stc_body_shape(b, pair.b), limit, &hit)) continue;
            if (hit.fraction == limit && comes_before(best, pair)) continue;
            *out = hit;
            *parts = best = pair;
            limit = hit.fraction;
        }
    }
    return best.a != STC_NONE;
}
