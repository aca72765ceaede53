/* The narrow phase's questions, for bodies of any number of shapes. Ties go to the earlier shape. Only yes-or-no
 * questions see script-defined shapes. */
#pragma once

#include "body/hooks.h"
#include "narrow/narrow.h"

typedef struct {
    uint32_t a, b;
} StcPartPair;

/* Yields each pair of parts whose bounds may overlap. */
typedef struct {
    StcPartWalk outer, inner;
    uint32_t part_a;
} StcPartPairWalk;

StcPartPairWalk stc_walk_part_pairs(const StcBody *a, const StcBody *b);
bool stc_next_part_pair(StcPartPairWalk *walk, StcPartPair *pair);

/* Whether their bounds overlap. Both have shapes. */
bool stc_bodies_near(const StcBody *a, const StcBody *b);

bool stc_parts_touch(StcHooks *hooks, const StcBody *a, const StcBody *b, StcPartPair pair);
bool stc_bodies_touch(StcHooks *hooks, const StcBody *a, const StcBody *b);

/* The deepest pair of shapes. */
bool stc_bodies_contact_and_triangles(const StcBody *a, const StcBody *b, StcContact *out, StcPartPair *parts,
                                      StcTrianglePair *triangles);

static inline bool stc_bodies_contact(const StcBody *a, const StcBody *b, StcContact *out, StcPartPair *parts) {
    return stc_bodies_contact_and_triangles(a, b, out, parts, &(StcTrianglePair){0, 0});
}

/* False if the gap is above `limit`, or one has no shape. */
bool stc_bodies_gap(const StcBody *a, const StcBody *b, double limit, StcGap *out);

bool stc_body_raycast(const StcBody *body, const StcRay *ray, double limit, StcHit *out, uint32_t *part);

/* As stc_sweep. */
bool stc_bodies_sweep(const StcBody *a, StcDvec move, const StcBody *b, double limit, StcHit *out, StcPartPair *parts);
