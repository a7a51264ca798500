/* Where characters and bodies were in the latest ticks. */
#ifndef AMBLE_NET_SERVER_REWIND_H
#define AMBLE_NET_SERVER_REWIND_H

#include "net/server/records.h"

/* At the end of each tick. */
void amble_rewind_record(amble_net_server *server);

/* The nearest tick that is remembered of something that was first recorded in `first_tick`. */
double amble_rewind_within_memory(const amble_net_server *server, double tick, uint32_t first_tick);

static inline const past_capsule *past_capsule_at(const amble_net_server *server,
                                                  const server_character *subject, uint32_t tick) {
    return &subject->past[tick % server->end.timing.rewind_slots];
}

/* At any tick. Returns false for a body that has gone. */
bool amble_rewind_find_frame(const amble_net_server *server, uint32_t id, double tick,
                             amble_pose *pose);

/* At a remembered `tick`, on its ground as that was at `frame_tick`. Returns false if that has
 * gone. */
bool amble_rewind_find_stance(const amble_net_server *server, const server_character *subject,
                              double tick, double frame_tick, stance *found);

#endif
