/* Judges a client's reports. */
#ifndef AMBLE_NET_SERVER_VALIDATION_H
#define AMBLE_NET_SERVER_VALIDATION_H

#include "net/server/records.h"

void amble_server_note_missed_command(amble_net_server *server, server_character *subject);

/* After the character's tick. `report` is null if there is none for that tick. */
void amble_server_check_tick(amble_net_server *server, server_character *subject,
                             const wire_report *report);

#endif
