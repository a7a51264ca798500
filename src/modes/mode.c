#include "modes/mode.h"

#include "character/events.h"
#include "character/one_way.h"
#include "modes/table.h"

/* In one tick. Modes that hand a character back and forth go on with that in the next. */
enum { MOST_CHANGES = 4 };

static const amble_mode_def *mode_of(const tick_context *tick) {
    return amble_mode_find(tick->world, tick->state->mode);
}

static void call_mode(const tick_context *tick, amble_hook_fn function) {
    if (function) {
        tick->memo->in_mode = true;
        amble_run_hook(tick, function, mode_of(tick)->context, NULL);
        tick->memo->in_mode = false;
    }
}

static void take_up_motion(tick_context *tick) {
    const amble_mode_def *mode = mode_of(tick);
    set_flags(tick->state, STATE_FLOATS, mode->motion != AMBLE_MOTION_ON_GROUND);
    tick->memo->weight = mode->motion == AMBLE_MOTION_EXACT ? 0.0 : mode->gravity_scale;
}

static void change_mode(tick_context *tick) {
    character_state *state = tick->state;
    amble_mode previous = state->mode;
    amble_mode next = state->wanted_mode;
    call_mode(tick, mode_of(tick)->leave);
    state->mode = next;
    state->mode_time = 0.0;
    set_flags(state, STATE_HOLDS_ON, false);
    take_up_motion(tick);
    if (state->flags & STATE_FLOATS) {
        set_flags(state, STATE_JUMP_RISING, false);
        state->air_time = max_of(state->air_time, tick->self->def.coyote_time + 1.0);
    }
    amble_event *event = amble_raise_event(tick, AMBLE_EVENT_MODE_CHANGED, NO_COLLIDER_ID, NULL);
    if (event) {
        event->mode = next;
        event->previous_mode = previous;
    }
    call_mode(tick, mode_of(tick)->enter);
}

static void update_velocity(tick_context *tick) {
    character_state *state = tick->state;
    notice_end_of_clip(state);
    int changes = 0;
    do {
        for (; state->wanted_mode != state->mode && changes < MOST_CHANGES; changes++) {
            change_mode(tick);
        }
        call_mode(tick, mode_of(tick)->update);
    } while (state->wanted_mode != state->mode && changes < MOST_CHANGES);
    if (state->command.use_root_motion) {
        amble_follow_clip(tick);
    }
}

void amble_walker_update_rotation(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    if (tick && tick->memo->in_mode) {
        amble_turn_as_commanded(tick);
    } else if (tick) {
        call_mode(tick, mode_of(tick)->turn);
    }
}

void amble_walker_update_velocity(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    if (tick && tick->memo->in_mode) {
        amble_walk(tick);
    } else if (tick) {
        update_velocity(tick);
    }
}

static void sense_volumes(tick_context *tick) {
    character_state *state = tick->state;
    capsule_shape capsule = stance_capsule(&state->stance);
    tick->memo->immersion = tick->world->has_had_volumes
                                ? amble_measure_immersion(&tick->motor.search, &capsule)
                                : (immersion){.body = NO_COLLIDER};
    state->submersion = min_of(tick->memo->immersion.depth / state->stance.height, 1.0);
}

/* What acts once must not wait for the walker to come back, perhaps seconds later. */
static void spend_input(tick_context *tick) {
    character_state *state = tick->state;
    if (!tick->memo->took_jump) {
        amble_spend_jump_button(tick);
    }
    state->command.use_root_motion = false;
    state->command.root_motion = VEC3_ZERO;
    if (state->flags & STATE_DROPS) {
        amble_drop_through(tick);
    }
}

/* A game's hooks stand in for the mode's functions, and may call them. */
void amble_run_modes(tick_context *tick) {
    character_state *state = tick->state;
    const amble_character_def *def = &tick->self->def;
    sense_volumes(tick);
    take_up_motion(tick);
    call_hook(tick, def->update_rotation, NULL);
    call_hook(tick, def->update_velocity, NULL);
    /* A hook that does without the mode's functions can still change it. */
    if (state->wanted_mode != state->mode && def->update_velocity != amble_walker_update_velocity) {
        change_mode(tick);
    }
    spend_input(tick);
    if ((state->flags & STATE_FLOATS) && is_grounded(state)) {
        state->flags |= STATE_LEAVING_GROUND;
    }
    if (mode_of(tick)->motion == AMBLE_MOTION_EXACT) {
        state->pending_impulse = state->pending_shove = state->pending_acceleration = VEC3_ZERO;
    }
    state->mode_time += state->mode != AMBLE_MODE_WALK ? tick->dt : 0.0;
}
