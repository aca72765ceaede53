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

/* Pushes the table for a list of results: the optional argument `out` at `index`, or a new one. Returns its index. It
 * may allocate, so it comes before the core is asked. */
int stc_push_out(lua_State *L, int index);

/* Drops the items of a list after the first `count`. Runs no script. */
void stc_cut_list(lua_State *L, int list, uint32_t count);

/* The records of a list of results. `push` pushes the fields of one, counted from 0, and allocates nothing. */
typedef struct {
    const char *const *names;
    int fields;
    void (*push)(lua_State *L, const void *items, uint32_t record);
} StcRecordKind;

/* Makes `list` hold `count` records, in the plain tables that it has or else in new ones. All are read before any
 * allocation can change `items`. */
void stc_fill_with_records(lua_State *L, int list, const StcRecordKind *kind, const void *items, uint32_t count);
