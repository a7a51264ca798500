/* Chooses the characters and bodies that one which this client moves may meet. They are simulated
 * up to the client's own tick, with it, as they will be on the server. */
#ifndef AMBLE_NET_CLIENT_CONTACT_H
#define AMBLE_NET_CLIENT_CONTACT_H

#include "net/client/records.h"

/* Before the tick is planned. */
void amble_contact_choose(amble_net_client *client);

#endif
