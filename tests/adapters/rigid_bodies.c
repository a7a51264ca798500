/* How a character and rigid bodies must meet, on every engine. */
#include "rig.h"

#define CUBE V(1, 1, 1)

static double level_speed(amble_vec3 velocity) {
    return hypot(velocity.x, velocity.z);
}

static double moved(const rig *r) {
    return vector_distance(r->now.position, r->before.position);
}

static double distance_to_box(amble_vec3 point, const amble_body_motion *box, amble_vec3 size) {
    const amble_vec3 local =
        rotation_apply(rotation_inverse(box->rotation), vector_subtract(point, box->position));
    const amble_vec3 beyond = {fabs(local.x) - size.x / 2, fabs(local.y) - size.y / 2,
                               fabs(local.z) - size.z / 2};
    return vector_length(vector_max(beyond, ZERO));
}

/* How deep the box is in the hero, from points 1 cm apart on its axis. */
static double overlap_with(const rig *r, uint32_t body, amble_vec3 size) {
    const amble_body_motion box = motion_of(r, body);
    double nearest = INFINITY;
    for (int i = 0; i <= 120; i++) {
        const amble_vec3 point = vector_add(r->now.position, V(0, RADIUS + 0.01 * i, 0));
        nearest = fmin(nearest, distance_to_box(point, &box, size));
    }
    return RADIUS - nearest;
}

static uint32_t walk_into_crate(rig *r, double mass) {
    add_floor(r);
    const uint32_t crate = add_body(r, new_crate(r, V(1.5, 0.5, 0), CUBE, mass));
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    return crate;
}

static void push_light_crate(rig *r) {
    const uint32_t crate = walk_into_crate(r, r->case_index ? 20 : 0.1);
    run_for(r, 2);
    DURING(r, 1) {
        EXPECT_NEAR(motion_of(r, crate).linear_velocity.x, WALK, 0.3);
        /* The gap to a wall varies by a fifth of a skin from tick to tick. */
        EXPECT_NEAR(r->now.position.x - r->before.position.x, WALK * r->dt, 0.3 * r->dt + SKIN / 5);
        EXPECT_AT_MOST(overlap_with(r, crate, CUBE), MILLIMETRE);
    }
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], 0);
}

/* Friction holds 981 N, and legs give 500. */
static void push_heavy_crate(rig *r) {
    const uint32_t crate = walk_into_crate(r, 200);
    run_for(r, 1);
    const amble_vec3 after_bump = motion_of(r, crate).position;
    EXPECT_BETWEEN(after_bump.x - 1.5, 0.01, 0.15);
    DURING(r, 2) {
        EXPECT_AT_MOST(vector_distance(motion_of(r, crate).position, after_bump), 2 * MILLIMETRE);
    }
    EXPECT_NEAR(r->now.position.x, after_bump.x - 0.5 - RADIUS - SKIN, 0.01);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], 0);
}

static void crate_at_a_wall(rig *r) {
    const double wall = 4;
    add_block(r, V(wall + 0.025, 1.5, 0), V(0.05, 3, 6));
    const uint32_t crate = walk_into_crate(r, 20);
    /* An engine first sees the crate a whole step into the wall, whoever pushed it there. */
    const double first_entry = r->variant.single_step ? WALK * r->dt : 0;
    DURING(r, 5) {
        const amble_body_motion now = motion_of(r, crate);
        const amble_vec3 x = rotation_apply(rotation_inverse(now.rotation), V(1, 0, 0));
        const double front = now.position.x + (fabs(x.x) + fabs(x.y) + fabs(x.z)) / 2;
        const bool settled = r->tick * r->dt > 3;
        EXPECT_AT_MOST(front - wall, settled ? 0.02 : fmax(0.02, first_entry + MILLIMETRE));
        EXPECT_AT_MOST(overlap_with(r, crate, CUBE), 0.01);
        if (settled) {
            EXPECT_AT_MOST(moved(r) / r->dt, 0.02);
            EXPECT_AT_MOST(vector_length(r->now.velocity), 0.05);
        }
    }
    EXPECT_NEAR(r->now.position.x, wall - 1 - RADIUS - SKIN, 0.02);
}

/* It is level with the hero's middle as it arrives, 0.1 s later. */
static uint32_t throw_at_hero(rig *r, double size, double mass) {
    add_floor(r);
    spawn(r, ZERO);
    scene_body *box = new_crate(r, V(-1 - RADIUS - size / 2, 0.85, 0), V(size, size, size), mass);
    box->start.linear_velocity = V(10, GRAVITY * 0.1, 0);
    return add_body(r, box);
}

/* Moving as one, they have 5 * 10 / 75 m/s. */
static void nudge(rig *r) {
    const uint32_t box = throw_at_hero(r, 0.4, 5);
    DURING(r, 1) {
        EXPECT_AT_MOST(vector_length(r->now.velocity), 0.7);
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_AT_MOST(overlap_with(r, box, V(0.4, 0.4, 0.4)), 0.01);
    }
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], 0);
    EXPECT_AT_LEAST(r->events[AMBLE_EVENT_CONTACT_BEGAN], 1);
    EXPECT_AT_MOST(motion_of(r, box).position.x, r->now.position.x);
}

/* With a restitution of 0.2 it leaves at 1.2 * 10 * 500 / 570 m/s. */
static void knock_back(rig *r) {
    const uint32_t box = throw_at_hero(r, 1, 500);
    while (!r->events[AMBLE_EVENT_KNOCKED_BACK] && step(r)) {
        EXPECT_AT_MOST(r->tick * r->dt, 0.2);
    }
    EXPECT_NEAR(r->now.velocity.x, 10.5, 0.5);
    EXPECT_NEAR(motion_of(r, box).linear_velocity.x, 10 - r->now.velocity.x * MASS / 500, 0.05);
    EXPECT_AT_MOST(r->now.control, 0.1);
    simulation_remove(&r->physics, box);
    amble_vec3 floor_before = r->frame_velocity;
    DURING(r, 1.2) {
        /* A drifting floor's own speed varies, as the engine rounds its place. */
        const double shake = vector_distance(r->frame_velocity, floor_before);
        floor_before = r->frame_velocity;
        EXPECT_BETWEEN(r->now.control - r->before.control, 0, 2 * r->dt);
        EXPECT_AT_MOST(level_speed(r->now.velocity),
                       level_speed(r->before.velocity) + shake + 1e-6);
    }
    EXPECT_EQUAL(r->now.control, 1);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], 1);
}

typedef struct totals {
    amble_vec3 momentum;
    double energy;
} totals;

/* As seen by someone who falls with them. */
static totals add_up(const rig *r, uint32_t cube, double mass, double size) {
    const amble_vec3 rise = {0, GRAVITY * r->tick * r->dt, 0};
    const amble_body_motion motion = motion_of(r, cube);
    const amble_vec3 theirs = vector_add(motion.linear_velocity, rise);
    const amble_vec3 ours = vector_add(r->now.velocity, rise);
    const amble_vec3 spin = motion.angular_velocity;
    return (totals){vector_add_scaled(vector_scale(theirs, mass), ours, MASS),
                    (mass * vector_dot(theirs, theirs) + MASS * vector_dot(ours, ours) +
                     mass * size * size / 6 * vector_dot(spin, spin)) /
                        2};
}

static void conservation(rig *r) {
    static const struct {
        double mass;
        amble_vec3 from, velocity, spin;
    } cases[] = {
        {5, {-2, 0.9, 0}, {10, 0, 0}, {0, 0, 0}},     {70, {-2, 0.9, 0.5}, {6, 0, 0}, {0, 0, 0}},
        {500, {-2, 1.9, 0.2}, {10, 0, 0}, {1, 2, 3}}, {20, {0.1, 3.5, 0}, {0, -8, 0}, {0, 0, 2}},
        {40, {0, -2, 0}, {0, 5, 0}, {0, 0, 0}},       {200, {-1, 0.9, 0}, {1, 0, 0}, {0, 0, 0}},
    };
    const double mass = cases[r->case_index].mass, size = 0.8;
    spawn(r, ZERO);
    scene_body *def = new_crate(r, cases[r->case_index].from, V(size, size, size), mass);
    def->start.linear_velocity = cases[r->case_index].velocity;
    def->start.angular_velocity = cases[r->case_index].spin;
    const uint32_t cube = add_body(r, def);
    const totals first = add_up(r, cube, mass, size);
    totals before = first;
    DURING(r, 0.8) {
        const totals now = add_up(r, cube, mass, size);
        EXPECT_AT_MOST(vector_distance(now.momentum, first.momentum),
                       0.02 * vector_length(first.momentum));
        EXPECT_AT_MOST(now.energy, before.energy + 1e-4 * first.energy); /* floats round */
        before = now;
    }
    EXPECT_AT_MOST(before.energy, 0.99 * first.energy); /* so they did meet */
}

/* The impulse and its point are worked out from how Amble's step changed the cube's velocities. */
static void weight(rig *r) {
    static const double masses[] = {1, 20, 300};
    const double mass = masses[r->case_index];
    add_floor(r);
    const uint32_t cube = add_body(r, new_crate(r, V(0, 0.5, 0), CUBE, mass));
    spawn(r, V(0.2, 1, -0.1));
    run_for(r, 1.5);
    for (int i = 0; i < 10; i++) {
        step_engine(r);
        const amble_body_motion before = motion_of(r, cube);
        step_amble(r);
        const amble_body_motion after = motion_of(r, cube);
        const amble_vec3 force = vector_scale(
            vector_subtract(after.linear_velocity, before.linear_velocity), mass / r->dt);
        const amble_vec3 torque = vector_scale(
            vector_subtract(after.angular_velocity, before.angular_velocity), mass / 6 / r->dt);
        EXPECT_AT_MOST(vector_distance(force, V(0, -MASS * GRAVITY, 0)), 0.01 * MASS * GRAVITY);
        EXPECT_NEAR(after.position.x + torque.z / force.y, r->now.position.x, 0.01);
        EXPECT_NEAR(after.position.z - torque.x / force.y, r->now.position.z, 0.01);
    }
}

/* The plank's +X end starts high. */
static void see_saw(rig *r) {
    const double half = 2.5, pivot = 0.5, lean = asin(pivot / half);
    add_floor(r);
    scene_body *fulcrum = new_block(r, ZERO, V(pivot * sqrt(2), pivot * sqrt(2), 2));
    fulcrum->start.rotation = rotation_about(V(0, 0, 1), 45);
    fulcrum->friction = 1;
    add_body(r, fulcrum);
    scene_body *def = new_crate(r, V(-0.05 * sin(lean), pivot + 0.05 * cos(lean), 0),
                                V(2 * half, 0.1, 1.2), r->case_index ? 60 : 15);
    def->start.rotation = rotation_about(V(0, 0, 1), lean / RADIANS_PER_DEGREE);
    def->friction = 1;
    const uint32_t plank = add_body(r, def);
    spawn(r, V(-2, pivot - 2 * tan(lean) + 0.11, 0));
    run_for(r, 0.5);
    walk(r, r->hero, V(1.5, 0, 0));
    while (r->now.position.x < 1.5 && step(r)) {
        const double rise = rotation_apply(motion_of(r, plank).rotation, V(1, 0, 0)).y;
        EXPECT_AT_MOST(r->tick * r->dt, 4);
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
        if (r->now.position.x < -0.3) {
            EXPECT_NEAR(rise, sin(lean), 0.01);
        }
    }
    walk(r, r->hero, ZERO);
    run_for(r, 1.5);
    const amble_body_motion end = motion_of(r, plank);
    EXPECT_NEAR(rotation_apply(end.rotation, V(1, 0, 0)).y, -sin(lean), 0.02);
    EXPECT_NEAR(end.position.x, 0, 0.2);
    EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], 0);
}

static void underfoot(rig *r) {
    const double mass = r->case_index % 2 ? 20 : 1, size = r->case_index / 2 ? 0.5 : 1;
    add_floor(r);
    const amble_vec3 center = {0, size / 2, 0};
    const uint32_t crate = add_body(r, new_crate(r, center, V(size, size, size), mass));
    spawn(r, V(-0.2 * size, size, 0.1 * size));
    run_for(r, 1);
    const amble_vec3 rest = r->now.position;
    DURING(r, 1) {
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_AT_MOST(vector_distance(r->now.position, rest), MILLIMETRE);
        EXPECT_AT_MOST(vector_length(shown_velocity_of(r, crate)), 0.05);
    }
    EXPECT_NEAR(rest.y, size + SKIN, 0.01);
    walk(r, r->hero, V(WALK, 0, 0));
    DURING(r, 1) {
        EXPECT_AT_MOST(vector_distance(motion_of(r, crate).position, center), 0.05);
        EXPECT_AT_MOST(level_speed(r->now.velocity), WALK + 0.3);
        EXPECT_AT_MOST(r->now.position.y, rest.y + 0.01);
    }
    EXPECT_AT_MOST(r->now.position.y, 2 * SKIN);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], 0);
}

/* Things that are low enough to be stepped on, and too light to throw anyone. */
static void debris(rig *r) {
    static const struct {
        scene_shape_kind kind;
        double size, mass, speed;
    } cases[] = {
        {SCENE_BOX, 0.25, 1, WALK},      {SCENE_BOX, 0.2, 0.1, 1},  {SCENE_BOX, 0.3, 1, 0.5},
        {SCENE_SPHERE, 0.22, 0.4, WALK}, {SCENE_SPHERE, 0.3, 1, 1}, {SCENE_CYLINDER, 0.1, 0.05, 1},
    };
    const double size = cases[r->case_index].size, speed = cases[r->case_index].speed;
    add_floor(r);
    scene_body *def =
        new_crate(r, V(0.6, size / 2, 0.03), V(size, size, size), cases[r->case_index].mass);
    def->shape.kind = cases[r->case_index].kind;
    def->shape.radius = size / 2;
    def->shape.height = size;
    const uint32_t thing = add_body(r, def);
    walk(r, spawn(r, ZERO), V(speed, 0, 0));
    DURING(r, 2) {
        EXPECT_AT_MOST(level_speed(r->now.velocity), speed + 1.5);
        EXPECT_AT_MOST(r->now.position.y, 1.8 * size);
        EXPECT_AT_MOST(level_speed(shown_velocity_of(r, thing)), 2 * speed + 3);
    }
    EXPECT_EQUAL(r->events[AMBLE_EVENT_KNOCKED_BACK], 0);
    EXPECT_AT_LEAST(r->now.position.x, speed);
}

static void falling_crate(rig *r) {
    static const amble_vec3 starts[] = {{0, 4, 0}, {0.35, 4, 0.1}, {0.02, 12, 0}};
    const amble_vec3 size = {0.6, 0.6, 0.6};
    add_floor(r);
    spawn(r, ZERO);
    const uint32_t crate = add_body(r, new_crate(r, starts[r->case_index], size, 20));
    DURING(r, 3) {
        EXPECT_AT_MOST(overlap_with(r, crate, size), 0.01);
        EXPECT_AT_LEAST(r->now.position.y, 0);
        EXPECT_AT_LEAST(motion_of(r, crate).position.y, 0);
    }
    EXPECT_AT_LEAST(r->events[AMBLE_EVENT_CONTACT_BEGAN], 1);
    EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
}

const rig_test rigid_body_tests[] = {
    DRIFTING(push_light_crate, 2),
    DRIFTING(push_heavy_crate, 1),
    DRIFTING(crate_at_a_wall, 1),
    DRIFTING(nudge, 1),
    DRIFTING(knock_back, 1),
    DRIFTING(conservation, 6),
    DRIFTING(weight, 3),
    DRIFTING(see_saw, 2),
    DRIFTING(underfoot, 4),
    DRIFTING(falling_crate, 3),
    VARIED(debris, 6),
    {0},
};
