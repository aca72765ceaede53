#include "binding/runtime/suggest.h"

#include "binding/runtime/arguments.h"

#include <string.h>

enum { LONGEST_WORD = 64, MOST_LISTED = 12, MOST_CANDIDATES = 10000000, SHORTEST_PREFIX = 3 };

typedef struct {
    char letters[LONGEST_WORD];
    uint32_t length;
} Word;

/* In lower case. False for anything but a short string or a number. */
static bool read_word(lua_State *L, int index, Word *word) {
    lua_pushvalue(L, index);
    size_t length = 0;
    const char *text = lua_tolstring(L, -1, &length);
    bool ok = text && length <= LONGEST_WORD;
    word->length = ok ? (uint32_t)length : 0;
    for (uint32_t i = 0; i < word->length; i++) {
        word->letters[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    }
    lua_pop(L, 1);
    return ok;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static uint32_t edit_distance(const Word *a, const Word *b) {
    uint8_t table[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (uint32_t i = 0; i <= a->length; i++) {
        for (uint32_t j = 0; j <= b->length; j++) {
            uint32_t best = i + j;
            if (i > 0 && j > 0) {
                best = stc_minu(table[i - 1][j], table[i][j - 1]) + 1;
                best = stc_minu(best, table[i - 1][j - 1] + (uint32_t)(a->letters[i - 1] != b->letters[j - 1]));
            }
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] && a->letters[i - 2] == b->letters[j - 1]) {
                best = stc_minu(best, table[i - 2][j - 2] + 1u);
            }
            table[i][j] = (uint8_t)best;
        }
    }
    return table[a->length][b->length];
}

/* An abbreviation counts as two. */
static uint32_t word_distance(const Word *a, const Word *b) {
    uint32_t shorter = stc_minu(a->length, b->length), distance = edit_distance(a, b);
    return shorter >= SHORTEST_PREFIX && memcmp(a->letters, b->letters, shorter) == 0 ? stc_minu(distance, 2)
                                                                                      : distance;
}

/* The place of the nearest in the list, or 0. */
static uint32_t find_nearest(lua_State *L, int index, int list, uint32_t count) {
    Word word, candidate;
    if (!read_word(L, index, &word) || word.length == 0) return 0;
    uint32_t nearest = 0, least = stc_minu(stc_maxu(2, word.length / 3), word.length / 2) + 1;
    least += word.length == SHORTEST_PREFIX;
    for (uint32_t i = 1; i <= count; i++) {
        (void)lua_rawgeti(L, list, i);
        uint32_t distance = read_word(L, -1, &candidate) ? word_distance(&word, &candidate) : UINT32_MAX;
        lua_pop(L, 1);
        nearest = distance < least ? i : nearest;
        least = stc_minu(distance, least);
    }
    return nearest;
}

static const char *describe_item(lua_State *L, int list, uint32_t place) {
    (void)lua_rawgeti(L, list, place);
    const char *text = stc_quote(L, -1);
    lua_remove(L, -2);
    return text;
}

const char *stc_push_suggestion(lua_State *L, int word, int list, const char *heading) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    list = lua_absindex(L, list);
    uint32_t count = (uint32_t)lua_rawlen(L, list), nearest = find_nearest(L, lua_absindex(L, word), list, count);
    if (count == 0) return lua_pushfstring(L, "");
    lua_pushfstring(L, " (%s ", nearest ? "did you mean" : heading);
    describe_item(L, list, nearest ? nearest : 1);
    for (uint32_t i = 2; !nearest && i <= stc_minu(count, MOST_LISTED); i++) {
        lua_pushliteral(L, ", ");
        describe_item(L, list, i);
        lua_concat(L, 3);
    }
    lua_pushstring(L, nearest ? "?)" : count > MOST_LISTED ? ", ...)" : ")");
    lua_concat(L, 3);
    return lua_tostring(L, -1);
}

int stc_l_suggest(lua_State *L) {
    stc_check_string(L, 1, "argument 'word'");
    uint32_t nearest = find_nearest(L, 1, 2, stc_read_list(L, 2, "argument 'list'", MOST_CANDIDATES));
    (void)lua_rawgeti(L, 2, nearest); /* a list has nothing at 0 */
    return 1;
}

/* As read_word, for a string alone, and without its underscores. */
static bool read_bare_name(lua_State *L, int index, Word *word) {
    if (lua_type(L, index) != LUA_TSTRING || !read_word(L, index, word) || word->length == 0 || word->letters[0] == '_')
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < word->length; i++) {
        if (word->letters[i] != '_') word->letters[kept++] = word->letters[i];
    }
    word->length = kept;
    return true;
}

/* __index of a table of methods. Scripts also tell objects apart by fields such as `x`, `name` or `position`, so only a
 * slip counts: other capitals, or a letter or two amiss in a name that is long enough to leave no doubt. */
static int l_missing_method(lua_State *L) {
    enum { METHODS = 1, NAME, NEAREST, SHORTEST_SLIP = 5, SHORTEST_DOUBLE_SLIP = 11 };
    Word word, method;
    if (!lua_istable(L, METHODS) || !read_bare_name(L, NAME, &word)) return 0;
    uint32_t least = 1u + (word.length >= SHORTEST_SLIP) + (word.length >= SHORTEST_DOUBLE_SLIP);
    lua_settop(L, NAME);
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, METHODS); lua_pop(L, 1)) {
        if (!lua_isfunction(L, -1) || !read_bare_name(L, -2, &method) ||
            stc_maxu(word.length, method.length) - stc_minu(word.length, method.length) > least) {
            continue;
        }
        uint32_t distance = edit_distance(&word, &method);
        /* Of equals the first by name, since a table has no order. */
        bool wins_tie =
            distance == least && !lua_isnil(L, NEAREST) && strcmp(lua_tostring(L, -2), lua_tostring(L, NEAREST)) < 0;
        if (distance >= least && !wins_tie) continue;
        least = distance;
        lua_pushvalue(L, -2);
        lua_replace(L, NEAREST);
    }
    if (lua_isnil(L, NEAREST)) return 0;
    return luaL_error(L, "there is no method %s (did you mean '%s'?)", stc_quote(L, NAME), lua_tostring(L, NEAREST));
}

void stc_guard_methods(lua_State *L, int methods) {
    methods = lua_absindex(L, methods);
    lua_createtable(L, 0, 1);
    stc_push_function(L, "__index", l_missing_method, 0);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, methods);
}
