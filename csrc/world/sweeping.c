#include "world/sweeping.h"

#include "world/history.h"
#include "world/kinds.h"
#include "world/validate.h"

static void clear_marks(StcRuleTable *table, uint32_t count) {
    for (table->marks.count = 0; table->marks.count < count;) stc_array_put(&table->marks, false);
}

/* Returns whether any went. */
static bool drop_unmarked(StcAllocator *allocator, const StcRuleTable *table, StcIdLists *set) {
    size_t weight = set->weight;
    for (uint32_t id = 0; id < set->lists.count; id++) {
        if (stc_list_exists(set, id) && !table->marks.items[id]) stc_remove_list(allocator, set, id);
    }
    return set->weight < weight;
}

static const StcState *newest_state(const StcWorld *world) { return world->history ? world->history->newest : NULL; }

static void mark_pairings(StcRuleTable *table, const StcPairs *pairs) {
    for (uint32_t i = 0; i < pairs->count; i++) {
        if (pairs->items[i].flags & (STC_PAIR_ENTERED | STC_PAIR_TOUCHING))
            table->marks.items[pairs->items[i].pairing] = true;
    }
}

static void sweep_pairings(StcWorld *world) {
    StcRuleTable *table = &world->rules;
    clear_marks(table, table->pairings.count);
    mark_pairings(table, &world->lasting.pairs);
    for (const StcState *state = newest_state(world); state; state = state->older)
        mark_pairings(table, &state->lasting.pairs);
    for (uint32_t i = 0; i < world->scratch.retags.count; i++) {
        table->marks.items[world->scratch.retags.items[i].common] = true;
        table->marks.items[world->scratch.retags.items[i].later] = true;
    }
    drop_unmarked(&world->allocator, table, &table->pairing_lists);
    table->callbacks_version++; /* which drops their matches */
}

static void mark_names(StcRuleTable *table, StcIdSpan names) {
    for (uint32_t i = 0; i < names.count; i++) table->names.items[names.items[i]].marked = true;
}

static void sweep_selectors(StcWorld *world) {
    StcRuleTable *table = &world->rules;
    clear_marks(table, table->selectors.lists.count);
    for (uint32_t i = 0; i < table->rules.count; i++) {
        const StcRule *rule = &table->rules.items[i];
        if (stc_rule_exists(rule)) table->marks.items[rule->low] = table->marks.items[rule->high] = true;
    }
    if (drop_unmarked(&world->allocator, table, &table->selectors)) stc_index_selectors(table);
    for (uint32_t id = 0; id < table->selectors.lists.count; id++) {
        if (!stc_list_exists(&table->selectors, id)) continue;
        for (StcIdSpan rest = stc_list_of(&table->selectors, id); rest.count > 0;) {
            StcSelectorLevel level = stc_take_level(&rest);
            for (int part = 0; part < STC_SELECTOR_PARTS; part++) mark_names(table, level.parts[part]);
        }
    }
}

static void mark_record(StcRuleTable *table, const StcSlotRecord *record) {
    if (record->kind != STC_NONE) table->marks.items[record->kind] = true;
}

/* Returns how many records and pairs the saved states have. */
static size_t mark_saved_kinds(StcWorld *world) {
    size_t count = world->history ? world->history->base.count : 0;
    for (uint32_t i = 0; i < count; i++) mark_record(&world->rules, &world->history->base.items[i].record);
    for (const StcState *state = newest_state(world); state; state = state->older) {
        for (uint32_t i = 0; i < state->records.count; i++) mark_record(&world->rules, &state->records.items[i]);
        count += (size_t)state->records.count + state->lasting.pairs.count;
    }
    return count;
}

static void mark_kinds(StcRuleTable *table) {
    for (uint32_t id = 0; id < table->pairings.count; id++) {
        if (!stc_list_exists(&table->pairing_lists, id)) continue;
        StcIdSpan kinds = stc_list_of(&table->pairing_lists, id);
        for (uint32_t i = 0; i < kinds.count; i++) table->marks.items[kinds.items[i]] = true;
    }
    for (uint32_t kind = 0; kind < table->kinds.count; kind++) {
        if (!stc_list_exists(&table->kind_lists, kind)) continue;
        table->marks.items[kind] |= table->kinds.items[kind].population > 0;
        if (table->marks.items[kind]) mark_names(table, stc_names_of_kind(table, kind));
    }
}

static void unlink_unmarked_kinds(StcRuleTable *table, uint32_t plain) {
    table->marks.items[plain] = true;
    for (uint32_t *link = &table->kinds.items[plain].next_of_type; *link != STC_NONE;) {
        if (table->marks.items[*link]) {
            link = &table->kinds.items[*link].next_of_type;
        } else {
            *link = table->kinds.items[*link].next_of_type;
        }
    }
}

static void sweep_names(StcRuleTable *table, void (*forget)(void *, uint32_t), void *context) {
    for (uint32_t id = 0; id < table->names.count; id++) {
        StcName *name = &table->names.items[id];
        if (name->exists && !name->marked && !name->declared) {
            forget(context, id);
            *name = (StcName){.plain_kind = STC_NONE, .first_mention = table->free_name};
            table->free_name = id;
            table->name_count--;
        }
        if (name->plain_kind != STC_NONE) unlink_unmarked_kinds(table, name->plain_kind);
        name->marked = false;
    }
}

static void sweep_kinds(StcWorld *world) {
    StcRuleTable *table = &world->rules;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < table->new_kinds.count; i++) {
        if (table->marks.items[table->new_kinds.items[i]]) table->new_kinds.items[kept++] = table->new_kinds.items[i];
    }
    table->new_kinds.count = kept;
    drop_unmarked(&world->allocator, table, &table->kind_lists);
}

static void sweep_classes(StcWorld *world) {
    StcRuleTable *table = &world->rules;
    clear_marks(table, table->class_groups.count);
    for (uint32_t id = 0; id < table->kinds.count; id++) {
        const StcKind *kind = &table->kinds.items[id];
        if (stc_list_exists(&table->kind_lists, id) && kind->classed == table->selectors_version)
            table->marks.items[kind->class_id] = true;
    }
    drop_unmarked(&world->allocator, table, &table->classes);
}

void stc_sweep_rules(StcWorld *world, void (*forget)(void *context, uint32_t name), void *context) {
    StcRuleTable *table = &world->rules;
    size_t records =
        (size_t)table->pairings.count + table->selectors.lists.count + table->kinds.count + table->class_groups.count;
    if (!stc_array_reserve(&world->allocator, &table->marks, records)) return;
    sweep_pairings(world);
    sweep_selectors(world);
    clear_marks(table, table->kinds.count);
    size_t saved = mark_saved_kinds(world);
    mark_kinds(table);
    sweep_names(table, forget, context);
    sweep_kinds(world);
    sweep_classes(world);
    size_t looked_at = records + saved + table->names.count + table->rules.count + world->lasting.pairs.count;
    table->sweep_weight = 2 * stc_rules_weight(table) + looked_at / 4 + 256;
    stc_validate(world);
}
