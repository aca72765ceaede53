/* What all queries share: a search of the broad phase, which asks no script, and then the filter function. */
#pragma once

#include "world/queries.h"

typedef struct StcFinder {
    StcSearch search; /* first, so that a visitor can find the rest */
    const StcQuery *query;
    enum { STC_BY_BOX, STC_BY_CAST, STC_BY_DISTANCE } by;
    StcBox box; /* where a cast starts; for a distance, the point */
    StcDvec move;
    const StcRay *ray;
    vec3s position;

    /* Whether a body that the filter admits is found, within search.limit. It runs no script. For a list of slots it
     * may be NULL, and leaves `hit` alone. */
    bool (*test)(const struct StcFinder *finder, const StcBody *body, StcBodyHit *hit);

    /* The rest is for finder.c. */
    const StcBodyHit *after; /* only what ranks after this counts; or NULL */
    StcBodyHit *best;
    bool found;
    uint32_t patience; /* how many more bodies the filter may turn away before the search is given up */
} StcFinder;

/* Leaves `test` NULL. Field by field, as clearing the whole takes a tenth of a quick query. */
static inline void stc_init_finder(StcFinder *finder, const StcQuery *query, StcBox box) {
    finder->query = query;
    finder->by = STC_BY_BOX;
    finder->box = box;
    finder->test = NULL;
    finder->after = NULL;
    finder->best = NULL;
    finder->found = false;
}

/* What the filter function says, if there is one. */
static inline bool stc_query_accepts(const StcQuery *query, uint32_t slot) {
    return !query->hooks->accept || query->hooks->accept(query->hooks, stc_slot(query->world, slot)->body);
}

/* Appends to query_ids the slots that are found and that `keep` keeps. It is asked in the order added. */
void stc_find_slots(StcFinder *finder, bool (*keep)(const StcQuery *query, uint32_t slot));

/* Appends to query_hits all that are found and accepted: the nearest first, and of equals the oldest. */
void stc_find_hits(StcFinder *finder);

/* The first of those, within `limit`. */
bool stc_find_best(StcFinder *finder, double limit, StcBodyHit *out);
