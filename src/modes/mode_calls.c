/* The calls by which a game changes a character's mode, and those that its own modes need. */
#include "character/frame.h"
#include "collision/fetch.h"
#include "modes/legs.h"
#include "modes/table.h"
#include "modes/timed.h"
#include "motor/ledge.h"

#define FIRST_WALKER_STATE_SIZE SIZE_THROUGH(amble_walker_state, reserved)

amble_result amble_character_set_mode(amble_world *world, amble_character_id id, amble_mode mode) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, amble_mode_find(world, mode) ? AMBLE_OK : AMBLE_ERROR_UNKNOWN_MODE,
                   "mode");
    if (mode == AMBLE_MODE_CLIMB && self->state.mode != mode) {
        self->state.wall_normal = vec3_negate(self->state.facing);
    }
    self->state.wanted_mode = mode;
    return AMBLE_OK;
}

amble_result amble_character_hold_on(amble_world *world, amble_character_id id,
                                     amble_body_id body) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    if (AMBLE_IS_NULL(body)) {
        set_flags(&self->state, STATE_HOLDS_ON, false);
        return AMBLE_OK;
    }
    CHECK_ARGUMENT(world, world_find_body(world, body) ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE,
                   "body");
    amble_hold_on(world, &self->state, body.index);
    return AMBLE_OK;
}

amble_result amble_character_launch(amble_world *world, amble_character_id id,
                                    amble_vec3 velocity) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_vector(velocity, AMBLE_MAX_SPEED), "velocity");
    character_state *state = &self->state;
    state->jumps_used = is_standing(state) || state->jumps_used == 0 ? 1 : state->jumps_used;
    if (state->wanted_mode == AMBLE_MODE_CLIMB || state->wanted_mode == AMBLE_MODE_MANTLE) {
        state->wanted_mode = AMBLE_MODE_WALK;
        state->flags |= STATE_LET_GO;
        state->air_time = 0.0;
    }
    amble_timed_drop(state, 0);
    disown_velocity(state);
    state->velocity = velocity;
    state->flags |= STATE_LEAVING_GROUND;
    return AMBLE_OK;
}

amble_result amble_character_drop_through(amble_world *world, amble_character_id id) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    self->state.flags |= STATE_DROPS;
    return AMBLE_OK;
}

amble_result amble_walker_get_state(const amble_world *world, amble_character_id id,
                                    amble_walker_state *out, size_t size) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(check_struct(out, size, FIRST_WALKER_STATE_SIZE));
    const character_state *state = &self->state;
    amble_walker_state read = {self->def.coyote_time, state->control, 0, 0};
    if (!is_standing(state)) {
        read.jumps_used = jumps_used_by(self);
        read.grace_time =
            read.jumps_used > 0 ? 0.0 : max_of(read.grace_time - state->air_time, 0.0);
    }
    copy_struct(out, size, &read, sizeof read);
    return AMBLE_OK;
}

amble_result amble_walker_set_state(amble_world *world, amble_character_id id,
                                    const amble_walker_state *given, size_t size) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_struct(given, size, FIRST_WALKER_STATE_SIZE), "state");
    double coyote_time = self->def.coyote_time;
    CHECK_ARGUMENT(world, check_range(given->grace_time, 0.0, coyote_time), "grace_time");
    CHECK_ARGUMENT(world, check_range(given->control, 0.0, 1.0), "control");
    character_state *state = &self->state;
    /* A first jump that is given back works in the next tick, even without any grace. */
    state->air_time = given->jumps_used == 0 ? coyote_time - given->grace_time : state->air_time;
    state->control = given->control;
    state->jumps_used = given->jumps_used;
    return AMBLE_OK;
}

amble_result amble_walker_report_jump(amble_world *world, amble_character_id id) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    self->state.jumps_used = is_standing(&self->state) ? 0 : self->state.jumps_used;
    amble_take_off(&self->state);
    self->state.flags |= STATE_JUMP_RISING;
    return AMBLE_OK;
}

amble_result amble_character_find_ledge(const amble_world *world, amble_character_id id,
                                        amble_vec3 direction, double reach, double max_height,
                                        amble_ledge *ledge, size_t size, amble_bool *found) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(found ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT);
    RETURN_IF_FAILED(ledge ? check_struct(ledge, size, SIZE_THROUGH(amble_ledge, reserved))
                           : AMBLE_OK);
    stance at = self->state.stance;
    RETURN_IF_FAILED(check_direction(direction));
    RETURN_IF_FAILED(check_direction(
        vec3_scale(vec3_flatten(vec3_normalize_or(direction, at.up), at.up), 1e-6)));
    RETURN_IF_FAILED(check_range(reach, 0.0, MAX_CAPSULE_SIZE));
    RETURN_IF_FAILED(check_size(max_height, MAX_CAPSULE_SIZE));
    capsule_motor motor;
    prepare_motor(&motor, world, id.index, &at);
    capsule_shape capsule = stance_capsule(&at);
    begin_fetched_query(world, capsule_bounds(&capsule, reach + max_height + 2.0 * at.radius),
                        VEC3_ZERO);
    ledge_way way;
    *found = amble_motor_find_ledge(
        &motor, vec3_level_direction(vec3_normalize_or(direction, at.up), at.up), reach, max_height,
        &way);
    if (*found && ledge) {
        const amble_ledge read = {
            vec3_sub(way.rest, center_offset_of(self, at.up, self->state.facing)),
            way.wall_normal,
            way.height,
            world_body_id(world, way.ground.collider),
            way.ground.material,
            0};
        copy_struct(ledge, size, &read, sizeof read);
    }
    end_fetched_query(world);
    return AMBLE_OK;
}
