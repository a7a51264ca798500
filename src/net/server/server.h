/* The server's calls that add, remove and read. */
#ifndef AMBLE_NET_SERVER_SERVER_H
#define AMBLE_NET_SERVER_SERVER_H

#include "net/server/records.h"

amble_result amble_server_find_peer(const amble_net_server *server, uint32_t client,
                                    server_peer **peer);
amble_result amble_server_check_client(const amble_net_server *server, uint32_t client);
amble_result amble_server_find_character(const amble_net_server *server, uint32_t id,
                                         server_character **subject);

#endif
