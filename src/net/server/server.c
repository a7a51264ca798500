#include "net/server/server.h"

#include "net/endpoint/settings.h"
#include "net/endpoint/stats.h"
#include "net/server/authority.h"
#include "net/server/changes.h"
#include "net/server/input.h"
#include "net/server/ownership.h"
#include "net/server/touching.h"

amble_result amble_net_server_create(amble_world *world, const amble_net_def *def,
                                     amble_net_server **server) {
    if (!world || !server) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    endpoint end;
    RETURN_IF_FAILED(amble_endpoint_init(&end, world, def));
    amble_net_server *made = amble_memory_allocate(
        end.memory, 1, sizeof *made + end.def.max_clients * sizeof(server_peer));
    if (!made) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    made->end = end;
    made->end.tick = end.def.start_tick;
    made->peers = (server_peer *)(made + 1);
    *server = made;
    return AMBLE_OK;
}

static void free_input(allocator *memory, const server_character *subject) {
    amble_memory_free(memory, subject->inputs);
    amble_memory_free(memory, subject->input_values);
}

amble_result amble_net_server_destroy(amble_net_server *server) {
    if (!server) {
        return AMBLE_OK;
    }
    RETURN_IF_FAILED(amble_endpoint_enter(&server->end));
    allocator *memory = server->end.memory;
    for (uint32_t i = 0; i < server->end.characters.by_id.count; i++) {
        free_input(memory, server_character_at(server, i));
    }
    for (uint32_t i = 0; i < server->end.def.max_clients; i++) {
        amble_memory_free(memory, server->peers[i].former.items);
        amble_memory_free(memory, server->peers[i].interests.items);
    }
    amble_memory_free(memory, server->centers.items);
    amble_memory_free(memory, server->nearness.sets.items);
    amble_memory_free(memory, server->body_centers.items);
    amble_memory_free(memory, server->body_nearness.sets.items);
    amble_memory_free(memory, server->large_bodies.items);
    for (int i = 0; i < MAX_WRITING_TASKS; i++) {
        amble_memory_free(memory, server->scratch[i].interests.items);
        amble_memory_free(memory, server->scratch[i].ranking.items);
        amble_memory_free(memory, server->scratch[i].near.items);
        amble_memory_free(memory, server->scratch[i].candidates.items);
        amble_memory_free(memory, server->scratch[i].carriers.items);
        amble_memory_free(memory, server->scratch[i].near_bodies.items);
    }
    amble_endpoint_free(&server->end);
    amble_memory_free(memory, server);
    return AMBLE_OK;
}

static amble_result enter(const amble_net_server *server) {
    return server ? amble_endpoint_enter(&server->end) : AMBLE_ERROR_NULL_ARGUMENT;
}

static bool is_client_number(const amble_net_server *server, uint32_t client) {
    return client >= 1 && client <= server->end.def.max_clients;
}

amble_result amble_server_check_client(const amble_net_server *server, uint32_t client) {
    if (!is_client_number(server, client)) {
        return AMBLE_ERROR_INDEX_OUT_OF_RANGE;
    }
    return server->peers[client - 1].connected ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE;
}

amble_result amble_server_find_peer(const amble_net_server *server, uint32_t client,
                                    server_peer **peer) {
    RETURN_IF_FAILED(enter(server));
    RETURN_IF_FAILED(
        world_blame(server->end.world, amble_server_check_client(server, client), "client"));
    *peer = &server->peers[client - 1];
    return AMBLE_OK;
}

amble_result amble_server_find_character(const amble_net_server *server, uint32_t id,
                                         server_character **subject) {
    RETURN_IF_FAILED(enter(server));
    *subject = (server_character *)amble_roster_find(&server->end.characters, id);
    return *subject ? AMBLE_OK : world_blame(server->end.world, AMBLE_ERROR_STALE_HANDLE, "id");
}

amble_result amble_net_server_add_client(amble_net_server *server, uint32_t client) {
    RETURN_IF_FAILED(enter(server));
    if (!is_client_number(server, client)) {
        return world_blame(server->end.world, AMBLE_ERROR_INDEX_OUT_OF_RANGE, "client");
    }
    if (server->peers[client - 1].connected) {
        return world_blame(server->end.world, AMBLE_ERROR_VALUE_OUT_OF_RANGE, "client");
    }
    server->peers[client - 1].connected = true;
    return AMBLE_OK;
}

amble_result amble_net_server_remove_client(amble_net_server *server, uint32_t client) {
    server_peer *peer;
    RETURN_IF_FAILED(amble_server_find_peer(server, client, &peer));
    for (uint32_t i = 0; i < server->end.characters.by_id.count; i++) {
        server_character *subject = server_character_at(server, i);
        if (subject->owner == client) {
            amble_server_release(server, subject);
        }
        if (subject->next_owner == client) {
            subject->next_owner = 0;
        }
    }
    /* Should the same client return, it has yet to hear what it lost. */
    for (uint32_t i = 0; i < peer->former.count; i++) {
        peer->former.items[i].release = (delivery){0};
    }
    amble_memory_free(server->end.memory, peer->interests.items);
    *peer = (server_peer){.former = peer->former};
    return AMBLE_OK;
}

static amble_result check_authority(const amble_net_server *server, uint32_t owner,
                                    amble_net_mode mode) {
    if (!amble_net_mode_name(mode)) {
        return world_blame(server->end.world, AMBLE_ERROR_VALUE_OUT_OF_RANGE, "mode");
    }
    return owner == 0
               ? AMBLE_OK
               : world_blame(server->end.world, amble_server_check_client(server, owner), "owner");
}

static bool prepare_for_owner(amble_net_server *server, server_character *subject, uint32_t owner) {
    if (owner != 0 && !subject->inputs) {
        subject->inputs = amble_memory_allocate(server->end.memory, server->end.timing.input_slots,
                                                sizeof(input_slot));
        if (subject->inputs && !amble_input_reserve(&server->end, subject, input_layout(subject))) {
            amble_memory_free(server->end.memory, subject->inputs);
            subject->inputs = NULL;
        }
    }
    return owner == 0 || subject->inputs;
}

amble_result amble_net_server_add_character(amble_net_server *server,
                                            const amble_net_character_def *def) {
    RETURN_IF_FAILED(enter(server));
    endpoint *end = &server->end;
    amble_net_character_def settings;
    RETURN_IF_FAILED(amble_endpoint_read_character_def(end, def, &settings));
    RETURN_IF_FAILED(check_authority(server, settings.owner, settings.mode));

    server_character *subject =
        amble_roster_add(&end->characters, end->memory, member_of_def(&settings),
                         sizeof *subject + end->timing.rewind_slots * sizeof(past_capsule));
    if (!subject) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    if (!prepare_for_owner(server, subject, settings.owner) ||
        amble_changes_take_declarations(end, subject) != AMBLE_OK) {
        free_input(end->memory, subject);
        amble_roster_remove(&end->characters, end->memory, &subject->member);
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    amble_endpoint_make_manual(end, settings.character);
    subject->seen_def = endpoint_character(end, &subject->member)->def;
    subject->past = (past_capsule *)(subject + 1);
    subject->interpolate = settings.interpolate != 0;
    subject->limits = limits_of_def(&settings);
    subject->flight = (flight_budget){.max_rise = settings.max_root_motion_rise,
                                      .max_air_time = settings.max_root_motion_air_time};
    subject->next_owner = settings.owner;
    subject->mode = subject->next_mode = settings.mode;
    subject->switch_due = true;
    subject->command_tick = subject->steered_tick = end->tick;
    subject->added_at = ++server->roster_version;
    amble_ownership_begin(server, subject);
    amble_ownership_transfer(server, subject, settings.owner);
    return AMBLE_OK;
}

amble_result amble_net_server_remove_character(amble_net_server *server, uint32_t id) {
    server_character *subject;
    RETURN_IF_FAILED(amble_server_find_character(server, id, &subject));
    amble_ownership_end(server, subject);
    amble_touching_note_character_gone(server, subject);
    free_input(server->end.memory, subject);
    amble_endpoint_let_go(&server->end, &subject->member);
    amble_roster_remove(&server->end.characters, server->end.memory, &subject->member);
    return AMBLE_OK;
}

amble_result amble_net_server_add_body(amble_net_server *server, uint32_t id, amble_body_id body_id,
                                       amble_net_body_mode mode) {
    RETURN_IF_FAILED(enter(server));
    net_member *added;
    size_t size = sizeof(server_body) + server->end.timing.rewind_slots * sizeof(amble_pose);
    RETURN_IF_FAILED(amble_endpoint_add_body(&server->end, id, body_id, mode, size, &added));
    server_body *subject = (server_body *)added;
    subject->mode = mode;
    subject->box = server->end.world->bodies[body_id.index].box;
    subject->past = (amble_pose *)(subject + 1);
    subject->added_at = ++server->roster_version;
    return AMBLE_OK;
}

amble_result amble_net_server_add_body_alias(amble_net_server *server, uint32_t id,
                                             amble_body_id alias) {
    RETURN_IF_FAILED(enter(server));
    return amble_endpoint_add_alias(&server->end, id, alias);
}

amble_result amble_net_server_remove_body(amble_net_server *server, uint32_t id) {
    RETURN_IF_FAILED(enter(server));
    const server_body *subject = (server_body *)amble_roster_find(&server->end.bodies, id);
    if (subject) {
        amble_touching_note_departure(server, subject->box);
    }
    server->roster_version++;
    return amble_endpoint_remove_body(&server->end, id);
}

amble_result amble_net_server_set_authority(amble_net_server *server, uint32_t id, uint32_t owner,
                                            amble_net_mode mode) {
    server_character *subject;
    RETURN_IF_FAILED(amble_server_find_character(server, id, &subject));
    RETURN_IF_FAILED(check_authority(server, owner, mode));
    if (!prepare_for_owner(server, subject, owner) ||
        (owner != subject->owner && !amble_ownership_prepare_loss(server, subject))) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    subject->next_owner = owner;
    subject->next_mode = mode;
    subject->switch_due = subject->switch_due || owner != subject->owner || mode != subject->mode;
    return AMBLE_OK;
}

amble_result amble_net_server_set_viewpoint(amble_net_server *server, uint32_t client,
                                            amble_vec3 position) {
    server_peer *peer;
    RETURN_IF_FAILED(amble_server_find_peer(server, client, &peer));
    CHECK_ARGUMENT(server->end.world, check_vector(position, AMBLE_MAX_COORDINATE), "position");
    peer->viewpoint = position;
    return AMBLE_OK;
}

static amble_result add_effect(amble_net_server *server, uint32_t id, vec3 amount, bool teleport) {
    server_character *subject;
    RETURN_IF_FAILED(amble_server_find_character(server, id, &subject));
    RETURN_IF_FAILED(world_blame(
        server->end.world, check_vector(amount, teleport ? AMBLE_MAX_COORDINATE : AMBLE_MAX_SPEED),
        teleport ? "position" : "velocity_change"));
    amble_server_add_effect(
        server, subject,
        (effect){.amount = quantise_vector(amount, EFFECT_STEPS), .teleport = teleport});
    return AMBLE_OK;
}

amble_result amble_net_server_push(amble_net_server *server, uint32_t id,
                                   amble_vec3 velocity_change) {
    return add_effect(server, id, velocity_change, false);
}

amble_result amble_net_server_teleport(amble_net_server *server, uint32_t id, amble_vec3 position) {
    return add_effect(server, id, position, true);
}

uint32_t amble_net_server_get_tick(const amble_net_server *server) {
    return server ? server->end.tick : 0;
}

amble_result amble_net_server_get_stats(const amble_net_server *server, uint32_t client,
                                        amble_net_stats *stats, size_t size) {
    if (!server) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(amble_server_check_client(server, client));
    return amble_stats_copy(&server->peers[client - 1].stats, stats, size);
}
