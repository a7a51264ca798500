/* A collider is a body or a character: a body's index, or a flag and a character's index. */
#ifndef AMBLE_COLLISION_COLLIDER_H
#define AMBLE_COLLISION_COLLIDER_H

#include "collision/world.h"

#define COLLIDER_CHARACTER 0x80000000u
#define NO_COLLIDER NO_INDEX

/* One that may since have been destroyed. */
typedef struct collider_id {
    uint32_t collider;
    uint32_t generation;
} collider_id;

#define NO_COLLIDER_ID ((collider_id){NO_COLLIDER, 0})

ALWAYS_INLINE bool collider_is_character(uint32_t collider) {
    return collider != NO_COLLIDER && (collider & COLLIDER_CHARACTER) != 0;
}
ALWAYS_INLINE bool collider_is_body(uint32_t collider) {
    return collider < COLLIDER_CHARACTER;
}
ALWAYS_INLINE uint32_t collider_index(uint32_t collider) {
    return collider & ~COLLIDER_CHARACTER;
}
ALWAYS_INLINE const slots *collider_slots(const amble_world *world, uint32_t collider) {
    return collider_is_body(collider) ? &world->body_slots : &world->character_slots;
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
    return collider_is_body(id.collider)
               ? world->bodies[id.collider].user_data
               : world->character_user_data.items[collider_index(id.collider)];
}

#endif
