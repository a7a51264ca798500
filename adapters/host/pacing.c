#include "host/pacing.h"

#include "algebra/vector.h"

/* Engines take far fewer substeps than this at once, so a longer move is a teleport. */
enum { MAX_TICKS_AHEAD = 128 };

/* Ticks. An engine that finds an angle in floats is this far off for a slow turn. */
#define TICK_ROUNDING 0.25

/* The shorter turn from one rotation to another. */
static amble_quat turn_between(amble_quat from, amble_quat to) {
    const amble_quat turn = rotation_multiply(to, rotation_inverse(from));
    return turn.w < 0 ? quaternion_make(vector_scale(quaternion_vector(turn), -1), -turn.w) : turn;
}

static amble_pose pose_between(const amble_pose *from, const amble_pose *to, double share) {
    const amble_quat turn = turn_between(from->rotation, to->rotation);
    const amble_vec3 axis = vector_scale(quaternion_vector(turn), share);
    const double w = 1 + (turn.w - 1) * share;
    const double length = sqrt(vector_dot(axis, axis) + w * w);
    const amble_quat part = quaternion_make(vector_scale(axis, 1 / length), w / length);
    return (amble_pose){vector_mix(from->position, to->position, share),
                        rotation_multiply(part, from->rotation)};
}

/* How many ticks its velocity takes to get it there; 1 unless that is a whole number. */
static uint32_t ticks_needed(const amble_pose *from, const amble_body_motion *to, double dt) {
    const double speed = vector_length(to->linear_velocity);
    const double spin = vector_length(to->angular_velocity);
    double seconds = 0;
    if (speed > 0) {
        seconds = vector_distance(from->position, to->position) / speed;
    } else if (spin > 0) {
        /* Four times the tangent of a quarter of an angle is near enough the angle. */
        const amble_quat turn = turn_between(from->rotation, to->rotation);
        seconds = 4 * vector_length(quaternion_vector(turn)) / (1 + turn.w) / spin;
    }
    const double ticks = round(seconds / dt);
    const bool whole = fabs(seconds / dt - ticks) < TICK_ROUNDING;
    return whole && ticks > 1 && ticks <= MAX_TICKS_AHEAD ? (uint32_t)ticks : 1;
}

static bool same_pose(const amble_pose *one, const amble_pose *other) {
    return vector_distance(one->position, other->position) == 0 &&
           vector_distance(quaternion_vector(one->rotation), quaternion_vector(other->rotation)) ==
               0;
}

void amble_pacing_advance(pacing *pace, amble_object_state *state, double dt) {
    const amble_pose pose = {state->motion.position, state->motion.rotation};
    if (!pace->started || !state->placed_ahead || state->dynamic) {
        *pace = (pacing){.started = true, .goal = pose, .shown = pose};
        return;
    }
    const bool moved = !same_pose(&pose, &pace->goal);
    if (dt == 0 && moved) {
        return; /* a query sees it where it is, and the next tick sees the whole move */
    }
    if (moved) {
        pace->ticks_left = ticks_needed(&pace->goal, &state->motion, dt);
        pace->goal = pose;
    }
    if (dt > 0) {
        pace->shown =
            pace->ticks_left > 1 ? pose_between(&pace->shown, &pose, 1.0 / pace->ticks_left) : pose;
        pace->ticks_left -= pace->ticks_left > 0;
    }
    state->motion.position = pace->shown.position;
    state->motion.rotation = pace->shown.rotation;
}
