#include "binding/api/questions.h"

#include "binding/api/impacts.h"
#include "binding/api/methods.h"
#include "binding/object/body_object.h"
#include "binding/object/body_parts.h"
#include "binding/object/shape_object.h"
#include "binding/runtime/arguments.h"
#include "binding/runtime/scratch.h"
#include "binding/runtime/tables.h"
#include "binding/script/script_shapes.h"
#include "body/body_pairs.h"

static void check_self(lua_State *L) {
    if (!stc_to_body(L, 1) && !stc_to_shape(L, 1)) stc_raise_bad_self(L, "a shape or a body");
}

static void check_both(lua_State *L) {
    check_self(L);
    stc_check_subject(L, 2, "argument 'b'");
}

typedef struct {
    StcCall call;
    const StcBody *a, *b;
} Question;

static void begin_question(lua_State *L, Question *question) {
    stc_begin_call(L, &question->call, NULL);
    question->a = stc_call_subject(&question->call, 1);
    question->b = stc_call_subject(&question->call, 2);
}

static void refuse_scripted(lua_State *L, const StcBody *body) {
    for (uint32_t part = 0; (body->flags & STC_BODY_SCRIPTED) && part < body->part_count; part++) {
        const StcShape *shape = stc_body_shape(body, part);
        if (!stc_is_scripted(shape)) continue;
        stc_raise(L, "'%s' is a script-defined shape, which answers only yes or no (use get_collision)",
                  stc_push_shape_type_name(L, shape->type));
    }
}

static void begin_measurement(lua_State *L, Question *question) {
    begin_question(L, question);
    refuse_scripted(L, question->a);
    refuse_scripted(L, question->b);
}

static int push_collision(lua_State *L) {
    Question question;
    begin_question(L, &question);
    bool touching = stc_bodies_touch(&question.call.hooks, question.a, question.b);
    stc_end_call(&question.call);
    lua_pushboolean(L, touching);
    return 1;
}

int stc_l_get_collision(lua_State *L) {
    stc_check_subject(L, 1, "argument 'a'");
    stc_check_subject(L, 2, "argument 'b'");
    return push_collision(L);
}

static int l_get_collision(lua_State *L) {
    check_both(L);
    return push_collision(L);
}

static int push_nil(lua_State *L) {
    lua_pushnil(L);
    return 1;
}

static bool is_lone_built_in(const StcBody *body) {
    return body && body->part_count == 1 && !(body->flags & STC_BODY_SCRIPTED);
}

/* Most questions are about two bodies of one built-in shape each, which need neither a call nor a walk of parts. */
static bool find_lone_shapes(lua_State *L, StcShapePair *out) {
    StcBody *a = stc_to_body(L, 1), *b = stc_to_body(L, 2);
    if (!is_lone_built_in(a) || !is_lone_built_in(b)) return false;
    stc_body_refresh(a);
    stc_body_refresh(b);
    *out = (StcShapePair){stc_body_shape(a, 0), stc_body_shape(b, 0)};
    return true;
}

static void push_contact(lua_State *L, const StcContact *contact) {
    lua_pushnumber(L, contact->depth);
    stc_push_vec(L, contact->point);
    stc_push_vec(L, contact->normal);
}

static int push_triangles(lua_State *L, StcTrianglePair triangles) {
    stc_push_triangle(L, triangles.a);
    return 1 + stc_push_triangle(L, triangles.b);
}

static int l_get_contact(lua_State *L) {
    int results = stc_push_impact_contact(L);
    if (results > 0) return results;
    StcContact contact;
    StcShapePair lone;
    StcTrianglePair triangles = {0, 0};
    if (find_lone_shapes(L, &lone)) {
        if (!stc_contact_and_triangles(lone.a, lone.b, &contact, &triangles)) return push_nil(L);
        push_contact(L, &contact);
        stc_push_local_shape(L, 1, 0);
        stc_push_local_shape(L, 2, 0);
        return 9 + push_triangles(L, triangles);
    }
    check_both(L);
    Question question;
    begin_measurement(L, &question);
    StcPartPair parts;
    if (!stc_bodies_contact_and_triangles(question.a, question.b, &contact, &parts, &triangles)) return push_nil(L);
    push_contact(L, &contact);
    stc_call_push_shape(&question.call, question.a, parts.a);
    stc_call_push_shape(&question.call, question.b, parts.b);
    return 9 + push_triangles(L, triangles);
}

static int l_get_separation(lua_State *L) {
    StcContact contact = {0};
    StcShapePair lone;
    if (find_lone_shapes(L, &lone)) {
        stc_contact(lone.a, lone.b, &contact);
    } else {
        check_both(L);
        Question question;
        begin_measurement(L, &question);
        StcPartPair parts;
        stc_bodies_contact(question.a, question.b, &contact, &parts);
    }
    /* Adding zero turns -0 into 0. */
    return stc_push_vec(L, stc_add_scaled(stc_dvec(0, 0, 0), contact.normal, contact.depth));
}

static bool find_gap(lua_State *L, StcGap *out) {
    StcShapePair lone;
    if (find_lone_shapes(L, &lone)) return stc_gap(lone.a, lone.b, INFINITY, out);
    check_both(L);
    Question question;
    begin_measurement(L, &question);
    return stc_bodies_gap(question.a, question.b, INFINITY, out);
}

static int l_get_distance(lua_State *L) {
    StcGap gap;
    if (!find_gap(L, &gap)) return push_nil(L);
    lua_pushnumber(L, gap.distance);
    stc_push_vec(L, gap.on_a);
    stc_push_vec(L, gap.on_b);
    return 7;
}

static int l_get_touching_shapes(lua_State *L) {
    enum { FLAT = 3 };
    check_both(L);
    lua_settop(L, 2);
    if (stc_push_impact_shapes(L)) return 1;
    lua_newtable(L);
    StcAllocator *scratch = stc_push_scratch(L);
    Question question;
    begin_question(L, &question);
    StcHooks *hooks = &question.call.hooks;
    StcKeyedList list = {0}, spare = {0};
    StcPartPair pair;
    StcPartPairWalk walk = stc_walk_part_pairs(question.a, question.b);
    while (hooks->status == STC_OK && stc_next_part_pair(&walk, &pair)) {
        if (!stc_parts_touch(hooks, question.a, question.b, pair)) continue;
        stc_had_memory(hooks, stc_array_push(scratch, &list, (StcKeyed){stc_pair_key(pair.a, pair.b), pair.a, pair.b}));
        if (list.count > STC_MAX_PAIRS) stc_raise(L, "more than the limit of %d pairs of shapes touch", STC_MAX_PAIRS);
    }
    stc_had_memory(hooks, stc_sort_keyed(scratch, &list, &spare));
    stc_end_call(&question.call);
    for (uint32_t i = 0; i < list.count; i++) {
        stc_call_push_shape(&question.call, question.a, list.items[i].a);
        stc_call_push_shape(&question.call, question.b, list.items[i].b);
        stc_append_record(L, FLAT, i, 2);
    }
    stc_clear_scratch(scratch);
    stc_push_records(L, FLAT, list.count, NULL, 2);
    return 1;
}

StcRay stc_take_ray(lua_State *L, int *index) {
    StcDvec from = stc_widen(stc_take_vec(L, index, STC_VECTOR_NAMES("from", "x1", "y1", "z1")));
    StcDvec to = stc_widen(stc_take_vec(L, index, STC_VECTOR_NAMES("to", "x2", "y2", "z2")));
    return (StcRay){from, stc_sub(to, from)};
}

int stc_push_hit(lua_State *L, const StcHit *hit) {
    lua_pushnumber(L, hit->fraction);
    stc_push_vec(L, hit->point);
    stc_push_vec(L, hit->normal);
    return 7;
}

int stc_push_triangle(lua_State *L, uint32_t triangle) {
    if (triangle == 0) return push_nil(L);
    lua_pushinteger(L, triangle);
    return 1;
}

static int l_raycast(lua_State *L) {
    check_self(L);
    int index = 2;
    StcRay ray = stc_take_ray(L, &index);
    StcCall call;
    stc_begin_call(L, &call, NULL);
    const StcBody *body = stc_call_subject(&call, 1);
    StcHit hit;
    uint32_t part = 0;
    if (stc_is_zero(ray.delta) || !stc_body_raycast(body, &ray, 1, &hit, &part)) return push_nil(L);
    stc_push_hit(L, &hit);
    stc_call_push_shape(&call, body, part);
    stc_push_triangle(L, hit.triangle);
    return 9;
}

static int l_get_bounds(lua_State *L) {
    check_self(L);
    StcCall call;
    stc_begin_call(L, &call, NULL);
    const StcBody *body = stc_call_subject(&call, 1);
    if (body->part_count == 0) return push_nil(L);
    StcBox box = stc_body_bounds(body);
    stc_push_vec(L, stc_widen(box.min));
    stc_push_vec(L, stc_widen(box.max));
    return 6;
}

const luaL_Reg stc_question_methods[] = {
    {"get_bounds", l_get_bounds},
    {"get_collision", l_get_collision},
    {"get_contact", l_get_contact},
    {"get_separation", l_get_separation},
    {"get_touching_shapes", l_get_touching_shapes},
    {"get_distance", l_get_distance},
    {"raycast", l_raycast},
    {NULL, NULL},
};
