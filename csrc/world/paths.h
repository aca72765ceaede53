/* How bodies have moved since the last detection.
 *
 * The time from one detection to the next is a round. A body departs when its pose first changes in a round, and notes
 * where from; so nothing has to visit it when the round ends. A continuous body's way from there is its path. */
#pragma once

#include "world/world.h"

/* The low bits of a departure. The rest is its round. */
enum { STC_ANEW = 1, STC_TELEPORTED = 2, STC_DEPARTURE_BITS = 2, STC_WAYS_TO_DEPART = STC_ANEW | STC_TELEPORTED };

static inline uint32_t stc_round(const StcWorld *world) { return world->lasting.checks << STC_DEPARTURE_BITS; }
static inline uint32_t stc_last_round(const StcWorld *world) { return stc_round(world) - (1 << STC_DEPARTURE_BITS); }

static inline bool stc_departed_in(const StcBody *body, uint32_t round) {
    return (body->departure ^ round) <= STC_WAYS_TO_DEPART;
}

static inline bool stc_began_anew(const StcBody *body, uint32_t round) {
    return stc_departed_in(body, round) && (body->departure & STC_ANEW);
}

/* Comes before any change to the pose of a body that is in a world. A direct body's turns do not count. */
STC_INLINE void stc_depart(StcBody *body, bool keeps_turn) {
    uint32_t round = stc_round(body->world);
    if (stc_departed_in(body, round)) return;
    body->departure = round;
    body->start = body->transform.position;
    if (keeps_turn) body->start_orientation = body->transform.orientation;
}

/* Begins the path of one body anew where it is. `how` is STC_ANEW, with or without STC_TELEPORTED. */
void stc_restart_path(StcBody *body, unsigned how);
void stc_begin_path(StcBody *body, unsigned how); /* for one that has not been taking part */

/* Whether a position given now says where it is, rather than where it goes. */
static inline bool stc_body_awaits_placing(const StcBody *body) {
    return (body->flags & STC_BODY_ADRIFT) &&
           (!body->world || (body->flags & STC_BODY_DISABLED) || stc_began_anew(body, stc_round(body->world)));
}

/* The rest is for bodies in a world. From where it departed in that round to where it is; or zero. */
static inline StcDvec stc_move_in(const StcBody *body, uint32_t round) {
    if (!stc_departed_in(body, round)) return stc_dvec(0, 0, 0);
    return stc_sub(stc_widen(body->transform.position), stc_widen(body->start));
}

/* The same in this round for a continuous body; zero for any other. */
static inline StcDvec stc_path_chord(const StcBody *body) {
    return body->flags & STC_BODY_CONTINUOUS ? stc_move_in(body, stc_round(body->world)) : stc_dvec(0, 0, 0);
}

/* Whether it is not continuous, took part in the detection before that round, and has moved since. */
static inline bool stc_has_strayed(const StcBody *body, uint32_t round) {
    return body->departure == round && !(body->flags & STC_BODY_CONTINUOUS) && !stc_is_zero(stc_move_in(body, round));
}

/* Where a continuous body or a parent set out from in that round. */
StcPose stc_path_start(const StcBody *body, uint32_t round);

/* Whether its chord says all about its path in this round. */
bool stc_path_is_straight(const StcBody *body);

bool stc_child_has_path(const StcBody *body);

static inline bool stc_has_path(const StcBody *body) {
    if (!(body->flags & STC_BODY_CONTINUOUS)) return false;
    if (body->flags & STC_BODY_CHILD) return stc_child_has_path(body);
    return !stc_is_zero(stc_path_chord(body)) || !stc_path_is_straight(body);
}

/* A continuous body's path, the straight move of one that has strayed, or else standing still. It lasts until the next
 * change of the world. */
void stc_body_track(const StcBody *body, uint32_t round, StcTrack *track);

/* For a refreshed body with shapes: a box that holds it all along its path, if that box follows the chord to here. */
StcBox stc_path_end_box(const StcBody *body);
