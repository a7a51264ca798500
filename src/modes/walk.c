#include "modes/walk.h"

#include "base/trig.h"
#include "character/place.h"

/* Seconds of response that half grip adds, so that ice is slippery even with instant response. */
#define SLIP_RESPONSE 0.05

/* Within this many m/s of the wanted velocity it is there, so a stop ends in true rest. */
#define CLOSE_ENOUGH_SPEED 1e-4

/* Timers are sums of ticks, which round. */
#define TIME_SLACK 1e-9

/* The jump's speed where there is no gravity to work it out from. */
#define STANDARD_GRAVITY 9.81

static void turn_walker(tick_context *tick) {
    character *self = tick->self;
    character_state *state = &self->state;
    vec3 target =
        self->def.face_mode == AMBLE_FACE_LOOK ? state->command.look : state->command.move;
    if (self->def.face_mode == AMBLE_FACE_NEITHER || vec3_is_zero(target)) {
        return;
    }
    vec3 up = state->stance.up;
    vec3 left = vec3_cross(up, state->facing);
    double ahead = vec3_dot(target, state->facing);
    double aside = vec3_dot(target, left);
    if (fabs(aside) <= 1e-9 * ahead || ahead * ahead + aside * aside < 1e-12) {
        return;
    }
    if (ahead < self->rates.turn_cosine * sqrt(ahead * ahead + aside * aside)) {
        ahead = self->rates.turn_cosine;
        aside = aside < -1e-9 ? -self->rates.turn_sine : self->rates.turn_sine;
    }
    state->facing = vec3_level_direction(
        vec3_add_scaled(vec3_scale(state->facing, ahead * 1e6), left, aside * 1e6), up);
}

ALWAYS_INLINE void ease_on_ground(const amble_world *world, character *self, vec3 wish) {
    character_state *state = &self->state;
    if (vec3_is_zero(wish) && vec3_is_zero(state->velocity)) {
        return;
    }
    vec3 wanted = land_along(wish, state->stance.ground.normal, state->stance.up);
    double hold = state->control * ground_grip(world, state);
    double ease = self->rates.ground_ease;
    if (hold < 1.0) {
        ease = 1.0 - amble_decay(self->rates.dt * hold /
                                 (self->def.ground_response + 2.0 * SLIP_RESPONSE * (1.0 - hold)));
    }
    vec3 gap = vec3_sub(wanted, state->velocity);
    bool there = ease == 1.0 || vec3_length_squared(gap) < CLOSE_ENOUGH_SPEED * CLOSE_ENOUGH_SPEED;
    state->velocity = there ? wanted : vec3_add_scaled(state->velocity, gap, ease);
}

static void steer_off_ground(character *self, vec3 wish) {
    character_state *state = &self->state;
    const amble_character_def *def = &self->def;
    vec3 up = state->stance.up;
    bool sliding = state->stance.ground.state == AMBLE_GROUND_SLIDING;
    double hold = state->control;
    if (sliding) {
        hold *= def->slide_control_time > state->slide_time
                    ? 1.0 - state->slide_time / def->slide_control_time
                    : 0.0;
    }
    wish = vec3_flatten(wish, up);
    double wish_squared = vec3_length_squared(wish);
    if (wish_squared == 0.0) {
        return;
    }
    /* Steering the way that it is already going never slows it. */
    vec3 level = vec3_flatten(state->velocity, up);
    vec3 change = vec3_sub(
        vec3_scale(wish, max_of(vec3_dot(level, wish) / max_of(wish_squared, 1e-12), 1.0)), level);
    if (sliding && def->slide_uphill) {
        change = vec3_flatten(change, state->stance.ground.normal);
    } else if (sliding) {
        vec3 downhill = vec3_level_direction(state->stance.ground.normal, up);
        change = vec3_add_scaled(change, downhill, max_of(-vec3_dot(change, downhill), 0.0));
    }
    state->velocity = vec3_add(state->velocity,
                               vec3_limit(change, def->air_acceleration * hold * self->rates.dt));
}

NEVER_INLINE void follow_root_motion(character *self) {
    character_state *state = &self->state;
    vec3 up = state->stance.up;
    vec3 velocity =
        vec3_limit(vec3_scale(state->command.root_motion, 1.0 / self->rates.dt), AMBLE_MAX_SPEED);
    double rise = vec3_dot(velocity, up);
    if (is_standing(state) &&
        min_of(rise, vec3_dot(velocity, state->stance.ground.normal)) > 1e-3) {
        state->flags |= STATE_LEAVING_GROUND;
    }
    /* A clip without vertical motion leaves falling to gravity. */
    state->velocity = fabs(rise) > 1e-3 || is_standing(state)
                          ? velocity
                          : vec3_add_scaled(velocity, up, vec3_dot(state->velocity, up));
    state->command.use_root_motion = false;
    state->command.root_motion = VEC3_ZERO;
}

static void set_upward_speed(character_state *state, double speed) {
    state->velocity =
        vec3_add_scaled(vec3_flatten(state->velocity, state->stance.up), state->stance.up, speed);
}

NEVER_INLINE void try_jump(character *self) {
    character_state *state = &self->state;
    const amble_character_def *def = &self->def;
    if (state->command.jump) {
        state->command.jump = false;
        state->flags |= STATE_JUMP_WAITING;
        state->jump_age = 0.0;
    }
    /* Falling off a ledge uses up the first jump, once the grace is over. */
    uint32_t used = state->jumps_used == 0 && state->air_time > def->coyote_time + TIME_SLACK
                        ? 1
                        : state->jumps_used;
    if (used < def->max_jumps && def->jump_height > 0.0) {
        double pull = -vec3_dot(state->gravity, state->stance.up);
        pull = pull > 1e-6 ? pull : max_of(vec3_length(state->gravity), STANDARD_GRAVITY);
        set_upward_speed(state, sqrt(2.0 * pull * def->jump_height));
        state->jumps_used = used + 1;
        state->flags |= STATE_LEAVING_GROUND | STATE_JUMP_RISING;
        self->memo.jumped = true;
    }
    state->jump_age += self->rates.dt;
    if (self->memo.jumped || state->jump_age > def->jump_buffer + TIME_SLACK) {
        state->flags &= ~(uint32_t)STATE_JUMP_WAITING;
        state->jump_age = 0.0;
    }
}

NEVER_INLINE void release_jump(character *self) {
    character_state *state = &self->state;
    double rising = vec3_dot(state->velocity, state->stance.up);
    if ((state->flags & STATE_JUMP_RISING) && rising > 0.0) {
        set_upward_speed(state, rising * self->def.jump_release_scale);
    }
    state->flags &= ~(uint32_t)STATE_JUMP_RISING;
    /* A release that comes while the press is still waiting cuts the jump that it starts. */
    state->command.release_jump = (state->flags & STATE_JUMP_WAITING) != 0;
}

static void steer_walker(tick_context *tick) {
    character *self = tick->self;
    character_state *state = &self->state;
    const amble_command *command = &state->command;
    double height = wanted_height(self);
    if (height != state->stance.height && !amble_is_under_somebody(tick, height)) {
        amble_try_resize(tick, state->stance.radius, height);
    }
    bool standing = is_standing(state);
    if (standing) {
        state->air_time = state->slide_time = 0.0;
        state->jumps_used = 0;
        state->flags &= ~(uint32_t)STATE_JUMP_RISING;
    }
    vec3 wish = vec3_add_scaled(command->move, state->facing, command->forward);
    if (command->use_root_motion) {
        follow_root_motion(self);
    } else if (standing) {
        ease_on_ground(tick->world, self, wish);
    } else {
        steer_off_ground(self, wish);
    }
    if (command->jump || (state->flags & STATE_JUMP_WAITING)) {
        try_jump(self);
    }
    if (command->release_jump) {
        release_jump(self);
    }
    if (!standing) {
        state->air_time += self->rates.dt;
        state->slide_time +=
            state->stance.ground.state == AMBLE_GROUND_SLIDING ? self->rates.dt : 0.0;
    }
}

const movement_mode amble_walk_mode = {turn_walker, steer_walker};
