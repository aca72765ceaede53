/* The end of stc.c: loads the Lua files that it holds. It needs neither `package` nor `load`, which a host may lack. */
#pragma once

#include "binding/runtime/compat.h"

#include <string.h>

/* A path from lua/, and the file's text in pieces that any compiler takes. Both lists end with NULL. */
typedef struct {
    const char *path;
    const char *const *pieces;
} StcEmbeddedFile;

static const StcEmbeddedFile *embedded_files(void);
STC_CORE_EXPORT int luaopen_stc_core(lua_State *L);

/* Pushes `start` and the file's text as one string, or nothing if there is no such file. */
static bool push_embedded(lua_State *L, const char *path, const char *start) {
    const StcEmbeddedFile *file = embedded_files();
    while (file->path && strcmp(file->path, path) != 0) file++;
    if (!file->path) return false;
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    luaL_addstring(&text, start);
    for (const char *const *piece = file->pieces; *piece; piece++) luaL_addstring(&text, *piece);
    luaL_pushresult(&text);
    return true;
}

/* As stc/replay/viewer_files.lua. */
static int l_read_embedded_viewer(lua_State *L) {
    const char *path = lua_pushfstring(L, "stc/viewer/%s", luaL_checkstring(L, 1));
    if (!push_embedded(L, path, "")) lua_pushnil(L);
    lua_pushvalue(L, -2);
    return 2;
}

/* The `require` of the embedded files. Its upvalue holds their modules, and the function itself at 1. */
static int l_require_embedded(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    if (lua_getfield(L, lua_upvalueindex(1), name) != LUA_TNIL) return 1;
    const char *path = lua_pushfstring(L, "@%s.lua", luaL_gsub(L, name, ".", "/"));
    if (!push_embedded(L, path + 1, "local require = select(2, ...) ")) {
        lua_getglobal(L, "require");
        lua_pushvalue(L, 1);
        lua_call(L, 1, 1);
        return 1;
    }
    size_t length = 0;
    const char *text = lua_tolstring(L, -1, &length);
    if (luaL_loadbuffer(L, text, length, path) != 0) lua_error(L);
    lua_pushvalue(L, 1);
    (void)lua_rawgeti(L, lua_upvalueindex(1), 1);
    lua_call(L, 2, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, lua_upvalueindex(1), name);
    return 1;
}

/* Lists the modules in package.loaded, as `require` would have. */
static void list_as_loaded(lua_State *L, int modules) {
    if (lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED") == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, modules); lua_pop(L, 1)) {
            if (lua_type(L, -2) != LUA_TSTRING) continue;
            lua_pushvalue(L, -1);
            lua_setfield(L, -4, lua_tostring(L, -3));
        }
    }
    lua_pop(L, 1);
}

STC_EXPORT int luaopen_stc(lua_State *L) {
    stc_check_lua(L);
    lua_newtable(L);
    int modules = lua_gettop(L);
    lua_pushcfunction(L, luaopen_stc_core);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, modules, "stc.core");
    lua_setfield(L, modules, "stc.native");
    lua_pushcfunction(L, l_read_embedded_viewer);
    lua_setfield(L, modules, "stc.replay.viewer_files");
    lua_pushvalue(L, modules);
    lua_pushcclosure(L, l_require_embedded, 1);
    lua_pushvalue(L, -1);
    lua_rawseti(L, modules, 1);
    lua_pushliteral(L, "stc.init");
    lua_call(L, 1, 1);
    list_as_loaded(L, modules);
    return 1;
}
