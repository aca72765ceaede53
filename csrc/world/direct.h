/* Most of what games move is one shape, centred on its body. Such a body is updated as it is moved, while its
 * memory is in the cache, rather than listed and fetched again. */
#pragma once

#include "shape/obb.h"
#include "world/marks.h"
#include "world/paths.h"
#include "world/poses.h"

/* How many bodies ahead the next to move is fetched. */
#define STC_MOVES_AHEAD 4
#define STC_MOVING_IN_CACHE 256 /* so few need no fetching */

STC_INLINE void stc_set_reach(StcBody *body, StcF4 reach) {
    float lanes[4];
    stc_f4_store(lanes, stc_f4_add(stc_f4_mul(reach, stc_f4_splat(1 + STC_PADDING)), stc_f4_splat(STC_LEAST_PADDING)));
    body->reach = stc_vec3(lanes[0], lanes[1], lanes[2]);
}

/* Its box, padded like stc_padded_box. */
STC_INLINE StcCorners stc_direct_box(const StcBody *body, StcF4 center) {
    StcF4 reach = stc_f4_add(stc_f4_load((const float *)((const char *)body + offsetof(StcBody, reach))),
                             stc_f4_mul(stc_f4_abs(center), stc_f4_splat(STC_PADDING)));
    return (StcCorners){stc_f4_sub(center, reach), stc_f4_add(center, reach)};
}

/* Returns the slot of a body that is likely to be moved soon, or STC_NONE. */
STC_INLINE uint32_t stc_move_box(StcBody *body, float x, float y, float z) {
    StcBroad *broad = &body->world->derived.broad;
    const StcBoxList *moving = stc_broad_try_move(broad, body->slot, stc_direct_box(body, stc_f4_set(x, y, z, 0)));
    if (STC_UNLIKELY(!moving)) {
        stc_body_needs_new_answers(body);
        return STC_NONE;
    }
    /* Scripts move their bodies in much the same order each frame, and the list still has the last one's. */
    uint32_t ahead = moving->changed + STC_MOVES_AHEAD;
    return ahead < moving->items.count && moving->items.count > STC_MOVING_IN_CACHE ? moving->items.items[ahead].id
                                                                                    : STC_NONE;
}

/* Whether a change of its pose is no more than a change of its box. */
STC_INLINE bool stc_is_simply_direct(const StcBody *body) {
    return (body->flags & (STC_BODY_DIRECT | STC_BODY_ADRIFT | STC_BODY_CHILD)) == STC_BODY_DIRECT;
}

/* For a direct body, and another position than it has. Returns a body that is likely to be moved soon, or NULL. */
STC_INLINE const StcBody *stc_move_direct(StcBody *body, float x, float y, float z) {
    stc_depart(body, false);
    body->only.world.anchor = body->transform.position = stc_vec3(x, y, z);
    uint32_t next = stc_move_box(body, x, y, z);
    return next == STC_NONE ? NULL : stc_slot(body->world, next)->body;
}

/* A move, as by `translate`. Returns a body that is likely to be moved soon, or NULL. */
STC_INLINE const StcBody *stc_body_set_position(StcBody *body, float x, float y, float z) {
    const vec3s *position = &body->transform.position;
    if (STC_UNLIKELY(position->x == x) && position->y == y && position->z == z) return NULL;
    if (STC_UNLIKELY(!stc_is_simply_direct(body))) {
        stc_body_move(body, stc_vec3(x, y, z));
        return NULL;
    }
    const StcBody *next = stc_move_direct(body, x, y, z);
    stc_validate(body->world);
    return next;
}

/* As by `set_position`: a move too, unless the body awaits placing. */
STC_INLINE const StcBody *stc_body_place(StcBody *body, float x, float y, float z) {
    if (STC_LIKELY(!(body->flags & STC_BODY_ADRIFT))) return stc_body_set_position(body, x, y, z);
    stc_body_place_adrift(body, stc_vec3(x, y, z));
    return NULL;
}

/* For a direct body. */
STC_INLINE void stc_turn_direct(StcBody *body, float x, float y, float z, float w) {
    body->transform.orientation = (versors){{x, y, z, w}};
    if (body->only.world.type == STC_OBB) {
        stc_axes_of_orientation((versors){{x, y, z, w}}, body->only.world.obb.axes);
        stc_set_reach(body, stc_obb_reach(&body->only.world.obb));
        stc_move_box(body, body->transform.position.x, body->transform.position.y, body->transform.position.z);
    } else if (STC_UNLIKELY(body->only.world.type != STC_SPHERE)) {
        stc_body_reshaped(body);
    } else {
        stc_note_change(body);
    }
}

STC_INLINE void stc_body_set_orientation(StcBody *body, float x, float y, float z, float w) {
    const versors *orientation = &body->transform.orientation;
    if (STC_UNLIKELY(orientation->y == y) && orientation->w == w && orientation->x == x && orientation->z == z) return;
    if (STC_UNLIKELY((body->flags & (STC_BODY_DIRECT | STC_BODY_CHILD)) != STC_BODY_DIRECT)) {
        stc_body_turn(body, (versors){{x, y, z, w}});
        return;
    }
    stc_turn_direct(body, x, y, z, w);
    stc_validate(body->world);
}
