/* The first touch of two shapes that each follow a track. */
#pragma once

#include "narrow/narrow.h"
#include "narrow/track.h"

/* One shape of a body. */
typedef struct {
    const StcTrack *track;
    const StcShape *world; /* at the track's home */
    const StcShape *local;
    const StcTransform *pose; /* within the body, or NULL */
    vec3s scale;
} StcTracked;

/* A built-in shape where it is at that time. */
void stc_tracked_at(const StcTracked *tracked, double time, StcShape *out);

/* As stc_sweep, for any two built-in shapes on any tracks. The point lies on `b` as it is at that time. */
bool stc_sweep_tracked(const StcTracked *a, const StcTracked *b, StcHit *out);

/* In turning.c: the same, where one turns. The point has yet to be backed off, by `error`. */
bool stc_sweep_turning(const StcTracked *a, const StcTracked *b, StcHit *out, double *error);
