#include "world/riders.h"

#include "world/step.h"

enum { TALLEST_STACK = 64 };

static bool is_waiting_rider(const population *all, uint32_t index) {
    return all->batches.items[index / BATCH_SIZE].riders >> index % BATCH_SIZE & 1;
}

static bool must_wait(const amble_world *world, const character_state *rider) {
    uint32_t carrier = carrier_of(rider);
    return carrier != NO_INDEX && collider_is_alive(world, rider->frame_body) &&
           is_waiting_rider(world->population, carrier);
}

static void tick_rider(amble_world *world, uint32_t index) {
    tick_output *out = &world->population->batches.items[index / BATCH_SIZE];
    out->riders &= ~(1u << index % BATCH_SIZE);
    uint32_t flags = character_at(world, index)->chosen_flags;
    tick_context tick;
    prepare_tick(&tick, world, index, (flags & AMBLE_TICK_REPLAY) ? NULL : out);

    tick.dt = tick.memo->dt = world->dt;
    tick.memo->flags = flags;
    amble_step(world, &tick, ALL_PHASES);
    amble_population_track(world, index);
}

void amble_tick_riders(amble_world *world) {
    population *all = world->population;
    uint32_t *riders = all->riders.items;
    uint32_t count = 0;
    for (uint32_t batch = 0; batch < all->batches.count; batch++) {
        for (uint32_t left = all->batches.items[batch].riders; left; left &= left - 1) {
            riders[count++] = batch * BATCH_SIZE + lowest_bit(left);
        }
    }
    for (int level = 0; count > 0; level++) {
        uint32_t waiting = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (level < TALLEST_STACK && must_wait(world, &character_at(world, riders[i])->state)) {
                riders[waiting++] = riders[i];
            } else {
                tick_rider(world, riders[i]);
            }
        }
        count = waiting;
    }
}
