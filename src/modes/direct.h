/* Moving exactly as told, by the memo's displacement. The game owns velocity and gravity. */
#ifndef AMBLE_MODES_DIRECT_H
#define AMBLE_MODES_DIRECT_H

#include "modes/mode.h"

extern const movement_mode amble_direct_mode;

#endif
