#include "world/walkers.h"

#include "world/impacts.h"
#include "world/marks.h"
#include "world/paths.h"
#include "world/runs.h"

/* So few are kept whether or not a rule wants them, since one may come before the check. */
enum { FEW_MEETINGS = 1024 };

static uint64_t key_of_meeting(const StcImpact *meeting) { return stc_unordered_key(meeting->a, meeting->b); }

void stc_forget_meetings(StcWorld *world) {
    StcImpacts *meetings = &world->lasting.meetings;
    StcMap *meeting_of = &world->derived.meeting_of;
    if (meetings->count >= meeting_of->capacity / 16) {
        stc_map_clear(meeting_of);
    } else {
        for (uint32_t i = 0; i < meetings->count; i++) stc_map_remove(meeting_of, key_of_meeting(&meetings->items[i]));
    }
    meetings->count = world->derived.meetings_kept = 0;
}

/* Or a game that walks and never checks would remember every tile that it has stepped on. */
static void drop_needless_meetings(StcWorld *world) {
    StcImpacts *meetings = &world->lasting.meetings;
    uint32_t count = meetings->count;
    stc_forget_meetings(world);
    for (uint32_t i = 0; i < count; i++) {
        const StcImpact *meeting = &meetings->items[i];
        if (!stc_impact_holds(world, meeting) ||
            !stc_are_joined(world, stc_slot(world, meeting->a), stc_slot(world, meeting->b))) {
            continue;
        }
        stc_map_put(&world->derived.meeting_of, key_of_meeting(meeting), meetings->count);
        stc_array_put(meetings, *meeting);
    }
    world->derived.meetings_kept = meetings->count;
}

bool stc_world_reserve_meetings(StcWorld *world, uint32_t count) {
    size_t usual = (size_t)world->derived.meetings_kept + world->lasting.walkers.records.count;
    if (world->lasting.meetings.count >= FEW_MEETINGS + 4 * usual) drop_needless_meetings(world);
    return stc_array_make_room(&world->allocator, &world->lasting.meetings, count) &&
           stc_map_make_room(&world->allocator, &world->derived.meeting_of, count);
}

StcImpact *stc_world_note_meeting(StcWorld *world, const StcBody *a, uint32_t part_a, const StcBody *b, uint32_t part_b,
                                  StcDvec point, StcDvec normal) {
    uint64_t key = stc_unordered_key(a->slot, b->slot);
    uint32_t index = stc_map_get(&world->derived.meeting_of, key);
    if (index == STC_NONE) {
        index = world->lasting.meetings.count++;
        stc_map_put(&world->derived.meeting_of, key, index);
    }
    world->lasting.meetings.items[index] = stc_impact_between(a, part_a, b, part_b, point, normal);
    stc_validate(world);
    return &world->lasting.meetings.items[index];
}

static bool keeps_bends(const StcBody *body) { return body->flags & (STC_BODY_CONTINUOUS | STC_BODY_PARENT); }

bool stc_world_reserve_walk(StcWorld *world, const StcBody *body, uint32_t points) {
    StcLasting *lasting = &world->lasting;
    if (!stc_keep_runs(world)) return false;
    if (!stc_table_has(&lasting->walkers, body->slot) &&
        !stc_table_add(&world->allocator, &lasting->walkers, body->slot, (StcWalker){.slot = body->slot})) {
        return false;
    }
    StcWalker *walker = stc_table_find(&lasting->walkers, body->slot);
    size_t kept = walker->round == stc_round(world) ? walker->bends.count : 0, wanted = kept + points + 1;
    return !keeps_bends(body) ||
           stc_array_reserve(&world->allocator, &walker->bends, wanted < STC_MAX_BENDS ? wanted : STC_MAX_BENDS);
}

static void append_bend(StcWalker *walker, vec3s start, vec3s point) {
    StcBend last = walker->bends.count > 0 ? walker->bends.items[walker->bends.count - 1] : (StcBend){start, 0};
    double length = stc_length(stc_sub(stc_widen(point), stc_widen(last.point)));
    if (length > 0) stc_array_put(&walker->bends, (StcBend){point, last.way + length});
}

static void add_bend(StcWalker *walker, vec3s start, vec3s point) {
    if (walker->bends.count == STC_MAX_BENDS) {
        walker->bends.count = 0;
        for (uint32_t i = 1; i < STC_MAX_BENDS; i += 2) append_bend(walker, start, walker->bends.items[i].point);
    }
    append_bend(walker, start, point);
}

void stc_world_note_walk(StcWorld *world, StcBody *body, const StcDvec *points, uint32_t count) {
    StcWalker *walker = stc_table_find(&world->lasting.walkers, body->slot);
    if (walker->round != stc_round(world)) walker->bends.count = 0;
    walker->round = stc_round(world);
    walker->last_walk = ++world->lasting.walks;
    walker->stands = false;
    if (!keeps_bends(body)) return;
    stc_depart(body, true);
    add_bend(walker, body->start, body->transform.position);
    for (uint32_t i = 0; i < count; i++) add_bend(walker, body->start, stc_to_float(points[i]));
    /* A walk that ends where it began changes no pose. */
    for (StcBody *member = body; member && walker->bends.count > 0; member = stc_next_descendant(member, body)) {
        if (!keeps_bends(member)) continue;
        stc_depart(member, true);
        stc_body_needs_new_answers(member);
    }
}

static StcLook look_of(const StcBody *body) { return (StcLook){body->transform, stc_body_shape_version(body)}; }

StcImpact *stc_world_note_ground(StcWorld *world, const StcBody *body, uint32_t part, const StcBody *ground,
                                 uint32_t ground_part, StcDvec point, StcDvec normal, StcFooting footing) {
    StcWalker *walker = stc_table_find(&world->lasting.walkers, body->slot);
    walker->stands = true;
    walker->ground_was_edited = false;
    walker->ground = stc_impact_between(body, part, ground, ground_part, point, normal);
    walker->ground.cause = STC_BY_STANDING;
    walker->own_look = look_of(body);
    walker->ground_look = look_of(ground);
    walker->footing = footing;
    return &walker->ground;
}

/* Once is enough until the next refresh, since none can walk without one. */
void stc_tell_walkers_of_edit(StcWorld *world, uint32_t slot) {
    if (stc_slot(world, slot)->marks & STC_SLOT_EDITED) return;
    stc_slot(world, slot)->marks |= STC_SLOT_EDITED;
    for (uint32_t i = 0; i < world->lasting.walkers.records.count; i++) {
        StcWalker *walker = &world->lasting.walkers.records.items[i];
        if (walker->ground.b == slot) walker->ground_was_edited = true;
    }
}

static bool has_same_form(const StcBody *body, const StcLook *look) {
    return glms_vec3_eqv(body->transform.scale, look->transform.scale) &&
           stc_same_rotation(body->transform.orientation, look->transform.orientation) &&
           stc_body_shape_version(body) == look->shape_version;
}

static bool looks_the_same(const StcBody *body, const StcLook *look) {
    return glms_vec3_eqv(body->transform.position, look->transform.position) && has_same_form(body, look);
}

bool stc_still_stands(const StcWorld *world, const StcWalker *walker) {
    return walker->stands && !walker->ground_was_edited && stc_impact_holds(world, &walker->ground) &&
           looks_the_same(stc_slot(world, walker->slot)->body, &walker->own_look) &&
           looks_the_same(stc_slot(world, walker->ground.b)->body, &walker->ground_look);
}

static versors ground_orientation(const StcWorld *world, const StcWalker *walker) {
    return stc_slot(world, walker->ground.b)->body->transform.orientation;
}

const StcFooting *stc_body_grew_on(const StcBody *body) {
    const StcWalker *walker = body->world ? stc_table_find(&body->world->lasting.walkers, body->slot) : NULL;
    if (!walker || !walker->stands || !stc_impact_holds(body->world, &walker->ground)) return NULL;
    bool is_same =
        has_same_form(body, &walker->own_look) &&
        stc_same_rotation(ground_orientation(body->world, walker), walker->ground_look.transform.orientation);
    return is_same ? NULL : &walker->footing;
}

StcDvec stc_ground_normal_now(const StcBody *body) {
    const StcWalker *walker = stc_table_find(&body->world->lasting.walkers, body->slot);
    versors then = walker->ground_look.transform.orientation, now = ground_orientation(body->world, walker);
    if (stc_same_rotation(then, now)) return walker->ground.normal;
    return stc_rotate(now, stc_rotate(stc_undo_rotation(then), walker->ground.normal));
}

bool stc_stays_put(const StcBody *body) {
    const StcWalker *walker = stc_table_find(&body->world->lasting.walkers, body->slot);
    return glms_vec3_eqv(body->transform.position, walker->own_look.transform.position);
}

bool stc_ground_has_moved(const StcBody *body) {
    const StcWalker *walker = stc_table_find(&body->world->lasting.walkers, body->slot);
    return !looks_the_same(stc_slot(body->world, walker->ground.b)->body, &walker->ground_look);
}

double stc_last_foot(const StcBody *body) {
    const StcWalker *walker = body->world ? stc_table_find(&body->world->lasting.walkers, body->slot) : NULL;
    return walker ? walker->footing.foot : 0;
}

void stc_forget_way(StcWorld *world, uint32_t slot) {
    StcWalker *walker = stc_table_find(&world->lasting.walkers, slot);
    if (walker) walker->bends.count = 0;
    stc_forget_run(world, slot);
}

void stc_forget_walker(StcWorld *world, uint32_t slot) {
    StcWalker *walker = stc_table_find(&world->lasting.walkers, slot);
    stc_forget_run(world, slot);
    if (!walker) return;
    stc_array_free(&world->allocator, &walker->bends);
    stc_table_remove(&world->lasting.walkers, slot);
}

void stc_free_walkers(StcWorld *world) {
    for (uint32_t i = 0; i < world->lasting.walkers.records.count; i++) {
        stc_array_free(&world->allocator, &world->lasting.walkers.records.items[i].bends);
    }
    stc_table_free(&world->allocator, &world->lasting.walkers);
    stc_table_free(&world->allocator, &world->lasting.runs);
    stc_broad_free(&world->derived.run_boxes);
}
