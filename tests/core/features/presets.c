/* Each preset moves as the manual's values say it must. */
#include "support/runner.h"

#include <string.h>

typedef struct feel {
    amble_preset preset;
    double jump_height, gravity_scale, ground_response, air_acceleration;
    int jumps;
} feel;

static const feel feels[] = {{AMBLE_PRESET_PLATFORMER, 2, 2.5, 0.04, 40, 2},
                             {AMBLE_PRESET_SHOOTER, 1, 1.6, 0.08, 8, 1},
                             {AMBLE_PRESET_PHYSICAL, 0.5, 1, 0.25, 0, 1}};

static actor *spawn_with(scene *s, const feel *wanted) {
    add_floor(s);
    EXPECT_OK(amble_character_def_apply_preset(&s->def, wanted->preset));
    return spawn_at(s, 0, 0);
}

static void jumps_as_high_and_as_long_as_its_gravity_gives(scene *s) {
    const feel *wanted = &feels[s->case_index];
    actor *hero = spawn_with(s, wanted);
    double flight = 2 * sqrt(2 * wanted->jump_height / (GRAVITY * wanted->gravity_scale));
    jump(hero);
    step(s);
    run_until_ground(hero, AMBLE_GROUND_STABLE, 2);
    EXPECT_NEAR(s->time, flight, s->dt);
    /* The top falls between two ticks. */
    double missed = 0.5 * GRAVITY * wanted->gravity_scale * pow(0.5 * s->dt, 2);
    EXPECT_NEAR(hero->highest, SKIN + wanted->jump_height, missed + MILLIMETRE);

    for (int press = 0; press < 3; press++) {
        jump(hero);
        run_for(s, 0.25 * flight);
    }
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_JUMPED], 1 + wanted->jumps);
}

static void starts_at_its_response(scene *s) {
    const feel *wanted = &feels[s->case_index];
    actor *hero = spawn_with(s, wanted);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 0.1);
    EXPECT_NEAR(hero->now.velocity.x, WALK * (1 - exp(-s->time / wanted->ground_response)), 1e-3);
}

static void steers_in_the_air_at_its_acceleration(scene *s) {
    const feel *wanted = &feels[s->case_index];
    actor *hero = spawn_with(s, wanted);
    jump(hero);
    step(s);
    walk(hero, vec(2 * WALK, 0, 0));
    run_for(s, 0.1);
    EXPECT_NEAR(hero->now.velocity.x, wanted->air_acceleration * 0.1, 1e-3);
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static void one_replaces_another_and_leaves_the_rest(scene *s) {
    amble_character_def plain;
    amble_character_def_init(&plain, sizeof plain);
    plain.radius = 0.4;
    plain.mass = 90;
    plain.shape = AMBLE_CHARACTER_BOX;
    plain.context = s;
    amble_character_def def = plain;
    EXPECT_OK(amble_character_def_apply_preset(&def, feels[s->case_index].preset));
    EXPECT(def.radius == 0.4 && def.mass == 90 && def.shape == AMBLE_CHARACTER_BOX);
    EXPECT_OK(amble_character_def_apply_preset(&def, AMBLE_PRESET_DEFAULT));
    EXPECT(same_bytes(&def, &plain, sizeof def));
}

static void refuses_bad_input_and_keeps_within_an_old_def(scene *s) {
    amble_character_def def = s->def;
    EXPECT_RESULT(amble_character_def_apply_preset(NULL, AMBLE_PRESET_SHOOTER),
                  AMBLE_ERROR_NULL_ARGUMENT);
    EXPECT_RESULT(amble_character_def_apply_preset(&def, AMBLE_PRESET_PHYSICAL + 1),
                  AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    EXPECT(same_bytes(&def, &s->def, sizeof def));
    def.struct_size = 0;
    EXPECT_RESULT(amble_character_def_apply_preset(&def, AMBLE_PRESET_SHOOTER),
                  AMBLE_ERROR_STRUCT_SIZE);

    const size_t old_size = offsetof(amble_character_def, key);
    def.struct_size = (uint32_t)old_size;
    EXPECT_OK(amble_character_def_apply_preset(&def, AMBLE_PRESET_PLATFORMER));
    EXPECT_EQUAL(def.max_jumps, 2);
    EXPECT(same_bytes(&def.key, &s->def.key, sizeof def - old_size));
}

SUITE(presets, TEST(jumps_as_high_and_as_long_as_its_gravity_gives, COUNT(feels), FEW_VARIANTS),
      TEST(starts_at_its_response, COUNT(feels), FEW_VARIANTS),
      TEST(steers_in_the_air_at_its_acceleration, COUNT(feels), FEW_VARIANTS),
      TEST(one_replaces_another_and_leaves_the_rest, COUNT(feels), ONE_VARIANT),
      TEST(refuses_bad_input_and_keeps_within_an_old_def, 1, ONE_VARIANT));
