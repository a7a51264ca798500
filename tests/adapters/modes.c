/* Volumes, one-way objects, timed moves and saved games, through an engine. */
#include "rig.h"

#include <string.h>

enum { STATE_SIZE = 1 << 14, FERRY_KEY = 7 };

typedef struct marking {
    amble_host_object object;
    amble_volume volume;
} marking;

static void mark_volume(void *context, amble_host_object object, amble_host_traits *traits) {
    const marking *marked = context;
    traits->volume = object == marked->object ? marked->volume : AMBLE_VOLUME_NONE;
}

static void add_sensor_as(rig *r, amble_volume volume, amble_vec3 center, amble_vec3 size) {
    static marking marked;
    marked = (marking){native()->add_sensor(r->engine, center, size), volume};
    amble_host_def def;
    amble_host_def_init(&def, sizeof def);
    def.get_traits = mark_volume;
    def.context = &marked;
    EXPECT_OK(amble_host_destroy(r->host));
    EXPECT_OK(native()->solver.create_host(r->physics.solver, r->world, &def, &r->physics.host));
    r->host = r->physics.host;
}

static void sensor_is_water(rig *r) {
    add_sensor_as(r, AMBLE_VOLUME_WATER, V(0, -10, 0), V(60, 20, 60));
    walk(r, spawn(r, V(0, 5, 0)), V(2, 0, 0));
    run_for(r, 8);
    EXPECT_NEAR(r->now.position.y, -0.75 * HEIGHT, 0.01);
    EXPECT_NEAR(r->now.velocity.x, 2, 0.04);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_MODE_CHANGED], 1);
}

static void sensor_is_a_ladder(rig *r) {
    add_sensor_as(r, AMBLE_VOLUME_LADDER, V(0.9, 2, 0), V(0.2, 4, 1));
    add_floor(r);
    add_block(r, V(5, 2, 0), V(8, 4, 4));
    walk(r, spawn(r, ZERO), V(2, 0, 0));
    run_for(r, 1);
    EXPECT_NEAR(r->now.velocity.y, 2, MILLIMETRE);
    run_for(r, 2);
    EXPECT_NEAR(r->now.position.y, 4 + SKIN, MILLIMETRE);
    EXPECT_EQUAL(r->events[AMBLE_EVENT_MODE_CHANGED], 2);
}

static void dash_stops_at_a_wall(rig *r) {
    add_floor(r);
    add_block(r, V(3.05, 1, 0), V(0.1, 2, 4));
    spawn(r, ZERO);
    run_for(r, 1);
    amble_timed_move_def dash;
    amble_timed_move_def_init(&dash, sizeof dash);
    dash.vector = V(6, 0, 0);
    dash.duration = 0.05;
    EXPECT_OK(amble_timed_move_start(r->world, r->hero, &dash));
    run_for(r, 0.5);
    EXPECT_NEAR(r->now.position.x, 3 - RADIUS - SKIN, MILLIMETRE);
}

static amble_character_id spawn_with_key(rig *r, amble_vec3 foot, uint64_t key) {
    const amble_character_id character = spawn(r, foot);
    amble_character_def def;
    EXPECT_OK(amble_character_get_def(r->world, character, &def, sizeof def));
    def.key = key;
    EXPECT_OK(amble_character_set_def(r->world, character, &def));
    return character;
}

static uint32_t add_ferry(rig *r, double x, double z, uint64_t key) {
    scene_body *ferry = new_block(r, V(x, 2.5, z), V(4, 1, 4));
    ferry->kind = AMBLE_BODY_KINEMATIC;
    ferry->start.linear_velocity = V(key == FERRY_KEY ? 3 : -3, 0, 0);
    ferry->key = key;
    return add_body(r, ferry);
}

/* The rider is saved while it is being pulled to a place on its ferry, which has a twin of the same
 * size. Only the key can say which that is. */
static void saved_game_loads_in_another_order(rig *r) {
    const bool whole_world = r->case_index % 2 == 0;
    const bool afresh = r->case_index < 2;
    static uint8_t saved[STATE_SIZE];
    size_t size;
    add_floor(r);
    uint32_t ferry = add_ferry(r, 0, 0, FERRY_KEY);
    add_ferry(r, 0, 20, FERRY_KEY + 1);
    amble_character_id rider = spawn_with_key(r, V(0, 3, 0), 1);
    spawn_with_key(r, V(0, 3, 20), 2);
    run_for(r, 1);
    amble_timed_move_def pull;
    amble_timed_move_def_init(&pull, sizeof pull);
    pull.path = AMBLE_PATH_TO;
    pull.vector = V(4, 3 + SKIN, 1);
    pull.duration = 1;
    pull.body = amble_host_find_body(r->host, object_of(r, ferry));
    EXPECT_OK(amble_timed_move_start(r->world, rider, &pull));
    run_for(r, 0.5);
    const amble_body_motion ferry_then = motion_of(r, ferry);
    EXPECT_OK(whole_world
                  ? amble_world_save(r->world, NULL, 0, saved, sizeof saved, &size)
                  : amble_character_save(r->world, rider, NULL, 0, saved, sizeof saved, &size));
    run_for(r, 0.2);
    if (afresh) {
        rig_open(r, NULL);
        add_ferry(r, -4.5, 20, FERRY_KEY + 1);
        ferry = add_ferry(r, 4.5, 0, FERRY_KEY);
        add_floor(r);
        spawn_with_key(r, V(-4.5, 3, 20), 2);
        rider = spawn_with_key(r, V(-20, 0, -20), 1);
    } else {
        simulation_set_motion(&r->physics, ferry, &ferry_then);
    }
    EXPECT_OK(
        amble_host_restore(r->host, whole_world ? (amble_character_id){0} : rider, saved, size));
    DURING(r, 1.5) {
        const double done = fmin(state_of(r, rider).position.z, 1);
        EXPECT_EQUAL(state_of(r, rider).ground, AMBLE_GROUND_STABLE);
        EXPECT_NEAR(state_of(r, rider).position.x - motion_of(r, ferry).position.x, done,
                    MILLIMETRE);
    }
    EXPECT_NEAR(state_of(r, rider).position.z, 1, MILLIMETRE);
    EXPECT_NEAR(motion_of(r, ferry).position.x, 9, MILLIMETRE);
}

/* Mirrors without keys have each other's handles after this load. */
static void loading_moves_no_object(rig *r) {
    static uint8_t saved[STATE_SIZE];
    size_t size;
    add_ferry(r, 0, 0, 0);
    add_floor(r);
    spawn_with_key(r, V(0, 0, 0), 1);
    run_for(r, 0.1);
    EXPECT_OK(amble_world_save(r->world, NULL, 0, saved, sizeof saved, &size));
    rig_open(r, NULL);
    add_floor(r);
    add_ferry(r, -0.3, 0, 0);
    spawn_with_key(r, V(50, 0, 50), 1);
    EXPECT_OK(amble_host_restore(r->host, (amble_character_id){0}, saved, size));
    DURING(r, 0.5) {
        EXPECT_AT_MOST(vector_distance(r->now.position, V(0, SKIN, 0)), MILLIMETRE);
    }
}

static void bad_load_is_named_and_changes_nothing(rig *r) {
    static uint8_t saved[STATE_SIZE];
    size_t size;
    const amble_character_id all = {0};
    add_floor(r);
    spawn_with_key(r, ZERO, 1);
    EXPECT_OK(amble_world_save(r->world, NULL, 0, saved, sizeof saved, &size));
    walk(r, spawn_with_key(r, V(3, 0, 0), 2), V(1, 0, 0));
    run_for(r, 0.1);
    uint64_t before;
    uint64_t after;
    EXPECT_OK(amble_world_hash(r->world, &before));
    EXPECT_EQUAL(amble_host_restore(r->host, all, saved, size), AMBLE_ERROR_STATE_MISMATCH);
    EXPECT_EQUAL(strcmp(amble_host_last_error(r->host, NULL), "characters"), 0);
    EXPECT_EQUAL(amble_host_restore(r->host, all, saved, size - 1), AMBLE_ERROR_CORRUPT_DATA);
    EXPECT_EQUAL(amble_host_restore(r->host, r->hero, saved, size), AMBLE_ERROR_CORRUPT_DATA);
    EXPECT_EQUAL(amble_host_restore(r->host, all, NULL, size), AMBLE_ERROR_NULL_ARGUMENT);
    EXPECT_EQUAL(amble_host_restore(NULL, all, saved, size), AMBLE_ERROR_NULL_ARGUMENT);
    EXPECT_OK(amble_world_hash(r->world, &after));
    EXPECT(before == after);
}

static void key_used_twice_is_reported(rig *r) {
    add_ferry(r, 0, 0, FERRY_KEY);
    add_ferry(r, 0, 4, FERRY_KEY);
    spawn(r, V(0, 3, 2));
    EXPECT_EQUAL(amble_host_step(r->host, r->dt), AMBLE_ERROR_DUPLICATE);
    EXPECT_EQUAL(strcmp(amble_host_last_error(r->host, NULL), "key"), 0);
}

static void key_passes_to_a_new_object(rig *r) {
    const uint32_t old = add_ferry(r, 0, 0, FERRY_KEY);
    spawn(r, V(0, 3, 0));
    run_for(r, 0.1);
    add_ferry(r, 0.3, 0, FERRY_KEY);
    simulation_remove(&r->physics, old);
    run_for(r, 0.1);
    EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
}

const rig_test mode_tests[] = {
    PLAIN(sensor_is_water, 1),
    PLAIN(sensor_is_a_ladder, 1),
    PLAIN(dash_stops_at_a_wall, 1),
    PLAIN(saved_game_loads_in_another_order, 4),
    PLAIN(loading_moves_no_object, 1),
    PLAIN(bad_load_is_named_and_changes_nothing, 1),
    PLAIN(key_used_twice_is_reported, 1),
    PLAIN(key_passes_to_a_new_object, 1),
    {0},
};
