/* Small things to read from and set on a world. */
#include "amble/state.h"
#include "collision/world.h"

void *amble_world_get_user_data(const amble_world *world) {
    return world ? world->user_data : NULL;
}

amble_simd amble_world_get_simd(const amble_world *world) {
    return world ? world->lanes->simd : AMBLE_SIMD_SCALAR;
}

const char *amble_world_last_error(const amble_world *world) {
    return world ? world->last_error : "";
}

amble_result amble_world_set_material_grip(amble_world *world, uint32_t material, double grip) {
    RETURN_IF_FAILED(world_check_idle(world));
    CHECK_ARGUMENT(world, check_number(material, AMBLE_MAX_MATERIAL), "material");
    CHECK_ARGUMENT(world, check_range(grip, 0.0, 1.0), "grip");
    if (!LIST_RESERVE(world_memory(world), world->slips, material + 1)) {
        return world_blame(world, AMBLE_ERROR_OUT_OF_MEMORY, "material");
    }
    world->slips.items[material] = 1.0 - grip;
    return AMBLE_OK;
}

amble_result amble_world_find_body(const amble_world *world, uint64_t key, amble_body_id *body) {
    if (!world || !body) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    uint32_t index = amble_key_map_find(&world->body_keys, key);
    *body = index == NO_INDEX ? (amble_body_id){0, 0} : world_body_id(world, index);
    return AMBLE_OK;
}

amble_result amble_world_find_character(const amble_world *world, uint64_t key,
                                        amble_character_id *character) {
    if (!world || !character) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    uint32_t index = amble_key_map_find(&world->character_keys, key);
    *character = index == NO_INDEX ? (amble_character_id){0, 0} : world_character_id(world, index);
    return AMBLE_OK;
}
