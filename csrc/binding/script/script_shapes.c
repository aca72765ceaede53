/* Defining shape types and their tests. STC_SHARED_SHAPE_TYPES maps a name to its type, a type to its definition (an
 * array of StcDefinitionPart), and 0 to the last type given out. STC_SHARED_SHAPE_TESTS is keyed by a pair of types. */
#include "binding/script/script_shapes.h"

#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"

enum { TYPE_LIMIT = STC_FIRST_SCRIPT_TYPE + 10000 };

#define UP_TYPE lua_upvalueindex(STC_UPVALUES + 1)

void stc_push_definition(lua_State *L, uint32_t type, StcDefinitionPart part) {
    stc_push_shared(L, STC_SHARED_SHAPE_TYPES);
    (void)lua_rawgeti(L, -1, type);
    (void)lua_rawgeti(L, -1, part);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

const char *stc_push_shape_type_name(lua_State *L, uint32_t type) {
    if (type < STC_FIRST_SCRIPT_TYPE) return lua_pushfstring(L, "%s", stc_shape_type_name(type));
    stc_push_definition(L, type, STC_DEFINITION_NAME);
    return lua_tostring(L, -1);
}

static lua_Integer test_key(uint32_t first, uint32_t second) { return (lua_Integer)first * TYPE_LIMIT + second; }

void stc_push_shape_test(lua_State *L, uint32_t first, uint32_t second) {
    stc_push_shared(L, STC_SHARED_SHAPE_TESTS);
    (void)lua_rawgeti(L, -1, test_key(first, second));
    lua_remove(L, -2);
}

static uint32_t last_type(lua_State *L) {
    stc_push_shared(L, STC_SHARED_SHAPE_TYPES);
    (void)lua_rawgeti(L, -1, 0);
    uint32_t type = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return type;
}

static int l_construct(lua_State *L) {
    if (lua_type(L, 1) != LUA_TTABLE) stc_raise_expected(L, 1, "argument 'params'", "a table");
    stc_check_nesting(L, stc_runtime(L));
    lua_settop(L, 1);
    if (lua_getfield(L, 1, "name") != LUA_TNIL) stc_check_string(L, 2, "field 'name'");
    stc_push_copy(L, 1, true);
    stc_push_shape(L, &(StcShape){.type = (uint32_t)lua_tointeger(L, UP_TYPE)});
    lua_insert(L, 1);
    stc_set_value(L, 1, STC_SHAPE_PAYLOAD);
    stc_set_value(L, 1, STC_SHAPE_NAME);
    lua_settop(L, 1);
    return 1;
}

/* Pushes the definition that argument 1 gives, and returns its name. */
static const char *read_definition(lua_State *L) {
    static const char *const fields[] = {"name", "transform", "bounds", NULL};
    stc_check_fields(L, 1, "argument 'definition'", fields);
    lua_settop(L, 1);
    for (int i = 0; fields[i]; i++) (void)lua_getfield(L, 1, fields[i]);
    stc_check_string(L, 1 + STC_DEFINITION_NAME, "field 'name'");
    stc_check_function(L, 1 + STC_DEFINITION_TRANSFORM, "field 'transform'");
    stc_check_function(L, 1 + STC_DEFINITION_BOUNDS, "field 'bounds'");
    const char *name = lua_tostring(L, 1 + STC_DEFINITION_NAME);
    lua_createtable(L, STC_DEFINITION_BOUNDS, 0);
    for (int i = 1; i <= STC_DEFINITION_BOUNDS; i++) {
        lua_pushvalue(L, 1 + i);
        lua_rawseti(L, -2, i);
    }
    return name;
}

static int l_define_shape(lua_State *L) {
    enum { NAME = 1 + STC_DEFINITION_NAME, DEFINITION = 2 + STC_DEFINITION_BOUNDS, TYPES, CONSTRUCTOR, TYPE };
    stc_check_unlocked(L, stc_runtime(L));
    const char *name = read_definition(L);
    stc_push_shared(L, STC_SHARED_SHAPE_TYPES);
    lua_pushnil(L); /* its type, set once no finalizer can define another */
    stc_push_function(L, name, l_construct, 1);

    lua_pushvalue(L, NAME);
    bool is_new = lua_rawget(L, TYPES) == LUA_TNIL;
    uint32_t type = is_new ? last_type(L) + 1 : (uint32_t)lua_tointeger(L, TYPE);
    if (type == TYPE_LIMIT) stc_raise(L, "more than the limit of %d shape types", TYPE_LIMIT - STC_FIRST_SCRIPT_TYPE);
    lua_pushinteger(L, type);
    lua_replace(L, TYPE);
    lua_pushvalue(L, DEFINITION);
    lua_rawseti(L, TYPES, type);
    if (is_new) {
        lua_pushvalue(L, NAME);
        lua_pushvalue(L, TYPE);
        lua_rawset(L, TYPES);
        lua_pushvalue(L, TYPE);
        lua_rawseti(L, TYPES, 0);
    }
    stc_runtime(L)->definitions++;
    lua_pushvalue(L, TYPE);
    lua_setupvalue(L, CONSTRUCTOR, STC_UPVALUES + 1);
    return 2;
}

static uint32_t read_shape_type(lua_State *L, int index, const char *what) {
    double type = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : 0;
    if (!(type >= STC_SPHERE && type <= last_type(L) && type == floor(type))) {
        stc_raise_expected(L, index, what, "a shape type, such as stc.SPHERE or the second result of define_shape");
    }
    return (uint32_t)type;
}

static int l_add_collision_test(lua_State *L) {
    uint32_t a = read_shape_type(L, 1, "argument 'type_a'"), b = read_shape_type(L, 2, "argument 'type_b'");
    stc_check_function(L, 3, "argument 'fn'");
    stc_check_unlocked(L, stc_runtime(L));
    if (a < STC_FIRST_SCRIPT_TYPE && b < STC_FIRST_SCRIPT_TYPE) {
        stc_raise(L, "the test between the built-in types %s and %s cannot be replaced", stc_shape_type_name(a),
                  stc_shape_type_name(b));
    }
    stc_push_shared(L, STC_SHARED_SHAPE_TESTS);
    lua_pushvalue(L, 3);
    lua_rawseti(L, -2, test_key(a, b));
    if (a != b && lua_rawgeti(L, -1, test_key(b, a)) != LUA_TNIL) {
        lua_pushnil(L);
        lua_rawseti(L, -3, test_key(b, a));
    }
    stc_runtime(L)->definitions++;
    return 0;
}

void stc_open_script_shapes(lua_State *L) {
    lua_newtable(L);
    lua_pushinteger(L, STC_FIRST_SCRIPT_TYPE - 1);
    lua_rawseti(L, -2, 0);
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_SHAPE_TYPES);
    lua_newtable(L);
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_SHAPE_TESTS);
    stc_push_function(L, "", stc_l_place_parts, 0);
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_PLACE_PARTS);
    stc_push_function(L, "", stc_l_test_parts, 0);
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_TEST_PARTS);
}

const luaL_Reg stc_script_shape_functions[] = {
    {"define_shape", l_define_shape},
    {"add_collision_test", l_add_collision_test},
    {NULL, NULL},
};
