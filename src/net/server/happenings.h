/* Jumps, landings, knock-backs and shared presses, which poses tell other players of. */
#ifndef AMBLE_NET_SERVER_HAPPENINGS_H
#define AMBLE_NET_SERVER_HAPPENINGS_H

#include "net/server/records.h"

/* For the step's observer; the context is the server. */
void amble_happenings_see_event(void *context, const amble_event *event);

/* Just before the step. */
void amble_happenings_see_input(const endpoint *end, server_character *subject);

/* Presses are told only if there is `room` for them. */
void amble_happenings_tell(const endpoint *end, const server_character *subject, wire_pose *pose,
                           kept_bits *room);

#endif
