/* From changed bodies to world shapes and boxes in the broad phase. */
#include "shape/obb.h"
#include "shape/sphere.h"
#include "world/world.h"

enum {
    LOOK_AHEAD = 8,
    OUT_OF_DATE = STC_BODY_MOVED | STC_BODY_RESHAPED,
    UNUSUAL = STC_BODY_SCRIPTED | STC_BODY_DISABLED | STC_BODY_CONTINUOUS | STC_BODY_IGNORES,
};

static bool is_plain(const StcBody *body) { return !(body->flags & UNUSUAL) && !body->block && body->part_count == 1; }

static bool note_traveller(StcWorld *world, uint32_t slot) {
    StcSlot *own = &world->slots.items[slot];
    if (!(own->marks & STC_SLOT_TRAVELLED) && !stc_array_push(&world->allocator, &world->travellers, slot))
        return false;
    own->marks |= STC_SLOT_TRAVELLED;
    return true;
}

static STC_NOINLINE bool refresh_any(StcWorld *world, uint32_t slot, StcBody *body) {
    StcSlot *own = &world->slots.items[slot];
    StcDvec path = stc_body_path(body);
    if (!stc_is_zero(path) && !note_traveller(world, slot)) return false;
    if ((body->flags & STC_BODY_DISABLED) || body->part_count == 0) {
        stc_broad_remove(&world->broad, slot);
        return true;
    }
    stc_body_refresh(body);
    own->plain_shape = is_plain(body) ? (uint8_t)body->only.world.type : 0;
    StcBox box = stc_padded_box(stc_body_bounds(body));
    if (!stc_is_zero(path)) box = stc_swept_box(&box, stc_negate(path), 0);
    StcType *type = &world->rules.types.items[own->type];
    if (type->group == STC_NONE) {
        if (!stc_broad_reserve_groups(&world->broad, world->ruleless_group + 1)) return false;
        type->group = world->ruleless_group;
    }
    return stc_broad_put(&world->broad, slot, type->group, &box);
}

/* A moving body with one sphere or box, which is most of what games move. False leaves the rest to refresh_any. */
STC_INLINE bool refresh_common(StcWorld *world, uint32_t slot, StcBody *body) {
    if (!is_plain(body)) return false;
    const StcShape *local = body->only.local;
    StcShape *shape = &body->only.world;
    StcBox box;
    if (shape->type == STC_SPHERE) {
        stc_place_sphere(&local->sphere, &body->transform, &shape->sphere);
        box = stc_sphere_bounds(&shape->sphere);
    } else if (shape->type == STC_OBB) {
        if (!(body->flags & STC_BODY_RESHAPED) && stc_is_origin(local->obb.center)) {
            shape->obb.center = body->transform.position;
        } else {
            stc_place_obb(&local->obb, &body->transform, &shape->obb);
        }
        box = stc_obb_bounds(&shape->obb);
    } else {
        return false;
    }
    body->flags &= (uint16_t)~OUT_OF_DATE;
    world->slots.items[slot].plain_shape = (uint8_t)shape->type;
    box = stc_padded_box(box);
    return stc_broad_try_move(&world->broad, slot, &box);
}

bool stc_world_refresh_stale(StcWorld *world) {
    uint32_t *stale = world->stale.items, count = world->stale.count, waiting = 0;
    StcSlot *slots = world->slots.items;
    bool ok = true;
    for (uint32_t i = 0; i < count; i++) {
        const StcBody *coming = slots[stale[stc_minu(i + LOOK_AHEAD, count - 1)]].body;
        if (coming) {
            STC_PREFETCH(coming);
            STC_PREFETCH(&coming->only);
            STC_PREFETCH(&coming->path_start);
        }
        uint32_t slot = stale[i];
        StcBody *body = slots[slot].body;
        slots[slot].marks &= (uint8_t)~STC_SLOT_LISTED;
        if (!body) continue;
        if (!refresh_common(world, slot, body)) {
            bool awaits_script = stc_body_awaits_script(body) && !(body->flags & STC_BODY_DISABLED);
            if (awaits_script || !(ok = ok && refresh_any(world, slot, body))) {
                stale[waiting++] = slot;
                continue;
            }
        }
        body->flags &= (uint16_t)~STC_BODY_LISTED;
    }
    world->stats.refreshed += count - waiting;
    world->stale.count = waiting;
    return ok;
}
