#include "binding/api/move_by.h"

#include "binding/api/journal.h"
#include "binding/api/move_options.h"
#include "binding/object/body_object.h"
#include "binding/runtime/arguments.h"

enum { MOVE_MANAGER = 1, MOVE_BODY = 2, MOVE_RESULTS = 10, MOVE_GROUND_RESULTS = 4 };

static void plan_move(lua_State *L, StcManager *manager, StcDvec way, StcMoveCall *move, StcMove *out) {
    stc_begin_call(L, &move->call, manager);
    stc_begin_move_queries(move, stc_call_subject(&move->call, MOVE_BODY));
    stc_plan_move(&move->query, &manager->mover, way, &move->options, out);
    stc_end_call(&move->call);
    stc_check_alive(L, manager);
}

static int push_move_results(lua_State *L, StcDvec gone, const StcMove *plan) {
    int first = lua_gettop(L);
    stc_push_vec(L, gone);
    int ground = lua_gettop(L) + 1;
    if (plan->grounded) {
        stc_push_slot_body(L, MOVE_MANAGER, plan->ground.surface.slot);
        stc_push_move_normal(L, plan->ground.normal);
    } else {
        lua_settop(L, lua_gettop(L) + MOVE_GROUND_RESULTS);
    }
    if (plan->stuck) {
        lua_pushboolean(L, true);
    } else {
        lua_pushnil(L);
    }
    if (plan->grounded) {
        stc_push_shape_and_triangle(L, ground, &plan->ground.surface);
    } else {
        lua_settop(L, first + MOVE_RESULTS);
    }
    return MOVE_RESULTS;
}

/* Every hit goes onto the stack before the first call, which may remove its body or make another move. */
static void report_hits(lua_State *L, int on_hit, const StcMove *plan) {
    for (uint32_t i = plan->hit_count; i-- > 0;) {
        lua_pushvalue(L, on_hit);
        stc_push_move_hit(L, &plan->hits[i]);
    }
    for (uint32_t i = 0; i < plan->hit_count; i++) lua_call(L, STC_MOVE_HIT_VALUES, 0);
}

int stc_l_move_by(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    StcBody *body = stc_read_body(L, MOVE_BODY, "argument 'body'");
    int next = MOVE_BODY + 1;
    StcDvec way = stc_widen(stc_take_vec(L, &next, STC_VECTOR_NAMES("move", "dx", "dy", "dz")));
    StcMoveCall move;
    stc_read_move_options(L, next, &move);

    stc_check_alive(L, manager);
    stc_check_unlocked(L, manager->runtime);
    stc_check_movable(L, body, "argument 'body'");
    StcMove plan;
    plan_move(L, manager, way, &move, &plan);
    stc_check_move_in_range(L, plan.position);

    int room = LUA_MINSTACK + (move.on_hit ? (int)plan.hit_count * (1 + STC_MOVE_HIT_VALUES) : 0);
    StcDvec gone = stc_sub(stc_as_stored(plan.position), stc_widen(body->transform.position));
    if (!lua_checkstack(L, room)) stc_raise_out_of_memory(L);
    if (STC_UNLIKELY(manager->is_watched)) {
        stc_log_move(&move.call, &(StcInquiry){.move = way, .filter = lua_istable(L, next) ? next : 0}, &plan);
    }
    if (!move.dry_run && !stc_make_move(&manager->world, body, &plan)) stc_raise_out_of_memory(L);
    int results = push_move_results(L, gone, &plan);
    if (move.on_hit) report_hits(L, move.on_hit, &plan);
    return results;
}
