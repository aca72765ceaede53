#include "narrow/track.h"

#include "base/compiler.h"
#include "shape/placement.h"

/* In radians. A box is worked out from poses no farther apart. */
#define TURN_BETWEEN_SAMPLES 0.5

StcPose stc_pose_through(const StcPose *outer, const StcPose *inner) {
    return (StcPose){stc_add(outer->position, stc_rotate(outer->orientation, inner->position)),
                     stc_compose_rotations(outer->orientation, inner->orientation)};
}

StcPose stc_pose_within(const StcPose *outer, const StcPose *pose) {
    versors back = stc_undo_rotation(outer->orientation);
    return (StcPose){stc_rotate(back, stc_sub(pose->position, outer->position)),
                     stc_compose_rotations(back, pose->orientation)};
}

static void append_link(StcTrack *track, const StcPose *from, const StcPose *to) {
    StcLink *link = &track->links[track->link_count++];
    *link = (StcLink){.from = from->position, .to = to->position, .start = from->orientation};
    if (stc_same_rotation(from->orientation, to->orientation)) return;
    versors turn = stc_compose_rotations(to->orientation, stc_undo_rotation(from->orientation));
    StcDvec axis = stc_scale(stc_dvec(turn.x, turn.y, turn.z), turn.w < 0 ? -1 : 1);
    link->axis = stc_unit_or(axis, stc_dvec(0, 1, 0));
    /* Rounded, since libraries differ in the last bit. */
    link->angle = (float)(2 * atan2(stc_length(axis), fabsf(turn.w)));
    vec3s half_turn = stc_to_float(link->axis);
    link->half_turned = stc_compose_rotations((versors){{half_turn.x, half_turn.y, half_turn.z, 0}}, link->start);
    track->turn += link->angle;
}

void stc_begin_track(StcTrack *track, const StcPose *home, const StcPose *from, const StcPose *to) {
    track->home = *home;
    track->bends = NULL;
    track->bend_count = track->link_count = 0;
    track->turn = track->arm = track->slide = 0;
    track->way = stc_length(stc_sub(to->position, from->position));
    append_link(track, from, to);
}

void stc_bend_track(StcTrack *track, const StcBend *bends, uint32_t count) {
    if (count == 0) return;
    track->bends = bends;
    track->bend_count = count;
    track->way = bends[count - 1].way + stc_length(stc_sub(track->links[0].to, stc_widen(bends[count - 1].point)));
}

void stc_extend_track(StcTrack *track, const StcPose *from, const StcPose *to) {
    append_link(track, from, to);
    track->arm += stc_max(stc_length(from->position), stc_length(to->position));
    track->slide += stc_length(stc_sub(to->position, from->position));
}

static double time_of_bend(const StcTrack *track, uint32_t bend) { return track->bends[bend].way / track->way; }

static uint32_t count_bends_until(const StcTrack *track, double time) {
    uint32_t low = 0, high = track->bend_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (time_of_bend(track, middle) <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

double stc_next_bend(const StcTrack *track, double time) {
    uint32_t passed = count_bends_until(track, time);
    return passed < track->bend_count ? time_of_bend(track, passed) : 1;
}

static StcDvec between(StcDvec from, StcDvec to, double share) {
    return share < 1 ? stc_add_scaled(from, stc_sub(to, from), share) : to;
}

static StcDvec bent_position_at(const StcTrack *track, double time) {
    uint32_t passed = count_bends_until(track, time);
    bool is_first = passed == 0, is_last = passed == track->bend_count;
    double begins = is_first ? 0 : time_of_bend(track, passed - 1), ends = is_last ? 1 : time_of_bend(track, passed);
    StcDvec from = is_first ? track->links[0].from : stc_widen(track->bends[passed - 1].point);
    StcDvec to = is_last ? track->links[0].to : stc_widen(track->bends[passed].point);
    return time < ends ? between(from, to, (time - begins) / (ends - begins)) : to;
}

static StcPose link_at(const StcLink *link, double time) {
    StcPose pose = {between(link->from, link->to, time), link->start};
    if (link->angle * time > 0) {
        double cosine = cos(link->angle * time / 2), sine = sin(link->angle * time / 2);
        for (int k = 0; k < 4; k++)
            pose.orientation.raw[k] = (float)(cosine * link->start.raw[k] + sine * link->half_turned.raw[k]);
    }
    return pose;
}

static STC_NOINLINE StcPose pose_on_any_track(const StcTrack *track, double time) {
    StcPose pose = link_at(&track->links[0], time);
    if (track->bend_count > 0) pose.position = bent_position_at(track, time);
    for (uint32_t i = 1; i < track->link_count; i++) {
        StcPose inner = link_at(&track->links[i], time);
        pose = stc_pose_through(&pose, &inner);
    }
    return pose;
}

StcPose stc_track_at(const StcTrack *track, double time) {
    const StcLink *link = track->links;
    if (track->bend_count > 0 || track->link_count > 1 || link->angle > 0) return pose_on_any_track(track, time);
    return (StcPose){between(link->from, link->to, time), link->start};
}

double stc_track_speed(const StcTrack *track, double radius) {
    return track->way + track->slide + track->turn * (track->arm + radius);
}

double stc_track_curving(const StcTrack *track, double radius) {
    return track->turn * (track->turn * (track->arm + radius) + 2 * track->slide);
}

static double farthest_from(StcDvec point, const StcBox *box) {
    StcDvec corner;
    for (int k = 0; k < 3; k++) corner.raw[k] = stc_max(point.raw[k] - box->min.raw[k], box->max.raw[k] - point.raw[k]);
    return stc_length(corner);
}

double stc_track_radius(const StcTrack *track, const StcBox *box) { return farthest_from(track->home.position, box); }

/* Round `box` as it goes with a body from one pose to another. */
static StcBox carry_box(const StcBox *box, const StcPose *from, const StcPose *to, double margin) {
    StcDvec min = stc_sub(stc_widen(box->min), from->position), max = stc_sub(stc_widen(box->max), from->position);
    if (!stc_same_rotation(from->orientation, to->orientation)) {
        StcBasis turn =
            stc_rotation_basis(stc_compose_rotations(to->orientation, stc_undo_rotation(from->orientation)));
        StcDvec middle = stc_basis_apply(&turn, stc_scale(stc_add(min, max), 0.5)),
                half = stc_scale(stc_sub(max, min), 0.5);
        for (int k = 0; k < 3; k++) {
            double reach = 0;
            for (int j = 0; j < 3; j++) reach += fabs(turn.columns[j].raw[k]) * half.raw[j];
            min.raw[k] = middle.raw[k] - reach;
            max.raw[k] = middle.raw[k] + reach;
        }
    }
    StcDvec grown = stc_dvec(margin, margin, margin);
    return stc_box_around(stc_sub(stc_add(min, to->position), grown), stc_add(stc_add(max, to->position), grown));
}

typedef struct {
    const StcTrack *track;
    bool homewards;
    StcDvec drift;
    double radius, curving;
} BoxSampling;

static StcBox sample_boxes(const BoxSampling *sampling, const StcBox *box, double from, double to) {
    const StcTrack *track = sampling->track;
    double step = to - from, margin = 0;
    if (track->turn > 0) {
        if (!(sampling->radius < INFINITY))
            return (StcBox){glms_vec3_broadcast(-INFINITY), glms_vec3_broadcast(INFINITY)};
        step = stc_min(step, TURN_BETWEEN_SAMPLES / track->turn);
        /* A point strays from the chord between two samples by no more, and orientations are rounded to float32. */
        margin = sampling->curving * step * step / 8 + 1e-6 * (track->arm + sampling->radius);
    }
    StcBox all = stc_empty_box();
    for (double time = from;;
         time = stc_min(stc_min(time + step, stc_next_bend(track, time)), to)) { /* NOLINT(cert-flp30-c) */
        StcPose pose = stc_track_at(track, time);
        pose.position = stc_add_scaled(pose.position, sampling->drift, 1 - time);
        const StcPose *poses[] = {&track->home, &pose};
        all = stc_box_union(all, carry_box(box, poses[sampling->homewards], poses[!sampling->homewards], margin));
        if (time >= to || time + step == time) return all;
    }
}

StcBox stc_track_box(const StcTrack *track, const StcBox *box, double from, double to, StcDvec drift) {
    double radius = stc_track_radius(track, box);
    return sample_boxes(&(BoxSampling){track, false, drift, radius, stc_track_curving(track, radius)}, box, from, to);
}

StcBox stc_box_at_home(const StcTrack *track, const StcBox *box, double from, double to) {
    /* Seen from the body, the first link's move is turned too. */
    double radius = farthest_from(track->links[0].to, box) + track->way;
    double curving = stc_track_curving(track, radius) + 2 * track->turn * track->way;
    return sample_boxes(&(BoxSampling){.track = track, .homewards = true, .radius = radius, .curving = curving}, box,
                        from, to);
}
