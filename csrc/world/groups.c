/* Types that have rules with the same types share a group of the broad phase. Each class of such types keeps the group
 * of its most populous member, so that a change of rules moves few bodies. */
#include "world/detection.h"
#include "world/marks.h"

/* The types, as `a`, in runs of equal signature: a hash of the set of their partners. Should two sets ever share one,
 * their types merely share a group, as the crossings come from the rules themselves. */
static bool classify_types(StcWorld *world, StcKeyedList *types) {
    const StcRuleTable *table = &world->rules;
    if (!stc_array_reserve(&world->allocator, types, table->types.count)) return false;
    types->count = table->types.count;
    for (uint32_t i = 0; i < types->count; i++) types->items[i] = (StcKeyed){0, i, 0};
    for (uint32_t i = 0; i < table->rules.count; i++) {
        const StcRule *rule = &table->rules.items[i];
        if (!stc_rule_exists(rule)) continue;
        types->items[rule->low].key += stc_hash(rule->high + 1);
        if (rule->low != rule->high) types->items[rule->high].key += stc_hash(rule->low + 1);
    }
    return stc_sort_keyed(&world->allocator, types, &world->scratch.sort_spare);
}

static uint32_t end_of_class(const StcKeyedList *types, uint32_t first) {
    uint32_t end = first + 1;
    while (end < types->count && types->items[end].key == types->items[first].key) end++;
    return end;
}

static const StcBodyType *type_at(const StcWorld *world, const StcKeyedList *types, uint32_t at) {
    return &world->rules.types.items[types->items[at].a];
}

/* Takes a type's bodies out of the broad phase; the refresh puts them back as changed. */
static void relist(StcWorld *world, const StcBodyType *type) {
    for (uint32_t slot = type->first_slot; slot != STC_NONE; slot = stc_slot(world, slot)->next) {
        stc_broad_remove(&world->derived.broad, slot);
        stc_body_needs_new_answers(stc_slot(world, slot)->body);
    }
}

/* owners[group] becomes the place in `types` of the most populous type in that group. */
static void find_owners(const StcWorld *world, const StcKeyedList *types, uint32_t *owners, uint32_t groups) {
    for (uint32_t group = 0; group < groups; group++) owners[group] = STC_NONE;
    for (uint32_t at = 0; at < types->count; at++) {
        const StcBodyType *type = type_at(world, types, at);
        if (type->group == STC_NONE || type->population == 0) continue;
        uint32_t *owner = &owners[type->group];
        if (*owner == STC_NONE || type_at(world, types, *owner)->population < type->population) *owner = at;
    }
}

static uint32_t kept_group(const StcWorld *world, const StcKeyedList *types, uint32_t first, uint32_t end,
                           const uint32_t *owners) {
    const StcBodyType *best = NULL;
    for (uint32_t at = first; at < end; at++) {
        const StcBodyType *type = type_at(world, types, at);
        if (type->group == STC_NONE || owners[type->group] != at) continue;
        if (!best || type->population > best->population) best = type;
    }
    return best ? best->group : STC_NONE;
}

static bool assign_groups(StcWorld *world, const StcKeyedList *types) {
    uint32_t classes = 1; /* there is always one for types without rules */
    for (uint32_t first = 0; first < types->count; first = end_of_class(types, first)) classes++;
    uint32_t most = world->derived.broad.groups.count + classes, unowned = 0;
    if (!stc_array_reserve(&world->allocator, &world->scratch.group_owners, most) ||
        !stc_array_reserve(&world->allocator, &world->derived.broad.groups, most)) {
        return false;
    }
    uint32_t *owners = world->scratch.group_owners.items, highest = 0;
    find_owners(world, types, owners, most);
    world->derived.ruleless_group = STC_NONE;
    for (uint32_t first = 0, end = 0; first < types->count; first = end) {
        end = end_of_class(types, first);
        uint32_t group = kept_group(world, types, first, end, owners);
        if (group == STC_NONE) {
            while (owners[unowned] != STC_NONE) unowned++;
            group = unowned++;
        }
        if (types->items[first].key == 0) world->derived.ruleless_group = group;
        highest = stc_maxu(highest, group);
        for (uint32_t at = first; at < end; at++) {
            StcBodyType *type = &world->rules.types.items[types->items[at].a];
            if (type->holds == STC_NONE || type->group == group) continue;
            relist(world, type);
            type->group = group;
        }
    }
    if (world->derived.ruleless_group == STC_NONE) {
        while (owners[unowned] != STC_NONE) unowned++;
        world->derived.ruleless_group = unowned;
    }
    return stc_broad_reserve_groups(&world->derived.broad, highest + 1);
}

static bool list_crossings(StcWorld *world, StcKeyedList *list) {
    const StcRuleTable *table = &world->rules;
    StcIdPairs *crossings = &world->derived.broad.crossings;
    list->count = crossings->count = 0;
    if (!stc_array_reserve(&world->allocator, list, table->rules.count)) return false;
    for (uint32_t i = 0; i < table->rules.count; i++) {
        const StcRule *rule = &table->rules.items[i];
        if (!stc_rule_exists(rule)) continue;
        uint32_t a = table->types.items[rule->low].group, b = table->types.items[rule->high].group;
        stc_array_put(list, (StcKeyed){stc_unordered_key(a, b), a, b});
    }
    if (!stc_sort_keyed(&world->allocator, list, &world->scratch.sort_spare)) return false;
    for (uint32_t i = 0; i < list->count; i = end_of_class(list, i)) {
        if (!stc_array_push(&world->allocator, crossings, (StcIdPair){list->items[i].a, list->items[i].b}))
            return false;
    }
    return true;
}

/* The pairs of a new rule have no answers yet, and get them if all bodies of either type count as changed. */
static bool wake_for_fresh_rules(StcWorld *world) {
    StcRuleTable *table = &world->rules;
    if (!stc_array_reserve(&world->allocator, &world->scratch.woken_types, table->types.count)) return false;
    uint32_t *woken = world->scratch.woken_types.items;
    for (uint32_t type = 0; type < table->types.count; type++) woken[type] = false;
    for (uint32_t i = 0; i < table->rules.count; i++) {
        StcRule *rule = &table->rules.items[i];
        if (!rule->fresh) continue;
        rule->fresh = false;
        if (woken[rule->low] || woken[rule->high]) continue;
        bool low_is_rarer = table->types.items[rule->low].population < table->types.items[rule->high].population;
        uint32_t type = low_is_rarer ? rule->low : rule->high;
        woken[type] = true;
        relist(world, &table->types.items[type]);
    }
    return true;
}

bool stc_regroup(StcWorld *world) {
    StcKeyedList *scratch = &world->scratch.regrouping;
    return classify_types(world, scratch) && assign_groups(world, scratch) && list_crossings(world, scratch) &&
           wake_for_fresh_rules(world);
}
