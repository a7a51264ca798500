/* What the server and the bot share: their options and the way they use ENet. */
#ifndef DEMO_H
#define DEMO_H

#include <enet/enet.h>
#include <stdbool.h>

#include "amble/amble.h"
#include "amble/net.h"

/* Client n steers the character with network id n. A real game would announce characters as they
 * come and go, on a reliable channel; here both ends make them all at the start. */
enum { PLAYER_COUNT = 64, DECK_ID = 1, TICK_RATE = 60 };

typedef struct demo_options {
    ENetAddress address; /* default 127.0.0.1:27960 */
    double seconds;      /* how long to run; default 10 */
    bool once;           /* the server stops when its last client leaves; default false */
    uint32_t bots;       /* clients that the bot program runs; default 1 */
} demo_options;

/* These print the cause and exit on failure. */
_Noreturn void demo_fail(const char *message);
void demo_check(amble_result result);
demo_options demo_start(int argc, char **argv);

void demo_send(ENetPeer *peer, const void *bytes, size_t size);
double demo_seconds(void);

#endif
