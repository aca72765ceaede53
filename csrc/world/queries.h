/* Questions to a refreshed world. A failure is in hooks->status. Lists go on top of the world's stacks, and the caller
 * takes them off. */
#pragma once

#include "world/lists.h"

typedef struct {
    StcWorld *world;
    StcHooks *hooks;
    const StcBody *subject;    /* finds neither itself nor what it ignores; or NULL */
    bool choosy;               /* accept only `types` */
    StcIdRange types, skipped; /* sorted; the latter are slots */
    size_t wrapping;           /* the caller reads this far before a body that is hit, so that is fetched with it */
} StcQuery;

/* Appends to query_ids, in the order added, the slots of the bodies that may overlap `box` and pass the whole filter.
 */
void stc_query_box(const StcQuery *query, const StcBox *box);

/* Appends to query_ids, in the order added, the slots of the bodies that touch the subject. */
void stc_query_touching(const StcQuery *query);

/* Appends a hit for each body to query_hits, nearest first. */
void stc_query_ray_all(const StcQuery *query, const StcRay *ray);

bool stc_query_ray(const StcQuery *query, const StcRay *ray, StcBodyHit *out);
bool stc_query_sweep(const StcQuery *query, StcDvec move, StcBodyHit *out);

/* The subject is a point. */
bool stc_query_nearest(const StcQuery *query, double max_distance, StcBodyHit *out);
