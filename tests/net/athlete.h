/* A game's abilities, with no network code: a sprint with stamina, a dash with a cooldown, and a
 * taunt that only other players care about. Plain C without cmocka, since the fuzzer uses it too.
 */
#ifndef AMBLE_TESTS_NET_ATHLETE_H
#define AMBLE_TESTS_NET_ATHLETE_H

#include "amble/amble.h"

#define SPRINT_SPEED 3.0 /* m/s, on top of its walk */
#define STAMINA 2.0      /* s */
#define DASH_LENGTH 3.0  /* m */
#define DASH_TIME 0.2    /* s */
#define COOLDOWN 1.5     /* s */

typedef struct athlete_input {
    amble_bool sprint, dash, taunt;
} athlete_input;

typedef struct athlete_state {
    double stamina, cooldown;
    uint32_t dashes; /* shared with other players */
    uint32_t reserved;
} athlete_state;

/* It also mantles ledges of 1 m. */
amble_result athlete_train(amble_world *world, amble_character_id character);

amble_result athlete_press(amble_world *world, amble_character_id character, athlete_input input);
athlete_input athlete_get_input(const amble_world *world, amble_character_id character);
athlete_state athlete_get_state(const amble_world *world, amble_character_id character);

#endif
