#include "net/client/handover.h"

#include "net/client/presence.h"

#define SETTLING_TIME 1.0 /* s */

amble_result amble_net_client_change_server(amble_net_client *client) {
    if (!client) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(amble_endpoint_enter(&client->end));
    client->awaits_server = true;
    client->acknowledged_tick = client->run_limit = 0;
    client->clock.offset = (offset_estimate){0};
    for (uint32_t i = 0; i < client->known.count; i++) {
        client->known.items[i].awaits_server = true;
    }
    for (uint32_t i = 0; i < client->end.characters.by_id.count; i++) {
        client_character *subject = client_character_at(client, i);
        subject->awaits_server = subject->owned;
        subject->has_new_state = false;
        subject->new_state_tick = subject->effect_count = 0;
    }
    return AMBLE_OK;
}

void amble_handover_advance(amble_net_client *client) {
    if (client->awaits_server) {
        client->awaits_server = false;
        client->settling_until =
            client->snapshot_tick + ticks_in(&client->end.timing, SETTLING_TIME);
    }
    if (client->settling_until == 0 || client->snapshot_tick < client->settling_until) {
        return;
    }
    client->settling_until = 0;
    amble_presence_drop_unconfirmed(client);
    for (uint32_t i = 0; i < client->end.characters.by_id.count; i++) {
        client_character *subject = client_character_at(client, i);
        subject->owned = subject->owned && !subject->awaits_server;
        subject->awaits_server = false;
    }
}
