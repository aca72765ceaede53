#include "world/poses.h"

#include "world/direct.h"
#include "world/family.h"

static void set_out(StcBody *body) {
    if (body->world) stc_depart(body, body->flags & (STC_BODY_CONTINUOUS | STC_BODY_PARENT));
}

/* These three change one body, and tell whether they did. */

STC_INLINE bool put_position(StcBody *body, vec3s position) {
    if (glms_vec3_eqv(position, body->transform.position)) return false;
    if (body->flags & STC_BODY_DIRECT) {
        const StcBody *coming = stc_move_direct(body, position.x, position.y, position.z);
        if (coming) stc_prefetch_body(coming);
        return true;
    }
    set_out(body);
    body->transform.position = position;
    stc_body_moved(body);
    return true;
}

static bool put_orientation(StcBody *body, versors q) {
    if (stc_same_rotation(q, body->transform.orientation)) return false;
    if (body->flags & STC_BODY_DIRECT) {
        stc_turn_direct(body, q.x, q.y, q.z, q.w);
        return true;
    }
    set_out(body);
    body->transform.orientation = q;
    stc_body_reshaped(body);
    return true;
}

static bool put_scale(StcBody *body, vec3s scale) {
    if (glms_vec3_eqv(scale, body->transform.scale)) return false;
    body->transform.scale = scale;
    stc_body_reshaped(body);
    return true;
}

enum { NEW_POSITION = 1, NEW_ORIENTATION = 2, NEW_SCALE = 4, WHOLE_POSE = NEW_POSITION | NEW_ORIENTATION | NEW_SCALE };

static STC_NOINLINE void turn_with_parent(StcBody *child, unsigned changed) {
    StcKin *kin = &child->extra->kin;
    StcTransform turn = kin->parent->transform;
    if (changed & NEW_SCALE) put_scale(child, stc_scale_in_world(&turn, kin->local.scale));
    if (changed & (NEW_SCALE | NEW_ORIENTATION))
        put_orientation(child, stc_orientation_in_world(&turn, kin->local.orientation));
    turn.position = glms_vec3_zero();
    kin->offset = stc_transform_point(&turn, stc_widen(kin->local.position));
    kin->knows_offset = true;
}

STC_INLINE void follow_parent(StcBody *child, unsigned changed) {
    const StcKin *kin = &child->extra->kin;
    if (kin->next) STC_PREFETCH(kin->next->extra);
    if (changed != NEW_POSITION || !kin->knows_offset) turn_with_parent(child, changed);
    StcDvec point = stc_add(kin->offset, stc_widen(kin->parent->transform.position));
    for (int k = 0; k < 3; k++) point.raw[k] = stc_clamp(point.raw[k], -STC_MAX_COORDINATE, STC_MAX_COORDINATE);
    put_position(child, stc_to_float(point));
}

static void note_local_change(StcBody *child) {
    child->extra->kin.knows_offset = false;
    if (child->world) child->extra->kin.local_round = stc_round(child->world);
}

static STC_NOINLINE void update_local(StcBody *child, unsigned changed) {
    const StcTransform *parent = &child->extra->kin.parent->transform, *own = &child->transform;
    StcTransform *local = &child->extra->kin.local;
    if (changed & NEW_POSITION) local->position = stc_position_in_parent(parent, own->position);
    if (changed & NEW_ORIENTATION) local->orientation = stc_orientation_in_parent(parent, own->orientation);
    if (changed & NEW_SCALE) local->scale = stc_scale_in_parent(parent, own->scale);
    if (changed) note_local_change(child);
}

STC_INLINE void restart(StcBody *body, unsigned how) {
    if (how) stc_restart_path(body, how);
    if ((how & STC_TELEPORTED) && body->world) stc_break_pairs(body->world, body->slot);
}

static STC_NOINLINE void lead_descendants(StcBody *top, unsigned changed, unsigned how) {
    for (StcBody *body = top; (body = stc_next_descendant(body, top));) {
        if (changed) follow_parent(body, changed);
        restart(body, how);
    }
}

/* Takes the descendants along. `how` the paths of all begin anew, or 0. */
STC_INLINE void lead_family(StcBody *top, unsigned changed, unsigned how) {
    stc_note_change(top);
    restart(top, how);
    if ((top->flags & STC_BODY_PARENT) && (changed || how)) lead_descendants(top, changed, how);
    stc_validate(top->world);
}

STC_INLINE void finish_change(StcBody *body, unsigned changed, unsigned how) {
    if (body->flags & STC_BODY_CHILD) update_local(body, changed);
    lead_family(body, changed, how);
}

static unsigned give_position(StcBody *body, vec3s position) {
    body->flags &= (uint16_t)~STC_BODY_ADRIFT;
    return put_position(body, position) ? NEW_POSITION : 0;
}

static unsigned how_placed(const StcBody *body) { return stc_body_awaits_placing(body) ? STC_ANEW : 0; }

void stc_body_move(StcBody *body, vec3s position) { finish_change(body, give_position(body, position), 0); }

void stc_body_turn(StcBody *body, versors orientation) {
    finish_change(body, put_orientation(body, orientation) ? NEW_ORIENTATION : 0, 0);
}

void stc_body_set_scale(StcBody *body, vec3s scale) { finish_change(body, put_scale(body, scale) ? NEW_SCALE : 0, 0); }

void stc_body_teleport(StcBody *body, vec3s position) {
    finish_change(body, give_position(body, position), STC_ANEW | STC_TELEPORTED);
}

void stc_body_place_adrift(StcBody *body, vec3s position) {
    unsigned how = how_placed(body);
    finish_change(body, give_position(body, position), how);
}

void stc_body_place_pose(StcBody *body, const StcTransform *pose) {
    unsigned how = how_placed(body), changed = put_scale(body, pose->scale) ? NEW_SCALE : 0;
    changed |= put_orientation(body, pose->orientation) ? NEW_ORIENTATION : 0;
    finish_change(body, changed | give_position(body, pose->position), how);
}

void stc_body_set_local_transform(StcBody *child, const StcTransform *local) {
    unsigned how = how_placed(child);
    child->flags &= (uint16_t)~STC_BODY_ADRIFT;
    child->extra->kin.local = *local;
    note_local_change(child);
    follow_parent(child, WHOLE_POSE);
    lead_family(child, WHOLE_POSE, how);
}
