/* Events and presses of characters that follow the server. Each is given to the game once, when the
 * view reaches its tick. */
#ifndef AMBLE_NET_CLIENT_HAPPENINGS_H
#define AMBLE_NET_CLIENT_HAPPENINGS_H

#include "net/client/records.h"

/* From the new pose. */
void amble_happenings_take(client_character *subject);

/* As a tick ends. */
void amble_happenings_show(const endpoint *end, client_character *subject);

#endif
