#include "world/pairings.h"

#include "base/sort.h"
#include "world/kinds.h"

#include <stdlib.h>

static uint32_t require_list(StcAllocator *allocator, StcRuleTable *table, StcIdSpan kinds) {
    uint32_t pairing = stc_find_list(&table->pairing_lists, kinds);
    if (pairing != STC_NONE) return pairing;
    if (!stc_array_make_room(allocator, &table->pairings, 1)) return STC_NONE;
    pairing = stc_add_list(allocator, &table->pairing_lists, kinds);
    if (pairing == STC_NONE) return STC_NONE;
    table->pairings.count = table->pairing_lists.lists.count;
    table->pairings.items[pairing] = (StcPairing){0};
    return pairing;
}

uint32_t stc_require_pairing(StcAllocator *allocator, StcRuleTable *table, uint32_t older_kind, uint32_t younger_kind) {
    return require_list(allocator, table, (StcIdSpan){(const uint32_t[]){older_kind, younger_kind}, 2});
}

uint32_t stc_common_pairing(StcAllocator *allocator, StcRuleTable *table, uint32_t pairing, uint32_t later) {
    StcIdSpan kinds = stc_list_of(&table->pairing_lists, pairing);
    const uint32_t *last = stc_kinds_of_pairing(table, later);
    StcIds *words = &table->words;
    if (!stc_array_reserve(allocator, words, kinds.count + 2)) return STC_NONE;
    words->count = 0;
    for (uint32_t i = 0; i <= kinds.count; i += 2) {
        const uint32_t *two = i < kinds.count ? kinds.items + i : last;
        if (two != last && two[0] == last[0] && two[1] == last[1]) continue;
        stc_array_put(words, two[0]);
        stc_array_put(words, two[1]);
    }
    return require_list(allocator, table, (StcIdSpan){words->items, words->count});
}

static bool match_in_order(const StcRuleTable *table, uint32_t first, uint32_t second, const uint32_t *kinds) {
    return stc_selector_matches(stc_list_of(&table->selectors, first), stc_names_of_kind(table, kinds[0])) &&
           stc_selector_matches(stc_list_of(&table->selectors, second), stc_names_of_kind(table, kinds[1]));
}

bool stc_pairing_has_rule(const StcRuleTable *table, uint32_t pairing, uint32_t rule) {
    StcIdSpan kinds = stc_list_of(&table->pairing_lists, pairing);
    uint32_t low = table->rules.items[rule].low, high = table->rules.items[rule].high;
    for (uint32_t i = 0; i < kinds.count; i += 2) {
        if (!match_in_order(table, low, high, kinds.items + i) && !match_in_order(table, high, low, kinds.items + i))
            return false;
    }
    return true;
}

/* Until they are sorted, the top bits of the matches' serials hold the kinds of their callbacks. */
enum { KIND_SHIFT = 62 };

static bool list_callbacks(StcAllocator *allocator, StcRuleTable *table, uint32_t rule, StcMatch match) {
    const StcCallback *callbacks = table->callbacks.items;
    for (uint32_t id = table->rules.items[rule].first_callback; id != STC_NONE; id = callbacks[id].next) {
        match.serial = callbacks[id].serial | (uint64_t)callbacks[id].kind << KIND_SHIFT;
        match.callback = id;
        if (callbacks[id].shelf == 0 && !stc_array_push(allocator, &table->matches, match)) return false;
    }
    return true;
}

static bool list_matches(StcAllocator *allocator, StcRuleTable *table, uint32_t pairing) {
    const uint32_t *kinds = stc_kinds_of_pairing(table, pairing);
    uint32_t class_a = stc_class_of(allocator, table, kinds[0]), class_b = stc_class_of(allocator, table, kinds[1]);
    if (class_a == STC_NONE || class_b == STC_NONE) return false;
    StcIdSpan older = stc_list_of(&table->classes, class_a), younger = stc_list_of(&table->classes, class_b);
    bool is_common = stc_list_of(&table->pairing_lists, pairing).count > 2;
    for (uint32_t i = 0; i < older.count; i++) {
        for (uint32_t j = 0; j < younger.count; j++) {
            uint32_t a = older.items[i], b = younger.items[j], rule = stc_rules_find(table, a, b);
            if (rule == STC_NONE || (is_common && !stc_pairing_has_rule(table, pairing, rule))) continue;
            bool both_ways = stc_span_has(older, b) && stc_span_has(younger, a);
            if (both_ways && a > b) continue;
            StcMatch match = {.low_is_older = both_ways || a < b, .high_is_older = both_ways || a > b};
            if (!list_callbacks(allocator, table, rule, match)) return false;
        }
    }
    return true;
}

static int compare_matches(const void *a, const void *b) {
    return STC_COMPARE(((const StcMatch *)a)->serial, ((const StcMatch *)b)->serial);
}

bool stc_resolve_anew(StcAllocator *allocator, StcRuleTable *table, uint32_t pairing) {
    if (table->matches_version != table->callbacks_version) table->matches.count = 0;
    table->matches_version = table->callbacks_version;
    uint32_t at = table->matches.count;
    if (!list_matches(allocator, table, pairing) ||
        !stc_array_reserve(allocator, &table->agenda, table->matches.count - at)) {
        table->matches.count = at;
        return false;
    }
    StcMatch *matches = table->matches.items;
    if (table->matches.count - at > 1) qsort(matches + at, table->matches.count - at, sizeof *matches, compare_matches);
    StcPairing *record = &table->pairings.items[pairing];
    for (uint64_t kind = 0; kind <= STC_PRESENCE + 1; kind++) {
        record->starts[kind] = at;
        for (; at < table->matches.count && matches[at].serial >> KIND_SHIFT == kind; at++)
            matches[at].serial ^= kind << KIND_SHIFT;
    }
    record->resolved = table->callbacks_version;
    return true;
}
