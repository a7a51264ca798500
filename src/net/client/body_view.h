/* Bodies on screen. News makes a replicated body jump in the world, and its view catch up. */
#ifndef AMBLE_NET_CLIENT_BODY_VIEW_H
#define AMBLE_NET_CLIENT_BODY_VIEW_H

#include "net/client/records.h"

/* News has moved the place where the body was a tick ago. */
void amble_body_view_add_error(const endpoint *end, body_display *display,
                               const amble_pose *believed, const amble_pose *known);

/* Once in each tick, with the body's pose at its end. */
void amble_body_view_update(const endpoint *end, body_display *display, const amble_pose *pose);

/* A frame's pose in a recent tick, with the error that it is now shown with. */
amble_pose amble_body_view_shown(const amble_net_client *client, const net_frame *frame);

/* What would take a character, as it is drawn, out of the bodies that it may push, as they are. */
vec3 amble_body_view_way_out(const amble_net_client *client, const net_member *member,
                             capsule_shape drawn);

#endif
