/* What is particular to cylinders, boxes and lying capsules. */
#include "support/runner.h"

static void make_dog(scene *s) {
    s->def.radius = 0.25;
    s->def.length = 1.6;
    s->def.facing = AXIS_X;
}

static void flat_base_stays_level_at_an_edge(scene *s) {
    set_outline(s, s->case_index == 0 ? CYLINDER : CUBOID);
    add_block(s, vec(-4, -5, -4), vec(0, 0, 4));
    actor *hero = spawn_at(s, -0.5, 0);
    start_move(hero, (amble_timed_move_def){.vector = {0.75, 0, 0}, .duration = 0.5});
    DURING(s, 1.5) {
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_NEAR(hero->now.position.y, SKIN, MILLIMETRE);
    }
    EXPECT_NEAR(hero->now.position.x, 0.25, MILLIMETRE);
    EXPECT(ground_of(hero).on_ledge);
}

static void flat_base_gets_no_boost_from_a_ledge(scene *s) {
    set_outline(s, s->case_index % 2 == 0 ? CYLINDER : CUBOID);
    bool reaches = s->case_index >= 2;
    double top = JUMP_HEIGHT + (reaches ? -0.05 : 0.05);
    add_floor(s);
    add_block(s, vec(0.6, 0, -9), vec(20, top, 9));
    actor *hero = spawn_at(s, 0, 0);
    command(hero, (amble_command){.move = {WALK, 0, 0}, .jump = true});
    run_for(s, 1.5);
    EXPECT_NEAR(hero->now.position.y, SKIN + (reaches ? top : 0), MILLIMETRE);
}

static actor *spawn_turner(scene *s, double x) {
    set_outline(s, s->case_index == 0 ? CUBOID : LYING);
    s->def.face_mode = AMBLE_FACE_LOOK;
    add_floor(s);
    actor *hero = spawn_at(s, x, 0);
    command(hero, (amble_command){.look = AXIS_X});
    return hero;
}

static void gives_way_as_it_turns_beside_a_wall(scene *s) {
    add_block(s, vec(0, 0, -9), vec(1, 3, 9));
    actor *hero = spawn_turner(s, -REACH);
    run_for(s, 0.5);
    EXPECT_VECTOR(hero->now.facing, AXIS_X, 1e-6);
    double widest = s->case_index == 0 ? sqrt(2) * RADIUS : LYING_LENGTH / 2;
    EXPECT_BETWEEN(hero->now.position.x, -widest - SKIN - MILLIMETRE, -0.97 * widest);
}

static void stops_turning_in_a_corridor(scene *s) {
    add_block(s, vec(0.38, 0, -9), vec(1, 3, 9));
    add_block(s, vec(-1, 0, -9), vec(-0.38, 3, 9));
    actor *hero = spawn_turner(s, 0.05);
    run_for(s, 0.5);
    amble_character_state stuck = hero->now;
    EXPECT_AT_MOST(degrees_between(stuck.facing, AXIS_Z), 24);
    EXPECT_OK(amble_character_set_facing(s->world, hero->id, world_vector(s, AXIS_X)));
    DURING(s, 0.5) {
        EXPECT_AT_MOST(degrees_between(hero->now.facing, AXIS_Z), 24);
        EXPECT_VECTOR(hero->now.position, stuck.position, 0.08);
        EXPECT(!hero->now.crushed);
    }
}

static void dog_passes_a_gap_and_stops_at_a_wall(scene *s) {
    make_dog(s);
    add_floor(s);
    add_block(s, vec(1, 0.55, -9), vec(2, 3, 9));
    add_block(s, vec(5, 0, -9), vec(6, 3, 9));
    actor *dog = spawn_at(s, 0, 0);
    walk(dog, vec(WALK, 0, 0));
    run_for(s, 1.5);
    EXPECT_VECTOR(dog->now.position, vec(5 - 0.8 - SKIN, SKIN, 0), MILLIMETRE);
    EXPECT(dog->now.height == 0.5 && dog->now.length == 1.6);
}

static void dog_takes_stairs_and_slopes_both_ways(scene *s) {
    make_dog(s);
    add_floor(s);
    for (int i = 0; i < 10 && s->case_index == 0; i++) {
        add_block(s, vec(0.28 * i, 0, -9), vec(20, 0.18 * (i + 1), 9));
    }
    if (s->case_index == 1) {
        add_slope(s, 30);
    }
    actor *dog = spawn_at(s, -2, 0);
    for (int way = 1; way >= -1; way -= 2) {
        walk(dog, vec(way * WALK, 0, 0));
        DURING(s, 2) {
            EXPECT_EQUAL(dog->now.ground, AMBLE_GROUND_STABLE);
        }
        EXPECT(way > 0 ? dog->now.position.x > 4.5 && dog->now.position.y > 1.8
                       : dog->now.position.x < -1);
    }
}

static void mixed_shapes_stop_a_skin_apart(scene *s) {
    add_floor(s);
    actor *pair[2];
    double reach = SKIN;
    for (int i = 0; i < 2; i++) {
        set_outline(s, (outline)(i == 0 ? s->case_index % 4 : s->case_index / 4));
        s->def.facing = vec(1 - 2 * i, 0, 0);
        reach += extent_along(s, AXIS_X);
        pair[i] = spawn_at(s, 4 * i - 2, 0);
        walk(pair[i], times(s->def.facing, WALK));
    }
    run_for(s, 1);
    EXPECT_NEAR(pair[1]->now.position.x - pair[0]->now.position.x, reach, 0.02);
    EXPECT_NEAR(pair[1]->now.position.x + pair[0]->now.position.x, 0, 0.02);
}

static void shape_changes_where_there_is_room(scene *s) {
    add_floor(s);
    add_block(s, vec(-9, 0, 0.4), vec(0, 3, 9));
    add_block(s, vec(-9, 0, -9), vec(0, 3, -0.4));
    actor *hero = spawn_at(s, -3, 0);
    amble_character_def def = def_of(hero);
    def.length = 1.6;
    uint64_t hash = world_hash(s);
    EXPECT_RESULT(amble_character_set_def(s->world, hero->id, &def), AMBLE_ERROR_NO_ROOM);
    EXPECT(world_hash(s) == hash);
    EXPECT_OK(amble_character_set_facing(s->world, hero->id, world_vector(s, AXIS_X)));
    EXPECT_OK(amble_character_set_def(s->world, hero->id, &def));
    step(s);
    EXPECT_NEAR(hero->now.height, 2 * RADIUS, 1e-9);
    def.shape = AMBLE_CHARACTER_BOX;
    EXPECT_RESULT(amble_character_set_def(s->world, hero->id, &def), AMBLE_ERROR_UNSUPPORTED);
    def.length = 0;
    EXPECT_OK(amble_character_set_def(s->world, hero->id, &def));
    step(s);
    EXPECT(hero->now.shape == AMBLE_CHARACTER_BOX && hero->now.height == HEIGHT);
    EXPECT_VECTOR(hero->now.position, vec(-3, SKIN, 0), MILLIMETRE);
}

static void crouch_jump_gains_once(scene *s) {
    s->def.resize_anchor = s->case_index == 0 ? AMBLE_ANCHOR_HEAD : AMBLE_ANCHOR_CENTER;
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    jump(hero);
    run_for(s, 0.3);
    DURING(s, 0.4) {
        command(hero, (amble_command){.height = s->tick % 2 == 0 ? 1.2 : 0});
    }
    run_for(s, 1);
    EXPECT_NEAR(hero->highest - SKIN, JUMP_HEIGHT + (s->case_index == 0 ? 0.6 : 0.3), 0.01);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_TELEPORTED], 0);
}

static void queries_meet_each_shape(scene *s) {
    set_outline(s, (outline)s->case_index);
    make_weightless(s);
    spawn(s, ZERO);
    amble_query_def def;
    amble_query_def_init(&def, sizeof def);
    def.include_characters = true;
    amble_vec3 center = vec(0, height_of_spawn(s) / 2, 0);
    for (int i = 0; i < 20; i++) {
        /* A wide plate stops where the shape reaches furthest. */
        amble_vec3 way = random_direction(&s->dice);
        amble_quat towards = turn(cross(AXIS_Y, way), degrees_between(AXIS_Y, way));
        const amble_box plate = {
            {world_point(s, along(center, way, 3)), world_rotation(s, towards)}, {4, 0.2, 5}};
        amble_hit hit;
        amble_bool found = false;
        EXPECT_OK(amble_world_cast_box(s->world, &plate, world_vector(s, times(way, -3)), &def,
                                       &hit, sizeof hit, &found));
        EXPECT(found);
        EXPECT_NEAR(hit.distance, 2.9 - extent_along(s, way), MILLIMETRE);
    }
}

static void box_queries_find_overlaps(scene *s) {
    amble_body_id floor = add_floor(s);
    add_body(s, shape_def(sphere_shape(s, 1), vec(2.9, 0.6, 0)));
    amble_box box = {{world_point(s, vec(0, 0.6, 0)), world_rotation(s, turn(AXIS_X, 45))},
                     {4, 1, 1}};
    amble_hit hits[3];
    uint32_t count = 0;
    EXPECT_OK(amble_world_find_box_overlaps(s->world, &box, NULL, hits, sizeof *hits, 3, &count));
    EXPECT(count == 2 && AMBLE_SAME(hits[0].body, floor));
    EXPECT_NEAR(hits[0].distance, sqrt(0.5) - 0.6, 1e-4);
    EXPECT_NEAR(hits[1].distance, 0.1, 1e-4);
    amble_bool found = false;
    EXPECT_OK(amble_world_find_box_penetration(s->world, &box, NULL, hits, sizeof *hits, &found));
    EXPECT_VECTOR(scene_vector(s, hits[0].normal), AXIS_Y, 1e-4);
    box.size.y = 0;
    EXPECT_RESULT(amble_world_find_box_penetration(s->world, &box, NULL, NULL, 0, &found),
                  AMBLE_ERROR_NEGATIVE_SIZE);
}

static void turning_does_not_climb_a_steep_face(scene *s) {
    add_slope(s, 60);
    actor *hero = spawn_turner(s, -1);
    DURING(s, 2) {
        command(hero, (amble_command){.move = {2, 0, 0},
                                      .look = {cos(5 * s->time), 0, sin(5 * s->time)}});
        EXPECT_AT_MOST(hero->now.position.y, SKIN + 0.01);
    }
}

static void guarded_dog_does_not_turn_off_a_ledge(scene *s) {
    add_block(s, vec(-2, -1, -2), vec(2, 0, 2));
    add_block(s, vec(1.5, -0.6, -1), vec(2.5, -0.3, 1));
    make_dog(s);
    s->def.guard_ledges = true;
    actor *hero = spawn_at(s, 0, 0);
    for (int i = 0; i < 60; i++) {
        walk(hero, times(unit(horizontal(random_direction(&s->dice))), WALK));
        run_for(s, random_between(&s->dice, 0.2, 0.8));
        EXPECT_AT_LEAST(hero->now.position.y, -0.5);
    }
}

static void nobody_stands_up_into_a_rider(scene *s) {
    add_floor(s);
    s->def.length = 1.8;
    actor *prone = spawn_at(s, 0, 0);
    s->def.length = 0;
    spawn(s, vec(0, 2 * RADIUS + 0.05, 0));
    run_for(s, 0.5);
    amble_character_def def = def_of(prone);
    def.length = 0;
    EXPECT_RESULT(amble_character_set_def(s->world, prone->id, &def), AMBLE_ERROR_NO_ROOM);
}

static void change_of_shape_rolls_back(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    uint8_t saved[4096];
    size_t size;
    EXPECT_OK(amble_character_save(s->world, hero->id, NULL, 0, saved, sizeof saved, &size));
    amble_character_def def = def_of(hero);
    def.length = 1.8;
    EXPECT_OK(amble_character_set_def(s->world, hero->id, &def));
    EXPECT_OK(amble_character_restore(s->world, hero->id, saved, size));
    def = def_of(hero);
    def.jump_height = 2;
    EXPECT_OK(amble_character_set_def(s->world, hero->id, &def));
    step(s);
    EXPECT_EQUAL(hero->now.length, 0);
    EXPECT_EQUAL(hero->now.height, HEIGHT);
}

SUITE(outlines, TEST(flat_base_stays_level_at_an_edge, 2, EVERY_CAPSULE),
      TEST(flat_base_gets_no_boost_from_a_ledge, 4, EVERY_CAPSULE),
      TEST(gives_way_as_it_turns_beside_a_wall, 2, EVERY_CAPSULE),
      TEST(stops_turning_in_a_corridor, 2, EVERY_CAPSULE),
      TEST(dog_passes_a_gap_and_stops_at_a_wall, 1, EVERY_CAPSULE),
      TEST(dog_takes_stairs_and_slopes_both_ways, 2, EVERY_CAPSULE),
      TEST(mixed_shapes_stop_a_skin_apart, 16, EVERY_CAPSULE),
      TEST(shape_changes_where_there_is_room, 1, EVERY_CAPSULE),
      TEST(crouch_jump_gains_once, 2, EVERY_STANDING),
      TEST(turning_does_not_climb_a_steep_face, 2, FEW_VARIANTS),
      TEST(guarded_dog_does_not_turn_off_a_ledge, 8, ONE_VARIANT),
      TEST(nobody_stands_up_into_a_rider, 1, FEW_VARIANTS),
      TEST(change_of_shape_rolls_back, 1, ONE_VARIANT),
      TEST(queries_meet_each_shape, 4, FEW_VARIANTS),
      TEST(box_queries_find_overlaps, 1, FEW_VARIANTS));
