#include "character/state_fields.h"

#include "character/tick.h"

/* Looser than the limits on input, since a character can fall or be flung past those. */
#define FURTHEST_FOOT (1000.0 * AMBLE_MAX_COORDINATE)
#define FASTEST_STATE (1e7 * AMBLE_MAX_SPEED)

static bool is_unit(vec3 v) {
    return fabs(vec3_length_squared(v) - 1.0) < 1e-3;
}

static bool is_within(vec3 v, double limit) {
    return check_vector(v, limit) == AMBLE_OK;
}

static bool is_frame(vec3 up, vec3 facing) {
    return is_unit(up) && is_unit(facing) && fabs(vec3_dot(up, facing)) < 1e-3;
}

static bool gravity_is_sound(const gravity_source *source) {
    return source->kind <= GRAVITY_FIELD && is_within(source->vector, AMBLE_MAX_COORDINATE) &&
           fabs(source->strength) <= AMBLE_MAX_COORDINATE;
}

static bool ground_is_sound(const character_state *state) {
    const ground_contact *ground = &state->stance.ground;
    if (ground->state == AMBLE_GROUND_AIR) {
        return ground->collider == NO_COLLIDER && vec3_is_zero(ground->normal);
    }
    return ground->state <= AMBLE_GROUND_STABLE && ground->collider != NO_COLLIDER &&
           ground->collider == state->frame_body.collider && is_unit(ground->normal) &&
           is_unit(ground->contact_normal) &&
           is_within(vec3_sub(ground->point, state->stance.foot), 10.0 * AMBLE_MAX_DISTANCE) &&
           (ground->state != AMBLE_GROUND_STABLE ||
            vec3_dot(ground->normal, state->stance.up) > 0.01);
}

bool amble_character_state_is_sound(const character_state *state) {
    const stance *at = &state->stance;
    const vec3 speeds[] = {state->velocity,      state->frame_velocity,
                           state->gravity,       state->pending_impulse,
                           state->pending_shove, state->pending_acceleration};
    const double amounts[] = {state->control,  state->air_time,  state->slide_time,
                              state->jump_age, state->push_debt, state->step_rise};
    bool sound = true;
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        sound &= is_within(speeds[i], FASTEST_STATE) && amounts[i] >= 0.0 && isfinite(amounts[i]);
    }
    return sound && is_within(at->foot, FURTHEST_FOOT) &&
           is_within(state->previous_foot, FURTHEST_FOOT) && is_frame(at->up, state->facing) &&
           is_frame(state->previous_up, state->previous_facing) && at->radius >= 0.001 &&
           at->height >= 2.0 * at->radius && at->height <= MAX_CAPSULE_SIZE &&
           ground_is_sound(state) && state->reported_ground <= AMBLE_GROUND_STABLE &&
           state->previous_ground <= AMBLE_GROUND_STABLE && state->flags <= STATE_KNOWN_FLAGS &&
           state->control <= 1.0 && state->jam_time >= 0.0 && state->jam_time <= 1e9 &&
           fabs(state->sink_speed) <= FASTEST_STATE && gravity_is_sound(&state->own_gravity) &&
           (!(state->flags & STATE_OWN_UP) || is_unit(state->own_up)) &&
           state->contact_count <= MAX_TOUCHED_COLLIDERS &&
           state->sensor_count <= MAX_TOUCHED_COLLIDERS &&
           amble_walker_check_command(NULL, &state->command) == AMBLE_OK;
}

void amble_stream_gravity(stream *flow, gravity_source *source) {
    stream_u32(flow, &source->kind);
    stream_vec3(flow, &source->vector);
    stream_double(flow, &source->strength);
    flow->failed |= !gravity_is_sound(source);
}

static void stream_colliders(stream *flow, collider_id *colliders, uint32_t count) {
    for (uint32_t i = 0; i < count && i < MAX_TOUCHED_COLLIDERS; i++) {
        stream_u32(flow, &colliders[i].collider);
        stream_u32(flow, &colliders[i].generation);
    }
}

void amble_stream_character(stream *flow, character_state *state) {
    stance *at = &state->stance;
    ground_contact *ground = &at->ground;
    amble_command *command = &state->command;
    uint32_t *const integers[] = {&state->flags,           &state->touched,
                                  &ground->state,          &ground->collider,
                                  &ground->piece,          &ground->material,
                                  &state->reported_ground, &state->previous_ground,
                                  &state->jumps_used,      &command->use_root_motion,
                                  &command->jump,          &command->release_jump,
                                  &state->contact_count,   &state->sensor_count};
    vec3 *const vectors[] = {&at->foot,
                             &at->up,
                             &state->facing,
                             &state->velocity,
                             &state->frame_velocity,
                             &state->gravity,
                             &ground->point,
                             &ground->normal,
                             &ground->contact_normal,
                             &command->move,
                             &command->look,
                             &command->root_motion,
                             &state->previous_foot,
                             &state->previous_up,
                             &state->previous_facing,
                             &state->own_up,
                             &state->pending_impulse,
                             &state->pending_shove,
                             &state->pending_acceleration};
    double *const numbers[] = {&at->radius,
                               &at->height,
                               &state->control,
                               &state->air_time,
                               &state->slide_time,
                               &state->jump_age,
                               &state->push_debt,
                               &state->sink_speed,
                               &state->jam_time,
                               &command->forward,
                               &command->height,
                               &state->step_offset,
                               &state->previous_step_offset,
                               &state->step_rise};
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        stream_u32(flow, integers[i]);
    }
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        stream_vec3(flow, vectors[i]);
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        stream_double(flow, numbers[i]);
    }
    amble_stream_gravity(flow, &state->own_gravity);
    stream_colliders(flow, &state->frame_body, 1);
    stream_colliders(flow, state->contacts, state->contact_count);
    stream_colliders(flow, state->sensors, state->sensor_count);
    flow->failed |= flow->input && !amble_character_state_is_sound(state);
}

void amble_stream_body(stream *flow, body_state *state) {
    amble_pose *const poses[] = {&state->pose, &state->travel.start, &state->travel.end};
    vec3 *const speeds[] = {&state->travel.linear_velocity, &state->travel.angular_velocity,
                            &state->given_linear_velocity, &state->given_angular_velocity};
    for (size_t i = 0; i < COUNT_OF(poses); i++) {
        stream_pose(flow, poses[i]);
        flow->failed |= !is_within(poses[i]->position, 2.0 * AMBLE_MAX_COORDINATE) ||
                        fabs(quat_length_squared(poses[i]->rotation) - 1.0) > 1e-9;
    }
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        stream_vec3(flow, speeds[i]);
        flow->failed |= !is_within(*speeds[i], 2.0 * AMBLE_MAX_SPEED);
    }
}
