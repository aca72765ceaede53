#include "world/kinds.h"

uint32_t stc_require_kind(StcAllocator *allocator, StcRuleTable *table, StcIdSpan names) {
    uint32_t kind = stc_find_list(&table->kind_lists, names);
    if (kind != STC_NONE) return kind;
    if (!stc_array_make_room(allocator, &table->kinds, 1) || !stc_array_make_room(allocator, &table->new_kinds, 1))
        return STC_NONE;
    kind = stc_add_list(allocator, &table->kind_lists, names);
    if (kind == STC_NONE) return STC_NONE;
    table->kinds.count = table->kind_lists.lists.count;
    table->kinds.items[kind] = (StcKind){.first_slot = STC_NONE, .group = STC_NONE, .next_of_type = STC_NONE};
    stc_array_put(&table->new_kinds, kind);
    if (names.count == 1) return kind;
    StcKind *plain = &table->kinds.items[stc_plain_kind(table, names.items[0])];
    table->kinds.items[kind].next_of_type = plain->next_of_type;
    plain->next_of_type = kind;
    return kind;
}

uint32_t stc_new_name(StcAllocator *allocator, StcRuleTable *table, bool is_tag) {
    if (!stc_array_make_room(allocator, &table->names, 1)) return STC_NONE;
    uint32_t name = table->free_name != STC_NONE ? table->free_name : table->names.count;
    uint32_t kind = is_tag ? STC_NONE : stc_require_kind(allocator, table, (StcIdSpan){&name, 1});
    if (!is_tag && kind == STC_NONE) return STC_NONE;
    if (name == table->free_name) {
        table->free_name = table->names.items[name].first_mention;
    } else {
        table->names.count++;
    }
    table->names.items[name] = (StcName){kind, STC_NONE, .exists = true, .is_tag = is_tag};
    table->name_count++;
    return name;
}

/* Into `words`, with room for one more. */
static bool copy_names(StcAllocator *allocator, StcRuleTable *table, uint32_t kind) {
    StcIdSpan names = stc_names_of_kind(table, kind);
    if (!stc_array_reserve(allocator, &table->words, names.count + 1)) return false;
    for (table->words.count = 0; table->words.count < names.count; table->words.count++) {
        table->words.items[table->words.count] = names.items[table->words.count];
    }
    return true;
}

static StcIdSpan words_of(const StcRuleTable *table) { return (StcIdSpan){table->words.items, table->words.count}; }

uint32_t stc_kind_with_type(StcAllocator *allocator, StcRuleTable *table, uint32_t kind, uint32_t type) {
    if (!copy_names(allocator, table, kind)) return STC_NONE;
    table->words.items[0] = type;
    return stc_require_kind(allocator, table, words_of(table));
}

uint32_t stc_kind_with_tag(StcAllocator *allocator, StcRuleTable *table, uint32_t kind, uint32_t tag, bool on) {
    if (!copy_names(allocator, table, kind)) return STC_NONE;
    uint32_t *names = table->words.items, count = 1;
    for (uint32_t i = 1; i < table->words.count; i++) {
        if (names[i] != tag) names[count++] = names[i];
    }
    uint32_t place = count;
    for (; on && place > 1 && names[place - 1] > tag; place--) names[place] = names[place - 1];
    names[place] = tag;
    table->words.count = count + on;
    return stc_require_kind(allocator, table, words_of(table));
}

/* A body that matches the selector has one of these names. Its items are NULL if there is no telling. */
static StcIdSpan needed_names(StcIdSpan selector) {
    if (selector.count == 0) return (StcIdSpan){0};
    StcSelectorLevel level = stc_take_level(&selector);
    /* Tags first, since many selectors may each pick one body of a type by a tag of its own. */
    if (level.parts[STC_ANY_TAGS].items) return level.parts[STC_ANY_TAGS];
    StcIdSpan all = level.parts[STC_ALL_TAGS];
    return all.count > 0 ? (StcIdSpan){all.items + all.count - 1, 1} : level.parts[STC_TYPES];
}

static void mention(StcRuleTable *table, uint32_t *first, uint32_t selector) {
    stc_array_put(&table->mentions, (StcMention){selector, *first});
    *first = table->mentions.count - 1;
}

static void index_selector(StcRuleTable *table, uint32_t selector) {
    StcIdSpan names = needed_names(stc_list_of(&table->selectors, selector));
    if (!names.items) mention(table, &table->first_unnamed, selector);
    for (uint32_t i = 0; i < names.count; i++)
        mention(table, &table->names.items[names.items[i]].first_mention, selector);
    table->selectors_version++;
    table->needs_groups = true;
}

uint32_t stc_require_selector(StcAllocator *allocator, StcRuleTable *table, StcIdSpan selector) {
    uint32_t id = stc_find_list(&table->selectors, selector);
    if (id != STC_NONE) return id;
    if (!stc_array_make_room(allocator, &table->mentions, needed_names(selector).count + 1)) return STC_NONE;
    id = stc_add_list(allocator, &table->selectors, selector);
    if (id != STC_NONE) index_selector(table, id);
    return id;
}

void stc_index_selectors(StcRuleTable *table) {
    table->mentions.count = 0;
    table->first_unnamed = STC_NONE;
    for (uint32_t name = 0; name < table->names.count; name++) {
        if (table->names.items[name].exists) table->names.items[name].first_mention = STC_NONE;
    }
    for (uint32_t id = 0; id < table->selectors.lists.count; id++) {
        if (stc_list_exists(&table->selectors, id)) index_selector(table, id);
    }
    table->selectors_version++;
    table->needs_groups = true;
}

static bool list_matching(StcAllocator *allocator, StcRuleTable *table, uint32_t first, StcIdSpan names) {
    for (uint32_t at = first; at != STC_NONE; at = table->mentions.items[at].next) {
        uint32_t selector = table->mentions.items[at].selector;
        if (!stc_selector_matches(stc_list_of(&table->selectors, selector), names)) continue;
        if (!stc_array_push(allocator, &table->words, selector)) return false;
    }
    return true;
}

uint32_t stc_class_of(StcAllocator *allocator, StcRuleTable *table, uint32_t kind) {
    StcKind *record = &table->kinds.items[kind];
    if (record->classed == table->selectors_version) return record->class_id;
    StcIdSpan names = stc_names_of_kind(table, kind);
    table->words.count = 0;
    bool ok = list_matching(allocator, table, table->first_unnamed, names);
    for (uint32_t i = 0; ok && i < names.count; i++) {
        ok = list_matching(allocator, table, table->names.items[names.items[i]].first_mention, names);
    }
    if (!ok || !stc_array_make_room(allocator, &table->class_groups, 1)) return STC_NONE;
    table->words.count = stc_sort_ids(table->words.items, table->words.count);
    uint32_t id = stc_find_list(&table->classes, words_of(table));
    if (id == STC_NONE) {
        id = stc_add_list(allocator, &table->classes, words_of(table));
        if (id == STC_NONE) return STC_NONE;
        table->class_groups.count = table->classes.lists.count;
        table->class_groups.items[id] = STC_NONE;
    }
    record->classed = table->selectors_version;
    return record->class_id = id;
}
