/* Creating and destroying worlds and characters. */
#include "character/gravity.h"
#include "character/one_way.h"
#include "character/place.h"
#include "collision/shapes.h"
#include "crowd/berths.h"
#include "crowd/crowd.h"
#include "world/fetching.h"
#include "world/settings.h"

#define FIRST_WORLD_DEF_SIZE SIZE_THROUGH(amble_world_def, user_data)

/* Room set aside in each batch, so that ordinary play never has to grow a list. */
enum { RESERVED_EVENTS = 2 * BATCH_SIZE };

typedef struct world_block {
    amble_world world;
    population characters;
    crowd_state crowd;
    world_services services;
    change_log changes;
} world_block;

void amble_world_def_init(amble_world_def *def, size_t size) {
    const amble_world_def defaults = {.gravity = {0.0, -9.81, 0.0}};
    write_def(def, size, &defaults, sizeof defaults);
}

amble_result amble_world_create(const amble_world_def *given, amble_world **created) {
    amble_world_def def;
    amble_world_def_init(&def, sizeof def);
    if (given) {
        RETURN_IF_FAILED(read_def(&def, sizeof def, given, FIRST_WORLD_DEF_SIZE));
    }
    if (!created || !def.allocate != !def.deallocate) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    amble_world world = {.lanes = amble_kernels_choose(def.simd),
                         .revision = 1,
                         .is_held_up = amble_one_way_holds_up,
                         .parallel_for = def.parallel_for,
                         .parallel_for_context = def.parallel_for_context,
                         .user_data = def.user_data,
                         .last_error = ""};
    if (!world.lanes) {
        return AMBLE_ERROR_UNSUPPORTED;
    }
    RETURN_IF_FAILED(amble_world_set_gravity(&world, def.gravity));
    allocator memory = {def.allocate, def.deallocate, def.allocator_context, 0};
    world_block *block = amble_memory_allocate(&memory, 1, sizeof *block);
    if (!block) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    block->services.memory = memory;
    world.services = &block->services;
    world.population = &block->characters;
    world.crowd = &block->crowd;
    world.changes = &block->changes;
    block->world = world;
    *created = &block->world;
    return AMBLE_OK;
}

static void free_belongings(character *self, allocator *memory) {
    amble_local_cache_drop(&self->cache, memory);
    for (int set = 0; set < FIELD_SETS; set++) {
        amble_memory_free(memory, self->own[set]);
        self->own[set] = NULL;
    }
}

static void free_declarations(population *all, allocator *memory) {
    for (uint32_t i = 0; i < all->modes.count; i++) {
        amble_memory_free(memory, all->modes.items[i].name);
    }
    amble_memory_free(memory, all->modes.items);
    while (all->layouts) {
        field_layout *layout = all->layouts;
        all->layouts = layout->next;
        amble_memory_free(memory, layout);
    }
}

static void free_characters(amble_world *world, allocator *memory) {
    population *all = world->population;
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        free_belongings(all->characters[i], memory);
    }
    for (uint32_t i = 0; i < all->capacity; i++) {
        amble_memory_free(memory, all->characters[i]);
    }
    for (uint32_t i = 0; i < all->batches.capacity; i++) {
        amble_output_free(&all->batches.items[i], memory);
    }
    amble_output_free(&all->loose, memory);
    amble_crowd_free(world->crowd, memory);
    amble_grid_free(&world->grid, memory);
    void *arrays[] = {(void *)all->characters, world->character_slots.all.items,
                      world->character_user_data.items, all->batches.items, all->riders.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        amble_memory_free(memory, arrays[i]);
    }
}

amble_result amble_world_destroy(amble_world *world) {
    if (!world) {
        return AMBLE_OK;
    }
    if (world->activity != WORLD_BETWEEN_PHASES) {
        RETURN_IF_FAILED(world_check_idle(world));
    }
    for (uint32_t i = 0; i < world->body_slots.all.count; i++) {
        if (slots_in_use(&world->body_slots, i)) {
            amble_shape_release(world, world->bodies[i].shape);
        }
    }
    for (uint32_t i = 0; i < world->shape_slots.all.count; i++) {
        if (slots_in_use(&world->shape_slots, i)) {
            amble_shape_release(world, world->shapes[i]);
        }
    }
    allocator memory = *world_memory(world);
    free_characters(world, &memory);
    free_declarations(world->population, &memory);
    void *arrays[] = {world->bodies,
                      world->body_slots.all.items,
                      world->forest.nodes.items,
                      world->movers.items,
                      world->slips.items,
                      world->body_keys.entries,
                      world->character_keys.entries,
                      (void *)world->shapes,
                      world->shape_slots.all.items,
                      world};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        amble_memory_free(&memory, arrays[i]);
    }
    return AMBLE_OK;
}

amble_result amble_world_drop_caches(amble_world *world) {
    RETURN_IF_FAILED(world_check_idle(world));
    population *all = world->population;
    for (uint32_t i = 0; i < character_slot_count(world); i++) {
        amble_local_cache_drop(&all->characters[i]->cache, world_memory(world));
        all->characters[i]->memo.checked_revision = 0;
        wake(all->characters[i]);
    }
    amble_berths_give_up(world);
    return AMBLE_OK;
}

static bool allocate_character(population *all, allocator *memory, uint32_t index) {
    if (!amble_memory_reserve(memory, (void *)&all->characters, &all->capacity, index + 1,
                              sizeof(character *))) {
        return false;
    }
    if (!all->characters[index]) {
        all->characters[index] = amble_memory_allocate(memory, 1, sizeof(character));
    }
    return all->characters[index] != NULL;
}

static amble_result make_room_for_character(amble_world *world, uint32_t *index) {
    population *all = world->population;
    allocator *memory = world_memory(world);
    RETURN_IF_FAILED(slots_prepare(&world->character_slots, memory, index));
    uint32_t count = *index + 1;
    uint32_t batch = *index / BATCH_SIZE;
    if (!LIST_RESERVE(memory, all->batches, batch + 1)) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    tick_output *out = &all->batches.items[batch];
    bool reserved = allocate_character(all, memory, *index) &&
                    amble_crowd_reserve(world->crowd, memory, count) &&
                    LIST_RESERVE(memory, all->riders, count) &&
                    LIST_RESERVE(memory, world->character_user_data, count) &&
                    LIST_RESERVE(memory, out->events, RESERVED_EVENTS) &&
                    amble_grid_reserve(&world->grid, memory, count);
    if (reserved && batch >= all->batches.count) {
        all->batches.count = batch + 1;
    }
    return reserved ? AMBLE_OK : AMBLE_ERROR_OUT_OF_MEMORY;
}

amble_result amble_character_create(amble_world *world, const amble_character_def *given,
                                    amble_character_id *id) {
    RETURN_IF_FAILED(world_check_idle(world));
    CHECK_ARGUMENT(world, id ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT, "character");
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    RETURN_IF_FAILED(amble_settings_read(world, given, &def));
    CHECK_ARGUMENT(world, check_vector(def.position, AMBLE_MAX_COORDINATE), "position");
    CHECK_ARGUMENT(world, check_vector(def.up, 1e100), "up");
    CHECK_ARGUMENT(world, check_direction(def.facing), "facing");
    uint32_t index;
    CHECK_ARGUMENT(world, make_room_for_character(world, &index), "character");
    CHECK_ARGUMENT(world,
                   amble_key_map_prepare(&world->character_keys, world_memory(world), 0, def.key),
                   "key");
    fetch_for_placing(world, &def, def.position);

    population *all = world->population;
    *id = (amble_character_id){index, slots_take(&world->character_slots, index)};
    character *self = all->characters[index];
    character_state *state = &self->state;
    memset(self, 0, sizeof *self);
    amble_character_apply_def(self, &def);
    world->character_user_data.items[index] = def.user_data;
    amble_key_map_change(&world->character_keys, index, 0, def.key);
    world->activity = WORLD_CALLING_MOVER;
    state->gravity = vec3_scale(amble_gravity_at(world, self, *id, def.position),
                                def.gravity_enabled ? def.gravity_scale : 0.0);
    vec3 up = vec3_normalize_or(
        def.up, vec3_normalize_or(vec3_negate(state->gravity), (vec3){0.0, 1.0, 0.0}));
    state->stance = (stance){.up = vec3_add(up, VEC3_ZERO)};
    take_shape_of(&state->stance, &def, def.height);
    state->previous_up = state->stance.up;
    state->stance.heading = state->previous_facing = state->facing =
        vec3_level_direction(vec3_normalize_or(def.facing, up), up);
    state->control = 1.0;
    amble_put_down(world, index, vec3_add(def.position, center_offset_of(self, up, state->facing)),
                   true);
    world->activity = WORLD_IDLE;
    /* A start in mid-air earns no coyote time. */
    state->air_time = is_grounded(state) ? 0.0 : def.coyote_time + 1.0;
    state->previous_ground = state->reported_ground = state->stance.ground.state;
    all->solid_count += def.solid != 0;
    all->manual_count += def.manual != 0;
    amble_population_track(world, index);
    return AMBLE_OK;
}

amble_result amble_character_destroy(amble_world *world, amble_character_id id) {
    character *self;
    RETURN_IF_FAILED(world_change_character(world, id, &self));
    population *all = world->population;
    all->solid_count -= self->def.solid != 0;
    all->manual_count -= self->def.manual != 0;
    amble_grid_put(&world->grid, id.index, &(grid_entry){0});
    free_belongings(self, world_memory(world));
    amble_key_map_change(&world->character_keys, id.index, self->def.key, 0);
    slots_release(&world->character_slots, id.index);
    return AMBLE_OK;
}
