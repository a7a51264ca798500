/* What all that a character has met leaves of its velocity. */
#ifndef AMBLE_CHARACTER_LIMITS_H
#define AMBLE_CHARACTER_LIMITS_H

#include "character/tick.h"

/* Each plane gives the least speed along its normal, in the character's frame. */
typedef struct velocity_limits {
    uint32_t count, character_count;
    double rise; /* m/s; the fastest that it may go up, unless it slides uphill */
    plane planes[MAX_HITS + 4];
    plane characters[MAX_HITS];
} velocity_limits;

void amble_limit_velocity(tick_context *tick, velocity_limits *limits);

#endif
