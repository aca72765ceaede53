#include "world/refresh.h"

#include "shape/solid.h"
#include "world/direct.h"
#include "world/runs.h"

enum {
    REFRESH_AHEAD = 8,
    LONG_PATH = 24,
};

/* Works out the shape and reach of a body that may be direct, and tells whether it is centred well enough. */
static bool make_direct(StcBody *body) {
    const StcShape *local = body->only.local;
    StcShape *shape = &body->only.world;
    if (local->type == STC_AABB || !stc_is_bounded(local) || !stc_is_origin(local->anchor)) return false;
    if (local->type == STC_OBB && !stc_is_unturned(&local->obb)) return false;
    if (body->flags & STC_BODY_RESHAPED) stc_body_refresh(body);
    body->flags &= (uint16_t)~STC_BODY_MOVED;
    StcF4 reach = stc_f4_splat(shape->sphere.radius);
    bool centred = true;
    if (shape->type == STC_OBB) {
        reach = stc_obb_reach(&shape->obb);
    } else if (shape->type != STC_SPHERE) {
        shape->anchor = glms_vec3_zero();
        StcCorners box = stc_corners_of(stc_shape_bounds(shape));
        reach = stc_f4_max(stc_f4_abs(box.min), stc_f4_abs(box.max));
        centred = stc_m4_bits(stc_f4_le(stc_f4_mul(reach, stc_f4_splat(1.5f)), stc_f4_sub(box.max, box.min))) == 0xF;
    }
    shape->anchor = body->transform.position;
    stc_set_reach(body, reach);
    return centred;
}

static bool note_traveller(StcWorld *world, uint32_t slot) {
    StcSlot *own = stc_slot(world, slot);
    if (own->marks & STC_SLOT_TRAVELLED) return true;
    if (!stc_array_push(&world->allocator, &world->derived.travellers, slot)) return false;
    own->marks |= STC_SLOT_TRAVELLED;
    return true;
}

/* Many times the body's size along two axes or more. */
static bool is_long(StcDvec path, const StcBox *box) {
    double bar = LONG_PATH * (double)glms_vec3_max(stc_box_size(box));
    return (fabs(path.x) > bar) + (fabs(path.y) > bar) + (fabs(path.z) > bar) >= 2;
}

static bool put_box(StcWorld *world, uint32_t slot, StcCorners box) {
    StcKind *kind = &world->rules.kinds.items[stc_slot(world, slot)->kind];
    if (kind->group == STC_NONE) {
        if (!stc_broad_reserve_groups(&world->derived.broad, world->derived.ruleless_group + 1)) return false;
        kind->group = world->derived.ruleless_group;
    }
    return stc_broad_put(&world->derived.broad, slot, kind->group, box,
                         stc_slot(world, slot)->body->flags & STC_BODY_LIVELY);
}

static bool refresh_direct(StcWorld *world, uint32_t slot, StcBody *body) {
    vec3s position = body->transform.position;
    if (!put_box(world, slot, stc_direct_box(body, stc_f4_set(position.x, position.y, position.z, 0)))) return false;
    body->flags |= STC_BODY_DIRECT;
    return true;
}

static bool refresh_body(StcWorld *world, uint32_t slot, StcBody *body) {
    bool plain = stc_is_plain(body);
    stc_slot(world, slot)->plain_shape = plain ? (uint8_t)body->only.world.type : 0;
    if (stc_may_be_direct(body) && make_direct(body)) return refresh_direct(world, slot, body);
    if ((body->flags & STC_BODY_DISABLED) || body->part_count == 0) {
        stc_broad_remove(&world->derived.broad, slot);
        return true;
    }
    stc_body_refresh(body);
    if (!(body->flags & STC_BODY_CONTINUOUS))
        return put_box(world, slot, stc_corners_of(stc_padded_box(stc_body_bounds(body))));
    if (stc_has_path(body) && !note_traveller(world, slot)) return false;
    if (world->lasting.keeps_runs && !stc_note_run(world, body)) return false;
    StcDvec path = stc_path_chord(body);
    StcBox box = stc_path_end_box(body);
    if (is_long(path, &box) && (stc_slot(world, slot)->marks & STC_SLOT_TRAVELLED)) {
        stc_slot(world, slot)->marks |= STC_SLOT_LONG_PATH;
    } else if (!stc_is_zero(path)) {
        box = stc_swept_box(&box, stc_negate(path), 0);
    }
    return put_box(world, slot, stc_corners_of(box));
}

bool stc_world_refresh_stale(StcWorld *world) {
    uint32_t *stale = world->derived.stale.items, count = world->derived.stale.count, waiting = 0;
    StcSlot *slots = world->lasting.slots.items;
    bool ok = true;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t coming = stale[stc_minu(i + REFRESH_AHEAD, count - 1)];
        if (slots[coming].body) stc_prefetch_body(slots[coming].body);
        stc_broad_expect(&world->derived.broad, coming);
        uint32_t slot = stale[i];
        StcBody *body = slots[slot].body;
        if (STC_UNLIKELY(world->history)) stc_history_touch(world->history, slot);
        slots[slot].marks &= (uint8_t) ~(STC_SLOT_STALE | STC_SLOT_LONG_PATH | STC_SLOT_EDITED);
        if (!body) continue;
        bool awaits_script = stc_body_awaits_script(body) && !(body->flags & STC_BODY_DISABLED);
        if (ok && !awaits_script) ok = refresh_body(world, slot, body);
        if (ok && !awaits_script) {
            body->flags &= (uint16_t)~STC_BODY_STALE;
        } else {
            stale[waiting++] = slot;
        }
    }
    world->derived.stale.count = waiting;
    stc_validate(world);
    return ok;
}
