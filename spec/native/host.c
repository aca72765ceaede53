/* A host that does to Lua states what no script can: it fails their allocations, closes them in mid-call and runs them
 * on threads.
 *
 *     host DRIVER [ARGUMENT...]
 *
 * The driver script has:
 *     host.run(script, ...)         runs a script with those strings in a new state, and returns its one string or
 *                                   nil. Raises if the script did, or if the closed state left a byte behind
 *     host.run_many(count, script)  does that on `count` threads at once, and returns all their strings
 * Those scripts have:
 *     host.fail_at(n, once)         the nth watched allocation fails, and unless `once` all after it. 0: none
 *     host.watch(on)                returns whether allocations were being watched
 *     host.failures()               how many have failed
 *     host.age(manager, n)          makes it as if so many bodies had been added that n more exhaust their numbers
 *     host.close()                  closes the state and never returns, as os.exit(0, true) does; the result is
 * "closed"
 */
#include "world/world.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 8, MAX_THREADS = 64 };

typedef struct {
    const char *arguments[MAX_ARGUMENTS]; /* the first is the script */
    size_t bytes, blocks;
    lua_Integer watched, fail_at, failures;
    jmp_buf closed;
    char *text; /* its result or its error, or NULL */
    int argument_count;
    bool watching, fail_once, ok;
} Guest;

static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
    Guest *guest = context;
    if (!block) old_size = 0;
    if (new_size == 0) {
        free(block);
        guest->bytes -= old_size;
        guest->blocks -= block != NULL;
        return NULL;
    }
    if (guest->watching && guest->fail_at > 0 && ++guest->watched >= guest->fail_at) {
        if (guest->fail_once) guest->fail_at = 0;
        guest->failures++;
        return NULL;
    }
    bool is_new = !block;
    void *resized = realloc(block, new_size);
    if (!resized) return NULL;
    guest->bytes += new_size - old_size;
    guest->blocks += is_new;
    return resized;
}

static Guest *guest_of(lua_State *L) {
    void *context;
    (void)lua_getallocf(L, &context);
    return context;
}

static void finish(Guest *guest, bool ok, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    free(guest->text);
    guest->ok = ok;
    guest->text = text ? malloc(size) : NULL;
    if (guest->text) memcpy(guest->text, text, size);
}

static int l_fail_at(lua_State *L) {
    guest_of(L)->fail_at = luaL_checkinteger(L, 1);
    guest_of(L)->fail_once = lua_toboolean(L, 2);
    return 0;
}

static int l_watch(lua_State *L) {
    bool was_watching = guest_of(L)->watching;
    guest_of(L)->watching = lua_toboolean(L, 1);
    lua_pushboolean(L, was_watching);
    return 1;
}

static int l_failures(lua_State *L) {
    lua_pushinteger(L, guest_of(L)->failures);
    return 1;
}

static int l_age(lua_State *L) {
    luaL_checktype(L, 1, LUA_TUSERDATA);
    StcWorld *world = lua_touserdata(L, 1); /* the first member of a manager */
    uint32_t order = UINT32_MAX - (uint32_t)luaL_checkinteger(L, 2);
    if (world->lasting.next_order < order) world->lasting.next_order = order;
    return 0;
}

static int l_close(lua_State *L) {
    Guest *guest = guest_of(L);
    finish(guest, true, "closed");
    lua_close(L);
    longjmp(guest->closed, 1);
}

/* Leaves the script's first result, or its error with a traceback, on top of the stack. */
static bool run_script(lua_State *L, const luaL_Reg *functions, const char *const *arguments, int count) {
    luaL_openlibs(L);
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    lua_setglobal(L, "host");
    lua_getglobal(L, "debug");
    lua_getfield(L, -1, "traceback");
    int handler = lua_gettop(L);
    if (luaL_loadfile(L, arguments[0]) != 0) return false;
    for (int i = 1; i < count; i++) lua_pushstring(L, arguments[i]);
    return lua_pcall(L, count - 1, 1, handler) == 0;
}

static void *run_guest(void *context) {
    static const luaL_Reg functions[] = {{"fail_at", l_fail_at}, {"watch", l_watch}, {"failures", l_failures},
                                         {"age", l_age},         {"close", l_close}, {NULL, NULL}};
    Guest *guest = context;
    if (setjmp(guest->closed) == 0) {
        lua_State *L = lua_newstate(allocate, guest);
        if (!L) {
            finish(guest, false, "cannot make a state with an allocator of its own");
            return NULL;
        }
        bool ok = run_script(L, functions, guest->arguments, guest->argument_count);
        finish(guest, ok, lua_tostring(L, -1));
        lua_close(L);
    }
    /* LuaJIT itself gives the wrong size for a closure that it ran out of memory to finish. */
    bool sizes_count = LUA_VERSION_NUM >= 504 || guest->failures == 0;
    if (guest->bytes != 0 && sizes_count) finish(guest, false, "a block was freed with the wrong size");
    if (guest->blocks != 0) finish(guest, false, "the closed state left memory behind");
    return NULL;
}

static int return_results(lua_State *L, Guest *guests, int count) {
    luaL_checkstack(L, count + 1, NULL);
    int failed = 0;
    for (int i = 0; i < count; i++) {
        lua_pushstring(L, guests[i].text);
        free(guests[i].text);
        if (!guests[i].ok) failed = lua_gettop(L);
    }
    if (!failed) return count;
    lua_pushvalue(L, failed);
    return lua_error(L);
}

static int l_run(lua_State *L) {
    Guest guest = {.argument_count = lua_gettop(L)};
    luaL_argcheck(L, guest.argument_count >= 1 && guest.argument_count <= MAX_ARGUMENTS, 1, "too few or too many");
    for (int i = 0; i < guest.argument_count; i++) guest.arguments[i] = luaL_checkstring(L, i + 1);
    run_guest(&guest);
    return return_results(L, &guest, 1);
}

static int l_run_many(lua_State *L) {
    lua_Integer count = luaL_checkinteger(L, 1);
    const char *script = luaL_checkstring(L, 2);
    luaL_argcheck(L, count >= 1 && count <= MAX_THREADS, 1, "too few or too many");
    Guest guests[MAX_THREADS];
    pthread_t threads[MAX_THREADS];
    int started = 0;
    for (; started < count; started++) {
        guests[started] = (Guest){.arguments = {script}, .argument_count = 1};
        if (pthread_create(&threads[started], NULL, run_guest, &guests[started]) != 0) break;
    }
    for (int i = 0; i < started; i++) pthread_join(threads[i], NULL);
    return return_results(L, guests, started);
}

int main(int argc, const char **argv) {
    static const luaL_Reg functions[] = {{"run", l_run}, {"run_many", l_run_many}, {NULL, NULL}};
    lua_State *L = argc > 1 ? luaL_newstate() : NULL;
    if (!L) {
        fputs("usage: host DRIVER [ARGUMENT...]\n", stderr);
        return 2;
    }
    bool ok = run_script(L, functions, argv + 1, argc - 1);
    if (!ok) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return ok ? 0 : 1;
}
