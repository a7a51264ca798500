/* The part that is the same on every engine. */
#ifndef EXAMPLE_HERO_H
#define EXAMPLE_HERO_H

#include <amble/amble.h>
#include <amble/host.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TICK (1.0 / 60)
#define TICK_COUNT 180
#define CRATE_START 2.0 /* m along X */

static inline void check(amble_result result) {
    if (result != AMBLE_OK) {
        fprintf(stderr, "%s\n", amble_result_message(result));
        exit(EXIT_FAILURE);
    }
}

/* It starts at the origin, and walks along X. */
static inline void add_hero(amble_world *world, amble_host *host) {
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));
    check(amble_host_add_character(host, hero));

    amble_command command;
    memset(&command, 0, sizeof command);
    command.move.x = 2;
    check(amble_walker_set_command(world, hero, &command, sizeof command));
}

static inline int report(double crate_x) {
    printf("The hero pushed the crate %.1f m.\n", crate_x - CRATE_START);
    return crate_x > CRATE_START + 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
