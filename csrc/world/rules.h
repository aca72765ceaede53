/* A world's rules, and the words that they are written in. Each step is worked out when first needed, and kept:
 *
 *     name       a type or a tag. The binding knows what each stands for
 *     kind       a type and a set of tags, as a body has
 *     selector   see selector.h
 *     class      the selectors that a kind matches. Kinds of one class share a group of the broad phase
 *     rule       two selectors, and the callbacks that were set for them
 *     pairing    the kinds of a pair's two bodies, and the callbacks that they get
 *
 * So nothing grows with the square of the types. What nothing uses any more is swept up now and then. A function that
 * makes something returns STC_NONE or false when out of memory. */
#pragma once

#include "base/maths.h"
#include "world/selector.h"

/* One key for two ids in either order. */
static inline uint64_t stc_unordered_key(uint32_t a, uint32_t b) {
    return stc_pair_key(stc_minu(a, b), stc_maxu(a, b));
}

/* STC_PRESENCE is no event: a listener has such a callback so that its rule counts even without any other. */
typedef enum { STC_ENTER, STC_COLLISION, STC_EXIT, STC_EVENT_KINDS, STC_PRESENCE = STC_EVENT_KINDS } StcEventKind;

typedef struct {
    uint32_t plain_kind;    /* of a type: the one with no tags, which heads the list of its kinds. Else STC_NONE */
    uint32_t first_mention; /* in a free record, the next free one */
    bool exists, is_tag, declared, marked;
} StcName;

/* A selector that a body may match if it has a certain name. */
typedef struct {
    uint32_t selector, next;
} StcMention;

typedef struct {
    uint32_t population, first_slot; /* of its bodies */
    uint32_t group;                  /* in the broad phase; STC_NONE until it needs one */
    uint32_t next_of_type;
    uint32_t class_id;
    uint64_t classed; /* the version of the selectors that `class_id` is for */
} StcKind;

/* It outlives its last callback until the next check starts, so that reloading rules costs that check nothing. */
typedef struct {
    uint32_t low, high; /* selectors; in a free record, STC_NONE and the next free one */
    uint32_t first_callback;
    uint32_t own[STC_EVENT_KINDS]; /* the callbacks that are no listener's; or STC_NONE */
    bool fresh;                    /* no check has seen it */
} StcRule;

typedef struct {
    uint32_t rule;           /* STC_NONE in a free record */
    uint32_t previous, next; /* of its rule; `next` also links free records */
    uint32_t shelf;          /* how many calls of set_rules have put it aside */
    uint64_t serial;         /* rises with each one set, and is the same for those of one listener */
    uint8_t kind;
    bool high_first; /* it gets first the body that matches its rule's `high` */
    bool of_listener;
} StcCallback;

typedef struct {
    uint64_t serial;
    uint32_t callback;
    bool low_is_older, high_is_older; /* the ways in which its rule's selectors match the pair */
} StcMatch;

/* A pairing is a list of two kinds, the older body's first. Between the exits and the enters that a change of tags
 * brings, it has several such twos, and only what matches them all counts. */
typedef struct {
    uint64_t resolved;                    /* the version of the callbacks that the rest is for */
    uint32_t starts[STC_EVENT_KINDS + 2]; /* in `matches`: those of each kind of callback, in the order set */
} StcPairing;

typedef struct {
    STC_ARRAY(StcName) names;
    uint32_t free_name, name_count;

    StcIdLists kind_lists, selectors, classes, pairing_lists;
    STC_ARRAY(StcKind) kinds;
    STC_ARRAY(StcPairing) pairings;
    StcIds class_groups; /* STC_NONE for a class that has none yet */
    StcIds new_kinds;    /* since a check last started */

    STC_ARRAY(StcMention) mentions;
    uint32_t first_unnamed; /* mention of the selectors that need no name to match */

    STC_ARRAY(StcRule) rules;
    STC_ARRAY(StcCallback) callbacks;
    StcMap by_selectors;
    uint32_t free_rule, free_callback;
    uint64_t next_serial;

    STC_ARRAY(StcMatch) matches;
    uint64_t selectors_version, callbacks_version, matches_version;
    uint64_t pairs_version; /* of the callbacks, when all pairs were last resolved */
    bool changed;           /* a rule has come or lost its last callback since a check last started */
    bool needs_groups;      /* the groups are to be worked out anew */
    uint64_t reviews;       /* how many checks have found it changed */
    size_t sweep_weight;

    StcIds words, marks;        /* scratch */
    STC_ARRAY(StcMatch) agenda; /* what the running event has yet to call; it has room for any resolved pairing */
} StcRuleTable;

void stc_rules_init(StcRuleTable *table);
void stc_rules_free(StcAllocator *allocator, StcRuleTable *table);

static inline bool stc_rule_exists(const StcRule *rule) { return rule->low != STC_NONE; }

/* STC_NONE if there is none, also for a selector that is STC_NONE. */
static inline uint32_t stc_rules_find(const StcRuleTable *table, uint32_t selector_a, uint32_t selector_b) {
    return stc_map_get(&table->by_selectors, stc_unordered_key(selector_a, selector_b));
}

/* Makes sure that a rule and `callbacks` callbacks can be added, whose ids stay below the count of records plus that.
 */
bool stc_rules_make_room(StcAllocator *allocator, StcRuleTable *table, uint32_t callbacks);

/* These need that room, and return the callback's id. The first keeps the id and the place of one that it replaces. The
 * callbacks of a listener begin with its STC_PRESENCE. */
uint32_t stc_rules_set_callback(StcRuleTable *table, uint32_t selector_a, uint32_t selector_b, StcEventKind kind);
uint32_t stc_rules_add_listening(StcRuleTable *table, uint32_t selector_a, uint32_t selector_b, StcEventKind kind);

void stc_rules_remove_callback(StcRuleTable *table, uint32_t callback);

/* Whether that id is still the callback that was set with that serial, and is not on a shelf. */
static inline bool stc_callback_stands(const StcRuleTable *table, uint32_t callback, uint64_t serial) {
    if (callback >= table->callbacks.count) return false;
    const StcCallback *record = &table->callbacks.items[callback];
    return record->rule != STC_NONE && record->serial == serial && record->shelf == 0;
}

/* Puts all callbacks one shelf higher, or lower. Only those on no shelf count. */
void stc_rules_shelve(StcRuleTable *table);
void stc_rules_unshelve(StcRuleTable *table);

/* Frees the rules without callbacks. */
void stc_rules_drop_empty(StcRuleTable *table);
