/* The steps that bodies made in recent ticks, so that characters can meet them again. */
#ifndef AMBLE_NET_CLIENT_BODIES_H
#define AMBLE_NET_CLIENT_BODIES_H

#include "net/client/records.h"

static inline body_travel *travel_at(const amble_net_client *client, const client_body *subject,
                                     uint32_t tick) {
    return &subject->travels[tick % client->end.timing.history];
}

static inline const body_object *in_world(const amble_net_client *client,
                                          const client_body *subject) {
    return world_find_body(client->end.world, member_body(&subject->member));
}

void amble_client_start_body(const amble_net_client *client, client_body *subject);

/* Records the step that the world has just made, and moves the replicated bodies. */
void amble_client_record_bodies(amble_net_client *client);

/* As the client's tick ends. */
void amble_client_show_bodies(amble_net_client *client);

/* Puts every body back to the step that it made in that tick. */
void amble_client_load_bodies(const amble_net_client *client, uint32_t tick);

/* A frame at the end of a tick, which is brought within the history. */
net_frame amble_client_frame_at(const amble_net_client *client, uint32_t id, uint32_t tick);

#endif
