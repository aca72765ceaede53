/* manager:separate(selector, options) */
#include "binding/api/move_by.h"
#include "binding/api/move_options.h"
#include "binding/object/names.h"
#include "binding/runtime/arguments.h"
#include "binding/script/selector.h"
#include "mover/crowd.h"

enum { SEPARATE_SELECTOR = 2, SEPARATE_OPTIONS = 3, CROWD_HIT_VALUES = STC_MOVE_HIT_VALUES + 1 };

static void plan_parting(lua_State *L, StcManager *manager, const StcSelector *selector, StcMoveCall *move) {
    StcWorld *world = &manager->world;
    StcCrowd *crowd = &manager->mover.crowd;
    stc_begin_call(L, &move->call, manager);
    stc_begin_move_queries(move, NULL);
    if (!stc_list_crowd(world, stc_spell_selector(L, selector, stc_find_name), crowd)) stc_raise_out_of_memory(L);
    for (uint32_t i = 0; i < crowd->slots.count; i++) {
        stc_check_movable(L, stc_slot(world, crowd->slots.items[i])->body, "a body that argument 'selector' matches");
    }
    stc_plan_parting(&move->query, &manager->mover, &move->options);
    stc_end_call(&move->call);
    stc_check_alive(L, manager);
}

/* The arguments of every call of `on_hit` go into a table before the first, which may do anything. No finalizer may run
 * while it is filled, so it grows only by setting its items. */
static lua_Integer list_crowd_hits(lua_State *L, int list, const StcCrowd *crowd) {
    lua_Integer count = 0;
    for (uint32_t i = 0; i < crowd->members.count; i++) {
        StcMove move;
        if (!stc_member_move(crowd, i, &move)) continue;
        for (uint32_t j = 0; j < move.hit_count; j++, count += CROWD_HIT_VALUES) {
            stc_push_move_hit(L, &move.hits[j]);
            stc_push_slot_body(L, 1, crowd->slots.items[i]);
            for (int k = CROWD_HIT_VALUES; k > 0; k--) lua_rawseti(L, list, count + k);
        }
    }
    return count;
}

static void report_crowd_hits(lua_State *L, int on_hit, int list, lua_Integer count) {
    for (lua_Integer done = 0; done < count; done += CROWD_HIT_VALUES) {
        lua_pushvalue(L, on_hit);
        for (int k = 1; k <= CROWD_HIT_VALUES; k++) (void)lua_rawgeti(L, list, done + k);
        lua_call(L, CROWD_HIT_VALUES, 0);
    }
}

static int l_separate(lua_State *L) {
    StcManager *manager = stc_self_manager(L);
    static const StcSelectorWording wording = STC_SELECTOR_WORDING("argument 'selector'");
    lua_settop(L, SEPARATE_OPTIONS);
    StcSelector selector = stc_read_selector(L, SEPARATE_SELECTOR, "argument 'selector'", &wording, NULL);
    StcMoveCall move;
    stc_read_move_options(L, SEPARATE_OPTIONS, &move);
    if (move.on_hit) lua_newtable(L);
    int list = lua_gettop(L);

    stc_check_alive(L, manager);
    stc_check_unlocked(L, manager->runtime);
    plan_parting(L, manager, &selector, &move);
    const StcCrowd *crowd = &manager->mover.crowd;
    lua_Integer moved = 0;
    for (uint32_t i = 0; i < crowd->members.count; i++) {
        StcMove plan;
        if (!stc_member_move(crowd, i, &plan)) continue;
        stc_check_move_in_range(L, plan.position);
        vec3s position = stc_slot(&manager->world, crowd->slots.items[i])->body->transform.position;
        moved += !glms_vec3_eqv(stc_to_float(plan.position), position);
    }
    lua_Integer values = move.on_hit ? list_crowd_hits(L, list, crowd) : 0;
    if (!move.dry_run && !stc_make_parting(&manager->world, crowd)) stc_raise_out_of_memory(L);
    report_crowd_hits(L, move.on_hit, list, values);
    lua_pushinteger(L, moved);
    return 1;
}

const luaL_Reg stc_crowd_methods[] = {{"separate", l_separate}, {NULL, NULL}};
