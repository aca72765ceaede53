/* The types of a world, and which pairs of them have callbacks. The binding knows what each type id stands for. */
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "base/maths.h"

/* One key for two ids in either order. */
static inline uint64_t stc_unordered_key(uint32_t a, uint32_t b) {
    return stc_pair_key(stc_minu(a, b), stc_maxu(a, b));
}

typedef enum { STC_ENTER, STC_COLLISION, STC_EXIT, STC_EVENT_KINDS } StcEventKind;

typedef struct {
    uint32_t holds;      /* by bodies, rules and declarations; STC_NONE in a free record */
    uint32_t population; /* of bodies */
    uint32_t first_slot; /* heads the list of its bodies; in a free record, the next free one */
    uint32_t group;      /* in the broad phase; STC_NONE until it needs one */
    bool declared;
} StcBodyType;

/* It outlives its last callback until the next check starts, so that reloading rules leaves its pairs alone. */
typedef struct {
    uint32_t low, high; /* type ids; in a free record, STC_NONE and the next free one */
    uint8_t callbacks;  /* a bit for each StcEventKind */
    uint8_t high_first; /* likewise: that callback gets the body of type `high` first */
    bool fresh;         /* no check has seen it */
} StcRule;

typedef struct {
    STC_ARRAY(StcBodyType) types;
    STC_ARRAY(StcRule) rules;
    StcMap by_types;
    uint32_t free_type, free_rule, types_in_use;
    bool changed; /* since a check last started */
} StcRuleTable;

void stc_rules_init(StcRuleTable *table);
void stc_rules_free(StcAllocator *allocator, StcRuleTable *table);

/* A new type that nothing holds yet, or STC_NONE when out of memory. */
uint32_t stc_rules_new_type(StcAllocator *allocator, StcRuleTable *table);
void stc_rules_free_type(StcRuleTable *table, uint32_t type);

/* Keeps a type for as long as the table lasts. */
void stc_rules_declare_type(StcRuleTable *table, uint32_t type);

/* STC_NONE if there is none. */
uint32_t stc_rules_find(const StcRuleTable *table, uint32_t type_a, uint32_t type_b);

/* Finds the rule or makes one with no callbacks. STC_NONE when out of memory. */
uint32_t stc_rules_require(StcAllocator *allocator, StcRuleTable *table, uint32_t type_a, uint32_t type_b);

void stc_rules_set_callback(StcRuleTable *table, uint32_t rule, StcEventKind kind, uint32_t first_type);

/* `kinds` has a bit for each StcEventKind. */
void stc_rules_remove_callbacks(StcRuleTable *table, uint32_t rule, unsigned kinds);

/* Frees the rules without callbacks. No pair may refer to one. */
void stc_rules_drop_empty(StcRuleTable *table);

static inline bool stc_rule_exists(const StcRule *rule) { return rule->low != STC_NONE; }
