/* What continuous bodies have done since a walker last moved, so that one which has run into it can carry it along. A
 * path would not do: it is over if a check has come between, and it began long ago in a game that seldom checks. */
#pragma once

#include "world/world.h"

/* Appends to query_ids, in the order added, the slots of the continuous bodies whose runs the walker has yet to feel,
 * and that may have come into `box` on them. No filter is applied. The world is refreshed. False when out of memory. */
bool stc_list_runs(StcWorld *world, const StcBody *walker, const StcBox *box);

/* The run of such a slot. It lasts until the next change of the world. */
void stc_run_track(const StcWorld *world, uint32_t slot, StcTrack *track);

/* For the files of this folder. The first two are false when out of memory. */
bool stc_keep_runs(StcWorld *world);                     /* from now on */
bool stc_note_run(StcWorld *world, const StcBody *body); /* as a continuous body with shapes is refreshed */
void stc_forget_run(StcWorld *world, uint32_t slot);
void stc_forget_runs(StcWorld *world);
bool stc_has_run(const StcRun *run); /* of any length */
