/* Moving exactly as told, by the memo's displacement. The game owns velocity and gravity. */
#ifndef AMBLE_MODES_DIRECT_H
#define AMBLE_MODES_DIRECT_H

#include "character/tick.h"

void amble_move_directly(tick_context *tick);

#endif
