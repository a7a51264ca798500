/* Root motion sets a character's velocity outright, so a client could fly by it. This holds it to a
 * budget of height and of time off the ground. */
#ifndef AMBLE_NET_SERVER_ROOT_MOTION_H
#define AMBLE_NET_SERVER_ROOT_MOTION_H

#include "net/server/records.h"

/* Before the tick: cuts the command, and the speed that the last one left, to the budget. Returns
 * whether either had to be cut. */
bool amble_root_motion_limit(const endpoint *end, server_character *subject,
                             amble_command *command);

/* After the tick. */
void amble_root_motion_account(const endpoint *end, server_character *subject);

#endif
