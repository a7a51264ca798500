#include "amble/net.h"
#include "base/compiler.h"

const char *amble_net_mode_name(amble_net_mode mode) {
    static const char *const names[] = {"follow-client", "follow-server", "predict"};
    return mode < COUNT_OF(names) ? names[mode] : NULL;
}

const char *amble_net_reason_name(amble_net_reason reason) {
    static const char *const names[] = {
        [AMBLE_NET_REASON_SWITCH] = "switch",     [AMBLE_NET_REASON_MISMATCH] = "mismatch",
        [AMBLE_NET_REASON_TOUCHED] = "touched",   [AMBLE_NET_REASON_LATE] = "late",
        [AMBLE_NET_REASON_CLOCK] = "clock",       [AMBLE_NET_REASON_SPEED] = "speed",
        [AMBLE_NET_REASON_TELEPORT] = "teleport", [AMBLE_NET_REASON_WALL] = "wall",
        [AMBLE_NET_REASON_FLIGHT] = "flight",     [AMBLE_NET_REASON_IGNORED] = "ignored"};
    return reason < COUNT_OF(names) ? names[reason] : NULL;
}
