/* The phases of a step, in order. */
#ifndef AMBLE_WORLD_PHASES_H
#define AMBLE_WORLD_PHASES_H

enum {
    PHASE_OPEN = 1 << 0,
    PHASE_RIDE = 1 << 1,
    PHASE_RECOVER = 1 << 2,
    PHASE_GRAVITY = 1 << 3,
    PHASE_GROUND = 1 << 4,
    PHASE_MODE = 1 << 5,
    PHASE_FORCES = 1 << 6,
    PHASE_CONFINE = 1 << 7,
    PHASE_TIMED = 1 << 8,
    PHASE_CROWD = 1 << 9,
    PHASE_MOVE = 1 << 10,
    PHASE_PUSHES = 1 << 11,
    PHASE_EXCHANGE = 1 << 12,
    PHASE_REPORT = 1 << 13,

    ALL_PHASES = 2 * PHASE_REPORT - 1,
    FIRST_HALF = PHASE_MODE - 1,
    SECOND_HALF = ALL_PHASES - FIRST_HALF,
    MOVE_PHASES = ALL_PHASES - PHASE_GRAVITY - PHASE_GROUND - PHASE_FORCES - PHASE_TIMED
};

#endif
