#include "binding/runtime/utf8_files.h"

#if defined(_WIN32)

#include "binding/runtime/arguments.h"

#include <errno.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

__declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned code_page, unsigned long flags, const char *text,
                                                        int length, wchar_t *out, int room);

/* These files are not Lua's own, since Lua may use another C library. */
#define UP_FILE_META lua_upvalueindex(STC_UPVALUES + 1)

static FILE **self_file(lua_State *L) {
    FILE **file = stc_to_object(L, 1, UP_FILE_META);
    if (!file || !*file) stc_raise_bad_self(L, "an open file");
    return file;
}

static int push_file_result(lua_State *L, bool ok) {
    if (ok) return stc_return_self(L);
    const char *cause = strerror(errno);
    lua_pushnil(L);
    lua_pushstring(L, cause);
    return 2;
}

static int l_read_file(lua_State *L) {
    double count = stc_read_finite(L, 2, "argument 'count'");
    if (count < 0 || count > INT32_MAX) stc_raise_expected(L, 2, "argument 'count'", "a number of bytes");
    char *bytes = stc_new_userdata(L, (size_t)count, 0);
    FILE *file = *self_file(L);
    size_t length = fread(bytes, 1, (size_t)count, file);
    if (ferror(file)) return push_file_result(L, false);
    if (length == 0 && count > 0) return 0;
    lua_pushlstring(L, bytes, length);
    return 1;
}

static int l_write_file(lua_State *L) {
    stc_check_string(L, 2, "argument 'text'");
    size_t length = 0;
    const char *text = lua_tolstring(L, 2, &length);
    return push_file_result(L, fwrite(text, 1, length, *self_file(L)) == length);
}

static int l_seek_file(lua_State *L) {
    static const int origins[] = {SEEK_SET, SEEK_END};
    int origin = origins[luaL_checkoption(L, 2, NULL, (const char *const[]){"set", "end", NULL})];
    FILE *file = *self_file(L);
    if (_fseeki64(file, 0, origin) != 0) return push_file_result(L, false);
    stc_push_whole(L, (double)_ftelli64(file));
    return 1;
}

static int l_close_file(lua_State *L) {
    FILE **file = self_file(L);
    bool closed = fclose(*file) == 0;
    *file = NULL;
    return push_file_result(L, closed);
}

static int l_collect_file(lua_State *L) {
    FILE **file = stc_to_object(L, 1, UP_FILE_META);
    return file && *file ? l_close_file(L) : 0;
}

static int l_find_io_open(lua_State *L) {
    lua_CFunction *found = lua_touserdata(L, 1);
    lua_pushcfunction(L, luaopen_io);
    lua_call(L, 0, 1);
    (void)lua_getfield(L, -1, "open");
    *found = lua_tocfunction(L, -1);
    return 0;
}

/* Only a script that has the real io.open may open files, so a sandbox stays shut and a host's stand-in is used. */
static bool is_io_open(lua_State *L, int index) {
    lua_CFunction real = NULL;
    lua_State *scratch = luaL_newstate();
    if (!scratch) stc_raise_out_of_memory(L);
    lua_pushcfunction(scratch, l_find_io_open);
    lua_pushlightuserdata(scratch, &real);
    (void)lua_pcall(scratch, 1, 0, 0);
    lua_close(scratch);
    return real && lua_tocfunction(L, index) == real;
}

/* Pushes the argument as UTF-16, or returns NULL if it is not UTF-8. */
static const wchar_t *push_wide(lua_State *L, int index) {
    enum { UTF8_CODE_PAGE = 65001, REFUSE_INVALID = 8 };
    const char *text = lua_tostring(L, index);
    int room = MultiByteToWideChar(UTF8_CODE_PAGE, REFUSE_INVALID, text, -1, NULL, 0);
    if (room == 0) return NULL;
    wchar_t *wide = stc_new_userdata(L, (size_t)room * sizeof *wide, 0);
    MultiByteToWideChar(UTF8_CODE_PAGE, REFUSE_INVALID, text, -1, wide, room);
    return wide;
}

/* core.open_utf8(io.open, path, mode) -> file | nil, message | nothing, if this is a job for io.open */
static int l_open_utf8(lua_State *L) {
    static const wchar_t *const modes[] = {L"rb", L"wb", L"ab"};
    stc_check_string(L, 2, "argument 'path'");
    const wchar_t *mode = modes[luaL_checkoption(L, 3, NULL, (const char *const[]){"rb", "wb", "ab", NULL})];
    const wchar_t *path = push_wide(L, 2);
    if (!path || !is_io_open(L, 1)) return 0;
    FILE **file = stc_new_userdata(L, sizeof(FILE *), 0);
    *file = NULL;
    lua_pushvalue(L, UP_FILE_META);
    lua_setmetatable(L, -2);
    *file = _wfopen(path, mode);
    if (*file) return 1;
    const char *cause = strerror(errno);
    lua_pushnil(L);
    lua_pushfstring(L, "%s: %s", lua_tostring(L, 2), cause);
    return 2;
}

void stc_register_utf8_files(lua_State *L) {
    static const luaL_Reg methods[] = {{"read", l_read_file},   {"write", l_write_file},  {"seek", l_seek_file},
                                       {"close", l_close_file}, {"__gc", l_collect_file}, {NULL, NULL}};
    lua_newtable(L);
    for (const luaL_Reg *method = methods; method->name; method++) {
        lua_pushvalue(L, -1);
        stc_push_function(L, method->name, method->func, 1);
        lua_setfield(L, -2, method->name);
    }
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    stc_push_function(L, "open_utf8", l_open_utf8, 1);
    lua_setfield(L, -2, "open_utf8");
}

#else

void stc_register_utf8_files(lua_State *L) { (void)L; }

#endif
