/* Lag compensation: where characters were in recent ticks, and rays against them. */
#ifndef AMBLE_NET_SERVER_REWIND_H
#define AMBLE_NET_SERVER_REWIND_H

#include "net/server/records.h"

/* As a tick ends. */
void amble_rewind_record(amble_net_server *server);

#endif
