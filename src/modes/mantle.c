#include "modes/mantle.h"

#include "character/frame.h"
#include "modes/legs.h"
#include "modes/timed.h"
#include "motor/ground.h"
#include "motor/ledge.h"

/* In radii: how far from the wall it takes hold. */
#define GRABBING_REACH 0.5

/* A tag that a game is unlikely to choose. */
#define MANTLE_TAG 0xffffffffU

static bool find_way(tick_context *tick, vec3 direction, ledge_way *way) {
    const stance *at = &tick->state->stance;
    return amble_motor_find_ledge(&tick->motor, vec3_level_direction(direction, at->up),
                                  GRABBING_REACH * at->radius, tick->self->def.mantle_height, way);
}

bool amble_starts_to_mantle(tick_context *tick) {
    character_state *state = tick->state;
    vec3 wish = vec3_flatten(wish_of(state), state->stance.up);
    ledge_way way;
    if (tick->self->def.mantle_height == 0.0 || is_standing(state) || state->control < 0.5 ||
        vec3_length(wish) < CLOSE_ENOUGH_SPEED || is_driven(state) || !find_way(tick, wish, &way)) {
        return false;
    }
    /* One that will clear the ledge anyway is left to its jump. */
    vec3 ledge_velocity = amble_collider_velocity(tick, way.ground.collider, way.ground.point);
    return vec3_dot(vec3_sub(world_velocity(state), ledge_velocity), state->stance.up) <
           amble_jump_speed(state, way.height);
}

void amble_mantle_enter(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    character_state *state = tick->state;
    vec3 wish = vec3_flatten(wish_of(state), state->stance.up);
    ledge_way way;
    if (!find_way(tick, vec3_length(wish) < CLOSE_ENOUGH_SPEED ? state->facing : wish, &way)) {
        return;
    }
    amble_hold_on(tick->world, state, way.ground.collider);
    state->wall_normal = way.wall_normal;
    state->move_count = 0;
    const vec3 points[] = {state->stance.foot, way.corner, way.foot};
    double delay = 0.0;
    for (size_t i = 1; i < COUNT_OF(points); i++) {
        double time = max_of(
            vec3_length(vec3_sub(points[i], points[i - 1])) / tick->self->def.mantle_speed, 1e-6);
        state->moves[state->move_count++] = (timed_move){
            .vector = pose_to_local(&tick->world->bodies[way.ground.collider].pose, points[i]),
            .delay = delay,
            .left = time,
            .first_speed = -1.0,
            .body = state->frame_body,
            .tag = MANTLE_TAG,
            .has_goal = true};
        delay += time;
    }
}

void amble_mantle_update(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    character_state *state = tick->state;
    bool holds = (state->flags & STATE_HOLDS_ON) && state->control >= 0.5;
    if (holds && amble_timed_time_left(state, MANTLE_TAG) > 0.0) {
        state->velocity = VEC3_ZERO;
        return;
    }
    state->wanted_mode = AMBLE_MODE_WALK;
    if (holds) {
        amble_motor_find_ground(&tick->motor, tick->self->settings.snap_distance);
        amble_follow_ground_change(tick);
        set_flags(state, STATE_LEAVING_GROUND, false);
    }
}

void amble_mantle_leave(void *context, const amble_tick *call) {
    (void)context;
    amble_timed_drop(tick_of(call)->state, MANTLE_TAG);
}
