/* A journal's life: a recorder opens it, adds its notes, and takes its pages at each capture. The manager holds it
 * weakly, so it is written in only while its recorder lives. */
#include "binding/api/inspect.h"
#include "binding/api/journal_pages.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"

enum { JOURNAL_MANAGER = 1, JOURNAL_SELF };

static void push_weak_keyed(lua_State *L) {
    lua_newtable(L);
    stc_push_shared(L, STC_SHARED_WEAK_KEYS);
    lua_setmetatable(L, -2);
}

/* The first values of a journal. */
static void push_blank_pages(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    push_weak_keyed(L);
}

static void pop_into_journal(lua_State *L, int journal, int count) {
    for (; count > 0; count--) stc_set_value(L, journal, count);
}

/* core.open_journal(manager, takes_queries) -> the journal, its tracks, its restarts */
static int l_open_journal(lua_State *L) {
    (void)stc_read_world(L);
    bool takes_queries = stc_read_boolean(L, 2, "argument 'takes_queries'");
    lua_settop(L, JOURNAL_MANAGER);
    size_t shapes = takes_queries ? STC_MOST_LOGGED_QUERIES : 0;
    StcJournal *journal = stc_new_userdata(L, sizeof *journal + shapes * sizeof *journal->shapes, STC_JOURNAL_VALUES);
    *journal = (StcJournal){.takes_queries = takes_queries};
    push_blank_pages(L);
    push_weak_keyed(L);
    push_weak_keyed(L);
    pop_into_journal(L, JOURNAL_SELF, STC_JOURNAL_VALUES);
    push_weak_keyed(L);
    if (stc_get_value(L, JOURNAL_MANAGER, STC_MANAGER_JOURNALS) == LUA_TNIL) lua_pop(L, 1);
    lua_pushvalue(L, JOURNAL_SELF);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    stc_set_value(L, JOURNAL_MANAGER, STC_MANAGER_JOURNALS);
    ((StcManager *)lua_touserdata(L, JOURNAL_MANAGER))->is_watched = true;
    lua_settop(L, JOURNAL_SELF);
    stc_get_value(L, JOURNAL_SELF, STC_JOURNAL_TRACKS);
    stc_get_value(L, JOURNAL_SELF, STC_JOURNAL_RESTARTS);
    return 3;
}

static StcJournal *read_journal(lua_State *L) {
    (void)stc_read_world(L);
    int top = lua_gettop(L);
    bool is_listed = top >= JOURNAL_SELF && stc_get_value(L, JOURNAL_MANAGER, STC_MANAGER_JOURNALS) == LUA_TTABLE;
    if (is_listed) {
        lua_pushvalue(L, JOURNAL_SELF);
        is_listed = lua_rawget(L, -2) != LUA_TNIL;
    }
    lua_settop(L, top);
    if (!is_listed) stc_raise_expected(L, JOURNAL_SELF, "argument 'journal'", "a journal of that manager");
    return lua_touserdata(L, JOURNAL_SELF);
}

/* core.note(manager, journal, text, x, y, z). It has the name of the recorder's method, for its messages. */
static int l_note(lua_State *L) {
    enum { TEXT = JOURNAL_SELF + 1 };
    StcJournal *journal = read_journal(L);
    stc_check_string(L, TEXT, "argument 'text'");
    int index = TEXT + 1;
    lua_settop(L, TEXT + 3);
    bool has_point = !lua_isnil(L, index) || !lua_isnil(L, index + 1) || !lua_isnil(L, index + 2);
    vec3s point = has_point ? stc_take_vec(L, &index, STC_VECTOR_NAMES("point", "x", "y", "z")) : stc_vec3(0, 0, 0);
    if (journal->tally.notes++ >= STC_MOST_LOGGED_EVENTS) return 0;
    stc_get_value(L, JOURNAL_SELF, STC_JOURNAL_ENTRIES);
    StcQuill quill = {L, journal, JOURNAL_SELF, lua_gettop(L), journal->tally.entries};
    stc_write_number(&quill, STC_ENTRY_NOTE);
    lua_pushvalue(L, TEXT);
    stc_write_top(&quill);
    stc_write_number(&quill, has_point);
    if (has_point) stc_write_point(&quill, stc_widen(point));
    journal->tally.entries = quill.length;
    return 0;
}

/* Each allocation may run a finalizer that logs more, or captures. */
static void remake_shapes(lua_State *L, StcJournal *journal) {
    for (int top = lua_gettop(L); journal->tally.shape_count > 0; lua_settop(L, top)) {
        StcShapeObject *object = stc_push_shape(L, &(StcShape){.type = STC_SPHERE});
        if (journal->tally.shape_count == 0) continue;
        const StcLoggedShape *logged = &journal->shapes[journal->tally.shape_count - 1];
        stc_get_value(L, JOURNAL_SELF, STC_JOURNAL_ENTRIES);
        (void)lua_rawgeti(L, -1, logged->place);
        stc_set_value(L, top + 1, STC_SHAPE_PAYLOAD);
        object->shape = logged->shape;
        lua_pushvalue(L, top + 1);
        lua_rawseti(L, -2, logged->place);
        journal->tally.shape_count--;
    }
}

static double excess(uint64_t count, uint64_t limit) { return count > limit ? (double)(count - limit) : 0; }

/* core.take_pages(manager, journal, list): appends what was written since the last call, and starts afresh. That is one
 * step, so that an interrupted capture loses nothing. */
static int l_take_pages(lua_State *L) {
    enum { LIST = JOURNAL_SELF + 1, TAKEN };
    StcJournal *journal = read_journal(L);
    if (lua_type(L, LIST) != LUA_TTABLE) stc_raise_expected(L, LIST, "argument 'list'", "a table");
    lua_settop(L, LIST);
    lua_newtable(L);
    push_blank_pages(L);
    remake_shapes(L, journal);
    const StcWorld *world = stc_read_world(L);
    const StcJournalTally *tally = &journal->tally;
    StcQuill quill = {L, journal, JOURNAL_SELF, TAKEN, 0};
    stc_write_restarts(&quill, world);
    for (int value = STC_JOURNAL_ENTRIES; value <= STC_JOURNAL_SKETCHED; value++) {
        stc_get_value(L, JOURNAL_SELF, value);
        stc_write_top(&quill);
    }
    stc_write_number(&quill, (double)tally->entries);
    stc_write_number(&quill,
                     excess(tally->events, STC_MOST_LOGGED_EVENTS) + excess(tally->notes, STC_MOST_LOGGED_EVENTS));
    stc_write_number(&quill, excess(tally->queries, STC_MOST_LOGGED_QUERIES));
    stc_write_number(&quill, tally->detections);
    stc_write_number(&quill, world->lasting.checks);
    stc_write_vec(&quill, tally->shift);
    lua_pushvalue(L, TAKEN);
    lua_rawseti(L, LIST, (lua_Integer)lua_rawlen(L, LIST) + 1);
    pop_into_journal(L, JOURNAL_SELF, STC_JOURNAL_SKETCHED);
    journal->tally = (StcJournalTally){0};
    return 0;
}

/* core.get_entered(manager) -> the bodies of the pairs that are owed an exit, two by two */
static int l_get_entered(lua_State *L) {
    const StcPairs *pairs = &stc_read_world(L)->lasting.pairs;
    lua_newtable(L);
    StcQuill quill = {.L = L, .list = lua_gettop(L)};
    for (uint32_t i = 0; i < pairs->count; i++) {
        for (int side = 0; side < 2 && (pairs->items[i].flags & STC_PAIR_ENTERED); side++) {
            stc_push_slot_body(L, JOURNAL_MANAGER, side ? pairs->items[i].b : pairs->items[i].a);
            stc_write_top(&quill);
        }
    }
    return 1;
}

/* core.get_rules_version(manager) -> a number that changes with its rules */
static int l_get_rules_version(lua_State *L) {
    const StcRuleTable *rules = &stc_read_world(L)->rules;
    uint64_t hash = 0;
    for (uint32_t id = 0; id < rules->callbacks.count; id++) {
        const StcCallback *callback = &rules->callbacks.items[id];
        if (callback->rule != STC_NONE && callback->shelf == 0)
            hash = (hash + callback->serial + 1) * 0x9E3779B97F4A7C15u;
    }
    lua_pushnumber(L, (double)hash);
    return 1;
}

const luaL_Reg stc_journal_functions[] = {
    {"open_journal", l_open_journal},
    {"note", l_note},
    {"take_pages", l_take_pages},
    {"get_entered", l_get_entered},
    {"get_rules_version", l_get_rules_version},
    {"get_terrain", stc_l_get_terrain},
    {"get_terrain_params", stc_l_get_terrain_params},
    {"read_terrain", stc_l_read_terrain},
    {NULL, NULL},
};
