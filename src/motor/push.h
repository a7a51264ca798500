/* Bodies have already made their move when a character ticks. This takes its capsule through that
 * move: carried by its frame, and pushed by whatever moves otherwise. */
#ifndef AMBLE_MOTOR_PUSH_H
#define AMBLE_MOTOR_PUSH_H

#include "collision/passage.h"
#include "motor/motor.h"

/* Any further ones push all the same, but strike only if the move meets them. */
enum { MAX_PUSHERS = 3 };

/* A body that reached the capsule. */
typedef struct pusher {
    vec3 point, normal;
    uint32_t collider, piece, material;
    bool pinned; /* the capsule could not give way */
} pusher;

typedef struct push_log {
    uint32_t count;
    bool overrun;          /* a body went on through the capsule */
    exception_list shifts; /* of dynamic bodies, which must be put back instead */
    pusher pushers[MAX_PUSHERS];
} push_log;

/* What the capsule brings to a meeting with a dynamic body. */
typedef struct push_rider {
    double mass;
    vec3 own_motion; /* m that it means to move in this passage, in its frame */
} push_rider;

/* Takes the capsule from the start of a passage to its end. Returns whether anything pushed it. */
bool amble_motor_pass(capsule_motor *motor, passage span, const push_rider *rider, push_log *log);

#endif
