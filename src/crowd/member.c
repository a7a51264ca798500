#include "crowd/member.h"

#include "character/forces.h"
#include "crowd/forced.h"

/* One that makes under this share of its way is held up. */
#define JAMMED_SHARE 0.15

static vec3 normal_towards(const crowd_pair *pair, int side) {
    return side ? vec3_negate(pair->normal) : pair->normal;
}

static void add_standing(tick_context *tick, const crowd_plan *own, const crowd_plan *other,
                         uint32_t index) {
    capsule_contact nearest = capsule_touch(&own->capsule, &other->capsule);
    capsule_contact hit;
    /* If there are too many, those in the way of a long move count before those beside it. */
    bool in_the_way =
        own->travel > own->capsule.radius &&
        capsule_sweep(&own->capsule, &other->capsule, own->wish, own->skin, own->skin, &hit);
    neighbor added = {.separation = {nearest.normal, in_the_way ? 1.0 - hit.time : -nearest.gap},
                      .capsule = other->capsule,
                      .collider = COLLIDER_CHARACTER | index,
                      .stays_put = true};
    amble_neighbors_add(&tick->motor.neighbors, &added);
}

/* Each gets the room between them in proportion to how far it means to come. */
static void add_moving(tick_context *tick, const crowd_pair *pair, const crowd_plan *own,
                       const crowd_plan *other) {
    int side = crowd_side_of(pair, tick->index);
    vec3 normal = normal_towards(pair, side);
    double own_approach = max_of(-vec3_dot(normal, own->solved), 0.0) + 1e-4;
    double other_approach = max_of(vec3_dot(normal, other->solved), 0.0) + 1e-4;
    neighbor added;
    added.separation = (plane){normal, -max_of(pair->gap + ALLOWED_OVERLAP, 0.0) * own_approach /
                                           (own_approach + other_approach)};
    added.point = pair->point;
    added.collider = COLLIDER_CHARACTER | pair->members[!side];
    added.stays_put = false;
    added.touching = pair->gap < PAIR_MARGIN;
    amble_neighbors_add(&tick->motor.neighbors, &added);
}

static void add_pairs(tick_context *tick, crowd_links links) {
    const crowd_plan *plans = tick->world->crowd->plans.items;
    const crowd_plan *own = &plans[tick->index];
    tick->motor.neighbors.origin = own->capsule.center;
    for (uint32_t i = 0; i < links.count; i++) {
        const crowd_pair *pair = links.pairs[i];
        uint32_t index = pair->members[!crowd_side_of(pair, tick->index)];
        if (!plan_moves(&plans[index])) {
            add_standing(tick, own, &plans[index], index);
        } else if (pair->gap >=
                   -DEEP_OVERLAP) { /* planes on every side would lock a heap as it is */
            add_moving(tick, pair, own, &plans[index]);
        }
    }
}

typedef struct neighbor_search {
    tick_context *tick;
    crowd_plan own;
    bool forced;
} neighbor_search;

static void consider_neighbor(void *context, uint32_t index) {
    neighbor_search *finding = context;
    tick_context *tick = finding->tick;
    if (index == tick->index) {
        return;
    }
    const character *self = character_at(tick->world, index);
    crowd_plan other;
    amble_plan_describe(&other, tick->world, self, &self->state, NULL);
    if (other.carrier == tick->index && !other.behind) {
        tick->carries = true;
        if (tick->out) {
            mark_stuck(tick->world->crowd, index, MAY_BE_STUCK);
        }
    }
    if (!plans_collide(&finding->own, tick->index, &other, index)) {
        return;
    }
    vec3 normal;
    double along;
    finding->forced |= may_be_forced(&finding->own, &other) &&
                       amble_forced_depth(&finding->own, &other, &normal) > 0.0;
    if (plans_may_touch(&finding->own, &other,
                        capsule_axes_apart(&finding->own.capsule, &other.capsule, &along))) {
        COUNT_WORK(&tick->motor.search, pairs);
        add_standing(tick, &finding->own, &other, index);
    }
}

bool amble_find_neighbors(tick_context *tick, vec3 displacement) {
    tick->motor.neighbors.count = 0;
    /* In a threaded step the others are in motion. */
    if (!tick->self->def.solid || tick->world->population->solid_count < 2 ||
        tick->world->activity == WORLD_THREADED) {
        return false;
    }
    neighbor_search finding;
    finding.tick = tick;
    finding.forced = false;
    crowd_plan *own = &finding.own;
    amble_plan_describe(own, tick->world, tick->self, tick->state, tick->memo);
    own->wish = displacement;
    own->travel = (float)vec3_length(displacement) +
                  (tick->state->stance.form == STANCE_LYING ? own->travel : 0.0f);
    /* The grid has those who are behind where they were before the step. */
    bounds box = capsule_bounds(&own->capsule, own->travel + PAIR_MARGIN);
    box = bounds_sweep(bounds_sweep(box, vec3_scale(own->capsule.axis, own->stride)),
                       vec3_scale(own->capsule.axis, -own->stride));
    box = bounds_sweep(box, vec3_negate(own->carry));
    amble_grid_visit(&tick->world->grid, &box, consider_neighbor, &finding);
    return finding.forced;
}

/* Nobody shares the work of easing out of one that stays put. */
static vec3 ease_out_of_standing(const tick_context *tick) {
    const stance *at = &tick->state->stance;
    capsule_shape capsule = stance_capsule(at);
    double skin = tick->self->settings.skin;
    vec3 parting = VEC3_ZERO;
    for (uint32_t i = 0; i < tick->motor.neighbors.count; i++) {
        const neighbor *other = &tick->motor.neighbors.items[i];
        capsule_contact nearest = other->stays_put && other->collider != at->ground.collider
                                      ? capsule_touch(&capsule, &other->capsule)
                                      : (capsule_contact){.gap = skin};
        if (nearest.gap < OVERLAP_SKINS * skin) {
            vec3 normal =
                vec3_is_zero(nearest.normal) ? vec3_perpendicular(at->up) : nearest.normal;
            double depth = skin - nearest.gap;
            parting = vec3_add_scaled(parting, normal,
                                      tick->in_crowd ? amble_plan_parting(depth, tick->dt) : depth);
        }
    }
    return parting;
}

void amble_crowd_join(tick_context *tick) {
    tick_memo *memo = tick->memo;
    if (tick->in_crowd) {
        crowd_links links = crowd_links_of(tick->world->crowd, tick->index);

        tick->motor.search.counters->pairs += links.count;
        add_pairs(tick, links);
        /* Whatever was owed is in the solved displacement. */
        memo->owed =
            vec3_sub(tick->world->crowd->plans.items[tick->index].solved, memo->displacement);
    } else if (amble_find_neighbors(tick, vec3_add(memo->displacement, memo->owed)) &&
               memo->rides && tick->out) {
        amble_make_room_for(tick);
        amble_find_neighbors(tick, vec3_add(memo->displacement, memo->owed));
    }
    vec3 parting = tick->motor.neighbors.any_stay_put ? ease_out_of_standing(tick) : VEC3_ZERO;
    if (!vec3_is_zero(parting)) {
        memo->owed = vec3_add(memo->owed, parting);
        if (!tick->in_crowd) {
            amble_find_neighbors(tick, vec3_add(memo->displacement, memo->owed));
        }
    }
}

/* Two may touch the same corner of a box. */
static bool pair_precedes(const crowd_pair *a, const crowd_pair *b) {
    if (!vec3_equal(a->point, b->point)) {
        return vec3_precedes(a->point, b->point);
    }
    return vec3_equal(a->normal, b->normal)
               ? a->members[0] + a->members[1] < b->members[0] + b->members[1]
               : vec3_precedes(a->normal, b->normal);
}

/* The pushing pairs of a character, ordered by geometry and not by when they were found. */
static uint32_t gather_pushes(crowd_links links, const crowd_pair *pushes[MAX_NEIGHBORS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < links.count; i++) {
        const crowd_pair *pair = links.pairs[i];
        uint32_t at = count - (count == MAX_NEIGHBORS);
        if (pair->push <= 0.0 || (count == MAX_NEIGHBORS && !pair_precedes(pair, pushes[at]))) {
            continue;
        }
        for (; at > 0 && pair_precedes(pair, pushes[at - 1]); at--) {
            pushes[at] = pushes[at - 1];
        }
        pushes[at] = pair;
        count += count < MAX_NEIGHBORS;
    }
    return count;
}

/* Whether `striker` knocks `struck` back. One that walks into another only shoves. */
static bool is_blow(const crowd_pair *pair, const crowd_plan *struck, const crowd_plan *striker,
                    vec3 normal, double dt) {
    if (!striker->hurled) {
        return false;
    }
    double share = vec3_dot(plan_mobility(struck, normal), normal) / pair->softness;
    return share * min_of(pair->closing_speed, vec3_dot(striker->wish, normal) / dt) >
           struck->knockback_speed;
}

/* What a blow adds to the solver's impulse, which only kept the two from meeting within the tick.
 * For a lone pair that is the usual bounce. Among several it is this pair's part of the energy, or
 * one that struck many at once would come back faster than it went in. */
static double rebound_impulse(const crowd_pair *pair, const crowd_plan *one,
                              const crowd_plan *other, double impulse, double restitution,
                              double dt) {
    double softness =
        pair->softness * max_of(max_of(one->pressed_count, other->pressed_count), 1.0);
    double still_closing = min_of(max_of(-pair->least_parting, 0.0) / dt, pair->closing_speed);
    double bounce = sqrt(still_closing * still_closing +
                         softness * impulse * (pair->closing_speed + still_closing));
    return (still_closing + restitution * bounce) / softness;
}

/* Speed that its neighbours do not let it use would build up in a packed crowd, tick after tick. */
static void hold_to_neighbors(tick_context *tick, double fastest) {
    const capsule_motor *motor = &tick->motor;
    character_state *state = tick->state;
    plane limits[MAX_NEIGHBORS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < motor->neighbors.count; i++) {
        const neighbor *other = &motor->neighbors.items[i];
        limits[count] = (plane){other->separation.normal, other->separation.offset / tick->dt};
        count += !other->stays_put;
    }
    vec3 velocity = vec3_limit(state->velocity, fastest);
    if (motor->hit_count < 2 ||
        !amble_planes_solve_along(limits, count, state->stance.ground.normal, velocity,
                                  &state->velocity)) {
        state->velocity = velocity;
    }
}

/* Without this, one that jostles back into those behind it could hold itself up for ever. */
static bool is_anybody_ahead(const tick_context *tick, crowd_links links) {
    for (uint32_t i = 0; i < links.count; i++) {
        const crowd_pair *pair = links.pairs[i];
        if (vec3_dot(normal_towards(pair, crowd_side_of(pair, tick->index)),
                     tick->memo->displacement) < 0.0) {
            return true;
        }
    }
    return false;
}

static void time_jam(tick_context *tick, crowd_links links) {
    character_state *state = tick->state;
    vec3 wish = tick->memo->displacement;
    /* Being pushed along is progress too, and being carried is none. */
    vec3 moved = vec3_add_scaled(vec3_sub(state->stance.foot, state->previous_foot),
                                 state->frame_velocity, -tick->dt);
    double progress = vec3_dot(moved, wish);
    uint32_t hemmed_in = tick->motor.hit_count + state->contact_count / 2;
    bool jammed = hemmed_in >= 2 && progress < JAMMED_SHARE * vec3_length_squared(wish) &&
                  is_anybody_ahead(tick, links);
    state->jam_time = jammed ? state->jam_time + tick->dt
                             : max_of(min_of(state->jam_time, 1.0) - 2.0 * tick->dt, 0.0);
}

static void take_pushes(tick_context *tick, crowd_links links) {
    const crowd_plan *plans = tick->world->crowd->plans.items;
    const crowd_plan *plan = &plans[tick->index];
    character_state *state = tick->state;
    capsule_motor *motor = &tick->motor;
    const crowd_pair *pushes[MAX_NEIGHBORS];
    uint32_t count = gather_pushes(links, pushes);
    double fastest_squared = vec3_length_squared(state->velocity);
    for (uint32_t i = 0; i < count && motor->hit_count < MAX_HITS; i++) {
        const crowd_pair *pair = pushes[i];
        int side = crowd_side_of(pair, tick->index);
        const crowd_plan *other = &plans[pair->members[!side]];
        vec3 normal = normal_towards(pair, side);
        contact met = {.point = pair->point,
                       .normal = normal,
                       .face_normal = normal,
                       .collider = COLLIDER_CHARACTER | pair->members[!side],
                       .on_face = true};
        /* A jostler's pushes answer its turned wish, and would add to the velocity that it has. */
        if (!is_jostling(state)) {
            fastest_squared =
                max_of(fastest_squared, vec3_length_squared(other->wish) / (tick->dt * tick->dt));
        }
        bool lands = state->stance.ground.state != AMBLE_GROUND_STABLE &&
                     !(state->flags & STATE_FLOATS) &&
                     vec3_dot(normal, state->stance.up) >= motor->settings->walkable_cosine;
        tick->closing_speeds[motor->hit_count] = pair->closing_speed;
        motor->hits[motor->hit_count++] =
            (motor_hit){met, state->stance.foot, lands ? HIT_GROUND : HIT_NEIGHBOR};
        if (lands) {
            state->stance.ground = (ground_contact){
                met.point, normal, normal, AMBLE_GROUND_STABLE, met.collider, 0, 0};
            continue;
        }
        /* Easing out of an overlap leaves no speed behind. */
        double push = max_of(pair->push - max_of(pair->least_parting, 0.0) / pair->softness, 0.0);
        double impulse = push / tick->dt;
        bool struck = is_blow(pair, plan, other, normal, tick->dt);
        if (struck || is_blow(pair, other, plan, vec3_negate(normal), tick->dt)) {
            /* One that lands on its head goes along with it, and so cannot be bounced off. */
            bool bears =
                vec3_is_zero(other->ground_normal) && is_walkable(motor, vec3_negate(normal));
            impulse += rebound_impulse(pair, plan, other, impulse,
                                       bears ? 0.0 : 0.5 * (plan->restitution + other->restitution),
                                       tick->dt);
        }
        vec3 change = vec3_scale(pair_mobility(pair, side, plan, normal), impulse);
        state->velocity = vec3_add(state->velocity, change);
        if (struck) {
            amble_knock_back(tick, &met, vec3_length(change));
        }
    }
    if (state->stance.ground.state == AMBLE_GROUND_STABLE && state->control == 1.0) {
        hold_to_neighbors(tick, sqrt(fastest_squared));
    }
}

void amble_crowd_meet(tick_context *tick) {
    const crowd_state *crowd = tick->world->crowd;
    crowd_links links = crowd_links_of(crowd, tick->index);
    take_pushes(tick, links);
    time_jam(tick, links);
    if (carrier_of(tick->state) != NO_INDEX) {
        const crowd_plan *carrier = &crowd->plans.items[carrier_of(tick->state)];
        if (!carrier->shoved && !carrier->crushed) {
            tick->carrier_velocity =
                vec3_scale(vec3_add(carrier->solved, carrier->carry), 1.0 / tick->dt);
        }
    }
}
