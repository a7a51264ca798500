/* Knock-backs, and what a character exchanges with the game's own moving objects. */
#include "support/runner.h"

/* A cube that the test simulates: it coasts, and takes impulses without turning. World axes. */
typedef struct crate {
    const scene *scene;
    double mass;
    amble_vec3 position, velocity;
    amble_vec3 taken; /* N s so far */
    amble_impulse latest;
} crate;

static void read_motion(void *context, amble_body_id body, amble_body_motion *motion) {
    crate *box = context;
    (void)body;
    box->position = along(box->position, box->velocity, box->scene->dt);
    motion->position = box->position;
    motion->linear_velocity = box->velocity;
}

static void take_impulse(void *context, const amble_impulse *impulse) {
    crate *box = context;
    box->latest = *impulse;
    box->taken = plus(box->taken, impulse->impulse);
    box->position = plus(box->position, impulse->shift);
    if (box->mass > 0) {
        box->velocity = along(box->velocity, impulse->impulse, 1 / box->mass);
    }
}

static crate *add_crate(scene *s, amble_vec3 center, double mass, amble_vec3 velocity) {
    crate *box = scene_allocate(s, sizeof *box);
    *box = (crate){.scene = s,
                   .mass = mass,
                   .position = world_point(s, center),
                   .velocity = world_vector(s, velocity)};
    amble_body_def def = shape_def(box_shape(s, vec(2, 2, 2)), center);
    def.kind = AMBLE_BODY_DYNAMIC;
    def.mass = mass;
    def.linear_velocity = velocity;
    def.user_data = 77;
    def.context = box;
    def.read_motion = read_motion;
    def.take_impulse = take_impulse;
    add_body(s, def);
    s->squeezes = true; /* a crate's shift reaches the world only in the next step */
    return box;
}

/* Keeps a crate where it is, as friction or a wall would, while it still counts what it takes. */
static crate *held(crate *box) {
    box->mass = 0;
    return box;
}

static const struct {
    double mass, speed;
} throws[] = {{5, 10}, {70, 2}, {70, 12}, {500, 2}, {500, 10}, {5000, 40}};

static void impact_keeps_momentum(scene *s) {
    double mass = throws[s->case_index].mass;
    double speed = throws[s->case_index].speed;
    describe(s, "%g kg at %g m/s", mass, speed);
    make_weightless(s);
    actor *hero = spawn(s, ZERO);
    crate *box = add_crate(s, vec(-2, HEIGHT / 2, 0), mass, vec(speed, 0, 0));
    run_for(s, 1);

    double shove = speed * mass / (mass + MASS);
    bool bounces = shove > s->def.knockback_speed;
    double change = shove * (bounces ? 1 + s->def.restitution : 1);
    EXPECT_VECTOR(hero->now.velocity, vec(change, 0, 0), 0.01 * change);
    EXPECT_VECTOR(scene_vector(s, box->taken), vec(-MASS * change, 0, 0), 0.01 * MASS * change);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_KNOCKED_BACK], bounces);
    amble_event met = hero->latest[AMBLE_EVENT_CONTACT_BEGAN];
    EXPECT_NEAR(met.closing_speed, speed, 0.01 * speed);
    EXPECT_VECTOR(met.normal, AXIS_X, 0.001);
    EXPECT(AMBLE_SAME(box->latest.character, hero->id) && box->latest.body_user_data == 77);
}

static void characters_collide_by_mass(scene *s) {
    make_weightless(s);
    actor *thrown = spawn(s, vec(-2, 0, 0));
    s->def.mass = 2 * MASS;
    actor *struck = spawn(s, ZERO);
    double speed = s->case_index == 0 ? 3 : 60;
    set_velocity(thrown, vec(speed, 0, 0));
    run_for(s, 1);
    amble_vec3 momentum = along(thrown->now.velocity, struck->now.velocity, 2);
    EXPECT_VECTOR(momentum, vec(speed, 0, 0), 0.02 * speed);
    double parting = struck->now.velocity.x - thrown->now.velocity.x;
    EXPECT_NEAR(parting, s->case_index == 0 ? 0 : s->def.restitution * speed, 0.02 * speed);
}

static void weight_presses_at_the_foot(scene *s) {
    crate *box = held(add_crate(s, vec(0, -1, 0), 100, ZERO));
    actor *hero = spawn_at(s, 0.5, 0.25);
    run_for(s, 0.5);
    box->taken = ZERO;
    run_for(s, 1);
    EXPECT_VECTOR(scene_vector(s, box->taken), vec(0, -MASS * GRAVITY, 0), 0.01 * MASS * GRAVITY);
    EXPECT_VECTOR(scene_point(s, box->latest.point), vec(0.5, 0, 0.25), 2 * SKIN);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
}

static void legs_push_with_a_limited_force(scene *s) {
    s->def.push_force = 300;
    s->def.fixed_push_force = s->case_index == 1;
    add_floor(s);
    crate *box = held(add_crate(s, vec(1.5, 1, 0), 200, ZERO));
    actor *hero = spawn_at(s, 0, 0);
    /* So slow a walk needs little force, unless the push is fixed. */
    walk(hero, vec(s->def.fixed_push_force ? 0.5 : WALK, 0, 0));
    run_for(s, 1);
    box->taken = ZERO;
    run_for(s, 1);
    EXPECT_VECTOR(scene_vector(s, box->taken), vec(300, 0, 0), 3);
    EXPECT_NEAR(hero->now.position.x, 0.5 - REACH, SKIN);
}

static void knockback_lifts_and_control_returns(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    add_force(hero, vec(2.9, 0, 0), AMBLE_VELOCITY_CHANGE);
    step(s);
    EXPECT(hero->now.ground == AMBLE_GROUND_STABLE && hero->now.control == 1);
    run_for(s, 0.5);

    add_force(hero, vec(4, 0, 0), AMBLE_VELOCITY_CHANGE);
    add_force(hero, vec(4 * MASS, 0, 0), AMBLE_IMPULSE);
    step(s);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_KNOCKED_BACK], 1);
    EXPECT_NEAR(hero->latest[AMBLE_EVENT_KNOCKED_BACK].closing_speed, 8, 0.01);
    EXPECT(hero->now.ground == AMBLE_GROUND_AIR && hero->now.control < 0.1);
    DURING(s, s->def.knockback_recovery + 0.1) {
        EXPECT_BETWEEN(hero->now.control - hero->before.control, 0, 2 * s->dt);
    }
    EXPECT_EQUAL(hero->now.control, 1);
    EXPECT_NEAR(hero->highest - SKIN, pow(s->def.knockback_lift, 2) / (2 * GRAVITY), 0.01);
    run_for(s, 0.2);
    EXPECT_VECTOR(hero->now.velocity, ZERO, 0.01);
}

static void setting_velocity_is_no_knockback(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    set_velocity(hero, vec(0, 9, 0));
    step(s);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    set_velocity(hero, vec(0, 9, 0));
    EXPECT_OK(amble_character_leave_ground(s->world, hero->id));
    run_for(s, 1);
    EXPECT_NEAR(hero->highest - SKIN, 9 * 9 / (2 * GRAVITY), 0.01);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_KNOCKED_BACK], 0);
}

static void replayed_tick_has_no_outputs(scene *s) {
    crate *box = held(add_crate(s, vec(0, -1, 0), 100, ZERO));
    s->def.manual = true;
    actor *hero = spawn(s, vec(0, 0.5, 0));
    for (int i = 0; i < ticks_in(s, 1); i++) {
        EXPECT_OK(amble_character_tick(s->world, hero->id, s->dt, AMBLE_TICK_REPLAY));
    }
    observe(s);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], 0);
    EXPECT_VECTOR(box->taken, ZERO, 0);
    EXPECT_OK(amble_character_tick(s->world, hero->id, s->dt, 0));
    EXPECT_NEAR(length(box->taken) / s->dt, MASS * GRAVITY, 0.01 * MASS * GRAVITY);
}

SUITE(impacts, TEST(impact_keeps_momentum, COUNT(throws), FEW_VARIANTS),
      TEST(characters_collide_by_mass, 2, FEW_VARIANTS),
      TEST(weight_presses_at_the_foot, 1, FEW_VARIANTS),
      TEST(legs_push_with_a_limited_force, 2, FEW_VARIANTS),
      TEST(knockback_lifts_and_control_returns, 1, FEW_VARIANTS),
      TEST(setting_velocity_is_no_knockback, 1, FEW_VARIANTS),
      TEST(replayed_tick_has_no_outputs, 1, FEW_VARIANTS));
