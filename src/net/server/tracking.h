/* Notices which poses and motions have changed enough to be sent again. */
#ifndef AMBLE_NET_SERVER_TRACKING_H
#define AMBLE_NET_SERVER_TRACKING_H

#include "net/server/records.h"

void amble_server_track_body(amble_net_server *server, server_body *subject);
void amble_server_track_pose(amble_net_server *server, server_character *subject);

#endif
