#include "world/path_steps.h"

#include "shape/solid.h"

/* A point or a flat shape has no width to step by, so no step is less than this share of the two shapes' sizes. */
#define LEAST_STEP (1.0 / 2048)

enum { MOST_STEP_HALVINGS = 40, MOST_STEPS_ALONG = 1 << 14 };

typedef struct {
    StcHooks *hooks;
    const StcTraveller *a, *b;
    StcPartPair pair;
    StcBox own, other;
    double step;     /* in time */
    bool is_leaving; /* it has touched at every step so far */
    int steps_left;
    double time; /* of the touch */
} Stepping;

StcDvec stc_against_way(const StcTrack *track, double time) {
    double until = stc_min(stc_next_bend(track, time), time + 0.125), since = until > time ? time : time - 1e-6;
    StcDvec back = stc_sub(stc_track_at(track, since).position, stc_track_at(track, until).position);
    return stc_unit_or(back, stc_dvec(0, 1, 0));
}

static double least_width(const StcTracked *tracked) {
    const StcShape *shape = tracked->world;
    if (shape->type == STC_OBB) return 2.0 * glms_vec3_min(shape->obb.half_extents);
    if (shape->type == STC_CAPSULE) return 2.0 * shape->rod.radius;
    if (shape->type == STC_CYLINDER || shape->type == STC_CONE)
        return 2.0 * stc_minf(shape->rod.radius, shape->rod.half_length);
    StcBox box = stc_shape_bounds(shape);
    double width = glms_vec3_min(stc_box_size(&box));
    if (!stc_has_geometry(shape)) return width;
    /* A plank is modelled along its own axes. */
    StcShape upright;
    StcTransform unturned = stc_identity_transform();
    unturned.scale = tracked->scale;
    stc_shape_transform(tracked->local, NULL, &unturned, &upright);
    box = stc_shape_bounds(&upright);
    return stc_min(width, glms_vec3_min(stc_box_size(&box)));
}

/* `b` stays at home, and `a` is put where it then is as seen from there. */
static bool touch_at_time(Stepping *stepping, double time) {
    const StcTraveller *a = stepping->a, *b = stepping->b;
    StcPose own = stc_track_at(&a->track, time), other = stc_track_at(&b->track, time);
    if (b->track.turn > 0) {
        own = stc_pose_within(&other, &own);
        own = stc_pose_through(&b->track.home, &own);
    } else {
        own.position = stc_add(own.position, stc_sub(b->track.home.position, other.position));
    }
    StcTransform transform = {stc_to_float(own.position), own.orientation, a->body->transform.scale};
    stepping->time = time;
    stepping->steps_left--;
    return stepping->hooks->touch_at(stepping->hooks, a->body, stepping->pair.a, &transform, b->body, stepping->pair.b);
}

static bool are_near_between(const Stepping *stepping, double from, double to) {
    StcBox way = stc_box_seen_from(&stepping->a->track, &stepping->own, &stepping->b->track, from, to);
    return stc_boxes_overlap(&way, &stepping->other);
}

static bool step_between(Stepping *stepping, double from, double to, int halvings) {
    if (stepping->steps_left <= 0 || stepping->hooks->status != STC_OK) return false;
    bool is_step = to - from <= stepping->step || halvings == MOST_STEP_HALVINGS;
    bool near = are_near_between(stepping, is_step ? to : from, to);
    if (near && !is_step) {
        double middle = (from + to) / 2;
        return step_between(stepping, from, middle, halvings + 1) || step_between(stepping, middle, to, halvings + 1);
    }
    bool touching = near && touch_at_time(stepping, to);
    stepping->is_leaving &= touching;
    return touching && !stepping->is_leaving;
}

static double diagonal_of(const StcBox *box) {
    double diagonal = stc_length(stc_widen(stc_box_size(box)));
    return diagonal < INFINITY ? diagonal : 0;
}

bool stc_step_along(StcHooks *hooks, const StcTraveller *a, const StcTraveller *b, StcPartPair pair, bool counts_start,
                    StcHit *out) {
    StcTracked mover = stc_tracked_part(a, pair.a);
    Stepping stepping = {hooks,
                         a,
                         b,
                         pair,
                         stc_padded_box(stc_shape_bounds(mover.world)),
                         stc_padded_box(stc_shape_bounds(stc_body_shape(b->body, pair.b))),
                         .steps_left = MOST_STEPS_ALONG};
    /* All that matters of a shape without bounds lies by the other shape. */
    const StcBox *near = stc_is_bounded(mover.world) ? &stepping.own : &stepping.other;
    double speed = stc_track_speed(&a->track, stc_track_radius(&a->track, near)) +
                   stc_track_speed(&b->track, stc_track_radius(&b->track, near) + a->track.way);
    double width = stc_is_bounded(mover.world) ? least_width(&mover) : 0;
    stepping.step = stc_max(width, LEAST_STEP * (diagonal_of(&stepping.own) + diagonal_of(&stepping.other))) / speed;
    stepping.is_leaving = are_near_between(&stepping, 0, 0) && touch_at_time(&stepping, 0);
    if (!(counts_start && stepping.is_leaving) && !step_between(&stepping, 0, 1, 0)) return false;

    StcPose middle = {stc_scale(stc_add(stc_widen(near->min), stc_widen(near->max)), 0.5), a->track.home.orientation};
    StcPose then = stc_track_at(&a->track, stepping.time);
    middle = stc_pose_within(&a->track.home, &middle);
    *out = (StcHit){stepping.time, stc_pose_through(&then, &middle).position, stc_against_way(&a->track, stepping.time),
                    0};
    return true;
}
