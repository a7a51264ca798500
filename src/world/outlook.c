/* Where a character's next step can look, for a host that must bring those bodies beforehand. */
#include "character/tick.h"

#define FIRST_OUTLOOK_SIZE SIZE_THROUGH(amble_outlook, manual)

static bool has_hooks(const amble_character_def *def) {
    return def->before_update || def->on_ground_hit || def->after_ground_update ||
           def->on_collide || def->after_update ||
           def->update_rotation != amble_walker_update_rotation ||
           def->update_velocity != amble_walker_update_velocity;
}

static bool only_walks(const character_state *state) {
    return state->mode == AMBLE_MODE_WALK && state->wanted_mode == AMBLE_MODE_WALK &&
           state->move_count == 0 && !(state->flags & (STATE_PLACED | STATE_HOLDS_ON));
}

/* m/s^2. A field or a point is taken to pull as it last did. */
static double expected_pull(const amble_world *world, const character *self) {
    const gravity_source *own = &self->state.own_gravity;
    const gravity_source *source = own->kind != GRAVITY_UNSET ? own : &world->gravity;
    return source->kind == GRAVITY_UNIFORM
               ? vec3_length(source->vector) * fabs(self->def.gravity_scale)
               : vec3_length(self->state.gravity);
}

/* m/s in its frame. The walker eases between its velocity and its wish, and the rest adds on. */
static double expected_speed(const amble_world *world, const character *self, double dt) {
    const character_state *state = &self->state;
    const amble_command *command = &state->command;
    double pull = expected_pull(world, self);
    double speed =
        max_of(vec3_length(state->velocity), vec3_length(command->move) + fabs(command->forward)) +
        pull * dt;
    if (command->use_root_motion) {
        speed += vec3_length(command->root_motion) / max_of(dt, SHORTEST_TICK);
    }
    if (command->jump || (state->flags & STATE_JUMP_WAITING)) {
        speed += sqrt(2.0 * max_of(pull, 10.0) * self->def.jump_height);
    }
    if (state->flags & STATE_FORCES_PENDING) {
        speed += vec3_length(state->pending_impulse) + vec3_length(state->pending_shove) +
                 vec3_length(state->pending_acceleration) * dt;
    }
    return min_of(speed, self->def.max_speed);
}

amble_result amble_character_get_outlook(const amble_world *world, amble_character_id id, double dt,
                                         amble_outlook *out, size_t size) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(check_tick(dt));
    RETURN_IF_FAILED(check_struct(out, size, FIRST_OUTLOOK_SIZE));
    const amble_character_def *def = &self->def;
    const character_state *state = &self->state;
    const stance *at = &state->stance;
    vec3 center = stance_capsule(at).center;
    double carried = vec3_is_zero(state->frame_velocity) ? 0.0 : vec3_length(state->frame_velocity);
    double speed = dt > 0.0 ? expected_speed(world, self, dt) + carried : 0.0;
    /* One that crouches may stand up, and one that mantles looks for room on the ledge. */
    double half_height = max_of(max_of(def->height, state->command.height), at->height) -
                         0.5 * at->height +
                         max_of(max_of(def->step_height, def->snap_distance), def->mantle_height);
    double radius = (def->mantle_height > 0.0 ? 3.0 : 1.0) * stance_half_width(at);
    /* The capsule below must hold corners, and a shape that gives way as it turns. */
    radius *= at->form == STANCE_CAPSULE ? 1.0 : 1.5;
    half_height += at->form == STANCE_CAPSULE ? 0.0 : radius;
    half_height +=
        def->resize_anchor == AMBLE_ANCHOR_FOOT ? 0.0 : max_of(def->height - at->height, 0.0);
    const amble_outlook outlook = {{center, amble_quat_from_frame(at->up, state->facing)},
                                   at->radius,
                                   at->height,
                                   half_height + def->skin + max_of(def->max_speed, speed) * dt,
                                   bounds_of_capsule(center, at->up, half_height - at->radius,
                                                     radius + def->skin + speed * dt),
                                   speed,
                                   !has_hooks(def) && only_walks(state),
                                   def->manual,
                                   at->length,
                                   public_shape(at),
                                   0};
    copy_struct(out, size, &outlook, sizeof outlook);
    return AMBLE_OK;
}
