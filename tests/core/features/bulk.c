/* The calls on many characters at once. */
#include "support/runner.h"

#include <string.h>

enum { TRIO = 3 };

static const float moves[TRIO][3] = {{4, 0, 0}, {0, 0, -2}, {-1, 0, 0}};

static void create_trio(scene *s, amble_character_id *ids) {
    add_floor(s);
    s->def.ground_response = 0;
    s->def.face_turn_rate = 0;
    for (int i = 0; i < TRIO; i++) {
        s->def.position = vec(-3 * i, SKIN, 0);
        EXPECT_OK(amble_character_create(s->world, &s->def, &ids[i]));
    }
}

static void step_a_second(scene *s) {
    for (int tick = 0; tick < 60; tick++) {
        EXPECT_OK(amble_world_step(s->world, 1.0 / 60));
    }
}

static uint64_t hash_of_world(const scene *s) {
    uint64_t hash = 0;
    EXPECT_OK(amble_world_hash(s->world, &hash));
    return hash;
}

static void each_goes_its_own_way(scene *s) {
    amble_character_id ids[TRIO];
    create_trio(s, ids);
    const amble_command crouch = {.height = 1};
    EXPECT_OK(amble_walker_set_command(s->world, ids[1], &crouch, sizeof crouch));
    EXPECT_OK(amble_walker_set_moves(s->world, ids, TRIO, &moves[0][0]));
    step_a_second(s);

    /* As a program with a later, larger struct would ask. */
    struct {
        amble_character_state state;
        double later_field;
    } read[TRIO];
    EXPECT_OK(amble_character_get_states(s->world, ids, TRIO, &read[0].state, sizeof read[0]));
    for (int i = 0; i < TRIO; i++) {
        EXPECT_VECTOR(read[i].state.position, vec(-3.0 * i + moves[i][0], SKIN, moves[i][2]),
                      MILLIMETRE);
        EXPECT_NEAR(read[i].state.height, i == 1 ? 1 : HEIGHT, 1e-9);
    }
}

static void matrices_hold_the_axes_and_the_position(scene *s) {
    amble_character_id ids[TRIO];
    create_trio(s, ids);
    EXPECT_OK(amble_walker_set_moves(s->world, ids, TRIO, &moves[0][0]));
    step_a_second(s);
    float matrices[TRIO][16];
    EXPECT_OK(amble_character_get_draw_matrices(s->world, ids, TRIO, 0.5, &matrices[0][0]));
    const double half_a_tick_ago = 1 - 0.5 / 60;
    const double facing_x[16] = {0,    0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 4 * half_a_tick_ago,
                                 SKIN, 0, 1};
    for (int i = 0; i < 16; i++) {
        EXPECT_NEAR(matrices[0][i], facing_x[i], MILLIMETRE);
    }
    EXPECT_NEAR(matrices[1][14], -2 * half_a_tick_ago, MILLIMETRE);
    EXPECT_NEAR(matrices[2][12], -6 - half_a_tick_ago, MILLIMETRE);
}

static void expect_refusal(scene *s, const amble_character_id *ids, float last_speed,
                           amble_result expected, const char *field) {
    const float wishes[TRIO * 3] = {1, 0, 0, 1, 0, 0, 0, 0, last_speed};
    const uint64_t before = hash_of_world(s);
    EXPECT_RESULT(amble_walker_set_moves(s->world, ids, TRIO, wishes), expected);
    EXPECT(strcmp(amble_world_last_error(s->world), field) == 0);
    EXPECT(hash_of_world(s) == before);
}

static void one_refusal_steers_nobody(scene *s) {
    amble_character_id ids[TRIO];
    create_trio(s, ids);
    expect_refusal(s, ids, NAN, AMBLE_ERROR_NOT_FINITE, "move");
    expect_refusal(s, ids, (float)(2 * AMBLE_MAX_SPEED), AMBLE_ERROR_LIMIT, "move");

    const amble_command crouch = {.height = 2 * RADIUS};
    EXPECT_OK(amble_walker_set_command(s->world, ids[2], &crouch, sizeof crouch));
    s->def.radius = 1.5 * RADIUS;
    EXPECT_OK(amble_character_set_def(s->world, ids[2], &s->def));
    expect_refusal(s, ids, 1, AMBLE_ERROR_HEIGHT_TOO_SMALL, "height");

    EXPECT_OK(amble_character_destroy(s->world, ids[2]));
    expect_refusal(s, ids, 1, AMBLE_ERROR_STALE_HANDLE, "character");
}

static void one_refusal_writes_nothing(scene *s) {
    amble_character_id ids[TRIO];
    create_trio(s, ids);
    amble_character_state states[TRIO] = {0};
    float matrices[TRIO * 16] = {0};
    EXPECT_RESULT(amble_character_get_states(s->world, ids, TRIO, states, 8),
                  AMBLE_ERROR_STRUCT_SIZE);
    EXPECT_RESULT(amble_character_get_draw_matrices(s->world, ids, TRIO, 2, matrices),
                  AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    EXPECT_OK(amble_character_destroy(s->world, ids[2]));
    EXPECT_RESULT(amble_character_get_states(s->world, ids, TRIO, states, sizeof states[0]),
                  AMBLE_ERROR_STALE_HANDLE);
    EXPECT_RESULT(amble_character_get_draw_matrices(s->world, ids, TRIO, 1, matrices),
                  AMBLE_ERROR_STALE_HANDLE);
    EXPECT_EQUAL(states[0].radius, 0);
    EXPECT_EQUAL(matrices[15], 0);
}

static void arrays_may_be_null_only_when_empty(scene *s) {
    amble_character_id ids[TRIO];
    create_trio(s, ids);
    const size_t size = sizeof(amble_character_state);
    const amble_result null = AMBLE_ERROR_NULL_ARGUMENT;
    EXPECT_OK(amble_walker_set_moves(s->world, NULL, 0, NULL));
    EXPECT_OK(amble_character_get_states(s->world, NULL, 0, NULL, size));
    EXPECT_OK(amble_character_get_draw_matrices(s->world, NULL, 0, 1, NULL));
    EXPECT_RESULT(amble_walker_set_moves(NULL, NULL, 0, NULL), null);
    EXPECT_RESULT(amble_walker_set_moves(s->world, NULL, 1, &moves[0][0]), null);
    EXPECT_RESULT(amble_walker_set_moves(s->world, ids, 1, NULL), null);
    EXPECT_RESULT(amble_character_get_states(s->world, ids, 1, NULL, size), null);
    EXPECT_RESULT(amble_character_get_draw_matrices(s->world, ids, 1, 1, NULL), null);
}

SUITE(bulk, TEST(each_goes_its_own_way, 1, ONE_VARIANT),
      TEST(matrices_hold_the_axes_and_the_position, 1, ONE_VARIANT),
      TEST(one_refusal_steers_nobody, 1, ONE_VARIANT),
      TEST(one_refusal_writes_nothing, 1, ONE_VARIANT),
      TEST(arrays_may_be_null_only_when_empty, 1, ONE_VARIANT));
