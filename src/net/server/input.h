/* An owner's commands, from their arrival until their tick. */
#ifndef AMBLE_NET_SERVER_INPUT_H
#define AMBLE_NET_SERVER_INPUT_H

#include "net/server/records.h"

void amble_input_store(const endpoint *end, server_character *subject, uint32_t tick, uint8_t epoch,
                       const wire_command *command);

#endif
