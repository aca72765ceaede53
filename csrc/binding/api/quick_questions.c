#include "binding/api/quick_questions.h"

#include "binding/api/methods.h"
#include "binding/api/questions.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/tables.h"
#include "narrow/narrow.h"
#include "world/refresh.h"

STC_INLINE void peek_push_vec(lua_State *L, StcDvec v) {
    for (int k = 0; k < 3; k++) stc_peek_push_number(L, v.raw[k]);
}

STC_INLINE int return_nil(lua_State *L) {
    stc_peek_push_constant(L, STC_LUA_TAG_NIL);
    return 1;
}

STC_INLINE bool peek_is_nil(const lua_State *L, int index) {
    return !stc_peek_has(L, index) || stc_peek(L, index)[STC_PEEK_TAG] == STC_LUA_TAG_NIL;
}

/* The body at `index`, refreshed, if it has one built-in shape, which is then its user value too. */
STC_INLINE StcBody *lone_body(const lua_State *L, int index) {
    StcBody *body = stc_peek_body(L, index);
    if (!body || body->part_count != 1 || stc_has_block(body)) return NULL;
    if (body->flags & (STC_BODY_MOVED | STC_BODY_RESHAPED)) stc_body_refresh(body);
    return body;
}

/* Whether a query with no filter can do without an StcCall: it will ask no script, and nothing listens. */
STC_INLINE bool is_ready_for_bare_query(StcManager *manager, const StcBody *subject) {
    StcWorld *world = &manager->world;
    if (manager->runtime->lock > 0 || manager->finalized || manager->is_watched) return false;
    if ((world->derived.body_flags & STC_BODY_SCRIPTED) || (subject && (subject->flags & STC_BODY_IGNORES)))
        return false;
    stc_world_clear_stacks(world);
    return stc_world_refresh(world);
}

STC_INLINE StcQuery bare_query(StcManager *manager, StcHooks *hooks, const StcBody *subject) {
    *hooks = (StcHooks){.status = STC_OK};
    return (StcQuery){.world = &manager->world, .hooks = hooks, .subject = subject, .wrapping = STC_BODY_WRAPPING};
}

STC_INLINE void end_bare_query(lua_State *L, const StcHooks *hooks) {
    if (STC_UNLIKELY(hooks->status != STC_OK)) stc_raise_out_of_memory(L);
}

STC_INLINE void peek_push_triangle(lua_State *L, uint32_t triangle) {
    stc_peek_push_tagged(L, &(int64_t){triangle}, triangle ? STC_LUA_TAG_INTEGER : STC_LUA_TAG_NIL);
}

static int return_body_hit(lua_State *L, const StcWorld *world, const StcBodyHit *hit) {
    const StcBody *body = stc_slot(world, hit->slot)->body;
    if (stc_has_block(body)) return stc_push_body_hit(L, hit);
    const StcValue *pushed = stc_peek_top(L);
    stc_peek_push_object(L, body, STC_BODY_VALUES);
    stc_peek_push_number(L, hit->hit.fraction);
    peek_push_vec(L, hit->hit.point);
    peek_push_vec(L, hit->hit.normal);
    stc_peek_push(L, stc_peek_user_value(pushed, STC_BODY_VALUE_SHAPES));
    peek_push_triangle(L, hit->hit.triangle);
    return STC_HIT_FIELDS;
}

int stc_l_quick_raycast(lua_State *L) {
    enum { FILTER = 8 };
    StcManager *manager = stc_peek_has(L, FILTER - 1) ? stc_peek_manager(L) : NULL;
    if (!manager || manager->runtime->closed) return stc_l_raycast(L);
    float x1 = stc_peek_number(L, 2), y1 = stc_peek_number(L, 3), z1 = stc_peek_number(L, 4);
    float x2 = stc_peek_number(L, 5), y2 = stc_peek_number(L, 6), z2 = stc_peek_number(L, 7);
    if (!stc_are_well_within_range(x1, y1, z1) || !stc_are_well_within_range(x2, y2, z2)) return stc_l_raycast(L);
    StcRay ray = {stc_dvec(x1, y1, z1), stc_dvec((double)x2 - x1, (double)y2 - y1, (double)z2 - z1)};
    StcBodyHit hit;
    bool has_filter = stc_peek_has(L, FILTER), found = false;
    if (has_filter || !is_ready_for_bare_query(manager, NULL)) {
        found = stc_cast_ray(L, manager, &ray, has_filter ? FILTER : 0, &hit);
    } else {
        StcHooks hooks;
        StcQuery query = bare_query(manager, &hooks, NULL);
        found = stc_query_ray(&query, &ray, &hit);
        end_bare_query(L, &hooks);
    }
    return found ? return_body_hit(L, &manager->world, &hit) : return_nil(L);
}

int stc_l_quick_sweep(lua_State *L) {
    StcManager *manager = stc_peek_has(L, 5) && !stc_peek_has(L, 6) ? stc_peek_manager(L) : NULL;
    const StcBody *subject = manager ? lone_body(L, 2) : NULL;
    if (!subject || !stc_is_bounded_convex(&subject->only.world)) return stc_l_sweep(L);
    float x = stc_peek_number(L, 3), y = stc_peek_number(L, 4), z = stc_peek_number(L, 5);
    if (!stc_are_well_within_range(x, y, z) || !is_ready_for_bare_query(manager, subject)) return stc_l_sweep(L);
    StcHooks hooks;
    StcQuery query = bare_query(manager, &hooks, subject);
    StcBodyHit hit;
    bool found = stc_query_sweep(&query, stc_dvec(x, y, z), &hit);
    end_bare_query(L, &hooks);
    return found ? return_body_hit(L, &manager->world, &hit) : return_nil(L);
}

int stc_l_quick_query(lua_State *L) {
    enum { SUBJECT = 2, FILTER, OUT };
    bool is_usual = stc_peek_has(L, OUT) && !stc_peek_has(L, OUT + 1) && peek_is_nil(L, FILTER) && lua_istable(L, OUT);
    StcManager *manager = is_usual ? stc_peek_manager(L) : NULL;
    const StcBody *subject = manager ? lone_body(L, SUBJECT) : NULL;
    if (!subject || !is_ready_for_bare_query(manager, subject)) return stc_l_query(L);
    StcHooks hooks;
    StcQuery query = bare_query(manager, &hooks, subject);
    uint32_t first = manager->world.scratch.query_ids.count;
    stc_query_touching(&query);
    end_bare_query(L, &hooks);
    StcIdSpan slots = stc_world_pop_ids(&manager->world, first);
    for (uint32_t i = 0; i < slots.count; i++) {
        stc_peek_push_object(L, stc_slot(&manager->world, slots.items[i])->body, STC_BODY_VALUES);
        lua_rawseti(L, OUT, (lua_Integer)i + 1);
    }
    stc_cut_list(L, OUT, slots.count);
    return 1;
}

int stc_l_quick_get_contact(lua_State *L) {
    /* A callback may be shown an impact instead. */
    const StcBody *a = stc_peek_has(L, 2) && stc_runtime(L)->delivering == 0 ? lone_body(L, 1) : NULL;
    const StcBody *b = a ? lone_body(L, 2) : NULL;
    if (!b) return stc_l_get_contact(L);
    StcContact contact;
    StcTrianglePair triangles;
    if (!stc_contact_and_triangles(&a->only.world, &b->only.world, &contact, &triangles)) return return_nil(L);
    stc_peek_push_number(L, contact.depth);
    peek_push_vec(L, contact.point);
    peek_push_vec(L, contact.normal);
    stc_peek_push_user_value(L, 1, STC_BODY_VALUE_SHAPES);
    stc_peek_push_user_value(L, 2, STC_BODY_VALUE_SHAPES);
    peek_push_triangle(L, triangles.a);
    peek_push_triangle(L, triangles.b);
    return 11;
}
