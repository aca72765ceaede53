#include "world/rules.h"
#include "base/compiler.h"

void stc_rules_init(StcRuleTable *table) {
    *table = (StcRuleTable){.free_name = STC_NONE,
                            .first_unnamed = STC_NONE,
                            .free_rule = STC_NONE,
                            .free_callback = STC_NONE,
                            .selectors_version = 1,
                            .callbacks_version = 1};
}

void stc_rules_free(StcAllocator *allocator, StcRuleTable *table) {
    StcIdLists *sets[] = {&table->kind_lists, &table->selectors, &table->classes, &table->pairing_lists};
    for (size_t i = 0; i < STC_COUNT_OF(sets); i++) stc_free_lists(allocator, sets[i]);
    StcIds *lists[] = {&table->class_groups, &table->new_kinds, &table->words, &table->marks};
    for (size_t i = 0; i < STC_COUNT_OF(lists); i++) stc_array_free(allocator, lists[i]);
    stc_array_free(allocator, &table->names);
    stc_array_free(allocator, &table->kinds);
    stc_array_free(allocator, &table->pairings);
    stc_array_free(allocator, &table->mentions);
    stc_array_free(allocator, &table->rules);
    stc_array_free(allocator, &table->callbacks);
    stc_array_free(allocator, &table->matches);
    stc_array_free(allocator, &table->agenda);
    stc_map_free(allocator, &table->by_selectors);
    stc_rules_init(table);
}

bool stc_rules_make_room(StcAllocator *allocator, StcRuleTable *table, uint32_t callbacks) {
    return stc_map_make_room(allocator, &table->by_selectors, 1) && stc_array_make_room(allocator, &table->rules, 1) &&
           stc_array_make_room(allocator, &table->callbacks, callbacks);
}

static uint32_t require_rule(StcRuleTable *table, uint32_t a, uint32_t b) {
    uint32_t rule = stc_rules_find(table, a, b);
    if (rule != STC_NONE) return rule;
    rule = table->free_rule != STC_NONE ? table->free_rule : table->rules.count++;
    if (rule == table->free_rule) table->free_rule = table->rules.items[rule].high;
    table->rules.items[rule] =
        (StcRule){stc_minu(a, b), stc_maxu(a, b), STC_NONE, {STC_NONE, STC_NONE, STC_NONE}, true};
    stc_map_put(&table->by_selectors, stc_unordered_key(a, b), rule);
    table->changed = true;
    return rule;
}

static void free_rule(StcRuleTable *table, uint32_t rule) {
    StcRule *record = &table->rules.items[rule];
    stc_map_remove(&table->by_selectors, stc_unordered_key(record->low, record->high));
    *record = (StcRule){.low = STC_NONE, .high = table->free_rule};
    table->free_rule = rule;
}

static uint32_t add_callback(StcRuleTable *table, StcCallback callback) {
    StcCallback *callbacks = table->callbacks.items;
    uint32_t id = table->free_callback != STC_NONE ? table->free_callback : table->callbacks.count++;
    if (id == table->free_callback) table->free_callback = callbacks[id].next;
    StcRule *rule = &table->rules.items[callback.rule];
    callback.previous = STC_NONE;
    callback.next = rule->first_callback;
    if (callback.next != STC_NONE) callbacks[callback.next].previous = id;
    callbacks[rule->first_callback = id] = callback;
    table->callbacks_version++;
    return id;
}

uint32_t stc_rules_set_callback(StcRuleTable *table, uint32_t selector_a, uint32_t selector_b, StcEventKind kind) {
    uint32_t rule = require_rule(table, selector_a, selector_b), *own = &table->rules.items[rule].own[kind];
    if (*own == STC_NONE) {
        *own = add_callback(table, (StcCallback){.rule = rule, .serial = ++table->next_serial, .kind = (uint8_t)kind});
    }
    table->callbacks.items[*own].high_first = selector_a > selector_b;
    return *own;
}

uint32_t stc_rules_add_listening(StcRuleTable *table, uint32_t selector_a, uint32_t selector_b, StcEventKind kind) {
    table->next_serial += kind == STC_PRESENCE;
    return add_callback(table, (StcCallback){.rule = require_rule(table, selector_a, selector_b),
                                             .serial = table->next_serial,
                                             .kind = (uint8_t)kind,
                                             .high_first = selector_a > selector_b,
                                             .of_listener = true});
}

void stc_rules_remove_callback(StcRuleTable *table, uint32_t callback) {
    StcCallback *callbacks = table->callbacks.items, record = callbacks[callback];
    StcRule *rule = &table->rules.items[record.rule];
    *(record.previous == STC_NONE ? &rule->first_callback : &callbacks[record.previous].next) = record.next;
    if (record.next != STC_NONE) callbacks[record.next].previous = record.previous;
    if (!record.of_listener && rule->own[record.kind] == callback) rule->own[record.kind] = STC_NONE;
    callbacks[callback] = (StcCallback){.rule = STC_NONE, .next = table->free_callback};
    table->free_callback = callback;
    table->callbacks_version++;
    if (rule->first_callback != STC_NONE) return;
    table->changed = true;
    if (rule->fresh) free_rule(table, record.rule);
}

void stc_rules_shelve(StcRuleTable *table) {
    for (uint32_t id = 0; id < table->callbacks.count; id++) {
        StcCallback *callback = &table->callbacks.items[id];
        if (callback->rule == STC_NONE) continue;
        callback->shelf++;
        if (!callback->of_listener) table->rules.items[callback->rule].own[callback->kind] = STC_NONE;
    }
    table->callbacks_version++;
}

void stc_rules_unshelve(StcRuleTable *table) {
    for (uint32_t id = 0; id < table->callbacks.count; id++) {
        StcCallback *callback = &table->callbacks.items[id];
        if (callback->rule == STC_NONE || callback->shelf == 0 || --callback->shelf > 0) continue;
        if (!callback->of_listener) table->rules.items[callback->rule].own[callback->kind] = id;
    }
    table->callbacks_version++;
}

void stc_rules_drop_empty(StcRuleTable *table) {
    for (uint32_t rule = 0; rule < table->rules.count; rule++) {
        const StcRule *record = &table->rules.items[rule];
        if (stc_rule_exists(record) && record->first_callback == STC_NONE) free_rule(table, rule);
    }
}
