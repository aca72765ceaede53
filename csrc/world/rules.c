#include "world/rules.h"

#include "base/maths.h"

void stc_rules_init(StcRuleTable *table) { *table = (StcRuleTable){.free_type = STC_NONE, .free_rule = STC_NONE}; }

void stc_rules_free(StcAllocator *allocator, StcRuleTable *table) {
    stc_array_free(allocator, &table->types);
    stc_array_free(allocator, &table->rules);
    stc_map_free(allocator, &table->by_types);
    stc_rules_init(table);
}

uint32_t stc_rules_new_type(StcAllocator *allocator, StcRuleTable *table) {
    uint32_t type = table->free_type;
    if (type != STC_NONE) {
        table->free_type = table->types.items[type].first_slot;
    } else if (stc_array_make_room(allocator, &table->types, 1)) {
        type = table->types.count++;
    } else {
        return STC_NONE;
    }
    table->types.items[type] = (StcBodyType){.first_slot = STC_NONE, .group = STC_NONE};
    table->types_in_use++;
    return type;
}

void stc_rules_free_type(StcRuleTable *table, uint32_t type) {
    table->types.items[type] = (StcBodyType){.holds = STC_NONE, .first_slot = table->free_type, .group = STC_NONE};
    table->free_type = type;
    table->types_in_use--;
}

void stc_rules_declare_type(StcRuleTable *table, uint32_t type) {
    StcBodyType *record = &table->types.items[type];
    record->holds += !record->declared;
    record->declared = true;
}

uint32_t stc_rules_find(const StcRuleTable *table, uint32_t type_a, uint32_t type_b) {
    return stc_map_get(&table->by_types, stc_unordered_key(type_a, type_b));
}

uint32_t stc_rules_require(StcAllocator *allocator, StcRuleTable *table, uint32_t type_a, uint32_t type_b) {
    uint32_t rule = stc_rules_find(table, type_a, type_b);
    if (rule != STC_NONE) return rule;
    if (!stc_map_make_room(allocator, &table->by_types, 1)) return STC_NONE;
    if (table->free_rule != STC_NONE) {
        rule = table->free_rule;
        table->free_rule = table->rules.items[rule].high;
    } else if (stc_array_make_room(allocator, &table->rules, 1)) {
        rule = table->rules.count++;
    } else {
        return STC_NONE;
    }
    table->rules.items[rule] = (StcRule){stc_minu(type_a, type_b), stc_maxu(type_a, type_b), .fresh = true};
    stc_map_put(&table->by_types, stc_unordered_key(type_a, type_b), rule);
    table->types.items[type_a].holds++;
    table->types.items[type_b].holds++;
    table->changed = true;
    return rule;
}

void stc_rules_set_callback(StcRuleTable *table, uint32_t rule, StcEventKind kind, uint32_t first_type) {
    StcRule *record = &table->rules.items[rule];
    unsigned bit = 1u << kind;
    record->callbacks = (uint8_t)(record->callbacks | bit);
    record->high_first = (uint8_t)((record->high_first & ~bit) | (first_type != record->low ? bit : 0));
}

static void free_rule(StcRuleTable *table, uint32_t rule) {
    StcRule *record = &table->rules.items[rule];
    stc_map_remove(&table->by_types, stc_unordered_key(record->low, record->high));
    table->types.items[record->low].holds--;
    table->types.items[record->high].holds--;
    *record = (StcRule){.low = STC_NONE, .high = table->free_rule};
    table->free_rule = rule;
}

void stc_rules_remove_callbacks(StcRuleTable *table, uint32_t rule, unsigned kinds) {
    StcRule *record = &table->rules.items[rule];
    record->callbacks = (uint8_t)(record->callbacks & ~kinds);
    if (record->callbacks) return;
    table->changed = true;
    if (record->fresh) free_rule(table, rule);
}

void stc_rules_drop_empty(StcRuleTable *table) {
    for (uint32_t rule = 0; rule < table->rules.count; rule++) {
        if (stc_rule_exists(&table->rules.items[rule]) && !table->rules.items[rule].callbacks) free_rule(table, rule);
    }
}
