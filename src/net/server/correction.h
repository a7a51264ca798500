/* Asking for a character's full state to be sent to its owner. */
#ifndef AMBLE_NET_SERVER_CORRECTION_H
#define AMBLE_NET_SERVER_CORRECTION_H

#include "net/server/records.h"

/* The gravest reason given before the state is sent is the one that counts. */
static inline void request_correction(server_character *subject, amble_net_reason reason) {
    if (subject->owner == 0) {
        return;
    }
    if (!subject->correction_due || reason > subject->correction_reason) {
        subject->correction_reason = reason;
    }
    subject->correction_due = true;
}

#endif
