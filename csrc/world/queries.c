/* A query first walks the broad phase, asking no script, and only then asks its filter function. */
#include "world/queries.h"

#include "body/body_pairs.h"

#include <stdlib.h>

typedef struct Finder {
    StcSearch search; /* first, so that a visitor can find the rest */
    const StcQuery *query;
    enum { BY_BOX, BY_CAST, BY_DISTANCE } by;
    StcBox box; /* where a cast starts; for a distance, the point */
    StcDvec move;

    /* For searches that rank what they find. */
    bool (*measure)(const struct Finder *finder, const StcBody *body, StcBodyHit *hit);
    const StcRay *ray;
    const StcBodyHit *after; /* only what ranks after this counts; or NULL */
    StcBodyHit *best;
    bool found;
} Finder;

static void mark_groups(const StcQuery *query, bool wanted) {
    StcWorld *world = query->world;
    for (uint32_t i = 0; i < query->types.count; i++) {
        const StcBodyType *type = &world->rules.types.items[world->scratch.query_ids.items[query->types.first + i]];
        if (type->group != STC_NONE) world->derived.broad.groups.items[type->group].wanted = wanted;
    }
}

/* The slot's body, if it passes all of the filter but its function. */
static const StcBody *admit(const StcQuery *query, uint32_t id) {
    const StcSlot *slot = stc_slot(query->world, id);
    if (stc_range_has(query->world, query->skipped, id)) return NULL;
    if (query->choosy && !stc_range_has(query->world, query->types, slot->type)) return NULL;
    /* Listed after a refresh, it awaits a script, from within which this query comes. */
    if (query->world->derived.stale.count > 0 && (slot->body->flags & STC_BODY_STALE)) return NULL;
    if (slot->body == query->subject) return NULL;
    return query->subject && stc_ignore_each_other(query->hooks, query->subject, slot->body) ? NULL : slot->body;
}

static bool accepts(const StcQuery *query, uint32_t slot) {
    return !query->hooks->accept || query->hooks->accept(query->hooks, stc_slot(query->world, slot)->body);
}

static void fetch_body(StcSearch *search, uint32_t id) {
    stc_prefetch_body(stc_slot(((Finder *)search)->query->world, id)->body);
}

static bool run(Finder *finder, void (*visit)(StcSearch *, uint32_t), double limit) {
    const StcQuery *query = finder->query;
    StcBroad *broad = &query->world->derived.broad;
    finder->search =
        (StcSearch){visit, limit, fetch_body, query->choosy, query->world->lasting.slots.items, sizeof(StcSlot)};
    if (query->choosy) mark_groups(query, true);
    bool ok = finder->by == BY_CAST  ? stc_broad_search_cast(broad, &finder->box, finder->move, &finder->search)
              : finder->by == BY_BOX ? stc_broad_search_box(broad, &finder->box, &finder->search)
                                     : stc_broad_search_near(broad, finder->box.min, &finder->search);
    if (query->choosy) mark_groups(query, false);
    return stc_had_memory(query->hooks, ok) && query->hooks->status == STC_OK;
}

static void collect_slot(StcSearch *search, uint32_t id) {
    const StcQuery *query = ((Finder *)search)->query;
    if (!admit(query, id)) return;
    fetch_body(search, id);
    stc_had_memory(query->hooks, stc_array_push(&query->world->allocator, &query->world->scratch.query_ids, id));
}

static void list_slots(Finder *finder, bool (*keep)(const StcQuery *, uint32_t)) {
    const StcQuery *query = finder->query;
    StcIds *ids = &query->world->scratch.query_ids;
    uint32_t first = ids->count, kept = first;
    if (run(finder, collect_slot, 1) && stc_had_memory(query->hooks, stc_world_sort_slots(query->world, first))) {
        for (uint32_t i = first, end = ids->count; i < end; i++) {
            uint32_t slot = ids->items[i];
            if (keep(query, slot)) ids->items[kept++] = slot;
        }
    }
    ids->count = kept;
}

void stc_query_box(const StcQuery *query, const StcBox *box) {
    list_slots(&(Finder){.query = query, .by = BY_BOX, .box = *box}, accepts);
}

static bool touches_subject(const StcQuery *query, uint32_t slot) {
    const StcBody *subject = query->subject, *body = stc_slot(query->world, slot)->body;
    if (!((subject->flags | body->flags) & STC_BODY_SCRIPTED)) {
        return stc_bodies_touch(query->hooks, subject, body) && accepts(query, slot);
    }
    /* The filter comes first here, so that it can keep away a pair that has no test. */
    return stc_bodies_near(subject, body) && accepts(query, slot) && stc_bodies_touch(query->hooks, subject, body);
}

void stc_query_touching(const StcQuery *query) {
    if (query->subject->part_count == 0) return;
    StcBox box = stc_padded_box(stc_body_bounds(query->subject));
    list_slots(&(Finder){.query = query, .by = BY_BOX, .box = box}, touches_subject);
}

static int compare_hits(const void *first, const void *second) {
    const StcBodyHit *a = first, *b = second;
    return a->hit.fraction != b->hit.fraction ? STC_COMPARE(a->hit.fraction, b->hit.fraction)
                                              : STC_COMPARE(a->order, b->order);
}

static bool measure(const Finder *finder, uint32_t id, StcBodyHit *hit) {
    const StcBody *body = admit(finder->query, id);
    if (!body || !finder->measure(finder, body, hit)) return false;
    hit->slot = id;
    hit->order = stc_slot(finder->query->world, id)->order;
    return !finder->after || compare_hits(finder->after, hit) < 0;
}

static void keep_best(StcSearch *search, uint32_t id) {
    Finder *finder = (Finder *)search;
    StcBodyHit hit;
    if (!measure(finder, id, &hit) || (finder->found && compare_hits(finder->best, &hit) < 0)) return;
    *finder->best = hit;
    finder->found = true;
    search->limit = hit.hit.fraction;
}

static void collect_hit(StcSearch *search, uint32_t id) {
    const Finder *finder = (Finder *)search;
    StcWorld *world = finder->query->world;
    StcBodyHit hit;
    if (!measure(finder, id, &hit)) return;
    stc_had_memory(finder->query->hooks, stc_array_push(&world->allocator, &world->scratch.query_hits, hit));
}

/* Appends the hits up to `limit` to query_hits, in their order. */
static void list_hits(Finder *finder, double limit) {
    StcWorld *world = finder->query->world;
    uint32_t first = world->scratch.query_hits.count;
    if (!run(finder, collect_hit, limit)) world->scratch.query_hits.count = first;
    uint32_t count = world->scratch.query_hits.count - first;
    if (count > 1) qsort(world->scratch.query_hits.items + first, count, sizeof(StcBodyHit), compare_hits);
}

/* Asks the filter function about the hits after `refused`, up to `limit`. It ends as the last one refused. */
static bool ask_about_more(Finder *finder, StcBodyHit *refused, double limit) {
    StcWorld *world = finder->query->world;
    uint32_t first = world->scratch.query_hits.count;
    bool accepted = false;
    list_hits(finder, limit);
    for (uint32_t i = first; i < world->scratch.query_hits.count && !accepted; i++) {
        *refused = *finder->best = world->scratch.query_hits.items[i];
        accepted = accepts(finder->query, refused->slot);
    }
    world->scratch.query_hits.count = first;
    return accepted;
}

/* Each refusal of the best hit doubles how far all hits are listed, so the work follows the number refused. */
static bool find_best(Finder *finder, double limit) {
    StcBodyHit refused;
    bool accepted = false;
    while (!accepted && run(finder, keep_best, limit) && finder->found) {
        accepted = accepts(finder->query, finder->best->slot);
        if (accepted) break;
        refused = *finder->best;
        finder->after = &refused;
        finder->found = false;
        accepted = ask_about_more(finder, &refused, stc_min(2 * refused.hit.fraction, limit));
    }
    finder->after = NULL;
    return accepted;
}

static bool measure_ray(const Finder *finder, const StcBody *body, StcBodyHit *hit) {
    STC_PREFETCH((const char *)body - finder->query->wrapping);
    stc_prefetch_body(body);
    return stc_body_raycast(body, finder->ray, finder->search.limit, &hit->hit, &hit->part);
}

static Finder ray_finder(const StcQuery *query, const StcRay *ray, StcBodyHit *best) {
    vec3s from = stc_to_float(ray->from);
    return (Finder){.query = query,
                    .by = BY_CAST,
                    .box = {from, from},
                    .move = ray->delta,
                    .measure = measure_ray,
                    .ray = ray,
                    .best = best};
}

bool stc_query_ray(const StcQuery *query, const StcRay *ray, StcBodyHit *out) {
    Finder finder = ray_finder(query, ray, out);
    return !stc_is_zero(ray->delta) && find_best(&finder, 1);
}

void stc_query_ray_all(const StcQuery *query, const StcRay *ray) {
    if (stc_is_zero(ray->delta)) return;
    StcWorld *world = query->world;
    Finder finder = ray_finder(query, ray, NULL);
    uint32_t kept = world->scratch.query_hits.count;
    list_hits(&finder, 1);
    for (uint32_t i = kept, end = world->scratch.query_hits.count; i < end; i++) {
        StcBodyHit hit = world->scratch.query_hits.items[i];
        if (accepts(query, hit.slot)) world->scratch.query_hits.items[kept++] = hit;
    }
    world->scratch.query_hits.count = kept;
}

static bool measure_sweep(const Finder *finder, const StcBody *body, StcBodyHit *hit) {
    StcPartPair parts;
    StcPath path = {.move = finder->move};
    if (!stc_bodies_sweep(finder->query->subject, &path, body, finder->search.limit, &hit->hit, &parts)) return false;
    hit->part = parts.b;
    return true;
}

bool stc_query_sweep(const StcQuery *query, StcDvec move, StcBodyHit *out) {
    if (stc_is_zero(move) || query->subject->part_count == 0) return false;
    StcBox box = stc_padded_box(stc_body_bounds(query->subject));
    return find_best(
        &(Finder){.query = query, .by = BY_CAST, .box = box, .move = move, .measure = measure_sweep, .best = out}, 1);
}

static bool measure_gap(const Finder *finder, const StcBody *body, StcBodyHit *hit) {
    StcGap gap;
    if (!stc_bodies_gap(finder->query->subject, body, finder->search.limit, &gap)) return false;
    *hit = (StcBodyHit){.hit = {.fraction = gap.distance, .point = gap.on_b}};
    return true;
}

bool stc_query_nearest(const StcQuery *query, double max_distance, StcBodyHit *out) {
    StcBox point = stc_body_bounds(query->subject);
    return find_best(&(Finder){.query = query, .by = BY_DISTANCE, .box = point, .measure = measure_gap, .best = out},
                     max_distance);
}
