/* Telling a ledge from a wall or a steep slope. A contact's normal cannot: on the edge of a stair, that of a round body
 * is as steep as any. So rays feel for ground on top of what was met. */
#include "mover/state.h"

/* The least height of a normal that bears a body. */
#define BEARING 0.02

enum { CROWD_OVERHEAD = 1024 };

typedef struct {
    double height;
    StcDvec normal;
} Ledge;

static StcDvec at_height(const StcMover *mover, StcDvec point, double height) {
    return stc_add_scaled(point, mover->options.up, height - stc_mover_height(mover, point));
}

static bool cast_down(StcMover *mover, StcDvec from, double bottom, StcSeparation *out) {
    double depth = stc_mover_height(mover, from) - bottom;
    return depth > 0 && stc_cast_point(mover, from, stc_scale(mover->options.up, -depth), STC_INSIDE_HITS, out);
}

/* A ledge rises from the body's foot, or from higher ground right before it: a round body sinks in between stairs. */
static double base_of_ledge(StcMover *mover, const StcMoverContact *contact, StcDvec before) {
    double foot = mover->foot + stc_mover_height(mover, contact->at) - mover->tolerance.skin;
    StcSeparation below;
    if (contact->radius == 0 || !cast_down(mover, before, foot, &below)) return foot;
    return stc_is_walkable(mover, below.normal) ? stc_max(foot, stc_mover_height(mover, below.point)) : foot;
}

/* Gathers up to `height`, for a step taller than the body. Returns that, or less where there is a crowd overhead. */
static double cover_up_to(StcMover *mover, StcDvec at, double height, double margin) {
    double head = mover->head + stc_mover_height(mover, at), above = height - head;
    if (above <= 0) return height;
    while (!stc_mover_cover(mover, at, stc_add_scaled(at, mover->options.up, above), margin,
                            above > 64 * mover->stride ? CROWD_OVERHEAD : UINT32_MAX)) {
        above /= 4;
    }
    return head + above;
}

static bool find_ledge(StcMover *mover, const StcMoverContact *contact, double rise, Ledge *out) {
    StcDvec point = contact->hit.point, outward = stc_level_part(mover, contact->hit.normal);
    double height = stc_mover_height(mover, point), lift = stc_mover_height(mover, contact->at);
    if (stc_length_sq(outward) < 1e-4 || height > mover->foot + lift + contact->radius + rise + mover->tolerance.skin)
        return false;
    outward = stc_unit_or(outward, outward);

    /* Just behind the edge, then farther in, for a ledge with a slanting side. */
    double near = stc_max(mover->stride / 16, 2 * mover->tolerance.skin),
           far = stc_min(mover->options.step_height, mover->size);
    const double insets[] = {near, far / 2, far};
    double margin = stc_max(near, far) + mover->tolerance.skin;
    stc_mover_cover(mover, contact->at, contact->at, margin, UINT32_MAX);

    StcDvec before = stc_add_scaled(point, outward, mover->tolerance.skin / 2);
    double limit = base_of_ledge(mover, contact, before) + rise + mover->tolerance.skin / 2 + mover->tolerance.rounding;
    if (height > limit) return false;
    limit = cover_up_to(mover, contact->at, limit, margin);
    StcSeparation hit;
    if (stc_cast_point(mover, before, stc_scale(mover->options.up, limit - height), STC_INSIDE_PASSES, &hit)) {
        limit = stc_mover_height(mover, hit.at) - mover->tolerance.skin; /* stay under a ceiling */
    }
    before = at_height(mover, before, limit);

    for (int i = 0; i < 3; i++) {
        if (i > 0 && insets[i] <= near) continue;
        StcDvec inward = stc_scale(outward, -insets[i]);
        if (stc_cast_point(mover, before, inward, STC_INSIDE_HITS, &hit)) return false;
        if (!cast_down(mover, stc_add(before, inward), height - near, &hit)) {
            *out = (Ledge){contact->top, mover->options.up}; /* a thin rim */
            return contact->top <= limit;
        }
        if (stc_is_walkable(mover, hit.normal)) {
            *out = (Ledge){stc_max(height, stc_mover_height(mover, hit.point)), hit.normal};
            /* Such a ray has gone over a thin rim, too. */
            if (contact->top <= limit) out->height = stc_max(out->height, contact->top);
            return true;
        }
    }
    return false;
}

bool stc_find_step(StcMover *mover, const StcMoverContact *contact, double *height) {
    Ledge ledge;
    if (!find_ledge(mover, contact, mover->options.step_height, &ledge)) return false;
    *height = ledge.height;
    return true;
}

void stc_try_perch(StcMover *mover, StcMoverContact *contact) {
    double rise = stc_max(mover->options.step_height, stc_min(mover->options.snap, contact->radius));
    Ledge ledge;
    if (contact->is_ground || rise == 0 || stc_mover_height(mover, contact->hit.normal) < BEARING) return;
    if (!find_ledge(mover, contact, rise, &ledge)) return;
    contact->is_ground = true;
    contact->ground_normal = ledge.normal;
}

bool stc_find_ground(StcMover *mover, StcMoverContact *out) {
    StcMoverContact contacts[STC_MAX_RESTS];
    uint32_t count = stc_rest_contacts(mover, contacts);
    for (int perching = 0; perching < 2; perching++) {
        for (uint32_t i = 0; i < count; i++) {
            if (perching) stc_try_perch(mover, &contacts[i]);
            if (!contacts[i].is_ground) continue;
            *out = contacts[i];
            return true;
        }
    }
    return false;
}
