/* The set-up that the examples share, as hello.c spells it out. Y is up in all of them. */
#ifndef AMBLE_EXAMPLES_SETUP_H
#define AMBLE_EXAMPLES_SETUP_H

#include <stdio.h>
#include <stdlib.h>

#include <amble/amble.h>

#define TICK_RATE 60 /* Hz */

static inline void check(amble_result result) {
    if (result != AMBLE_OK) {
        fprintf(stderr, "%s\n", amble_result_message(result));
        exit(EXIT_FAILURE);
    }
}

static inline amble_body_def box_def(amble_world *world, amble_vec3 min, amble_vec3 max) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.position = (amble_vec3){(min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2};
    amble_vec3 size = {max.x - min.x, max.y - min.y, max.z - min.z};
    check(amble_shape_create_box(world, size, &def.shape));
    return def;
}

static inline void add_body(amble_world *world, amble_body_def def) {
    amble_body_id body;
    check(amble_body_create(world, &def, &body));
}

static inline amble_character_state state_of(const amble_world *world, amble_character_id hero) {
    amble_character_state state;
    check(amble_character_get_state(world, hero, &state, sizeof state));
    return state;
}

static inline amble_command command_of(const amble_world *world, amble_character_id hero) {
    amble_command command;
    check(amble_walker_get_command(world, hero, &command, sizeof command));
    return command;
}

/* From a hook: adds that many times gravity upwards, so that 1 makes the character weightless. */
static inline void lift(const amble_tick *tick, double gravities) {
    amble_vec3 upwards = {0, -gravities * state_of(tick->world, tick->character).gravity.y, 0};
    check(amble_character_add_force(tick->world, tick->character, upwards, AMBLE_ACCELERATION));
    check(amble_character_leave_ground(tick->world, tick->character));
}

/* Holds the stick at `move` for a while, and prints where that leaves the character. */
static inline void play(amble_world *world, amble_character_id hero, const char *caption,
                        amble_vec3 move, double seconds) {
    amble_command command = {.move = move};
    check(amble_walker_set_command(world, hero, &command, sizeof command));
    for (int tick = 0; tick + 0.5 < seconds * TICK_RATE; tick++) {
        check(amble_world_step(world, 1.0 / TICK_RATE));
    }
    amble_character_state state = state_of(world, hero);
    printf("%s: x = %.1f, y = %.1f, %s the ground\n", caption, state.position.x, state.position.y,
           state.ground == AMBLE_GROUND_STABLE ? "on" : "off");
}

#endif
