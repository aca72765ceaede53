#include "binding/runtime/suggest.h"

#include "binding/runtime/arguments.h"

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

/* Insertions, deletions, replacements and swaps of neighbours. An abbreviation counts as two. */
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
    uint32_t shorter = stc_minu(a->length, b->length), distance = table[a->length][b->length];
    return shorter >= SHORTEST_PREFIX && table[shorter][shorter] == 0 ? stc_minu(distance, 2) : distance;
}

/* The place of the nearest in the list, or 0. */
static uint32_t find_nearest(lua_State *L, int index, int list, uint32_t count) {
    Word word, candidate;
    if (!read_word(L, index, &word) || word.length == 0) return 0;
    uint32_t nearest = 0, least = stc_minu(stc_maxu(2, word.length / 3), word.length / 2) + 1;
    least += word.length == SHORTEST_PREFIX;
    for (uint32_t i = 1; i <= count; i++) {
        (void)lua_rawgeti(L, list, i);
        uint32_t distance = read_word(L, -1, &candidate) ? edit_distance(&word, &candidate) : UINT32_MAX;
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
