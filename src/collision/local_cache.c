#include "collision/local_cache.h"

static uint64_t bits_below(uint32_t count) {
    return (UINT64_C(1) << count) - 1;
}

/* Of the bodies from `first` on, whose places in the list are about to change. */
static void forget_answers(local_cache *cache, uint32_t first) {
    cache->answers_changed |= cache->refused >> first != 0;
    cache->refused &= bits_below(first);
    cache->asked = false;
}

static void list_tree(local_cache *cache, const amble_world *world, uint32_t root, uint8_t kind) {
    uint32_t count =
        amble_box_tree_list(&world->forest, root, &cache->box, cache->bodies + cache->count,
                            MAX_NEAR_BODIES - cache->count);
    if (count == NO_INDEX) {
        cache->kinds = NEAR_TOO_MANY | NEAR_MOVER | NEAR_SENSOR | NEAR_FILTER;
        return;
    }
    for (; count > 0; count--) {
        const body_object *body = &world->bodies[cache->bodies[cache->count++]];
        cache->kinds |=
            kind | (body->sensor ? NEAR_SENSOR : 0) | (body->is_filtered ? NEAR_FILTER : 0);
    }
}

void amble_local_cache_fill_movers(local_cache *cache, const amble_world *world) {
    if (cache->count > cache->fixed_count) {
        forget_answers(cache, cache->fixed_count);
    }
    cache->mover_revision = world->mover_revision;
    cache->count = cache->fixed_count;
    cache->kinds = cache->fixed_kinds;
    list_tree(cache, world, world->mover_root, NEAR_MOVER);
    cache->asked &= cache->count == cache->fixed_count;
    cache->loose = (cache->loose & bits_below(cache->fixed_count)) |
                   (bits_below(cache->count) & ~bits_below(cache->fixed_count));
}

void amble_local_cache_fill(local_cache *cache, const amble_world *world, bounds box) {
    forget_answers(cache, 0);
    cache->box = box;
    cache->revision = world->revision;
    cache->fill_count++;
    cache->fixed.current = false;
    cache->count = 0;
    cache->kinds = 0;
    list_tree(cache, world, world->fixed_root, 0);
    cache->fixed_count = cache->count;
    cache->fixed_kinds = cache->kinds;
    amble_local_cache_fill_movers(cache, world);
}

void amble_local_cache_drop(local_cache *cache, allocator *memory) {
    for (uint32_t i = 0; i < cache->emissions.count; i++) {
        amble_memory_free(memory, cache->emissions.items[i].blocks.items);
        amble_memory_free(memory, cache->emissions.items[i].frames.items);
        amble_memory_free(memory, cache->emissions.items[i].shapes.items);
    }
    amble_memory_free(memory, cache->emissions.items);
    *cache = (local_cache){.box = BOUNDS_EMPTY};
}
