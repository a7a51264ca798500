#include "world/surroundings.h"

static void gather_tree(surroundings *near, const amble_world *world, uint32_t root, uint8_t kind) {
    box_walk walk;
    box_walk_start(&walk, root, 0);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, &near->box)) != NO_INDEX;) {
        if (near->count == MAX_NEAR_BODIES) {
            near->kinds = NEAR_TOO_MANY | NEAR_MOVER | NEAR_SENSOR | NEAR_FILTER;
            return;
        }
        const body *thing = &world->bodies[index];
        near->bodies[near->count++] = index;
        near->kinds |= kind | (thing->sensor ? NEAR_SENSOR : 0) | (thing->filter ? NEAR_FILTER : 0);
    }
}

void amble_surroundings_fill_movers(surroundings *near, const amble_world *world) {
    near->mover_revision = world->mover_revision;
    near->count = near->fixed_count;
    near->kinds = near->fixed_kinds;
    gather_tree(near, world, world->mover_root, NEAR_MOVER);
    near->lone.shape = near->count == 1 ? near->lone.shape : NULL;
}

void amble_surroundings_fill(surroundings *near, const amble_world *world, bounds box) {
    near->box = box;
    near->revision = world->revision;
    near->fill_count++;
    near->lone.shape = NULL;
    near->count = 0;
    near->kinds = 0;
    gather_tree(near, world, world->fixed_root, 0);
    near->fixed_count = near->count;
    near->fixed_kinds = near->kinds;
    amble_surroundings_fill_movers(near, world);
}

void amble_surroundings_drop(surroundings *near, allocator *memory) {
    for (uint32_t i = 0; i < near->emissions.count; i++) {
        amble_memory_free(memory, near->emissions.items[i].blocks.items);
        amble_memory_free(memory, near->emissions.items[i].frames.items);
        amble_memory_free(memory, near->emissions.items[i].shapes.items);
    }
    amble_memory_free(memory, near->emissions.items);
    *near = (surroundings){.box = BOUNDS_EMPTY};
}
