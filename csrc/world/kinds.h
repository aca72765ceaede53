/* Names, kinds, selectors and classes: see rules.h. */
#pragma once

#include "world/rules.h"

/* It lasts until the next sweep, and then as long as something uses it. A type comes with its plain kind. */
uint32_t stc_new_name(StcAllocator *allocator, StcRuleTable *table, bool is_tag);

/* Keeps a name for as long as the table lasts. */
static inline void stc_declare_name(StcRuleTable *table, uint32_t name) { table->names.items[name].declared = true; }

static inline uint32_t stc_plain_kind(const StcRuleTable *table, uint32_t type) {
    return table->names.items[type].plain_kind;
}

/* Its type, and then its tags in order. */
static inline StcIdSpan stc_names_of_kind(const StcRuleTable *table, uint32_t kind) {
    return stc_list_of(&table->kind_lists, kind);
}

uint32_t stc_require_kind(StcAllocator *allocator, StcRuleTable *table, StcIdSpan names);

/* A kind like another, but for its type, or for one tag. */
uint32_t stc_kind_with_type(StcAllocator *allocator, StcRuleTable *table, uint32_t kind, uint32_t type);
uint32_t stc_kind_with_tag(StcAllocator *allocator, StcRuleTable *table, uint32_t kind, uint32_t tag, bool on);

uint32_t stc_require_selector(StcAllocator *allocator, StcRuleTable *table, StcIdSpan selector);

/* Lists all selectors anew by the names that they mention, after some have gone. */
void stc_index_selectors(StcRuleTable *table);

uint32_t stc_class_of(StcAllocator *allocator, StcRuleTable *table, uint32_t kind);
