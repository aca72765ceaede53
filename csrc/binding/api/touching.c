/* manager:get_touching and is_touching. */
#include "world/touching.h"
#include "binding/api/methods.h"
#include "binding/object/body_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"
#include "binding/script/call.h"

static int l_get_touching(lua_State *L) {
    enum { BODY = 2, FILTER, OUT };
    StcManager *manager = stc_self_manager(L);
    const StcBody *body = stc_read_body(L, BODY, "argument 'body'");
    lua_settop(L, OUT);
    StcFilter filter = stc_read_filter(L, FILTER, "argument 'filter'");
    int list = stc_push_out(L, OUT);
    StcCall call;
    stc_begin_call(L, &call, manager);
    StcQuery query = stc_begin_listing(&call, &filter);
    uint32_t first = manager->world.scratch.query_ids.count;
    if (body->world == &manager->world) stc_query_entered(&query, body);
    stc_end_call(&call);
    lua_settop(L, list);
    stc_fill_with_bodies(L, 1, &manager->world, first);
    return 1;
}

static int l_is_touching(lua_State *L) {
    const StcWorld *world = &stc_self_manager(L)->world;
    const StcBody *a = stc_read_body(L, 2, "argument 'a'"), *b = stc_read_body(L, 3, "argument 'b'");
    lua_pushboolean(L, a->world == world && b->world == world && stc_are_touching(world, a, b));
    return 1;
}

const luaL_Reg stc_touching_methods[] = {
    {"get_touching", l_get_touching}, {"is_touching", l_is_touching}, {NULL, NULL}};
