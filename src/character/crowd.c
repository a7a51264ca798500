#include "character/tick.h"

enum { SOLVER_ROUNDS = 6 };

/* Metres that a pressed pair may overlap. The give lets a packed crowd move as one. */
#define ALLOWED_OVERLAP 0.02

/* Metres beyond their own travel within which two are a pair, since a third may push them. */
#define PAIR_MARGIN 0.03

/* An overlap closes at this rate in 1/s, and no faster than this in m/s. */
#define PARTING_RATE 15.0
#define FASTEST_PARTING 2.0

/* Within this sine of head-on, rounding does not get to choose a side to pass on. */
#define HEAD_ON_SINE 1e-4

/* Capsules that press for one opening lock into an arch, as grain does in a hopper, and shaking
 * frees both. One that makes under this share of its way for this many seconds starts to jostle,
 * trying a new direction this often. */
#define JAMMED_SHARE 0.15
#define JOSTLE_DELAY 0.25
#define JOSTLE_PERIOD 0.15

#define FIXED_POINT_UNIT 1099511627776.0

/* How a push along `normal` moves a character. */
static vec3 mobility(const crowd_plan *plan, vec3 normal) {
    return vec3_scale(vec3_flatten(normal, plan->ground_normal), plan->inverse_mass);
}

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

typedef struct pair_search {
    amble_world *world;
    outbox *out;
    uint32_t index;
    const grid_entry *own;
} pair_search;

/* For axes that meet: level, and away from how they are moving if they are. */
static vec3 any_parting_direction(const crowd_plan *first, const crowd_plan *second,
                                  uint32_t seed) {
    vec3 up = first->capsule.axis;
    vec3 side = vec3_perpendicular(up);
    vec3 scattered = vec3_add_scaled(vec3_scale(side, amble_cos(2.4 * seed)), vec3_cross(up, side),
                                     amble_sin(2.4 * seed));
    return vec3_normalize_or(vec3_flatten(vec3_sub(first->wish, second->wish), up), scattered);
}

static void describe_pair(crowd_pair *pair, const amble_world *world, vec3 apart, double along) {
    const crowd_plan *first = &world->population->plans[pair->members[0]];
    const crowd_plan *second = &world->population->plans[pair->members[1]];
    vec3 closing = vec3_sub(second->wish, first->wish);
    bool coincide = vec3_length_squared(apart) < 1e-12;
    vec3 normal = coincide
                      ? any_parting_direction(first, second, pair->members[0] + pair->members[1])
                      : vec3_normalize_or(apart, apart);
    double approach = vec3_dot(closing, normal);
    if (approach > 0.0 && vec3_length_squared(vec3_flatten(closing, normal)) <
                              HEAD_ON_SINE * HEAD_ON_SINE * approach * approach) {
        normal = vec3_normalize_or(closing, normal);
    }
    double missing = max_of(first->skin, second->skin) - pair->gap;
    pair->normal = normal;
    pair->point =
        vec3_add_scaled(vec3_add_scaled(second->capsule.center, second->capsule.axis, along),
                        normal, second->capsule.radius + 0.5 * pair->gap);
    pair->least_parting = missing <= 0.0 ? missing
                                         : min_of(missing * min_of(PARTING_RATE * world->dt, 1.0),
                                                  FASTEST_PARTING * world->dt);
    pair->softness =
        vec3_dot(mobility(first, normal), normal) + vec3_dot(mobility(second, normal), normal);
    pair->closing_speed = max_of(approach, 0.0) / world->dt;
}

static void consider_pair(void *context, uint32_t other, const grid_entry *entry) {
    const pair_search *finding = context;
    const grid_entry *own = finding->own;
    /* The faster of the two searches further, so the pair is its to find. */
    if (entry->travel > own->travel || (entry->travel == own->travel && other <= finding->index)) {
        return;
    }
    bool own_first =
        vec3_precedes(own->capsule.center, entry->capsule.center) ||
        (vec3_equal(own->capsule.center, entry->capsule.center) && finding->index < other);
    double along;
    vec3 apart = own_first ? capsule_axes_apart(&own->capsule, &entry->capsule, &along)
                           : capsule_axes_apart(&entry->capsule, &own->capsule, &along);
    double gap = vec3_length(apart) - (own->capsule.radius + entry->capsule.radius);
    if (gap >= own->travel + max_of(entry->travel, 0.0) + PAIR_MARGIN) {
        return;
    }
    const crowd_plan *plans = finding->world->population->plans;
    const crowd_plan *mine = &plans[finding->index];
    if (!(mine->layers & plans[other].mask) || !(mine->mask & plans[other].layers) ||
        plans[other].carrier == finding->index) {
        return;
    }
    crowd_pair *pair = LIST_APPEND(world_memory(finding->world), finding->out->pairs);
    if (!pair) {
        finding->out->overflowed = true;
        return;
    }
    *pair = (crowd_pair){
        .gap = gap,
        .members = {own_first ? finding->index : other, own_first ? other : finding->index}};
    describe_pair(pair, finding->world, apart, along);
}

void amble_crowd_find_pairs(amble_world *world, uint32_t index, outbox *out) {
    const character_grid *grid = &world->population->grid;
    const grid_entry *own = &grid->entries[index];
    if (own->present && own->travel >= 0.0) {
        const capsule_shape *capsule = &own->capsule;
        bounds box = bounds_of_capsule(capsule->center, capsule->axis, capsule->half_length,
                                       capsule->radius + 2.0 * own->travel + PAIR_MARGIN);
        amble_grid_visit(grid, &box, consider_pair, &(pair_search){world, out, index, own});
    }
}

static double shortfall(const crowd_pair *pair, const crowd_plan *plans) {
    return pair->least_parting - vec3_dot(pair->normal, vec3_sub(plans[pair->members[0]].solved,
                                                                 plans[pair->members[1]].solved));
}

/* Takes a pair up for the solver if their plans run into each other. */
static bool press(amble_world *world, crowd_pair *pair) {
    population *all = world->population;
    /* Two that stand one above the other cannot be parted along their ground. */
    double stiffest = min_of(all->plans[pair->members[0]].inverse_mass,
                             all->plans[pair->members[1]].inverse_mass);
    if (pair->pressed || pair->softness <= 0.05 * stiffest + 1e-12 ||
        shortfall(pair, all->plans) <= 1e-9) {
        return true;
    }
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    crowd_pair **place = LIST_APPEND(world_memory(world), all->pressed);
    if (place) {
        *place = pair;
        pair->pressed = true;
        all->plans[pair->members[0]].pressed_count++;
        all->plans[pair->members[1]].pressed_count++;
    }
    return place != NULL;
}

static void add_correction(crowd_plan *plan, vec3 normal, double push) {
    vec3 change =
        vec3_scale(vec3_limit(vec3_scale(mobility(plan, normal), push), 1000.0), FIXED_POINT_UNIT);
    plan->correction[0] += (int64_t)change.x;
    plan->correction[1] += (int64_t)change.y;
    plan->correction[2] += (int64_t)change.z;
}

static void apply_corrections(crowd_plan *plan) {
    vec3 sum = {(double)plan->correction[0], (double)plan->correction[1],
                (double)plan->correction[2]};
    plan->solved = vec3_add_scaled(plan->wish, sum, 1.0 / FIXED_POINT_UNIT);
}

/* Every pair works from the plans as the round began, so their order does not matter. */
static double solve_round(population *all) {
    double largest = 0.0;
    for (uint32_t i = 0; i < all->pressed.count; i++) {
        crowd_pair *pair = all->pressed.items[i];
        crowd_plan *first = &all->plans[pair->members[0]];
        crowd_plan *second = &all->plans[pair->members[1]];
        uint32_t sharers = first->pressed_count > second->pressed_count ? first->pressed_count
                                                                        : second->pressed_count;
        double change = max_of(shortfall(pair, all->plans) / (pair->softness * 0.5 * (sharers + 1)),
                               -pair->push);
        if (fabs(change) * pair->softness < 1e-7) {
            continue;
        }
        pair->push += change;
        add_correction(first, pair->normal, change);
        add_correction(second, pair->normal, -change);
        largest = max_of(largest, fabs(change) * pair->softness);
    }
    for (uint32_t i = 0; i < all->pressed.count; i++) {
        apply_corrections(&all->plans[all->pressed.items[i]->members[0]]);
        apply_corrections(&all->plans[all->pressed.items[i]->members[1]]);
    }
    return largest;
}

static int side_of(const crowd_pair *pair, uint32_t index) {
    return pair->members[1] == index;
}

/* A push may have sent the members of pressed pairs into their other neighbours. */
static bool press_neighbors(amble_world *world) {
    population *all = world->population;
    bool complete = true;
    for (uint32_t i = 0, count = all->pressed.count; i < 2 * count; i++) {
        uint32_t member = all->pressed.items[i / 2]->members[i % 2];
        for (crowd_pair *pair = all->plans[member].pairs; pair;
             pair = pair->next[side_of(pair, member)]) {
            complete &= press(world, pair);
        }
    }
    return complete;
}

bool amble_crowd_solve(amble_world *world) {
    population *all = world->population;
    bool complete = true;
    all->pressed.count = 0;
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        const outbox *out = &all->batches.items[batch];
        for (uint32_t i = 0; i < out->pairs.count; i++) {
            crowd_pair *pair = &out->pairs.items[i];
            for (int side = 0; side < 2; side++) {
                pair->next[side] = all->plans[pair->members[side]].pairs;
                all->plans[pair->members[side]].pairs = pair;
            }
            complete &= press(world, pair);
        }
    }
    for (int round = 0; round < SOLVER_ROUNDS && solve_round(all) > 1e-6; round++) {
        if (round == 1) {
            complete &= press_neighbors(world);
        }
    }
    /* A push must not take anyone further than its pairs were looked for. The speed is kept. */
    for (uint32_t i = 0; i < 2 * all->pressed.count; i++) {
        crowd_plan *plan = &all->plans[all->pressed.items[i / 2]->members[i % 2]];
        double most = max_of(plan->travel, 0.0) + 0.5 * (PAIR_MARGIN + ALLOWED_OVERLAP);
        if (vec3_length(plan->solved) > 1.000001 * most) {
            plan->solved = vec3_limit(plan->solved, most);
        }
    }
    return complete;
}

static vec3 normal_towards(const crowd_pair *pair, int side) {
    return side ? vec3_negate(pair->normal) : pair->normal;
}

/* Tighter fences first. */
static bool fence_precedes(const plane *a, const plane *b) {
    return a->offset != b->offset ? a->offset > b->offset : vec3_precedes(a->normal, b->normal);
}

uint32_t amble_crowd_fences(const amble_world *world, uint32_t index, plane fences[MAX_FENCES]) {
    const crowd_plan *plans = world->population->plans;
    uint32_t count = 0;
    for (const crowd_pair *pair = plans[index].pairs; pair;
         pair = pair->next[side_of(pair, index)]) {
        int side = side_of(pair, index);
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
    const crowd_plan *plan = &world->population->plans[index];
    for (const crowd_pair *pair = plan->pairs; pair; pair = pair->next[side_of(pair, index)]) {
        if (pair->members[!side_of(pair, index)] == other) {
            return pair->gap < PAIR_MARGIN;
        }
    }
    return false;
}

/* The pushing pairs of a character, ordered by geometry and not by when they were found. */
static uint32_t gather_pushes(const crowd_plan *plan, uint32_t index,
                              const crowd_pair *pushes[MAX_FENCES]) {
    uint32_t count = 0;
    for (const crowd_pair *pair = plan->pairs; pair; pair = pair->next[side_of(pair, index)]) {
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
    double share = vec3_dot(mobility(struck, normal), normal) / pair->softness;
    return striker->hurled &&
           share * min_of(pair->closing_speed, vec3_dot(striker->wish, normal) / dt) >
               struck->knockback_speed;
}

/* Speed that the fences do not let it use would build up in a packed crowd, tick after tick. */
static void hold_to_fences(tick *now, double fastest) {
    const motor *mover = &now->motor;
    character_state *state = now->state;
    plane limits[MAX_FENCES];
    for (uint32_t i = 0; i < mover->fence_count; i++) {
        limits[i] = (plane){mover->fences[i].normal, mover->fences[i].offset / now->dt};
    }
    vec3 velocity = vec3_limit(state->velocity, fastest);
    if (mover->hit_count < 2 ||
        !amble_planes_solve_along(limits, mover->fence_count, state->stance.ground.normal, velocity,
                                  &state->velocity)) {
        state->velocity = velocity;
    }
}

static void time_jam(tick *now) {
    character_state *state = now->state;
    vec3 wish = now->memo->displacement;
    double progress = vec3_dot(vec3_sub(state->stance.foot,
                                        now->world->population->plans[now->index].capsule.center),
                               wish) +
                      0.5 * state->stance.height * vec3_dot(state->stance.up, wish);
    uint32_t hemmed_in = now->motor.hit_count + state->contact_count / 2;
    bool jammed = hemmed_in >= 2 && progress < JAMMED_SHARE * vec3_length_squared(wish);
    state->jam_time = jammed ? state->jam_time + now->dt
                             : max_of(min_of(state->jam_time, 1.0) - 2.0 * now->dt, 0.0);
}

void amble_crowd_meet(tick *now) {
    const crowd_plan *plans = now->world->population->plans;
    const crowd_plan *plan = &plans[now->index];
    character_state *state = now->state;
    motor *mover = &now->motor;
    const crowd_pair *pushes[MAX_FENCES];
    uint32_t count = gather_pushes(plan, now->index, pushes);
    double fastest_squared = vec3_length_squared(state->velocity);
    for (uint32_t i = 0; i < count && mover->hit_count < MAX_HITS; i++) {
        const crowd_pair *pair = pushes[i];
        int side = side_of(pair, now->index);
        const crowd_plan *other = &plans[pair->members[!side]];
        vec3 normal = normal_towards(pair, side);
        contact met = {.point = pair->point,
                       .normal = normal,
                       .face_normal = normal,
                       .party = PARTY_CAPSULE | pair->members[!side],
                       .on_face = true};
        fastest_squared =
            max_of(fastest_squared, vec3_length_squared(other->wish) / (now->dt * now->dt));
        bool lands = state->stance.ground.state != AMBLE_GROUND_STABLE &&
                     vec3_dot(normal, state->stance.up) >= mover->settings->walkable_cosine;
        now->closing_speeds[mover->hit_count] = pair->closing_speed;
        mover->hits[mover->hit_count++] =
            (motor_hit){met, state->stance.foot, lands ? HIT_GROUND : HIT_NEIGHBOR};
        if (lands) {
            state->stance.ground =
                (footing){met.point, normal, normal, AMBLE_GROUND_STABLE, met.party, 0, 0};
            continue;
        }
        /* Easing out of an overlap leaves no speed behind. */
        double push = max_of(pair->push - max_of(pair->least_parting, 0.0) / pair->softness, 0.0);
        double impulse = push / now->dt;
        bool struck = is_blow(pair, plan, other, normal, now->dt);
        if (struck || is_blow(pair, other, plan, vec3_negate(normal), now->dt)) {
            impulse = (1.0 + 0.5 * (plan->restitution + other->restitution)) * pair->closing_speed /
                      pair->softness;
        }
        vec3 change = vec3_scale(mobility(plan, normal), impulse);
        state->velocity = vec3_add(state->velocity, change);
        if (struck) {
            amble_knock_back(now, &met, vec3_length(change));
        }
    }
    if (state->stance.ground.state == AMBLE_GROUND_STABLE && state->control == 1.0) {
        hold_to_fences(now, sqrt(fastest_squared));
    }
    time_jam(now);
}
