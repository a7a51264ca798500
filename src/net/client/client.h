/* The client's calls that add, remove and read. */
#ifndef AMBLE_NET_CLIENT_CLIENT_H
#define AMBLE_NET_CLIENT_CLIENT_H

#include "net/client/records.h"

/* Makes room for its history. Returns false if memory runs out. */
bool amble_client_prepare_to_own(amble_net_client *client, client_character *subject);

#endif
