#include "world/paths.h"

#include "world/marks.h"
#include "world/walkers.h"

void stc_restart_path(StcBody *body, unsigned how) {
    if (!body->world) return;
    body->departure = stc_round(body->world) | how;
    body->start = body->transform.position;
    stc_body_needs_new_answers(body);
    stc_forget_way(body->world, body->slot);
}

static StcPose start_of(const StcBody *body, uint32_t round) {
    StcPose pose = stc_pose_of(&body->transform);
    if (!stc_departed_in(body, round)) return pose;
    pose.position = stc_widen(body->start);
    if (!stc_began_anew(body, round)) pose.orientation = body->start_orientation;
    return pose;
}

static const StcWalker *find_bends(const StcBody *body, uint32_t round) {
    const StcWalker *walker = stc_table_find(&body->world->lasting.walkers, body->slot);
    return walker && walker->round == round && walker->bends.count > 0 ? walker : NULL;
}

static bool is_centred_ball(const StcBody *body) {
    return body->part_count == 1 && !stc_has_block(body) && body->only.local->type == STC_SPHERE &&
           stc_is_zero(stc_widen(body->only.local->anchor));
}

bool stc_path_is_straight(const StcBody *body) {
    uint32_t round = stc_round(body->world);
    if (!(body->flags & STC_BODY_CONTINUOUS) || !stc_departed_in(body, round)) return true;
    if (find_bends(body, round)) return false;
    return stc_began_anew(body, round) || stc_same_rotation(body->start_orientation, body->transform.orientation) ||
           is_centred_ball(body);
}

void stc_body_track(const StcBody *body, uint32_t round, StcTrack *track) {
    StcPose home = stc_pose_of(&body->transform), from = home;
    if (!(body->flags & STC_BODY_CONTINUOUS)) {
        if (stc_has_strayed(body, round)) from.position = stc_widen(body->start);
        stc_begin_track(track, &home, &from, &home);
        return;
    }
    from = start_of(body, round);
    stc_begin_track(track, &home, &from, &home);
    const StcWalker *walker = find_bends(body, round);
    if (walker) stc_bend_track(track, walker->bends.items, walker->bends.count);
}

StcBox stc_path_end_box(const StcBody *body) {
    StcBox box = stc_padded_box(stc_body_bounds(body));
    if (stc_path_is_straight(body)) return box;
    StcTrack track;
    stc_body_track(body, stc_round(body->world), &track);
    return stc_padded_box(stc_track_box(&track, &box, 0, 1, stc_path_chord(body)));
}
