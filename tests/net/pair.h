/* A small server and client with no link between them: the caller carries the packets, or forges
 * them. Plain C without cmocka, since the fuzzer uses it too.
 *
 * Client 1 owns characters 1, 2 and 3, one in each mode; client 2, which never speaks, owns 4; and
 * 5 is nobody's and interpolated. All stand on body 1, a replicated deck that slides and turns. */
#ifndef AMBLE_TESTS_NET_PAIR_H
#define AMBLE_TESTS_NET_PAIR_H

#include <stdbool.h>

#include "amble/amble.h"
#include "amble/net.h"

enum { PAIR_CHARACTERS = 5 };

typedef struct datagram {
    size_t size;
    uint8_t bytes[AMBLE_NET_MAX_PACKET + 1];
} datagram;

typedef struct pair_end {
    amble_world *world;
    amble_body_id deck;
    amble_character_id characters[PAIR_CHARACTERS];
} pair_end;

typedef struct pair {
    pair_end host, guest;
    amble_net_server *server;
    amble_net_client *client;
    datagram up, down; /* the latest that each end wrote; of size 0 if none was due */
} pair;

/* Returns the first failure. Either way it is to be destroyed. `world` may be null. */
amble_result pair_create(pair *p, const amble_world_def *world);
void pair_destroy(pair *p);

/* One tick of that end, with a fixed course of commands, pushes and switches. */
amble_result pair_tick_server(pair *p);
amble_result pair_tick_client(pair *p);

/* Ticks both, and delivers their packets at once. */
amble_result pair_play(pair *p, int ticks);

#endif
