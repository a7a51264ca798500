/* The game that the server and the bots both build. */
#ifndef LEVEL_H
#define LEVEL_H

#include "dash.h"

/* A walled deck that turns, with a character for each player. */
typedef struct demo_level {
    amble_world *world;
    amble_body_id deck;
    amble_character_id characters[PLAYER_COUNT];
} demo_level;

demo_level demo_level_create(void);

/* Moves the deck to where it is in that tick, and steps the world. */
void demo_level_step(const demo_level *level, uint32_t tick);

amble_net_def demo_net_def(void);
amble_net_character_def demo_character_def(const demo_level *level, uint32_t id);

/* One line on how a connection went, and where on the deck its character stands. */
void demo_report(const char *who, const demo_level *level, uint32_t id, amble_vec3 position,
                 const amble_net_stats *stats);

#endif
