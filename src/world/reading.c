/* The calls by which a game reads a character, for its logic and for drawing. */
#include "character/tick.h"
#include "motor/ground.h"

amble_result amble_character_get_state(const amble_world *world, amble_character_id id,
                                       amble_character_state *out, size_t size) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(check_struct(out, size, SIZE_THROUGH(amble_character_state, crushed)));
    const character_state *state = &self->state;
    const stance *at = &state->stance;
    const amble_character_state read = {public_position(self, state),
                                        amble_quat_from_frame(at->up, state->facing),
                                        at->up,
                                        state->facing,
                                        world_velocity(state),
                                        state->frame_velocity,
                                        state->gravity,
                                        at->radius,
                                        at->height,
                                        state->control,
                                        state->step_rise,
                                        at->ground.state,
                                        state->previous_ground,
                                        state->touched,
                                        (state->flags & STATE_CRUSHED) != 0,
                                        (state->flags & STATE_IMPACT_GOES_ON) ? 0.0
                                                                              : state->impact_speed,
                                        state->submersion,
                                        state->mode_time,
                                        state->mode,
                                        state->move_count,
                                        at->length,
                                        public_shape(at),
                                        0};
    copy_struct(out, size, &read, sizeof read);
    return AMBLE_OK;
}

amble_result amble_character_get_ground(const amble_world *world, amble_character_id id,
                                        amble_ground *out, size_t size) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(check_struct(out, size, SIZE_THROUGH(amble_ground, on_ledge)));
    stance at = self->state.stance;
    capsule_motor motor;
    prepare_motor(&motor, world, id.index, &at);
    amble_ground read = {.state = at.ground.state,
                         .previous_state = self->state.previous_ground,
                         .point = at.ground.point,
                         .normal = at.ground.normal,
                         .contact_normal = at.ground.contact_normal,
                         .material = at.ground.material,
                         .on_ledge = amble_motor_is_on_ledge(&motor)};
    collider_handles(is_grounded(&self->state) ? self->state.frame_body : NO_COLLIDER_ID,
                     &read.body, &read.character);
    copy_struct(out, size, &read, sizeof read);
    return AMBLE_OK;
}

amble_result amble_character_get_draw_pose(const amble_world *world, amble_character_id id,
                                           double alpha, amble_pose *pose) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(pose ? check_range(alpha, 0.0, 1.0) : AMBLE_ERROR_NULL_ARGUMENT);
    const character_state *state = &self->state;
    quat from = amble_quat_from_frame(state->previous_up, state->previous_facing);
    quat turn =
        quat_multiply(amble_quat_from_frame(state->stance.up, state->facing), quat_inverse(from));
    pose->rotation = quat_normalize(quat_multiply(
        amble_quat_from_rotation_vector(vec3_scale(amble_quat_to_rotation_vector(turn), alpha)),
        from));
    vec3 foot = vec3_lerp(
        vec3_add_scaled(state->previous_foot, state->previous_up, state->previous_step_offset),
        vec3_add_scaled(state->stance.foot, state->stance.up, state->step_offset), alpha);
    pose->position = vec3_sub(foot, quat_rotate(pose->rotation, self->def.center_offset));
    return AMBLE_OK;
}
