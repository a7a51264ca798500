/* All of a world's characters, and what their ticks put out. */
#ifndef AMBLE_CHARACTER_POPULATION_H
#define AMBLE_CHARACTER_POPULATION_H

#include "character/character.h"
#include "character/grid.h"
#include "crowd/crowd.h"

/* Characters are stepped in fixed batches, so that their output has the same order on any number
 * of threads. */
enum { BATCH_SIZE = 32 };

typedef struct tick_output {
    _Alignas(64) /* threads fill neighbouring ones */
        LIST_OF(amble_event) events;
    LIST_OF(amble_impulse) impulses;
    LIST_OF(crowd_pair) pairs;
    pair_grid_tally tally;
    uint32_t first_event; /* how many came before these */
    uint32_t riders;      /* a bit for each that stands on another, and is still to tick */
    uint32_t strays;      /* a bit for each that has left its cell of the grid */
    bool overflowed;
} tick_output;

typedef struct population {
    character **characters; /* each is kept for whoever takes its slot next */
    slots slots;
    uint32_t capacity;
    uint32_t solid_count;
    bool step_is_empty; /* the step under way has no length */
    bool in_crowd_move; /* characters are moving by their plans, perhaps on several threads */

    character_grid grid;
    crowd_state crowd;
    LIST_OF(uint32_t) riders; /* room to sort them out in */

    LIST_OF(tick_output) batches;
    uint32_t batched_event_count, counted_batches;
    tick_output loose; /* of characters ticked one at a time */
} population;

/* Null for a stale handle. */
ALWAYS_INLINE character *world_find_character(const amble_world *world, amble_character_id id) {
    const population *all = world->population;
    return slots_hold(&all->slots, id.index, id.generation) ? all->characters[id.index] : NULL;
}

ALWAYS_INLINE amble_character_id world_character_id(const amble_world *world, uint32_t index) {
    return (amble_character_id){index, world->population->slots.all.items[index].generation};
}

/* For calls that read a character. */
ALWAYS_INLINE amble_result world_read_character(const amble_world *world, amble_character_id id,
                                                const character **found) {
    if (!world) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    if (!slots_hold(&world->population->slots, id.index, id.generation)) {
        return AMBLE_ERROR_STALE_HANDLE;
    }
    *found = world->population->characters[id.index];
    return world->activity == WORLD_THREADED && !(*found)->ticking ? AMBLE_ERROR_BUSY : AMBLE_OK;
}

/* For calls that steer one, which hooks may make. */
ALWAYS_INLINE amble_result world_steer_character(amble_world *world, amble_character_id id,
                                                 character **found) {
    const character *readable = NULL;
    CHECK_ARGUMENT(world, world_read_character(world, id, &readable), "character");
    *found = world->population->characters[id.index];
    return world_blame(world, world->activity == WORLD_CALLING_MOVER ? AMBLE_ERROR_BUSY : AMBLE_OK,
                       "world");
}

/* For calls that hooks may not make. */
static inline amble_result world_change_character(amble_world *world, amble_character_id id,
                                                  character **found) {
    RETURN_IF_FAILED(world_check_idle(world));
    return world_steer_character(world, id, found);
}

ALWAYS_INLINE bool collider_is_character(uint32_t collider) {
    return collider != NO_COLLIDER && (collider & COLLIDER_CHARACTER) != 0;
}
ALWAYS_INLINE bool collider_is_body(uint32_t collider) {
    return collider < COLLIDER_CHARACTER;
}
ALWAYS_INLINE uint32_t collider_index(uint32_t collider) {
    return collider & ~COLLIDER_CHARACTER;
}
/* The character that one stands on, or NO_INDEX. */
ALWAYS_INLINE uint32_t carrier_of(const character *self) {
    uint32_t collider = self->state.stance.ground.collider;
    return collider_is_character(collider) ? collider_index(collider) : NO_INDEX;
}
ALWAYS_INLINE const slots *collider_slots(const amble_world *world, uint32_t collider) {
    return collider_is_body(collider) ? &world->body_slots : &world->population->slots;
}

/* For a collider that is alive. */
ALWAYS_INLINE collider_id collider_identify(const amble_world *world, uint32_t collider) {
    return (collider_id){
        collider, collider_slots(world, collider)->all.items[collider_index(collider)].generation};
}

ALWAYS_INLINE bool collider_is_alive(const amble_world *world, collider_id id) {
    return slots_hold(collider_slots(world, id.collider), collider_index(id.collider),
                      id.generation);
}

static inline void collider_handles(collider_id id, amble_body_id *body_handle,
                                    amble_character_id *character_handle) {
    *body_handle = collider_is_body(id.collider) ? (amble_body_id){id.collider, id.generation}
                                                 : (amble_body_id){0, 0};
    *character_handle = collider_is_character(id.collider)
                            ? (amble_character_id){collider_index(id.collider), id.generation}
                            : (amble_character_id){0, 0};
}

static inline uint64_t collider_user_data(const amble_world *world, collider_id id) {
    if (!collider_is_alive(world, id)) {
        return 0;
    }
    if (collider_is_body(id.collider)) {
        return world->bodies[id.collider].user_data;
    }
    /* A plan is far likelier to be in cache. */
    const population *all = world->population;
    return all->in_crowd_move ? all->crowd.plans[collider_index(id.collider)].user_data
                              : all->characters[collider_index(id.collider)]->def.user_data;
}

/* The public form of a contact; its distance and closing speed are left at zero. */
static inline amble_hit public_hit(const amble_world *world, const contact *found) {
    collider_id id = collider_identify(world, found->collider);
    amble_hit hit = {.point = found->point,
                     .normal = found->normal,
                     .surface_normal = found->face_normal,
                     .user_data = collider_user_data(world, id),
                     .material = found->material,
                     .piece = found->piece};
    collider_handles(id, &hit.body, &hit.character);
    return hit;
}

#define FIRST_HIT_SIZE SIZE_THROUGH(amble_hit, piece)

/* Tells the grid where a character now is. During a step, that is done for all at its end. */
void amble_population_track(amble_world *world, uint32_t index);

/* Hands an outbox's impulses to their bodies, and empties that list. */
void amble_tick_output_deliver(amble_world *world, tick_output *out);

#endif
