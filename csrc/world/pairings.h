/* From the kinds of a pair's bodies to its callbacks: see rules.h. */
#pragma once

#include "world/rules.h"

uint32_t stc_require_pairing(StcAllocator *allocator, StcRuleTable *table, uint32_t older_kind, uint32_t younger_kind);

/* The kinds that it was last given. */
static inline const uint32_t *stc_kinds_of_pairing(const StcRuleTable *table, uint32_t pairing) {
    StcIdSpan kinds = stc_list_of(&table->pairing_lists, pairing);
    return kinds.items + kinds.count - 2;
}

/* One that matches only what both do. `later` has but two kinds. */
uint32_t stc_common_pairing(StcAllocator *allocator, StcRuleTable *table, uint32_t pairing, uint32_t later);

bool stc_pairing_has_rule(const StcRuleTable *table, uint32_t pairing, uint32_t rule);

bool stc_resolve_anew(StcAllocator *allocator, StcRuleTable *table, uint32_t pairing);

/* With its matches up to date, until the callbacks next change; or NULL when out of memory. */
static inline const StcPairing *stc_resolve(StcAllocator *allocator, StcRuleTable *table, uint32_t pairing) {
    const StcPairing *record = &table->pairings.items[pairing];
    return record->resolved == table->callbacks_version || stc_resolve_anew(allocator, table, pairing) ? record : NULL;
}

static inline bool stc_has_matches(const StcPairing *resolved) {
    return resolved->starts[0] < resolved->starts[STC_PRESENCE + 1];
}
