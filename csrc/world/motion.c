#include "world/motion.h"

#include "base/rotation.h"
#include "narrow/quads.h"
#include "world/direct.h"

enum { MOTIONS_AHEAD = 12, MOTIONS_AT_ONCE = 32, SPARE_MOTIONS = 1024 };

/* In radians. The series of turn_four hold to float32 up to here. */
#define SMALL_HALF_TURN 0.2f

static bool is_nought(vec3s v) { return fabsf(v.x) + fabsf(v.y) + fabsf(v.z) == 0; }
static bool is_in_motion(const StcBodyExtra *extra) {
    return !is_nought(extra->velocity) || !is_nought(extra->angular_velocity);
}

void stc_list_motion(StcBody *body) {
    StcBodyExtra *extra = body->extra;
    StcMotions *motions = &body->world->derived.motions;
    if (!is_in_motion(extra)) return;
    if (!extra->motion) {
        if (!stc_array_make_room(&body->world->allocator, &motions->list, 1)) {
            motions->incomplete = true;
            return;
        }
        extra->motion = ++motions->list.count;
    }
    motions->list.items[extra->motion - 1] = (StcMotion){body, extra->velocity, extra->angular_velocity};
}

void stc_unlist_motion(StcBody *body) {
    uint32_t place = body->extra->motion;
    if (!place) return;
    StcMotions *motions = &body->world->derived.motions;
    StcMotion last = motions->list.items[place - 1] = motions->list.items[--motions->list.count];
    last.body->extra->motion = place;
    body->extra->motion = 0;
    if (motions->list.capacity / 8 > motions->list.count + SPARE_MOTIONS)
        stc_array_trim(&body->world->allocator, &motions->list);
}

void stc_body_set_velocities(StcBody *body, vec3s velocity, vec3s angular_velocity) {
    body->extra->velocity = velocity;
    body->extra->angular_velocity = angular_velocity;
    if (!body->world) return;
    stc_note_change(body);
    (is_in_motion(body->extra) ? stc_list_motion : stc_unlist_motion)(body);
    stc_validate(body->world);
}

static bool complete_motions(StcWorld *world) {
    world->derived.motions.incomplete = false;
    for (uint32_t slot = 0; slot < world->lasting.slots.count; slot++) {
        StcBody *body = stc_slot(world, slot)->body;
        if (body && body->extra) stc_list_motion(body);
    }
    return !world->derived.motions.incomplete;
}

STC_INLINE StcF4 four_floats_at(const void *record, size_t offset) {
    return stc_f4_load((const float *)((const char *)record + offset));
}

/* The angular velocity, in the last three lanes. */
STC_INLINE StcF4 spin_of(const StcMotion *motion) {
    return four_floats_at(motion, offsetof(StcMotion, angular_velocity) - sizeof(float));
}

/* The first three lanes, each rounded once. */
STC_INLINE StcF4 step_of(const StcMotion *motion, double dt) {
    float lanes[4];
    memcpy(lanes, (const char *)motion + offsetof(StcMotion, velocity), sizeof lanes);
    for (int k = 0; k < 4; k++) lanes[k] = (float)(lanes[k] * dt);
    return stc_f4_load(lanes);
}

STC_INLINE uint32_t lanes_other_than_zero(StcF4 v) { return stc_m4_bits(stc_f4_lt(stc_f4_splat(0), stc_f4_abs(v))); }

/* Returns the group to try for the next body. */
static STC_NOINLINE StcGroup *fly_out_of_turn(StcBody *body, StcF4 to, StcGroup *group) {
    float lanes[4];
    stc_f4_store(lanes, to);
    stc_body_set_position(body, lanes[0], lanes[1], lanes[2]);
    StcGroup *own = stc_broad_moving_group(&body->world->derived.broad, body->slot);
    return own ? own : group;
}

/* Bodies fly in the same order in each frame, so most often the next box of the last one's group is this one's. */
STC_INLINE StcGroup *fly_body(StcWorld *world, StcBody *body, StcF4 step, StcGroup *group) {
    const StcF4 edge = stc_f4_splat((float)STC_MAX_COORDINATE), far_edge = stc_f4_splat(-(float)STC_MAX_COORDINATE);
    StcF4 from = four_floats_at(body, offsetof(StcBody, transform.position));
    StcF4 to = stc_f4_min(stc_f4_max(stc_f4_add(from, step), far_edge), edge);
    if (STC_UNLIKELY(!(lanes_other_than_zero(stc_f4_sub(to, from)) & 7))) return group;
    if (STC_UNLIKELY(!stc_is_simply_direct(body) || !stc_group_is_next(group, body->slot)))
        return fly_out_of_turn(body, to, group);
    float lanes[4];
    stc_f4_store(lanes, to);
    stc_depart(body, false);
    body->only.world.anchor = body->transform.position = stc_vec3(lanes[0], lanes[1], lanes[2]);
    stc_group_move_next(group, body->slot, stc_direct_box(body, to), world->derived.broad.round);
    return group;
}

/* 1 + a * s + b * s * s + ..., less the 1. */
STC_INLINE StcF4 series_after_one(StcF4 s, float a, float b, float c) {
    StcF4 rest = stc_f4_add(stc_f4_splat(b), stc_f4_mul(s, stc_f4_splat(c)));
    return stc_f4_mul(s, stc_f4_add(stc_f4_splat(a), stc_f4_mul(s, rest)));
}

STC_INLINE StcF4 squares_of_quats(const StcF4 q[4]) {
    return stc_f4_add(stc_f4_two_products(q[0], q[0], q[1], q[1]), stc_f4_two_products(q[2], q[2], q[3], q[3]));
}

/* A frame's turn is small. Then series give its quaternion, and float32 is exact enough for what that adds to an
 * orientation. Returns a bit for each of the four whose turn was so, and has left it of unit length. */
STC_INLINE uint32_t turn_four(const StcMotion *const motions[4], float dt, versors out[4]) {
    StcF4 q[4], spins[4], *half = spins + 1, change[4];
    for (int i = 0; i < 4; i++) {
        q[i] = four_floats_at(motions[i]->body, offsetof(StcBody, transform.orientation));
        spins[i] = stc_f4_mul(spin_of(motions[i]), stc_f4_splat(dt / 2));
    }
    stc_f4_transpose(q);
    stc_f4_transpose(spins);
    StcF4 s = stc_f4_dot(half, half), one = stc_f4_splat(1);
    StcF4 sine_over_angle = series_after_one(s, -1.0f / 6, 1.0f / 120, -1.0f / 5040);
    for (int k = 0; k < 3; k++) half[k] = stc_f4_add(half[k], stc_f4_mul(half[k], sine_over_angle));
    /* The cosine, less 1; and a step of Newton's method towards unit length. */
    StcF4 growth = stc_f4_add(series_after_one(s, -1.0f / 2, 1.0f / 24, -1.0f / 720),
                              stc_f4_mul(stc_f4_sub(one, squares_of_quats(q)), stc_f4_splat(0.5f)));
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3, last = (k + 2) % 3;
        StcF4 across = stc_f4_sub(stc_f4_mul(half[next], q[last]), stc_f4_mul(half[last], q[next]));
        change[k] = stc_f4_add(across, stc_f4_two_products(half[k], q[3], q[k], growth));
    }
    change[3] = stc_f4_sub(stc_f4_mul(q[3], growth), stc_f4_dot(half, q));
    for (int k = 0; k < 4; k++) q[k] = stc_f4_add(q[k], change[k]);
    StcM4 is_unit = stc_f4_le(stc_f4_abs(stc_f4_sub(squares_of_quats(q), one)), stc_f4_splat(2 * FLT_EPSILON));
    stc_f4_transpose(q);
    for (int i = 0; i < 4; i++) stc_f4_store(out[i].raw, q[i]);
    return stc_m4_bits(stc_m4_and(is_unit, stc_f4_lt(s, stc_f4_splat(SMALL_HALF_TURN * SMALL_HALF_TURN))));
}

static versors turn_one(const StcMotion *motion, double dt) {
    StcDvec spin = stc_widen(motion->angular_velocity);
    double rate = stc_length(spin);
    return stc_compose_rotations(stc_rotation_about(stc_scale(spin, 1 / rate), rate * dt),
                                 motion->body->transform.orientation);
}

STC_INLINE void give_orientation(const StcMotion *motion, const versors *q) {
    stc_body_set_orientation(motion->body, q->x, q->y, q->z, q->w);
}

/* `motions` has room for a multiple of four. Boxes go last, which spares a mixed crowd the mispredicted branches. */
static STC_NOINLINE void spin_bodies(const StcMotion **motions, uint32_t count, double dt) {
    versors turned[MOTIONS_AT_ONCE];
    for (uint32_t i = count; i % 4 > 0; i++) motions[i] = motions[0];
    for (uint32_t first = 0; first < count; first += 4) {
        for (uint32_t rest = ~turn_four(motions + first, (float)dt, turned + first) & 15; rest; rest &= rest - 1) {
            uint32_t i = first + stc_lowest_bit(rest);
            turned[i] = turn_one(motions[i], dt);
        }
    }
    uint32_t all = (uint32_t)(((uint64_t)1 << count) - 1), boxes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const StcBody *body = motions[i]->body;
        STC_PREFETCH((const char *)&body->only.world + sizeof(StcObb));
        boxes |= (uint32_t)(!stc_has_block(body) && body->only.world.type == STC_OBB) << i;
    }
    for (uint32_t rest = all & ~boxes; rest; rest &= rest - 1)
        give_orientation(motions[stc_lowest_bit(rest)], &turned[stc_lowest_bit(rest)]);
    for (; boxes; boxes &= boxes - 1) give_orientation(motions[stc_lowest_bit(boxes)], &turned[stc_lowest_bit(boxes)]);
}

bool stc_world_advance(StcWorld *world, double dt) {
    if (STC_UNLIKELY(world->derived.motions.incomplete) && !complete_motions(world)) return false;
    uint32_t count = dt > 0 ? world->derived.motions.list.count : 0;
    StcGroup none, *group = &none;
    none.moving = (StcBoxList){0};
    for (uint32_t first = 0; first < count; first += MOTIONS_AT_ONCE) {
        const StcMotion *motion = world->derived.motions.list.items + first, *spinning[MOTIONS_AT_ONCE + 1];
        const StcMotion *end = motion + stc_minu(count - first, MOTIONS_AT_ONCE), **spinning_end = spinning;
        for (size_t ahead = count - first >= MOTIONS_AT_ONCE + MOTIONS_AHEAD ? MOTIONS_AHEAD : 0; motion < end;
             motion++) {
            const StcBody *coming = motion[ahead].body;
            STC_PREFETCH(coming);
            STC_PREFETCH((const char *)coming + 64);
            STC_PREFETCH((const char *)&coming->only.world.anchor + sizeof(float[2]));
            if (STC_UNLIKELY(motion->body->flags & (STC_BODY_DISABLED | STC_BODY_CHILD))) continue;
            *spinning_end = motion;
            spinning_end += lanes_other_than_zero(spin_of(motion)) > 1;
            group = fly_body(world, motion->body, step_of(motion, dt), group);
        }
        if (spinning_end > spinning) spin_bodies(spinning, (uint32_t)(spinning_end - spinning), dt);
    }
    stc_validate(world);
    return true;
}

#ifdef STC_VALIDATE
const char *stc_find_motion_fault(const StcWorld *world) {
    const StcMotions *motions = &world->derived.motions;
    uint32_t listed = 0;
    for (uint32_t slot = 0; slot < world->lasting.slots.count; slot++) {
        const StcBody *body = stc_slot(world, slot)->body;
        if (!body || !body->extra) continue;
        const StcBodyExtra *extra = body->extra;
        if (!extra->motion) {
            if (is_in_motion(extra) && !motions->incomplete) return "a body with a velocity is not listed";
            continue;
        }
        const StcMotion *motion = extra->motion <= motions->list.count ? &motions->list.items[extra->motion - 1] : NULL;
        if (!motion || motion->body != body || !is_in_motion(extra) ||
            !glms_vec3_eqv(motion->velocity, extra->velocity) ||
            !glms_vec3_eqv(motion->angular_velocity, extra->angular_velocity)) {
            return "a motion disagrees with its body";
        }
        listed++;
    }
    return listed == motions->list.count ? NULL : "a motion has no body";
}
#endif
