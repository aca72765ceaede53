/* A script-defined shape answers only yes or no, so a path is tested against it step by step. */
#pragma once

#include "body/body_pairs.h"
#include "narrow/turning.h"

typedef struct {
    const StcBody *body;
    StcTrack track;
} StcTraveller;

static inline StcTracked stc_tracked_part(const StcTraveller *traveller, uint32_t index) {
    const StcBody *body = traveller->body;
    const StcPart *part = &stc_body_parts(body)[index];
    return (StcTracked){&traveller->track, &part->world, part->local, stc_body_part_pose(body, index),
                        body->transform.scale};
}

/* The normal of a hit that has no surface to take one from. */
StcDvec stc_against_way(const StcTrack *track, double time);

/* The first step at which the two parts touch. Unless `counts_start`, two that start so must part first. */
bool stc_step_along(StcHooks *hooks, const StcTraveller *a, const StcTraveller *b, StcPartPair pair, bool counts_start,
                    StcHit *out);
