/* What rules and listeners share. The manager is argument 1. */
#pragma once

#include "binding/script/selector.h"

/* Pushes its table of callbacks, in which stc_callback_index finds each. */
void stc_push_callbacks(lua_State *L, const StcManager *manager);

static inline lua_Integer stc_callback_index(uint32_t callback) { return (lua_Integer)callback + 1; }

typedef struct {
    StcSelector given[2];
    uint32_t ids[2];
} StcRuleSides;

/* From arguments 2 and 3. May run scripts. */
StcRuleSides stc_read_sides(lua_State *L);

/* Finds the sides' ids, makes room for that many callbacks, and pushes the table. It runs no script, and after it
 * nothing can fail. */
void stc_prepare_callbacks(lua_State *L, StcRuleSides *sides, uint32_t count);

/* The table is on top of the stack. */
void stc_remove_callback(lua_State *L, StcRuleTable *table, uint32_t callback);

/* In listeners.c. */
int stc_l_listen(lua_State *L);
void stc_open_listeners(lua_State *L);
