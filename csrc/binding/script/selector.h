/* From what a script gives for a selector to the core's form of it. The manager is argument 1. */
#pragma once

#include "binding/object/manager.h"

/* How messages name the fields of a selector that is given in a certain place. */
typedef struct {
    const char *parts[STC_SELECTOR_PARTS], *except;
} StcSelectorWording;

#define STC_SELECTOR_WORDING(place)                                                                                    \
    { {"field 'types' of " place, "field 'tags' of " place, "field 'all_tags' of " place}, "field 'except' of " place }

/* A selector, pushed in its parts. A zeroed one matches any body. */
typedef struct {
    int first;  /* a stack index: of the types alone if there are no levels; or 0 */
    int levels; /* each is STC_SELECTOR_PARTS values */
    const char *what;
    const StcSelectorWording *wording;
} StcSelector;

/* May run scripts. `fields` are those that its table may have, up to a NULL; or NULL for a selector's own. */
StcSelector stc_read_selector(lua_State *L, int index, const char *what, const StcSelectorWording *wording,
                              const char *const *fields);

/* Whether the value is a table of fields, rather than a list. `{}` counts as one. */
static inline bool stc_has_selector_fields(lua_State *L, int index) {
    return lua_istable(L, index) && lua_rawlen(L, index) == 0;
}

/* stc_find_name or stc_require_name. */
typedef uint32_t StcNameFinder(lua_State *L, int manager, int name, bool is_tag);

/* Checks its lists, and puts it on the world's stack of ids. Runs no script. */
StcIdRange stc_spell_selector(lua_State *L, const StcSelector *selector, StcNameFinder *find_name);

bool stc_is_any(lua_State *L, int index);

/* Makes stc.ANY. */
void stc_open_selectors(lua_State *L);
