/* Questions to a refreshed world. A failure is in hooks->status. Lists go on top of the world's stacks, and the caller
 * takes them off. */
#pragma once

#include "world/lists.h"

typedef struct {
    StcWorld *world;
    StcHooks *hooks;
    const StcBody *subject;    /* finds neither itself nor what it ignores; or NULL */
    bool from_inside;          /* a cast hits what it starts in */
    bool choosy;               /* accept only `kinds` */
    StcIdRange kinds, skipped; /* sorted; the latter are slots, and stand for their descendants too */
    StcIdRange selector;       /* to be matched, where its kinds are too many to list; or empty */
    size_t wrapping;           /* the caller reads this far before a body that is hit, so that is fetched with it */
} StcQuery;

/* Turns the selector into a list of kinds, by which a search can leave out whole groups, if there are not too many to
 * look at. */
static inline void stc_choose_kinds(StcQuery *query, uint32_t most) {
    if (query->selector.count == 0) return;
    query->choosy = stc_world_list_kinds(query->world, query->selector, most, &query->kinds);
    if (query->choosy) query->selector.count = 0;
}

/* Whether a body passes the selector and the list to ignore. */
bool stc_filter_admits(const StcQuery *query, uint32_t slot);

/* Appends to query_ids, in the order added, the slots of the bodies that may overlap `box` and pass the whole filter.
 */
void stc_query_box(const StcQuery *query, const StcBox *box);

/* Appends to query_ids, in the order added, the slots of the bodies that touch the subject. */
void stc_query_touching(const StcQuery *query);

/* These append a hit for each body to query_hits, nearest first. */
void stc_query_ray_all(const StcQuery *query, const StcRay *ray);
void stc_query_sweep_all(const StcQuery *query, StcDvec move);

bool stc_query_ray(const StcQuery *query, const StcRay *ray, StcBodyHit *out);
bool stc_query_sweep(const StcQuery *query, StcDvec move, StcBodyHit *out);

bool stc_query_nearest(const StcQuery *query, vec3s point, double max_distance, StcBodyHit *out);

/* Whether the subject, at `position`, would be deeper than the tolerance in no body. */
bool stc_query_fits(const StcQuery *query, vec3s position);
