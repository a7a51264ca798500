/* Which of the things that are due go in a packet, when not all of them fit. */
#ifndef AMBLE_NET_SERVER_SELECTION_H
#define AMBLE_NET_SERVER_SELECTION_H

#include "net/server/records.h"

/* Sets `chosen` on those that are most overdue for their urgency, and clears `due` on those of
 * which the client has the latest. Returns whether all that are due were chosen. */
bool amble_selection_choose(amble_net_server *server, uint32_t client, size_t room_bits);

/* The record that tells of it now. */
snapshot_record amble_selection_record(const amble_net_server *server, uint32_t client,
                                       interest *entry);

#endif
