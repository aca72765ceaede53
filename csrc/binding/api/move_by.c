#include "binding/api/move_by.h"

#include "binding/object/body_object.h"
#include "binding/runtime/arguments.h"
#include "binding/script/call.h"
#include "mover/mover.h"

enum { MOVE_MANAGER = 1, MOVE_BODY = 2, HIT_VALUES = 7, RESULTS = 7 };

typedef struct {
    StcMoveOptions move;
    StcFilter filter;
    int accept, on_hit; /* stack indices, or 0 */
} Options;

typedef struct {
    StcCall call; /* first, so that a hook can find the rest */
    int accept;
} MoveCall;

/* Adding zero turns -0 into 0, which a script would otherwise print. */
static int push_normal(lua_State *L, StcDvec normal) { return stc_push_vec(L, stc_add(normal, stc_dvec(0, 0, 0))); }

static bool ask_accept(StcHooks *hooks, const StcBody *other, StcDvec normal) {
    MoveCall *move = (MoveCall *)hooks;
    lua_State *L = move->call.L;
    lua_pushvalue(L, move->accept);
    stc_call_push_body(&move->call, other);
    if (!stc_call_script(&move->call, 1 + push_normal(L, normal), 1)) return true;
    bool blocks =
        lua_isnil(L, -1) || lua_toboolean(L, -1); /* a forgotten `return` must not drop a body out of the level */
    lua_pop(L, 1);
    return blocks;
}

static int take_function(lua_State *L, int table, const char *name, const char *what) {
    if (!stc_push_field(L, table, name)) return 0;
    stc_check_function(L, lua_gettop(L), what);
    return lua_gettop(L);
}

static double read_slope(lua_State *L, int index) {
    const char *what = "field 'max_slope'";
    double slope = stc_read_finite(L, index, what);
    if (slope < 0 || slope > GLM_PI_2 + 1e-3) stc_raise_expected(L, index, what, "an angle in radians from 0 to pi/2");
    return slope;
}

/* Leaves the values on the stack, where no script can replace them. */
static Options read_options(lua_State *L, int table) {
    static const char *const known[] = {"step_height", "snap", "filter", "up", "max_slope", "accept", "on_hit", NULL};
    Options options = {.move = {.up = {{0, 1, 0}}, .max_slope = GLM_PI_4}};
    if (lua_isnoneornil(L, table)) return options;
    stc_check_fields(L, table, "argument 'options'", known);

    StcMoveOptions *move = &options.move;
    if (stc_push_field(L, table, "up")) move->up = stc_read_direction(L, lua_gettop(L), "field 'up'");
    if (stc_push_field(L, table, "max_slope")) move->max_slope = read_slope(L, lua_gettop(L));
    if (stc_push_field(L, table, "step_height")) {
        move->step_height = stc_read_size(L, lua_gettop(L), "field 'step_height'");
    }
    if (stc_push_field(L, table, "snap")) move->snap = stc_read_size(L, lua_gettop(L), "field 'snap'");
    options.accept = take_function(L, table, "accept", "field 'accept'");
    options.on_hit = take_function(L, table, "on_hit", "field 'on_hit'");
    if (options.accept) move->accept = ask_accept;
    if (stc_push_field(L, table, "filter")) options.filter = stc_read_filter(L, lua_gettop(L), "field 'filter'");
    return options;
}

static void check_movable(lua_State *L, const StcBody *body) {
    for (uint32_t i = 0; i < body->part_count; i++) {
        const StcShape *shape = stc_body_parts(body)[i].local;
        if (stc_is_bounded_convex(shape) || stc_is_scripted(shape)) continue;
        stc_raise(L, "argument 'body' must have only bounded convex shapes, but has a %s",
                  stc_shape_type_name(shape->type));
    }
}

static void check_in_range(lua_State *L, StcDvec position) {
    for (int k = 0; k < 3; k++) {
        if (fabs(position.raw[k]) <= STC_MAX_COORDINATE) continue;
        stc_raise(L, "the move must end within 1e6 of the origin, but would take %c to %f", "xyz"[k], position.raw[k]);
    }
}

static StcMove plan_move(lua_State *L, StcManager *manager, StcDvec way, const Options *options) {
    MoveCall move;
    move.accept = options->accept;
    stc_begin_call(L, &move.call, manager);
    StcQuery query = stc_begin_query(&move.call, &options->filter, stc_call_subject(&move.call, MOVE_BODY));
    StcMove plan;
    stc_plan_move(&query, &manager->mover, way, &options->move, &plan);
    stc_end_call(&move.call);
    stc_check_alive(L, manager);
    return plan;
}

static int push_results(lua_State *L, StcDvec gone, const StcMove *plan) {
    stc_push_vec(L, gone);
    if (plan->grounded) {
        stc_push_slot_body(L, MOVE_MANAGER, plan->ground.slot);
        push_normal(L, plan->ground.normal);
    } else {
        for (int i = 0; i < 4; i++) lua_pushnil(L);
    }
    if (plan->stuck) lua_pushboolean(L, true);
    return RESULTS + plan->stuck;
}

/* Every hit goes onto the stack before the first call, which may remove its body or make another move. */
static void report_hits(lua_State *L, int on_hit, const StcMove *plan) {
    for (uint32_t i = plan->hit_count; i-- > 0;) {
        lua_pushvalue(L, on_hit);
        stc_push_slot_body(L, MOVE_MANAGER, plan->hits[i].slot);
        stc_push_vec(L, plan->hits[i].point);
        push_normal(L, plan->hits[i].normal);
    }
    for (uint32_t i = 0; i < plan->hit_count; i++) lua_call(L, HIT_VALUES, 0);
}

int stc_l_move_by(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    StcBody *body = stc_read_body(L, MOVE_BODY, "argument 'body'");
    int next = MOVE_BODY + 1;
    StcDvec way = stc_widen(stc_take_vec(L, &next, STC_VECTOR_NAMES("move", "dx", "dy", "dz")));
    if (!lua_checkstack(L, 2 * LUA_MINSTACK)) stc_raise_out_of_memory(L);
    Options options = read_options(L, next);

    stc_check_alive(L, manager);
    stc_check_unlocked(L, manager->runtime);
    check_movable(L, body);
    StcMove plan = plan_move(L, manager, way, &options);
    check_in_range(L, plan.position);

    int room = RESULTS + 2 + (options.on_hit ? (int)plan.hit_count * (1 + HIT_VALUES) : 0);
    StcDvec start = stc_widen(body->transform.position);
    if (!lua_checkstack(L, room) || !stc_make_move(&manager->world, body, &plan)) stc_raise_out_of_memory(L);
    int results = push_results(L, stc_sub(stc_widen(body->transform.position), start), &plan);
    if (options.on_hit) report_hits(L, options.on_hit, &plan);
    return results;
}
