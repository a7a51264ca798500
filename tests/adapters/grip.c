/* Feet that push back, riders that are thrown, kicks and hinges, on every engine. */
#include "rig.h"

#define DECK 0.3 /* m; the height of a raft's top */

static uint32_t add_ice(rig *r) {
    scene_body *ice = new_block(r, V(0, -0.5, 0), V(80, 1, 80));
    ice->friction = 0;
    ice->shape.kind = SCENE_BOX; /* in Bullet, a mesh's inner edges drag on what slides over them */
    return add_body(r, ice);
}

static uint32_t add_raft(rig *r, double length, double mass) {
    scene_body *raft = new_crate(r, V(0, DECK / 2, 0), V(length, DECK, 4), mass);
    raft->friction = 1;
    return add_body(r, raft);
}

/* kg m/s along X, of the hero and every body. */
static double momentum(const rig *r) {
    double sum = MASS * r->now.velocity.x;
    for (uint32_t i = 0; i < r->physics.body_count; i++) {
        sum += r->physics.bodies[i].def->mass * motion_of(r, i).linear_velocity.x;
    }
    return sum;
}

static const double raft_masses[] = {10, 70, 300};

/* Takes one factor out of the case's number. */
static double choose_raft_mass(rig *r) {
    r->def.ground_response = r->case_index / COUNT(raft_masses) ? 0.06 : 0;
    return raft_masses[r->case_index % COUNT(raft_masses)];
}

static void walk_on_a_raft(rig *r) {
    const double mass = choose_raft_mass(r);
    add_ice(r);
    const uint32_t raft = add_raft(r, 10, mass);
    spawn(r, V(-2, DECK, 0));
    run_for(r, 0.3);
    const double own = MASS * WALK * mass / (MASS + mass);
    for (int stops = 0; stops < 2; stops++) {
        walk(r, r->hero, V(stops ? 0 : WALK, 0, 0));
        run_for(r, 0.5);
        DURING(r, 0.3) {
            EXPECT_NEAR(momentum(r), 0, 0.02 * own);
            EXPECT_NEAR(r->now.velocity.x - motion_of(r, raft).linear_velocity.x, stops ? 0 : WALK,
                        0.02 * WALK);
        }
    }
}

/* Two of them walk, and then all do. */
static void several_share_a_raft(rig *r) {
    enum { RIDERS = 6 };
    const double mass = choose_raft_mass(r);
    add_ice(r);
    scene_body *def = new_crate(r, V(0, DECK / 2, 0), V(12, DECK, 8), mass + 50);
    const uint32_t raft = add_body(r, def);
    amble_character_id riders[RIDERS];
    for (int i = 0; i < RIDERS; i++) {
        riders[i] = spawn(r, V(-1, DECK, i - 2.5));
    }
    run_for(r, 0.5);
    for (int all = 0; all < 2; all++) {
        for (int i = 0; i < RIDERS; i++) {
            walk(r, riders[i], V(all || i == 0 || i == RIDERS - 1 ? 2 : 0, 0, 0));
        }
        run_for(r, 1);
        const double walkers = all ? RIDERS : 2;
        const double recoil = -2 * walkers * MASS / (RIDERS * MASS + def->mass);
        EXPECT_NEAR(motion_of(r, raft).linear_velocity.x, recoil, -0.02 * recoil);
    }
}

/* It arrives at 4 m/s level, and at most 5 m/s down. */
static void a_ball_gives_no_speed(rig *r) {
    static const double masses[] = {0.5, 2, 10};
    add_floor(r);
    scene_body *ball = new_crate(r, V(3.1 + 0.2 * (r->case_index % 4), 0.34, 0),
                                 V(0.68, 0.68, 0.68), masses[r->case_index / 4]);
    ball->shape.kind = SCENE_SPHERE;
    ball->shape.radius = 0.34;
    add_body(r, ball);
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    press_jump(r);
    DURING(r, 1.6) {
        EXPECT_AT_MOST(vector_length(r->now.velocity), hypot(WALK, 5) + 0.1);
    }
}

static void land_on_a_raft(rig *r) {
    const double mass = choose_raft_mass(r);
    add_ice(r);
    const uint32_t raft = add_raft(r, 10, mass);
    spawn(r, V(-2, DECK + 0.5, 0));
    set_velocity(r, V(2.5, 0, 0));
    run_for(r, 1.2);
    EXPECT_NEAR(momentum(r), 2.5 * MASS, 0.02 * 2.5 * MASS);
    EXPECT_NEAR(motion_of(r, raft).linear_velocity.x, 2.5 * MASS / (MASS + mass), 0.05);
}

/* From a run, and then with the same press that starts it moving. */
static void jump_off_a_raft(rig *r) {
    const double mass = choose_raft_mass(r);
    r->def.air_acceleration = 0;
    for (int runs = 0; runs < 2; runs++) {
        const amble_character_def def = r->def;
        rig_open(r, NULL);
        r->def = def;
        add_ice(r);
        add_raft(r, 6, mass);
        spawn(r, V(-1, DECK, 0));
        run_for(r, 0.3);
        walk(r, r->hero, V(WALK, 0, 0));
        run_for(r, runs ? 0.5 : 0);
        press_jump(r);
        run_for(r, 0.3);
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_AIR);
        EXPECT_AT_LEAST(r->now.velocity.x, 0.1);
        EXPECT_NEAR(momentum(r), 0, 0.02 * MASS * r->now.velocity.x);
    }
}

/* The cargo slides, or friction holds it as an end wall would. */
static void push_cargo_on_a_cart(rig *r) {
    static const struct {
        double cart, cargo;
    } cases[] = {{300, 10}, {300, 200}, {70, 200}, {20, 100}};
    const double mass = cases[r->case_index].cargo;
    add_ice(r);
    const uint32_t cart = add_raft(r, 16, cases[r->case_index].cart);
    scene_body *cargo = new_crate(r, V(-3, DECK + 0.5, 0), V(1.5, 1, 1.5), mass);
    cargo->friction = 0.8;
    add_body(r, cargo);
    spawn(r, V(-4.2, DECK, 0));
    run_for(r, 0.3);
    walk(r, r->hero, V(3, 0, 0));
    run_for(r, 1);
    /* What its legs gave in the last few ticks is still on its way to a light cart. */
    const double in_transit = cases[r->case_index].cart < MASS / 2 ? 4 * 500 * r->dt : 0;
    DURING(r, 2) {
        EXPECT_NEAR(momentum(r), 0, 0.02 * MASS * 3 + in_transit);
    }
    walk(r, r->hero, ZERO);
    run_for(r, 1);
    EXPECT_NEAR(momentum(r), 0, 0.02 * MASS * 3);
    EXPECT_NEAR(motion_of(r, cart).linear_velocity.x, 0, 0.02);
}

static void push_off_from_a_raft(rig *r) {
    const double mass = choose_raft_mass(r);
    add_ice(r);
    add_raft(r, 4, mass);
    const uint32_t other = add_body(r, new_crate(r, V(2.8, 0.75, 0), V(1.5, 1.5, 1.5), 150));
    spawn(r, V(1.6, DECK, 0));
    run_for(r, 0.3);
    walk(r, r->hero, V(1, 0, 0));
    run_for(r, 0.35);
    walk(r, r->hero, ZERO);
    run_for(r, 1);
    EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_NEAR(momentum(r), 0, 0.02 * MASS);
    EXPECT_AT_MOST(r->now.velocity.x, motion_of(r, other).linear_velocity.x + 0.01);
}

/* Legs give 500 N, until the raft has gone from under it. */
static void push_off_from_a_quay(rig *r) {
    add_ice(r);
    add_block(r, V(0, 2, 0), V(0.2, 3, 8));
    const uint32_t raft = add_raft(r, 12, 300);
    spawn(r, V(-0.1 - RADIUS - SKIN, DECK, 0));
    run_for(r, 0.3);
    walk(r, r->hero, V(WALK, 0, 0));
    run_for(r, 1);
    EXPECT_NEAR(motion_of(r, raft).linear_velocity.x, -500.0 / 300, 0.1 * 500 / 300);
}

static void kick(rig *r) {
    static const struct {
        scene_shape_kind kind;
        double size, mass;
    } props[] = {{SCENE_SPHERE, 0.22, 0.4}, {SCENE_BOX, 0.3, 0.3}};
    const double size = props[r->case_index % 2].size;
    r->def.shape = (amble_character_shape)r->case_index / 2 % 3;
    r->def.length = r->case_index >= 6 ? 1.6 : 0;
    r->def.min_step_mass = 5;
    add_floor(r);
    scene_body *def =
        new_crate(r, V(2.5, size / 2, 0), V(size, size, size), props[r->case_index % 2].mass);
    def->shape.kind = props[r->case_index % 2].kind;
    def->shape.radius = size / 2;
    const uint32_t prop = add_body(r, def);
    walk(r, spawn(r, ZERO), V(5, 0, 0));
    double fastest = 0;
    DURING(r, 1.5) {
        fastest = fmax(fastest, vector_length(motion_of(r, prop).linear_velocity));
        EXPECT_AT_MOST(r->now.position.y, 2 * SKIN);
        EXPECT_AT_LEAST(motion_of(r, prop).position.y, size / 2 - 0.02);
    }
    EXPECT_BETWEEN(fastest, 5, 10);
    EXPECT_AT_LEAST(r->now.position.x, 0.95 * 5 * 1.5);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], 0);
}

static void slab_is_a_step(rig *r) {
    r->def.min_step_mass = 5;
    add_floor(r);
    const uint32_t slab = add_body(r, new_crate(r, V(3, 0.1, 0), V(2, 0.2, 2), 20));
    walk(r, spawn(r, ZERO), V(5, 0, 0));
    run_for(r, 0.6);
    EXPECT_NEAR(r->now.position.y, 0.2 + SKIN, 0.01);
    run_for(r, 0.6);
    EXPECT_NEAR(r->now.position.x, 6, 0.05 * 6);
    EXPECT_NEAR(motion_of(r, slab).position.x, 3, 0.05);
}

/* A tonne falls 9 m onto the far end of a hinged plank. */
static uint32_t add_see_saw(rig *r) {
    add_floor(r);
    add_body(r, new_crate(r, V(2.3, 10, 0), V(0.9, 0.9, 0.9), 1000));
    scene_body *plank = new_crate(r, V(0, 1, 0), V(6, 0.15, 1), 30);
    plank->hinge = (scene_hinge){V(0, 1, 0), V(0, 0, 1), true, -0.3, 0};
    plank->friction = 1;
    return add_body(r, plank);
}

/* It flies as high as a box of its mass, and no faster than the plank under it went. */
static void see_saw_throws_it(rig *r) {
    add_see_saw(r);
    const uint32_t box = add_body(r, new_crate(r, V(-2.6, 1.225, 0), V(0.5, 0.3, 0.5), MASS));
    double box_top = 0;
    DURING(r, 3.2) {
        box_top = fmax(box_top, motion_of(r, box).position.y);
    }
    EXPECT_AT_LEAST(box_top, 7);

    rig_open(r, NULL);
    r->def.ground_hold = 2;
    const uint32_t plank = add_see_saw(r);
    spawn(r, V(-2.6, 1.075, 0));
    double top = 0, due = 0;
    while (r->tick * r->dt < 3.6) {
        step_engine(r);
        const double spin = motion_of(r, plank).angular_velocity.z;
        step_amble(r);
        top = fmax(top, r->now.position.y);
        if (r->before.ground == AMBLE_GROUND_STABLE) {
            const double rise = spin * vector_distance(r->now.position, V(0, 1, 0));
            due = fmax(due, r->now.position.y + rise * rise / (2 * GRAVITY));
        }
    }
    EXPECT_BETWEEN(top, box_top, 1.05 * due);
}

static void truck_hits_a_wall(rig *r) {
    r->def.ground_hold = r->case_index ? 1e9 : 2;
    add_ice(r);
    add_block(r, V(16, 0.4, 0), V(2, 0.8, 8));
    scene_body *truck = new_crate(r, V(0, 0.5, 0), V(6, 1, 3), 3000);
    truck->start.linear_velocity = V(20, 0, 0);
    const uint32_t body = add_body(r, truck);
    spawn(r, V(0, 1, 0));
    set_velocity(r, V(20, 0, 0));
    while (motion_of(r, body).linear_velocity.x > 2 && step(r)) {
        EXPECT_AT_MOST(r->tick * r->dt, 1);
    }
    step(r);
    EXPECT_NEAR(r->now.velocity.x, r->case_index ? 0 : 20, r->case_index ? 2 : 0.05 * 20);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], !r->case_index);
}

static void ordinary_footing_throws_nobody(rig *r) {
    static const double masses[] = {1, 20, 300};
    r->def.ground_hold = 2;
    add_floor(r);
    add_body(r, new_crate(r, V(0, 0.25, 0), V(2, 0.5, 2), masses[r->case_index]));
    spawn(r, V(-0.5, 2.5, 0));
    while (r->now.ground == AMBLE_GROUND_AIR && step(r)) {
    }
    for (int i = 0; i < 4; i++) {
        walk(r, r->hero, V(i % 2 ? -WALK : WALK, 0, 0));
        DURING(r, 0.2) {
            EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
        }
    }
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], 0);
}

static void door_swings_to_its_stop(rig *r) {
    add_floor(r);
    scene_body *def = new_crate(r, V(1, 1.05, 0), V(0.1, 2, 1.6), 20);
    def->hinge = (scene_hinge){V(1, 0, -0.8), V(0, 1, 0), true, -0.2, 1.5};
    const uint32_t door = add_body(r, def);
    walk(r, spawn(r, V(0, 0, 0.3)), V(2, 0, 0));
    double widest = 0;
    DURING(r, 3) {
        const amble_vec3 arm = vector_subtract(motion_of(r, door).position, V(1, 1.05, -0.8));
        EXPECT_NEAR(hypot(arm.x, arm.z), 0.8, 0.02);
        widest = fmax(widest, atan2(arm.x, arm.z));
    }
    /* An engine sees the stop once the door has passed it, at up to 3 rad/s. */
    EXPECT_BETWEEN(widest, 1.5 - 0.01, 1.5 + 3 * r->dt);
    EXPECT_AT_LEAST(r->now.position.x, 4.5);
}

const rig_test grip_tests[] = {
    VARIED(walk_on_a_raft, 6),
    VARIED(several_share_a_raft, 6),
    VARIED(a_ball_gives_no_speed, 12),
    VARIED(land_on_a_raft, 6),
    VARIED(jump_off_a_raft, 6),
    VARIED(push_cargo_on_a_cart, 4),
    VARIED(push_off_from_a_raft, 6),
    VARIED(push_off_from_a_quay, 1),
    VARIED(kick, 8),
    VARIED(slab_is_a_step, 1),
    VARIED(see_saw_throws_it, 1),
    VARIED(truck_hits_a_wall, 2),
    VARIED(ordinary_footing_throws_nobody, 3),
    VARIED(door_swings_to_its_stop, 1),
    {0},
};
