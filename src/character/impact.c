/* Impact is momentum, and muscle is a limited force. A first contact shares momentum by mass. The
 * part of that which the character's own legs put in becomes a debt against push_force, so bumping
 * a crate again and again moves it no further than leaning on it. */
#include "character/impact.h"

#include "character/contacts.h"
#include "character/events.h"
#include "character/footing.h"
#include "character/forces.h"
#include "character/frame.h"
#include "character/hands.h"
#include "character/limits.h"
#include "character/strength.h"
#include "character/weight.h"
#include "collision/scenery.h"

#define KICK_BOUNCE 0.6

static bool has_hit(const capsule_motor *motor, uint32_t count, uint32_t collider) {
    for (uint32_t i = 0; i < count; i++) {
        if (motor->hits[i].at.collider == collider && motor->hits[i].role == HIT_WALL) {
            return true;
        }
    }
    return false;
}

/* The move usually meets a pusher again. One that it did not meet has hit the character anyway. */
static void add_pushers(tick_context *tick) {
    capsule_motor *motor = &tick->motor;
    for (uint32_t i = 0; i < tick->memo->pushes.count && motor->hit_count < MAX_HITS; i++) {
        const pusher *by = &tick->memo->pushes.pushers[i];
        vec3 relative = vec3_sub(amble_collider_velocity(tick, by->collider, by->point),
                                 tick->arrival_velocity);
        if (by->collider != tick->state->stance.ground.collider &&
            !has_hit(motor, motor->hit_count, by->collider) &&
            vec3_dot(relative, by->normal) > 0.0) {
            contact met = {.point = by->point,
                           .normal = by->normal,
                           .face_normal = by->normal,
                           .collider = by->collider,
                           .piece = by->piece,
                           .material = by->material};
            motor->hits[motor->hit_count++] = (motor_hit){met, tick->state->stance.foot, HIT_WALL};
        }
    }
}

static bool is_pinned_by(const tick_memo *memo, uint32_t collider) {
    for (uint32_t i = 0; i < memo->pushes.count; i++) {
        if (memo->pushes.pushers[i].collider == collider) {
            return memo->pushes.pushers[i].pinned;
        }
    }
    return false;
}

/* One contact, seen along its normal. */
typedef struct meeting {
    vec3 point;
    vec3 friction;       /* on the other, for a unit impulse */
    vec3 give;           /* the character's change of velocity for a unit impulse */
    double own_softness; /* 1/kg */
    double other_softness;
    double other_speed; /* m/s in world axes, towards the character */
    double closing_speed;
    double blow_speed; /* the part of the closing speed that is the other's doing */
} meeting;

/* A body strikes as fast as it comes in the character's frame. But scenery strikes no blow, though
 * a deck may carry the character into it. */
static double measure_blow(const tick_context *tick, uint32_t collider, vec3 velocity,
                           vec3 normal) {
    const character_state *state = tick->state;
    double approach = vec3_dot(vec3_sub(velocity, state->frame_velocity), normal);
    if (vec3_is_zero(velocity) || approach <= tick->self->def.knockback_speed ||
        vec3_is_zero(state->frame_velocity) || !collider_is_body(collider)) {
        return vec3_is_zero(velocity) ? 0.0 : approach;
    }
    collider_id frame = state->frame_body;
    capsule_shape capsule = stance_capsule(&state->stance);
    vec3 scenery = amble_scenery_velocity(
        &tick->motor.search, &capsule,
        collider_is_body(frame.collider) && collider_is_alive(tick->world, frame) ? frame.collider
                                                                                  : NO_COLLIDER);
    return min_of(approach, vec3_dot(vec3_sub(velocity, scenery), normal));
}

static meeting measure_meeting(const tick_context *tick, const motor_hit *hit) {
    const amble_world *world = tick->world;
    const character_state *state = tick->state;
    vec3 normal = hit->at.normal;
    uint32_t collider = hit->at.collider;
    meeting met = {.point = hit->at.point};
    if (collider_is_character(collider)) {
        /* A crowd's members cannot reach those that are not ticking with them. */
        const character *other = character_at(world, collider_index(collider));
        met.other_softness = tick->in_crowd ? 0.0
                                            : yielding_share(firmness_of(world, other),
                                                             strength_of(world, tick->self)) /
                                                  other->def.mass;
    } else if (world->bodies[collider].kind == AMBLE_BODY_DYNAMIC) {
        hand_grip grip = amble_take_hold(tick, hit);
        met.point = grip.point;
        met.friction = grip.friction;
        met.other_softness =
            amble_body_inverse_mass_at(&world->bodies[collider], met.point, normal);
    }
    const ground_contact *ground = &state->stance.ground;
    bool backed = ground->state == AMBLE_GROUND_STABLE && vec3_dot(normal, ground->normal) < 0.0;
    met.give = is_pinned_by(tick->memo, collider)
                   ? VEC3_ZERO
                   : vec3_scale(backed ? vec3_flatten(normal, ground->normal) : normal,
                                1.0 / tick->self->def.mass);
    met.own_softness = vec3_dot(met.give, normal);
    vec3 other = amble_collider_velocity(tick, collider, met.point);
    met.other_speed = vec3_dot(other, normal);
    met.closing_speed = max_of(met.other_speed - vec3_dot(world_velocity(state), normal), 0.0);
    met.blow_speed = clamp(measure_blow(tick, collider, other, normal), 0.0, met.closing_speed);
    return met;
}

/* The impulse of a meeting that is no knock-back. */
static double shove_impulse(tick_context *tick, const meeting *met, uint32_t collider) {
    character_state *state = tick->state;
    double softness = met->own_softness + met->other_softness;
    if (state->stance.ground.state != AMBLE_GROUND_STABLE || state->control < 0.5 ||
        collider_is_character(collider)) {
        return met->closing_speed / softness;
    }
    const amble_character_def *def = &tick->self->def;
    if (!was_touching(state, collider) && state->push_debt == 0.0 && def->push_force > 0.0 &&
        !def->fixed_push_force) {
        state->push_debt = (met->closing_speed - met->blow_speed) / softness;
        return met->closing_speed / softness;
    }
    double blow = met->blow_speed / softness;
    double needed = (met->closing_speed - met->blow_speed) / met->other_softness;
    double muscle = def->fixed_push_force && needed > 0.0 ? tick->push_budget
                                                          : min_of(needed, tick->push_budget);
    tick->push_budget -= muscle;
    return blow + muscle;
}

static void push_other(tick_context *tick, const motor_hit *hit, const meeting *met,
                       double impulse) {
    vec3 push = vec3_scale(vec3_sub(met->friction, hit->at.normal), impulse);
    if (collider_is_body(hit->at.collider)) {
        amble_give_impulse(tick, hit->at.collider, push, met->point, VEC3_ZERO);
        tick->pushed = vec3_add(tick->pushed, push);
        tick->pushed_at = met->point;
        tick->pushed_body = hit->at.collider;
    } else if (tick->out) {
        character *struck = character_at(tick->world, collider_index(hit->at.collider));
        character_state *other = &struck->state;
        wake(struck);
        other->pending_shove = vec3_limit(
            vec3_add_scaled(other->pending_shove, push, met->other_softness), AMBLE_MAX_SPEED);
        other->flags |= STATE_FORCES_PENDING;
    }
}

/* Returns the speed along the normal, in world axes, that the character is left with at least. */
static double exchange(tick_context *tick, const motor_hit *hit, const meeting *met) {
    character_state *state = tick->state;
    const amble_character_def *def = &tick->self->def;
    double softness = met->own_softness + met->other_softness;
    if (met->closing_speed == 0.0 || softness < 1e-12) {
        return met->other_speed;
    }
    double jolt = met->blow_speed * vec3_length(met->give) / softness;
    if (jolt > def->knockback_speed && collider_is_body(hit->at.collider) && !tick->is_move &&
        met->own_softness > 0.1 / def->mass) {
        double impulse = (1.0 + def->restitution) * met->closing_speed / softness;
        push_other(tick, hit, met, impulse);
        state->velocity = vec3_add_scaled(state->velocity, met->give, impulse);
        amble_knock_back(tick, &hit->at, impulse * vec3_length(met->give));
        return met->other_speed - impulse * met->other_softness;
    }
    if (met->other_softness == 0.0) {
        return met->other_speed;
    }
    /* A blow that would have sent it flying, had it been free to go. */
    if (collider_is_body(hit->at.collider) && met->own_softness <= 0.1 / def->mass &&
        met->blow_speed / (1.0 + def->mass * met->other_softness) > def->knockback_speed) {
        state->flags |= STATE_CRUSHED | STATE_SQUEEZED;
    }
    double impulse = shove_impulse(tick, met, hit->at.collider);
    push_other(tick, hit, met, impulse);
    double speed = met->other_speed - impulse * met->other_softness;
    /* A body that stayed put under the last push will under this one, whatever its speed says. */
    bool leaning = collider_is_body(hit->at.collider) && was_touching(state, hit->at.collider) &&
                   state->stance.ground.state == AMBLE_GROUND_STABLE;
    double deck_speed = vec3_dot(state->frame_velocity, hit->at.normal);
    return leaning ? max_of(speed, deck_speed + 2.0 * min_of(met->other_speed - deck_speed, 0.0))
                   : speed;
}

/* A light body that it runs into bounces off its feet, level and through its centre, so that it is
 * neither trodden into the floor nor spun. False if the meeting is the body's doing. */
static bool kick(tick_context *tick, const motor_hit *hit) {
    character_state *state = tick->state;
    const body_object *body = &tick->world->bodies[hit->at.collider];
    vec3 away = vec3_normalize_or(
        vec3_flatten(vec3_negate(hit->at.normal), state->stance.ground.normal), VEC3_ZERO);
    double own = vec3_dot(state->velocity, away);
    double closing = vec3_dot(vec3_sub(world_velocity(state), body->travel.linear_velocity), away);
    if (state->stance.ground.state != AMBLE_GROUND_STABLE ||
        was_touching(state, hit->at.collider) || closing <= 0.0 || closing > 2.0 * own) {
        return false;
    }
    double mass = tick->self->def.mass;
    vec3 impulse =
        vec3_scale(away, (1.0 + KICK_BOUNCE) * closing / (1.0 / mass + 1.0 / body->mass));
    amble_give_impulse(tick, hit->at.collider, impulse, body_world_center(body), VEC3_ZERO);
    tick->pushed = vec3_add(tick->pushed, impulse);
    tick->pushed_at = body_world_center(body);
    tick->pushed_body = hit->at.collider;
    state->velocity = vec3_add_scaled(state->velocity, impulse, -1.0 / mass);
    return true;
}

static uint32_t touched_flag(const tick_context *tick, vec3 normal) {
    double lift = vec3_dot(normal, tick->state->stance.up);
    if (fabs(lift) < min_of(tick->self->settings.walkable_cosine, 0.7)) {
        return AMBLE_TOUCHED_SIDE;
    }
    return lift > 0.0 ? AMBLE_TOUCHED_BELOW : AMBLE_TOUCHED_ABOVE;
}

/* Whether it is a character that ticks with this one, whose pair has settled what happens. */
static bool is_in_crowd(const tick_context *tick, uint32_t collider) {
    return tick->in_crowd && collider_is_character(collider) &&
           character_at(tick->world, collider_index(collider))->in_world_step;
}

static void meet_hit(tick_context *tick, uint32_t index, velocity_limits *limits) {
    const character_state *state = tick->state;
    const capsule_motor *motor = &tick->motor;
    const stance *at = &state->stance;
    const motor_hit *hit = &motor->hits[index];
    uint32_t collider = hit->at.collider;
    vec3 normal = hit->at.normal;
    if (hit->role == HIT_WALL && is_in_crowd(tick, collider)) {
        tick->closing_speeds[index] = 0.0;
        return;
    }
    vec3 other = amble_collider_velocity(tick, collider, hit->at.point);
    tick->closing_speeds[index] =
        max_of(vec3_dot(vec3_sub(other, tick->arrival_velocity), normal), 0.0);
    if (hit->role == HIT_GROUND) {
        return;
    }
    bool is_body = collider_is_body(collider);
    bool dynamic = is_body && tick->world->bodies[collider].kind == AMBLE_BODY_DYNAMIC;
    bool can_move = !is_body || dynamic || tick->world->bodies[collider].in_motion;
    double speed = vec3_dot(other, normal);
    /* What it stands on feels its weight alone: legs cannot push their own footing along. */
    if (can_move && collider != at->ground.collider) {
        if (dynamic && has_hit(motor, index, collider)) {
            return;
        }
        if (is_kicked(motor, collider) && kick(tick, hit)) {
            return;
        }
        meeting met = measure_meeting(tick, hit);
        speed = exchange(tick, hit, &met);
    }
    if (vec3_dot(vec3_sub(at->foot, hit->foot), normal) < TOUCHING_SKINS * motor->settings->skin) {
        plane limit = {normal, speed - vec3_dot(state->frame_velocity, normal)};
        if (is_body) {
            limits->planes[limits->count++] = limit;
        } else {
            limits->characters[limits->character_count++] = limit;
        }
        limits->rise =
            max_of(limits->rise, vec3_dot(vec3_sub(other, state->frame_velocity), at->up));
    }
}

/* The crowd's solver knows no walls, so one must not turn back into a neighbour what that took off.
 * Speed would build up where the two form a wedge. */
static void add_crowd_limits(const tick_context *tick, velocity_limits *limits) {
    for (uint32_t i = 0; i < tick->motor.hit_count; i++) {
        const motor_hit *hit = &tick->motor.hits[i];
        if (hit->role == HIT_WALL && is_in_crowd(tick, hit->at.collider)) {
            limits->characters[limits->character_count++] =
                (plane){hit->at.normal, vec3_dot(hit->at.normal, tick->state->velocity)};
        }
    }
}

/* What its legs can give in this tick, after paying off their debt. */
static void budget_push(tick_context *tick) {
    character_state *state = tick->state;
    double strength =
        tick->is_move && !tick->memo->rides ? 0.0 : tick->self->def.push_force * tick->dt;
    tick->push_budget = max_of(strength - state->push_debt, 0.0);
    state->push_debt = max_of(state->push_debt - strength, 0.0);
}

NEVER_INLINE void meet_hits(tick_context *tick) {
    character_state *state = tick->state;
    const capsule_motor *motor = &tick->motor;
    budget_push(tick);
    add_pushers(tick);
    velocity_limits limits;
    limits.count = limits.character_count = 0;
    limits.rise = 0.0;
    if (state->stance.ground.state == AMBLE_GROUND_SLIDING) {
        limits.planes[limits.count++] = (plane){state->stance.ground.normal, 0.0};
    }
    for (uint32_t i = 0; i < motor->hit_count; i++) {
        const motor_hit *hit = &motor->hits[i];
        state->touched |=
            hit->role == HIT_GROUND ? AMBLE_TOUCHED_BELOW : touched_flag(tick, hit->at.normal);
        if (hit->role != HIT_NEIGHBOR) {
            meet_hit(tick, i, &limits);
        }
    }
    const exception_list *shifts = &tick->memo->pushes.shifts;
    for (uint32_t i = 0; i < shifts->count; i++) {
        uint32_t index = shifts->items[i].collider;
        amble_give_impulse(tick, index, VEC3_ZERO, body_world_center(&tick->world->bodies[index]),
                           shifts->items[i].shift);
    }
    if (limits.count > 0 && tick->in_crowd) {
        add_crowd_limits(tick, &limits);
    }
    if (limits.count + limits.character_count > 0) {
        amble_limit_velocity(tick, &limits);
    }
}

ALWAYS_INLINE void meet_ground(tick_context *tick) {
    character_state *state = tick->state;
    const ground_contact *ground = &state->stance.ground;
    state->touched |= AMBLE_TOUCHED_BELOW;
    bool boarded = ground->collider != tick->ground_before.collider || tick->motor.landed;
    if (boarded) {
        amble_board_ground(tick);
    }
    if (ground->state == AMBLE_GROUND_STABLE &&
        (boarded || tick->ground_before.state != AMBLE_GROUND_STABLE)) {
        state->velocity = tick->motor.landed
                              ? left_after_landing(&tick->motor, state->velocity, ground->normal)
                              : land_along(state->velocity, ground->normal, state->stance.up);
    }
    if (collider_is_body(ground->collider) && tick->world->bodies[ground->collider].take_impulse &&
        (!tick->is_move || tick->memo->rides || boarded)) {
        amble_press_on_ground(tick, boarded);
    }
}

void amble_exchange(tick_context *tick) {
    const character_state *state = tick->state;
    tick->pushed = VEC3_ZERO;
    if (is_grounded(state)) {
        meet_ground(tick);
    }
    if (tick->motor.hit_count + tick->memo->pushes.count > 0 || state->push_debt > 0.0 ||
        state->stance.ground.state == AMBLE_GROUND_SLIDING) {
        meet_hits(tick);
    }
    if (has_loose_footing(tick) || (state->flags & STATE_OWES_FOOTING)) {
        amble_pay_footing(tick, tick->pushed);
    }
}
