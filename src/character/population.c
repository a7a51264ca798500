#include "character/population.h"

void amble_population_track(amble_world *world, uint32_t index) {
    if (!world->population->stepping) {
        grid_entry entry = grid_entry_of(character_at(world, index));
        amble_grid_put(&world->grid, index, &entry);
    }
}

void amble_character_adopt_state(amble_world *world, uint32_t index, const character_state *state) {
    character *self = character_at(world, index);
    self->state = *state;
    self->state.stance.heading = state->facing;
    /* Otherwise its next new def would change its shape back. */
    if (public_shape(&state->stance) != self->def.shape ||
        state->stance.length != self->def.length) {
        self->def.shape = public_shape(&state->stance);
        self->def.length = state->stance.length;
        self->def.radius = state->stance.radius;
        self->def.height = max_of(self->def.height, 2.0 * self->def.radius);
    }
    wake(self);
    self->memo.checked_revision = 0;
    self->memo.begun = false;
    amble_population_track(world, index);
}
