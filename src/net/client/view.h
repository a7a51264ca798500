/* From simulated ticks to the screen. */
#ifndef AMBLE_NET_CLIENT_VIEW_H
#define AMBLE_NET_CLIENT_VIEW_H

#include "net/client/records.h"

/* Records the character as the world has it, with the bodies loaded for that tick. */
void amble_client_record_sample(const amble_net_client *client, client_character *subject,
                                uint32_t tick);

/* Fills the ticks between two samples. */
void amble_client_blend_samples(const amble_net_client *client, client_character *subject,
                                pose_sample earlier, uint32_t from, uint32_t to);

/* At any moment; the nearest that is known. */
pose_sample amble_client_sample_at(const amble_net_client *client, const client_character *subject,
                                   double tick);

/* How many ticks behind the client's it should be shown. */
double amble_client_wanted_delay(const amble_net_client *client, const client_character *subject);
void amble_client_start_display(const amble_net_client *client, client_character *subject);
void amble_client_update_display(const amble_net_client *client, client_character *subject);

#endif
