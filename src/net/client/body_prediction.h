/* Steps the bodies that a predicted character may push: through the game's callback, or else as
 * crates that slide. */
#ifndef AMBLE_NET_CLIENT_BODY_PREDICTION_H
#define AMBLE_NET_CLIENT_BODY_PREDICTION_H

#include "net/client/records.h"

/* Those that have been predicted up to the tick before. */
void amble_client_step_bodies(amble_net_client *client, uint32_t tick);

/* For the step's observer; the context is the client. */
void amble_client_see_impulse(void *context, const amble_impulse *impulse);

#endif
