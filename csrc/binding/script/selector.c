#include "binding/script/selector.h"

#include "binding/object/names.h"
#include "binding/runtime/arguments.h"

enum { MOST_NAMES = 1000000, MOST_LEVELS = 32 };

static const char *const selector_fields[] = {"types", "tags", "all_tags", "except", NULL};

bool stc_is_any(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TUSERDATA) return false;
    const void *block = lua_touserdata(L, index);
    stc_push_shared(L, STC_SHARED_ANY);
    bool same = lua_touserdata(L, -1) == block;
    lua_pop(L, 1);
    return same;
}

static void check_selector(lua_State *L, int index, const char *what) {
    int type = lua_type(L, index);
    if (type == LUA_TSTRING || type == LUA_TNUMBER || type == LUA_TTABLE || stc_is_any(L, index)) return;
    stc_raise_expected(L, index, what, "a type, a list of types, stc.ANY or { types = ..., tags = ..., except = ... }");
}

static bool is_empty_table(lua_State *L, int first_part) {
    bool empty = true;
    for (int i = 0; i <= STC_SELECTOR_PARTS; i++) empty &= lua_isnil(L, first_part + i);
    return empty;
}

/* Replaces the selector on top of the stack with its parts, and then its `except`. Returns whether it was `{}`. */
static bool push_level(lua_State *L, const char *what, const char *const *fields) {
    int level = lua_gettop(L);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    if (!stc_has_selector_fields(L, level)) {
        lua_settop(L, level + STC_SELECTOR_PARTS);
        return false;
    }
    stc_check_fields(L, level, what, fields);
    for (int i = 0; selector_fields[i]; i++) (void)lua_getfield(L, level, selector_fields[i]);
    lua_remove(L, level);
    return is_empty_table(L, level);
}

StcSelector stc_read_selector(lua_State *L, int index, const char *what, const StcSelectorWording *wording,
                              const char *const *fields) {
    check_selector(L, index, what);
    if (!stc_has_selector_fields(L, index))
        return (StcSelector){stc_is_any(L, index) ? 0 : lua_absindex(L, index), 0, what, wording};
    lua_pushvalue(L, index);
    StcSelector selector = {lua_gettop(L), 1, what, wording};
    if (push_level(L, what, fields ? fields : selector_fields)) return (StcSelector){.what = what};
    for (; !lua_isnil(L, -1); selector.levels++) {
        if (selector.levels == MOST_LEVELS)
            stc_raise(L, "%s has 'except' within 'except' more than %d deep", what, MOST_LEVELS - 1);
        check_selector(L, -1, wording->except);
        /* As an empty list of types, `{}` excludes none. */
        if (push_level(L, wording->except, selector_fields)) break;
    }
    return selector;
}

static void spell_list(lua_State *L, int index, const char *what, bool of_tags, StcNameFinder *find_name) {
    StcWorld *world = &((StcManager *)lua_touserdata(L, 1))->world;
    bool is_absent = index == 0 || lua_isnil(L, index) || (!of_tags && stc_is_any(L, index)),
         is_list = !is_absent && lua_istable(L, index);
    uint32_t count = is_list ? stc_read_list(L, index, what, MOST_NAMES) : !is_absent,
             length = world->scratch.query_ids.count;
    if (!stc_world_make_room_for_ids(world, count + 1)) stc_raise_out_of_memory(L);
    stc_world_push_id(world, STC_NONE);
    for (uint32_t i = 1; i <= count; i++) {
        if (is_list) {
            (void)lua_rawgeti(L, index, i);
        } else {
            lua_pushvalue(L, index);
        }
        if (of_tags && lua_type(L, -1) != LUA_TSTRING) stc_raise_expected(L, -1, what, "a string or a list of strings");
        stc_check_type(L, -1, what);
        stc_world_push_id(world, stc_minu(find_name(L, 1, -1, of_tags), STC_UNKNOWN_NAME));
        lua_pop(L, 1);
    }
    if (!is_absent) stc_world_set_id(world, length, stc_world_sort_ids(world, length + 1).count);
}

StcIdRange stc_spell_selector(lua_State *L, const StcSelector *selector, StcNameFinder *find_name) {
    StcWorld *world = &((StcManager *)lua_touserdata(L, 1))->world;
    uint32_t first = world->scratch.query_ids.count;
    for (int part = 0; selector->first && selector->levels == 0 && part < STC_SELECTOR_PARTS; part++) {
        spell_list(L, part == STC_TYPES ? selector->first : 0, selector->what, false, find_name);
    }
    for (int i = 0; i < selector->levels * STC_SELECTOR_PARTS; i++) {
        int part = i % STC_SELECTOR_PARTS;
        spell_list(L, selector->first + i, selector->wording->parts[part], part != STC_TYPES, find_name);
    }
    StcIdRange words = {first, world->scratch.query_ids.count - first};
    /* One level that asks for nothing is stc.ANY. */
    const uint32_t *lengths = stc_span_of(world, words).items;
    if (words.count != STC_SELECTOR_PARTS || (lengths[STC_TYPES] & lengths[STC_ANY_TAGS]) != STC_NONE) return words;
    stc_world_pop_ids(world, first);
    return (StcIdRange){first, 0};
}

static int l_any_tostring(lua_State *L) {
    lua_pushliteral(L, "stc.ANY");
    return 1;
}

void stc_open_selectors(lua_State *L) {
    stc_new_userdata(L, 1, 0);
    lua_createtable(L, 0, 2);
    lua_pushliteral(L, "stc.Any");
    lua_setfield(L, -2, "__name");
    stc_register(L, (const luaL_Reg[]){{"__tostring", l_any_tostring}, {NULL, NULL}});
    lua_setmetatable(L, -2);
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_ANY);
}
