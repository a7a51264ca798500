/* Members, frames, and the calls into the core that both ends make alike. */
#include "net/endpoint/endpoint.h"

#include "character/tick.h"

void amble_endpoint_free(endpoint *end) {
    amble_roster_free(&end->characters, end->memory);
    amble_roster_free(&end->bodies, end->memory);
    amble_memory_free(end->memory, end->aliases.items);
}

amble_result amble_endpoint_enter(const endpoint *end) {
    RETURN_IF_FAILED(world_check_idle(end->world));
    return world_blame(end->world, end->ticking ? AMBLE_ERROR_BUSY : AMBLE_OK, "callback");
}

amble_result amble_endpoint_add_body(endpoint *end, uint32_t id, amble_body_id handle,
                                     amble_net_body_mode mode, size_t size, net_member **added) {
    amble_world *world = end->world;
    net_member member = {id, handle.index, handle.generation};
    CHECK_ARGUMENT(world, check_new_id(&end->bodies, id), "id");
    CHECK_ARGUMENT(world, world_find_body(world, handle) ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE,
                   "body");
    CHECK_ARGUMENT(world, check_new_handle(&end->bodies, member), "body");
    CHECK_ARGUMENT(world, check_range(mode, 0, AMBLE_NET_BODY_REPLICATED), "mode");
    *added = amble_roster_add(&end->bodies, end->memory, member, size);
    return *added ? AMBLE_OK : AMBLE_ERROR_OUT_OF_MEMORY;
}

amble_result amble_endpoint_add_alias(endpoint *end, uint32_t id, amble_body_id alias) {
    amble_world *world = end->world;
    CHECK_ARGUMENT(world, amble_roster_find(&end->bodies, id) ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE,
                   "id");
    CHECK_ARGUMENT(world, world_find_body(world, alias) ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE,
                   "alias");
    if (!LIST_RESERVE(end->memory, end->aliases, alias.index + 1)) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    while (end->aliases.count <= alias.index) {
        end->aliases.items[end->aliases.count++] = (net_member){0};
    }
    end->aliases.items[alias.index] = (net_member){id, alias.index, alias.generation};
    return AMBLE_OK;
}

amble_result amble_endpoint_remove_body(endpoint *end, uint32_t id) {
    net_member *member = amble_roster_find(&end->bodies, id);
    CHECK_ARGUMENT(end->world, member ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE, "id");
    amble_roster_remove(&end->bodies, end->memory, member);
    for (uint32_t i = 0; i < end->aliases.count; i++) {
        if (end->aliases.items[i].id == id) {
            end->aliases.items[i] = (net_member){0};
        }
    }
    return AMBLE_OK;
}

void amble_endpoint_make_manual(const endpoint *end, amble_character_id handle) {
    amble_character_def def;
    if (amble_character_get_def(end->world, handle, &def, sizeof def) == AMBLE_OK && !def.manual) {
        def.manual = true;
        amble_character_set_def(end->world, handle, &def);
    }
}

amble_result amble_endpoint_check_members(const endpoint *end) {
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        if (!world_find_character(end->world, member_character(end->characters.by_id.items[i]))) {
            return world_blame(end->world, AMBLE_ERROR_STALE_HANDLE, "character");
        }
    }
    for (uint32_t i = 0; i < end->bodies.by_id.count; i++) {
        if (!world_find_body(end->world, member_body(end->bodies.by_id.items[i]))) {
            return world_blame(end->world, AMBLE_ERROR_STALE_HANDLE, "body");
        }
    }
    return AMBLE_OK;
}

amble_result amble_endpoint_begin_tick(endpoint *end) {
    RETURN_IF_FAILED(amble_endpoint_enter(end));
    RETURN_IF_FAILED(amble_endpoint_check_members(end));
    CHECK_ARGUMENT(end->world, end->tick < MAX_TICK_NUMBER ? AMBLE_OK : AMBLE_ERROR_LIMIT, "tick");
    end->tick++;
    end->ticking = true;
    end->tick_result = AMBLE_OK;
    return AMBLE_OK;
}

amble_result amble_endpoint_finish_tick(endpoint *end) {
    end->ticking = false;
    return end->tick_result;
}

static net_frame frame_of_member(const endpoint *end, const net_member *member) {
    const body_object *body = member ? world_find_body(end->world, member_body(member)) : NULL;
    if (!body) {
        return WORLD_FRAME;
    }
    bool moves = body_is_mover(body);
    return (net_frame){.id = member->id,
                       .body = member_body(member),
                       .pose = body->pose,
                       .center_of_mass = body->center_of_mass,
                       .linear = moves ? body->travel.linear_velocity : VEC3_ZERO,
                       .angular = moves ? body->travel.angular_velocity : VEC3_ZERO};
}

net_frame amble_endpoint_frame(const endpoint *end, uint32_t id) {
    return frame_of_member(end, amble_roster_find(&end->bodies, id));
}

net_frame amble_endpoint_frame_of(const endpoint *end, const character_state *state) {
    collider_id ground = state->frame_body;
    if (ground.collider < end->aliases.count &&
        end->aliases.items[ground.collider].generation == ground.generation) {
        return amble_endpoint_frame(end, end->aliases.items[ground.collider].id);
    }
    return frame_of_member(
        end, collider_is_body(ground.collider)
                 ? amble_roster_find_handle(&end->bodies, ground.collider, ground.generation)
                 : NULL);
}

bool amble_endpoint_can_meet(const endpoint *end, const net_member *one, const net_member *other) {
    const amble_character_def *a = &endpoint_character(end, one)->def;
    const amble_character_def *b = &endpoint_character(end, other)->def;
    return a->solid && b->solid && (a->mask & b->layers) != 0 && (b->mask & a->layers) != 0;
}

void amble_endpoint_set_command(const endpoint *end, const net_member *member,
                                const wire_command *command, double max_move_speed) {
    const amble_character_def *def = &endpoint_character(end, member)->def;
    amble_command restored = amble_command_restore(command, max_move_speed, end->timing.dt);

    /* A client may crouch as low as it likes, but not grow. */
    if (restored.height > 0.0) {
        restored.height = clamp(restored.height, 2.0 * def->radius, def->height);
    }
    amble_walker_set_command(end->world, member_character(member), &restored, sizeof restored);
}

void amble_endpoint_apply_effect(const endpoint *end, const net_member *member,
                                 const effect *record) {
    vec3 amount = restore_vector(record->amount, EFFECT_STEPS);
    if (record->teleport) {
        amble_character_teleport(end->world, member_character(member), amount);
    } else {
        amble_character_add_force(end->world, member_character(member), amount,
                                  AMBLE_VELOCITY_CHANGE);
    }
}

static void note_result(endpoint *end, amble_result result) {
    end->tick_result = end->tick_result == AMBLE_OK ? result : end->tick_result;
}

void amble_endpoint_begin_character(endpoint *end, const net_member *member, uint32_t tick_number,
                                    uint32_t flags) {
    if (end->def.before_tick) {
        /* As from a hook, the game may steer, but not create, destroy or step. */
        end->world->activity = WORLD_TICKING;
        end->def.before_tick(end->def.context, member->id, member_character(member), tick_number);
        end->world->activity = WORLD_IDLE;
    }
    note_result(end, amble_character_begin_tick(end->world, member_character(member),
                                                end->timing.dt, flags));
}

void amble_endpoint_finish_character(endpoint *end, const net_member *member) {
    note_result(end, amble_character_finish_tick(end->world, member_character(member)));
}
