#include "character/tick.h"

void amble_run_hook(const tick_context *tick, amble_hook_fn hook, const amble_hit *hit) {
    const amble_tick call = {tick->dt, world_character_id(tick->world, tick->index), tick->world,
                             hit,      (tick->memo->flags & AMBLE_TICK_REPLAY) != 0, 0};
    hook(tick->self->def.context, &call);
}

void amble_tick_reset_memo(tick_context *tick) {
    tick_memo *memo = tick->memo;
    memo->dt = tick->motor.dt = tick->dt;
    memo->disturbed = memo->jumped = memo->pushes.overrun = false;
    memo->pushes.count = memo->pushes.shifts.count = 0;
    memo->knock_speed = memo->ground_jolt = 0.0;
    memo->owed = VEC3_ZERO;
    memo->filter_foot = tick->state->stance.foot;
    tick->motor.search.exceptions = NULL;
}

void amble_tick_open(tick_context *tick) {
    character_state *state = tick->state;
    COUNT_WORK(&tick->motor.search, ticks);
    amble_tick_reset_memo(tick);
    tick->memo->begun = true;
    tick->memo->last_travel_squared = vec3_length_squared(vec3_add_scaled(
        vec3_sub(state->stance.foot, state->previous_foot), state->frame_velocity, -tick->dt));
    state->flags = (state->flags & ~(uint32_t)STATE_WAS_CRUSHED) |
                   ((state->flags & STATE_CRUSHED) ? STATE_WAS_CRUSHED : 0);
    state->previous_foot = state->stance.foot;
    state->previous_up = state->stance.up;
    state->previous_facing = state->facing;
    state->previous_step_offset = state->step_offset;
    state->previous_ground = state->reported_ground;
    state->step_rise = 0.0;
    state->touched = 0;
    if (tick->self->rates.dt != tick->dt && !tick->is_move) {
        amble_character_update_rates(tick->self, tick->dt);
    }
    call_hook(tick, tick->self->def.before_update, NULL);
}
