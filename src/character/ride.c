#include "character/ride.h"

#include "character/footing.h"
#include "character/frame.h"
#include "character/grip.h"
#include "character/place.h"

/* How a frame moved in the step: with a body, or else in a straight line. */
typedef struct frame_motion {
    const body_object *body;
    vec3 shift;
} frame_motion;

/* Whether its ground began this step somewhere else. A spin there must not swing it round. */
static bool was_left_behind(const body_object *ground, const stance *at) {
    bounds reach = bounds_around(pose_to_local(&ground->travel.start, stance_anchor(at)),
                                 vec3_splat(2.0 * at->height));
    return !bounds_overlap(&ground->shape->box, &reach);
}

static bool has_its_ground(const amble_world *world, const character_state *state) {
    uint32_t ground = state->stance.ground.collider;
    return is_grounded(state) && collider_is_alive(world, state->frame_body) &&
           !(collider_is_body(ground) && was_left_behind(&world->bodies[ground], &state->stance));
}

/* Null if it holds on to nothing, or that has gone. */
static const body_object *held_body(const amble_world *world, const character_state *state) {
    collider_id held = state->frame_body;
    return (state->flags & STATE_HOLDS_ON) && !is_grounded(state) &&
                   collider_is_body(held.collider) && collider_is_alive(world, held) &&
                   !was_left_behind(&world->bodies[held.collider], &state->stance)
               ? &world->bodies[held.collider]
               : NULL;
}

static bool has_yet_to_choose_a_frame(const amble_world *world, const character_state *state) {
    return (state->flags & STATE_PLACED) && state->frame_body.collider == NO_COLLIDER &&
           world->mover_root;
}

static vec3 expected_frame_velocity(const amble_world *world, const character *self) {
    const character_state *state = &self->state;
    vec3 velocity = world_velocity(state);
    vec3 anchor = vec3_add_scaled(stance_anchor(&state->stance), velocity, world->dt);
    uint32_t body = has_yet_to_choose_a_frame(world, state)
                        ? amble_find_frame_in_air(world, self->def.mask, anchor, velocity)
                        : NO_COLLIDER;
    return body == NO_COLLIDER ? state->frame_velocity
                               : body_velocity_at(&world->bodies[body], anchor);
}

vec3 amble_expected_carry(const amble_world *world, const character *self) {
    const character_state *state = &self->state;
    uint32_t ground = state->stance.ground.collider;
    const body_object *body = collider_is_body(ground) && has_its_ground(world, state)
                                  ? &world->bodies[ground]
                                  : held_body(world, state);
    return body ? amble_body_motion_of(body, stance_anchor(&state->stance), 0.0, 1.0)
                : vec3_scale(expected_frame_velocity(world, self), world->dt);
}

/* Only by the part of the turn that is about up, so that a rolling deck leaves it upright. */
static void twist_with(tick_context *tick, quat turn) {
    character_state *state = tick->state;
    vec3 up = state->stance.up;
    vec3 about_up = vec3_scale(up, vec3_dot(quat_vector(turn), up));
    quat twist = {about_up.x, about_up.y, about_up.z, turn.w};
    if (tick->self->def.turn_with_ground && quat_length_squared(twist) > 1e-6) {
        twist = quat_normalize(twist);
        state->stance.heading = state->facing =
            vec3_level_direction(quat_rotate(twist, state->facing), up);
        state->velocity = quat_rotate(twist, state->velocity);
    }
}

static void turn_with(tick_context *tick, const body_object *body) {
    character_state *state = tick->state;
    ground_contact *ground = &state->stance.ground;
    vec3 up = state->stance.up;
    quat turn = body->turn_in_step;
    state->flags |= STATE_UNSETTLED;
    bool on_face = vec3_equal(ground->normal, ground->contact_normal);
    ground->normal = vec3_normalize_or(quat_rotate(turn, ground->normal), up);
    ground->contact_normal =
        on_face ? ground->normal : vec3_normalize_or(quat_rotate(turn, ground->contact_normal), up);
    if (ground->state == AMBLE_GROUND_STABLE &&
        vec3_dot(ground->normal, up) < tick->self->settings.walkable_cosine) {
        ground->state = AMBLE_GROUND_SLIDING;
    }
    twist_with(tick, turn);
}

/* Whether a turn is about up alone, and is taken in one passage. */
static bool is_gentle_twist(quat turn, vec3 up) {
    return vec3_length_squared(vec3_flatten(quat_vector(turn), up)) < 1e-24 &&
           vec3_length(quat_vector(turn)) < 0.5 * MOST_PASSAGE_TURN;
}

/* Whether all that the cache knows of is at rest in the frame, so that the ride is a mere shift. */
static bool is_all_scenery(const tick_context *tick, frame_motion frame, vec3 carry) {
    const local_cache *cache = tick->motor.search.cache;
    bool turns = frame.body && frame.body->turned_in_step;
    if ((cache->kinds & NEAR_TOO_MANY) || tick->self->settings.has_plane ||
        (turns && stance_turns(&tick->state->stance)) ||
        (turns && !is_gentle_twist(frame.body->turn_in_step, tick->state->stance.up))) {
        return false;
    }
    for (uint32_t i = 0; i < cache->count; i++) {
        const body_object *body = &tick->world->bodies[cache->bodies[i]];
        if (!pose_equal(&body->pose, &body->travel.end) ||
            (body != frame.body &&
             (turns || body->turned_in_step ||
              !vec3_equal(vec3_sub(body->travel.end.position, body->travel.start.position),
                          carry)))) {
            return false;
        }
    }
    return true;
}

/* Takes the capsule through the step, in as many passages as the turns nearby call for. */
static void pass_through_step(tick_context *tick, frame_motion frame) {
    character_state *state = tick->state;
    tick_memo *memo = tick->memo;
    stance *at = &state->stance;
    vec3 whole =
        frame.body ? amble_body_motion_of(frame.body, stance_anchor(at), 0.0, 1.0) : frame.shift;
    capsule_shape capsule = stance_capsule(at);
    bounds way =
        bounds_sweep(capsule_bounds(&capsule, TOUCHING_SKINS * tick->self->settings.skin), whole);
    search_cover(&tick->motor.search, &way);
    bool shifts = is_all_scenery(tick, frame, whole);
    uint32_t count = shifts ? 1 : amble_passage_count(&tick->motor.search, &way);
    push_rider rider = {tick->self->def.mass, vec3_scale(state->velocity, tick->dt / count)};
    for (uint32_t i = 0; i < count; i++) {
        passage span = {(double)i / count, (double)(i + 1) / count, stance_anchor(at),
                        vec3_scale(whole, 1.0 / count), 1.0};
        if (frame.body && count > 1) {
            span.carry = amble_body_motion_of(frame.body, span.anchor, span.from, span.to);
        }
        span.carry =
            keep_to_plane(&tick->self->settings, vec3_limit(span.carry, AMBLE_MAX_DISTANCE));
        vec3 carried = memo->filter_foot = vec3_add(at->foot, span.carry);
        at->ground.point = is_grounded(state) && !frame.body
                               ? vec3_add(at->ground.point, span.carry)
                               : at->ground.point;
        if (shifts) {
            at->foot = carried;
        } else if (amble_motor_pass(&tick->motor, span, &rider, &memo->pushes)) {
            memo->owed = vec3_add(memo->owed, vec3_sub(carried, at->foot));
            state->flags |= STATE_UNSETTLED;
        }
    }
    memo->owed = memo->pushes.overrun ? VEC3_ZERO : memo->owed;
    memo->only_shifted &= shifts;
    /* Its ground may have moved on from under it. */
    state->flags |= tick->self->settings.has_plane && !vec3_is_zero(whole) ? STATE_UNSETTLED : 0;
    memo->disturbed = true;
    tick->motor.search.exceptions = memo->pushes.shifts.count > 0 ? &memo->pushes.shifts : NULL;
}

static frame_motion follow_ground(tick_context *tick) {
    character_state *state = tick->state;
    ground_contact *ground = &state->stance.ground;
    if (collider_is_character(ground->collider)) {
        const character *under = character_at(tick->world, carrier_of(state));
        const character_state *carrier = &under->state;
        /* Only the move sees other characters, so it must look for this ground again. */
        state->flags |= STATE_UNSETTLED;
        if (carrier->flags & STATE_BEHIND) {
            /* That takes it the rest of the way, once it has ticked. */
            return (frame_motion){NULL, amble_expected_carry(tick->world, under)};
        }
        return (frame_motion){NULL, (state->flags & STATE_CARRIED)
                                        ? VEC3_ZERO
                                        : vec3_sub(carrier->stance.foot, carrier->previous_foot)};
    }
    const body_object *body = &tick->world->bodies[ground->collider];
    ground->point = vec3_add(ground->point, amble_body_motion_of(body, ground->point, 0.0, 1.0));
    if (body->turned_in_step) {
        turn_with(tick, body);
    }
    tick->memo->owed = vec3_scale(body_belt_velocity(body, ground->normal), tick->dt);
    return (frame_motion){body, VEC3_ZERO};
}

/* Where the step will have taken it. */
static vec3 ground_velocity_after_step(const tick_context *tick) {
    const stance *at = &tick->state->stance;
    const body_object *body = &tick->world->bodies[at->ground.collider];
    vec3 anchor =
        vec3_add(stance_anchor(at), amble_body_motion_of(body, stance_anchor(at), 0.0, 1.0));
    return keep_to_plane(
        &tick->self->settings,
        vec3_add(body_velocity_at(body, anchor), body_belt_velocity(body, at->ground.normal)));
}

static void follow_held_body(tick_context *tick, const body_object *body) {
    character_state *state = tick->state;
    if (body->turned_in_step) {
        twist_with(tick, body->turn_in_step);
        state->wall_normal = quat_rotate(body->turn_in_step, state->wall_normal);
    }
    pass_through_step(tick, (frame_motion){body, VEC3_ZERO});
    state->frame_velocity =
        keep_to_plane(&tick->self->settings, body_velocity_at(body, stance_anchor(&state->stance)));
}

/* `air_time` is how long its frame takes it along if it has no ground. */
NEVER_INLINE void follow_step(tick_context *tick, bool has_ground, double air_time) {
    character_state *state = tick->state;
    const body_object *held = held_body(tick->world, state);
    if (held) {
        follow_held_body(tick, held);
        return;
    }
    set_flags(state, STATE_HOLDS_ON, false);
    bool grounded = has_ground && !amble_ground_is_loose(tick);
    if (grounded && collider_is_body(state->stance.ground.collider) && may_lose_grip(tick)) {
        grounded = amble_follows_its_ground(tick, ground_velocity_after_step(tick));
    }
    pass_through_step(tick,
                      grounded ? follow_ground(tick)
                               : (frame_motion){NULL, vec3_scale(state->frame_velocity, air_time)});
    if (grounded) {
        vec3 velocity = amble_ground_velocity(tick);
        tick->memo->ground_jolt =
            vec3_dot(vec3_sub(velocity, state->frame_velocity), state->stance.up);
        if (has_loose_footing(tick)) {
            amble_watch_footing(tick, vec3_sub(velocity, state->frame_velocity));
        }
        state->frame_velocity = velocity;
    }
}

ALWAYS_INLINE bool movers_are_near(const tick_context *tick) {
    const search_scope *search = &tick->motor.search;
    if (!tick->world->mover_root) {
        return false;
    }
    /* Even one that has since left the neighbourhood may have taken the ground with it. */
    tick->memo->disturbed |= (search->cache->kinds & NEAR_MOVER) != 0;
    capsule_shape capsule = stance_capsule(&tick->state->stance);
    bounds box = capsule_bounds(&capsule, TOUCHING_SKINS * tick->self->settings.skin);
    search_cover(search, &box);
    return (search->cache->kinds & NEAR_MOVER) != 0;
}

void amble_ride_moving_world(tick_context *tick) {
    character_state *state = tick->state;
    tick_memo *memo = tick->memo;
    if (has_yet_to_choose_a_frame(tick->world, state)) {
        amble_choose_frame_in_air(tick);
    }
    /* Something that was near may have left, and a hook may have put it somewhere new. */
    uint32_t ground = state->stance.ground.collider;
    const local_cache *cache = tick->motor.search.cache;
    bool knew_only_its_ground = !memo->disturbed && cache->count - cache->fixed_count == 1 &&
                                cache->bodies[cache->fixed_count] == ground;
    bool movers = movers_are_near(tick);
    memo->disturbed |= movers;
    bool follows = memo->rides && (movers || frame_may_move(tick->world, state));
    bool has_ground =
        memo->rides && (follows || knew_only_its_ground) && has_its_ground(tick->world, state);
    memo->only_shifted = knew_only_its_ground && has_ground;
    if (!follows) {
        return;
    }
    double air_time = state->missed_time > 0.0 ? tick->world->dt : tick->dt;
    follow_step(tick, has_ground, air_time);
    if (!is_grounded(state) && !(state->flags & STATE_HOLDS_ON)) {
        /* A tick spends its own length in the air. A move is in world axes, and spends none. */
        double excess = air_time + state->missed_time - (tick->is_move ? 0.0 : tick->dt);
        memo->owed = vec3_add_scaled(memo->owed, state->frame_velocity, -excess);
    }
}

void amble_ride_missed_step(amble_world *world, uint32_t index) {
    character *self = character_at(world, index);
    character_state *state = &self->state;
    tick_memo memo;
    memo.begun = false;
    memo.dt = world->dt;
    tick_context tick;
    prepare_tick_on(&tick, world, index, state, &memo);
    reset_memo(&tick);
    memo.rides = true;
    if (!movers_are_near(&tick) && !frame_may_move(world, state)) {
        set_flags(state, STATE_CARRIED, false);
        return;
    }
    vec3 from = state->stance.foot;
    /* One that is never ticked again must not fly on for ever. */
    bool coasts = !is_grounded(state) && !held_body(world, state) &&
                  !vec3_is_zero(state->frame_velocity) &&
                  state->missed_time + world->dt <= MAX_MISSED_TIME;
    state->missed_time += coasts ? world->dt : 0.0;
    follow_step(&tick, has_its_ground(world, state), coasts ? world->dt : 0.0);
    set_flags(state, STATE_CARRIED, false);
    if (memo.pushes.count == 0 && !vec3_is_zero(memo.owed)) {
        amble_nudge(&tick, memo.owed);
    }
    if (!vec3_equal(from, state->stance.foot)) {
        state->previous_foot = vec3_add(state->previous_foot, vec3_sub(state->stance.foot, from));
        self->memo.checked_revision = 0;
        amble_population_track(world, index);
    }
}
