/* Saving, restoring and hashing. */
#include <string.h>

#include "support/busy_scene.h"
#include "support/runner.h"

typedef struct saved {
    uint8_t *bytes;
    size_t size;
} saved;

static saved save_world(scene *s, const char *extra) {
    saved state = {0};
    size_t extra_size = extra ? strlen(extra) : 0;
    EXPECT_OK(amble_world_save(s->world, extra, extra_size, NULL, 0, &state.size));
    state.bytes = scene_allocate(s, state.size + 1);
    EXPECT_OK(amble_world_save(s->world, extra, extra_size, state.bytes, state.size, &state.size));
    return state;
}

static saved save_character(actor *a, const char *extra) {
    saved state = {.bytes = scene_allocate(a->scene, 4096)};
    EXPECT_OK(amble_character_save(a->scene->world, a->id, extra, extra ? strlen(extra) : 0,
                                   state.bytes, 4096, &state.size));
    return state;
}

static uint64_t character_hash(const actor *a) {
    uint64_t hash = 0;
    EXPECT_OK(amble_character_hash(a->scene->world, a->id, &hash));
    return hash;
}

/* Everything that a game can see, so that nothing that the hash leaves out goes unnoticed. */
static uint64_t outcome_of(const scene *s) {
    uint64_t outcome = world_hash(s) ^ event_digest(s);
    for (int i = 0; i < s->actor_count; i++) {
        amble_pose drawn;
        EXPECT_OK(amble_character_get_draw_pose(s->world, s->actors[i].id, 0.5, &drawn));
        outcome = digest(outcome, &drawn, sizeof drawn);
        outcome = digest(outcome, &s->actors[i].now, sizeof s->actors[i].now);
    }
    return outcome;
}

static void restoring_at_any_tick_replays_the_same_bits(scene *s) {
    enum { TICKS = 300, REPLAYED = 6 };
    bool into_another_world = s->case_index == 1;
    busy_scene *busy = busy_scene_create(s);
    saved states[TICKS];
    uint64_t outcomes[TICKS];
    for (int tick = 0; tick < TICKS; tick++) {
        states[tick] = save_world(s, NULL);
        busy_scene_run(busy, 1);
        outcomes[tick] = outcome_of(s);
    }
    busy = into_another_world ? busy_scene_create(scene_twin(s)) : busy;
    for (int i = 0; i < TICKS; i++) {
        int from = (i * 77 + 150) % TICKS; /* every tick, jumping both ways */
        describe(s, "restored to tick %d", from);
        EXPECT_OK(amble_world_restore(busy->scene->world, states[from].bytes, states[from].size));
        busy->scene->tick = from;
        for (int tick = from; tick < TICKS && (tick < from + REPLAYED || from == 0); tick++) {
            busy_scene_run(busy, 1);
            EXPECT(outcome_of(busy->scene) == outcomes[tick]);
        }
    }
}

static void pending_input_is_saved(scene *s) {
    amble_body_id floor = add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    command(hero, (amble_command){.move = {1, 0, 0}, .jump = true});
    add_force(hero, vec(0, 0, 900), AMBLE_FORCE);
    add_force(hero, vec(0, 0, 9), AMBLE_IMPULSE);
    EXPECT_OK(amble_character_set_gravity(s->world, hero->id, world_vector(s, vec(0, -3, 0))));
    move_body(s, floor, along(body_pose(s, floor).position, AXIS_X, 0.01), UNTURNED);
    saved state = save_world(s, NULL);
    run_for(s, 0.5);
    uint64_t expected = outcome_of(s);
    EXPECT_OK(amble_character_use_world_gravity(s->world, hero->id));
    walk(hero, ZERO);
    EXPECT_OK(amble_world_restore(s->world, state.bytes, state.size));
    run_for(s, 0.5);
    EXPECT(outcome_of(s) == expected);
}

static void body_first_moved_after_the_save_goes_back(scene *s) {
    amble_body_id door = add_block(s, vec(-1, -1, -1), vec(1, 1, 1));
    saved state = save_world(s, NULL);
    uint64_t before = world_hash(s);
    move_body(s, door, vec(5, 0, 0), UNTURNED);
    step(s);
    EXPECT_OK(amble_world_restore(s->world, state.bytes, state.size));
    EXPECT_VECTOR(body_pose(s, door).position, ZERO, 1e-9);
    EXPECT_NEAR(ground_height(s, 0, 0), 1, 1e-4);
    EXPECT(world_hash(s) == before);
}

static void character_state_moves_to_another_character(scene *s) {
    add_floor(s);
    s->def.solid = false;
    actor *original = spawn_at(s, 0, 0);
    actor *copy = spawn_at(s, 9, 9);
    command(original, (amble_command){.move = {2, 0, 1}, .jump = true, .height = 1.2});
    run_for(s, 0.3);
    EXPECT(character_hash(original) != character_hash(copy));
    saved state = save_character(original, NULL);
    EXPECT_OK(amble_character_restore(s->world, copy->id, state.bytes, state.size));
    DURING(s, 1) {
        EXPECT(character_hash(original) == character_hash(copy));
        EXPECT_VECTOR(copy->now.position, original->now.position, 0);
    }
}

static void games_own_bytes_come_back(scene *s) {
    actor *hero = spawn(s, ZERO);
    saved states[] = {save_world(s, "stamina"), save_character(hero, "stamina")};
    for (int i = 0; i < 2; i++) {
        const void *extra = NULL;
        size_t size = 0;
        EXPECT_OK(amble_state_get_extra(states[i].bytes, states[i].size, &extra, &size));
        EXPECT(size == 7 && memcmp(extra, "stamina", 7) == 0);
    }
    size_t needed = 0;
    uint8_t *short_buffer = scene_allocate(s, states[0].size - 1);
    EXPECT_RESULT(
        amble_world_save(s->world, "stamina", 7, short_buffer, states[0].size - 1, &needed),
        AMBLE_ERROR_BUFFER_TOO_SMALL);
    EXPECT_EQUAL(needed, states[0].size);
    EXPECT_RESULT(amble_world_restore(s->world, states[1].bytes, states[1].size),
                  AMBLE_ERROR_CORRUPT_DATA);
    EXPECT_RESULT(amble_character_restore(s->world, hero->id, states[0].bytes, states[0].size),
                  AMBLE_ERROR_CORRUPT_DATA);
}

static void damaged_state_is_refused(scene *s) {
    bool whole_world = s->case_index == 0;
    add_kinematic(s, face_def(s, ZERO, AXIS_Y, 9), AXIS_X);
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 0.1);
    saved state = whole_world ? save_world(s, "extra") : save_character(hero, "extra");
    run_for(s, 0.1);
    uint64_t before = world_hash(s);
    for (size_t i = 0; i < 2 * state.size; i++) {
        bool truncated = i < state.size;
        size_t size = truncated ? i : state.size;
        describe(s, "%s at byte %zu", truncated ? "cut" : "flipped",
                 truncated ? i : i - state.size);
        uint8_t *copy = memcpy(scene_allocate(s, size), state.bytes, size);
        if (!truncated) {
            copy[i - state.size] ^= (uint8_t)(1U << (i % 8));
        }
        amble_result result = whole_world ? amble_world_restore(s->world, copy, size)
                                          : amble_character_restore(s->world, hero->id, copy, size);
        EXPECT(result == AMBLE_ERROR_CORRUPT_DATA || result == AMBLE_ERROR_NEWER_VERSION);
        EXPECT(world_hash(s) == before);
    }
}

static void state_of_another_cast_is_refused(scene *s) {
    amble_body_id deck = add_kinematic(s, face_def(s, ZERO, AXIS_Y, 9), AXIS_X);
    spawn_at(s, 0, 0);
    actor *second = spawn_at(s, 2, 0);
    saved state = save_world(s, NULL);
    run_for(s, 0.1);
    if (s->case_index == 0) {
        spawn_at(s, -2, 0);
    } else if (s->case_index == 1) {
        EXPECT_OK(amble_character_destroy(s->world, second->id));
    } else {
        EXPECT_OK(amble_body_destroy(s->world, deck));
    }
    uint64_t before = world_hash(s);
    EXPECT_RESULT(amble_world_restore(s->world, state.bytes, state.size),
                  AMBLE_ERROR_STATE_MISMATCH);
    EXPECT(world_hash(s) == before);
}

SUITE(saved_state, TEST(restoring_at_any_tick_replays_the_same_bits, 2, COSTLY),
      TEST(pending_input_is_saved, 1, FEW_VARIANTS),
      TEST(body_first_moved_after_the_save_goes_back, 1, ONE_VARIANT),
      TEST(character_state_moves_to_another_character, 1, FEW_VARIANTS),
      TEST(games_own_bytes_come_back, 1, ONE_VARIANT),
      TEST(damaged_state_is_refused, 2, ONE_VARIANT),
      TEST(state_of_another_cast_is_refused, 3, ONE_VARIANT));
