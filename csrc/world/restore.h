/* Going back to a saved state. The binding has its own half of each body to put back, so it takes the steps in turn:
 *
 *     stc_restore_plan, stc_restore_reserve      these may find no memory, and change nothing that can be seen
 *     stc_restore_members                        from here on nothing fails, and nothing else is done to the world
 *     families, shapes and ignores, by the usual functions and the two below
 *     stc_restore_finish
 */
#pragma once

#include "world/history.h"

/* Lists in history->plan the record of each slot that may differ from the state's. */
bool stc_restore_plan(StcWorld *world, const StcState *state);

/* The world has a slot for each of the state's. */
bool stc_restore_reserve(StcWorld *world, const StcState *state);

/* The body that a record puts in the world, or NULL. */
static inline StcBody *stc_body_of_record(const StcSlotRecord *record) {
    return record->kind != STC_NONE ? record->make->body : NULL;
}

/* Gives each planned slot its body, or takes away the one that it has. */
void stc_restore_members(StcWorld *world);

/* The body has room for the shapes, which are given in turn, and then the make. */
void stc_restore_shape(StcBody *body, uint32_t part, const StcShape *local);
void stc_restore_shapes(StcBody *body, StcMake *make);

void stc_restore_finish(StcWorld *world, const StcState *state);
