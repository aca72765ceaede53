/* Making a body: from fields, from another body, or from both. */
#include "binding/api/body_motion.h"
#include "binding/api/methods.h"
#include "binding/object/body_object.h"
#include "binding/object/body_parts.h"
#include "binding/object/body_types.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"

/* The stack while a body is made. The first two may be nil. */
enum { NEW_SOURCE = 1, NEW_FIELDS, NEW_BODY };

typedef enum {
    BODY_FIELD_TYPE,
    BODY_FIELD_SHAPES,
    BODY_FIELD_POSITION,
    BODY_FIELD_SCALE,
    BODY_FIELD_ORIENTATION,
    BODY_FIELD_DATA,
    BODY_FIELD_NAME,
    BODY_FIELD_ENABLED,
    BODY_FIELD_CONTINUOUS,
    BODY_FIELD_VELOCITY,
    BODY_FIELD_ANGULAR_VELOCITY,
    BODY_FIELD_TAGS,
} BodyField;

static const char *const body_fields[] = {"type", "shapes",  "position",   "scale",    "orientation",      "data",
                                          "name", "enabled", "continuous", "velocity", "angular_velocity", "tags",
                                          NULL};

/* `given` has a bit for each field that may be there: most bodies have few, and looking one up is slow. */
static bool push_field(lua_State *L, uint32_t given, BodyField field) {
    return (given >> field & 1) && stc_push_field(L, NEW_FIELDS, body_fields[field]);
}

static void read_pose_and_switches(lua_State *L, uint32_t given, StcBody *body) {
    if (push_field(L, given, BODY_FIELD_ENABLED))
        stc_body_set_enabled(body, stc_read_boolean(L, -1, "field 'enabled'"));
    if (push_field(L, given, BODY_FIELD_CONTINUOUS))
        stc_body_set_continuous(body, stc_read_boolean(L, -1, "field 'continuous'"));
    if (push_field(L, given, BODY_FIELD_POSITION)) stc_body_place_adrift(body, stc_read_vec(L, -1, "field 'position'"));
    if (push_field(L, given, BODY_FIELD_SCALE)) stc_body_set_scale(body, stc_read_body_scale(L, -1, "field 'scale'"));
    if (push_field(L, given, BODY_FIELD_ORIENTATION)) stc_body_turn(body, stc_read_quat(L, -1, "field 'orientation'"));
    lua_settop(L, NEW_BODY);
}

static void read_values(lua_State *L, uint32_t given, bool has_source) {
    if (push_field(L, given, BODY_FIELD_TYPE)) {
        stc_check_type(L, -1, "field 'type'");
    } else if (has_source) {
        stc_get_value(L, NEW_SOURCE, STC_BODY_VALUE_TYPE);
    } else {
        lua_pushinteger(L, 0);
    }
    stc_set_body_type(L, NEW_BODY);

    if (push_field(L, given, BODY_FIELD_NAME)) {
        stc_check_string(L, -1, "field 'name'");
    } else if (has_source) {
        stc_get_extra(L, NEW_SOURCE, STC_EXTRA_NAME);
    }
    if (lua_gettop(L) > NEW_BODY) stc_set_extra(L, NEW_BODY, STC_EXTRA_NAME);

    if (!push_field(L, given, BODY_FIELD_DATA) && has_source) {
        stc_get_value(L, NEW_SOURCE, STC_BODY_VALUE_DATA);
        if (stc_is_plain_table(L, -1)) stc_push_copy(L, -1, false);
    }
    if (lua_gettop(L) > NEW_BODY) stc_set_value(L, NEW_BODY, STC_BODY_VALUE_DATA);
    lua_settop(L, NEW_BODY);
}

static int make_body(lua_State *L, const char *what, bool is_trial) {
    lua_settop(L, NEW_FIELDS);
    uint32_t given = lua_isnil(L, NEW_FIELDS) ? 0 : stc_check_fields(L, NEW_FIELDS, what, body_fields);
    StcBody *body = stc_new_userdata(L, sizeof *body, STC_BODY_VALUES);
    stc_body_init(body);
    lua_pushvalue(L, STC_UP_BODY_META);
    lua_setmetatable(L, NEW_BODY);

    const StcBody *source = stc_to_body(L, NEW_SOURCE);
    if (source) stc_body_take_after(body, source);
    read_pose_and_switches(L, given, body);
    read_values(L, given, source != NULL);
    if (push_field(L, given, BODY_FIELD_TAGS) ||
        (source && (source->flags & STC_BODY_TAGGED) && stc_push_body_tags(L, NEW_SOURCE) > 0)) {
        stc_add_listed_tags(L, NEW_BODY, NEW_BODY + 1);
    }
    lua_settop(L, NEW_BODY);
    if (source || (given & (1u << BODY_FIELD_VELOCITY | 1u << BODY_FIELD_ANGULAR_VELOCITY)))
        stc_read_velocities(L, NEW_BODY, NEW_FIELDS, source);
    if (push_field(L, given, BODY_FIELD_SHAPES)) {
        stc_add_listed_shapes(L, NEW_BODY, NEW_BODY + 1);
    } else if (source) {
        stc_copy_shapes(L, NEW_BODY, NEW_SOURCE);
    }
    if (is_trial) return 0;
    stc_mark_shapes_used(body, 0);
    lua_settop(L, NEW_BODY);
    return 1;
}

int stc_l_body(lua_State *L) {
    lua_pushnil(L);
    lua_insert(L, NEW_SOURCE);
    return make_body(L, "argument 'fields'", false);
}

int stc_l_clone(lua_State *L) {
    stc_self_body(L);
    return make_body(L, "argument 'overrides'", false);
}

/* core.new_body(name, source, fields, trial): stc.body or clone, for a Lua function that wants its own name in errors.
 * A trial only checks the fields: it uses up no shape, and returns nothing. */
int stc_l_new_body(lua_State *L) {
    lua_pushliteral(L, "new_body");
    lua_replace(L, STC_UP_NAME);
    stc_check_string(L, 1, "argument 'name'");
    bool has_source = !lua_isnoneornil(L, 2), is_trial = lua_toboolean(L, 4);
    if (has_source) stc_read_body(L, 2, "argument 'source'");
    lua_pushvalue(L, 1);
    lua_replace(L, STC_UP_NAME);
    lua_remove(L, 1);
    return make_body(L, has_source ? "argument 'overrides'" : "argument 'fields'", is_trial);
}
