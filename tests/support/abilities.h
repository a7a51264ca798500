/* Volumes, one-way platforms and uses of modes and timed moves, for tests on random scenes. */
#ifndef AMBLE_TESTS_ABILITIES_H
#define AMBLE_TESTS_ABILITIES_H

#include "support/scene.h"

/* Within `reach` of the origin, over a floor at y = 0: a pool, a tower with a ladder, and
 * platforms. Those that drift or not are the same for the same dice. */
void add_random_attractions(scene *s, dice *d, double reach);

void choose_random_abilities(dice *d, amble_character_def *def);

/* Any shape, with the settings for grip and ledges. */
void choose_random_outline(dice *d, amble_character_def *def);

/* A launch, a drop, a change of mode or a timed move. `goal` is a body to be pulled to, or null. */
void use_random_ability(const scene *s, dice *d, amble_character_id id, amble_body_id goal);

#endif
