#include "world/rest.h"

static bool calls_the_game(const tick_context *tick) {
    const amble_character_def *def = &tick->self->def;
    const character_state *state = tick->state;
    uint32_t ground = state->stance.ground.collider;
    uint32_t gravity = state->own_gravity.kind != GRAVITY_UNSET ? state->own_gravity.kind
                                                                : tick->world->gravity.kind;
    return def->before_update || def->on_ground_hit || def->after_ground_update ||
           def->after_update || def->filter ||
           def->update_rotation != amble_walker_update_rotation ||
           def->update_velocity != amble_walker_update_velocity ||
           (state->mode | state->wanted_mode) != AMBLE_MODE_WALK || gravity == GRAVITY_FIELD ||
           !collider_is_body(ground) || tick->world->bodies[ground].take_impulse ||
           (tick->self->cache.kinds & (NEAR_MOVER | NEAR_FILTER));
}

static bool is_idle(const amble_command *command) {
    return vec3_is_zero(command->move) && command->forward == 0.0 && !command->jump &&
           !command->release_jump && !command->use_root_motion;
}

/* Whether the next tick would write what this one did. */
static bool has_settled(const character_state *state) {
    const stance *at = &state->stance;
    return (state->flags & ~(uint32_t)(STATE_CONTACTS_CHECKED | STATE_OWN_UP)) == STATE_RODE &&
           state->contact_count + state->move_count == 0 &&
           state->previous_ground == AMBLE_GROUND_STABLE && state->touched == AMBLE_TOUCHED_BELOW &&
           vec3_is_zero(state->velocity) && vec3_is_zero(state->frame_velocity) &&
           vec3_equal(at->foot, state->previous_foot) && vec3_equal(at->up, state->previous_up) &&
           vec3_equal(state->facing, state->previous_facing) && state->control == 1.0 &&
           state->push_debt + state->impact_speed + state->jam_time + fabs(state->step_offset) +
                   fabs(state->previous_step_offset) ==
               0.0;
}

/* It takes two quiet ticks in a row: the first may have begun in another state, or have been
 * steered between its halves. */
void amble_try_to_rest(const tick_context *tick) {
    const tick_memo *memo = tick->memo;
    character *self = tick->self;
    bool quiet = !memo->disturbed && memo->last_travel_squared == 0.0 &&
                 tick->motor.neighbors.count == 0 && vec3_is_zero(memo->displacement) &&
                 is_idle(&tick->state->command) &&
                 tick->state->stance.height == wanted_height(self) && has_settled(tick->state) &&
                 !calls_the_game(tick);
    uint64_t stamp = quiet ? rest_stamp_of(tick->world) : 0;
    self->rest_stamp = stamp == self->quiet_stamp ? stamp : 0;
    self->quiet_stamp = stamp;
}
