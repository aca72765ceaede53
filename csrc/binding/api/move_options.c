#include "binding/api/move_options.h"

#include "binding/object/body_parts.h"
#include "binding/runtime/arguments.h"

#include <string.h>

typedef enum {
    OPTION_STEP_HEIGHT,
    OPTION_SNAP,
    OPTION_FILTER,
    OPTION_UP,
    OPTION_MAX_SLOPE,
    OPTION_ACCEPT,
    OPTION_ON_HIT,
    OPTION_ONE_WAY,
    OPTION_LOCK,
    OPTION_DRY_RUN,
    MOVE_OPTIONS
} MoveOption;

static const char *const move_option_names[] = {"step_height", "snap",    "filter", "up",      "max_slope", "accept",
                                                "on_hit",      "one_way", "lock",   "dry_run", NULL};

/* Adding zero turns -0 into 0, which a script would otherwise print. */
int stc_push_move_normal(lua_State *L, StcDvec normal) { return stc_push_vec(L, stc_add(normal, stc_dvec(0, 0, 0))); }

int stc_push_shape_and_triangle(lua_State *L, int body, const StcSurfaceId *surface) {
    stc_push_local_shape(L, body, surface->part);
    if (surface->triangle) {
        lua_pushinteger(L, surface->triangle);
    } else {
        lua_pushnil(L);
    }
    return 2;
}

int stc_push_move_hit(lua_State *L, const StcMoveHit *hit) {
    stc_push_slot_body(L, 1, hit->surface.slot);
    int body = lua_gettop(L);
    stc_push_vec(L, hit->point);
    stc_push_move_normal(L, hit->normal);
    stc_push_shape_and_triangle(L, body, &hit->surface);
    return STC_MOVE_HIT_VALUES;
}

static bool ask_accept(StcHooks *hooks, const StcSurfaceId *surface, StcDvec normal) {
    StcMoveCall *move = (StcMoveCall *)hooks;
    lua_State *L = move->call.L;
    lua_pushvalue(L, move->accept);
    stc_push_slot_body(L, 1, surface->slot);
    int body = lua_gettop(L);
    stc_push_move_normal(L, normal);
    stc_push_shape_and_triangle(L, body, surface);
    if (!stc_call_script(&move->call, lua_gettop(L) - body + 1, 1)) return true;
    /* A forgotten `return` must not drop a body out of the level. */
    bool blocks = lua_isnil(L, -1) || lua_toboolean(L, -1);
    lua_pop(L, 1);
    return blocks;
}

static MoveOption option_named_by(lua_State *L, int key) {
    if (lua_type(L, key) != LUA_TSTRING) return MOVE_OPTIONS;
    size_t length = 0;
    const char *name = lua_tolstring(L, key, &length);
    MoveOption option = 0;
    while (option < MOVE_OPTIONS &&
           (*move_option_names[option] != *name || strcmp(move_option_names[option], name) != 0))
        option++;
    return strlen(name) == length ? option : MOVE_OPTIONS;
}

/* Pushes the options that a table has, and notes where. Going through a plain table costs less than asking it for each
 * of ten. */
static void push_move_options(lua_State *L, int table, int indices[MOVE_OPTIONS]) {
    bool inherits = lua_type(L, table) != LUA_TTABLE || lua_getmetatable(L, table);
    if (!inherits) {
        for (lua_pushnil(L); lua_next(L, table); lua_insert(L, -2)) {
            MoveOption option = option_named_by(L, -2);
            if (option == MOVE_OPTIONS) stc_check_fields(L, table, "argument 'options'", move_option_names);
            if (option < MOVE_OPTIONS) indices[option] = lua_gettop(L) - 1;
        }
        return;
    }
    stc_check_fields(L, table, "argument 'options'", move_option_names);
    for (MoveOption option = 0; option < MOVE_OPTIONS; option++) {
        if (stc_push_field(L, table, move_option_names[option])) indices[option] = lua_gettop(L);
    }
}

static double read_slope(lua_State *L, int index) {
    const char *what = "field 'max_slope'";
    double slope = stc_read_finite(L, index, what);
    if (slope < 0 || slope > GLM_PI_2 + 1e-3) stc_raise_expected(L, index, what, "an angle in radians from 0 to pi/2");
    return slope;
}

void stc_read_move_options(lua_State *L, int table, StcMoveCall *out) {
    int at[MOVE_OPTIONS] = {0};
    if (!lua_checkstack(L, 3 * LUA_MINSTACK)) stc_raise_out_of_memory(L);
    if (!lua_isnoneornil(L, table)) push_move_options(L, table, at);

    StcMoveOptions *options = &out->options;
    *options = (StcMoveOptions){.up = {{0, 1, 0}}, .max_slope = GLM_PI_4};
    if (at[OPTION_UP]) options->up = stc_read_direction(L, at[OPTION_UP], "field 'up'");
    if (at[OPTION_LOCK]) options->lock = stc_read_direction(L, at[OPTION_LOCK], "field 'lock'");
    if (at[OPTION_MAX_SLOPE]) options->max_slope = read_slope(L, at[OPTION_MAX_SLOPE]);
    if (at[OPTION_STEP_HEIGHT]) options->step_height = stc_read_size(L, at[OPTION_STEP_HEIGHT], "field 'step_height'");
    if (at[OPTION_SNAP]) options->snap = stc_read_size(L, at[OPTION_SNAP], "field 'snap'");
    out->dry_run = at[OPTION_DRY_RUN] && stc_read_boolean(L, at[OPTION_DRY_RUN], "field 'dry_run'");

    out->accept = at[OPTION_ACCEPT];
    out->on_hit = at[OPTION_ON_HIT];
    if (out->accept) stc_check_function(L, out->accept, "field 'accept'");
    if (out->on_hit) stc_check_function(L, out->on_hit, "field 'on_hit'");
    if (out->on_hit) stc_check_nesting(L, stc_runtime(L));
    options->accept = out->accept ? ask_accept : NULL;

    out->has_one_way = at[OPTION_ONE_WAY] != 0;
    out->filter = at[OPTION_FILTER] ? stc_read_filter(L, at[OPTION_FILTER], "field 'filter'") : (StcFilter){0};
    if (out->has_one_way) out->one_way = stc_read_filter(L, at[OPTION_ONE_WAY], "field 'one_way'");
}

void stc_begin_move_queries(StcMoveCall *move, const StcBody *subject) {
    if (move->has_one_way) {
        move->one_way_call = move->call;
        move->one_way_query = stc_begin_query(&move->one_way_call, &move->one_way, subject);
        move->options.one_way = &move->one_way_query;
    }
    move->query = stc_begin_query(&move->call, &move->filter, subject);
}

void stc_check_movable(lua_State *L, const StcBody *body, const char *what) {
    bool can_be_stopped = body->part_count == 0;
    for (uint32_t i = 0; i < body->part_count; i++) {
        const StcShape *shape = stc_body_parts(body)[i].local;
        if (stc_is_scripted(shape)) continue;
        can_be_stopped = true;
        if (stc_is_bounded_convex(shape)) continue;
        stc_raise(L, "%s must have only bounded convex shapes, but has a %s", what, stc_shape_type_name(shape->type));
    }
    if (!can_be_stopped)
        stc_raise(L, "%s has only script-defined shapes, which nothing can stop: add a built-in one", what);
}

void stc_check_move_in_range(lua_State *L, StcDvec position) {
    for (int k = 0; k < 3; k++) {
        if (fabs(position.raw[k]) <= STC_MAX_COORDINATE) continue;
        stc_raise(L, "the move must end within 1e6 of the origin, but would take %c to %f", "xyz"[k], position.raw[k]);
    }
}
