/* Freeing the names, kinds, selectors, classes and pairings that nothing uses any more. A game may make up types and
 * tags as it runs, and they must not pile up. */
#pragma once

#include "world/world.h"

static inline size_t stc_rules_weight(const StcRuleTable *table) {
    return table->name_count + table->kind_lists.weight + table->selectors.weight + table->classes.weight +
           table->pairing_lists.weight;
}

/* Once as much has been added as a sweep costs. */
static inline bool stc_sweep_is_due(const StcWorld *world) {
    return stc_rules_weight(&world->rules) > world->rules.sweep_weight;
}

/* `forget` is told of each name before its id is freed. Where memory is short, this waits for another time. */
void stc_sweep_rules(StcWorld *world, void (*forget)(void *context, uint32_t name), void *context);
