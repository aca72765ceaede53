/* Kinds that have rules with the same selectors share a group of the broad phase, and two groups are crossed if a rule
 * joins them. Each set of such kinds keeps the group of its most populous member, so that a change of rules moves few
 * bodies. Sharing a group is never wrong: a pair that no rule matches is dropped later. */
#include "world/detection.h"
#include "world/kinds.h"
#include "world/marks.h"

/* Where the crossings would grow with the square of the groups, all that a selector with more groups matches share one.
 */
enum { MOST_GROUPS_OF_SELECTOR = 8, CROSSINGS_FOR_EACH = 4, FEW_CROSSINGS = 1024 };

static uint32_t end_of_run(const StcKeyedList *list, uint32_t first) {
    uint32_t end = first + 1;
    while (end < list->count && list->items[end].key == list->items[first].key) end++;
    return end;
}

static StcKind *kind_at(const StcWorld *world, uint32_t at) {
    return &world->rules.kinds.items[world->scratch.grouping.kinds.items[at].a];
}

static StcIdSpan selectors_of(const StcWorld *world, const StcKind *kind) {
    return stc_list_of(&world->rules.classes, kind->class_id);
}

static bool list_kinds(StcWorld *world) {
    StcRuleTable *table = &world->rules;
    StcKeyedList *kinds = &world->scratch.grouping.kinds;
    if (!stc_array_reserve(&world->allocator, kinds, table->kinds.count)) return false;
    kinds->count = 0;
    for (uint32_t kind = 0; kind < table->kinds.count; kind++) {
        if (!stc_list_exists(&table->kind_lists, kind)) continue;
        if (stc_class_of(&world->allocator, table, kind) == STC_NONE) return false;
        stc_array_put(kinds, (StcKeyed){0, kind, 0});
    }
    return true;
}

/* A selector's signature is a hash of its partners, and a kind's is the sum of its selectors'. */
static bool sign_kinds(StcWorld *world) {
    const StcRuleTable *table = &world->rules;
    StcGrouping *grouping = &world->scratch.grouping;
    if (!stc_array_reserve(&world->allocator, &grouping->selectors, table->selectors.lists.count)) return false;
    StcSelectorFacts *facts = grouping->selectors.items;
    for (uint32_t i = 0; i < table->selectors.lists.count; i++) facts[i] = (StcSelectorFacts){0};
    for (uint32_t i = 0; i < table->rules.count; i++) {
        const StcRule *rule = &table->rules.items[i];
        if (!stc_rule_exists(rule)) continue;
        facts[rule->low].signature += stc_hash(rule->high + 1);
        if (rule->low != rule->high) facts[rule->high].signature += stc_hash(rule->low + 1);
    }
    for (uint32_t at = 0; at < grouping->kinds.count; at++) {
        StcIdSpan selectors = selectors_of(world, kind_at(world, at));
        for (uint32_t i = 0; i < selectors.count; i++) {
            grouping->kinds.items[at].key += facts[selectors.items[i]].signature;
            facts[selectors.items[i]].population += kind_at(world, at)->population;
        }
    }
    return true;
}

/* Sorts the kinds into runs of one signature, and lists for each selector the runs that it matches, by their starts. */
static bool find_runs(StcWorld *world) {
    StcGrouping *grouping = &world->scratch.grouping;
    StcKeyedList *runs = &grouping->runs;
    if (!stc_sort_keyed(&world->allocator, &grouping->kinds, &world->scratch.sort_spare)) return false;
    StcSelectorFacts *facts = grouping->selectors.items;
    for (uint32_t i = 0; i < world->rules.selectors.lists.count; i++) facts[i].run_count = 0;
    runs->count = 0;
    for (uint32_t at = 0, run = 0; at < grouping->kinds.count; at++) {
        if (grouping->kinds.items[at].key != grouping->kinds.items[run].key) run = at;
        StcIdSpan selectors = selectors_of(world, kind_at(world, at));
        for (uint32_t i = 0; i < selectors.count; i++) {
            StcSelectorFacts *selector = &facts[selectors.items[i]];
            if (selector->run_count > 0 && selector->last_run == run) continue;
            selector->run_count++;
            selector->last_run = run;
            if (!stc_array_push(&world->allocator, runs, (StcKeyed){selectors.items[i], run, 0})) return false;
        }
    }
    if (!stc_sort_keyed(&world->allocator, runs, &world->scratch.sort_spare)) return false;
    for (uint32_t i = runs->count; i-- > 0;) facts[runs->items[i].key].first_run = i;
    return true;
}

static bool has_too_many_crossings(const StcWorld *world) {
    const StcRuleTable *table = &world->rules;
    const StcSelectorFacts *facts = world->scratch.grouping.selectors.items;
    double crossings = 0;
    for (uint32_t i = 0; i < table->rules.count; i++) {
        const StcRule *rule = &table->rules.items[i];
        if (stc_rule_exists(rule)) crossings += (double)facts[rule->low].run_count * facts[rule->high].run_count;
    }
    return crossings > FEW_CROSSINGS + CROSSINGS_FOR_EACH * ((double)table->rules.count + table->kinds.count);
}

static bool merge_wide_selectors(StcWorld *world) {
    StcGrouping *grouping = &world->scratch.grouping;
    for (uint32_t at = 0; at < grouping->kinds.count; at++) {
        StcIdSpan selectors = selectors_of(world, kind_at(world, at));
        for (uint32_t i = 0; i < selectors.count; i++) {
            const StcSelectorFacts *selector = &grouping->selectors.items[selectors.items[i]];
            if (selector->signature != 0 && selector->run_count > MOST_GROUPS_OF_SELECTOR)
                grouping->kinds.items[at].key = 1;
        }
    }
    return find_runs(world);
}

/* Takes a kind's bodies out of the broad phase; the refresh puts them back as changed. */
static void relist(StcWorld *world, const StcKind *kind) {
    for (uint32_t slot = kind->first_slot; slot != STC_NONE; slot = stc_slot(world, slot)->next) {
        stc_broad_remove(&world->derived.broad, slot);
        stc_body_needs_new_answers(stc_slot(world, slot)->body);
    }
}

static void put_in_group(StcWorld *world, StcKind *kind, uint32_t group) {
    if (kind->group != group) relist(world, kind);
    kind->group = world->rules.class_groups.items[kind->class_id] = group;
}

/* owners[group] becomes the place in the list of the most populous kind in that group. */
static void find_owners(const StcWorld *world, uint32_t *owners, uint32_t groups) {
    for (uint32_t group = 0; group < groups; group++) owners[group] = STC_NONE;
    for (uint32_t at = 0; at < world->scratch.grouping.kinds.count; at++) {
        const StcKind *kind = kind_at(world, at);
        if (kind->group == STC_NONE || kind->population == 0) continue;
        uint32_t *owner = &owners[kind->group];
        if (*owner == STC_NONE || kind_at(world, *owner)->population < kind->population) *owner = at;
    }
}

static uint32_t kept_group(const StcWorld *world, uint32_t first, uint32_t end, const uint32_t *owners) {
    const StcKind *best = NULL;
    for (uint32_t at = first; at < end; at++) {
        const StcKind *kind = kind_at(world, at);
        if (kind->group == STC_NONE || owners[kind->group] != at) continue;
        if (!best || kind->population > best->population) best = kind;
    }
    return best ? best->group : STC_NONE;
}

static bool assign_groups(StcWorld *world) {
    StcGrouping *grouping = &world->scratch.grouping;
    const StcKeyedList *kinds = &grouping->kinds;
    StcBroad *broad = &world->derived.broad;
    uint32_t runs = 1; /* there is always one for kinds without rules */
    for (uint32_t first = 0; first < kinds->count; first = end_of_run(kinds, first)) runs++;
    uint32_t most = broad->groups.count + runs, unowned = 0;
    if (!stc_array_reserve(&world->allocator, &grouping->owners, most) ||
        !stc_array_reserve(&world->allocator, &broad->groups, most)) {
        return false;
    }
    uint32_t *owners = grouping->owners.items, highest = 0;
    find_owners(world, owners, most);
    for (uint32_t i = 0; i < world->rules.class_groups.count; i++) world->rules.class_groups.items[i] = STC_NONE;
    world->derived.ruleless_group = STC_NONE;
    for (uint32_t first = 0, end = 0; first < kinds->count; first = end) {
        end = end_of_run(kinds, first);
        uint32_t group = kept_group(world, first, end, owners);
        if (group == STC_NONE) {
            while (owners[unowned] != STC_NONE) unowned++;
            group = unowned++;
        }
        if (kinds->items[first].key == 0) world->derived.ruleless_group = group;
        highest = stc_maxu(highest, group);
        for (uint32_t at = first; at < end; at++) put_in_group(world, kind_at(world, at), group);
    }
    if (world->derived.ruleless_group == STC_NONE) {
        while (owners[unowned] != STC_NONE) unowned++;
        world->derived.ruleless_group = unowned;
    }
    return stc_broad_reserve_groups(broad, highest + 1);
}

static uint32_t group_of_selector(const StcWorld *world, const StcSelectorFacts *selector, uint32_t n) {
    return kind_at(world, world->scratch.grouping.runs.items[selector->first_run + n].a)->group;
}

static bool list_crossings(StcWorld *world) {
    const StcRuleTable *table = &world->rules;
    const StcSelectorFacts *facts = world->scratch.grouping.selectors.items;
    StcKeyedList *list = &world->scratch.grouping.crossings;
    StcIdPairs *crossings = &world->derived.broad.crossings;
    list->count = crossings->count = 0;
    for (uint32_t rule = 0; rule < table->rules.count; rule++) {
        if (!stc_rule_exists(&table->rules.items[rule])) continue;
        const StcSelectorFacts *low = &facts[table->rules.items[rule].low],
                               *high = &facts[table->rules.items[rule].high];
        for (uint32_t i = 0; i < low->run_count; i++) {
            for (uint32_t j = 0; j < high->run_count; j++) {
                uint32_t a = group_of_selector(world, low, i), b = group_of_selector(world, high, j);
                if (!stc_array_push(&world->allocator, list, (StcKeyed){stc_unordered_key(a, b), a, b})) return false;
            }
        }
    }
    if (!stc_sort_keyed(&world->allocator, list, &world->scratch.sort_spare)) return false;
    for (uint32_t i = 0; i < list->count; i = end_of_run(list, i)) {
        if (!stc_array_push(&world->allocator, crossings, (StcIdPair){list->items[i].a, list->items[i].b}))
            return false;
    }
    return true;
}

/* The pairs of a new rule have no answers yet, and get them if all bodies on either side count as changed. */
static void wake_for_fresh_rules(StcWorld *world) {
    StcRuleTable *table = &world->rules;
    StcSelectorFacts *facts = world->scratch.grouping.selectors.items;
    for (uint32_t i = 0; i < table->rules.count; i++) {
        StcRule *rule = &table->rules.items[i];
        if (!rule->fresh) continue;
        rule->fresh = false;
        StcSelectorFacts *low = &facts[rule->low], *high = &facts[rule->high];
        if (!low->woken && !high->woken) (low->population < high->population ? low : high)->woken = true;
    }
    for (uint32_t at = 0; at < world->scratch.grouping.kinds.count; at++) {
        StcIdSpan selectors = selectors_of(world, kind_at(world, at));
        bool woken = false;
        for (uint32_t i = 0; i < selectors.count; i++) woken |= facts[selectors.items[i]].woken;
        if (woken) relist(world, kind_at(world, at));
    }
}

static bool regroup(StcWorld *world) {
    if (!list_kinds(world) || !sign_kinds(world) || !find_runs(world)) return false;
    if (has_too_many_crossings(world) && !merge_wide_selectors(world)) return false;
    if (!assign_groups(world) || !list_crossings(world)) return false;
    wake_for_fresh_rules(world);
    return true;
}

bool stc_update_groups(StcWorld *world) {
    StcRuleTable *table = &world->rules;
    for (uint32_t i = 0; i < table->new_kinds.count && !table->needs_groups; i++) {
        uint32_t kind = table->new_kinds.items[i], class_id = stc_class_of(&world->allocator, table, kind);
        if (class_id == STC_NONE) return false;
        table->needs_groups = table->class_groups.items[class_id] == STC_NONE;
        if (!table->needs_groups) put_in_group(world, &table->kinds.items[kind], table->class_groups.items[class_id]);
    }
    if (table->needs_groups && !regroup(world)) return false;
    table->needs_groups = false;
    table->new_kinds.count = 0;
    return true;
}
