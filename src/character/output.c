#include "character/output.h"

#include "collision/movers.h"

void amble_output_deliver(amble_world *world, tick_output *out) {
    world_activity activity = world->activity;
    world->activity = WORLD_CALLING_MOVER;
    for (uint32_t i = 0; i < out->impulses.count; i++) {
        const amble_impulse *given = &out->impulses.items[i];
        const body_object *body = &world->bodies[given->body.index];
        if (!vec3_is_zero(given->shift)) {
            amble_body_shift(world, given->body.index, given->shift);
        }
        body->take_impulse(body->context, given);
    }
    out->impulses.count = 0;
    world->activity = activity;
}

void amble_output_free(tick_output *out, allocator *memory) {
    amble_memory_free(memory, out->events.items);
    amble_memory_free(memory, out->impulses.items);
}
