/* A body's shapes. Without a block of parts, its STC_BODY_VALUE_SHAPES value is its one shape or nil. With one it is a
 * table: the shapes as a list, the block, the placed script-defined shapes, and from each shape and name to its first
 * place.
 */
#include "binding/object/body_parts.h"

#include "binding/object/held.h"
#include "binding/object/lost_shapes.h"
#include "binding/object/sets.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "world/restore.h"

enum { BLOCK_KEY = 0, PLACED_KEY = -1 };

static StcBody *body_at(lua_State *L, int index) { return lua_touserdata(L, index); }

void stc_push_local_shape(lua_State *L, int body, uint32_t part) {
    if (stc_get_value(L, body, STC_BODY_VALUE_SHAPES) != LUA_TTABLE) return;
    (void)lua_rawgeti(L, -1, (lua_Integer)part + 1);
    lua_remove(L, -2);
}

void stc_set_placed_shapes(lua_State *L, int body) {
    stc_get_value(L, body, STC_BODY_VALUE_SHAPES);
    lua_insert(L, -2);
    lua_rawseti(L, -2, PLACED_KEY);
    lua_pop(L, 1);
}

void stc_push_world_shape(lua_State *L, int body, uint32_t part) {
    int result = lua_gettop(L) + 1;
    const StcShape *shape = stc_body_shape(body_at(L, body), part);
    bool is_placed = stc_is_scripted(shape) && stc_get_value(L, body, STC_BODY_VALUE_SHAPES) == LUA_TTABLE &&
                     lua_rawgeti(L, -1, PLACED_KEY) == LUA_TTABLE &&
                     lua_rawgeti(L, -1, (lua_Integer)part + 1) != LUA_TNIL;
    /* A script-defined shape is not placed yet only when its own `transform` asks. */
    if (!is_placed) stc_push_local_shape(L, body, part);
    stc_push_shape_like(L, shape, -1);
    lua_replace(L, result);
    lua_settop(L, result);
}

uint32_t stc_find_part(lua_State *L, int body, int key) {
    int top = lua_gettop(L);
    uint32_t part = 0;
    if (stc_get_value(L, body, STC_BODY_VALUE_SHAPES) == LUA_TTABLE) {
        lua_pushvalue(L, key);
        (void)lua_rawget(L, -2);
        part = (uint32_t)lua_tointeger(L, -1) - 1;
    }
    /* An entry may be left over from a shape that is gone, or that memory did not suffice to add. */
    bool found = part < body_at(L, body)->part_count;
    if (found) {
        stc_push_local_shape(L, body, part);
        if (lua_type(L, key) == LUA_TSTRING) stc_get_value(L, -1, STC_SHAPE_NAME);
        found = lua_rawequal(L, -1, key);
    }
    lua_settop(L, top);
    return found ? part : STC_NONE;
}

/* Sets list[shape] and list[its name] to a place, or with 0 to nil. */
static void index_shape(lua_State *L, int list, int shape, uint32_t place, int unless_in_body) {
    int top = lua_gettop(L);
    lua_pushvalue(L, shape);
    stc_get_value(L, -1, STC_SHAPE_NAME);
    for (int key = top + 1; key <= top + 2; key++) {
        if (lua_isnil(L, key) || (unless_in_body && stc_find_part(L, unless_in_body, key) != STC_NONE)) continue;
        lua_pushvalue(L, key);
        if (place > 0) {
            lua_pushinteger(L, place);
        } else {
            lua_pushnil(L);
        }
        lua_rawset(L, list);
    }
    lua_settop(L, top);
}

static bool has_room(const StcBody *body, uint32_t extra, bool needs_block) {
    return stc_has_block(body) ? body->part_count + extra <= body->block->capacity
                               : !needs_block && body->part_count + extra <= 1;
}

/* The last thing that it does is to find that there is room, so no finalizer can have used that up. */
void stc_make_room_for_parts(lua_State *L, int index, uint32_t extra, bool needs_block) {
    StcBody *body = body_at(L, index);
    for (int top = lua_gettop(L); !has_room(body, extra, needs_block); lua_settop(L, top)) {
        if (body->part_count + extra > STC_MAX_PARTS)
            stc_raise(L, "more than the limit of %d shapes in a body", STC_MAX_PARTS);
        uint32_t capacity = stc_minu(body->part_count + stc_maxu(extra, body->part_count / 2), STC_MAX_PARTS);
        void *memory = stc_new_userdata(L, stc_part_block_size(capacity), 0);
        lua_createtable(L, stc_has_block(body) ? 0 : (int)capacity, stc_has_block(body) ? 0 : (int)capacity + 2);
        if (body->part_count > capacity) continue;
        int list = top + 2;
        stc_get_value(L, index, STC_BODY_VALUE_SHAPES);
        if (stc_has_block(body)) {
            lua_replace(L, list);
        } else if (body->part_count == 1) {
            index_shape(L, list, list + 1, 1, 0);
            lua_rawseti(L, list, 1);
        }
        lua_settop(L, list);
        if (!stc_has_block(body)) {
            lua_pushboolean(L, false);
            lua_rawseti(L, list, PLACED_KEY);
        }
        lua_pushvalue(L, top + 1);
        lua_rawseti(L, list, BLOCK_KEY);
        stc_body_take_block(body, memory, capacity);
        stc_set_value(L, index, STC_BODY_VALUE_SHAPES);
    }
}

void stc_push_new_users(lua_State *L) {
    lua_newtable(L);
    stc_push_shared(L, STC_SHARED_WEAK_KEYS);
    lua_setmetatable(L, -2);
}

/* Pushes the geometry, and then those. */
static void push_users(lua_State *L, int shape) {
    stc_get_value(L, shape, STC_SHAPE_PAYLOAD);
    stc_get_value(L, -1, STC_GEOMETRY_USERS);
}

/* It stays one when it loses the shape, which going back in time may bring back. */
static void note_user(lua_State *L, int body, int shape) {
    push_users(L, shape);
    lua_pushvalue(L, body);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

static bool has_geometry_among_parts(const StcBody *body, const void *geometry) {
    for (uint32_t part = 0; part < body->part_count; part++) {
        const StcShape *shape = stc_body_shape(body, part);
        if (stc_is_surface(shape) && shape->instance.geometry == geometry) return true;
    }
    return false;
}

void stc_tell_users_of_edit(lua_State *L, int shape, bool bounds_too) {
    push_users(L, shape);
    const void *geometry = lua_touserdata(L, -2);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        StcBody *body = body_at(L, -2);
        if (has_geometry_among_parts(body, geometry)) stc_body_note_edit(body, bounds_too);
    }
    lua_pop(L, 2);
}

void stc_add_part(lua_State *L, int index, const StcTransform *pose) {
    StcBody *body = body_at(L, index);
    int shape = lua_gettop(L);
    const StcShape *local = &((StcShapeObject *)lua_touserdata(L, shape))->shape;
    stc_make_room_for_parts(L, index, 1, pose || stc_is_scripted(local));
    if (stc_is_editable(local)) note_user(L, index, shape);
    if (stc_has_block(body)) {
        stc_get_value(L, index, STC_BODY_VALUE_SHAPES);
        index_shape(L, shape + 1, shape, body->part_count + 1u, index);
        lua_insert(L, shape);
        lua_rawseti(L, shape, body->part_count + 1);
        lua_pop(L, 1);
    } else {
        stc_set_value(L, index, STC_BODY_VALUE_SHAPES);
    }
    stc_body_add_shape(body, local, pose);
}

/* A shape is the first member of its object. */
void stc_mark_shapes_used(const StcBody *body, uint32_t first) {
    for (uint32_t part = first; part < body->part_count; part++)
        ((StcShapeObject *)stc_body_parts(body)[part].local)->used = true;
}

void stc_add_listed_shapes(lua_State *L, int body, int list) {
    if (stc_to_shape(L, list)) stc_raise(L, "field 'shapes' must be a list of shapes, got one shape (write { shape })");
    uint32_t count = stc_read_list(L, list, "field 'shapes'", STC_MAX_PARTS);
    stc_make_room_for_parts(L, body, count, false);
    for (uint32_t i = 1; i <= count; i++) {
        (void)lua_rawgeti(L, list, i);
        if (!stc_to_shape(L, -1))
            stc_raise(L, "item %d of field 'shapes' must be a shape, got %s", (int)i, stc_describe(L, -1));
        stc_add_part(L, body, NULL);
    }
}

void stc_copy_shapes(lua_State *L, int body, int source) {
    const StcBody *from = body_at(L, source);
    stc_make_room_for_parts(L, body, from->part_count, false);
    for (uint32_t part = 0; part < from->part_count; part++) {
        const StcTransform *pose = stc_body_part_pose(from, part);
        StcTransform copy = pose ? *pose : stc_identity_transform();
        stc_push_local_shape(L, source, part);
        stc_add_part(L, body, pose ? &copy : NULL);
    }
}

/* The body has already lost the part. Only existing keys are written, so this cannot fail. */
static void close_gap(lua_State *L, int body, int list, int removed, uint32_t part) {
    uint32_t count = body_at(L, body)->part_count;
    for (uint32_t place = part + 1; place <= count + 1; place++) {
        if (place <= count) {
            (void)lua_rawgeti(L, list, (lua_Integer)place + 1);
        } else {
            lua_pushnil(L);
        }
        lua_rawseti(L, list, place);
    }
    /* Backwards, so that the first of equals has the last word. */
    for (uint32_t place = count; place > 0; place--) {
        (void)lua_rawgeti(L, list, place);
        index_shape(L, list, lua_gettop(L), place, 0);
        lua_pop(L, 1);
    }
    index_shape(L, list, removed, 0, body);
    lua_pushboolean(L, false);
    lua_rawseti(L, list, PLACED_KEY);
}

void stc_remove_part(lua_State *L, int body, uint32_t part) {
    int removed = lua_gettop(L) + 1;
    stc_push_local_shape(L, body, part);
    if (body_at(L, body)->world) {
        stc_get_value(L, body, STC_BODY_VALUE_MANAGER);
        stc_keep_lost_shape(L, removed + 1, removed);
        lua_pop(L, 1);
    }
    stc_body_remove_shape(body_at(L, body), part);
    if (stc_get_value(L, body, STC_BODY_VALUE_SHAPES) == LUA_TTABLE) {
        close_gap(L, body, removed + 1, removed, part);
    } else {
        lua_pushnil(L);
        stc_set_value(L, body, STC_BODY_VALUE_SHAPES);
    }
    lua_settop(L, removed - 1);
}

/* A block never shrinks, so the body has room for all the parts that it has ever had. */
void stc_reserve_shapes(lua_State *L, int held, int body, const StcMake *make) {
    int list = lua_gettop(L) + 1;
    bool has_list = stc_get_value(L, body, STC_BODY_VALUE_SHAPES) == LUA_TTABLE;
    for (uint32_t part = 0; has_list && part < make->part_count; part++) {
        lua_pushinteger(L, (lua_Integer)part + 1);
        stc_reserve_key(L, list);
        stc_push_held(L, held, make->handles[STC_HELD_SHAPES + part]);
        if (stc_get_value(L, -1, STC_SHAPE_NAME) != LUA_TNIL) stc_reserve_key(L, list);
        lua_settop(L, list + 1);
        stc_reserve_key(L, list);
    }
    lua_pop(L, 1);
}

static void put_back_list(lua_State *L, int held, int list, const StcMake *make, uint32_t old_count) {
    stc_void_keys(L, list);
    /* Backwards, so that the first of equals has the last word. */
    for (uint32_t place = stc_maxu(old_count, make->part_count); place > 0; place--) {
        if (place <= make->part_count) {
            stc_push_held(L, held, make->handles[STC_HELD_SHAPES + place - 1]);
            index_shape(L, list, list + 1, place, 0);
        } else {
            lua_pushnil(L);
        }
        lua_rawseti(L, list, place);
    }
    stc_drop_void_keys(L, list);
    lua_pushboolean(L, false);
    lua_rawseti(L, list, PLACED_KEY);
}

void stc_put_back_shapes(lua_State *L, int held, int body, StcMake *make) {
    StcBody *core = body_at(L, body);
    if (stc_get_value(L, body, STC_BODY_VALUE_SHAPES) == LUA_TTABLE) {
        put_back_list(L, held, lua_gettop(L), make, core->part_count);
    } else {
        stc_push_held(L, held, make->part_count > 0 ? make->handles[STC_HELD_SHAPES] : 0);
        stc_set_value(L, body, STC_BODY_VALUE_SHAPES);
    }
    lua_pop(L, 1);
    for (uint32_t part = 0; part < make->part_count; part++) {
        const StcShapeObject *object = stc_push_held(L, held, make->handles[STC_HELD_SHAPES + part]);
        stc_restore_shape(core, part, &object->shape);
        lua_pop(L, 1);
    }
    stc_restore_shapes(core, make);
}
