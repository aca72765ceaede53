/* Lists of numbers as base64 of little-endian float32: a third of the size of a Lua list, exact for all that a body
 * holds, and ready to be written into a page. Bytes go the same way, with their repeats left out. */
#include "binding/api/journal.h"
#include "binding/runtime/arguments.h"

#include <string.h>

static const char base64_digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/* Bits on their way from groups of one size to groups of another. */
typedef struct {
    uint32_t bits;
    int count;
} BitQueue;

static void put_bits(BitQueue *queue, uint32_t bits, int count) {
    queue->bits = (queue->bits & 0xFF) << count | bits;
    queue->count += count;
}

static uint32_t take_bits(BitQueue *queue, int count) {
    queue->count -= count;
    return queue->bits >> queue->count & ((1u << count) - 1);
}

static void add_byte(luaL_Buffer *text, BitQueue *queue, uint32_t byte) {
    put_bits(queue, byte, 8);
    while (queue->count >= 6) luaL_addchar(text, base64_digits[take_bits(queue, 6)]);
}

/* Without padding. */
static int push_text(luaL_Buffer *text, BitQueue *queue) {
    if (queue->count > 0) {
        put_bits(queue, 0, 6 - queue->count);
        luaL_addchar(text, base64_digits[take_bits(queue, 6)]);
    }
    luaL_pushresult(text);
    return 1;
}

/* core.pack_numbers(list) -> text */
static int l_pack_numbers(lua_State *L) {
    if (lua_type(L, 1) != LUA_TTABLE) stc_raise_expected(L, 1, "argument 'list'", "a list of numbers");
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    BitQueue queue = {0};
    for (lua_Integer i = 1; lua_rawgeti(L, 1, i) == LUA_TNUMBER; i++) {
        float number = (float)stc_max(-FLT_MAX, stc_min(lua_tonumber(L, -1), FLT_MAX));
        lua_pop(L, 1);
        uint32_t word = 0;
        memcpy(&word, &number, sizeof word);
        for (int byte = 0; byte < 4; byte++, word >>= 8) add_byte(&text, &queue, word & 0xFF);
    }
    lua_pop(L, 1);
    return push_text(&text, &queue);
}

enum { LONGEST_STRETCH = 128, SHORTEST_REPEAT = 3 };

static size_t count_repeats(const uint8_t *at, const uint8_t *end, size_t most) {
    size_t count = 1;
    while (count < most && at + count < end && at[count] == *at) count++;
    return count;
}

/* core.pack_bytes(bytes) -> text. A byte n below 128 is followed by n + 1 bytes as they are; any other, by one that
 * stands n - 127 times. */
static int l_pack_bytes(lua_State *L) {
    stc_check_string(L, 1, "argument 'bytes'");
    size_t size = 0;
    const uint8_t *at = (const uint8_t *)lua_tolstring(L, 1, &size), *end = at + size;
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    BitQueue queue = {0};
    for (size_t count = 0; at < end; at += count) {
        count = count_repeats(at, end, LONGEST_STRETCH);
        bool repeats = count >= SHORTEST_REPEAT;
        while (!repeats && count < LONGEST_STRETCH && at + count < end &&
               count_repeats(at + count, end, SHORTEST_REPEAT) < SHORTEST_REPEAT) {
            count++;
        }
        add_byte(&text, &queue, (uint32_t)count - 1 + (repeats ? LONGEST_STRETCH : 0));
        for (size_t i = 0; i < (repeats ? 1 : count); i++) add_byte(&text, &queue, at[i]);
    }
    return push_text(&text, &queue);
}

/* core.unpack_numbers(text) -> list */
static int l_unpack_numbers(lua_State *L) {
    stc_check_string(L, 1, "argument 'text'");
    lua_newtable(L);
    BitQueue queue = {0};
    uint32_t word = 0;
    lua_Integer bytes = 0;
    for (const char *letter = lua_tostring(L, 1); *letter; letter++) {
        const char *digit = strchr(base64_digits, *letter);
        if (!digit) stc_raise_expected(L, 1, "argument 'text'", "packed numbers");
        put_bits(&queue, (uint32_t)(digit - base64_digits), 6);
        if (queue.count < 8) continue;
        word = word >> 8 | take_bits(&queue, 8) << 24;
        if (++bytes % 4 != 0) continue;
        float number = 0;
        memcpy(&number, &word, sizeof number);
        /* LuaJIT keeps its other types in the payloads of NaN. */
        lua_pushnumber(L, isnan(number) ? 0 : number);
        lua_rawseti(L, -2, bytes / 4);
    }
    return 1;
}

const luaL_Reg stc_packing_functions[] = {
    {"pack_numbers", l_pack_numbers},
    {"pack_bytes", l_pack_bytes},
    {"unpack_numbers", l_unpack_numbers},
    {NULL, NULL},
};
