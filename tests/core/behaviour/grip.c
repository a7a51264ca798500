/* Being thrown, slipping, pushing back, kicking and standing firm. */
#include "support/runner.h"

static amble_body_id add_deck(scene *s, amble_vec3 velocity) {
    return add_kinematic(s, face_def(s, ZERO, AXIS_Y, 100), velocity);
}

static void lift_that_reverses_throws_it(scene *s) {
    s->def.ground_hold = 2;
    amble_body_id lift = add_deck(s, vec(0, 8, 0));
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.5);
    double from = hero->now.position.y;
    set_body_velocity(s, lift, vec(0, -8, 0), ZERO);
    run_for(s, 1);
    EXPECT_NEAR(hero->highest - from, 8 * 8 / (2 * GRAVITY), 0.01);
    EXPECT_EQUAL(hero->now.control, 1);
}

static void truck_that_stops_throws_it(scene *s) {
    s->def.ground_hold = 2;
    amble_body_id truck = add_deck(s, vec(20, 0, 0));
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.5);
    set_body_velocity(s, truck, ZERO, ZERO);
    DURING(s, 0.3) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
        EXPECT_NEAR(hero->moved.x / s->dt, 20, 0.01);
    }
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_KNOCKED_BACK], 1);
}

static void limit_means_the_same_at_any_rate(scene *s) {
    static const amble_vec3 accelerations[] = {{0, -3, 0}, {8, 0, 0}, {0, -GRAVITY - 10, 0}};
    s->def.ground_hold = 2;
    amble_body_id deck = add_deck(s, ZERO);
    actor *hero = spawn_at(s, 0, 0);
    DURING(s, 1) {
        set_body_velocity(s, deck, times(accelerations[s->case_index], s->time), ZERO);
        /* The last one outruns a fall by 2 m/s after 0.2 s. */
        bool thrown = s->case_index == 2 && s->time > 0.2 + 2.5 * s->dt;
        if (thrown || s->case_index < 2 || s->time < 0.2) {
            EXPECT_EQUAL(hero->now.ground, thrown ? AMBLE_GROUND_AIR : AMBLE_GROUND_STABLE);
        }
    }
}

static void slips_on_a_deck_without_grip(scene *s) {
    amble_body_id deck = add_deck(s, vec(20, 0, 0));
    actor *hero = spawn_at(s, 0, 0);
    EXPECT_OK(amble_world_set_material_grip(s->world, 0, 0));
    run_for(s, 0.5);
    set_body_velocity(s, deck, vec(-20, 0, 0), ZERO);
    DURING(s, 0.5) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_NEAR(hero->moved.x / s->dt, 20, 0.01);
    }
}

/* It moves level and does not turn. Friction slows it relative to the scene. World axes. */
typedef struct slider {
    const scene *scene;
    double mass, friction;
    amble_vec3 position, velocity;
} slider;

static void read_slider(void *context, amble_body_id body, amble_body_motion *motion) {
    slider *it = context;
    (void)body;
    amble_vec3 own = horizontal(scene_velocity(it->scene, it->velocity));
    own = times(own, fmax(1 - it->friction * GRAVITY * it->scene->dt / fmax(length(own), 1e-9), 0));
    it->velocity = world_velocity(it->scene, own);
    it->position = along(it->position, it->velocity, it->scene->dt);
    motion->position = it->position;
    motion->linear_velocity = it->velocity;
}

static void push_slider(void *context, const amble_impulse *impulse) {
    slider *it = context;
    it->velocity = along(it->velocity, impulse->impulse, 1 / it->mass);
}

static slider *add_slider(scene *s, amble_body_def def, double mass, double friction) {
    slider *it = scene_allocate(s, sizeof *it);
    *it = (slider){s, mass, friction, world_point(s, def.position), s->drift};
    def.kind = AMBLE_BODY_DYNAMIC;
    def.mass = mass;
    def.context = it;
    def.read_motion = read_slider;
    def.take_impulse = push_slider;
    add_body(s, def);
    s->squeezes = true;
    return it;
}

static double speed_of(const slider *it) {
    return scene_velocity(it->scene, it->velocity).x;
}

static void raft_takes_the_opposite_momentum(scene *s) {
    static const double masses[] = {10, 70, 300};
    double mass = masses[s->case_index % 3];
    bool lands = s->case_index >= 3;
    describe(s, "%g kg%s", mass, lands ? ", landed on" : "");
    slider *raft = add_slider(s, face_def(s, ZERO, AXIS_Y, 40), mass, 0);
    actor *hero = spawn(s, vec(0, lands ? 0.2 : SKIN, 0));
    add_force(hero, vec(lands ? 2 : 0, 0, 0), AMBLE_VELOCITY_CHANGE);
    for (int i = 0; i < 2; i++) {
        walk(hero, vec(lands || i == 1 ? 0 : WALK, 0, 0));
        run_for(s, 1.5);
        EXPECT_NEAR(MASS * hero->now.velocity.x + mass * speed_of(raft), lands ? 2 * MASS : 0,
                    0.02 * 2 * MASS);
        EXPECT_NEAR(hero->now.velocity.x - speed_of(raft), lands || i == 1 ? 0 : WALK, 0.04);
    }
}

static void crate_on_a_floor_is_not_flung(scene *s) {
    slider *crate = add_slider(s, face_def(s, ZERO, AXIS_Y, 2), s->case_index == 0 ? 1 : 60, 0.3);
    amble_vec3 start = scene_point(s, crate->position);
    walk(spawn_at(s, -0.8, 0), vec(WALK, 0, 0));
    run_for(s, 1);
    EXPECT_VECTOR(scene_point(s, crate->position), start, MILLIMETRE);
}

static void kicks_a_ball_and_steps_on_a_slab(scene *s) {
    s->def.min_step_mass = 5;
    add_floor(s);
    slider *ball = add_slider(s, shape_def(sphere_shape(s, 0.11), vec(3, 0.11, 0)), 0.4, 0);
    add_slider(s, block_def(s, vec(4.5, 0, 1), vec(9, 0.2, 9)), 20, 1);
    actor *hero = spawn_at(s, 0, 0);
    actor *other = spawn_at(s, 0, 3);
    walk(hero, vec(5, 0, 0));
    walk(other, vec(5, 0, 0));
    run_for(s, 0.8);
    EXPECT_BETWEEN(speed_of(ball), 5, 10);
    EXPECT_AT_MOST(hero->highest, SKIN + MILLIMETRE);
    run_for(s, 0.4);
    EXPECT_NEAR(other->now.position.y, 0.2 + SKIN, MILLIMETRE);
}

static void ten_times_as_heavy_stays_put(scene *s) {
    add_floor(s);
    s->ticks_manual = s->case_index == 1;
    s->def.manual = s->ticks_manual;
    actor *hero = spawn_at(s, 0, 0);
    s->def.mass = 10 * MASS;
    actor *guard = spawn_at(s, 1, 0);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 2);
    EXPECT_VECTOR(guard->now.position, vec(1, SKIN, 0), MILLIMETRE);
    walk(hero, ZERO);
    walk(guard, vec(-1, 0, 0));
    run_for(s, 1);
    EXPECT_AT_MOST(guard->now.position.x, s->case_index == 1 ? 1 : 0.2);
}

SUITE(grip, TEST(lift_that_reverses_throws_it, 1, EVERY_VARIANT),
      TEST(truck_that_stops_throws_it, 1, EVERY_VARIANT),
      TEST(limit_means_the_same_at_any_rate, 3, EVERY_VARIANT),
      TEST(slips_on_a_deck_without_grip, 1, EVERY_VARIANT),
      TEST(raft_takes_the_opposite_momentum, 6, EVERY_VARIANT),
      TEST(crate_on_a_floor_is_not_flung, 2, EVERY_VARIANT),
      TEST(kicks_a_ball_and_steps_on_a_slab, 1, EVERY_VARIANT),
      TEST(ten_times_as_heavy_stays_put, 2, EVERY_VARIANT));
