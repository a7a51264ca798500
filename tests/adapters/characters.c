/* What the engine sees of a character. */
#include "rig.h"

static amble_host_object cast_down(rig *r, amble_vec3 foot, double *height) {
    amble_vec3 point = ZERO;
    const amble_host_object met = native()->cast_ray(r->engine, vector_add(foot, V(0, 4, 0)),
                                                     vector_add(foot, V(0, -1, 0)), &point);
    *height = point.y;
    return met;
}

static bool is_hero(const rig *r, amble_host_object object) {
    const amble_character_id found = amble_host_find_character(r->host, object);
    return found.index == r->hero.index && found.generation == r->hero.generation;
}

static void ray_meets_character(rig *r) {
    const amble_host_object floor = object_of(r, add_floor(r));
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    run_for(r, 1);
    double height;
    EXPECT(is_hero(r, cast_down(r, V(WALK, 0, 0), &height)));
    EXPECT_NEAR(height, HEIGHT + SKIN, 0.01);
    EXPECT(cast_down(r, ZERO, &height) == floor);
    EXPECT(!is_hero(r, floor));

    amble_vec3 side;
    EXPECT(is_hero(r, native()->cast_ray(r->engine, V(WALK, 1, 3), V(WALK, 1, 0), &side)));
    EXPECT_NEAR(side.z, RADIUS, 0.01);
}

/* At two radii the capsule is a sphere, which Jolt makes as another shape. */
static void stand_in_crouches(rig *r) {
    const amble_command crouch = {.height = r->case_index ? 2 * RADIUS : 1};
    add_floor(r);
    EXPECT_OK(amble_walker_set_command(r->world, spawn(r, ZERO), &crouch, sizeof crouch));
    run_for(r, 1);
    double height;
    EXPECT(is_hero(r, cast_down(r, ZERO, &height)));
    EXPECT_NEAR(height, crouch.height + SKIN, 0.01);
}

static const struct {
    amble_character_shape shape;
    double length;
    /* m from its axis to where a ray down must meet it, and where one must not, facing +X. */
    amble_vec3 meets, misses;
} outlines[] = {
    {AMBLE_CHARACTER_CYLINDER, 0, {0.2, HEIGHT, 0.2}, {0.25, 0, 0.25}},
    {AMBLE_CHARACTER_BOX, 0, {0.28, HEIGHT, 0.28}, {0.32, 0, 0}},
    {AMBLE_CHARACTER_CAPSULE, 1.6, {0.68, 0.54, 0}, {0, 0, 0.32}},
    {AMBLE_CHARACTER_CAPSULE, 0, {0.18, 1.74, 0}, {0.25, 0, 0.25}},
};

static void expect_outline(rig *r, int index, double degrees) {
    const amble_quat turn = rotation_about(V(0, 1, 0), degrees);
    double height;
    EXPECT(is_hero(r, cast_down(r, rotation_apply(turn, outlines[index].meets), &height)));
    EXPECT_NEAR(height, outlines[index].meets.y + SKIN, 2 * MILLIMETRE);
    EXPECT(!is_hero(r, cast_down(r, rotation_apply(turn, outlines[index].misses), &height)));
}

static void stand_in_has_each_shape(rig *r) {
    add_floor(r);
    const amble_host_object sensor =
        native()->add_sensor(r->engine, V(0, 0.3, 0), V(0.2, 0.2, 0.2));
    r->def.shape = outlines[r->case_index].shape;
    r->def.length = outlines[r->case_index].length;
    r->def.facing = V(1, 0, 0);
    spawn(r, ZERO);
    expect_outline(r, r->case_index, 0);
    EXPECT_OK(amble_character_set_facing(
        r->world, r->hero, rotation_apply(rotation_about(V(0, 1, 0), 30), V(1, 0, 0))));
    for (int i = 1; i <= COUNT(outlines); i++) {
        const int next = (r->case_index + i) % COUNT(outlines);
        r->def.shape = outlines[next].shape;
        r->def.length = outlines[next].length;
        EXPECT_OK(amble_character_set_def(r->world, r->hero, &r->def));
        run_for(r, 0.1);
        expect_outline(r, next, 30);
        amble_host_object stand_in;
        EXPECT_OK(amble_host_get_stand_in(r->host, r->hero, &stand_in));
        EXPECT(native()->sensor_sees(r->engine, sensor, stand_in));
        EXPECT_AT_MOST(vector_distance(r->now.position, V(0, SKIN, 0)), MILLIMETRE);
    }
}

static void new_shape_keeps_its_filter(rig *r) {
    scene_body *floor = new_block(r, V(0, -0.5, 0), V(20, 1, 20));
    floor->kind = AMBLE_BODY_KINEMATIC; /* one of the filters shuts out all that is fixed */
    add_body(r, floor);
    const amble_host_object wall = object_of(r, add_block(r, V(2, 1, 0), V(1, 2, 4)));
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    amble_host_object stand_in;
    EXPECT_OK(amble_host_get_stand_in(r->host, r->hero, &stand_in));
    native()->keep_apart(r->engine, stand_in, wall, r->case_index);
    r->def.shape = AMBLE_CHARACTER_CYLINDER;
    EXPECT_OK(amble_character_set_def(r->world, r->hero, &r->def));
    run_for(r, 1);
    EXPECT_NEAR(r->now.position.x, WALK, MILLIMETRE);
}

static void engines_sensor_sees_character(rig *r) {
    add_floor(r);
    const amble_host_object sensor = native()->add_sensor(r->engine, V(2, 1, 0), V(1, 1, 1));
    amble_host_object stand_in;
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    EXPECT_OK(amble_host_get_stand_in(r->host, r->hero, &stand_in));
    run_for(r, 0.1);
    EXPECT(!native()->sensor_sees(r->engine, sensor, stand_in));
    run_for(r, 0.4);
    EXPECT(native()->sensor_sees(r->engine, sensor, stand_in));
    run_for(r, 0.5);
    EXPECT(!native()->sensor_sees(r->engine, sensor, stand_in));
}

/* The character's mask lets it pass, so any push would be the stand-in's. */
static void stand_in_pushes_nothing(rig *r) {
    add_floor(r);
    scene_body *def = new_crate(r, V(2, 0.5, 0), V(1, 1, 1), 1);
    def->layers = 0;
    const uint32_t crate = add_body(r, def);
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    run_for(r, 1);
    EXPECT_NEAR(r->now.position.x, WALK, MILLIMETRE);
    EXPECT_NEAR(motion_of(r, crate).position.x, 2, MILLIMETRE);
}

static void stand_in_leaves_with_character(rig *r) {
    const amble_host_object floor = object_of(r, add_floor(r));
    const amble_character_id leaver = spawn(r, ZERO);
    EXPECT_OK(amble_host_add_character(r->host, leaver));
    step(r);
    r->hero = (amble_character_id){0};
    EXPECT_OK(r->case_index ? amble_character_destroy(r->world, leaver)
                            : amble_host_remove_character(r->host, leaver));
    step(r);
    double height;
    amble_host_object stand_in;
    EXPECT(cast_down(r, ZERO, &height) == floor);
    EXPECT_EQUAL(amble_host_get_stand_in(r->host, leaver, &stand_in), AMBLE_ERROR_STALE_HANDLE);
    EXPECT_EQUAL(counters_of(r).bodies, 0);
}

/* The first one's arrival mirrors the floor, which the second must find already moving. */
static void several_arrive_on_a_moving_floor(rig *r) {
    add_floor(r);
    r->def.ground_response = 0.1; /* or it would lose a wrong velocity at once */
    spawn(r, ZERO);
    const amble_character_id second = spawn(r, V(2, 0, 0));
    run_for(r, 0.5);
    EXPECT_NEAR(state_of(r, second).position.x, 2, 0.01);
    EXPECT_NEAR(state_of(r, second).position.z, 0, 0.01);
}

static void game_moves_character_itself(rig *r) {
    add_floor(r);
    add_block(r, V(12.5, 1, 0), V(1, 2, 4));
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.manual = true;
    EXPECT_OK(amble_character_create(r->world, &def, &r->hero));
    EXPECT_OK(amble_host_add_character(r->host, r->hero));
    for (int i = 0; i < 30; i++) {
        EXPECT_OK(amble_host_begin_tick(r->host, r->dt));
        EXPECT_OK(amble_character_move(r->world, r->hero, V(0.5, -0.01, 0), 0, NULL));
        EXPECT_OK(amble_host_finish_tick(r->host));
    }
    double height;
    EXPECT_NEAR(state_of(r, r->hero).position.x, 12 - RADIUS - SKIN, MILLIMETRE);
    EXPECT(is_hero(r, cast_down(r, V(12 - RADIUS, 0, 0), &height)));
}

const rig_test character_tests[] = {
    PLAIN(ray_meets_character, 1),
    PLAIN(stand_in_crouches, 2),
    PLAIN(stand_in_has_each_shape, COUNT(outlines)),
    PLAIN(new_shape_keeps_its_filter, 2),
    PLAIN(engines_sensor_sees_character, 1),
    PLAIN(stand_in_pushes_nothing, 1),
    PLAIN(stand_in_leaves_with_character, 2),
    PLAIN(game_moves_character_itself, 1),
    DRIFTING(several_arrive_on_a_moving_floor, 1),
    {0},
};
