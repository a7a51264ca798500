/* Whether a character has to do with things that its owner knows only roughly. */
#ifndef AMBLE_NET_SERVER_TOUCHING_H
#define AMBLE_NET_SERVER_TOUCHING_H

#include "net/server/records.h"

/* Whether any is near enough to explain a report that is off. */
bool amble_touching_is_possible(const amble_net_server *server, const server_character *subject);

/* Something has been removed from that box, or has leapt out of it. Owners nearby may run into it
 * until they hear. */
void amble_touching_note_departure(const amble_net_server *server, bounds box);
void amble_touching_note_character_gone(const amble_net_server *server,
                                        const server_character *subject);

/* m from where it should be, beyond which a thing has leapt. */
#define LEAP_DISTANCE 1.0

/* After its tick. Reports say nothing of the latest state until a round trip has passed, so this
 * asks for another if such things have acted on it meanwhile. */
void amble_touching_follow_up(const amble_net_server *server, server_character *subject);

/* For a prediction that is off by `error` metres. Against something on the move, a millimetre grows
 * into centimetres within a round trip, and the client's replay with the next snapshot mostly mends
 * that. Returns whether there is still time for it to. */
bool amble_touching_may_mend(const amble_net_server *server, server_character *subject,
                             double error);

#endif
