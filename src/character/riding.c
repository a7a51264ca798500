/* Bodies have already made their move when a character ticks. It first catches up with them: its
 * ground carries it, and anything that has swept through its place pushes it along. What either
 * leaves between where it is and where it should be is `owed` to the tick's own move, which then
 * meets those bodies as it meets any other. */
#include "character/tick.h"

enum { MOVER_BATCH = 32 };

/* A normal with less than this squared share along the ground presses into it or lifts off it. */
#define LEAST_LEVEL_SQUARED 0.1

/* Footing is loose below this share of the character's mass, and above this many rad/s. */
#define LOOSE_MASS_SHARE 0.05
#define LOOSE_SPIN 0.2

vec3 amble_collider_velocity(const amble_world *world, uint32_t collider, vec3 point) {
    if (collider_is_body(collider)) {
        return body_velocity_at(&world->bodies[collider], point);
    }
    /* Other threads may be ticking that character; its plan says as much. */
    const population *all = world->population;
    if (all->in_crowd_move) {
        return vec3_scale(all->crowd.plans[collider_index(collider)].solved, 1.0 / world->dt);
    }
    return world_velocity(&all->characters[collider_index(collider)]->state);
}

/* A character's velocity is its lower sphere's, which is also the point that is carried. */
static vec3 anchor_of(const stance *at) {
    return vec3_add_scaled(at->foot, at->up, at->radius);
}

static vec3 ground_velocity(const amble_world *world, const stance *at) {
    vec3 velocity = amble_collider_velocity(world, at->ground.collider, anchor_of(at));
    return collider_is_body(at->ground.collider)
               ? vec3_add(velocity, body_belt_velocity(&world->bodies[at->ground.collider],
                                                       at->ground.normal))
               : velocity;
}

/* A ball or a can that rolls or tips under the foot is too light to take the character along. */
static bool is_loose_footing(const amble_world *world, const stance *at, double mass) {
    if (!collider_is_body(at->ground.collider)) {
        return false;
    }
    const body_object *body = &world->bodies[at->ground.collider];
    vec3 tumble = vec3_flatten(body->travel.angular_velocity, at->up);
    return body->kind == AMBLE_BODY_DYNAMIC && body->mass > 0.0 &&
           body->mass < LOOSE_MASS_SHARE * mass &&
           vec3_length_squared(tumble) > LOOSE_SPIN * LOOSE_SPIN;
}

void amble_adopt_ground_frame(const amble_world *world, character_state *state) {
    vec3 frame = ground_velocity(world, &state->stance);
    state->velocity = vec3_add(state->velocity, vec3_sub(state->frame_velocity, frame));
    state->frame_velocity = frame;
    state->frame_body = collider_identify(world, state->stance.ground.collider);
}

void amble_board_ground(tick_context *tick) {
    character_state *state = tick->state;
    if (is_loose_footing(tick->world, &state->stance, tick->self->def.mass)) {
        state->frame_body = collider_identify(tick->world, state->stance.ground.collider);
    } else {
        amble_adopt_ground_frame(tick->world, state);
    }
}

static void turn_with(tick_context *tick, const body_object *body) {
    character_state *state = tick->state;
    ground_contact *ground = &state->stance.ground;
    vec3 up = state->stance.up;
    quat turn = quat_multiply(body->travel.end.rotation, quat_inverse(body->travel.start.rotation));
    ground->normal = vec3_normalize_or(quat_rotate(turn, ground->normal), up);
    ground->contact_normal = vec3_normalize_or(quat_rotate(turn, ground->contact_normal), up);
    if (ground->state == AMBLE_GROUND_STABLE &&
        vec3_dot(ground->normal, up) < tick->self->settings.walkable_cosine) {
        ground->state = AMBLE_GROUND_SLIDING;
    }
    /* Only the part of the turn that is about up, so that a rolling deck leaves it upright. */
    vec3 about_up = vec3_scale(up, vec3_dot(quat_vector(turn), up));
    quat twist = {about_up.x, about_up.y, about_up.z, turn.w};
    if (tick->self->def.turn_with_ground && quat_length_squared(twist) > 1e-6) {
        twist = quat_normalize(twist);
        state->facing = vec3_level_direction(quat_rotate(twist, state->facing), up);
        state->velocity = quat_rotate(twist, state->velocity);
    }
}

static void carry(tick_context *tick, vec3 by) {
    character_state *state = tick->state;
    capsule_motor *motor = &tick->motor;
    vec3 goal = vec3_add(state->stance.foot, by);
    motor->search.skip_collider = state->stance.ground.collider;
    motor->search.flags |= SEARCH_SKIP_MOVERS | SEARCH_SKIP_CAPSULES;
    amble_motor_shove(motor, by);
    motor->search.skip_collider = NO_COLLIDER;
    motor->search.flags = SEARCH_SOLIDS;
    tick->memo->owed = vec3_sub(goal, state->stance.foot);
    tick->memo->filter_foot = state->stance.foot;
    tick->memo->disturbed = true;
    state->flags |= STATE_UNSETTLED;
}

/* Whether its ground began this step somewhere else. A spin there must not swing it round. */
static bool was_left_behind(const amble_world *world, const stance *at) {
    if (!collider_is_body(at->ground.collider)) {
        return false;
    }
    const body_object *body = &world->bodies[at->ground.collider];
    bounds reach = bounds_around(pose_to_local(&body->travel.start, anchor_of(at)),
                                 vec3_splat(2.0 * at->height));
    return !bounds_overlap(&body->shape->box, &reach);
}

void amble_ride_ground(tick_context *tick) {
    const amble_world *world = tick->world;
    character_state *state = tick->state;
    stance *at = &state->stance;
    if (!collider_is_alive(world, state->frame_body) || was_left_behind(world, at)) {
        tick->memo->carried = false;
        tick->memo->disturbed = true;
        return;
    }
    if (is_loose_footing(world, at, tick->self->def.mass)) {
        carry(tick, vec3_scale(state->frame_velocity, tick->dt));
        return;
    }
    if (collider_is_character(at->ground.collider)) {
        const character_state *carrier =
            &world->population->characters[collider_index(at->ground.collider)]->state;
        vec3 by = vec3_sub(carrier->stance.foot, carrier->previous_foot);
        at->ground.point = vec3_add(at->ground.point, by);
        carry(tick, vec3_limit(by, AMBLE_MAX_DISTANCE));
    } else {
        const body_object *body = &world->bodies[at->ground.collider];
        if (body_travelled(body)) {
            vec3 anchor = anchor_of(at);
            at->ground.point = body_carry_point(body, at->ground.point);
            if (!quat_equal(body->travel.start.rotation, body->travel.end.rotation)) {
                turn_with(tick, body);
            }
            carry(tick,
                  vec3_limit(vec3_sub(body_carry_point(body, anchor), anchor), AMBLE_MAX_DISTANCE));
        }
        tick->memo->owed = vec3_add_scaled(tick->memo->owed,
                                           body_belt_velocity(body, at->ground.normal), tick->dt);
    }
    state->frame_velocity = ground_velocity(world, at);
}

/* The move that takes the character `depth` out along a normal. On its feet it is pushed along the
 * ground, so that a steep wedge cannot lift it. */
static vec3 way_to_give(const tick_context *tick, vec3 normal, double depth) {
    const stance *at = &tick->state->stance;
    double lift = vec3_dot(normal, at->up);
    if (at->ground.state != AMBLE_GROUND_STABLE) {
        return vec3_scale(normal, depth);
    }
    if (lift >= tick->self->settings.walkable_cosine) {
        return vec3_scale(at->up, depth / lift);
    }
    vec3 level = vec3_flatten(normal, at->ground.normal);
    double squared = vec3_length_squared(level);
    return squared > LEAST_LEVEL_SQUARED ? vec3_scale(level, depth / squared) : VEC3_ZERO;
}

/* Sweeps the capsule in the body's frame. Gives how far the body went past first touching it. */
static bool find_overrun(tick_context *tick, uint32_t index, contact *met, double *depth) {
    const stance *at = &tick->state->stance;
    capsule_motor *motor = &tick->motor;
    vec3 anchor_offset = vec3_scale(at->up, at->radius);
    vec3 from = vec3_sub(body_carry_point(&tick->world->bodies[index],
                                          vec3_add(tick->state->previous_foot, anchor_offset)),
                         anchor_offset);
    vec3 motion = vec3_limit(vec3_sub(at->foot, from), AMBLE_MAX_DISTANCE);
    uint32_t parts = 1 + (uint32_t)(vec3_largest(motion) / LONGEST_SWEEP);
    vec3 part = vec3_scale(motion, 1.0 / parts);
    sweep cast;
    cast.found = false;
    motor->search.only_collider = index;
    for (uint32_t i = 0; i < parts && !vec3_is_zero(part) && !motor_sweep(motor, from, part, &cast);
         i++) {
        from = vec3_add(from, part);
    }
    motor->search.only_collider = NO_COLLIDER;
    if (cast.found) {
        *met = cast.hit;
        vec3 beyond = vec3_sub(at->foot, vec3_add_scaled(from, part, met->time));
        *depth = clamp(motor->settings->skin - met->gap, 0.0, motor->settings->skin) -
                 vec3_dot(beyond, met->normal);
    }
    return cast.found;
}

static void give_way(tick_context *tick, uint32_t index) {
    character_state *state = tick->state;
    tick_memo *memo = tick->memo;
    capsule_motor *motor = &tick->motor;
    const body_object *body = &tick->world->bodies[index];
    contact met;
    double depth;
    if (!find_overrun(tick, index, &met, &depth)) {
        return;
    }
    /* The game's solver let a dynamic body run on as if nobody were there. The character takes the
     * share of that overrun that their masses give it, and the body is put back by the rest. */
    bool shiftable = body->kind == AMBLE_BODY_DYNAMIC && body->take_impulse && body->mass > 0.0 &&
                     memo->shift_count < MAX_PUSHERS;
    double own_depth = depth;
    if (shiftable) {
        double fleeing =
            max_of(vec3_dot(memo->carried ? state->velocity : world_velocity(state), met.normal) *
                       tick->dt,
                   0.0);
        own_depth -= max_of(depth - fleeing, 0.0) * tick->self->def.mass /
                     (tick->self->def.mass + body->mass);
    }
    vec3 from = state->stance.foot;
    motor->search.skip_collider = index;
    motor->search.flags |= SEARCH_SKIP_CAPSULES;
    amble_motor_shove(motor, way_to_give(tick, met.normal, own_depth));
    motor->search.skip_collider = NO_COLLIDER;
    motor->search.flags = SEARCH_SOLIDS;
    vec3 moved = vec3_sub(state->stance.foot, from);
    double given = vec3_dot(moved, met.normal);
    memo->owed = vec3_sub(memo->owed, moved);
    memo->disturbed = true;
    state->flags |= STATE_UNSETTLED;
    if (shiftable && depth - given > 1e-6) {
        memo->shifts[memo->shift_count++] =
            (body_shift){vec3_scale(met.normal, given - depth), index};
        motor->search.shift_count = memo->shift_count;
    }
    if (memo->pusher_count < MAX_PUSHERS) {
        memo->pushers[memo->pusher_count++] = (pusher){
            met.point, met.normal, index, met.piece, met.material, given < 0.5 * own_depth};
    }
}

void amble_give_way_to_movers(tick_context *tick) {
    const character_state *state = tick->state;
    capsule_shape capsule = stance_capsule(&state->stance);
    bounds box = bounds_of_capsule(capsule.center, capsule.axis, capsule.half_length,
                                   capsule.radius + tick->self->settings.skin);
    box = bounds_sweep(box, vec3_sub(state->previous_foot, state->stance.foot));
    uint32_t movers[MOVER_BATCH];
    for (uint32_t first = 0, count = MOVER_BATCH; count == MOVER_BATCH;) {
        count = amble_search_bodies(&tick->motor.search, &box, true, first, movers, MOVER_BATCH);
        for (uint32_t i = 0; i < count; i++) {
            if (movers[i] != state->stance.ground.collider) {
                give_way(tick, movers[i]);
            }
            first = movers[i] + 1;
        }
    }
}
