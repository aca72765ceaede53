#include "binding/runtime/tables.h"

#include "binding/runtime/arguments.h"

bool stc_is_plain_table(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TTABLE) return false;
    if (!lua_getmetatable(L, index)) return true;
    lua_pop(L, 1);
    return false;
}

/* A table with a metatable and only numbers in it, as few as a vector library's objects have. */
static bool is_vector_object(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TTABLE || stc_is_plain_table(L, index)) return false;
    index = lua_absindex(L, index);
    int count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -1) == LUA_TNUMBER && ++count <= 4) continue;
        lua_pop(L, 2);
        return false;
    }
    return count >= 2;
}

/* Replaces the table on top with its copy, which starts empty if it is new. `work` maps each table met to its copy, and
 * lists those still to be filled. */
static void replace_with_copy(lua_State *L, int work, lua_Integer *waiting) {
    lua_pushvalue(L, -1);
    if (lua_rawget(L, work) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        if (is_vector_object(L, -2) && lua_getmetatable(L, -2)) lua_setmetatable(L, -2);
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, work);
        lua_pushvalue(L, -2);
        ++*waiting;
        lua_rawseti(L, work, *waiting);
    }
    lua_remove(L, -2);
}

/* Fills the table on top from the one below it. `work` is 0 for a shallow copy. */
static void copy_fields(lua_State *L, int work, lua_Integer *waiting) {
    int to = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, to - 1);) {
        if (work && (stc_is_plain_table(L, -1) || is_vector_object(L, -1))) replace_with_copy(L, work, waiting);
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, to);
    }
}

void stc_push_copy(lua_State *L, int index, bool deep) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushvalue(L, index);
    lua_newtable(L);
    if (deep) {
        int work = lua_gettop(L);
        lua_Integer waiting = 0;
        lua_pushvalue(L, -2);
        replace_with_copy(L, work, &waiting);
        while (waiting > 0) {
            (void)lua_rawgeti(L, work, waiting);
            waiting--;
            lua_pushvalue(L, -1);
            (void)lua_rawget(L, work);
            copy_fields(L, work, &waiting);
            lua_pop(L, 2);
        }
        lua_remove(L, work);
    } else {
        copy_fields(L, 0, NULL);
    }
    lua_remove(L, -2);
}

void stc_push_records(lua_State *L, int flat, uint32_t count, const char *const *names, int fields) {
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_createtable(L, names ? 0 : fields, names ? fields : 0);
        for (int k = 0; k < fields; k++) {
            (void)lua_rawgeti(L, flat, (lua_Integer)i * fields + k + 1);
            if (names) {
                lua_setfield(L, -2, names[k]);
            } else {
                lua_rawseti(L, -2, k + 1);
            }
        }
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void stc_append_record(lua_State *L, int flat, uint32_t record, int fields) {
    int first = lua_gettop(L) - fields + 1;
    for (int k = 0; k < fields; k++) {
        lua_pushvalue(L, first + k);
        lua_rawseti(L, flat, (lua_Integer)record * fields + k + 1);
    }
    lua_settop(L, first - 1);
}

int stc_push_out(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TTABLE) {
        lua_pushvalue(L, index);
    } else if (type == LUA_TNONE || type == LUA_TNIL) {
        lua_newtable(L);
    } else {
        stc_raise_expected(L, index, "argument 'out'", "a table to fill");
    }
    return lua_gettop(L);
}

static void clear_item(lua_State *L, int list, lua_Integer n) {
    lua_pushnil(L);
    lua_rawseti(L, list, n);
}

/* Item by item, since a table with holes may claim any length. */
void stc_cut_list(lua_State *L, int list, uint32_t count) {
    for (size_t length; (length = (size_t)lua_rawlen(L, list)) > count;) clear_item(L, list, (lua_Integer)length);
}

/* Pops the fields of a record into the table under them, and that too. */
static void pop_into_record(lua_State *L, const StcRecordKind *kind) {
    for (int k = kind->fields; k > 0; k--) lua_setfield(L, -1 - k, kind->names[k - 1]);
    lua_pop(L, 1);
}

/* The fields of a record that has no table yet wait past the end of the list, and its item is false meanwhile. */
void stc_fill_with_records(lua_State *L, int list, const StcRecordKind *kind, const void *items, uint32_t count) {
    luaL_checkstack(L, kind->fields + LUA_MINSTACK / 2, NULL);
    lua_Integer end = count;
    for (uint32_t i = 0; i < count; i++) {
        (void)lua_rawgeti(L, list, (lua_Integer)i + 1);
        bool has_table = stc_is_plain_table(L, -1);
        kind->push(L, items, i);
        if (has_table) {
            pop_into_record(L, kind);
            continue;
        }
        for (int k = kind->fields; k > 0; k--) lua_rawseti(L, list, end + k);
        end += kind->fields;
        lua_pop(L, 1);
        lua_pushboolean(L, false);
        lua_rawseti(L, list, (lua_Integer)i + 1);
    }
    for (lua_Integer n = count; n > 0 && end > count; n--) {
        bool waits = lua_rawgeti(L, list, n) == LUA_TBOOLEAN;
        lua_pop(L, 1);
        if (!waits) continue;
        lua_createtable(L, 0, kind->fields);
        lua_pushvalue(L, -1);
        lua_rawseti(L, list, n);
        end -= kind->fields;
        for (int k = 1; k <= kind->fields; k++) {
            (void)lua_rawgeti(L, list, end + k);
            clear_item(L, list, end + k);
        }
        pop_into_record(L, kind);
    }
    stc_cut_list(L, list, count);
}
