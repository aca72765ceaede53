/* Rays, sweeps, queries and moves, for the journals. */
#include "binding/api/journal_pages.h"
#include "binding/object/body_object.h"
#include "binding/object/shape_object.h"
#include "shape/surface_parts.h"

enum { MOST_LOGGED_HITS = 64, MOST_FILTER_ITEMS = 24, DEEPEST_FILTER = 4 };

/* What follows each in the entries: the value; a name or nil, and a type; nothing; keys and values up to an END. */
enum { TOKEN_PLAIN = 1, TOKEN_BODY, TOKEN_FUNCTION, TOKEN_ANY, TOKEN_OTHER, TOKEN_TABLE, TOKEN_END };

/* Spells out the value on top. The value itself could change before the capture, or keep a body alive. */
static void write_tokens(StcQuill *quill, int depth, int *items_left) {
    lua_State *L = quill->L;
    int type = lua_type(L, -1), value = lua_gettop(L);
    if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING) {
        stc_write_number(quill, TOKEN_PLAIN);
        lua_pushvalue(L, value);
        stc_write_top(quill);
    } else if (stc_to_body(L, value)) {
        stc_write_number(quill, TOKEN_BODY);
        stc_get_extra(L, value, STC_EXTRA_NAME);
        stc_write_top(quill);
        stc_get_value(L, value, STC_BODY_VALUE_TYPE);
        stc_write_top(quill);
    } else if (stc_is_any(L, value)) {
        stc_write_number(quill, TOKEN_ANY);
    } else if (type == LUA_TTABLE && depth < DEEPEST_FILTER) {
        stc_write_number(quill, TOKEN_TABLE);
        bool has_more = false;
        for (lua_pushnil(L); (has_more = lua_next(L, value)) && *items_left > 0;) {
            --*items_left;
            write_tokens(quill, depth + 1, items_left);
            lua_pop(L, 1);
            write_tokens(quill, DEEPEST_FILTER, items_left);
        }
        stc_write_number(quill, TOKEN_END);
        stc_write_number(quill, has_more);
        lua_settop(L, value);
    } else {
        stc_write_number(quill, type == LUA_TFUNCTION ? TOKEN_FUNCTION : TOKEN_OTHER);
    }
}

/* A script may change a lone shape afterwards, so it is copied. One that is not convex stands as its bounds, since each
 * copy would bring all its triangles into the file. */
static void write_lone_shape(StcQuill *quill, const StcSubject *subject) {
    StcShape shape = *stc_body_shape(subject->body, 0);
    if (!stc_is_bounded_convex(&shape) && shape.type != STC_PLANE) {
        StcBox bounds = stc_is_surface(&shape) ? stc_surface_bounds(&shape) : stc_shape_bounds(&shape);
        shape = (StcShape){.type = STC_AABB, .aabb = bounds};
    }
    if (stc_has_geometry(&shape)) {
        /* A filter may have given it other geometry, but the stack still holds the one that was asked about. */
        int anchor = quill->journal_index - 2;
        while (anchor > 1 && lua_touserdata(quill->L, anchor) != shape.instance.geometry) anchor--;
        if (anchor == 1) shape = (StcShape){.type = STC_AABB, .aabb = stc_shape_bounds(&shape)};
        lua_pushvalue(quill->L, anchor);
    }
    if (!stc_has_geometry(&shape)) lua_pushnil(quill->L);
    stc_write_top(quill);
    lua_settop(quill->L, quill->list);
    quill->journal->shapes[quill->journal->tally.shape_count] = (StcLoggedShape){shape, quill->length};
}

/* All of an entry but its hits. False if the journal does not take it. */
static bool begin_inquiry(StcQuill *quill, const StcCall *call, const StcInquiry *inquiry) {
    lua_State *L = quill->L;
    if (!quill->journal->takes_queries || quill->journal->tally.queries++ >= STC_MOST_LOGGED_QUERIES) return false;
    stc_write_number(quill, STC_ENTRY_QUERY);
    lua_pushvalue(L, STC_UP_NAME);
    stc_write_top(quill);
    if (inquiry->filter) {
        lua_pushvalue(L, inquiry->filter);
    } else {
        lua_pushnil(L);
    }
    write_tokens(quill, 0, &(int){MOST_FILTER_ITEMS});
    lua_pop(L, 1);
    const StcSubject *subject = call->subject_count > 0 ? &call->subjects[0] : NULL;
    StcTransform pose = {.orientation = {.w = 1}, .scale = stc_vec3(1, 1, 1)};
    if (!subject) {
        lua_pushnil(L);
        stc_write_top(quill);
    } else if (subject->body == &subject->stand_in) {
        write_lone_shape(quill, subject);
    } else {
        pose = subject->body->transform;
        lua_pushvalue(L, subject->index);
        stc_write_body(quill, NULL, false);
    }
    stc_write_pose(quill, stc_add(stc_widen(pose.position), inquiry->from), &pose);
    stc_write_vec(quill, inquiry->move);
    stc_write_number(quill, inquiry->figure);
    return true;
}

static uint32_t write_hit_count(StcQuill *quill, uint32_t count) {
    stc_write_number(quill, count);
    stc_write_number(quill, stc_minu(count, MOST_LOGGED_HITS));
    return stc_minu(count, MOST_LOGGED_HITS);
}

static void write_hit(StcQuill *quill, uint32_t slot, uint32_t part, const StcHit *hit) {
    stc_push_slot_body(quill->L, 1, slot);
    stc_write_body(quill, NULL, false);
    stc_write_point(quill, hit->point);
    stc_write_vec(quill, hit->normal);
    stc_write_number(quill, hit->fraction);
    stc_write_number(quill, part);
    stc_write_number(quill, hit->triangle);
}

/* Only now that nothing can fail does a copy of a shape count. */
static void end_inquiry(const StcQuill *quill, const StcCall *call) {
    quill->journal->tally.shape_count +=
        call->subject_count > 0 && call->subjects[0].body == &call->subjects[0].stand_in;
}

void stc_log_hits(const StcCall *call, const StcInquiry *inquiry, const StcBodyHit *hits, uint32_t count) {
    for (StcQuill quill = stc_open_journals(call->L, call->manager); stc_next_journal(&quill);) {
        if (!begin_inquiry(&quill, call, inquiry)) continue;
        for (uint32_t i = 0, kept = write_hit_count(&quill, count); i < kept; i++) {
            write_hit(&quill, hits[i].slot, hits[i].part, &hits[i].hit);
        }
        end_inquiry(&quill, call);
    }
}

void stc_log_touching(const StcCall *call, const StcInquiry *inquiry, uint32_t first_id) {
    const StcIds *ids = &call->manager->world.scratch.query_ids;
    for (StcQuill quill = stc_open_journals(call->L, call->manager); stc_next_journal(&quill);) {
        if (!begin_inquiry(&quill, call, inquiry)) continue;
        for (uint32_t i = 0, kept = write_hit_count(&quill, ids->count - first_id); i < kept; i++) {
            write_hit(&quill, ids->items[first_id + i], 0, &(StcHit){0});
        }
        end_inquiry(&quill, call);
    }
}

static void write_move_hit(StcQuill *quill, const StcMoveHit *hit) {
    StcHit plain = {.point = hit->point, .normal = hit->normal, .triangle = hit->surface.triangle};
    write_hit(quill, hit->surface.slot, hit->surface.part, &plain);
}

/* Its figure is 1 if it is stuck, plus 2 if its first hit is its ground. Where it ends follows the hits. */
void stc_log_move(const StcCall *call, const StcInquiry *inquiry, const StcMove *move) {
    StcInquiry answered = *inquiry;
    answered.figure = move->stuck + 2 * move->grounded;
    for (StcQuill quill = stc_open_journals(call->L, call->manager); stc_next_journal(&quill);) {
        if (!begin_inquiry(&quill, call, &answered)) continue;
        uint32_t kept = write_hit_count(&quill, move->hit_count + move->grounded);
        if (move->grounded) write_move_hit(&quill, &move->ground);
        for (uint32_t i = 0; i + move->grounded < kept; i++) write_move_hit(&quill, &move->hits[i]);
        stc_write_point(&quill, move->position);
    }
}
