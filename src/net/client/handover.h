/* A client on its way from one server to another. */
#ifndef AMBLE_NET_CLIENT_HANDOVER_H
#define AMBLE_NET_CLIENT_HANDOVER_H

#include "net/client/records.h"

/* After each snapshot that is taken. */
void amble_handover_advance(amble_net_client *client);

#endif
