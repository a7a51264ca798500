/* Compares what a client drew with where the server had its character in the same tick. The client
 * is ahead, so both are remembered for a while. Ticks here count from the scene's start. */
#ifndef TOOL_NET_COMPARISON_H
#define TOOL_NET_COMPARISON_H

#include "net/peer.h"

typedef struct drawn_character {
    uint32_t tick; /* the client's as it drew */
    amble_net_view view;
    double shown_tick;
    amble_vec3 local; /* m, in the frame of the view's body, without step smoothing */
} drawn_character;

typedef struct comparison {
    uint32_t length;       /* ticks remembered */
    uint32_t client_count; /* the first characters are the clients' */
    uint32_t moving_count;
    uint32_t *moving_index;  /* by body: its place among those that move */
    amble_pose *body_poses;  /* the server's, by tick and moving body */
    amble_vec3 *positions;   /* the server's, by tick and client */
    drawn_character *drawn;  /* by tick and client */
    drawn_character *latest; /* by client: what was on screen in the tick last compared */
    double max_error;        /* m */
} comparison;

/* A failure leaves it to be destroyed. */
bool comparison_create(comparison *record, const peer *host, problem *error);
void comparison_destroy(comparison *record);

/* Call each after every tick of that machine, once the scene has started. */
void comparison_add_client(comparison *record, const peer *guest, uint32_t character);
void comparison_add_server(comparison *record, const peer *host);

#endif
