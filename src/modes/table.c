#include "modes/table.h"

#include "modes/climb.h"
#include "modes/fly.h"
#include "modes/mantle.h"
#include "modes/swim.h"

#define FIRST_DEF_SIZE SIZE_THROUGH(amble_mode_def, leave)

/* The numbers below are kept for built-in modes. */
#define FIRST_ADDED_MODE 0x100U

static const amble_mode_def built_in[] = {
    [AMBLE_MODE_WALK] = {.name = "walk",
                         .gravity_scale = 1.0,
                         .turn = amble_walker_update_rotation,
                         .update = amble_walker_update_velocity},
    [AMBLE_MODE_SWIM] = {.name = "swim",
                         .motion = AMBLE_MOTION_FREE,
                         .enter = amble_swim_enter,
                         .turn = amble_walker_update_rotation,
                         .update = amble_swim_update,
                         .leave = amble_swim_leave},
    [AMBLE_MODE_CLIMB] = {.name = "climb",
                          .motion = AMBLE_MOTION_FREE,
                          .turn = amble_climb_turn,
                          .update = amble_climb_update},
    [AMBLE_MODE_FLY] = {.name = "fly",
                        .motion = AMBLE_MOTION_FREE,
                        .turn = amble_walker_update_rotation,
                        .update = amble_fly_update},
    [AMBLE_MODE_MANTLE] = {.name = "mantle",
                           .motion = AMBLE_MOTION_FREE,
                           .enter = amble_mantle_enter,
                           .turn = amble_climb_turn,
                           .update = amble_mantle_update,
                           .leave = amble_mantle_leave}};

const amble_mode_def *amble_mode_find(const amble_world *world, amble_mode mode) {
    if (mode < COUNT_OF(built_in)) {
        return &built_in[mode];
    }
    const population *all = world->population;
    for (uint32_t i = 0; i < all->modes.count; i++) {
        if (all->modes.items[i].id == mode) {
            return &all->modes.items[i].def;
        }
    }
    return NULL;
}

static amble_mode number_for(const char *name) {
    for (amble_mode mode = 0; mode < COUNT_OF(built_in); mode++) {
        if (strcmp(built_in[mode].name, name) == 0) {
            return mode;
        }
    }
    /* It fits a signed number too, as some languages want. */
    return hash_of_name(name) >> 1U | FIRST_ADDED_MODE;
}

void amble_mode_def_init(amble_mode_def *def, size_t size) {
    const amble_mode_def defaults = {.gravity_scale = 1.0, .turn = amble_walker_update_rotation};
    write_def(def, size, &defaults, sizeof defaults);
}

amble_result amble_world_add_mode(amble_world *world, const amble_mode_def *given,
                                  amble_mode *mode) {
    RETURN_IF_FAILED(world_check_idle(world));
    CHECK_POINTER(world, mode);
    amble_mode_def def;
    amble_mode_def_init(&def, sizeof def);
    CHECK_ARGUMENT(world, read_def(&def, sizeof def, given, FIRST_DEF_SIZE), "def");
    CHECK_ARGUMENT(world, check_range(def.motion, 0, AMBLE_MOTION_EXACT), "motion");
    CHECK_ARGUMENT(world, check_range(def.gravity_scale, -1000.0, 1000.0), "gravity_scale");
    CHECK_ARGUMENT(world,
                   def.name ? check_range((double)strlen(def.name), 1, AMBLE_MAX_MODE_NAME)
                            : AMBLE_ERROR_NULL_ARGUMENT,
                   "name");
    amble_mode id = number_for(def.name);
    CHECK_ARGUMENT(world, amble_mode_find(world, id) ? AMBLE_ERROR_DUPLICATE : AMBLE_OK, "name");
    population *all = world->population;
    CHECK_ARGUMENT(world, all->modes.count < AMBLE_MAX_MODES ? AMBLE_OK : AMBLE_ERROR_LIMIT,
                   "mode");
    size_t name_size = strlen(def.name) + 1;
    allocator *memory = world_memory(world);
    char *name = LIST_RESERVE(memory, all->modes, all->modes.count + 1)
                     ? amble_memory_allocate(memory, name_size, 1)
                     : NULL;
    if (!name) {
        return world_blame(world, AMBLE_ERROR_OUT_OF_MEMORY, "mode");
    }
    def.name = memcpy(name, def.name, name_size);
    all->modes.items[all->modes.count++] = (added_mode){id, name, def};
    *mode = id;
    return AMBLE_OK;
}

amble_result amble_world_find_mode(const amble_world *world, const char *name, amble_mode *mode) {
    if (!world || !name || !mode) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    const amble_mode_def *def = amble_mode_find(world, number_for(name));
    if (!def || strcmp(def->name, name) != 0) {
        return AMBLE_ERROR_UNKNOWN_MODE;
    }
    *mode = number_for(name);
    return AMBLE_OK;
}

const char *amble_world_get_mode_name(const amble_world *world, amble_mode mode) {
    const amble_mode_def *def = world ? amble_mode_find(world, mode) : NULL;
    return def ? def->name : NULL;
}
