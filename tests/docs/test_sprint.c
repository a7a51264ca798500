/* The sprint that docs/modes.md begins with. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "sprint_sample.h"

enum { RATE = 60 };

static amble_world *create_level(void) {
    amble_world *world;
    assert_int_equal(amble_world_create(NULL, &world), AMBLE_OK);
    amble_body_def floor;
    amble_body_def_init(&floor, sizeof floor);
    floor.position.y = -0.5;
    assert_int_equal(amble_shape_create_box(world, (amble_vec3){200, 1, 200}, &floor.shape),
                     AMBLE_OK);
    amble_body_id body;
    assert_int_equal(amble_body_create(world, &floor, &body), AMBLE_OK);
    return world;
}

static double speed_after(amble_world *world, amble_character_id hero, double seconds) {
    for (int tick = 0; tick + 0.5 < seconds * RATE; tick++) {
        assert_int_equal(amble_world_step(world, 1.0 / RATE), AMBLE_OK);
    }
    amble_character_state state;
    assert_int_equal(amble_character_get_state(world, hero, &state, sizeof state), AMBLE_OK);
    return state.velocity.z;
}

static uint64_t use_up_one_second_of_stamina(amble_world *world, amble_character_id hero) {
    assert_float_equal(speed_after(world, hero, 0.95), 8, 0.01);
    assert_float_equal(speed_after(world, hero, 0.55), 4, 0.01);
    uint64_t hash;
    assert_int_equal(amble_world_hash(world, &hash), AMBLE_OK);
    return hash;
}

static void stamina_runs_out_rolls_back_and_returns(void **state) {
    (void)state;
    amble_world *world = create_level();
    amble_character_id hero = create_sprinter(world);
    const amble_command command = {.move = {0, 0, 4}};
    assert_int_equal(amble_walker_set_command(world, hero, &command, sizeof command), AMBLE_OK);
    assert_float_equal(speed_after(world, hero, 1), 4, 0.01);
    hold_sprint(world, hero, 1);
    assert_float_equal(speed_after(world, hero, 1), 8, 0.01);
    uint8_t saved[4096];
    size_t size;
    assert_int_equal(amble_world_save(world, NULL, 0, saved, sizeof saved, &size), AMBLE_OK);
    uint64_t first = use_up_one_second_of_stamina(world, hero);

    hold_sprint(world, hero, 0);
    assert_float_equal(speed_after(world, hero, 1), 4, 0.01);
    hold_sprint(world, hero, 1);
    use_up_one_second_of_stamina(world, hero);

    hold_sprint(world, hero, 0);
    assert_int_equal(amble_world_restore(world, saved, size), AMBLE_OK);
    assert_int_equal(use_up_one_second_of_stamina(world, hero), first);
    assert_int_equal(amble_world_destroy(world), AMBLE_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(stamina_runs_out_rolls_back_and_returns)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
