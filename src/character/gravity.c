#include "character/gravity.h"

#include "character/reshape.h"
#include "motor/recover.h"

enum { MOST_TURN_PARTS = 64 };

vec3 amble_gravity_at(const amble_world *world, const character *self, amble_character_id id,
                      vec3 point) {
    const gravity_source *source =
        self->state.own_gravity.kind != GRAVITY_UNSET ? &self->state.own_gravity : &world->gravity;
    if (source->kind == GRAVITY_POINT) {
        return vec3_scale(vec3_normalize_or(vec3_sub(source->vector, point), VEC3_ZERO),
                          source->strength);
    }
    if (source->kind != GRAVITY_FIELD) {
        return source->vector;
    }
    vec3 gravity =
        world->gravity_field ? world->gravity_field(world->gravity_context, id, point) : VEC3_ZERO;
    return check_vector(gravity, 1e100) == AMBLE_OK ? vec3_limit(gravity, MAX_GRAVITY) : VEC3_ZERO;
}

/* Turns about the lower sphere on the ground, which keeps the contact, and else about the centre.
 * False, with nothing changed, if there is no room. */
static bool turn_by(tick_context *tick, const stance *start, quat turn) {
    character_state *state = tick->state;
    stance *at = &state->stance;
    stance before = *at;
    double pivot = is_grounded(state) ? at->radius : 0.5 * at->height;
    at->up = vec3_normalize_or(quat_rotate(turn, at->up), at->up);
    at->foot = vec3_add_scaled(
        at->foot, keep_to_plane(&tick->self->settings, vec3_sub(before.up, at->up)), pivot);
    at->heading = vec3_level_direction(quat_rotate(turn, state->facing), at->up);
    capsule_shape capsule = stance_capsule(at);
    contact deepest;
    vec3 turned_foot = at->foot;
    /* Squeezed by a mover, its nearest free place may be beyond the wall that it turned into. */
    if (amble_touch_deepest(&tick->motor.search, &capsule, 0.6 * tick->self->settings.skin,
                            &deepest) &&
        (!amble_motor_recover(&tick->motor) ||
         vec3_length(vec3_sub(at->foot, turned_foot)) > at->radius)) {
        *at = before;
        return false;
    }
    /* Capsules slip past one another as they turn, and corners would not. */
    if (at->form != STANCE_CAPSULE && amble_meets_somebody(tick, start, at, 0.0)) {
        *at = before;
        return false;
    }
    state->facing = at->heading;
    return true;
}

void amble_turn_up(tick_context *tick, vec3 target, double most_radians) {
    character_state *state = tick->state;
    stance *at = &state->stance;
    if (most_radians <= 0.0 || vec3_length_squared(target) < 1e-18) {
        return;
    }
    quat whole = amble_quat_between(at->up, vec3_normalize_or(target, at->up), state->facing);
    vec3 rotation = vec3_limit(amble_quat_to_rotation_vector(whole), most_radians);
    /* No part swings the head by more than half a radius, so it cannot pass through anything. */
    double swing = vec3_length(rotation) *
                   (at->height - 2.0 * at->radius +
                    (at->form == STANCE_CAPSULE ? 0.0 : 2.0 * stance_half_width(at))) /
                   (0.5 * at->radius);
    uint32_t parts = 1 + (uint32_t)swing;
    quat turn = amble_quat_from_rotation_vector(vec3_scale(rotation, 1.0 / parts));

    const stance start = *at;
    for (uint32_t i = 0; i < parts && i < MOST_TURN_PARTS && turn_by(tick, &start, turn); i++) {
        state->flags |= STATE_UNSETTLED;
    }

    double support = vec3_dot(at->ground.normal, at->up);
    if (is_grounded(state) && support < tick->self->settings.walkable_cosine) {
        at->ground.state = AMBLE_GROUND_SLIDING;
        state->flags |= support <= 0.0 ? STATE_LEAVING_GROUND : 0;
    }
}
