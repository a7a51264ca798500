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

vec3 amble_party_velocity(const amble_world *world, uint32_t party, vec3 point) {
    if (party_is_body(party)) {
        return body_velocity_at(&world->bodies[party], point);
    }
    /* Other threads may be ticking that character; its plan says as much. */
    const population *all = world->population;
    if (all->in_crowd_move) {
        return vec3_scale(all->crowd.plans[party_index(party)].solved, 1.0 / world->dt);
    }
    return world_velocity(&all->characters[party_index(party)]->state);
}

/* A character's velocity is its lower sphere's, which is also the point that is carried. */
static vec3 anchor_of(const stance *at) {
    return vec3_add_scaled(at->foot, at->up, at->radius);
}

static vec3 ground_velocity(const amble_world *world, const stance *at) {
    vec3 velocity = amble_party_velocity(world, at->ground.party, anchor_of(at));
    return party_is_body(at->ground.party)
               ? vec3_add(velocity,
                          body_belt_velocity(&world->bodies[at->ground.party], at->ground.normal))
               : velocity;
}

/* A ball or a can that rolls or tips under the foot is too light to take the character along. */
static bool is_loose_footing(const amble_world *world, const stance *at, double mass) {
    if (!party_is_body(at->ground.party)) {
        return false;
    }
    const body *thing = &world->bodies[at->ground.party];
    vec3 tumble = vec3_flatten(thing->travel.angular_velocity, at->up);
    return thing->kind == AMBLE_BODY_DYNAMIC && thing->mass > 0.0 &&
           thing->mass < LOOSE_MASS_SHARE * mass &&
           vec3_length_squared(tumble) > LOOSE_SPIN * LOOSE_SPIN;
}

void amble_adopt_ground_frame(const amble_world *world, character_state *state) {
    vec3 frame = ground_velocity(world, &state->stance);
    state->velocity = vec3_add(state->velocity, vec3_sub(state->frame_velocity, frame));
    state->frame_velocity = frame;
    state->frame_body = party_identify(world, state->stance.ground.party);
}

void amble_board_ground(tick *now) {
    character_state *state = now->state;
    if (is_loose_footing(now->world, &state->stance, now->self->def.mass)) {
        state->frame_body = party_identify(now->world, state->stance.ground.party);
    } else {
        amble_adopt_ground_frame(now->world, state);
    }
}

static void turn_with(tick *now, const body *thing) {
    character_state *state = now->state;
    footing *ground = &state->stance.ground;
    vec3 up = state->stance.up;
    quat turn =
        quat_multiply(thing->travel.end.rotation, quat_inverse(thing->travel.start.rotation));
    ground->normal = vec3_normalize_or(quat_rotate(turn, ground->normal), up);
    ground->contact_normal = vec3_normalize_or(quat_rotate(turn, ground->contact_normal), up);
    if (ground->state == AMBLE_GROUND_STABLE &&
        vec3_dot(ground->normal, up) < now->self->settings.walkable_cosine) {
        ground->state = AMBLE_GROUND_SLIDING;
    }
    /* Only the part of the turn that is about up, so that a rolling deck leaves it upright. */
    vec3 about_up = vec3_scale(up, vec3_dot(quat_vector(turn), up));
    quat twist = {about_up.x, about_up.y, about_up.z, turn.w};
    if (now->self->def.turn_with_ground && quat_length_squared(twist) > 1e-6) {
        twist = quat_normalize(twist);
        state->facing = vec3_level_direction(quat_rotate(twist, state->facing), up);
        state->velocity = quat_rotate(twist, state->velocity);
    }
}

static void carry(tick *now, vec3 by) {
    character_state *state = now->state;
    motor *mover = &now->motor;
    vec3 goal = vec3_add(state->stance.foot, by);
    mover->how.skip_party = state->stance.ground.party;
    mover->how.flags |= SEARCH_SKIP_MOVERS | SEARCH_SKIP_CAPSULES;
    amble_motor_shove(mover, by);
    mover->how.skip_party = NO_PARTY;
    mover->how.flags = SEARCH_SOLIDS;
    now->memo->owed = vec3_sub(goal, state->stance.foot);
    now->memo->filter_foot = state->stance.foot;
    now->memo->disturbed = true;
    state->flags |= STATE_UNSETTLED;
}

/* Whether its ground began this step somewhere else. A spin there must not swing it round. */
static bool was_left_behind(const amble_world *world, const stance *at) {
    if (!party_is_body(at->ground.party)) {
        return false;
    }
    const body *thing = &world->bodies[at->ground.party];
    bounds reach = bounds_around(pose_to_local(&thing->travel.start, anchor_of(at)),
                                 vec3_splat(2.0 * at->height));
    return !bounds_overlap(&thing->shape->box, &reach);
}

void amble_ride_ground(tick *now) {
    const amble_world *world = now->world;
    character_state *state = now->state;
    stance *at = &state->stance;
    if (!party_is_alive(world, state->frame_body) || was_left_behind(world, at)) {
        now->memo->carried = false;
        now->memo->disturbed = true;
        return;
    }
    if (is_loose_footing(world, at, now->self->def.mass)) {
        carry(now, vec3_scale(state->frame_velocity, now->dt));
        return;
    }
    if (party_is_character(at->ground.party)) {
        const character_state *carrier =
            &world->population->characters[party_index(at->ground.party)]->state;
        vec3 by = vec3_sub(carrier->stance.foot, carrier->previous_foot);
        at->ground.point = vec3_add(at->ground.point, by);
        carry(now, vec3_limit(by, AMBLE_MAX_DISTANCE));
    } else {
        const body *thing = &world->bodies[at->ground.party];
        if (body_travelled(thing)) {
            vec3 anchor = anchor_of(at);
            at->ground.point = body_carry_point(thing, at->ground.point);
            if (!quat_equal(thing->travel.start.rotation, thing->travel.end.rotation)) {
                turn_with(now, thing);
            }
            carry(now, vec3_limit(vec3_sub(body_carry_point(thing, anchor), anchor),
                                  AMBLE_MAX_DISTANCE));
        }
        now->memo->owed =
            vec3_add_scaled(now->memo->owed, body_belt_velocity(thing, at->ground.normal), now->dt);
    }
    state->frame_velocity = ground_velocity(world, at);
}

/* The move that takes the character `depth` out along a normal. On its feet it is pushed along the
 * ground, so that a steep wedge cannot lift it. */
static vec3 way_to_give(const tick *now, vec3 normal, double depth) {
    const stance *at = &now->state->stance;
    double lift = vec3_dot(normal, at->up);
    if (at->ground.state != AMBLE_GROUND_STABLE) {
        return vec3_scale(normal, depth);
    }
    if (lift >= now->self->settings.walkable_cosine) {
        return vec3_scale(at->up, depth / lift);
    }
    vec3 level = vec3_flatten(normal, at->ground.normal);
    double squared = vec3_length_squared(level);
    return squared > LEAST_LEVEL_SQUARED ? vec3_scale(level, depth / squared) : VEC3_ZERO;
}

/* Sweeps the capsule in the body's frame. Gives how far the body went past first touching it. */
static bool find_overrun(tick *now, uint32_t index, contact *met, double *depth) {
    const stance *at = &now->state->stance;
    motor *mover = &now->motor;
    vec3 anchor_offset = vec3_scale(at->up, at->radius);
    vec3 from = vec3_sub(body_carry_point(&now->world->bodies[index],
                                          vec3_add(now->state->previous_foot, anchor_offset)),
                         anchor_offset);
    vec3 motion = vec3_limit(vec3_sub(at->foot, from), AMBLE_MAX_DISTANCE);
    uint32_t parts = 1 + (uint32_t)(vec3_largest(motion) / LONGEST_SWEEP);
    vec3 part = vec3_scale(motion, 1.0 / parts);
    sweep cast;
    cast.found = false;
    mover->how.only_party = index;
    for (uint32_t i = 0; i < parts && !vec3_is_zero(part) && !motor_sweep(mover, from, part, &cast);
         i++) {
        from = vec3_add(from, part);
    }
    mover->how.only_party = NO_PARTY;
    if (cast.found) {
        *met = cast.hit;
        vec3 beyond = vec3_sub(at->foot, vec3_add_scaled(from, part, met->time));
        *depth = clamp(mover->settings->skin - met->gap, 0.0, mover->settings->skin) -
                 vec3_dot(beyond, met->normal);
    }
    return cast.found;
}

static void give_way(tick *now, uint32_t index) {
    character_state *state = now->state;
    tick_memo *memo = now->memo;
    motor *mover = &now->motor;
    const body *thing = &now->world->bodies[index];
    contact met;
    double depth;
    if (!find_overrun(now, index, &met, &depth)) {
        return;
    }
    /* The game's solver let a dynamic body run on as if nobody were there. The character takes the
     * share of that overrun that their masses give it, and the body is put back by the rest. */
    bool shiftable = thing->kind == AMBLE_BODY_DYNAMIC && thing->take_impulse &&
                     thing->mass > 0.0 && memo->shift_count < MAX_PUSHERS;
    double own_depth = depth;
    if (shiftable) {
        double fleeing = max_of(
            vec3_dot(memo->carried ? state->velocity : world_velocity(state), met.normal) * now->dt,
            0.0);
        own_depth -= max_of(depth - fleeing, 0.0) * now->self->def.mass /
                     (now->self->def.mass + thing->mass);
    }
    vec3 from = state->stance.foot;
    mover->how.skip_party = index;
    mover->how.flags |= SEARCH_SKIP_CAPSULES;
    amble_motor_shove(mover, way_to_give(now, met.normal, own_depth));
    mover->how.skip_party = NO_PARTY;
    mover->how.flags = SEARCH_SOLIDS;
    vec3 moved = vec3_sub(state->stance.foot, from);
    double given = vec3_dot(moved, met.normal);
    memo->owed = vec3_sub(memo->owed, moved);
    memo->disturbed = true;
    state->flags |= STATE_UNSETTLED;
    if (shiftable && depth - given > 1e-6) {
        memo->shifts[memo->shift_count++] =
            (body_shift){vec3_scale(met.normal, given - depth), index};
        mover->how.shift_count = memo->shift_count;
    }
    if (memo->pusher_count < MAX_PUSHERS) {
        memo->pushers[memo->pusher_count++] = (pusher){
            met.point, met.normal, index, met.piece, met.material, given < 0.5 * own_depth};
    }
}

void amble_give_way_to_movers(tick *now) {
    const character_state *state = now->state;
    capsule_shape capsule = stance_capsule(&state->stance);
    bounds box = bounds_of_capsule(capsule.center, capsule.axis, capsule.half_length,
                                   capsule.radius + now->self->settings.skin);
    box = bounds_sweep(box, vec3_sub(state->previous_foot, state->stance.foot));
    uint32_t movers[MOVER_BATCH];
    for (uint32_t first = 0, count = MOVER_BATCH; count == MOVER_BATCH;) {
        count = amble_search_bodies(&now->motor.how, &box, true, first, movers, MOVER_BATCH);
        for (uint32_t i = 0; i < count; i++) {
            if (movers[i] != state->stance.ground.party) {
                give_way(now, movers[i]);
            }
            first = movers[i] + 1;
        }
    }
}
