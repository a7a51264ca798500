/* Notices what the game does to a character through the core's own calls. */
#ifndef AMBLE_NET_SERVER_CHANGES_H
#define AMBLE_NET_SERVER_CHANGES_H

#include "net/server/records.h"

/* Takes in fields that have been declared since. */
amble_result amble_changes_take_declarations(const endpoint *end, server_character *subject);

/* Before a tick: whatever has changed since the last is news to its owner. */
void amble_changes_notice(endpoint *end, server_character *subject);

/* After the step, in which hooks may have changed its settings. */
void amble_changes_notice_settings(const endpoint *end, server_character *subject);

/* As a tick ends. */
void amble_changes_remember(const endpoint *end, server_character *subject);

/* Its settings and declared state now. They point into the two rooms. */
wire_belongings amble_changes_belongings(const endpoint *end, const server_character *subject,
                                         kept_bits *settings, kept_bits *fields);

#endif
