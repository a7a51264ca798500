/* Notices when a replicated body's motion has changed enough to be sent again. */
#ifndef AMBLE_NET_SERVER_BODY_TRACKING_H
#define AMBLE_NET_SERVER_BODY_TRACKING_H

#include "net/server/records.h"

/* For the step's observer; the context is the server. */
void amble_server_see_impulse(void *context, const amble_impulse *impulse);

/* After the step. */
void amble_server_track_body(amble_net_server *server, server_body *subject);

#endif
