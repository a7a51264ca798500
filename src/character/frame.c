#include "character/frame.h"

/* Ground is loose below this share of the character's mass, and above this many rad/s. */
#define LOOSE_MASS_SHARE 0.05
#define LOOSE_SPIN 0.2

/* Past this many rad/s, the share grows with the spin: feet cannot keep up with what rolls. */
#define ROLLING_SPIN 3.0

/* One that is put down in the air takes a body's frame if under this share of its speed is left in
 * that frame. Beyond the first of these metres the match must be ever closer, up to the second. */
#define FRAME_SLIP 0.25
#define FRAME_NEAR 4.0
#define FRAME_RANGE 100.0

vec3 amble_collider_velocity(const tick_context *tick, uint32_t collider, vec3 point) {
    if (collider_is_body(collider)) {
        return body_velocity_at(&tick->world->bodies[collider], point);
    }
    const character *other = character_at(tick->world, collider_index(collider));
    return tick->in_crowd && other->in_world_step ? tick->carrier_velocity
                                                  : world_velocity(&other->state);
}

vec3 amble_ground_velocity(const tick_context *tick) {
    const stance *at = &tick->state->stance;
    vec3 velocity = amble_collider_velocity(tick, at->ground.collider, stance_anchor(at));
    if (collider_is_body(at->ground.collider)) {
        velocity = vec3_add(velocity, body_belt_velocity(&tick->world->bodies[at->ground.collider],
                                                         at->ground.normal));
    }
    return keep_to_plane(&tick->self->settings, velocity);
}

bool amble_ground_is_loose(const tick_context *tick) {
    const stance *at = &tick->state->stance;
    if (!collider_is_body(at->ground.collider)) {
        return false;
    }
    const body_object *body = &tick->world->bodies[at->ground.collider];
    if (body->kind != AMBLE_BODY_DYNAMIC || body->mass == 0.0) {
        return false;
    }
    double spin = vec3_length(vec3_flatten(body->travel.angular_velocity, at->up));
    double share = shape_is_round(body->shape) ? MOST_LOOSE_SHARE
                                               : clamp(LOOSE_MASS_SHARE * spin / ROLLING_SPIN,
                                                       LOOSE_MASS_SHARE, MOST_LOOSE_SHARE);
    return spin > LOOSE_SPIN && body->mass < share * tick->self->def.mass;
}

void amble_adopt_frame(character_state *state, collider_id body, vec3 velocity) {
    state->velocity = vec3_add(state->velocity, vec3_sub(state->frame_velocity, velocity));
    state->frame_velocity = velocity;
    state->frame_body = body;
    set_flags(state, STATE_HOLDS_ON, false);
    state->unheld = VEC3_ZERO;
}

void amble_adopt_ground_frame(const tick_context *tick) {
    character_state *state = tick->state;
    amble_adopt_frame(state, collider_identify(tick->world, state->stance.ground.collider),
                      amble_ground_velocity(tick));
}

void amble_board_ground(const tick_context *tick) {
    if (amble_ground_is_loose(tick)) {
        tick->state->frame_body =
            collider_identify(tick->world, tick->state->stance.ground.collider);
    } else {
        amble_adopt_ground_frame(tick);
    }
}

void amble_hold_on(const amble_world *world, character_state *state, uint32_t body) {
    if (!(state->flags & STATE_HOLDS_ON) || state->frame_body.collider != body ||
        is_grounded(state)) {
        state->stance.ground = NO_GROUND;
        amble_adopt_frame(state, collider_identify(world, body),
                          body_velocity_at(&world->bodies[body], stance_anchor(&state->stance)));
        state->flags |= STATE_HOLDS_ON;
    }
}

void amble_follow_ground_change(const tick_context *tick) {
    const character_state *state = tick->state;
    if (is_grounded(state) && (state->stance.ground.collider != state->frame_body.collider ||
                               !collider_is_alive(tick->world, state->frame_body))) {
        amble_board_ground(tick);
    }
}

uint32_t amble_find_frame_in_air(const amble_world *world, uint64_t mask, vec3 anchor,
                                 vec3 velocity) {
    double least_slip = FRAME_SLIP * vec3_length(velocity);
    uint32_t best = NO_COLLIDER;
    bounds box = bounds_around(anchor, vec3_splat(FRAME_RANGE));
    box_walk walk;
    box_walk_start(&walk, least_slip > 0.0 ? world->mover_root : 0, 0);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, &box)) != NO_INDEX;) {
        const body_object *body = &world->bodies[index];
        double distance = vec3_largest(
            vec3_sub(anchor, vec3_min(vec3_max(anchor, body->box.min), body->box.max)));
        double slip = vec3_length(vec3_sub(velocity, body_velocity_at(body, anchor))) *
                      max_of(distance / FRAME_NEAR, 1.0);
        if ((slip < least_slip || (slip == least_slip && index < best)) &&
            (!body->sensor || body->volume == AMBLE_VOLUME_WATER) && (body->layers & mask) &&
            distance < FRAME_RANGE) {
            least_slip = slip;
            best = index;
        }
    }
    return best;
}

void amble_choose_frame_in_air(const tick_context *tick) {
    const amble_world *world = tick->world;
    vec3 velocity = world_velocity(tick->state);
    vec3 anchor = vec3_add_scaled(stance_anchor(&tick->state->stance), velocity,
                                  tick->memo->rides ? tick->dt : 0.0);
    uint32_t best = amble_find_frame_in_air(world, tick->self->def.mask, anchor, velocity);
    if (best != NO_COLLIDER) {
        amble_adopt_frame(tick->state, collider_identify(world, best),
                          body_velocity_at(&world->bodies[best], anchor));
    }
}
