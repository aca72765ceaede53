/* Triangles tell a body nothing of a solid that it is wholly in, and push one that is more than half in the wrong way.
 * So before they are asked, a body whose middle lies in a grid or a solid mesh or terrain is taken out of that. */
#include "mover/state.h"
#include "narrow/solid_pairs.h"

enum { MOST_SOLIDS_LEFT = 8, PIECE_INSIDE = 255 };

/* In sizes of the body and a cell together: one that is buried deeper in a grid is stuck. */
#define DEEPEST_IN_GRID 1.5

/* How many times the depth a way may be that a lock or a wall makes the body take. */
#define DETOUR_DEPTHS 3

static const StcShape *shape_of_solid(const StcMover *mover, const StcNearSolid *solid) {
    return stc_body_shape(stc_body_in_slot(mover, solid->id.surface.slot), solid->id.surface.part);
}

static StcDvec middle_against(const StcMover *mover, const StcNearSolid *solid, StcDvec at) {
    return stc_add(mover->scratch->parts.items[solid->id.own].home, at);
}

bool stc_lies_in_solid(const StcMover *mover, const StcNearSolid *solid, StcDvec at) {
    return stc_solid_holder(shape_of_solid(mover, solid), middle_against(mover, solid, at)) != 0;
}

/* One that is being left. */
typedef struct {
    StcNearSolid near;
    const StcShape *shape;
    StcShape own; /* the body's shape, where it is */
    StcDvec at;
    StcContact contact;
} Burial;

static bool find_burial(StcMover *mover, StcDvec at, Burial *out) {
    stc_mover_cover(mover, at, at, 0, UINT32_MAX);
    for (uint32_t i = 0; i < mover->scratch->solids.count; i++) {
        StcNearSolid *solid = &mover->scratch->solids.items[i];
        if (solid->is_one_way || solid->refused || !stc_lies_in_solid(mover, solid, at)) continue;
        *out = (Burial){*solid, shape_of_solid(mover, solid), .at = at};
        uint32_t part = mover->scratch->parts.items[solid->id.own].index;
        stc_shape_translate(stc_body_shape(mover->query->subject, part), stc_to_float(at), &out->own);
        StcTrianglePair triangles;
        if (!stc_contact_and_triangles(&out->own, out->shape, &out->contact, &triangles)) continue;
        StcObstacle inside = {.known = {-out->contact.depth, out->contact.normal, out->contact.point, at},
                              .id = solid->id};
        inside.id.surface.triangle = triangles.b;
        inside.id.piece = PIECE_INSIDE;
        if (stc_blocks(mover, &inside)) return true;
        solid->refused = true;
    }
    return false;
}

static bool leads_through_other(StcMover *mover, const Burial *burial, StcDvec way) {
    StcSeparation crossed;
    stc_mover_focus(mover, (StcFocus){STC_SEE_ALL_BUT, burial->near.id.surface.slot, burial->near.id.surface.part});
    stc_mover_cover(mover, burial->at, stc_add(burial->at, way), 0, UINT32_MAX);
    bool is_crossed = stc_cast_point(mover, middle_against(mover, &burial->near, burial->at), way, &crossed);
    stc_mover_focus(mover, (StcFocus){.mode = STC_SEE_ALL});
    return is_crossed;
}

static bool find_way_up(const StcMover *mover, const Burial *burial, StcDvec *way) {
    StcDvec axis = stc_field_up(burial->shape), heading = stc_unlocked_part(mover, axis);
    if (stc_length(heading) < 0.5) return false;
    heading = stc_unit_or(heading, heading);
    *way = stc_scale(heading, stc_rise_to_top(&burial->own, burial->shape, heading) + mover->tolerance.skin);
    return true;
}

static bool find_way_aside(StcMover *mover, const Burial *burial, StcDvec *way) {
    double limit = DETOUR_DEPTHS * burial->contact.depth + mover->size;
    if (burial->shape->type == STC_GRID) {
        double cell = 0;
        for (int k = 0; k < 3; k++) cell = stc_max(cell, stc_length(stc_widen(burial->shape->instance.basis[k])));
        limit = stc_min(limit, DEEPEST_IN_GRID * (mover->size + cell));
    }
    StcDvec normal = burial->contact.normal, up = mover->options.up;
    *way = stc_scale(normal, burial->contact.depth + mover->tolerance.skin);
    if (burial->contact.depth > limit) return false;
    if (stc_length(stc_unlocked_part(mover, normal)) > 1 - 1e-9 && !leads_through_other(mover, burial, *way))
        return true;

    StcDvec side = mover->is_locked ? stc_cross(up, mover->options.lock) : stc_unit_perpendicular(up);
    const StcDvec axes[] = {up, side, stc_cross(up, side)};
    bool found = false;
    for (int i = 0; i < 6; i++) {
        StcDvec heading = stc_scale(axes[i % 3], i < 3 ? 1 : -1);
        if (stc_length(stc_unlocked_part(mover, heading)) < 0.5) continue;
        double length = stc_exit_distance(&burial->own, burial->shape, heading, limit);
        StcDvec other = stc_scale(heading, length + mover->tolerance.skin);
        if (length >= limit || leads_through_other(mover, burial, other)) continue;
        *way = other;
        limit = length;
        found = true;
    }
    return found;
}

StcFreedom stc_leave_solids(StcMover *mover, StcDvec *at) {
    StcDvec from = *at;
    for (int left = 0; left < MOST_SOLIDS_LEFT; left++) {
        Burial burial;
        StcDvec way;
        if (!find_burial(mover, from, &burial)) {
            *at = from;
            return left > 0 ? STC_FREED : STC_WAS_FREE;
        }
        bool has_way = (stc_is_bottomless(burial.shape) && find_way_up(mover, &burial, &way)) ||
                       find_way_aside(mover, &burial, &way);
        if (!has_way) break;
        from = stc_add(from, way);
    }
    return STC_STUCK;
}
