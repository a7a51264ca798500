/* Settings that go well together, as a place to start tuning from. */
#ifndef AMBLE_PRESET_H
#define AMBLE_PRESET_H

#include "amble/base.h"
#include "amble/character.h"

typedef uint32_t amble_preset;
enum {
    AMBLE_PRESET_DEFAULT = 0,    /* the values of amble_character_def_init */
    AMBLE_PRESET_PLATFORMER = 1, /* sharp, with a high double jump and full control in the air */
    AMBLE_PRESET_SHOOTER = 2,    /* faces its aim, and has one low jump of a fixed height */
    AMBLE_PRESET_PHYSICAL = 3    /* slow to start and stop, cannot steer in the air, is thrown */
};

/* Changes how a def feels, and leaves its size, shape, mass, place and callbacks. Each preset sets
 * the same fields, so one replaces another. Their lengths suit a human. An unknown preset gives
 * AMBLE_ERROR_VALUE_OUT_OF_RANGE. */
AMBLE_API amble_result amble_character_def_apply_preset(amble_character_def *def,
                                                        amble_preset preset);

#endif
