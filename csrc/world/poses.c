#include "world/poses.h"

#include "world/direct.h"

static void set_out(StcBody *body) {
    if (body->world) stc_depart(body, body->flags & (STC_BODY_CONTINUOUS | STC_BODY_PARENT));
}

/* These three change one body, and mark it only if it changes. */

static void put_position(StcBody *body, vec3s position) {
    if (glms_vec3_eqv(position, body->transform.position)) return;
    if (body->flags & STC_BODY_DIRECT) {
        stc_move_direct(body, position.x, position.y, position.z);
        return;
    }
    set_out(body);
    body->transform.position = position;
    stc_body_moved(body);
}

static void put_orientation(StcBody *body, versors q) {
    if (stc_same_rotation(q, body->transform.orientation)) return;
    if (body->flags & STC_BODY_DIRECT) {
        stc_turn_direct(body, q.x, q.y, q.z, q.w);
        return;
    }
    set_out(body);
    body->transform.orientation = q;
    stc_body_reshaped(body);
}

static void put_scale(StcBody *body, vec3s scale) {
    if (glms_vec3_eqv(scale, body->transform.scale)) return;
    body->transform.scale = scale;
    stc_body_reshaped(body);
}

/* It has been given a position, or has moved. `how` its path begins anew, or 0. */
static void finish_move(StcBody *body, unsigned how) {
    body->flags &= (uint16_t)~STC_BODY_ADRIFT;
    if (how) stc_restart_path(body, how);
    if ((how & STC_TELEPORTED) && body->world) stc_break_pairs(body->world, body->slot);
    stc_validate(body->world);
}

void stc_body_move(StcBody *body, vec3s position) {
    put_position(body, position);
    finish_move(body, 0);
}

void stc_body_turn(StcBody *body, versors orientation) {
    put_orientation(body, orientation);
    stc_validate(body->world);
}

void stc_body_set_scale(StcBody *body, vec3s scale) {
    put_scale(body, scale);
    stc_validate(body->world);
}

void stc_body_teleport(StcBody *body, vec3s position) {
    put_position(body, position);
    finish_move(body, STC_ANEW | STC_TELEPORTED);
}

void stc_body_place_adrift(StcBody *body, vec3s position) {
    unsigned how = stc_body_awaits_placing(body) ? STC_ANEW : 0;
    put_position(body, position);
    finish_move(body, how);
}

void stc_body_place_pose(StcBody *body, const StcTransform *pose) {
    put_scale(body, pose->scale);
    put_orientation(body, pose->orientation);
    stc_body_place_adrift(body, pose->position);
}
