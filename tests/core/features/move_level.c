/* amble_character_move, and the capsule's shape and place. */
#include "support/runner.h"

static actor *spawn_manual(scene *s, amble_vec3 position) {
    s->def.manual = true;
    return spawn(s, position);
}

static void move_lands_and_takes_off(scene *s) {
    amble_body_def def = block_def(s, vec(-9, -1, -9), vec(9, 0, 9));
    def.material = 4;
    amble_body_id floor = add_body(s, def);
    actor *hero = spawn_manual(s, AXIS_Y);
    run_for(s, 0.2);
    amble_move_report report = move_by(hero, vec(0, -0.8, 0), 0);
    EXPECT_VECTOR(report.position, vec(0, 0.2, 0), 1e-5);
    EXPECT(report.ground == AMBLE_GROUND_AIR && !report.landed && report.touched == 0);

    report = move_by(hero, vec(0, -1, 0), 0);
    EXPECT_VECTOR(report.displacement, vec(0, SKIN - 0.2, 0), MILLIMETRE);
    EXPECT(report.landed && !report.left_ground && !report.crushed);
    EXPECT(report.ground == AMBLE_GROUND_STABLE && report.previous_ground == AMBLE_GROUND_AIR);
    EXPECT_EQUAL(report.touched, AMBLE_TOUCHED_BELOW);
    EXPECT(AMBLE_SAME(report.ground_body, floor) && report.ground_material == 4);
    EXPECT_VECTOR(report.ground_point, ZERO, MILLIMETRE);
    EXPECT_VECTOR(report.ground_normal, AXIS_Y, 1e-4);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_LANDED], 1);

    report = move_by(hero, vec(1, 0.1, 0), 0);
    EXPECT_VECTOR(report.displacement, vec(1, 0.1, 0), 1e-5);
    EXPECT(report.left_ground && report.ground == AMBLE_GROUND_AIR);
}

static void move_drops_gravity_on_a_slope(scene *s) {
    add_slope(s, 40);
    actor *hero = spawn_manual(s, rest_on_slope(s, 40));
    for (int i = 0; i < 50; i++) {
        EXPECT_VECTOR(move_by(hero, vec(0, -0.2, 0), 0).displacement, ZERO, 1e-5);
    }
    amble_move_report report = move_by(hero, vec(0, -0.2, 1), 0);
    EXPECT_VECTOR(report.displacement, AXIS_Z, MILLIMETRE);
    EXPECT_EQUAL(report.ground, AMBLE_GROUND_STABLE);
}

static void move_reports_every_hit(scene *s) {
    amble_body_id first = add_block(s, vec(1, -9, -9), vec(2, 9, 9));
    amble_body_id second = add_block(s, vec(-9, -9, 2), vec(9, 9, 3));
    add_block(s, vec(-9, 5, -9), vec(9, 6, 9));
    actor *hero = spawn_manual(s, ZERO);
    amble_hit hits[4] = {0};
    amble_move_report report;
    amble_move_report_init(&report, sizeof report);
    report.hits = hits;
    report.hit_size = sizeof hits[0];
    report.hit_capacity = 1;
    amble_vec3 push = world_vector(s, vec(4, 0, 4));
    EXPECT_OK(amble_character_move(s->world, hero->id, push, AMBLE_MOVE_DRY_RUN, &report));
    EXPECT_EQUAL(report.hit_count, 2);
    EXPECT_EQUAL(hits[1].body.generation, 0);

    report.hit_capacity = 4;
    EXPECT_OK(amble_character_move(s->world, hero->id, push, 0, &report));
    EXPECT_VECTOR(scene_point(s, report.position), vec(1 - REACH, 0, 2 - REACH), MILLIMETRE);
    EXPECT_EQUAL(report.touched, AMBLE_TOUCHED_SIDE);
    EXPECT(AMBLE_SAME(hits[0].body, first) && AMBLE_SAME(hits[1].body, second));
    EXPECT_NEAR(scene_hit(s, hits[0]).point.x, 1, MILLIMETRE);
    EXPECT_NEAR(hits[0].distance, sqrt(2) * (1 - REACH), MILLIMETRE);
    EXPECT_VECTOR(scene_hit(s, hits[1]).normal, vec(0, 0, -1), 1e-4);
    EXPECT(move_by(hero, vec(0, 9, 0), 0).touched & AMBLE_TOUCHED_ABOVE);
}

static void move_flags_turn_off_steps_and_snapping(scene *s) {
    add_floor(s);
    add_block(s, vec(1, 0, -2), vec(3, 0.32, 2));
    actor *hero = spawn_manual(s, vec(0, SKIN, 0));
    amble_move_report report = move_by(hero, vec(2, 0, 0), AMBLE_MOVE_NO_STEP | AMBLE_MOVE_DRY_RUN);
    EXPECT_VECTOR(report.position, vec(1 - REACH, SKIN, 0), MILLIMETRE);
    report = move_by(hero, vec(2, 0, 0), 0);
    EXPECT_VECTOR(report.position, vec(2, 0.32 + SKIN, 0), 0.01);
    EXPECT_NEAR(report.step_rise, 0.32, MILLIMETRE);
    report = move_by(hero, vec(2, 0, 0), AMBLE_MOVE_NO_SNAP | AMBLE_MOVE_DRY_RUN);
    EXPECT_NEAR(report.position.y, 0.32 + SKIN, MILLIMETRE);
    EXPECT_EQUAL(report.ground, AMBLE_GROUND_AIR);
    report = move_by(hero, vec(2, 0, 0), 0);
    EXPECT_NEAR(report.position.y, SKIN, MILLIMETRE);
    EXPECT(report.ground == AMBLE_GROUND_STABLE && report.step_rise == 0);
}

/* As the guide to migrating derives a velocity from a move. */
static void reused_velocity_is_not_thrown_by_a_step(scene *s) {
    add_floor(s);
    add_block(s, vec(1, 0, -2), vec(20, 0.3, 2));
    actor *hero = spawn_manual(s, vec(0, SKIN, 0));
    double rise = 0;
    for (int i = ticks_in(s, 1); i > 0; i--) {
        amble_move_report report =
            move_by(hero, times(vec(8, rise - GRAVITY * s->dt, 0), s->dt), 0);
        rise = report.ground == AMBLE_GROUND_STABLE
                   ? 0
                   : (report.displacement.y - report.step_rise) / s->dt;
        EXPECT_AT_MOST(report.position.y, 0.3 + SKIN + MILLIMETRE);
    }
    EXPECT_NEAR(move_by(hero, ZERO, 0).position.y, 0.3 + SKIN, MILLIMETRE);
}

static void dry_run_foretells_the_move_and_changes_nothing(scene *s) {
    add_floor(s);
    for (int i = 0; i < 25; i++) {
        amble_vec3 size = random_in_box(&s->dice, vec(0.2, 0.1, 0.2), vec(2, 1, 2));
        amble_body_def def = shape_def(box_shape(s, size), horizontal(random_within(&s->dice, 4)));
        def.rotation = i % 2 == 0 ? random_turn(&s->dice) : UNTURNED;
        add_body(s, def);
    }
    actor *hero = spawn_manual(s, vec(0, 2, 0));
    for (int i = 0; i < 300; i++) {
        amble_vec3 wanted = along(random_within(&s->dice, 0.7), hero->now.position, -0.1);
        wanted.y -= 0.4;
        uint64_t before = world_hash(s);
        amble_move_report foretold = move_by(hero, wanted, AMBLE_MOVE_DRY_RUN);
        uint32_t events = 1;
        EXPECT_OK(amble_world_get_events(s->world, NULL, sizeof(amble_event), 0, &events));
        EXPECT(world_hash(s) == before && events == 0);
        amble_move_report real = move_by(hero, wanted, 0);
        EXPECT_VECTOR(real.position, foretold.position, 0);
        EXPECT_VECTOR(real.position, hero->now.position, 0);
        EXPECT(real.ground == foretold.ground && real.hit_count == foretold.hit_count);
    }
}

static void first_move_after_a_step_rides_the_ground(scene *s) {
    add_kinematic(s, face_def(s, ZERO, AXIS_Y, 4), vec(2, 1, 0));
    s->squeezes = true; /* the lift rises into it until it has moved */
    actor *hero = spawn_manual(s, vec(0, SKIN, 0));
    DURING(s, 1) {
        amble_move_report report;
        amble_move_report_init(&report, sizeof report);
        EXPECT_OK(amble_character_move(s->world, hero->id, ZERO, 0, NULL));
        EXPECT_OK(amble_character_move(s->world, hero->id, ZERO, 0, &report));
        EXPECT_VECTOR(scene_point(s, report.position), vec(2 * s->time, s->time + SKIN, 0),
                      MILLIMETRE);
    }
}

static void leaving_the_ground_is_respected(scene *s) {
    add_slope(s, -20);
    actor *hero = spawn_manual(s, rest_on_slope(s, 20));
    EXPECT_OK(amble_character_leave_ground(s->world, hero->id));
    amble_move_report report = move_by(hero, vec(0.3, 0, 0), 0);
    EXPECT_VECTOR(report.displacement, vec(0.3, 0, 0), 1e-5);
    EXPECT_EQUAL(report.ground, AMBLE_GROUND_AIR);
}

static void center_offset_shifts_the_capsule(scene *s) {
    add_floor(s);
    add_block(s, vec(2, 0, -2), vec(3, 3, 2));
    s->def.center_offset = vec(0.1, -HEIGHT / 2, 0);
    s->def.face_mode = AMBLE_FACE_NEITHER;
    actor *hero = spawn(s, vec(0, 2, 0));
    run_until_ground(hero, AMBLE_GROUND_STABLE, 1);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(1.9 - REACH, HEIGHT / 2 + SKIN, 0), MILLIMETRE);
}

static void resizing_needs_room(scene *s) {
    add_floor(s);
    add_block(s, vec(-2, 2, -2), vec(2, 3, 2));
    add_block(s, vec(0.4, 0, -2), vec(1, 2, 2));
    add_block(s, vec(-1, 0, -2), vec(-0.4, 2, 2));
    actor *hero = spawn_at(s, 0, 0);
    uint64_t before = world_hash(s);
    EXPECT_RESULT(amble_character_resize(s->world, hero->id, RADIUS, 2.1), AMBLE_ERROR_NO_ROOM);
    EXPECT_RESULT(amble_character_resize(s->world, hero->id, 0.45, HEIGHT), AMBLE_ERROR_NO_ROOM);
    amble_character_def def = def_of(hero);
    def.height = 2.1;
    EXPECT_RESULT(amble_character_set_def(s->world, hero->id, &def), AMBLE_ERROR_NO_ROOM);
    EXPECT(world_hash(s) == before && def_of(hero).height == HEIGHT);

    const double sizes[][2] = {{0.38, 1.95}, {0.2, 0.4}, {RADIUS, HEIGHT}};
    for (int i = 0; i < COUNT(sizes); i++) {
        EXPECT_OK(amble_character_resize(s->world, hero->id, sizes[i][0], sizes[i][1]));
        run_for(s, 0.1);
        EXPECT_NEAR(hero->now.radius, sizes[i][0], 1e-6);
        EXPECT_NEAR(hero->now.height, sizes[i][1], 1e-6);
        EXPECT_VECTOR(hero->now.position, vec(0, SKIN, 0), MILLIMETRE);
    }
}

static void teleport_keeps_velocity_and_crosses_walls(scene *s) {
    add_block(s, vec(2, -9, -9), vec(3, 9, 9));
    make_weightless(s);
    actor *hero = spawn(s, ZERO);
    set_velocity(hero, vec(1, 2, 3));
    teleport(hero, vec(6, 0, 0));
    EXPECT_VECTOR(hero->now.position, vec(6, 0, 0), 1e-6);
    step(s);
    EXPECT_VECTOR(hero->now.velocity, vec(1, 2, 3), 1e-5);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_TELEPORTED], 1);
    amble_pose pose;
    EXPECT_OK(amble_character_get_draw_pose(s->world, hero->id, 0, &pose));
    EXPECT_VECTOR(scene_point(s, pose.position), vec(6, 0, 0), 1e-6);
}

static void teleport_deep_into_a_solid(scene *s) {
    s->variant.geometry = s->variant.geometry == MESH ? HULL : s->variant.geometry;
    add_floor(s);
    add_block(s, vec(0, 0, -9), vec(9, 9, 9));
    actor *hero = spawn_at(s, -3, 0);
    teleport(hero, vec(2, SKIN, 0));
    step(s);
    /* Down through the floor is further: 2.8 m. */
    EXPECT_VECTOR(hero->now.position, vec(-REACH, SKIN, 0), 2 * MILLIMETRE);
}

SUITE(move_level, TEST(move_lands_and_takes_off, 1, FEW_VARIANTS),
      TEST(move_drops_gravity_on_a_slope, 1, FEW_VARIANTS),
      TEST(move_reports_every_hit, 1, FEW_VARIANTS),
      TEST(move_flags_turn_off_steps_and_snapping, 1, FEW_VARIANTS),
      TEST(reused_velocity_is_not_thrown_by_a_step, 1, FEW_VARIANTS),
      TEST(dry_run_foretells_the_move_and_changes_nothing, 3, FEW_VARIANTS),
      TEST(first_move_after_a_step_rides_the_ground, 1, FEW_VARIANTS),
      TEST(leaving_the_ground_is_respected, 1, FEW_VARIANTS),
      TEST(center_offset_shifts_the_capsule, 1, FEW_VARIANTS),
      TEST(resizing_needs_room, 1, FEW_VARIANTS),
      TEST(teleport_keeps_velocity_and_crosses_walls, 1, FEW_VARIANTS),
      TEST(teleport_deep_into_a_solid, 1, FEW_VARIANTS));
