/* Platforms that block only from above. */
#include "support/runner.h"

static amble_body_id add_platform(scene *s, double top, double speed) {
    amble_body_def def = block_def(s, vec(-2, top - 0.2, -2), vec(2, top, 2));
    def.one_way = true;
    return speed == 0 ? add_body(s, def) : add_kinematic(s, def, vec(0, speed, 0));
}

static void jumps_up_stands_and_drops(scene *s) {
    double x = s->case_index == 0 ? 0 : 2.1;
    describe(s, "%g m past the edge", x - 2);
    add_floor(s);
    amble_body_id platform = add_platform(s, 1, 0);
    actor *hero = spawn_at(s, x, 0);
    jump(hero);
    run_for(s, 2);
    EXPECT_NEAR(hero->highest, SKIN + JUMP_HEIGHT, 0.01);
    EXPECT(AMBLE_SAME(ground_of(hero).body, platform));
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], 1);
    EXPECT_OK(amble_character_drop_through(s->world, hero->id));
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(x, SKIN, 0), 0.01);
}

static void is_no_wall_and_no_ceiling(scene *s) {
    make_instant(s);
    add_floor(s);
    add_platform(s, 1.5, 0);
    actor *hero = spawn_at(s, -4, 0);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 1);
    jump(hero);
    run_for(s, 1.5);
    EXPECT_VECTOR(hero->now.position, vec(6, SKIN, 0), 0.01);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_CONTACT_BEGAN], 0);
}

static void catches_a_fast_fall(scene *s) {
    double speed = 8.0 * (s->case_index - 1);
    describe(s, "rising at %g m/s", speed);
    add_platform(s, 0, speed);
    actor *hero = spawn(s, vec(0, 7, 0));
    step(s);
    set_velocity(hero, vec(0, -100, 0));
    run_for(s, 1);
    EXPECT_NEAR(hero->now.position.y, speed * s->time + SKIN, MILLIMETRE);
}

static void picks_up_from_a_floor(scene *s) {
    add_floor(s);
    add_platform(s, -0.5, 2);
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 1);
    EXPECT_NEAR(hero->now.position.y, 1.5 + SKIN, MILLIMETRE);
}

static void drops_one_storey_at_a_time(scene *s) {
    for (int i = 0; i < 3; i++) {
        add_platform(s, -i, 0);
    }
    actor *hero = spawn_at(s, 0, 0);
    EXPECT_OK(amble_character_drop_through(s->world, hero->id));
    run_for(s, 1);
    EXPECT_NEAR(hero->now.position.y, SKIN - 1, MILLIMETRE);
}

SUITE(one_way, TEST(jumps_up_stands_and_drops, 2, EVERY_VARIANT),
      TEST(is_no_wall_and_no_ceiling, 1, EVERY_VARIANT),
      TEST(catches_a_fast_fall, 3, EVERY_VARIANT), TEST(picks_up_from_a_floor, 1, EVERY_VARIANT),
      TEST(drops_one_storey_at_a_time, 1, EVERY_VARIANT));
