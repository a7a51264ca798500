/* A dash: a short, level burst along the facing, which wraps the walker. Its timer is the game's
 * own state, so it is saved beside the character's and a rollback takes it along. */
#include <string.h>

#include "setup.h"

#define DASH_SPEED 20.0 /* m/s */
#define DASH_TICKS 12
#define COOLDOWN_TICKS 45

typedef struct dash {
    int32_t ticks_until_ready; /* counts down through the dash, then through the cooldown */
} dash;

static void press_dash(dash *ability) {
    if (ability->ticks_until_ready == 0) {
        ability->ticks_until_ready = DASH_TICKS + COOLDOWN_TICKS;
    }
}

static void dash_or_walk(void *context, const amble_tick *tick) {
    dash *ability = context;
    int32_t dash_ticks_left = ability->ticks_until_ready - COOLDOWN_TICKS;
    ability->ticks_until_ready -= ability->ticks_until_ready > 0;
    amble_character_state state = state_of(tick->world, tick->character);
    if (dash_ticks_left > 0) {
        amble_vec3 velocity = {DASH_SPEED * state.facing.x, 0, DASH_SPEED * state.facing.z};
        check(amble_character_set_velocity(tick->world, tick->character, velocity));
        lift(tick, 1);
        return;
    }
    if (dash_ticks_left == 0) {
        check(amble_character_set_velocity(tick->world, tick->character, (amble_vec3){0, 0, 0}));
    }
    amble_walker_update_velocity(NULL, tick);
}

static void roll_back(amble_world *world, amble_character_id hero, dash *ability, const void *saved,
                      size_t size) {
    const void *extra;
    size_t extra_size;
    check(amble_state_get_extra(saved, size, &extra, &extra_size));
    check(extra_size == sizeof *ability ? AMBLE_OK : AMBLE_ERROR_CORRUPT_DATA);
    check(amble_character_restore(world, hero, saved, size));
    memcpy(ability, extra, sizeof *ability);
}

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    add_body(world, box_def(world, (amble_vec3){-9, -1, -2}, (amble_vec3){0.5, 0, 2}));
    add_body(world, box_def(world, (amble_vec3){3.5, -1, -2}, (amble_vec3){9, 0, 2}));
    add_body(world, box_def(world, (amble_vec3){7, 0, -2}, (amble_vec3){7.05, 3, 2}));

    dash ability = {0};
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.facing = (amble_vec3){1, 0, 0};
    def.update_velocity = dash_or_walk;
    def.context = &ability;
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));

    const amble_vec3 still = {0, 0, 0};
    press_dash(&ability);
    play(world, hero, "half-way over a gap", still, 0.1);
    uint8_t saved[4096];
    size_t size;
    check(amble_character_save(world, hero, &ability, sizeof ability, saved, sizeof saved, &size));
    play(world, hero, "across", still, 0.3);
    roll_back(world, hero, &ability, saved, size);
    play(world, hero, "rolled back, and across again", still, 0.3);
    press_dash(&ability);
    play(world, hero, "pressed too soon", still, 1);
    press_dash(&ability);
    play(world, hero, "dashed into a thin wall", still, 0.5);
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
