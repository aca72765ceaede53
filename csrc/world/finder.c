#include "world/finder.h"
#include "world/kinds.h"

#include <stdlib.h>

enum {
    FEW_ADMITTED = 8,      /* so few are quicker to look at than a tree */
    LOOKS_PER_REFUSAL = 2, /* a walk comes to a body at about the cost of looking at so many boxes */
    LOOKED_AT_ONCE = 64,
};

_Static_assert(offsetof(StcSlot, body) == 0, "a search takes a slot for a record");

static const StcKind *filter_kind(const StcQuery *query, uint32_t i) {
    return &query->world->rules.kinds.items[query->world->scratch.query_ids.items[query->kinds.first + i]];
}

static void mark_groups(const StcQuery *query, bool wanted) {
    for (uint32_t i = 0; i < query->kinds.count; i++) {
        uint32_t group = filter_kind(query, i)->group;
        if (group != STC_NONE) query->world->derived.broad.groups.items[group].wanted = wanted;
    }
}

static uint32_t count_chosen(const StcQuery *query) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < query->kinds.count; i++) count += filter_kind(query, i)->population;
    return count;
}

static bool is_passed_over(const StcQuery *query, const StcSlot *slot) {
    const StcWorld *world = query->world;
    for (const StcBody *body = slot->body; body && query->skipped.count > 0; body = stc_parent_of(body)) {
        if (stc_range_has(world, query->skipped, body->slot)) return true;
    }
    return query->selector.count > 0 &&
           !stc_selector_matches(stc_span_of(world, query->selector), stc_names_of_kind(&world->rules, slot->kind));
}

bool stc_filter_admits(const StcQuery *query, uint32_t id) {
    const StcSlot *slot = stc_slot(query->world, id);
    return (!query->choosy || stc_range_has(query->world, query->kinds, slot->kind)) && !is_passed_over(query, slot);
}

/* The slot's body, if it passes all of the filter but its function. */
STC_INLINE const StcBody *admit(StcFinder *finder, uint32_t id) {
    const StcQuery *query = finder->query;
    const StcSlot *slot = stc_slot(query->world, id);
    if (query->choosy && !stc_range_has(query->world, query->kinds, slot->kind)) {
        finder->patience -= finder->patience > 0;
        if (finder->patience == 0) finder->search.limit = -1;
        return NULL;
    }
    if (slot->body == query->subject || ((query->skipped.count | query->selector.count) && is_passed_over(query, slot)))
        return NULL;
    /* Listed after a refresh, it awaits a script, from within which this query comes. */
    if (query->world->derived.stale.count > 0 && (slot->body->flags & STC_BODY_STALE)) return NULL;
    return query->subject && stc_ignore_each_other(query->hooks, query->subject, slot->body) ? NULL : slot->body;
}

static void search_broad(StcFinder *finder) {
    StcBroad *broad = &finder->query->world->derived.broad;
    StcSearch *search = &finder->search;
    stc_had_memory(finder->query->hooks,
                   finder->by == STC_BY_CAST  ? stc_broad_search_cast(broad, &finder->box, finder->move, search)
                   : finder->by == STC_BY_BOX ? stc_broad_search_box(broad, &finder->box, search)
                                              : stc_broad_search_near(broad, finder->box.min, search));
}

/* Goes by the lists of the filter's kinds, and not by the trees. */
static void search_chosen(StcFinder *finder) {
    const StcQuery *query = finder->query;
    uint32_t slots[LOOKED_AT_ONCE], *count = &finder->search.among_count;
    finder->search.among = slots;
    for (uint32_t i = 0; i < query->kinds.count; i++) {
        for (uint32_t slot = filter_kind(query, i)->first_slot; slot != STC_NONE;
             slot = stc_slot(query->world, slot)->next) {
            slots[(*count)++] = slot;
            if (*count < LOOKED_AT_ONCE) continue;
            search_broad(finder);
            *count = 0;
        }
    }
    if (*count > 0) search_broad(finder);
    finder->search.among = NULL;
}

/* The trees may hold far more bodies that the filter turns away than it has to offer. Then the walk is given up, once
 * it has cost as much as a look at each of those. */
static STC_NOINLINE void search_choosily(StcFinder *finder) {
    const StcQuery *query = finder->query;
    StcWorld *world = query->world;
    uint32_t chosen = count_chosen(query), ids = world->scratch.query_ids.count, hits = world->scratch.query_hits.count;
    double limit = finder->search.limit;
    if (chosen > FEW_ADMITTED) {
        finder->patience = chosen / LOOKS_PER_REFUSAL;
        mark_groups(query, true);
        search_broad(finder);
        mark_groups(query, false);
        if (finder->patience > 0) return;
        world->scratch.query_ids.count = ids;
        world->scratch.query_hits.count = hits;
        finder->search.limit = limit;
        finder->found = false;
    }
    search_chosen(finder);
}

static bool run_finder(StcFinder *finder, void (*visit)(StcSearch *, uint32_t), double limit, bool narrows) {
    const StcQuery *query = finder->query;
    finder->search = (StcSearch){.visit = visit,
                                 .limit = limit,
                                 .choosy = query->choosy,
                                 .narrows = narrows,
                                 .fetching = {(const char *)query->world->lasting.slots.items,
                                              sizeof(StcSlot),
                                              {offsetof(StcBody, flags), offsetof(StcBody, only.world),
                                               offsetof(StcBody, only.world) + sizeof(StcObb)}}};
    if (query->choosy) {
        search_choosily(finder);
    } else {
        search_broad(finder);
    }
    return query->hooks->status == STC_OK;
}

static void collect_slot(StcSearch *search, uint32_t id) {
    StcFinder *finder = (StcFinder *)search;
    StcWorld *world = finder->query->world;
    const StcBody *body = admit(finder, id);
    if (!body || (finder->test && !finder->test(finder, body, NULL))) return;
    stc_had_memory(finder->query->hooks, stc_array_push(&world->allocator, &world->scratch.query_ids, id));
}

void stc_find_slots(StcFinder *finder, bool (*keep)(const StcQuery *, uint32_t)) {
    const StcQuery *query = finder->query;
    StcIds *ids = &query->world->scratch.query_ids;
    uint32_t first = ids->count, kept = first;
    if (run_finder(finder, collect_slot, 1, false) &&
        stc_had_memory(query->hooks, stc_world_sort_slots(query->world, first))) {
        for (uint32_t i = first, end = ids->count; i < end; i++) {
            uint32_t slot = ids->items[i];
            if (keep(query, slot)) ids->items[kept++] = slot;
        }
    }
    ids->count = kept;
}

static int compare_hits(const void *first, const void *second) {
    const StcBodyHit *a = first, *b = second;
    return a->hit.fraction != b->hit.fraction ? STC_COMPARE(a->hit.fraction, b->hit.fraction)
                                              : STC_COMPARE(a->order, b->order);
}

STC_INLINE bool find_hit(StcFinder *finder, uint32_t id, StcBodyHit *hit) {
    const StcBody *body = admit(finder, id);
    if (!body || finder->search.limit < 0 || !finder->test(finder, body, hit)) return false;
    hit->slot = id;
    hit->order = stc_slot(finder->query->world, id)->order;
    return !finder->after || compare_hits(finder->after, hit) < 0;
}

static void keep_best(StcSearch *search, uint32_t id) {
    StcFinder *finder = (StcFinder *)search;
    StcBodyHit hit;
    if (!find_hit(finder, id, &hit) || (finder->found && compare_hits(finder->best, &hit) < 0)) return;
    STC_PREFETCH((const char *)stc_slot(finder->query->world, id)->body - finder->query->wrapping);
    *finder->best = hit;
    finder->found = true;
    search->limit = hit.hit.fraction;
}

static void collect_hit(StcSearch *search, uint32_t id) {
    StcFinder *finder = (StcFinder *)search;
    StcWorld *world = finder->query->world;
    StcBodyHit hit;
    if (!find_hit(finder, id, &hit)) return;
    stc_had_memory(finder->query->hooks, stc_array_push(&world->allocator, &world->scratch.query_hits, hit));
}

/* Appends the hits up to `limit` to query_hits, in their order. */
static void list_hits(StcFinder *finder, double limit) {
    StcWorld *world = finder->query->world;
    uint32_t first = world->scratch.query_hits.count;
    if (!run_finder(finder, collect_hit, limit, false)) world->scratch.query_hits.count = first;
    uint32_t count = world->scratch.query_hits.count - first;
    if (count > 1) qsort(world->scratch.query_hits.items + first, count, sizeof(StcBodyHit), compare_hits);
}

void stc_find_hits(StcFinder *finder) {
    StcWorld *world = finder->query->world;
    uint32_t kept = world->scratch.query_hits.count;
    list_hits(finder, 1);
    for (uint32_t i = kept, end = world->scratch.query_hits.count; i < end; i++) {
        StcBodyHit hit = world->scratch.query_hits.items[i];
        if (stc_query_accepts(finder->query, hit.slot)) world->scratch.query_hits.items[kept++] = hit;
    }
    world->scratch.query_hits.count = kept;
}

/* Asks the filter function about the hits after `refused`, up to `limit`. It ends as the last one refused. */
static bool ask_about_more(StcFinder *finder, StcBodyHit *refused, double limit) {
    StcWorld *world = finder->query->world;
    uint32_t first = world->scratch.query_hits.count;
    bool accepted = false;
    list_hits(finder, limit);
    for (uint32_t i = first; i < world->scratch.query_hits.count && !accepted; i++) {
        *refused = *finder->best = world->scratch.query_hits.items[i];
        accepted = stc_query_accepts(finder->query, refused->slot);
    }
    world->scratch.query_hits.count = first;
    return accepted;
}

/* Each refusal of the best hit doubles how far all hits are listed, so the work follows the number refused. */
bool stc_find_best(StcFinder *finder, double limit, StcBodyHit *out) {
    StcBodyHit refused;
    bool accepted = false;
    finder->best = out;
    while (!accepted && run_finder(finder, keep_best, limit, true) && finder->found) {
        accepted = stc_query_accepts(finder->query, out->slot);
        if (accepted) break;
        refused = *out;
        finder->after = &refused;
        finder->found = false;
        accepted = ask_about_more(finder, &refused, stc_min(2 * refused.hit.fraction, limit));
    }
    finder->after = NULL;
    return accepted;
}
