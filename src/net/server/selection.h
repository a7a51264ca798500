/* Which of the things that are due go in a packet, when not all of them fit. */
#ifndef AMBLE_NET_SERVER_SELECTION_H
#define AMBLE_NET_SERVER_SELECTION_H

#include "net/server/records.h"

/* Sets `chosen` on those that are most overdue for their urgency, and clears `due` on those of
 * which the client has the latest. Returns whether all that are due were chosen. `ranking` is room
 * for one of each interest. */
bool amble_selection_choose(const amble_net_server *server, uint32_t client, size_t room_bits,
                            ranked_interest *ranking);

/* Writes the record that tells of it now. Returns whether that has an anchor. */
bool amble_selection_write(const amble_net_server *server, uint32_t client, interest *entry,
                           bit_stream *stream, uint32_t *previous_id);

#endif
