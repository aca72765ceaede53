#include "mover/crowd.h"

#include "mover/state.h"
#include "world/walkers.h"

#include <string.h>

enum { MOST_ROUNDS = 4, MOST_SWEEPS = 32 };

/* Overdoing each correction carries a push through a press in fewer sweeps. */
#define OVER_RELAXATION 1.6

/* After two rounds, an overlap of this share of a width is left to the next call. */
#define LEFT_FOR_LATER 0.025

/* The sweeps end when they change no push by more than this share of the greatest need. */
#define SETTLED 1e-4

void stc_free_crowd(StcAllocator *allocator, StcCrowd *crowd) {
    stc_array_free(allocator, &crowd->slots);
    stc_array_free(allocator, &crowd->members);
    stc_array_free(allocator, &crowd->footprints);
    stc_array_free(allocator, &crowd->strips);
    stc_array_free(allocator, &crowd->spare);
    stc_array_free(allocator, &crowd->links);
    stc_array_free(allocator, &crowd->hits);
    stc_array_free(allocator, &crowd->corners);
}

bool stc_list_crowd(StcWorld *world, StcIdRange selector, StcCrowd *crowd) {
    uint32_t first = world->scratch.query_ids.count;
    crowd->slots.count = crowd->members.count = 0;
    if (!stc_world_list_bodies(world, selector)) return false;
    StcIdSpan found = stc_world_pop_ids(world, first);
    if (!stc_array_reserve(&world->allocator, &crowd->slots, found.count)) return false;
    for (uint32_t i = 0; i < found.count; i++) {
        const StcBody *body = stc_slot(world, found.items[i])->body;
        if (body->part_count > 0 && !(body->flags & STC_BODY_DISABLED)) stc_array_put(&crowd->slots, body->slot);
    }
    return true;
}

static bool link_walls(StcAllocator *allocator, StcCrowd *crowd) {
    for (uint32_t i = 0; i < crowd->members.count; i++) {
        const StcMember *member = &crowd->members.items[i];
        for (uint32_t j = 0; j < stc_minu(member->walls_met, STC_MEMBER_WALLS); j++) {
            const StcMemberWall *wall = &member->walls[j];
            double need = stc_min(wall->least - stc_dot(member->offset, wall->normal), 0);
            if (!stc_array_push(allocator, &crowd->links, (StcCrowdLink){i, STC_NONE, wall->normal, need, 0}))
                return false;
        }
    }
    return true;
}

/* Returns by how much it changed the pushes. A link only ever pushes, but may take back what it has pushed. */
static double relax_link(StcCrowd *crowd, StcCrowdLink *link, double relaxation) {
    StcMember *a = &crowd->members.items[link->a], *b = link->b == STC_NONE ? a : &crowd->members.items[link->b];
    double lacking = link->need - stc_dot(b != a ? stc_sub(a->push, b->push) : a->push, link->normal);
    if (lacking <= 0 && link->force == 0) return 0;
    int moves_a = !a->move.stuck, moves_b = b != a && !b->move.stuck;
    if (moves_a + moves_b == 0) return 0;
    double change = stc_max(relaxation * lacking / (moves_a + moves_b), -link->force);
    link->force += change;
    if (moves_a) a->push = stc_add_scaled(a->push, link->normal, change);
    if (moves_b) b->push = stc_add_scaled(b->push, link->normal, -change);
    return fabs(change);
}

static void find_pushes(StcCrowd *crowd) {
    double greatest_need = 0;
    for (uint32_t i = 0; i < crowd->links.count; i++)
        greatest_need = stc_max(greatest_need, crowd->links.items[i].need);
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        double relaxation = sweep == 0 || sweep >= MOST_SWEEPS - 2 ? 1 : OVER_RELAXATION, change = 0;
        for (uint32_t i = 0; i < crowd->links.count; i++) {
            change = stc_max(change, relax_link(crowd, &crowd->links.items[i], relaxation));
        }
        if (change <= SETTLED * greatest_need) return;
    }
}

/* A surface is a wall if the move fell short against it. */
static void learn_walls(StcMember *member, StcDvec wanted, StcDvec up) {
    StcDvec denied = stc_sub(wanted, member->offset);
    for (uint32_t i = 0; i < member->move.hit_count; i++) {
        StcDvec level = stc_without_part(member->move.hits[i].normal, up), normal = stc_unit_or(level, level);
        if (stc_length(level) < STC_BEARING || stc_dot(denied, normal) >= -STC_GRAZING * stc_length(wanted)) continue;
        uint32_t place = 0, known = stc_minu(member->walls_met, STC_MEMBER_WALLS);
        while (place < known && stc_dot(member->walls[place].normal, normal) < 0.9) place++;
        if (place == known) place = member->walls_met++ % STC_MEMBER_WALLS;
        member->walls[place] = (StcMemberWall){normal, stc_dot(member->offset, normal)};
    }
}

static bool keep_lists(StcAllocator *allocator, StcCrowd *crowd, StcMember *member) {
    const StcMove *move = &member->move;
    if (!stc_array_make_room(allocator, &crowd->hits, move->hit_count)) return false;
    if (!stc_array_make_room(allocator, &crowd->corners, move->corner_count)) return false;
    member->first_hit = crowd->hits.count;
    member->first_corner = crowd->corners.count;
    for (uint32_t i = 0; i < move->hit_count; i++) stc_array_put(&crowd->hits, move->hits[i]);
    for (uint32_t i = 0; i < move->corner_count; i++) stc_array_put(&crowd->corners, move->corners[i]);
    return true;
}

/* Each round plans the whole move anew, from where the body is. */
static void try_push(StcQuery query, StcMoverScratch *scratch, StcMoveOptions options, uint32_t index) {
    StcCrowd *crowd = &scratch->crowd;
    StcMember *member = &crowd->members.items[index];
    StcQuery one_way;
    query.subject = stc_slot(query.world, crowd->slots.items[index])->body;
    options.crowd = &crowd->slots;
    if (options.one_way) {
        one_way = *options.one_way;
        one_way.subject = query.subject;
        options.one_way = &one_way;
    }
    StcDvec wanted = stc_without_part(stc_add(member->offset, member->push), options.up);
    stc_plan_move(&query, scratch, wanted, &options, &member->move);
    member->offset = stc_sub(member->move.position, stc_widen(query.subject->transform.position));
    member->push = stc_dvec(0, 0, 0);
    member->has_move = stc_had_memory(query.hooks, keep_lists(&query.world->allocator, crowd, member));
    learn_walls(member, wanted, options.up);
}

void stc_plan_parting(const StcQuery *query, StcMoverScratch *scratch, const StcMoveOptions *options) {
    StcCrowd *crowd = &scratch->crowd;
    StcAllocator *allocator = &query->world->allocator;
    StcLinking linking = {query, crowd, options, 0};
    if (stc_link_members(&linking) == 0) return;
    if (!stc_had_memory(query->hooks, stc_array_reserve(allocator, &crowd->members, crowd->slots.count))) return;
    crowd->members.count = crowd->slots.count;
    crowd->hits.count = crowd->corners.count = 0;
    memset(crowd->members.items, 0, crowd->members.count * sizeof *crowd->members.items);

    for (; linking.round < MOST_ROUNDS; linking.round++) {
        if (stc_link_members(&linking) <= (linking.round < 2 ? 0 : LEFT_FOR_LATER)) return;
        if (!stc_had_memory(query->hooks, link_walls(allocator, crowd))) return;
        find_pushes(crowd);
        for (uint32_t i = 0; i < crowd->members.count && query->hooks->status == STC_OK; i++) {
            if (stc_length(crowd->members.items[i].push) > FLT_EPSILON) try_push(*query, scratch, *options, i);
        }
    }
}

bool stc_member_move(const StcCrowd *crowd, uint32_t member, StcMove *out) {
    const StcMember *planned = &crowd->members.items[member];
    if (!planned->has_move) return false;
    *out = planned->move;
    out->hits = out->hit_count > 0 ? crowd->hits.items + planned->first_hit : NULL;
    out->corners = out->corner_count > 0 ? crowd->corners.items + planned->first_corner : NULL;
    return true;
}

bool stc_make_parting(StcWorld *world, const StcCrowd *crowd) {
    StcMove move;
    uint32_t meetings = 0;
    for (uint32_t i = 0; i < crowd->members.count; i++) {
        if (!stc_member_move(crowd, i, &move)) continue;
        if (!stc_reserve_move(world, stc_slot(world, crowd->slots.items[i])->body, &move)) return false;
        meetings += move.hit_count + 1;
    }
    if (!stc_world_reserve_meetings(world, meetings)) return false;
    for (uint32_t i = 0; i < crowd->members.count; i++) {
        if (stc_member_move(crowd, i, &move) &&
            !stc_make_move(world, stc_slot(world, crowd->slots.items[i])->body, &move))
            return false;
    }
    return true;
}
