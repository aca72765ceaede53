/* Shapes on tracks: straight from bend to bend where no turn matters, which is exact, and by turning.c otherwise. */
#include "narrow/turning.h"

#include "shape/back_off.h"

/* A turn that moves no point by more than this share of its distance from the pivot is rounding. */
#define LEAST_TURN 1e-6

void stc_tracked_at(const StcTracked *tracked, double time, StcShape *out) {
    StcPose pose = stc_track_at(tracked->track, time);
    StcTransform transform = {stc_to_float(pose.position), pose.orientation, tracked->scale};
    stc_shape_transform(tracked->local, tracked->pose, &transform, out);
}

static bool lies_along(StcDvec v, StcDvec axis) {
    return stc_length_sq(stc_cross(v, axis)) <= LEAST_TURN * LEAST_TURN * stc_length_sq(v);
}

/* A ball or an upright capsule that spins stays as it is. */
static bool feels_turn(const StcTracked *tracked) {
    const StcTrack *track = tracked->track;
    if (track->turn <= LEAST_TURN) return false;
    const StcShape *shape = tracked->world;
    StcDvec axis = track->links[0].axis;
    bool is_rod = shape->type == STC_CAPSULE || shape->type == STC_CYLINDER || shape->type == STC_CONE;
    bool is_round = shape->type == STC_SPHERE || (is_rod && lies_along(stc_widen(shape->rod.axis), axis));
    return track->link_count > 1 || !is_round ||
           !lies_along(stc_sub(stc_widen(shape->anchor), track->home.position), axis);
}

static StcDvec offset_at(const StcTrack *track, double time) {
    return stc_sub(stc_track_at(track, time).position, track->home.position);
}

/* Seen from `b`, which stays at home, `a` comes along the difference of their moves. */
static bool sweep_straight(const StcTracked *a, const StcTracked *b, StcHit *out) {
    StcDvec from = stc_sub(offset_at(a->track, 0), offset_at(b->track, 0));
    for (double time = 0; time < 1;) {
        double end = stc_min(stc_next_bend(a->track, time), stc_next_bend(b->track, time));
        StcDvec to = stc_sub(offset_at(a->track, end), offset_at(b->track, end));
        StcPath path = {from, stc_sub(to, from)};
        if (!stc_is_zero(path.move) && stc_sweep(a->world, &path, b->world, 1, out)) {
            out->fraction = time + (end - time) * out->fraction;
            return true;
        }
        from = to;
        time = end;
    }
    return false;
}

bool stc_sweep_tracked(const StcTracked *a, const StcTracked *b, StcHit *out) {
    double error = 0;
    if (feels_turn(a) || feels_turn(b)) {
        if (!stc_sweep_turning(a, b, out, &error)) return false;
    } else {
        if (!sweep_straight(a, b, out)) return false;
        StcDvec offset = offset_at(b->track, out->fraction);
        if (stc_is_zero(offset)) return true;
        out->point = stc_add(out->point, offset);
    }
    StcShape struck;
    stc_tracked_at(b, out->fraction, &struck);
    out->point = stc_back_off(&struck, out->point, out->normal, error);
    return true;
}
