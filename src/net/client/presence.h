/* What the server is telling this client of, and what becomes of the rest. */
#ifndef AMBLE_NET_CLIENT_PRESENCE_H
#define AMBLE_NET_CLIENT_PRESENCE_H

#include "net/client/records.h"

/* Makes room for a packet of this many records. */
bool amble_presence_reserve(amble_net_client *client, uint32_t records);

/* Notes that something is relevant or has left, and passes on a pose or a motion. */
void amble_presence_take(amble_net_client *client, const snapshot_record *record, uint32_t tick);

/* Gives one that the game has just added the news that came before. */
void amble_presence_greet_character(const amble_net_client *client, client_character *subject);
void amble_presence_greet_body(const amble_net_client *client, client_body *subject);

/* Whatever only an earlier server has spoken of leaves. */
void amble_presence_drop_unconfirmed(amble_net_client *client);

/* Before a tick: with a relevance radius, whatever is not relevant blocks nothing. */
void amble_presence_apply(amble_net_client *client);

/* Undoes that, for one that is handed back to the game. */
void amble_presence_restore_character(const endpoint *end, client_character *subject);
void amble_presence_restore_body(const endpoint *end, client_body *subject);

#endif
