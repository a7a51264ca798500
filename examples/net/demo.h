/* What the server and the bot share: their options, the level and the way they use ENet. */
#ifndef DEMO_H
#define DEMO_H

#include <enet/enet.h>
#include <stdbool.h>

#include "amble/amble.h"
#include "amble/net.h"

/* Client n steers the character with network id n. A real game would announce characters as they
 * come and go, on a reliable channel; here both ends make them all at the start. */
enum { PLAYER_COUNT = 8, DECK_ID = 1, TICK_RATE = 60 };

typedef struct demo_options {
    ENetAddress address; /* default 127.0.0.1:27960 */
    double seconds;      /* how long to run; default 10 */
    bool once;           /* the server stops when its first client leaves; default false */
} demo_options;

/* A walled deck that turns, with a character for each player. */
typedef struct demo_level {
    amble_world *world;
    amble_body_id deck;
    amble_character_id characters[PLAYER_COUNT];
} demo_level;

/* These print the cause and exit on failure. */
_Noreturn void demo_fail(const char *message);
void demo_check(amble_result result);
demo_options demo_start(int argc, char **argv);
demo_level demo_level_create(void);

/* Moves the deck to where it is in that tick, and steps the world. */
void demo_level_step(const demo_level *level, uint32_t tick);
amble_net_character_def demo_character_def(const demo_level *level, uint32_t id);

void demo_send(ENetPeer *peer, const void *bytes, size_t size);
double demo_seconds(void);

/* One line on how a connection went, and where on the deck its character stands. */
void demo_report(const char *who, const demo_level *level, amble_vec3 position,
                 const amble_net_stats *stats);

#endif
