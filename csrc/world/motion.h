/* Velocities. Their home is a body's extra record, and a world lists copies of those that are not zero, so that
 * advancing it reads nothing of the other bodies. */
#pragma once

#include "base/array.h"
#include "body/body.h"

typedef struct {
    StcBody *body; /* whose extra->motion is this one's index + 1 */
    vec3s velocity, angular_velocity;
} StcMotion;

typedef struct {
    STC_ARRAY(StcMotion) list;
    bool incomplete; /* the next advance must look for bodies that are not listed */
} StcMotions;

/* The body has an extra record. */
void stc_body_set_velocities(StcBody *body, vec3s velocity, vec3s angular_velocity);

/* For a body with an extra record, after it has joined a world and before it leaves. Neither can fail. */
void stc_list_motion(StcBody *body);
void stc_unlist_motion(StcBody *body);

/* `dt` is from 0 to STC_MAX_COORDINATE. False when out of memory, and then nothing has moved. */
bool stc_world_advance(struct StcWorld *world, double dt);

#ifdef STC_VALIDATE
const char *stc_find_motion_fault(const struct StcWorld *world);
#endif
