/* All of a world's characters. */
#ifndef AMBLE_CHARACTER_POPULATION_H
#define AMBLE_CHARACTER_POPULATION_H

#include "amble/mode.h"
#include "character/character.h"
#include "character/output.h"

/* Characters are stepped in fixed batches, so that their output has the same order on any number
 * of threads. */
enum { BATCH_SIZE = 32 };

typedef struct added_mode {
    amble_mode id;
    char *name; /* a copy, which the def points to */
    amble_mode_def def;
} added_mode;

typedef struct population {
    character **characters; /* each is kept for whoever takes its slot next */
    uint32_t capacity;
    uint32_t solid_count, manual_count;
    bool stepping;            /* a world step is under way, or between its halves */
    bool step_is_empty;       /* it has no length */
    bool step_is_chosen;      /* it is of some manual characters alone */
    LIST_OF(uint32_t) riders; /* room to sort them out in */
    uint64_t step_count;

    LIST_OF(added_mode) modes;
    field_layout *layouts;

    LIST_OF(tick_output) batches;
    uint32_t batched_event_count, counted_batches;
    tick_output loose; /* of characters ticked one at a time */
} population;

/* How many indices characters have ever had. */
ALWAYS_INLINE uint32_t character_slot_count(const amble_world *world) {
    return world->character_slots.all.count;
}

ALWAYS_INLINE character *character_at(const amble_world *world, uint32_t index) {
    return world->population->characters[index];
}

/* Null for a stale handle. */
ALWAYS_INLINE character *world_find_character(const amble_world *world, amble_character_id id) {
    return slots_hold(&world->character_slots, id.index, id.generation)
               ? character_at(world, id.index)
               : NULL;
}

/* For calls that read a character. */
ALWAYS_INLINE amble_result world_read_character(const amble_world *world, amble_character_id id,
                                                const character **found) {
    if (!world) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    if (!slots_hold(&world->character_slots, id.index, id.generation)) {
        return AMBLE_ERROR_STALE_HANDLE;
    }
    *found = world->population->characters[id.index];
    return world->activity == WORLD_THREADED && !(*found)->tick ? AMBLE_ERROR_BUSY : AMBLE_OK;
}

/* For calls that steer one, which hooks may make. */
ALWAYS_INLINE amble_result world_steer_character(amble_world *world, amble_character_id id,
                                                 character **found) {
    const character *readable = NULL;
    CHECK_ARGUMENT(world, world_read_character(world, id, &readable), "character");
    *found = character_at(world, id.index);
    wake(*found);
    return world_blame(world, world->activity == WORLD_CALLING_MOVER ? AMBLE_ERROR_BUSY : AMBLE_OK,
                       "world");
}

/* For calls that hooks may not make. */
static inline amble_result world_change_character(amble_world *world, amble_character_id id,
                                                  character **found) {
    RETURN_IF_FAILED(world_check_idle(world));
    return world_steer_character(world, id, found);
}

ALWAYS_INLINE grid_entry grid_entry_of(const character *self) {
    return (grid_entry){stance_capsule(&self->state.stance), self->def.layers, self->def.mask,
                        self->def.solid != 0, false};
}

/* Tells the grid where a character now is. A world step does that for all at its end. */
void amble_population_track(amble_world *world, uint32_t index);

/* Takes over a state, which must be sound, and keeps the cache. */
void amble_character_adopt_state(amble_world *world, uint32_t index, const character_state *state);

#endif
