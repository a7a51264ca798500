/* Ladders, mantling and flight. */
#include "support/runner.h"

#define TOP 4.0

/* A deck, and a tower with a ladder on its face at x = 0. All turn about the origin as one. */
typedef struct tower {
    scene *scene;
    amble_body_id deck;
    actor *hero;
} tower;

static amble_body_id add_to_ship(scene *s, amble_body_def def) {
    if (s->case_index % 2 == 1) {
        def.kind = AMBLE_BODY_KINEMATIC;
        def.center_of_mass = times(def.position, -1);
        def.linear_velocity = vec(5, 0, 3);
        def.angular_velocity = vec(0, 0.4, 0);
    }
    return add_body(s, def);
}

static tower build_tower_with(scene *s, amble_vec3 start, double ladder_depth) {
    describe(s, s->case_index % 2 == 1 ? "on a turning ship" : "on land");
    tower t = {s, add_to_ship(s, block_def(s, vec(-20, -1, -20), vec(20, 0, 20))), NULL};
    add_to_ship(s, block_def(s, vec(0, 0, -3), vec(12, TOP, 3)));
    amble_body_def ladder = block_def(s, vec(-ladder_depth, 0, -0.5), vec(0, TOP, 0.5));
    ladder.volume = AMBLE_VOLUME_LADDER;
    add_to_ship(s, ladder);
    t.hero = spawn(s, start);
    return t;
}

static tower build_tower(scene *s, amble_vec3 start) {
    return build_tower_with(s, start, 0.2);
}

static amble_vec3 aboard(const tower *t) {
    return along(into_frame(body_pose(t->scene, t->deck), t->hero->now.position), AXIS_Y, -0.5);
}

static void go(const tower *t, double speed, double seconds) {
    for (int i = ticks_in(t->scene, seconds); i > 0; i--) {
        walk(t->hero, rotate(body_pose(t->scene, t->deck).rotation, vec(speed, 0, 0)));
        step(t->scene);
    }
}

static void climbs_to_the_top(scene *s) {
    double speed = s->case_index < 2 ? 2 : 6;
    tower t = build_tower(s, vec(-1, SKIN, 0));
    go(&t, speed, 2 / speed);
    double from = aboard(&t).y;
    go(&t, speed, 0.2);
    EXPECT_NEAR(aboard(&t).y - from, 0.2 * speed, 0.005);
    go(&t, speed, 4 / speed);
    EXPECT_EQUAL(t.hero->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_NEAR(aboard(&t).y, TOP + SKIN, MILLIMETRE);
    EXPECT_AT_MOST(t.hero->highest, TOP + 0.1);
    EXPECT_EQUAL(t.hero->events[AMBLE_EVENT_MODE_CHANGED], 2);
}

static void hangs_still_and_lets_go(scene *s) {
    tower t = build_tower(s, vec(-1, SKIN, 0));
    go(&t, 2, 1.4);
    go(&t, 0, 0.1);
    amble_vec3 place = aboard(&t);
    go(&t, 0, 2);
    EXPECT_EQUAL(t.hero->now.mode, AMBLE_MODE_CLIMB);
    EXPECT_VECTOR(aboard(&t), place, MILLIMETRE);
    jump(t.hero);
    go(&t, 0, 1.5);
    EXPECT_EQUAL(t.hero->events[AMBLE_EVENT_JUMPED], 1);
    EXPECT_EQUAL(t.hero->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_AT_MOST(aboard(&t).x, -1);
}

static void climbs_down_from_the_top(scene *s) {
    double speed = s->case_index < 2 ? 2 : 6;
    tower t = build_tower(s, vec(1, TOP + SKIN, 0));
    go(&t, -speed, 3.6 / speed);
    EXPECT_EQUAL(t.hero->now.mode, AMBLE_MODE_CLIMB);
    /* The ship turns on while a box is in the air between the top and the ladder. */
    amble_vec3 outward = rotate(body_pose(s, t.deck).rotation, AXIS_X);
    s->def.facing = t.hero->now.facing;
    EXPECT_NEAR(aboard(&t).x, -extent_along(s, outward) - SKIN, 0.005);
    EXPECT_NEAR(t.hero->now.velocity.y, -speed, 0.01);
    go(&t, -speed, 4 / speed);
    EXPECT_EQUAL(t.hero->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_AT_MOST(aboard(&t).x, -1);
    EXPECT_EQUAL(t.hero->events[AMBLE_EVENT_MODE_CHANGED], 2);
}

/* The starts spread over one tick's run at 30 Hz, which is longer than the ladder is deep. */
static void runs_off_the_top_onto_a_thin_ladder(scene *s) {
    tower t = build_tower_with(s, vec(1.5 + 0.025 * s->case_index, TOP + SKIN, 0), 0.03);
    while (aboard(&t).y > TOP / 2 && s->time < 2) {
        go(&t, -6, s->dt);
    }
    EXPECT_AT_MOST(aboard(&t).y, TOP / 2);
    EXPECT_EQUAL(t.hero->now.mode, AMBLE_MODE_CLIMB);
    EXPECT_EQUAL(t.hero->events[AMBLE_EVENT_MODE_CHANGED], 1);
}

static void box_turns_round_on_its_way_down(scene *s) {
    set_outline(s, CUBOID);
    s->def.facing = vec(-1, 0, 0);
    tower t = build_tower(s, vec(1 + 0.013 * s->case_index, TOP + SKIN, 0));
    while (aboard(&t).y > 0.1 && s->time < 4) {
        go(&t, -2, s->dt);
        EXPECT_AT_LEAST(t.hero->now.velocity.y, -2.1);
    }
    EXPECT_AT_MOST(aboard(&t).y, 0.1);
}

static void passes_a_ladder_by(scene *s) {
    tower t = build_tower(s, vec(-REACH, SKIN, -2));
    walk(t.hero, vec(1, 0, WALK));
    run_for(s, 1);
    EXPECT_EQUAL(t.hero->events[AMBLE_EVENT_MODE_CHANGED], 0);
}

static const struct {
    double height, roof, lift;
    bool climbs;
} ledges[] = {{2, 0, 0, true},    {2.5, 0, 0, false},  {2, 1.7, 0, false},
              {2, 1.85, 0, true}, {1.7, 0, 0.3, true}, {2.3, 0, -1, true}};

static void mantles(scene *s) {
    double height = ledges[s->case_index].height;
    double roof = ledges[s->case_index].roof;
    double lift = ledges[s->case_index].lift;
    describe(s, "%g m, under a roof of %g, rising at %g m/s", height, roof, lift);
    add_floor(s);
    add_kinematic(s, block_def(s, vec(0, -9, -3), vec(12, height, 3)), vec(0, lift, 0));
    if (roof > 0) {
        add_block(s, vec(0, height + roof + height_of_spawn(s) - HEIGHT, -3), vec(12, 6, 3));
    }
    s->def.mantle_height = 1;
    actor *hero = spawn_at(s, -0.6, 0);
    command(hero, (amble_command){.move = {2, 0, 0}, .jump = true});
    run_for(s, 1.6);
    bool climbs = ledges[s->case_index].climbs;
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_NEAR(hero->now.position.y, SKIN + (climbs ? height + lift * s->time : 0), MILLIMETRE);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_MODE_CHANGED], climbs ? 2 : 0);
}

static void finds_a_ledge(scene *s) {
    add_floor(s);
    amble_body_id wall = add_block(s, vec(1, 0, -3), vec(s->case_index == 0 ? 5 : 1.1, 1.5, 3));
    actor *hero = spawn_at(s, 0, 0);
    amble_ledge ledge;
    amble_bool found = false;
    const struct { double x, reach, height; } misses[] = {{1, 0.6, 2}, {1, 1, 1.4}, {-1, 1, 2}};
    for (int i = 0; i < COUNT(misses); i++) {
        EXPECT_OK(amble_character_find_ledge(s->world, hero->id,
                                             world_vector(s, vec(misses[i].x, 0, 0)),
                                             misses[i].reach, misses[i].height, NULL, 0, &found));
        EXPECT(!found);
    }
    EXPECT_OK(amble_character_find_ledge(s->world, hero->id, world_vector(s, AXIS_X), 1, 2, &ledge,
                                         sizeof ledge, &found));
    EXPECT(found && AMBLE_SAME(ledge.body, wall));
    EXPECT_NEAR(ledge.height, 1.5 - SKIN, MILLIMETRE);
    EXPECT_VECTOR(scene_vector(s, ledge.wall_normal), vec(-1, 0, 0), 1e-3);
    teleport(hero, scene_point(s, ledge.position));
    run_for(s, 0.2);
    EXPECT_NEAR(hero->now.position.y, 1.5 + SKIN, MILLIMETRE);
}

static void flies_and_glides_along_the_world(scene *s) {
    add_floor(s);
    add_block(s, vec(3, 0, -30), vec(4, 30, 30));
    actor *hero = spawn_at(s, 0, 0);
    set_mode(hero, AMBLE_MODE_FLY);
    walk(hero, vec(0, 2, 0));
    run_for(s, 1);
    walk(hero, ZERO);
    run_for(s, 2);
    EXPECT_VECTOR(hero->now.position, vec(0, 2 + SKIN, 0), MILLIMETRE);
    walk(hero, vec(WALK, -3, 1));
    run_for(s, 2);
    EXPECT_VECTOR(times(hero->moved, 1 / s->dt), vec(0, 0, 1), 0.01);
    EXPECT_NEAR(hero->now.position.x, 3 - REACH, MILLIMETRE);
    EXPECT_NEAR(hero->now.position.y, SKIN, MILLIMETRE);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], 0);
    walk(hero, vec(0, 0, 0));
    add_kinematic(s, block_def(s, vec(-9, 0.1, 4), vec(2.9, 9, 5)), vec(0, 0, -10));
    run_for(s, 1);
    EXPECT_AT_MOST(hero->now.position.z, -6 - RADIUS);
}

SUITE(climbing, TEST(climbs_to_the_top, 4, EVERY_VARIANT),
      TEST(hangs_still_and_lets_go, 2, EVERY_VARIANT),
      TEST(climbs_down_from_the_top, 4, EVERY_VARIANT), TEST(passes_a_ladder_by, 1, EVERY_VARIANT),
      TEST(runs_off_the_top_onto_a_thin_ladder, 8, EVERY_VARIANT),
      TEST(box_turns_round_on_its_way_down, 8, FEW_VARIANTS),
      TEST(mantles, COUNT(ledges), EVERY_VARIANT), TEST(finds_a_ledge, 2, EVERY_VARIANT),
      TEST(flies_and_glides_along_the_world, 1, EVERY_VARIANT));
