/* From a script's filter to a query. */
#include "binding/object/body_object.h"
#include "binding/object/body_types.h"
#include "binding/runtime/arguments.h"
#include "binding/script/call.h"
#include "world/refresh.h"

enum { MOST_TYPES = 1000000 };

static int push_optional(lua_State *L, int table, const char *name) {
    return stc_push_field(L, table, name) ? lua_gettop(L) : 0;
}

StcFilter stc_read_filter(lua_State *L, int index, const char *what) {
    static const char *const fields[] = {"types", "ignore", NULL};
    int kind = lua_type(L, index);
    if (kind == LUA_TNONE || kind == LUA_TNIL) return (StcFilter){.what = what};
    index = lua_absindex(L, index);
    if (kind == LUA_TFUNCTION) return (StcFilter){.function = index, .what = what};
    if (kind == LUA_TSTRING || kind == LUA_TNUMBER) return (StcFilter){.types = index, .what = what};
    if (kind != LUA_TTABLE) {
        stc_raise_expected(L, index, what, "a type, a list of types, { types = ..., ignore = ... } or a function");
    }
    if (lua_rawlen(L, index) > 0) return (StcFilter){.types = index, .what = what};
    stc_check_fields(L, index, what, fields);
    StcFilter filter = {.types = push_optional(L, index, "types"), .what = "field 'types' of the filter"};
    filter.ignore = push_optional(L, index, "ignore");
    return filter;
}

/* What a value stands for in the core, or STC_NONE. */
typedef uint32_t Resolve(lua_State *L, const StcWorld *world, const char *what);

static uint32_t resolve_type(lua_State *L, const StcWorld *world, const char *what) {
    (void)world;
    stc_check_type(L, -1, what);
    return stc_find_type(L, 1, -1);
}

static uint32_t resolve_body(lua_State *L, const StcWorld *world, const char *what) {
    const StcBody *body = stc_to_body(L, -1);
    if (!body) stc_raise_expected(L, -1, what, "a body or a list of bodies");
    return body->world == world ? body->slot : STC_NONE;
}

/* Reads one value or a list of them onto query_ids. */
static StcIdRange read_ids(lua_State *L, StcWorld *world, int index, const char *what, uint32_t limit,
                           Resolve *resolve) {
    bool is_list = lua_type(L, index) == LUA_TTABLE;
    uint32_t count = is_list ? stc_read_list(L, index, what, limit) : 1, first = world->scratch.query_ids.count;
    if (!stc_world_make_room_for_ids(world, count)) stc_raise_out_of_memory(L);
    for (uint32_t i = 1; i <= count; i++) {
        if (is_list) {
            (void)lua_rawgeti(L, index, i);
        } else {
            lua_pushvalue(L, index);
        }
        uint32_t id = resolve(L, world, what);
        lua_pop(L, 1);
        if (id != STC_NONE) stc_world_push_id(world, id);
    }
    return stc_world_sort_ids(world, first);
}

static bool hook_accept(StcHooks *hooks, const StcBody *body) {
    StcCall *call = (StcCall *)hooks;
    if (hooks->status != STC_OK) return false;
    lua_pushvalue(call->L, call->filter);
    stc_call_push_body(call, body);
    return stc_ask_script(call, 1);
}

StcQuery stc_begin_query(StcCall *call, const StcFilter *filter, const StcBody *subject) {
    lua_State *L = call->L;
    StcWorld *world = &call->manager->world;
    stc_call_place_scripted(call);
    if (!stc_world_refresh(world)) stc_raise_out_of_memory(L);
    StcQuery query = {.world = world,
                      .hooks = &call->hooks,
                      .subject = subject,
                      .wrapping = STC_BODY_WRAPPING,
                      .choosy = filter->types != 0};
    if (filter->types) query.types = read_ids(L, world, filter->types, filter->what, MOST_TYPES, resolve_type);
    if (filter->ignore) {
        query.skipped =
            read_ids(L, world, filter->ignore, "field 'ignore' of the filter", STC_MAX_BODIES, resolve_body);
    }
    if (filter->function) {
        call->filter = filter->function;
        call->hooks.accept = hook_accept;
    }
    return query;
}
