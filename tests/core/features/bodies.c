/* Bodies: their motion, layers and filters, and changes to them under a character. */
#include "support/runner.h"

static amble_body_def def_of_body(const scene *s, amble_body_id body) {
    amble_body_def def;
    EXPECT_OK(amble_body_get_def(s->world, body, &def, sizeof def));
    return def;
}

static void kinematic_body_turns_about_its_center_of_mass(scene *s) {
    amble_body_def def = block_def(s, vec(-1, -1, -1), vec(1, 1, 1));
    def.center_of_mass = vec(2, 0, 0);
    def.angular_velocity = vec(0, PI / 2, 0);
    amble_body_id body = add_kinematic(s, def, vec(0, 3, 0));
    run_for(s, 1);
    amble_pose pose = body_pose(s, body);
    EXPECT_VECTOR(pose.position, vec(2, 3, 2), 1e-6);
    EXPECT_VECTOR(rotate(pose.rotation, AXIS_X), vec(0, 0, -1), 1e-6);
}

static void velocity_of_a_static_body_comes_from_its_poses(scene *s) {
    amble_body_id body = add_block(s, vec(-1, -1, -1), vec(1, 1, 1));
    move_body(s, body, vec(s->dt, 0, 0), UNTURNED);
    move_body(s, body, vec(3 * s->dt, 0, 0), turn(AXIS_Z, 90 * s->dt));
    for (int moving = 1; moving >= 0; moving--) {
        step(s);
        amble_body_motion motion;
        EXPECT_OK(amble_body_get_motion(s->world, body, &motion));
        EXPECT_VECTOR(scene_vector(s, motion.linear_velocity), vec(3 * moving, 0, 0), 1e-5);
        EXPECT_VECTOR(scene_vector(s, motion.angular_velocity), vec(0, 0, moving * PI / 2), 1e-3);
    }
    EXPECT_RESULT(amble_body_set_velocity(s->world, body, AXIS_X, ZERO), AMBLE_ERROR_UNSUPPORTED);
}

static void conveyor(scene *s) {
    amble_body_def def = block_def(s, vec(-9, -1, -9), vec(9, 0, 9));
    def.rotation = turn(AXIS_Y, 90);
    def.surface_velocity = vec(2, 0, 0);
    amble_body_id belt = add_body(s, def);
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(0, SKIN, -2), 0.01);
    EXPECT_VECTOR(hero->now.ground_velocity, vec(0, 0, -2), 0.001);
    walk(hero, vec(0, 0, 2));
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(0, SKIN, -2), 0.01);

    walk(hero, ZERO);
    def = def_of_body(s, belt);
    def.surface_velocity = vec(0, 0, 1);
    EXPECT_OK(amble_body_set_def(s->world, belt, &def));
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(1, SKIN, -2), 0.01);
}

static void turn_with_ground_can_be_off(scene *s) {
    amble_body_def def = face_def(s, ZERO, AXIS_Y, 8);
    def.angular_velocity = vec(0, PI / 2, 0);
    add_kinematic(s, def, ZERO);
    s->def.turn_with_ground = false;
    actor *hero = spawn_at(s, 2, 0);
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(0, SKIN, -2), MILLIMETRE);
    EXPECT_VECTOR(hero->now.facing, AXIS_Z, 1e-4);
}

static amble_bool all_but_five(void *context, const amble_filter_query *query) {
    (void)context;
    return query->body_user_data != 5 || query->character_user_data != 6;
}

static void masks_and_filters_let_a_character_through(scene *s) {
    add_floor(s);
    amble_body_def wall = block_def(s, vec(1, 0, -9), vec(2, 3, 9));
    wall.layers = (uint64_t)1 << 40U;
    wall.user_data = 5;
    add_body(s, wall);
    actor *blocked = spawn_at(s, 0, 0);
    s->def.mask = ~wall.layers;
    actor *masked = spawn_at(s, 0, 2);
    s->def.mask = UINT64_MAX;
    s->def.filter = all_but_five;
    s->def.user_data = 6;
    actor *filtered = spawn_at(s, 0, 4);
    for (int i = 0; i < 3; i++) {
        walk(&s->actors[i], vec(WALK, 0, 0));
    }
    run_for(s, 1);
    EXPECT_NEAR(blocked->now.position.x, 1 - REACH, MILLIMETRE);
    EXPECT_NEAR(masked->now.position.x, WALK, MILLIMETRE);
    EXPECT_NEAR(filtered->now.position.x, WALK, MILLIMETRE);

    amble_character_def def = def_of(blocked);
    def.mask = 1;
    EXPECT_OK(amble_character_set_def(s->world, blocked->id, &def));
    run_for(s, 1);
    EXPECT_NEAR(blocked->now.position.x, 1 - REACH + WALK, MILLIMETRE);
}

typedef struct one_way {
    const scene *scene;
    bool open;
} one_way;

static amble_bool holds_from_above(void *context, const amble_filter_query *query) {
    const one_way *platform = context;
    return !platform->open && scene_point(platform->scene, query->position).y >= 1 - 0.01;
}

static void one_way_platform(scene *s) {
    add_floor(s);
    one_way *platform = scene_allocate(s, sizeof *platform);
    platform->scene = s;
    amble_body_def def = block_def(s, vec(-2, 0.9, -2), vec(2, 1, 2));
    def.filter = holds_from_above;
    def.context = platform;
    add_body(s, def);
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.2);
    EXPECT_VECTOR(hero->now.position, vec(0, SKIN, 0), MILLIMETRE);
    jump(hero);
    run_for(s, 1.5);
    EXPECT_NEAR(hero->highest - SKIN, JUMP_HEIGHT, 0.01);
    EXPECT_VECTOR(hero->now.position, vec(0, 1 + SKIN, 0), MILLIMETRE);
    platform->open = true;
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(0, SKIN, 0), MILLIMETRE);
}

static void changing_the_floor_under_an_idle_character(scene *s) {
    amble_body_id floor = add_floor(s);
    s->part_count = 0; /* its reference figure is about to be wrong */
    s->def.mask = 1;
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.5);
    amble_body_def def = def_of_body(s, floor);
    def.material = 12;
    EXPECT_OK(amble_body_set_def(s->world, floor, &def));
    step(s);
    EXPECT_EQUAL(ground_of(hero).material, 12);
    if (s->case_index == 0) {
        def.layers = 2;
    } else if (s->case_index == 1) {
        def.sensor = true;
    } else {
        def.shape = sphere_shape(s, 0.1);
    }
    EXPECT_OK(amble_body_set_def(s->world, floor, &def));
    step(s);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
}

static void body_that_appears_is_met(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, AXIS_X);
    run_for(s, 0.5);
    amble_body_id wall = add_block(s, vec(0.9, 0, -2), vec(2, 3, 2));
    run_for(s, 0.5);
    EXPECT_NEAR(hero->now.position.x, 0.9 - REACH, MILLIMETRE);
    EXPECT_OK(amble_body_destroy(s->world, wall));
    run_for(s, 0.5);
    EXPECT_NEAR(hero->now.position.x, 1.4 - REACH, MILLIMETRE);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_CONTACT_ENDED], 1);
    EXPECT(AMBLE_SAME(hero->latest[AMBLE_EVENT_CONTACT_ENDED].other_body, wall));
}

static void spinning_bar_sweeps_a_character_along(scene *s) {
    add_floor(s);
    amble_body_def def = block_def(s, vec(-9, 0, -0.05), vec(9, 3, 0.05));
    def.angular_velocity = vec(0, s->case_index == 0 ? 1 : 8, 0);
    amble_body_id bar = add_kinematic(s, def, ZERO);
    actor *hero = spawn_at(s, 2, -1);
    DURING(s, 1) {
        amble_vec3 place = into_frame(body_pose(s, bar), hero->now.position);
        EXPECT(place.z < 0 || length(horizontal(place)) > 9);
        if (length(horizontal(place)) > 9) {
            break;
        }
    }
    EXPECT_AT_LEAST(hero->events[AMBLE_EVENT_CONTACT_BEGAN], 1);
}

static void characters_meet_only_by_consent(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    s->def.solid = s->case_index != 0;
    s->def.layers = s->case_index == 1 ? 0 : 1;
    s->def.mask = s->case_index == 2 ? 0 : UINT64_MAX;
    make_weightless(s);
    s->part_count = 0;
    actor *other = spawn_at(s, 2, 0);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 1);
    EXPECT_NEAR(hero->now.position.x, WALK, MILLIMETRE);
    EXPECT_VECTOR(other->now.position, vec(2, SKIN, 0), MILLIMETRE);
}

static void character_rides_another(scene *s) {
    add_floor(s);
    actor *bearer = spawn_at(s, 0, 0);
    actor *rider = spawn(s, vec(0, 2.2, 0));
    run_until_ground(rider, AMBLE_GROUND_STABLE, 1);
    EXPECT(AMBLE_SAME(ground_of(rider).character, bearer->id));
    walk(bearer, vec(2, 0, 0));
    DURING(s, 2) {
        EXPECT_EQUAL(rider->now.ground, AMBLE_GROUND_STABLE);
        /* Characters move at once, so the rider may trail by a tick. */
        EXPECT_VECTOR(minus(rider->now.position, bearer->now.position), vec(0, HEIGHT + SKIN, 0),
                      0.01 + 2 * s->dt);
    }
    EXPECT_VECTOR(bearer->now.position, vec(4, SKIN, 0), 0.05);
    EXPECT_OK(amble_character_destroy(s->world, bearer->id));
    s->actors[0] = *rider;
    s->actor_count = 1;
    step(s);
    EXPECT_EQUAL(s->actors[0].now.ground, AMBLE_GROUND_AIR);
}

static void teleported_turntable_does_not_fling_its_rider(scene *s) {
    amble_body_id table = add_kinematic(s, block_def(s, vec(-2, -1, -2), vec(2, 0, 2)), ZERO);
    set_body_velocity(s, table, ZERO, vec(0, 1, 0));
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.5);
    EXPECT_OK(amble_body_teleport(s->world, table, world_point(s, vec(200, 0, 0)),
                                  world_rotation(s, UNTURNED)));
    run_for(s, 0.5);
    EXPECT_VECTOR(hero->now.velocity, vec(0, -GRAVITY * 0.5, 0), 0.01);
    EXPECT_VECTOR(horizontal(hero->now.position), ZERO, 0.01);
}

SUITE(bodies, TEST(teleported_turntable_does_not_fling_its_rider, 1, FEW_VARIANTS),
      TEST(kinematic_body_turns_about_its_center_of_mass, 1, FEW_VARIANTS),
      TEST(velocity_of_a_static_body_comes_from_its_poses, 1, FEW_VARIANTS),
      TEST(conveyor, 1, FEW_VARIANTS), TEST(turn_with_ground_can_be_off, 1, FEW_VARIANTS),
      TEST(masks_and_filters_let_a_character_through, 1, FEW_VARIANTS),
      TEST(one_way_platform, 1, EVERY_VARIANT),
      TEST(changing_the_floor_under_an_idle_character, 3, FEW_VARIANTS),
      TEST(body_that_appears_is_met, 1, FEW_VARIANTS),
      TEST(spinning_bar_sweeps_a_character_along, 2, EVERY_VARIANT),
      TEST(characters_meet_only_by_consent, 3, FEW_VARIANTS),
      TEST(character_rides_another, 1, FEW_VARIANTS));
