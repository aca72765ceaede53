/* From a script's filter to a query. */
#include "binding/object/body_object.h"
#include "binding/object/names.h"
#include "binding/runtime/arguments.h"
#include "binding/script/call.h"
#include "world/refresh.h"

/* A query lists the kinds that its selector matches, unless that means looking at more than these. */
enum { KINDS_WORTH_LISTING = 32 };

static StcFilter read_filter(lua_State *L, int index, const char *what, bool of_cast) {
    static const char *const fields[] = {"from_inside", "types", "tags", "all_tags", "except", "ignore", NULL};
    static const StcSelectorWording wording = STC_SELECTOR_WORDING("the filter");
    int type = lua_type(L, index);
    if (type == LUA_TNONE || type == LUA_TNIL) return (StcFilter){0};
    index = lua_absindex(L, index);
    if (type == LUA_TFUNCTION) return (StcFilter){.function = index};
    if (type == LUA_TBOOLEAN || type == LUA_TTHREAD || (type == LUA_TUSERDATA && !stc_is_any(L, index))) {
        stc_raise_expected(L, index, what, "a type, a list of types, { types = ..., ignore = ... } or a function");
    }
    StcFilter filter = {.selector = stc_read_selector(L, index, what, &wording, fields + !of_cast)};
    if (!stc_has_selector_fields(L, index)) return filter;
    if (stc_push_field(L, index, "ignore")) filter.ignore = lua_gettop(L);
    if (of_cast && stc_push_field(L, index, "from_inside")) {
        filter.from_inside = stc_read_boolean(L, -1, "field 'from_inside' of the filter");
    }
    return filter;
}

StcFilter stc_read_filter(lua_State *L, int index, const char *what) { return read_filter(L, index, what, false); }
StcFilter stc_read_cast_filter(lua_State *L, int index, const char *what) { return read_filter(L, index, what, true); }

static StcIdRange read_ignored(lua_State *L, StcWorld *world, int index) {
    const char *what = "field 'ignore' of the filter";
    bool is_list = lua_type(L, index) == LUA_TTABLE;
    uint32_t count = is_list ? stc_read_list(L, index, what, STC_MAX_BODIES) : 1,
             first = world->scratch.query_ids.count;
    if (!stc_world_make_room_for_ids(world, count)) stc_raise_out_of_memory(L);
    for (uint32_t i = 1; i <= count; i++) {
        if (is_list) {
            (void)lua_rawgeti(L, index, i);
        } else {
            lua_pushvalue(L, index);
        }
        const StcBody *body = stc_to_body(L, -1);
        if (!body) stc_raise_expected(L, -1, what, "a body or a list of bodies");
        lua_pop(L, 1);
        if (body->world == world) stc_world_push_id(world, body->slot);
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

/* The query is put together last, where the caller wants it: a copy of what was just written would stall. */
STC_INLINE StcQuery make_query(StcCall *call, const StcFilter *filter, const StcBody *subject, bool chooses_kinds) {
    StcWorld *world = &call->manager->world;
    StcIdRange selector = {0}, skipped = {0}, kinds = {0};
    if (filter->selector.first) selector = stc_spell_selector(call->L, &filter->selector, stc_find_name);
    if (filter->ignore) skipped = read_ignored(call->L, world, filter->ignore);
    if (filter->function) {
        call->filter = filter->function;
        call->hooks.accept = hook_accept;
    }
    bool choosy =
        chooses_kinds && selector.count > 0 && stc_world_list_kinds(world, selector, KINDS_WORTH_LISTING, &kinds);
    return (StcQuery){.world = world,
                      .hooks = &call->hooks,
                      .subject = subject,
                      .from_inside = filter->from_inside,
                      .choosy = choosy,
                      .kinds = kinds,
                      .skipped = skipped,
                      .selector = choosy ? (StcIdRange){0} : selector,
                      .wrapping = STC_BODY_WRAPPING};
}

StcQuery stc_begin_listing(StcCall *call, const StcFilter *filter) { return make_query(call, filter, NULL, false); }

StcQuery stc_begin_query(StcCall *call, const StcFilter *filter, const StcBody *subject) {
    StcWorld *world = &call->manager->world;
    stc_call_place_scripted(call);
    if (!stc_world_refresh(world)) stc_raise_out_of_memory(call->L);
    return make_query(call, filter, subject, true);
}
