/* The small lengths of a move.
 *
 * A body comes to rest a `skin` away from what it meets, but is stopped only by what it would come nearer to than
 * `least_gap`. So it glides over the seam between flush surfaces, and the first thing to stop it has the normal of the
 * level as a whole, never that of an edge buried in it. */
#pragma once

#include "base/maths.h"

/* From the least to the greatest, as tolerances.c asserts. */
typedef struct {
    double give;      /* a move that closes a gap by less runs along it; set for each stride */
    double rounding;  /* how far float32 may shift the body */
    double noise;     /* gaps that differ by less are the same */
    double least_gap; /* that the body may pass an obstacle by; set for each stride, and less in a tight passage */
    double skin;
    double resting;  /* the widest gap that counts as one skin */
    double touching; /* the widest gap at which the body touches an obstacle */
} StcTolerances;

/* For a body with that diagonal, whose coordinates are no further from the origin than `distance`. */
StcTolerances stc_tolerances_for(double size, double distance);

/* Whether they will do at that distance too. */
bool stc_tolerances_hold_at(const StcTolerances *tolerances, double distance);

/* `length` is that of the move, and of the way that a surface is followed for. */
void stc_fit_give(StcTolerances *tolerances, double length);

/* `gap` is that to the nearest obstacle. */
void stc_fit_least_gap(StcTolerances *tolerances, double gap);

/* The least gap that needs no widening. Rounding alone never takes a resting body below it. */
static inline double stc_ample_gap(double skin) { return 0.65 * skin; }

/* A cast that is this near to where it must stop has arrived. */
static inline double stc_arrival(const StcTolerances *tolerances) { return tolerances->skin / 256; }

/* An overlap of less is put down to rounding. */
static inline double stc_true_depth(const StcTolerances *tolerances) { return 4 * tolerances->noise; }
