#include "host/shape_store.h"

#include "amble/adapter.h"

#include <stdlib.h>
#include <string.h>

/* The shapes that were used last are kept for the next object that needs one. */
enum { MAX_UNUSED_SHAPES = 512 };

static bool same_recipe(const recipe *one, const recipe *other) {
    bool same = one->make == other->make;
    for (int i = 0; same && i < 2; i++) {
        const size_t size = one->inputs[i].size;
        same = size == other->inputs[i].size &&
               (size == 0 || memcmp(one->inputs[i].data, other->inputs[i].data, size) == 0);
    }
    return same;
}

static void unlist(shape_store *store, const stored_shape *stored) {
    *(stored->older ? &stored->older->newer : &store->oldest) = stored->newer;
    *(stored->newer ? &stored->newer->older : &store->newest) = stored->older;
    store->unused_count--;
}

static amble_result add_shape(shape_store *store, const recipe *from, uint64_t key,
                              stored_shape **added) {
    stored_shape *stored = calloc(1, sizeof *stored + from->inputs[0].size + from->inputs[1].size);
    if (!stored) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    stored->entry.key = key;
    stored->users = 1;
    stored->from = *from;
    unsigned char *room = stored->bytes;
    for (int i = 0; i < 2 && from->inputs[i].size > 0; room += from->inputs[i++].size) {
        stored->from.inputs[i].data = memcpy(room, from->inputs[i].data, from->inputs[i].size);
    }
    amble_result result = from->make(store->world, from, &stored->shape);
    if (result == AMBLE_OK && !amble_table_insert(&store->by_recipe, &stored->entry)) {
        amble_shape_destroy(store->world, stored->shape);
        result = AMBLE_ERROR_OUT_OF_MEMORY;
    }
    if (result != AMBLE_OK) {
        free(stored);
        return result;
    }
    *added = stored;
    return AMBLE_OK;
}

amble_result amble_store_take(shape_store *store, const recipe *from, stored_shape **taken) {
    const uint64_t key =
        amble_stamp_add(amble_stamp_add(0, from->inputs[0].data, from->inputs[0].size),
                        from->inputs[1].data, from->inputs[1].size);
    stored_shape *stored = amble_table_find(&store->by_recipe, key, 0);
    while (stored && !same_recipe(&stored->from, from)) {
        stored = amble_table_find_next(&stored->entry);
    }
    if (!stored) {
        return add_shape(store, from, key, taken);
    }
    if (stored->users++ == 0) {
        unlist(store, stored);
    }
    *taken = stored;
    return AMBLE_OK;
}

static void drop_oldest(shape_store *store) {
    stored_shape *stored = store->oldest;
    store->oldest = stored->newer;
    *(stored->newer ? &stored->newer->older : &store->newest) = NULL;
    store->unused_count--;
    amble_table_remove(&store->by_recipe, &stored->entry);
    amble_shape_destroy(store->world, stored->shape);
    free(stored);
}

void amble_store_give_back(shape_store *store, stored_shape *stored) {
    if (--stored->users > 0) {
        return;
    }
    stored->older = store->newest;
    stored->newer = NULL;
    *(store->newest ? &store->newest->newer : &store->oldest) = stored;
    store->newest = stored;
    if (++store->unused_count > MAX_UNUSED_SHAPES) {
        drop_oldest(store);
    }
}

void amble_store_free(shape_store *store) {
    while (store->oldest) {
        drop_oldest(store);
    }
    amble_table_free(&store->by_recipe);
}
