/* What the hits of a move do to the character's velocity, and to the things that it met.
 *
 * Impact is momentum, and muscle is a limited force. A first contact shares momentum by mass. The
 * part of that which the character's own legs put in becomes a debt against push_force, so bumping
 * a crate again and again moves it no further than leaning on it. */
#include "character/tick.h"

/* 1/s. How fast hands turn the face of a crate towards the way that the character walks. */
#define SQUARING_RATE 3.0
#define HAND_FRICTION 0.25

void amble_give_impulse(tick_context *tick, uint32_t body_index, vec3 impulse, vec3 point,
                        vec3 shift) {
    const body_object *body = &tick->world->bodies[body_index];
    if (!tick->out || !body->take_impulse || (vec3_is_zero(impulse) && vec3_is_zero(shift))) {
        return;
    }
    amble_impulse *given = LIST_APPEND(world_memory(tick->world), tick->out->impulses);
    if (given) {
        *given = (amble_impulse){impulse,
                                 point,
                                 shift,
                                 world_body_id(tick->world, body_index),
                                 world_character_id(tick->world, tick->index),
                                 body->user_data};
    }
    tick->out->overflowed |= !given;
}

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
    for (uint32_t i = 0; i < tick->memo->pusher_count && motor->hit_count < MAX_HITS; i++) {
        const pusher *by = &tick->memo->pushers[i];
        vec3 relative = vec3_sub(amble_collider_velocity(tick->world, by->collider, by->point),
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
    for (uint32_t i = 0; i < memo->pusher_count; i++) {
        if (memo->pushers[i].collider == collider) {
            return memo->pushers[i].pinned;
        }
    }
    return false;
}

/* A flat side touches the capsule along a line. Pushing level with the centre of mass keeps a crate
 * from being tipped by whichever end of that line the sweep happened to report. */
static vec3 point_of_push(const tick_context *tick, const motor_hit *hit, const body_object *body) {
    const stance *at = &tick->state->stance;
    if (fabs(vec3_dot(hit->at.normal, at->up)) > 0.1) {
        return hit->at.point;
    }
    double height = vec3_dot(vec3_sub(hit->at.point, hit->foot), at->up);
    double wanted = clamp(vec3_dot(vec3_sub(body_world_center(body), hit->foot), at->up),
                          at->radius, at->height - at->radius);
    return vec3_add_scaled(hit->at.point, at->up, wanted - height);
}

/* Pushed at one point, a crate turns aside within a few metres. Two hands share the load so that
 * its face stays square to the walk, and their friction keeps it from drifting sideways. Moves
 * `point` to where their sum acts, and returns that friction for a unit impulse. */
static vec3 take_in_hands(const tick_context *tick, const motor_hit *hit, const body_object *body,
                          vec3 *point) {
    const stance *at = &tick->state->stance;
    vec3 normal = hit->at.normal;
    vec3 side = vec3_cross(at->up, normal);
    vec3 walk = tick->state->velocity;
    if (at->ground.state != AMBLE_GROUND_STABLE || !hit->at.on_face ||
        vec3_length_squared(side) < 0.9 || vec3_dot(walk, normal) >= 0.0) {
        return VEC3_ZERO;
    }
    vec3 to_center = vec3_sub(body_world_center(body), *point);
    double off_center = vec3_dot(to_center, side);
    vec3 middle = vec3_add_scaled(*point, side, off_center);
    vec3 relative = vec3_sub(body->travel.linear_velocity, world_velocity(tick->state));
    double impulse = vec3_dot(relative, normal) * body->mass;
    if (amble_was_touching(tick->state, hit->at.collider)) {
        impulse = min_of(impulse, tick->push_budget);
    }
    /* The turn, in rad/s, that a unit impulse gives when it acts 1 m to the side of the centre. */
    double turning = amble_body_inverse_mass_at(body, vec3_add(middle, side), normal) -
                     amble_body_inverse_mass_at(body, middle, normal);
    if (impulse <= 0.0 || turning * impulse < 1e-12 || fabs(off_center) > 2.0 * at->radius) {
        return VEC3_ZERO;
    }
    double askew = -vec3_dot(walk, side) / vec3_length(walk);
    double change = SQUARING_RATE * askew - vec3_dot(body->travel.angular_velocity, at->up);
    double drift = vec3_dot(relative, side) + SQUARING_RATE * off_center;
    double friction = fabs(off_center) < at->radius
                          ? clamp(-drift * body->mass / impulse, -HAND_FRICTION, HAND_FRICTION)
                          : 0.0;
    double offset =
        off_center + change / (turning * impulse) + friction * vec3_dot(to_center, normal);
    *point = vec3_add_scaled(*point, side, clamp(offset, -at->radius, at->radius));
    return vec3_scale(side, friction);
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

static meeting measure_meeting(const tick_context *tick, const motor_hit *hit) {
    const amble_world *world = tick->world;
    const character_state *state = tick->state;
    vec3 normal = hit->at.normal;
    uint32_t collider = hit->at.collider;
    meeting met = {.point = hit->at.point};
    if (collider_is_character(collider)) {
        met.other_softness =
            1.0 / world->population->characters[collider_index(collider)]->def.mass;
    } else if (world->bodies[collider].kind == AMBLE_BODY_DYNAMIC) {
        const body_object *body = &world->bodies[collider];
        met.point = point_of_push(tick, hit, body);
        met.friction = take_in_hands(tick, hit, body, &met.point);
        met.other_softness = amble_body_inverse_mass_at(body, met.point, normal);
    }
    const ground_contact *ground = &state->stance.ground;
    bool backed = ground->state == AMBLE_GROUND_STABLE && vec3_dot(normal, ground->normal) < 0.0;
    met.give = is_pinned_by(tick->memo, collider)
                   ? VEC3_ZERO
                   : vec3_scale(backed ? vec3_flatten(normal, ground->normal) : normal,
                                1.0 / tick->self->def.mass);
    met.own_softness = vec3_dot(met.give, normal);
    met.other_speed = vec3_dot(amble_collider_velocity(world, collider, met.point), normal);
    met.closing_speed = max_of(met.other_speed - vec3_dot(world_velocity(state), normal), 0.0);
    /* A wall that a deck carries the character into strikes no blow, and nor does the deck's own.
     */
    met.blow_speed =
        clamp(min_of(met.other_speed, met.other_speed - vec3_dot(state->frame_velocity, normal)),
              0.0, met.closing_speed);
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
    if (!amble_was_touching(state, collider) && state->push_debt == 0.0 && def->push_force > 0.0 &&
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
    } else if (tick->out) {
        character_state *other =
            &tick->world->population->characters[collider_index(hit->at.collider)]->state;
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
    if (met->own_softness <= 0.1 / def->mass &&
        met->blow_speed / (1.0 + def->mass * met->other_softness) > def->knockback_speed) {
        state->flags |= STATE_CRUSHED | STATE_SQUEEZED;
    }
    double impulse = shove_impulse(tick, met, hit->at.collider);
    push_other(tick, hit, met, impulse);
    double speed = met->other_speed - impulse * met->other_softness;
    /* A body that stayed put under the last push will under this one, whatever its speed says. */
    bool leaning = collider_is_body(hit->at.collider) &&
                   amble_was_touching(state, hit->at.collider) &&
                   state->stance.ground.state == AMBLE_GROUND_STABLE;
    double deck_speed = vec3_dot(state->frame_velocity, hit->at.normal);
    return leaning ? max_of(speed, deck_speed + 2.0 * min_of(met->other_speed - deck_speed, 0.0))
                   : speed;
}

static uint32_t touched_flag(const tick_context *tick, vec3 normal) {
    double lift = vec3_dot(normal, tick->state->stance.up);
    if (fabs(lift) < min_of(tick->self->settings.walkable_cosine, 0.7)) {
        return AMBLE_TOUCHED_SIDE;
    }
    return lift > 0.0 ? AMBLE_TOUCHED_BELOW : AMBLE_TOUCHED_ABOVE;
}

static void limit_velocity(tick_context *tick, plane *planes, uint32_t count, bool may_climb) {
    character_state *state = tick->state;
    const stance *at = &state->stance;
    vec3 velocity;
    bool solved;
    if (at->ground.state == AMBLE_GROUND_STABLE) {
        solved =
            amble_planes_solve_along(planes, count, at->ground.normal, state->velocity, &velocity);
    } else {
        if (!may_climb && !tick->self->settings.slide_uphill) {
            planes[count++] =
                (plane){vec3_negate(at->up), -max_of(vec3_dot(state->velocity, at->up), 0.0)};
        }
        solved = amble_planes_solve(planes, count, state->velocity, &velocity);
    }
    /* A narrow wedge between movers would otherwise shoot it out like a pip. */
    double fastest = vec3_length(state->velocity);
    for (uint32_t i = 0; i < count; i++) {
        fastest += 2.0 * max_of(planes[i].offset, 0.0);
    }
    state->velocity = solved ? vec3_limit(velocity, fastest) : VEC3_ZERO;
}

void amble_exchange_impulses(tick_context *tick) {
    character_state *state = tick->state;
    capsule_motor *motor = &tick->motor;
    const stance *at = &state->stance;
    add_pushers(tick);
    plane planes[MAX_HITS + 2];
    uint32_t count = 0;
    bool may_climb = at->ground.state != AMBLE_GROUND_SLIDING;
    if (!may_climb) {
        planes[count++] = (plane){at->ground.normal, 0.0};
    }
    for (uint32_t i = 0; i < motor->hit_count; i++) {
        const motor_hit *hit = &motor->hits[i];
        vec3 normal = hit->at.normal;
        state->touched |=
            hit->role == HIT_GROUND ? AMBLE_TOUCHED_BELOW : touched_flag(tick, normal);
        if (hit->role == HIT_NEIGHBOR) {
            continue;
        }
        vec3 other = amble_collider_velocity(tick->world, hit->at.collider, hit->at.point);
        tick->closing_speeds[i] =
            max_of(vec3_dot(vec3_sub(other, tick->arrival_velocity), normal), 0.0);
        if (hit->role == HIT_GROUND) {
            continue;
        }
        double speed = vec3_dot(other, normal);
        bool fixed = collider_is_body(hit->at.collider) &&
                     !body_is_mover(&tick->world->bodies[hit->at.collider]) &&
                     tick->world->bodies[hit->at.collider].kind != AMBLE_BODY_DYNAMIC;
        /* What it stands on feels its weight alone: legs cannot push their own footing along. */
        if (!fixed && hit->at.collider != at->ground.collider) {
            if (has_hit(motor, i, hit->at.collider) && collider_is_body(hit->at.collider) &&
                tick->world->bodies[hit->at.collider].kind == AMBLE_BODY_DYNAMIC) {
                continue;
            }
            meeting met = measure_meeting(tick, hit);
            speed = exchange(tick, hit, &met);
        }
        if (vec3_dot(vec3_sub(at->foot, hit->foot), normal) <
            TOUCHING_SKINS * motor->settings->skin) {
            planes[count++] = (plane){normal, speed - vec3_dot(state->frame_velocity, normal)};
            may_climb &= !fixed || vec3_dot(normal, at->up) <= 0.02;
        }
    }
    for (uint32_t i = 0; i < tick->memo->shift_count; i++) {
        const body_shift *back = &tick->memo->shifts[i];
        amble_give_impulse(tick, back->collider, VEC3_ZERO,
                           body_world_center(&tick->world->bodies[back->collider]), back->shift);
    }
    if (count > 0) {
        limit_velocity(tick, planes, count, may_climb);
    }
}
