/* The calls by which a game or a hook changes a character. */
#include "character/place.h"
#include "world/fetching.h"

#include "character/reshape.h"
#include "motor/recover.h"

/* m/s. A velocity that was read as floats and set again differs by less. */
#define SAME_SPEED 1e-4

static bool has_room_within(amble_world *world, uint32_t index, vec3 foot, double distance) {
    stance at = character_at(world, index)->state.stance;
    at.foot = foot;
    capsule_motor motor;
    prepare_motor(&motor, world, index, &at);
    return amble_motor_place(&motor) &&
           vec3_length(vec3_sub(at.foot, foot)) <= distance + TOUCHING_SKINS * motor.settings->skin;
}

/* `distance` may be null. */
static amble_result teleport(amble_world *world, amble_character_id id, vec3 position,
                             const double *distance) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_vector(position, AMBLE_MAX_COORDINATE), "position");
    CHECK_ARGUMENT(world, distance ? check_range(*distance, 0.0, AMBLE_MAX_DISTANCE) : AMBLE_OK,
                   "distance");
    fetch_for_placing(world, &self->def, position);
    character_state *state = &self->state;
    vec3 foot = vec3_add(position, center_offset_of(self, state->stance.up, state->facing));
    world_activity activity = world_hold(world);
    bool fits = !distance || has_room_within(world, id.index, foot, *distance);
    if (fits) {
        amble_put_down(world, id.index, foot, false);
        state->flags |= STATE_TELEPORTED;
        state->move_count = 0;
        amble_population_track(world, id.index);
    }
    world_release(world, activity);
    return world_blame(world, fits ? AMBLE_OK : AMBLE_ERROR_NO_ROOM, "position");
}

amble_result amble_character_teleport(amble_world *world, amble_character_id id,
                                      amble_vec3 position) {
    return teleport(world, id, position, NULL);
}

amble_result amble_character_teleport_within(amble_world *world, amble_character_id id,
                                             amble_vec3 position, double distance) {
    return teleport(world, id, position, &distance);
}

amble_result amble_character_set_velocity(amble_world *world, amble_character_id id,
                                          amble_vec3 velocity) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_vector(velocity, AMBLE_MAX_SPEED), "velocity");
    character_state *state = &self->state;
    vec3 change = vec3_sub(velocity, world_velocity(state));
    state->velocity = vec3_sub(velocity, state->frame_velocity);
    /* A hook that only steers a jump sideways leaves it a jump. */
    if (vec3_dot(change, state->stance.up) > SAME_SPEED) {
        disown_velocity(state);
    } else if (vec3_largest(change) > SAME_SPEED) {
        set_flags(state, STATE_CLIP_PLAYS | STATE_CLIP_HOLDS, false);
    }
    return AMBLE_OK;
}

amble_result amble_character_leave_ground(amble_world *world, amble_character_id id) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    self->state.flags |= STATE_LEAVING_GROUND;
    return AMBLE_OK;
}

amble_result amble_character_set_facing(amble_world *world, amble_character_id id,
                                        amble_vec3 facing) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_direction(facing), "facing");
    vec3 level = vec3_flatten(vec3_normalize_or(facing, facing), self->state.stance.up);
    CHECK_ARGUMENT(world,
                   vec3_length_squared(level) > 1e-12 ? AMBLE_OK : AMBLE_ERROR_ZERO_DIRECTION,
                   "facing");
    self->state.facing = vec3_level_direction(level, self->state.stance.up);
    if (stance_turns(&self->state.stance)) {
        fetch_for_moving(world, self, self->def.radius);
        tick_context tick;
        prepare_errand(&tick, world, id.index);
        tick.in_batch = self->tick && self->tick->in_batch;
        world_activity activity = world_hold(world);
        turn_shape_to_facing(&tick);
        world_release(world, activity);
        amble_population_track(world, id.index);
    }
    return AMBLE_OK;
}

amble_result amble_character_set_up(amble_world *world, amble_character_id id, amble_vec3 up) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_vector(up, 1e100), "up");
    character_state *state = &self->state;
    state->own_up = vec3_normalize_or(up, VEC3_ZERO);
    state->flags =
        (state->flags & ~(uint32_t)STATE_OWN_UP) | (vec3_is_zero(state->own_up) ? 0 : STATE_OWN_UP);
    return AMBLE_OK;
}

amble_result amble_character_add_force(amble_world *world, amble_character_id id, amble_vec3 amount,
                                       amble_force_mode mode) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_range(mode, AMBLE_FORCE, AMBLE_VELOCITY_CHANGE), "mode");
    CHECK_ARGUMENT(world, check_vector(amount, 1e30), "amount");
    character_state *state = &self->state;
    vec3 *pending = mode == AMBLE_FORCE || mode == AMBLE_ACCELERATION ? &state->pending_acceleration
                                                                      : &state->pending_impulse;
    vec3 sum =
        vec3_add_scaled(*pending, amount,
                        mode == AMBLE_FORCE || mode == AMBLE_IMPULSE ? 1.0 / self->def.mass : 1.0);
    CHECK_ARGUMENT(world, check_vector(sum, MAX_PENDING_FORCE), "amount");
    *pending = sum;
    state->flags |= STATE_FORCES_PENDING;
    return AMBLE_OK;
}
