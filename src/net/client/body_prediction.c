#include "net/client/body_prediction.h"

#include "collision/movers.h"
#include "net/client/bodies.h"

static vec3 braked(vec3 velocity, double loss) {
    return vec3_limit(velocity, max_of(vec3_length(velocity) - loss, 0.0));
}

/* The floor takes whatever part of a push would sink it or tip it. */
static void slide(const amble_net_client *client, const client_body *subject,
                  const body_travel *before, amble_body_motion *motion) {
    double dt = client->end.timing.dt;
    const character_state *walker = endpoint_state(&client->end, subject->pusher);
    vec3 up = walker->stance.up;
    vec3 linear = vec3_add(before->linear_velocity, vec3_flatten(subject->push.linear, up));
    vec3 angular =
        vec3_add_scaled(before->angular_velocity, up, vec3_dot(subject->push.angular, up));
    vec3 slip = vec3_flatten(vec3_sub(linear, walker->frame_velocity), up);
    vec3 spin = vec3_scale(up, vec3_dot(angular, up));
    linear = vec3_add(vec3_sub(linear, slip),
                      braked(slip, dt * subject->motion.braking / BRAKING_STEPS));
    angular = vec3_add(vec3_sub(angular, spin),
                       braked(spin, dt * subject->motion.spin_braking / BRAKING_STEPS));

    quat turn = amble_quat_from_rotation_vector(vec3_scale(angular, dt));
    bool steers = subject->motion.steers && subject->motion.braking == 0;
    linear = vec3_limit(steers ? quat_rotate(turn, linear) : linear, AMBLE_MAX_SPEED);
    vec3 center_of_mass = in_world(client, subject)->center_of_mass;
    vec3 center = vec3_add_scaled(pose_to_world(&before->end, center_of_mass), linear, dt);
    quat rotation = quat_normalize(quat_multiply(turn, before->end.rotation));
    *motion =
        (amble_body_motion){keep_in_world(vec3_sub(center, quat_rotate(rotation, center_of_mass))),
                            rotation, linear, vec3_limit(angular, AMBLE_MAX_SPEED)};
}

static bool is_due(const client_body *subject, uint32_t tick) {
    return subject->predicted && subject->predicted_tick + 1 == tick;
}

static uint32_t list_due(amble_net_client *client, uint32_t tick) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < client->end.bodies.by_id.count; i++) {
        const client_body *subject = client_body_at(client, i);
        if (is_due(subject, tick)) {
            const body_travel *before = travel_at(client, subject, tick - 1);
            client->body_steps.items[count++] = (amble_net_body_step){
                .motion = {before->end.position, before->end.rotation,
                           vec3_add(before->linear_velocity, subject->push.linear),
                           vec3_add(before->angular_velocity, subject->push.angular)},
                .body = member_body(&subject->member),
                .id = subject->member.id};
        }
    }
    return count;
}

void amble_client_step_bodies(amble_net_client *client, uint32_t tick) {
    endpoint *end = &client->end;
    uint32_t count = list_due(client, tick);
    if (count > 0 && end->def.step_bodies) {
        world_activity activity = world_hold(end->world);
        end->def.step_bodies(end->def.context, tick, client->body_steps.items, count);
        world_release(end->world, activity);
    }
    for (uint32_t i = 0, next = 0; next < count; i++) {
        client_body *subject = client_body_at(client, i);
        if (!is_due(subject, tick)) {
            continue;
        }
        const body_travel *before = travel_at(client, subject, tick - 1);
        amble_body_motion *motion = &client->body_steps.items[next++].motion;
        amble_result checked =
            end->def.step_bodies ? amble_body_check_motion(end->world, motion) : AMBLE_OK;
        endpoint_note_result(end, checked);
        if (!end->def.step_bodies || checked != AMBLE_OK) {
            slide(client, subject, before, motion);
        }
        *travel_at(client, subject, tick) =
            (body_travel){before->end,
                          {motion->position, quat_normalize(motion->rotation)},
                          motion->linear_velocity,
                          motion->angular_velocity};
        subject->predicted_tick = tick;
        subject->push = (body_push){0};
    }
}

void amble_client_see_impulse(void *context, const amble_impulse *impulse) {
    const amble_net_client *client = context;
    client_body *subject = (client_body *)amble_roster_find_handle(
        &client->end.bodies, impulse->body.index, impulse->body.generation);
    /* Up to its base, the server's word has the pushes in it. */
    if (subject && subject->predicted && subject->predicted_tick > subject->base_tick) {
        amble_push_add(&subject->push, client->end.world, impulse);
        amble_pose *pose = &travel_at(client, subject, subject->predicted_tick)->end;
        pose->position = vec3_add(pose->position, impulse->shift);
    }
}
