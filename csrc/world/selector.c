#include "world/selector.h"

/* Counts no further than `enough`, and goes through the shorter list. */
static uint32_t count_shared(StcIdSpan a, StcIdSpan b, uint32_t enough) {
    if (a.count > b.count) STC_SWAP(StcIdSpan, a, b);
    uint32_t shared = 0;
    for (uint32_t i = 0; i < a.count && shared < enough; i++) shared += stc_span_has(b, a.items[i]);
    return shared;
}

static bool level_matches(const StcSelectorLevel *level, StcIdSpan kind) {
    StcIdSpan types = level->parts[STC_TYPES], any = level->parts[STC_ANY_TAGS], all = level->parts[STC_ALL_TAGS];
    StcIdSpan tags = {kind.items + 1, kind.count - 1};
    return (!types.items || stc_span_has(types, kind.items[0])) && (!any.items || count_shared(any, tags, 1) > 0) &&
           count_shared(all, tags, all.count) == all.count;
}

bool stc_selector_matches(StcIdSpan selector, StcIdSpan kind) {
    if (selector.count == 0) return true;
    /* Each level that matches overturns the answer so far. */
    bool matches = false;
    while (selector.count > 0) {
        StcSelectorLevel level = stc_take_level(&selector);
        if (!level_matches(&level, kind)) break;
        matches = !matches;
    }
    return matches;
}
