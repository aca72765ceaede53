/* Making and copying Lua tables. */
#pragma once

#include "binding/runtime/runtime.h"

/* A table with no metatable: data, rather than an object with an identity. */
bool stc_is_plain_table(lua_State *L, int index);

/* Pushes a copy of a table, without its metatable. With `deep`, the plain tables and the vector objects within are
 * copied too, each once. */
void stc_push_copy(lua_State *L, int index, bool deep);

/* `flat` holds the values of `count` records one after another. Pushes a list of tables, in which `names` name the
 * fields; without, each is an array. This lets results be read from the core before any allocation can change it. */
void stc_push_records(lua_State *L, int flat, uint32_t count, const char *const *names, int fields);

/* Pops the fields of a record, counted from 0, into `flat`. Runs no script. */
void stc_append_record(lua_State *L, int flat, uint32_t record, int fields);
