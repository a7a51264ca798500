/* What the crowd's solution means for one character: its fences, its pushes, and jostling. */
#include "character/tick.h"

/* Capsules that press for one opening lock into an arch, as grain does in a hopper, and shaking
 * frees both. One that makes under this share of its way for this many seconds starts to jostle,
 * trying a new direction this often. */
#define JAMMED_SHARE 0.15
#define JOSTLE_DELAY 0.25
#define JOSTLE_PERIOD 0.15

vec3 amble_crowd_jostle(const stance *at, double jam_time, vec3 wish) {
    if (jam_time < JOSTLE_DELAY) {
        return wish;
    }
    /* Seeded by place and not by index, so that the order of creation does not show. */
    const double seeds[] = {at->foot.x / at->radius, at->foot.y / at->radius,
                            at->foot.z / at->radius, jam_time / JOSTLE_PERIOD};
    uint64_t random = 0;
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        random = (random + (uint64_t)(int64_t)clamp(seeds[i], -1e15, 1e15)) * 0x9e3779b97f4a7c15u;
        random ^= random >> 29;
    }
    /* A sidestep at first. Only backing off as often as not takes the pressure off an arch. */
    double angle = min_of(0.5 + jam_time, 1.0) * PI * ((double)(random >> 48) / 32768.0 - 1.0);
    return vec3_add_scaled(vec3_scale(wish, amble_cos(angle)), vec3_cross(at->ground.normal, wish),
                           amble_sin(angle));
}

static vec3 normal_towards(const crowd_pair *pair, int side) {
    return side ? vec3_negate(pair->normal) : pair->normal;
}

/* Tighter fences first. */
static bool fence_precedes(const plane *a, const plane *b) {
    return a->offset != b->offset ? a->offset > b->offset : vec3_precedes(a->normal, b->normal);
}

uint32_t amble_crowd_fences(const amble_world *world, uint32_t index, plane fences[MAX_FENCES]) {
    const crowd_plan *plans = world->population->crowd.plans;
    crowd_links links = crowd_links_of(&world->population->crowd, index);
    uint32_t count = 0;
    for (uint32_t i = 0; i < links.count; i++) {
        const crowd_pair *pair = links.pairs[i];
        if (pair->gap < -DEEP_OVERLAP) {
            continue; /* fences on every side would lock a heap as it is */
        }
        int side = crowd_side_of(pair, index);
        const crowd_plan *other = &plans[pair->members[!side]];
        vec3 normal = normal_towards(pair, side);
        double own_approach = max_of(-vec3_dot(normal, plans[index].solved), 0.0) + 1e-4;
        double other_approach =
            other->inverse_mass > 0.0 ? max_of(vec3_dot(normal, other->solved), 0.0) + 1e-4 : 0.0;
        plane fence = {normal, -max_of(pair->gap + ALLOWED_OVERLAP, 0.0) * own_approach /
                                   (own_approach + other_approach)};
        uint32_t at = count - (count == MAX_FENCES);
        if (count == MAX_FENCES && !fence_precedes(&fence, &fences[at])) {
            continue;
        }
        for (; at > 0 && fence_precedes(&fence, &fences[at - 1]); at--) {
            fences[at] = fences[at - 1];
        }
        fences[at] = fence;
        count += count < MAX_FENCES;
    }
    return count;
}

bool amble_crowd_is_touching(const amble_world *world, uint32_t index, uint32_t other) {
    crowd_links links = crowd_links_of(&world->population->crowd, index);
    for (uint32_t i = 0; i < links.count; i++) {
        const crowd_pair *pair = links.pairs[i];
        if (pair->members[!crowd_side_of(pair, index)] == other) {
            return pair->gap < PAIR_MARGIN;
        }
    }
    return false;
}

/* The pushing pairs of a character, ordered by geometry and not by when they were found. */
static uint32_t gather_pushes(crowd_links links, const crowd_pair *pushes[MAX_FENCES]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < links.count; i++) {
        const crowd_pair *pair = links.pairs[i];
        uint32_t at = count - (count == MAX_FENCES);
        if (pair->push <= 0.0 ||
            (count == MAX_FENCES && !vec3_precedes(pair->point, pushes[at]->point))) {
            continue;
        }
        for (; at > 0 && vec3_precedes(pair->point, pushes[at - 1]->point); at--) {
            pushes[at] = pushes[at - 1];
        }
        pushes[at] = pair;
        count += count < MAX_FENCES;
    }
    return count;
}

/* Whether `striker` knocks `struck` back. One that walks into another only shoves. */
static bool is_blow(const crowd_pair *pair, const crowd_plan *struck, const crowd_plan *striker,
                    vec3 normal, double dt) {
    if (!striker->hurled) {
        return false;
    }
    double share = vec3_dot(crowd_mobility(struck, normal), normal) / pair->softness;
    return share * min_of(pair->closing_speed, vec3_dot(striker->wish, normal) / dt) >
           struck->knockback_speed;
}

/* What a blow adds to the solver's impulse, which only kept the two from meeting within the tick.
 * For a lone pair that is the usual bounce. Among several it is this pair's part of the energy, or
 * one that struck many at once would come back faster than it went in. */
static double rebound_impulse(const crowd_pair *pair, const crowd_plan *one,
                              const crowd_plan *other, double impulse, double dt) {
    double softness =
        pair->softness * max_of(max_of(one->pressed_count, other->pressed_count), 1.0);
    double still_closing = min_of(max_of(-pair->least_parting, 0.0) / dt, pair->closing_speed);
    double bounce = sqrt(still_closing * still_closing +
                         softness * impulse * (pair->closing_speed + still_closing));
    return (still_closing + 0.5 * (one->restitution + other->restitution) * bounce) / softness;
}

/* Speed that the fences do not let it use would build up in a packed crowd, tick after tick. */
static void hold_to_fences(tick_context *tick, double fastest) {
    const capsule_motor *motor = &tick->motor;
    character_state *state = tick->state;
    plane limits[MAX_FENCES];
    for (uint32_t i = 0; i < motor->fence_count; i++) {
        limits[i] = (plane){motor->fences[i].normal, motor->fences[i].offset / tick->dt};
    }
    vec3 velocity = vec3_limit(state->velocity, fastest);
    if (motor->hit_count < 2 ||
        !amble_planes_solve_along(limits, motor->fence_count, state->stance.ground.normal, velocity,
                                  &state->velocity)) {
        state->velocity = velocity;
    }
}

static void time_jam(tick_context *tick) {
    character_state *state = tick->state;
    vec3 wish = tick->memo->displacement;
    double progress =
        vec3_dot(vec3_sub(state->stance.foot,
                          tick->world->population->crowd.plans[tick->index].capsule.center),
                 wish) +
        0.5 * state->stance.height * vec3_dot(state->stance.up, wish);
    uint32_t hemmed_in = tick->motor.hit_count + state->contact_count / 2;
    bool jammed = hemmed_in >= 2 && progress < JAMMED_SHARE * vec3_length_squared(wish);
    state->jam_time = jammed ? state->jam_time + tick->dt
                             : max_of(min_of(state->jam_time, 1.0) - 2.0 * tick->dt, 0.0);
}

void amble_crowd_meet(tick_context *tick) {
    const crowd_plan *plans = tick->world->population->crowd.plans;
    const crowd_plan *plan = &plans[tick->index];
    character_state *state = tick->state;
    capsule_motor *motor = &tick->motor;
    const crowd_pair *pushes[MAX_FENCES];
    uint32_t count =
        gather_pushes(crowd_links_of(&tick->world->population->crowd, tick->index), pushes);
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
        fastest_squared =
            max_of(fastest_squared, vec3_length_squared(other->wish) / (tick->dt * tick->dt));
        bool lands = state->stance.ground.state != AMBLE_GROUND_STABLE &&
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
            impulse += rebound_impulse(pair, plan, other, impulse, tick->dt);
        }
        vec3 change = vec3_scale(crowd_mobility(plan, normal), impulse);
        state->velocity = vec3_add(state->velocity, change);
        if (struck) {
            amble_knock_back(tick, &met, vec3_length(change));
        }
    }
    if (state->stance.ground.state == AMBLE_GROUND_STABLE && state->control == 1.0) {
        hold_to_fences(tick, sqrt(fastest_squared));
    }
    time_jam(tick);
}
