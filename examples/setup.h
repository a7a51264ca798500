/* The set-up that the examples share, as hello.c spells it out. Y is up in all of them. */
#ifndef AMBLE_EXAMPLES_SETUP_H
#define AMBLE_EXAMPLES_SETUP_H

#include <math.h>
#include <stdbool.h>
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

static inline double dot(amble_vec3 a, amble_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double length(amble_vec3 a) {
    return sqrt(dot(a, a));
}

static inline amble_vec3 scale(amble_vec3 a, double factor) {
    return (amble_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline amble_vec3 add_scaled(amble_vec3 a, amble_vec3 b, double factor) {
    return (amble_vec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline amble_vec3 level(amble_vec3 a) {
    return (amble_vec3){a.x, 0, a.z};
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

static inline void add_box(amble_world *world, amble_vec3 min, amble_vec3 max) {
    add_body(world, box_def(world, min, max));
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

/* The helpers for declared fields take a pointer to the game's struct, or an array of fields. */
#define DECLARE(world, hero, set, fields, type)                                                    \
    check(amble_character_declare_fields(world, hero, set, fields, sizeof *(fields),               \
                                         sizeof(fields) / sizeof *(fields), sizeof(type)))
#define GET(world, hero, set, values)                                                              \
    check(amble_character_get_fields(world, hero, set, values, sizeof *(values)))
#define SET(world, hero, set, values)                                                              \
    check(amble_character_set_fields(world, hero, set, values, sizeof *(values)))

static inline void steer(amble_world *world, amble_character_id hero, amble_command command) {
    check(amble_walker_set_command(world, hero, &command, sizeof command));
}

static inline void run_for(amble_world *world, double seconds) {
    for (int tick = 0; tick + 0.5 < seconds * TICK_RATE; tick++) {
        check(amble_world_step(world, 1.0 / TICK_RATE));
    }
}

static inline void show(const amble_world *world, amble_character_id hero, const char *caption) {
    amble_character_state state = state_of(world, hero);
    printf("%s: x = %.1f, y = %.1f, ", caption, state.position.x, state.position.y);
    if (state.mode == AMBLE_MODE_WALK) {
        printf("%s the ground\n", state.ground == AMBLE_GROUND_STABLE ? "on" : "off");
    } else {
        printf("in mode %s\n", amble_world_get_mode_name(world, state.mode));
    }
}

/* Holds the stick at `move` for a while, and prints where that leaves the character. */
static inline void play(amble_world *world, amble_character_id hero, const char *caption,
                        amble_vec3 move, double seconds) {
    steer(world, hero, (amble_command){.move = move});
    run_for(world, seconds);
    show(world, hero, caption);
}

#endif
