/* Saved games that outlive their handles. */
#include <string.h>

#include "support/runner.h"

typedef struct saved_game {
    uint8_t bytes[1 << 13];
    size_t size;
} saved_game;

static saved_game *save_world(scene *s) {
    saved_game *game = scene_allocate(s, sizeof *game);
    EXPECT_OK(amble_world_save(s->world, NULL, 0, game->bytes, sizeof game->bytes, &game->size));
    return game;
}

static amble_body_id add_ferry(scene *s, double x, double speed, uint64_t key) {
    amble_body_def def = block_def(s, vec(x - 2, -1, -2), vec(x + 2, 0, 2));
    def.key = key;
    return add_kinematic(s, def, vec(speed, 0, 0));
}

static actor *spawn_keyed(scene *s, double x, uint64_t key) {
    s->def.key = key;
    return spawn_at(s, x, 0);
}

static void restores_in_another_order(scene *s) {
    add_ferry(s, 0, 3, 1);
    add_ferry(s, 20, -1, 2);
    spawn_keyed(s, 0, 1);
    spawn_keyed(s, 20, 2);
    run_for(s, 1);
    const saved_game *game = save_world(s);
    scene *loaded = scene_twin(s);
    add_ferry(loaded, 50, 0, 2);
    amble_body_id ferry = add_ferry(loaded, 60, 0, 1);
    actor *second = spawn_keyed(loaded, 50, 2);
    actor *first = spawn_keyed(loaded, 60, 1);
    EXPECT_OK(amble_world_restore(loaded->world, game->bytes, game->size));
    EXPECT(AMBLE_SAME(ground_of(first).body, ferry));
    run_for(loaded, 1);
    EXPECT_VECTOR(first->now.position, vec(6, SKIN, 0), MILLIMETRE);
    EXPECT_VECTOR(second->now.position, vec(18, SKIN, 0), MILLIMETRE);
    EXPECT_EQUAL(first->events[AMBLE_EVENT_LANDED] + first->events[AMBLE_EVENT_LEFT_GROUND], 0);
}

static void says_what_is_missing_and_extra(scene *s) {
    add_floor(s);
    amble_body_id door = add_ferry(s, 30, 0, 5);
    actor *hero = spawn_keyed(s, 0, 1);
    amble_character_id enemy = spawn_keyed(s, 3, 2)->id;
    s->actor_count = 1;
    const saved_game *game = save_world(s);
    EXPECT_OK(amble_character_destroy(s->world, enemy));
    EXPECT_OK(amble_body_destroy(s->world, door));
    amble_character_id stranger = spawn_keyed(s, 6, 3)->id;
    s->actor_count = 1;
    teleport(hero, vec(-5, SKIN, 0));
    uint64_t hash = world_hash(s);
    EXPECT_RESULT(amble_world_restore(s->world, game->bytes, game->size),
                  AMBLE_ERROR_STATE_MISMATCH);
    EXPECT(strcmp(amble_world_last_error(s->world), "characters") == 0 && world_hash(s) == hash);

    amble_difference found[4];
    uint32_t count = 0;
    EXPECT_OK(amble_world_find_differences(s->world, game->bytes, game->size, found, sizeof *found,
                                           4, &count));
    EXPECT_EQUAL(count, 3);
    EXPECT(found[0].missing && found[0].key == 2 && AMBLE_IS_NULL(found[0].body));
    EXPECT(found[1].missing && found[1].key == 5 && AMBLE_IS_NULL(found[1].character));
    EXPECT(!found[2].missing && found[2].key == 3 && AMBLE_SAME(found[2].character, stranger));
    EXPECT_OK(amble_world_restore_matching(s->world, game->bytes, game->size));
    refresh(hero);
    EXPECT_NEAR(hero->now.position.x, 0, 1e-9);

    EXPECT_OK(amble_character_destroy(s->world, stranger));
    actor *again = spawn_keyed(s, 9, 2);
    add_ferry(s, 40, 0, 5);
    EXPECT_OK(amble_world_restore(s->world, game->bytes, game->size));
    refresh(again);
    EXPECT_NEAR(again->now.position.x, 3, 1e-9);
}

static void rider_does_not_trust_a_reused_handle(scene *s) {
    bool same_shape = s->case_index == 1;
    add_ferry(s, 0, 3, 0);
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 1);
    saved_game game;
    EXPECT_OK(amble_character_save(s->world, hero->id, NULL, 0, game.bytes, sizeof game.bytes,
                                   &game.size));
    scene *loaded = scene_twin(s);
    add_block(loaded, vec(48, -1, -2), vec(52, same_shape ? 0 : 1, 2));
    amble_body_id ferry = add_ferry(loaded, 3, 3, 0);
    hero = spawn(loaded, vec(0, 9, 0));
    EXPECT_OK(amble_character_restore(loaded->world, hero->id, game.bytes, game.size));
    run_for(loaded, 0.5);
    EXPECT(AMBLE_SAME(ground_of(hero).body, ferry));
    EXPECT_VECTOR(hero->now.position, vec(4.5, SKIN, 0), MILLIMETRE);
}

static void keys_are_found_until_they_go(scene *s) {
    enum { KEYS = 500 };
    amble_body_def def = shape_def(box_shape(s, vec(1, 1, 1)), ZERO);
    amble_body_id bodies[KEYS];
    uint64_t keys[KEYS];
    for (int i = 0; i < KEYS; i++) {
        def.key = keys[i] = random_bits(&s->dice) | 1U;
        EXPECT_OK(amble_body_create(s->world, &def, &bodies[i]));
    }
    amble_body_id found;
    EXPECT_RESULT(amble_body_create(s->world, &def, &found), AMBLE_ERROR_DUPLICATE);
    EXPECT_RESULT(amble_body_set_def(s->world, bodies[0], &def), AMBLE_ERROR_DUPLICATE);
    for (int i = 0; i < KEYS; i += 2) {
        EXPECT_OK(amble_body_destroy(s->world, bodies[i]));
    }
    for (int i = 0; i < KEYS; i++) {
        EXPECT_OK(amble_world_find_body(s->world, keys[i], &found));
        EXPECT(i % 2 == 0 ? AMBLE_IS_NULL(found) : AMBLE_SAME(found, bodies[i]));
    }
    amble_character_id made = spawn_keyed(s, 9, keys[1])->id;
    amble_character_id hero;
    EXPECT_RESULT(amble_character_create(s->world, &s->def, &hero), AMBLE_ERROR_DUPLICATE);
    EXPECT_OK(amble_world_find_character(s->world, keys[1], &hero));
    EXPECT(AMBLE_SAME(hero, made));
}

SUITE(keys, TEST(restores_in_another_order, 1, FEW_VARIANTS),
      TEST(says_what_is_missing_and_extra, 1, ONE_VARIANT),
      TEST(rider_does_not_trust_a_reused_handle, 2, FEW_VARIANTS),
      TEST(keys_are_found_until_they_go, 1, ONE_VARIANT));
