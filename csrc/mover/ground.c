/* What a body stands on: a gentle surface, a low ledge, or steep surfaces that hold it up between them. */
#include "mover/bounds.h"
#include "mover/state.h"

void stc_try_perch(StcMover *mover, StcMoverContact *contact) {
    double rise = stc_max(mover->options.step_height, stc_min(mover->options.snap, contact->radius));
    StcLedge ledge;
    if (contact->is_ground || rise == 0 || stc_mover_height(mover, contact->hit.normal) < STC_GRAZING) return;
    if (!stc_find_ledge(mover, contact, rise, &ledge)) return;
    contact->is_ground = true;
    contact->top = ledge.height;
    contact->ground_normal = ledge.normal;
    contact->bearing = mover->options.up;
}

/* They hold it if the steepest way down between them is no steeper than ground is. */
static bool hold_between(const StcMover *mover, const StcMoverContact *contacts, uint32_t count, StcMoverContact *out) {
    if (mover->is_flat || count < (mover->is_locked ? 1u : 2u)) return false;
    const StcMoverContact *gentlest = contacts;
    StcBounds bounds;
    bounds.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        StcDvec normal = stc_unlocked_part(mover, contacts[i].hit.normal);
        if (stc_length(normal) < STC_BEARING) continue;
        stc_add_bound(&bounds, normal, 0);
        if (stc_mover_height(mover, normal) > stc_mover_height(mover, gentlest->hit.normal)) gentlest = &contacts[i];
    }
    StcDvec up = mover->options.up, way;
    if (!stc_nearest_within(&bounds, stc_negate(up), (StcLeeway){STC_GRAZING / 4, 0}, &way)) way = stc_dvec(0, 0, 0);
    StcDvec reaction = stc_add(way, up);
    if (stc_length(reaction) < mover->ground_cosine) return false;
    *out = *gentlest;
    out->is_ground = true;
    out->ground_normal = up;
    out->bearing = stc_unit_or(reaction, up);
    return true;
}

bool stc_find_hold(StcMover *mover, StcMoverContact *out) {
    StcMoverContact contacts[STC_MAX_RESTS];
    return hold_between(mover, contacts, stc_rest_contacts(mover, contacts), out);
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
    return hold_between(mover, contacts, count, out);
}
