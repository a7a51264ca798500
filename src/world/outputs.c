/* The calls by which a game reads events and counters. */
#include "character/population.h"

#define FIRST_EVENT_SIZE SIZE_THROUGH(amble_event, other_user_data)

static const amble_event *event_at(const population *all, uint32_t index) {
    if (index >= all->batched_event_count) {
        return &all->loose.events.items[index - all->batched_event_count];
    }
    uint32_t low = 0;
    for (uint32_t high = all->counted_batches; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(all->batches.items[middle].first_event <= index ? &low : &high) = middle;
    }
    return &all->batches.items[low].events.items[index - all->batches.items[low].first_event];
}

static amble_result count_events(const amble_world *world, uint32_t *count) {
    if (!world || !count) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    *count = world->population->batched_event_count + world->population->loose.events.count;
    return AMBLE_OK;
}

amble_result amble_world_get_events(const amble_world *world, amble_event *events,
                                    size_t event_size, uint32_t capacity, uint32_t *count) {
    if (events) {
        RETURN_IF_FAILED(check_struct(events, event_size, FIRST_EVENT_SIZE));
    }
    RETURN_IF_FAILED(count_events(world, count));
    for (uint32_t i = 0; events && i < capacity && i < *count; i++) {
        copy_struct((unsigned char *)events + i * event_size, event_size,
                    event_at(world->population, i), sizeof *events);
    }
    return AMBLE_OK;
}

amble_result amble_world_get_event(const amble_world *world, uint32_t index, amble_event *event,
                                   size_t event_size) {
    uint32_t count;
    RETURN_IF_FAILED(count_events(world, &count));
    RETURN_IF_FAILED(check_struct(event, event_size, FIRST_EVENT_SIZE));
    if (index >= count) {
        return AMBLE_ERROR_INDEX_OUT_OF_RANGE;
    }
    copy_struct(event, event_size, event_at(world->population, index), sizeof *event);
    return AMBLE_OK;
}

amble_result amble_world_clear_events(amble_world *world) {
    RETURN_IF_FAILED(world_check_idle(world));
    world->population->batched_event_count = 0;
    world->population->loose.events.count = 0;
    return AMBLE_OK;
}

amble_result amble_world_get_counters(const amble_world *world, amble_counters *counters,
                                      size_t size) {
    RETURN_IF_FAILED(world ? check_struct(counters, size, SIZE_THROUGH(amble_counters, pairs))
                           : AMBLE_ERROR_NULL_ARGUMENT);
    RETURN_IF_FAILED(world->activity == WORLD_THREADED ? AMBLE_ERROR_BUSY : AMBLE_OK);
    amble_counters sum = {0};
    for (uint32_t batch = 0; batch < world->population->batches.count; batch++) {
        const amble_counters *part = &world->population->batches.items[batch].counters;
        sum.ticks += part->ticks;
        sum.sweeps += part->sweeps;
        sum.spared_sweeps += part->spared_sweeps;
        sum.overlap_tests += part->overlap_tests;
        sum.cache_fills += part->cache_fills;
        sum.pairs += part->pairs;
    }
    copy_struct(counters, size, &sum, sizeof sum);
    return AMBLE_OK;
}
