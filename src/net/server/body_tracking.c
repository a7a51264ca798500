#include "net/server/body_tracking.h"

#include "net/server/touching.h"

/* How far a replicated body may stray from its extrapolation before it is sent again. */
#define BODY_POSITION_TOLERANCE 0.005 /* m */
#define BODY_ANGLE_TOLERANCE 0.001    /* rad */
#define BODY_SPEED_TOLERANCE 0.02     /* m/s, or rad/s */
#define BRAKING_TOLERANCE 0.25        /* m/s^2 */

#define RESTING_SPEED 0.001 /* m/s, or rad/s */
#define COASTING_TIME 2.0   /* s after a push for which its slowing is put down to friction */
#define MOST_BRAKING 1e6

void amble_server_see_impulse(void *context, const amble_impulse *impulse) {
    const endpoint *end = &((const amble_net_server *)context)->end;
    const character_state *walker = &character_at(end->world, impulse->character.index)->state;
    collider_id handle = {impulse->body.index, impulse->body.generation};
    server_body *subject =
        (server_body *)amble_roster_find(&end->bodies, amble_endpoint_body_id(end, handle));
    /* The floor takes the weight of whoever stands on a crate. */
    if (subject && end->world->bodies[handle.collider].take_impulse &&
        walker->frame_body.collider != handle.collider) {
        amble_push_add(&subject->push, end->world, impulse);
        subject->pushed_tick = end->tick;
        subject->ground_velocity = walker->frame_velocity;
        subject->up = walker->stance.up;
    }
}

/* One that has stopped shows only that its friction is at least so much. */
static double updated_braking(double braking, double expected, double speed, double dt) {
    double slowing = clamp((expected - speed) / dt, 0.0, MOST_BRAKING);
    return speed > RESTING_SPEED ? slowing : max_of(braking, slowing);
}

static double level_speed(const server_body *subject, vec3 velocity) {
    return vec3_length(vec3_flatten(vec3_sub(velocity, subject->ground_velocity), subject->up));
}

/* Whatever the game's physics took from it in the latest step, taken as sliding friction. */
static void measure_braking(const endpoint *end, server_body *subject, const net_frame *truth) {
    if (subject->pushed_tick == 0 ||
        end->tick - subject->pushed_tick > ticks_in(&end->timing, COASTING_TIME)) {
        if (vec3_length(truth->linear) + vec3_length(truth->angular) > RESTING_SPEED) {
            subject->braking = subject->spin_braking = 0.0;
        }
        return;
    }
    const body_push *push = &subject->previous_push;
    subject->braking = updated_braking(
        subject->braking, level_speed(subject, vec3_add(subject->previous_linear, push->linear)),
        level_speed(subject, truth->linear), end->timing.dt);
    subject->spin_braking = updated_braking(
        subject->spin_braking,
        fabs(vec3_dot(vec3_add(subject->previous_angular, push->angular), subject->up)),
        fabs(vec3_dot(truth->angular, subject->up)), end->timing.dt);
}

static bool strays(const endpoint *end, const server_body *subject, const net_frame *truth) {
    net_frame guess = *truth;
    amble_motion_extrapolate(&subject->motion, end->tick - subject->motion_tick, end->timing.dt,
                             &guess);
    quat turn = quat_multiply(truth->pose.rotation, quat_inverse(guess.pose.rotation));
    return vec3_length(vec3_sub(truth->pose.position, guess.pose.position)) >
               BODY_POSITION_TOLERANCE ||
           2.0 * vec3_length(quat_vector(turn)) > BODY_ANGLE_TOLERANCE ||
           vec3_length(vec3_sub(truth->linear, guess.linear)) > BODY_SPEED_TOLERANCE ||
           vec3_length(vec3_sub(truth->angular, guess.angular)) > BODY_SPEED_TOLERANCE ||
           fabs(subject->braking - subject->motion.braking / BRAKING_STEPS) > BRAKING_TOLERANCE;
}

static void renew_motion(const endpoint *end, server_body *subject, const net_frame *truth) {
    vec3 previous = subject->previous_linear;
    quat turn = amble_quat_from_rotation_vector(vec3_scale(truth->angular, end->timing.dt));
    bool steers = vec3_length_squared(vec3_sub(truth->linear, quat_rotate(turn, previous))) <
                  vec3_length_squared(vec3_sub(truth->linear, previous));
    wire_motion *motion = &subject->motion;
    *motion = amble_motion_quantise(truth, steers);
    const body_object *body = &end->world->bodies[subject->member.index];
    motion->takes_pushes =
        body->kind == AMBLE_BODY_DYNAMIC && (body->take_impulse || subject->pushed_tick != 0);
    motion->push = quantise_vector(subject->push.linear, BODY_SPEED_STEPS);
    motion->twist = quantise_vector(subject->push.angular, BODY_SPIN_STEPS);
    motion->braking = (uint32_t)quantise(subject->braking, BRAKING_STEPS);
    motion->spin_braking = (uint32_t)quantise(subject->spin_braking, BRAKING_STEPS);
    subject->motion_tick = end->tick;
    subject->motion_version++;
}

static void track_box(const amble_net_server *server, server_body *subject) {
    const body_object *body = &server->end.world->bodies[subject->member.index];
    vec3 expected = vec3_add_scaled(bounds_center(subject->box), subject->previous_linear,
                                    server->end.timing.dt);
    if (subject->mode == AMBLE_NET_BODY_REPLICATED &&
        vec3_length(vec3_sub(bounds_center(body->box), expected)) > LEAP_DISTANCE) {
        amble_touching_note_departure(server, subject->box);
    }
    subject->box = body->box;
}

void amble_server_track_body(amble_net_server *server, server_body *subject) {
    const endpoint *end = &server->end;
    track_box(server, subject);
    if (subject->mode == AMBLE_NET_BODY_REPLICATED) {
        net_frame truth = amble_endpoint_frame(end, subject->member.id);
        measure_braking(end, subject, &truth);
        if (subject->motion_version == 0 || !push_is_zero(&subject->push) ||
            !push_is_zero(&subject->previous_push) || strays(end, subject, &truth)) {
            renew_motion(end, subject, &truth);
        }
        subject->previous_linear = truth.linear;
        subject->previous_angular = truth.angular;
    }
    subject->previous_push = subject->push;
    subject->push = (body_push){0};
}
