/* What each client is told: first about its own characters, then whatever else has changed. */
#ifndef AMBLE_NET_SERVER_SNAPSHOT_H
#define AMBLE_NET_SERVER_SNAPSHOT_H

#include "net/server/records.h"

/* Sets the client's `packet_due`, and does all the work that its packet shares with others. */
amble_result amble_snapshot_plan(amble_net_server *server, uint32_t client);

/* For a packet that is due. It changes only what is that client's, so others may be written at the
 * same time. The world must be held, since the game's priority is called. */
amble_result amble_snapshot_write(const amble_net_server *server, uint32_t client,
                                  packet_scratch *scratch, void *packet, size_t *size);

#endif
