#include "world/path_pairs.h"

#include "body/body_pairs.h"
#include "narrow/convex.h"
#include "narrow/tolerance.h"
#include "shape/solid.h"
#include "world/impacts.h"
#include "world/path_steps.h"
#include "world/paths.h"

#include <stdlib.h>

typedef struct {
    StcTraveller a, b; /* `a` has a path */
    StcHooks *hooks;
    bool counts_start;   /* to start in touch is to meet, even on the way out */
    bool point_blank[2]; /* for each: it hits the solid that it starts in */
    StcShapesMetList *met;
    StcHit hit; /* the first */
    StcPartPair parts;
} Crossing;

/* Most candidates lie in the box round a path but not on it, and this costs far less than a sweep. */
static bool bounds_meet(const StcBox *end, StcDvec move, const StcBox *target) {
    double first = 0, last = 1;
    for (int k = 0; k < 3; k++) {
        /* Counted back from the end. A NaN, from no move along this axis, is ignored. */
        double one = ((double)end->min.raw[k] - target->max.raw[k]) / move.raw[k];
        double other = ((double)end->max.raw[k] - target->min.raw[k]) / move.raw[k];
        bool rising = copysign(1, move.raw[k]) > 0;
        first = stc_max(rising ? one : other, first);
        last = stc_min(rising ? other : one, last);
    }
    return first <= last + 1e-9;
}

static StcDvec centre_of(const StcShape *shape) {
    if (!stc_is_bounded_convex(shape)) {
        StcBox box = stc_finite_bounds(shape);
        return stc_scale(stc_add(stc_widen(box.min), stc_widen(box.max)), 0.5);
    }
    StcConvex convex;
    stc_convex_from_shape(shape, stc_dvec(0, 0, 0), &convex);
    return convex.center;
}

static bool holds_point(const StcShape *solid, const StcShape *point, const StcShape *shot) {
    StcContact contact;
    return stc_contact(point, solid, &contact) && contact.depth > stc_tolerance(shot, solid);
}

static bool is_point_blank(const StcTracked *shot, const StcTracked *target, StcHit *out) {
    if (!stc_is_solid(target->world) || shot->world->type == STC_PLANE) return false;
    StcDvec start = stc_track_at(shot->track, 0).position;
    StcDvec centre = stc_add(centre_of(shot->world), stc_sub(start, shot->track->home.position));
    StcShape point = {.type = STC_SPHERE, .sphere.center = stc_to_float(centre)}, before;
    if (!holds_point(target->world, &point, shot->world)) return false;
    stc_tracked_at(target, 0, &before);
    if (!holds_point(&before, &point, shot->world)) return false;
    *out = (StcHit){0, centre, stc_against_way(shot->track, 0), 0};
    return true;
}

static bool touch_at_start(const StcTracked *a, const StcTracked *b) {
    StcShape first, second;
    stc_tracked_at(a, 0, &first);
    stc_tracked_at(b, 0, &second);
    return stc_touch(&first, &second);
}

static bool meet_parts(const Crossing *crossing, StcPartPair pair, StcHit *out) {
    StcTracked a = stc_tracked_part(&crossing->a, pair.a), b = stc_tracked_part(&crossing->b, pair.b);
    if (stc_is_scripted(a.world) || stc_is_scripted(b.world)) {
        bool counts_start = crossing->counts_start || crossing->point_blank[0] || crossing->point_blank[1];
        return stc_step_along(crossing->hooks, &crossing->a, &crossing->b, pair, counts_start, out);
    }
    if (crossing->point_blank[0] && is_point_blank(&a, &b, out)) return true;
    if (crossing->point_blank[1] && is_point_blank(&b, &a, out)) {
        out->normal = stc_negate(out->normal);
        return true;
    }
    *out = (StcHit){0};
    return (crossing->counts_start && touch_at_start(&a, &b)) || stc_sweep_tracked(&a, &b, out);
}

static bool list_met(const Crossing *crossing, StcPartPair pair, double fraction) {
    StcHooks *hooks = crossing->hooks;
    if (crossing->met->count == STC_MAX_PAIRS && hooks->status == STC_OK) hooks->status = STC_TOO_MANY_PAIRS;
    StcShapesMet met = stc_shapes_met(crossing->a.body, pair.a, crossing->b.body, pair.b, fraction);
    return hooks->status == STC_OK &&
           stc_had_memory(hooks, stc_array_push(&crossing->a.body->world->allocator, crossing->met, met));
}

static bool comes_first(const Crossing *crossing, StcPartPair pair, double fraction) {
    float own = (float)fraction, best = (float)crossing->hit.fraction;
    return own != best ? own < best : stc_pair_key(pair.a, pair.b) < stc_pair_key(crossing->parts.a, crossing->parts.b);
}

static StcBox padded_part(const StcBody *body, uint32_t part) {
    return stc_padded_box(stc_shape_bounds(stc_body_shape(body, part)));
}

static StcBox box_seen_from(const StcTraveller *moving, StcBox box, const StcTraveller *watching) {
    return stc_box_seen_from(&moving->track, &box, &watching->track, 0, 1);
}

static bool meet_bodies(Crossing *crossing) {
    const StcBody *a = crossing->a.body, *b = crossing->b.body;
    StcPartPair pair = crossing->parts = (StcPartPair){0, 0};
    if (a->part_count == 1 && b->part_count == 1) return meet_parts(crossing, pair, &crossing->hit);
    bool found = false;
    StcBox reach = box_seen_from(&crossing->b, stc_padded_box(stc_body_bounds(b)), &crossing->a);
    for (StcPartWalk outer = stc_walk_parts(a, reach); stc_next_part(&outer, &pair.a);) {
        StcBox way = box_seen_from(&crossing->a, padded_part(a, pair.a), &crossing->b);
        for (StcPartWalk inner = stc_walk_parts(b, way); stc_next_part(&inner, &pair.b);) {
            StcHit hit;
            if (!meet_parts(crossing, pair, &hit)) continue;
            if (!found || comes_first(crossing, pair, hit.fraction)) {
                crossing->hit = hit;
                crossing->parts = pair;
            }
            found = true;
            if (!crossing->met || !list_met(crossing, pair, hit.fraction)) return true;
        }
    }
    return found;
}

static void begin_crossing(Crossing *crossing, StcHooks *hooks, const StcBody *a, const StcBody *b, uint32_t round) {
    crossing->hooks = hooks;
    crossing->a.body = a;
    crossing->b.body = b;
    stc_body_track(a, round, &crossing->a.track);
    stc_body_track(b, round, &crossing->b.track);
    crossing->counts_start = crossing->point_blank[0] = crossing->point_blank[1] = false;
    crossing->met = NULL;
}

static bool touched_in_last_check(const StcBody *a, const StcBody *b) {
    const StcWorld *world = a->world;
    uint64_t key = stc_unordered_key(stc_slot(world, a->slot)->order, stc_slot(world, b->slot)->order);
    return stc_find_touching_pair(&world->lasting.pairs, key) != STC_NONE;
}

static bool hits_point_blank(const StcTraveller *shot, const StcBody *target) {
    const StcBody *body = shot->body;
    return stc_began_anew(body, stc_round(body->world)) && shot->track.way + shot->track.slide > 0 &&
           !((body->departure & STC_TELEPORTED) && touched_in_last_check(body, target));
}

/* Whether the path of `a` touches `b` as it stands still at that place. */
static bool touches_standing(StcHooks *hooks, const StcBody *a, const StcBody *b, vec3s place) {
    Crossing crossing;
    begin_crossing(&crossing, hooks, a, b, stc_round(a->world));
    StcPose home = crossing.b.track.home, there = {stc_widen(place), home.orientation};
    stc_begin_track(&crossing.b.track, &home, &there, &there);
    crossing.counts_start = true;
    return meet_bodies(&crossing);
}

/* Only a continuous body is known to have been at the places between: another may just have been put elsewhere. */
static bool may_meet_stray(StcHooks *hooks, const StcBody *a, const StcBody *b) {
    if (touches_standing(hooks, a, b, b->transform.position)) return true;
    return !stc_began_anew(a, stc_round(a->world)) && !touched_in_last_check(a, b) &&
           touches_standing(hooks, a, b, b->start);
}

static bool may_cross(const StcBody *a, const StcBody *b, StcDvec move_of_b) {
    /* The box of any other path costs more than it spares. */
    if (!stc_path_is_straight(a) || !stc_path_is_straight(b)) return true;
    StcBox end = stc_padded_box(stc_body_bounds(a)), target = stc_padded_box(stc_body_bounds(b));
    return bounds_meet(&end, stc_sub(stc_path_chord(a), move_of_b), &target);
}

static int compare_met(const void *first, const void *second) {
    const StcShapesMet *a = first, *b = second;
    if (a->fraction != b->fraction) return STC_COMPARE(a->fraction, b->fraction);
    return STC_COMPARE(stc_pair_key(a->part_a, a->part_b), stc_pair_key(b->part_a, b->part_b));
}

static uint32_t triangle_met(const StcTraveller *traveller, uint32_t part, const StcHit *hit) {
    if (!stc_is_surface(stc_body_shape(traveller->body, part))) return 0;
    StcTracked tracked = stc_tracked_part(traveller, part);
    StcShape then;
    stc_tracked_at(&tracked, hit->fraction, &then);
    return stc_triangle_near(&then, hit->point);
}

bool stc_meet_on_path(StcHooks *hooks, const StcBody *a, const StcBody *b, StcImpact *out, StcShapesMetList *met) {
    /* The point of a sweep lies on the thing hit, so sweep the one that has a path. */
    if (!stc_has_path(a)) {
        if (!stc_has_path(b)) return false;
        STC_SWAP(const StcBody *, a, b);
    }
    uint32_t round = stc_round(a->world);
    bool has_strayed = stc_has_strayed(b, round);
    if (!may_cross(a, b, has_strayed ? stc_move_in(b, round) : stc_path_chord(b))) return false;
    if (has_strayed && !may_meet_stray(hooks, a, b)) return false;

    /* Without a list the search ends at any two shapes, so the impact is the first only with one. */
    Crossing crossing;
    begin_crossing(&crossing, hooks, a, b, round);
    crossing.point_blank[0] = hits_point_blank(&crossing.a, b);
    crossing.point_blank[1] = hits_point_blank(&crossing.b, a);
    crossing.met = met;
    uint32_t first_met = met ? met->count : 0;
    if (!meet_bodies(&crossing)) return false;

    double time = crossing.hit.fraction;
    *out = stc_impact_between(a, crossing.parts.a, b, crossing.parts.b, crossing.hit.point, crossing.hit.normal);
    out->cause = STC_ON_PATH;
    out->triangle_a = triangle_met(&crossing.a, crossing.parts.a, &crossing.hit);
    out->triangle_b =
        crossing.hit.triangle ? crossing.hit.triangle : triangle_met(&crossing.b, crossing.parts.b, &crossing.hit);
    out->first.fraction = (float)time;
    out->at_a = stc_to_float(stc_track_at(&crossing.a.track, time).position);
    out->at_b = stc_to_float(stc_track_at(&crossing.b.track, time).position);
    out->both_travelled = stc_has_path(b);
    out->met = first_met;
    out->met_count = met ? met->count - first_met : 0;
    if (out->met_count > 1) qsort(met->items + first_met, out->met_count, sizeof *met->items, compare_met);
    return true;
}

bool stc_has_jumped_over(StcHooks *hooks, const StcBody *a, const StcBody *b) {
    if (!(a->flags & STC_BODY_CONTINUOUS)) STC_SWAP(const StcBody *, a, b);
    uint32_t round = stc_round(a->world);
    if (!stc_departed_in(a, round) && !stc_departed_in(b, round)) round = stc_last_round(a->world);
    if (!(a->flags & STC_BODY_CONTINUOUS) || !stc_has_strayed(b, round) || touched_in_last_check(a, b)) return false;
    Crossing crossing;
    begin_crossing(&crossing, hooks, a, b, round);
    return meet_bodies(&crossing);
}
