#include "world/queries.h"

#include "body/inside.h"
#include "narrow/point_gap.h"
#include "world/finder.h"

void stc_query_box(const StcQuery *query, const StcBox *box) {
    StcFinder finder;
    stc_init_finder(&finder, query, *box);
    stc_find_slots(&finder, stc_query_accepts);
}

static bool needs_script(const StcBody *a, const StcBody *b) { return (a->flags | b->flags) & STC_BODY_SCRIPTED; }

static bool may_touch_subject(const StcFinder *finder, const StcBody *body, StcBodyHit *hit) {
    (void)hit;
    const StcQuery *query = finder->query;
    if (needs_script(query->subject, body)) return stc_bodies_near(query->subject, body);
    return stc_bodies_touch(query->hooks, query->subject, body);
}

/* The filter comes before a script's test, so that it can keep away a pair that has none. */
static bool touches_subject(const StcQuery *query, uint32_t slot) {
    const StcBody *body = stc_slot(query->world, slot)->body;
    return stc_query_accepts(query, slot) &&
           (!needs_script(query->subject, body) || stc_bodies_touch(query->hooks, query->subject, body));
}

void stc_query_touching(const StcQuery *query) {
    if (query->subject->part_count == 0) return;
    StcFinder finder;
    stc_init_finder(&finder, query, stc_padded_box(stc_body_bounds(query->subject)));
    finder.test = may_touch_subject;
    stc_find_slots(&finder, touches_subject);
}

static bool is_in_the_way(const StcFinder *finder, const StcBody *body, StcBodyHit *hit) {
    *hit = (StcBodyHit){0};
    return !(finder->found && !finder->query->hooks->accept) &&
           stc_would_sink(finder->query->subject, finder->position, body);
}

bool stc_query_fits(const StcQuery *query, vec3s position) {
    if (query->subject->part_count == 0) return true;
    StcFinder finder;
    stc_init_finder(&finder, query, stc_body_bounds_at(query->subject, position));
    finder.position = position;
    finder.test = is_in_the_way;
    StcBodyHit blocker;
    return !stc_find_best(&finder, 1, &blocker);
}

static bool measure_ray(const StcFinder *finder, const StcBody *body, StcBodyHit *hit) {
    return stc_body_raycast(body, finder->ray, finder->search.limit, &hit->hit, &hit->part);
}

static bool measure_ray_from_inside(const StcFinder *finder, const StcBody *body, StcBodyHit *hit) {
    return stc_ray_starts_inside(body, finder->ray, &hit->hit, &hit->part) || measure_ray(finder, body, hit);
}

/* These two return false for a cast that can hit nothing. */
static bool aim_along_ray(StcFinder *finder, const StcQuery *query, const StcRay *ray) {
    vec3s from = stc_to_float(ray->from);
    stc_init_finder(finder, query, (StcBox){from, from});
    finder->by = STC_BY_CAST;
    finder->move = ray->delta;
    finder->ray = ray;
    finder->test = query->from_inside ? measure_ray_from_inside : measure_ray;
    return !stc_is_zero(ray->delta);
}

static bool measure_sweep(const StcFinder *finder, const StcBody *body, StcBodyHit *hit) {
    const StcQuery *query = finder->query;
    if (query->from_inside && stc_sweep_starts_inside(query->subject, finder->move, body, &hit->hit, &hit->part))
        return true;
    StcPartPair parts;
    if (!stc_bodies_sweep(query->subject, finder->move, body, finder->search.limit, &hit->hit, &parts)) return false;
    hit->part = parts.b;
    return true;
}

static bool aim_along_sweep(StcFinder *finder, const StcQuery *query, StcDvec move) {
    if (stc_is_zero(move) || query->subject->part_count == 0) return false;
    stc_init_finder(finder, query, stc_padded_box(stc_body_bounds(query->subject)));
    finder->by = STC_BY_CAST;
    finder->move = move;
    finder->test = measure_sweep;
    return true;
}

bool stc_query_ray(const StcQuery *query, const StcRay *ray, StcBodyHit *out) {
    StcFinder finder;
    return aim_along_ray(&finder, query, ray) && stc_find_best(&finder, 1, out);
}

void stc_query_ray_all(const StcQuery *query, const StcRay *ray) {
    StcFinder finder;
    if (aim_along_ray(&finder, query, ray)) stc_find_hits(&finder);
}

bool stc_query_sweep(const StcQuery *query, StcDvec move, StcBodyHit *out) {
    StcFinder finder;
    return aim_along_sweep(&finder, query, move) && stc_find_best(&finder, 1, out);
}

void stc_query_sweep_all(const StcQuery *query, StcDvec move) {
    StcFinder finder;
    if (aim_along_sweep(&finder, query, move)) stc_find_hits(&finder);
}

static STC_NOINLINE bool measure_parts_gap(const StcFinder *finder, const StcBody *body, StcGap *gap) {
    StcShape point = {.type = STC_SPHERE, .sphere.center = finder->box.min};
    StcBody subject;
    stc_body_of_shape(&subject, &point);
    return stc_bodies_gap(&subject, body, finder->search.limit, gap);
}

static bool measure_gap(const StcFinder *finder, const StcBody *body, StcBodyHit *hit) {
    StcGap gap;
    /* Not by whether it has a block, which it keeps for good: the two ways round differently. */
    bool is_simple = body->part_count == 1 && !(body->flags & STC_BODY_SCRIPTED);
    if (is_simple ? !stc_point_gap(finder->box.min, stc_body_shape(body, 0), finder->search.limit, &gap)
                  : !measure_parts_gap(finder, body, &gap)) {
        return false;
    }
    *hit = (StcBodyHit){.hit = {.fraction = gap.distance, .point = gap.on_b}};
    return true;
}

bool stc_query_nearest(const StcQuery *query, vec3s point, double max_distance, StcBodyHit *out) {
    StcFinder finder;
    stc_init_finder(&finder, query, (StcBox){point, point});
    finder.by = STC_BY_DISTANCE;
    finder.test = measure_gap;
    return stc_find_best(&finder, max_distance, out);
}
