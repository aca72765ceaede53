#include "world/motion.h"

#include "world/direct.h"

enum { MOTIONS_AHEAD = 12, MOTIONS_AT_ONCE = 32, SPARE_MOTIONS = 1024 };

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

/* A frame's turn is small, and then series give its quaternion with no root, division or call. */
STC_INLINE versors turn_in(vec3s angular_velocity, double dt) {
    StcDvec half = stc_scale(stc_widen(angular_velocity), dt / 2);
    double s = stc_length_sq(half), cosine, sine_over_angle;
    if (STC_LIKELY(s < 0.0625)) {
        cosine = 1 + s * (-1.0 / 2 + s * (1.0 / 24 + s * (-1.0 / 720 + s * (1.0 / 40320 + s * (-1.0 / 3628800)))));
        sine_over_angle =
            1 + s * (-1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s * (1.0 / 362880 + s * (-1.0 / 39916800)))));
    } else {
        double angle = sqrt(s);
        cosine = cos(angle);
        sine_over_angle = sin(angle) / angle;
    }
    vec3s v = stc_to_float(stc_scale(half, sine_over_angle));
    return (versors){{v.x, v.y, v.z, (float)cosine}};
}

/* As stc_compose_rotations. Both are so near unit length that one step of Newton's method does for the root. */
STC_INLINE versors follow_with_turn(versors first, versors turn) {
    StcDvec a = stc_dvec(turn.x, turn.y, turn.z), b = stc_dvec(first.x, first.y, first.z);
    StcDvec v = stc_add_scaled(stc_add_scaled(stc_cross(a, b), a, first.w), b, turn.w);
    double w = (double)turn.w * first.w - stc_dot(a, b), shrink = 1.5 - 0.5 * (stc_length_sq(v) + w * w);
    return (versors){{(float)(v.x * shrink), (float)(v.y * shrink), (float)(v.z * shrink), (float)(w * shrink)}};
}

STC_INLINE void fly_body(StcBody *body, vec3s velocity, double dt) {
    const StcF4 edge = stc_f4_splat((float)STC_MAX_COORDINATE), far_edge = stc_f4_splat(-(float)STC_MAX_COORDINATE);
    StcF4 step = stc_f4_set((float)(velocity.x * dt), (float)(velocity.y * dt), (float)(velocity.z * dt), 0);
    StcF4 from = stc_f4_load((const float *)((const char *)body + offsetof(StcBody, transform.position)));
    float to[4];
    stc_f4_store(to, stc_f4_min(stc_f4_max(stc_f4_add(from, step), far_edge), edge));
    stc_body_set_position(body, to[0], to[1], to[2]);
}

/* All the new orientations come first: each is a long chain of sums, and so the processor works on several at once. */
static STC_NOINLINE void spin_bodies(const StcMotion *const *motions, uint32_t count, double dt) {
    versors turned[MOTIONS_AT_ONCE];
    for (uint32_t i = 0; i < count; i++) {
        const StcBody *body = motions[i]->body;
        STC_PREFETCH((const char *)&body->only.world + sizeof(StcObb));
        turned[i] = follow_with_turn(body->transform.orientation, turn_in(motions[i]->angular_velocity, dt));
    }
    for (uint32_t i = 0; i < count; i++) {
        stc_body_set_orientation(motions[i]->body, turned[i].x, turned[i].y, turned[i].z, turned[i].w);
    }
}

bool stc_world_advance(StcWorld *world, double dt) {
    if (STC_UNLIKELY(world->derived.motions.incomplete) && !complete_motions(world)) return false;
    const StcMotion *motions = world->derived.motions.list.items, *spinning[MOTIONS_AT_ONCE];
    uint32_t spinning_count = 0;
    for (uint32_t i = 0, count = dt > 0 ? world->derived.motions.list.count : 0; i < count; i++) {
        const StcBody *coming = motions[stc_minu(i + MOTIONS_AHEAD, count - 1)].body;
        STC_PREFETCH(coming);
        STC_PREFETCH((const char *)coming + 64);
        STC_PREFETCH((const char *)&coming->only.world.anchor + sizeof(float[2]));
        StcBody *body = motions[i].body;
        if (STC_UNLIKELY(body->flags & (STC_BODY_DISABLED | STC_BODY_CHILD))) continue;
        fly_body(body, motions[i].velocity, dt);
        spinning[spinning_count] = &motions[i];
        spinning_count += !is_nought(motions[i].angular_velocity);
        if (spinning_count < MOTIONS_AT_ONCE) continue;
        spin_bodies(spinning, spinning_count, dt);
        spinning_count = 0;
    }
    spin_bodies(spinning, spinning_count, dt);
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
