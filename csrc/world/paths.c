#include "world/paths.h"

#include "world/marks.h"
#include "world/walkers.h"

void stc_restart_path(StcBody *body, unsigned how) {
    /* Its departure is all that tells whether it has been through a check. */
    if (!stc_body_awaits_placing(body)) body->flags &= (uint16_t)~STC_BODY_ADRIFT;
    stc_begin_path(body, how);
}

void stc_begin_path(StcBody *body, unsigned how) {
    if (!body->world) return;
    body->departure = stc_round(body->world) | how;
    body->start = body->transform.position;
    stc_body_needs_new_answers(body); /* so it is not direct, and needs no reach */
    body->start_orientation = body->transform.orientation;
    stc_forget_way(body->world, body->slot);
}

static StcPose start_of(const StcBody *body, uint32_t round) {
    if (!stc_departed_in(body, round)) return stc_pose_of(&body->transform);
    return (StcPose){stc_widen(body->start), body->start_orientation};
}

StcPose stc_path_start(const StcBody *body, uint32_t round) {
    StcPose start = start_of(body, round);
    if (stc_began_anew(body, round)) start.orientation = body->transform.orientation;
    return start;
}

static const StcWalker *find_bends(const StcBody *body, uint32_t round) {
    const StcWalker *walker = stc_table_find(&body->world->lasting.walkers, body->slot);
    return walker && walker->round == round && walker->bends.count > 0 ? walker : NULL;
}

static bool is_centred_ball(const StcBody *body) {
    if (body->part_count != 1 || stc_body_part_pose(body, 0)) return false;
    const StcShape *local = stc_body_parts(body)->local;
    return local->type == STC_SPHERE && stc_is_zero(stc_widen(local->anchor));
}

bool stc_path_is_straight(const StcBody *body) {
    uint32_t round = stc_round(body->world);
    if (!(body->flags & STC_BODY_CONTINUOUS) || !stc_departed_in(body, round)) return true;
    if ((body->flags & STC_BODY_CHILD) || find_bends(body, round)) return false;
    return stc_began_anew(body, round) || stc_same_rotation(body->start_orientation, body->transform.orientation) ||
           is_centred_ball(body);
}

/* Whether a child's path is to be taken within its parent's. If one alone began anew, the two did not set out together.
 */
static bool rides_parent(const StcBody *body, uint32_t round) {
    const StcBody *parent = stc_parent_of(body);
    return parent && stc_began_anew(body, round) == stc_began_anew(parent, round) && !find_bends(body, round);
}

/* The body, the ancestors that have moved within their own parents, and the topmost that it rides. Any others are rigid
 * between those. */
static uint32_t list_links(const StcBody *body, uint32_t round, const StcBody *links[STC_MAX_LINKS]) {
    uint32_t count = 0;
    for (; rides_parent(body, round); body = stc_parent_of(body)) {
        if ((count == 0 || body->extra->kin.local_round == round) && count < STC_MAX_LINKS - 1) links[count++] = body;
    }
    links[count] = body;
    return count + 1;
}

static void add_link(StcTrack *track, const StcBody *body, const StcBody *above, uint32_t round) {
    StcPose was = start_of(body, round), above_was = start_of(above, round), from = stc_pose_within(&above_was, &was);
    StcPose is = stc_pose_of(&body->transform), above_is = stc_pose_of(&above->transform),
            to = stc_pose_within(&above_is, &is);
    double rounding = 4 * FLT_EPSILON * (stc_length(was.position) + stc_length(is.position) + stc_length(to.position));
    if (stc_length(stc_sub(to.position, from.position)) <= rounding) from.position = to.position;
    if (stc_began_anew(body, round)) from.orientation = to.orientation;
    stc_extend_track(track, &from, &to);
}

/* Straight moves add up to one, which may be none: a body that is attached after its parent's move has not shared it.
 */
static void straighten(StcTrack *track) {
    StcPose home = track->home, from = {stc_track_at(track, 0).position, home.orientation};
    double rounding = 4 * FLT_EPSILON * (stc_length(home.position) + track->way + track->arm);
    if (stc_length(stc_sub(from.position, home.position)) <= rounding) from.position = home.position;
    stc_begin_track(track, &home, &from, &home);
}

void stc_body_track(const StcBody *body, uint32_t round, StcTrack *track) {
    StcPose home = stc_pose_of(&body->transform), from = home;
    if (!(body->flags & STC_BODY_CONTINUOUS) || !stc_departed_in(body, round)) {
        if (stc_has_strayed(body, round)) from.position = stc_widen(body->start);
        stc_begin_track(track, &home, &from, &home);
        return;
    }
    const StcBody *links[STC_MAX_LINKS];
    uint32_t top = list_links(body, round, links) - 1;
    StcPose to = stc_pose_of(&links[top]->transform);
    from = stc_path_start(links[top], round);
    stc_begin_track(track, &home, &from, &to);
    const StcWalker *walker = find_bends(links[top], round);
    if (walker) stc_bend_track(track, walker->bends.items, walker->bends.count);
    for (; top > 0; top--) add_link(track, links[top - 1], links[top], round);
    if (track->link_count > 1 && track->turn == 0 && track->bend_count == 0) straighten(track);
}

bool stc_child_has_path(const StcBody *body) {
    StcTrack track;
    stc_body_track(body, stc_round(body->world), &track);
    /* A ball that only spins in place goes nowhere. */
    return stc_track_speed(&track, is_centred_ball(body) && stc_is_zero(stc_path_chord(body)) ? 0 : 1) > 0;
}

StcBox stc_path_end_box(const StcBody *body) {
    StcBox box = stc_padded_box(stc_body_bounds(body));
    if (stc_path_is_straight(body)) return box;
    StcTrack track;
    stc_body_track(body, stc_round(body->world), &track);
    return stc_padded_box(stc_track_box(&track, &box, 0, 1, stc_path_chord(body)));
}
