#include "world/family.h"

#include "shape/placement.h"
#include "world/marks.h"
#include "world/paths.h"

/* A chain of small scales must not end at zero. */
#define LEAST_FACTOR 1e-30

vec3s stc_position_in_parent(const StcTransform *parent, vec3s position) {
    return stc_saturate_vec(stc_untransform_point(parent, stc_widen(position)));
}

/* The turn that a mirror makes of `q`, so that a scale's signs can be applied before it rather than after. */
static versors mirror_turn(versors q, vec3s scale) {
    bool is_odd = ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0);
    for (int k = 0; k < 3; k++) q.raw[k] = (scale.raw[k] < 0) != is_odd ? -q.raw[k] : q.raw[k];
    return q;
}

versors stc_orientation_in_world(const StcTransform *parent, versors local) {
    if (local.x == 0 && local.y == 0 && local.z == 0) return parent->orientation;
    return stc_compose_rotations(parent->orientation, mirror_turn(local, parent->scale));
}

versors stc_orientation_in_parent(const StcTransform *parent, versors orientation) {
    return mirror_turn(stc_compose_rotations(stc_undo_rotation(parent->orientation), orientation), parent->scale);
}

static float limit_factor(double factor, double most) {
    return (float)copysign(stc_clamp(fabs(factor), LEAST_FACTOR, most), factor);
}

vec3s stc_scale_in_world(const StcTransform *parent, vec3s local) {
    for (int k = 0; k < 3; k++)
        local.raw[k] = limit_factor((double)parent->scale.raw[k] * local.raw[k], STC_MAX_COORDINATE);
    return local;
}

vec3s stc_scale_in_parent(const StcTransform *parent, vec3s scale) {
    for (int k = 0; k < 3; k++)
        scale.raw[k] = limit_factor((double)scale.raw[k] / parent->scale.raw[k], STC_MAX_MAGNITUDE);
    return scale;
}

bool stc_is_ancestor_or_self(const StcBody *ancestor, const StcBody *body) {
    if (stc_root_of(ancestor) != stc_root_of(body)) return false;
    while (body && body != ancestor) body = stc_parent_of(body);
    return body != NULL;
}

static void set_hidden(StcBody *body, bool hidden) {
    if (hidden == ((body->flags & STC_BODY_DISABLED) != 0)) return;
    body->flags ^= STC_BODY_DISABLED;
    if (hidden) body->flags |= STC_BODY_ADRIFT;
    if (hidden && body->world) stc_withdraw(body);
    stc_begin_path(body, STC_ANEW);
}

void stc_apply_switches(StcBody *top, bool enabled) {
    if (top->flags & STC_BODY_CHILD) top->extra->kin.switched_off = !enabled;
    stc_note_change(top);
    for (StcBody *body = top; body; body = stc_next_descendant(body, top)) {
        const StcBody *parent = stc_parent_of(body);
        set_hidden(body, parent ? body->extra->kin.switched_off || (parent->flags & STC_BODY_DISABLED) : !enabled);
    }
}

static void unlist_child(StcBody *child) {
    StcKin *kin = &child->extra->kin, *above = &kin->parent->extra->kin;
    *(kin->previous ? &kin->previous->extra->kin.next : &above->first_child) = kin->next;
    *(kin->next ? &kin->next->extra->kin.previous : &above->last_child) = kin->previous;
}

static void list_child(StcBody *child, uint64_t rank) {
    StcKin *kin = &child->extra->kin, *above = &kin->parent->extra->kin;
    kin->rank = rank;
    kin->next = NULL;
    for (kin->previous = above->last_child; kin->previous && kin->previous->extra->kin.rank > rank;) {
        kin->next = kin->previous;
        kin->previous = kin->next->extra->kin.previous;
    }
    *(kin->previous ? &kin->previous->extra->kin.next : &above->first_child) = child;
    *(kin->next ? &kin->next->extra->kin.previous : &above->last_child) = child;
}

void stc_rank_child(StcBody *child, uint64_t rank) {
    unlist_child(child);
    list_child(child, rank);
}

static void unlink_child(StcBody *child) {
    StcKin *kin = &child->extra->kin, *above = &kin->parent->extra->kin;
    unlist_child(child);
    stc_note_change(kin->parent);
    if (!above->first_child) {
        kin->parent->flags &= (uint16_t)~STC_BODY_PARENT;
        stc_body_needs_new_answers(kin->parent);
    }
    child->flags &= (uint16_t)~STC_BODY_CHILD;
}

static void link_child(StcBody *child, StcBody *parent) {
    if (!(parent->flags & STC_BODY_PARENT)) {
        /* It has not kept how it was turned as the round began, unless it is continuous. */
        if (!(parent->flags & STC_BODY_CONTINUOUS)) parent->start_orientation = parent->transform.orientation;
        parent->flags |= STC_BODY_PARENT;
        stc_body_needs_new_answers(parent);
    }
    child->extra->kin.parent = parent;
    list_child(child, ++parent->extra->kin.last_rank);
    stc_note_change(parent);
    child->flags |= STC_BODY_CHILD;
}

/* Whom they ignore has changed, and perhaps whether they are hidden. */
static void settle_in(StcBody *top, bool enabled) {
    for (StcBody *body = top; body; body = stc_next_descendant(body, top)) {
        StcBody *parent = stc_parent_of(body);
        if (parent) {
            body->extra->kin.root = parent->flags & STC_BODY_CHILD ? parent->extra->kin.root : parent;
            body->flags |= parent->flags & STC_BODY_IGNORES;
        }
        stc_body_needs_new_answers(body);
    }
    stc_apply_switches(top, enabled);
    stc_validate(top->world);
}

void stc_body_attach(StcBody *child, StcBody *parent) {
    if (stc_parent_of(child) == parent) return;
    bool enabled = stc_body_is_enabled(child);
    if (child->flags & STC_BODY_CHILD) unlink_child(child);
    link_child(child, parent);
    const StcTransform *above = &parent->transform, *own = &child->transform;
    child->extra->kin.local =
        (StcTransform){stc_position_in_parent(above, own->position), stc_orientation_in_parent(above, own->orientation),
                       stc_scale_in_parent(above, own->scale)};
    child->extra->kin.knows_offset = false;
    if (parent->world) child->extra->kin.local_round = stc_round(parent->world);
    settle_in(child, enabled);
}

void stc_body_detach(StcBody *child) {
    if (!(child->flags & STC_BODY_CHILD)) return;
    bool enabled = stc_body_is_enabled(child);
    unlink_child(child);
    settle_in(child, enabled);
}
