/* Notices which poses have changed enough to be sent again. */
#ifndef AMBLE_NET_SERVER_TRACKING_H
#define AMBLE_NET_SERVER_TRACKING_H

#include "net/server/records.h"

void amble_server_track_pose(amble_net_server *server, server_character *subject);

/* For an owner that follows the server, once the pose has been tracked. It points into `room`. */
void amble_server_pose_for_owner(const endpoint *end, const server_character *subject,
                                 wire_pose *pose, kept_bits *room);

#endif
