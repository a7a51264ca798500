/* What the phases of one character's tick share. */
#ifndef AMBLE_CHARACTER_TICK_H
#define AMBLE_CHARACTER_TICK_H

#include "character/population.h"

/* Beside the AMBLE_TICK_ flags: its command is one that `before_update` has had its say in. */
enum { TICK_IS_STEERED = 1 << 7 };

typedef struct tick_context {
    amble_world *world;
    character *self;
    character_state *state; /* its own, but for a dry run */
    tick_memo *memo;
    tick_output *out; /* null: the tick has no effect on anything else */

    const character *coming; /* whose memory to ask for meanwhile; or null */
    uint32_t index;
    bool is_move;  /* the game owns the velocity, and no hook is called */
    bool in_crowd; /* others tick at the same time, perhaps on other threads */
    bool in_batch; /* of a world step, and not on its own */
    bool moved;    /* the motor has run */
    bool carries;  /* somebody who has already ticked stands on it */
    double dt;
    double push_budget;           /* N s that its legs can still give in this tick */
    vec3 arrival_velocity;        /* in world axes, before the move met anything */
    vec3 carrier_velocity;        /* of the member of its crowd that it has landed on */
    vec3 pushed;                  /* N s that its hits have given bodies */
    vec3 pushed_at;               /* where the last of them did */
    uint32_t pushed_body;         /* and which */
    ground_contact ground_before; /* the move */
    capsule_motor motor;
    double closing_speeds[MAX_HITS];
} tick_context;

/* A motor for a stance of the character, with no cache. */
ALWAYS_INLINE void prepare_motor(capsule_motor *motor, const amble_world *world, uint32_t index,
                                 stance *at) {
    const character *self = character_at(world, index);
    motor->search = (search_scope){.world = world,
                                   .velocity = &self->state.velocity,
                                   .mask = self->def.mask,
                                   .flags = SEARCH_SOLIDS,
                                   .only_body = NO_COLLIDER,
                                   .filter = self->def.filter,
                                   .filter_context = self->def.context,
                                   .asker_foot = &at->foot,
                                   .asker_up = &at->up,
                                   .asker_radius = at->radius,
                                   .asker_height = at->height,
                                   .asker = world_character_id(world, index),
                                   .asker_user_data = self->def.user_data};
    motor->at = at;
    motor->settings = &self->settings;
    motor->frame_velocity = &self->state.frame_velocity;
    motor->dt = 0.0;
    motor->flags = 0;
    motor->worn = motor->must_find_ground = motor->landed = motor->leans =
        motor->neighbors.any_stay_put = false;
    motor->hit_count = motor->step_count = motor->neighbors.count = 0;
}

ALWAYS_INLINE void prepare_tick_on(tick_context *tick, amble_world *world, uint32_t index,
                                   character_state *state, tick_memo *memo) {
    character *self = character_at(world, index);
    tick->world = world;
    tick->self = self;
    tick->state = state;
    tick->memo = memo;
    tick->out = NULL;
    tick->coming = NULL;
    tick->index = index;
    tick->is_move = tick->in_batch = tick->in_crowd = tick->carries = false;
    prepare_motor(&tick->motor, world, index, &state->stance);
    tick->dt = tick->motor.dt = memo->dt;
    tick->motor.frame_velocity = &state->frame_velocity;
    search_scope *search = &tick->motor.search;
    search->cache = &self->cache;
    self->cache.asked = false;
    search->counters = &world->population->batches.items[index / BATCH_SIZE].counters;
    search->asker_foot = &memo->filter_foot;
    search->asker_memo = memo;
    search->exceptions = memo->begun && memo->pushes.shifts.count > 0 ? &memo->pushes.shifts : NULL;
}

ALWAYS_INLINE void prepare_tick(tick_context *tick, amble_world *world, uint32_t index,
                                tick_output *out) {
    character *self = character_at(world, index);
    prepare_tick_on(tick, world, index, &self->state, &self->memo);
    tick->out = out;
}

/* Where filters and one-way bodies take it to be, until it has ridden. */
ALWAYS_INLINE void tell_filters(tick_memo *memo, vec3 foot) {
    memo->filter_foot = memo->first_foot = foot;
    memo->rides = memo->drops = false;
}

/* For work on a character that is no part of a tick of its own. */
ALWAYS_INLINE void prepare_errand(tick_context *tick, amble_world *world, uint32_t index) {
    prepare_tick(tick, world, index, NULL);
    if (!tick->memo->begun) {
        tell_filters(tick->memo, tick->state->stance.foot);
    }
}

void amble_run_hook(const tick_context *tick, amble_hook_fn hook, void *context,
                    const amble_hit *hit);

/* The tick that a hook was called for; null unless that is under way. */
static inline tick_context *tick_of(const amble_tick *call) {
    const character *self =
        call && call->world ? world_find_character(call->world, call->character) : NULL;
    return self ? self->tick : NULL;
}

ALWAYS_INLINE void call_hook(const tick_context *tick, amble_hook_fn hook, const amble_hit *hit) {
    if (hook && !tick->is_move) {
        amble_run_hook(tick, hook, tick->self->def.context, hit);
    }
}

/* Tells the motor whether its mode has ground. */
ALWAYS_INLINE void float_motor(tick_context *tick) {
    tick->motor.flags = (tick->motor.flags & ~(uint32_t)MOTOR_FLOATS) |
                        ((tick->state->flags & STATE_FLOATS) ? MOTOR_FLOATS : 0);
}

/* Clears what the tick before left in the memo. */
ALWAYS_INLINE void reset_memo(tick_context *tick) {
    tick_memo *memo = tick->memo;
    memo->dt = tick->motor.dt = tick->dt;
    memo->disturbed = memo->only_shifted = memo->ejected = memo->in_mode = memo->took_jump =
        memo->pushes.overrun = false;
    memo->pushes.count = memo->pushes.shifts.count = 0;
    memo->knock_speed = memo->ground_jolt = memo->most_kick = 0.0;
    memo->owed = VEC3_ZERO;
    memo->weight = 1.0;
    tell_filters(memo, tick->state->stance.foot);
    tick->motor.search.exceptions = NULL;
}

/* The first phase. The caller has set the tick's dt and the memo's flags. */
ALWAYS_INLINE void open_tick(tick_context *tick) {
    character_state *state = tick->state;
    COUNT_WORK(&tick->motor.search, ticks);
    reset_memo(tick);
    tick->memo->begun = true;
    tick->memo->last_travel_squared = !tick->self->def.solid
                                          ? 0.0
                                          : vec3_length_squared(vec3_add_scaled(
                                                vec3_sub(state->stance.foot, state->previous_foot),
                                                state->frame_velocity, -tick->dt));
    state->flags = (state->flags & ~(uint32_t)STATE_WAS_CRUSHED) |
                   ((state->flags & STATE_CRUSHED) ? STATE_WAS_CRUSHED : 0);
    state->previous_foot = state->stance.foot;
    state->previous_up = state->stance.up;
    state->previous_facing = state->facing;
    state->previous_step_offset = state->step_offset;
    state->previous_ground = state->reported_ground;
    state->step_rise = 0.0;

    if (tick->self->rates.dt != tick->dt && !tick->is_move) {
        amble_character_update_rates(tick->self, tick->dt);
    }
    if (tick->self->def.before_update && !(tick->memo->flags & TICK_IS_STEERED)) {
        call_hook(tick, tick->self->def.before_update, NULL);
    }
}

#endif
