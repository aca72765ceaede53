/* A selector as a list of ids. It is a chain of levels, each the `except` of the one before; no level at all matches
 * any body. A level is three sorted lists of names, each after its length: types, tags, and tags that are all needed. A
 * length of STC_NONE stands for a list that was left out. */
#pragma once

#include "base/id_lists.h"

enum { STC_TYPES, STC_ANY_TAGS, STC_ALL_TAGS, STC_SELECTOR_PARTS };

/* In a filter, a name that the world has no id for. No body has it. */
#define STC_UNKNOWN_NAME (STC_NONE - 1)

/* The items of a list that was left out are NULL. */
typedef struct {
    StcIdSpan parts[STC_SELECTOR_PARTS];
} StcSelectorLevel;

/* Takes the first level off a selector that has one. */
static inline StcSelectorLevel stc_take_level(StcIdSpan *selector) {
    StcSelectorLevel level;
    for (int part = 0; part < STC_SELECTOR_PARTS; part++) {
        uint32_t length = *selector->items;
        level.parts[part] = length == STC_NONE ? (StcIdSpan){0} : (StcIdSpan){selector->items + 1, length};
        *selector =
            (StcIdSpan){selector->items + 1 + level.parts[part].count, selector->count - 1 - level.parts[part].count};
    }
    return level;
}

/* `kind` is a type, and then tags in order. */
bool stc_selector_matches(StcIdSpan selector, StcIdSpan kind);
