/* For a pile in which two have ended too deep in each other, with no way out. All had room as the
 * step began, so unless a body has taken that, they can have it back. */
#ifndef AMBLE_CROWD_RETREAT_H
#define AMBLE_CROWD_RETREAT_H

#include "crowd/room.h"

/* Puts one back where the step found it, then any who have taken that place, and so on. False, with
 * nothing changed, if one of them cannot go. */
bool amble_retreat(const room_making *room, uint32_t index);

#endif
