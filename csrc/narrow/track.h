/* A rigid motion from the time 0 to the time 1. It is a chain of links, each of which moves and turns at an even rate
 * within the one before, as a sword does in the hand of a knight who turns. */
#pragma once

#include "base/box.h"
#include "base/rotation.h"

/* A longer chain is cut short. */
#define STC_MAX_LINKS 32

typedef struct {
    StcDvec position;
    versors orientation;
} StcPose;

/* Where a way bends. */
typedef struct {
    vec3s point;
    double way; /* from the start to here */
} StcBend;

typedef struct {
    StcDvec from, to;
    versors start, half_turned; /* the latter by pi about `axis`: any orientation on the way is a blend of the two */
    StcDvec axis;
    double angle; /* about `axis`, from `start`; 0 to pi */
} StcLink;

typedef struct {
    StcPose home;         /* where the body's world shapes are, whether or not the track comes by there */
    const StcBend *bends; /* of the first link */
    uint32_t bend_count, link_count;
    double way;        /* the first link's length, with its bends */
    double turn;       /* the angles of all links */
    double arm, slide; /* the later links' greatest lengths, and their moves, added up */
    StcLink links[STC_MAX_LINKS];
} StcTrack;

static inline StcPose stc_pose_of(const StcTransform *transform) {
    return (StcPose){stc_widen(transform->position), transform->orientation};
}

/* `inner`, which is given within `outer`, as seen from outside; and the other way. */
StcPose stc_pose_through(const StcPose *outer, const StcPose *inner);
StcPose stc_pose_within(const StcPose *outer, const StcPose *pose);

/* A track of one link. */
void stc_begin_track(StcTrack *track, const StcPose *home, const StcPose *from, const StcPose *to);

/* The bends must outlive the track. */
void stc_bend_track(StcTrack *track, const StcBend *bends, uint32_t count);

/* Adds a link, whose poses lie within the last one's. */
void stc_extend_track(StcTrack *track, const StcPose *from, const StcPose *to);

StcPose stc_track_at(const StcTrack *track, double time);

/* The first time after this one at which it bends, or 1. */
double stc_next_bend(const StcTrack *track, double time);

/* No point within `radius` of the body's position is faster; and none has more acceleration, between bends. */
double stc_track_speed(const StcTrack *track, double radius);
double stc_track_curving(const StcTrack *track, double radius);

/* The greatest distance of a finite box from the track's home. */
double stc_track_radius(const StcTrack *track, const StcBox *box);

/* Holds all the places, between two times, of what is in `box` when the body is at home. They are seen from a point
 * that moves by `drift`, and is at the origin at the time 1. */
StcBox stc_track_box(const StcTrack *track, const StcBox *box, double from, double to, StcDvec drift);

/* The other way: holds the home of whatever of the body comes into `box`, which stands still, between those times. */
StcBox stc_box_at_home(const StcTrack *track, const StcBox *box, double from, double to);

/* Both in turn: holds the home of whatever of the body on `seen_from` can meet what is in `box` on `track`. */
static inline StcBox stc_box_seen_from(const StcTrack *track, const StcBox *box, const StcTrack *seen_from, double from,
                                       double to) {
    StcBox way = stc_track_box(track, box, from, to, stc_dvec(0, 0, 0));
    return stc_box_at_home(seen_from, &way, from, to);
}
