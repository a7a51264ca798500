/* A character's declared fields and its settings on the client: what the game gives between ticks,
 * and what the server says. */
#ifndef AMBLE_NET_CLIENT_ABILITIES_H
#define AMBLE_NET_CLIENT_ABILITIES_H

#include "net/client/records.h"

void amble_abilities_start(const endpoint *end, client_character *subject);

/* Before a tick: takes in what the game has declared, set and changed. */
void amble_abilities_read_game(endpoint *end, client_character *subject);

/* After it: the game finds its input as it left it, with its presses spent. */
void amble_abilities_return_to_game(const endpoint *end, client_character *subject);

/* The game's input for this tick, as the server will have it. */
void amble_abilities_record_input(const client_character *subject, owned_tick *record);

/* For a tick that the game gave none for. `before` may be null, or `record` itself. */
void amble_abilities_hold_input(const client_character *subject, owned_tick *record,
                                const owned_tick *before);

void amble_abilities_apply_input(const endpoint *end, const client_character *subject,
                                 const owned_tick *record);

/* These put the new state's or the new pose's into the world, before the rest of it. */
void amble_abilities_take_state(const endpoint *end, client_character *subject);
void amble_abilities_take_pose(const endpoint *end, const client_character *subject);

/* Fills in that part of an entry whose last command is for `tick`. Its fields are left in `room`.
 */
void amble_abilities_report(const endpoint *end, client_character *subject, uint32_t tick,
                            uint32_t command_count, bit_stream *room, input_entry *entry);

#endif
