#include "binding/api/journal_pages.h"

#include "binding/object/body_parts.h"
#include "binding/runtime/arguments.h"
#include "world/paths.h"

StcQuill stc_open_journals(lua_State *L, StcManager *manager) {
    if (!lua_checkstack(L, 2 * LUA_MINSTACK)) stc_raise_out_of_memory(L);
    stc_get_value(L, 1, STC_MANAGER_JOURNALS);
    int journals = lua_gettop(L);
    lua_pushnil(L);
    manager->is_watched = lua_next(L, journals);
    lua_settop(L, journals);
    lua_pushnil(L);
    return (StcQuill){.L = L, .journal_index = journals + 1, .list = journals + 2};
}

bool stc_next_journal(StcQuill *quill) {
    lua_State *L = quill->L;
    if (quill->journal) quill->journal->tally.entries = quill->length;
    lua_settop(L, quill->journal_index);
    if (!lua_next(L, quill->journal_index - 1)) {
        lua_pop(L, 1);
        return false;
    }
    lua_pop(L, 1);
    quill->journal = lua_touserdata(L, quill->journal_index);
    quill->length = quill->journal->tally.entries;
    stc_get_value(L, quill->journal_index, STC_JOURNAL_ENTRIES);
    return true;
}

void stc_write_top(StcQuill *quill) {
    quill->length++;
    lua_rawseti(quill->L, quill->list, quill->length);
}

void stc_write_number(StcQuill *quill, double number) {
    lua_pushnumber(quill->L, number);
    stc_write_top(quill);
}

void stc_write_vec(StcQuill *quill, StcDvec v) {
    for (int k = 0; k < 3; k++) stc_write_number(quill, v.raw[k]);
}

void stc_write_point(StcQuill *quill, StcDvec point) {
    stc_write_vec(quill, stc_sub(point, quill->journal->tally.shift));
}

static void write_turn_and_scale(StcQuill *quill, const StcTransform *transform) {
    for (int k = 0; k < 4; k++) stc_write_number(quill, transform->orientation.raw[k]);
    stc_write_vec(quill, stc_widen(transform->scale));
}

void stc_write_pose(StcQuill *quill, StcDvec position, const StcTransform *transform) {
    stc_write_point(quill, position);
    write_turn_and_scale(quill, transform);
}

static void write_boolean(StcQuill *quill, bool value) {
    lua_pushboolean(quill->L, value);
    stc_write_top(quill);
}

/* Ends with false. */
static void sketch_tags(StcQuill *quill, int body) {
    lua_State *L = quill->L;
    if (stc_get_extra(L, body, STC_EXTRA_TAGS) == LUA_TTABLE) {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (!lua_toboolean(L, -1)) continue;
            lua_pushvalue(L, -2);
            stc_write_top(quill);
        }
    }
    lua_pop(L, 1);
    write_boolean(quill, false);
}

/* The shape, a count, and that many numbers: its pose, or the bounds of a script-defined one. */
static void sketch_part(StcQuill *quill, int index, uint32_t part) {
    const StcBody *body = lua_touserdata(quill->L, index);
    const StcTransform *pose = stc_body_part_pose(body, part);
    stc_push_local_shape(quill->L, index, part);
    stc_write_top(quill);
    if (stc_is_scripted(stc_body_parts(body)[part].local)) {
        StcBox bounds = stc_body_shape(body, part)->script_bounds;
        stc_write_number(quill, 6);
        stc_write_vec(quill, stc_widen(bounds.min));
        stc_write_vec(quill, stc_widen(bounds.max));
    } else if (pose) {
        stc_write_number(quill, 10);
        stc_write_vec(quill, stc_widen(pose->position));
        write_turn_and_scale(quill, pose);
    } else {
        stc_write_number(quill, 0);
    }
}

static void sketch_look(StcQuill *quill, int index) {
    lua_State *L = quill->L;
    const StcBody *body = lua_touserdata(L, index);
    stc_get_value(L, quill->journal_index, STC_JOURNAL_TRACKS);
    lua_pushvalue(L, index);
    (void)lua_rawget(L, -2);
    stc_write_top(quill);
    lua_pop(L, 1);
    stc_get_extra(L, index, STC_EXTRA_NAME);
    stc_write_top(quill);
    stc_get_value(L, index, STC_BODY_VALUE_TYPE);
    stc_write_top(quill);
    write_boolean(quill, body->flags & STC_BODY_CONTINUOUS);
    stc_write_vec(quill, body->extra ? stc_widen(body->extra->velocity) : stc_dvec(0, 0, 0));
    stc_write_vec(quill, body->extra ? stc_widen(body->extra->angular_velocity) : stc_dvec(0, 0, 0));
    sketch_tags(quill, index);
    stc_write_number(quill, body->part_count);
    for (uint32_t part = 0; part < body->part_count; part++) sketch_part(quill, index, part);
}

void stc_write_restarts(const StcQuill *quill, const StcWorld *world) {
    lua_State *L = quill->L;
    uint32_t round = stc_round(world);
    stc_get_value(L, quill->journal_index, STC_JOURNAL_RESTARTS);
    for (uint32_t slot = 0; slot < world->lasting.slots.count; slot++) {
        const StcSlot *own = stc_slot(world, slot);
        if (!own->body || !stc_began_anew(own->body, round)) continue;
        stc_push_slot_body(L, 1, slot);
        lua_pushnumber(L, round * (UINT16_MAX + 1.0) + own->breaks);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
}

void stc_write_body(StcQuill *quill, const StcDvec *position, bool is_at_impact) {
    lua_State *L = quill->L;
    int index = lua_gettop(L), sketched = index + 1;
    const StcBody *body = lua_touserdata(L, index);
    StcQuill sketch = *quill;
    stc_get_value(L, quill->journal_index, STC_JOURNAL_SKETCHED);
    stc_get_value(L, quill->journal_index, STC_JOURNAL_SKETCHES);
    sketch.list = lua_gettop(L);
    lua_pushvalue(L, index);
    bool is_new = lua_rawget(L, sketched) == LUA_TNIL;
    lua_Integer place = sketch.length = is_new ? quill->journal->tally.sketches : lua_tointeger(L, -1);
    if (is_new || position) {
        stc_write_pose(&sketch, position ? *position : stc_widen(body->transform.position), &body->transform);
        write_boolean(&sketch, is_at_impact);
    }
    if (is_new) {
        sketch_look(&sketch, index);
        lua_pushvalue(L, index);
        lua_pushinteger(L, place);
        lua_rawset(L, sketched);
        quill->journal->tally.sketches = sketch.length;
    }
    lua_settop(L, index - 1);
    stc_write_number(quill, (double)place);
}
