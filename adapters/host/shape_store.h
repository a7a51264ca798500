/* Amble shapes by what they were made from. A level repeats a few shapes many times, objects come
 * near again and again, and baking a hull takes longer than many ticks of a character. */
#ifndef AMBLE_HOST_SHAPE_STORE_H
#define AMBLE_HOST_SHAPE_STORE_H

#include "amble/shape.h"
#include "host/containers.h"

typedef struct recipe recipe;
typedef amble_result (*make_shape_fn)(amble_world *world, const recipe *from,
                                      amble_shape_id *shape);

/* Two are the same if they have one `make` and the same bytes. */
struct recipe {
    make_shape_fn make;
    struct {
        const void *data;
        size_t size;
    } inputs[2];
};

typedef struct stored_shape {
    table_entry entry;
    struct stored_shape *older, *newer; /* among those without users */
    amble_shape_id shape;
    uint32_t users;
    recipe from; /* points into `bytes` */
    unsigned char bytes[];
} stored_shape;

/* Set `world`, and leave the rest zero. */
typedef struct shape_store {
    amble_world *world;
    table by_recipe;
    stored_shape *oldest, *newest;
    uint32_t unused_count;
} shape_store;

amble_result amble_store_take(shape_store *store, const recipe *from, stored_shape **taken);
void amble_store_give_back(shape_store *store, stored_shape *stored);

/* Every shape must have been given back. */
void amble_store_free(shape_store *store);

#endif
