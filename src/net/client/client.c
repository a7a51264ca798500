#include "net/client/client.h"

#include "net/client/abilities.h"
#include "net/client/bodies.h"
#include "net/client/presence.h"
#include "net/client/view.h"
#include "net/endpoint/settings.h"
#include "net/endpoint/stats.h"

#include "modes/command.h"

#define MAX_ELAPSED 1e6        /* s in one call */
#define MAX_CATCH_UP_TIME 0.25 /* s of ticks in one frame; the client leaps over any more */

amble_result amble_net_client_create(amble_world *world, const amble_net_def *def,
                                     amble_net_client **client) {
    if (!world || !client) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    endpoint end;
    RETURN_IF_FAILED(amble_endpoint_init(&end, world, def));
    amble_net_client *made = amble_memory_allocate(
        end.memory, 1, sizeof *made + end.timing.history * sizeof(sent_packet));
    if (!made) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    made->end = end;
    made->sent = (sent_packet *)(made + 1);
    *client = made;
    return AMBLE_OK;
}

static amble_result enter(const amble_net_client *client) {
    return client ? amble_endpoint_enter(&client->end) : AMBLE_ERROR_NULL_ARGUMENT;
}

amble_result amble_net_client_destroy(amble_net_client *client) {
    if (client) {
        RETURN_IF_FAILED(enter(client));
        for (uint32_t i = client->end.characters.by_id.count; i > 0; i--) {
            amble_presence_restore_character(&client->end, client_character_at(client, i - 1));
            amble_memory_free(client->end.memory, client_character_at(client, i - 1)->past);
        }
        for (uint32_t i = 0; i < client->end.bodies.by_id.count; i++) {
            amble_presence_restore_body(&client->end, client_body_at(client, i));
        }
        amble_memory_free(client->end.memory, client->known.items);
        amble_memory_free(client->end.memory, client->body_steps.items);
        amble_endpoint_free(&client->end);
        amble_memory_free(client->end.memory, client);
    }
    return AMBLE_OK;
}

bool amble_client_prepare_to_own(amble_net_client *client, client_character *subject) {
    if (!subject->past) {
        subject->past = amble_memory_allocate(client->end.memory, client->end.timing.history,
                                              sizeof(owned_tick));
    }
    return subject->past != NULL;
}

static void start_character(amble_net_client *client, client_character *subject,
                            const amble_net_character_def *def) {
    endpoint *end = &client->end;
    amble_endpoint_make_manual(end, def->character);
    subject->samples = (pose_sample *)(subject + 1);
    subject->limits = limits_of_def(def);
    subject->interpolate = def->interpolate != 0;
    subject->owned = subject->steering = def->owner != 0;
    subject->mode = subject->owned ? def->mode : AMBLE_NET_FOLLOW_SERVER;
    amble_abilities_start(end, subject);
    amble_state_capture(end, &subject->member, &subject->latest);
    subject->base = subject->latest;
    subject->latest_tick = subject->base_tick = subject->first_sample_tick = end->tick;
    amble_client_record_sample(client, subject, end->tick);
    amble_client_start_display(client, subject);
}

amble_result amble_net_client_add_character(amble_net_client *client,
                                            const amble_net_character_def *def) {
    RETURN_IF_FAILED(enter(client));
    endpoint *end = &client->end;
    amble_net_character_def settings;
    RETURN_IF_FAILED(amble_endpoint_read_character_def(end, def, &settings));
    client_character *subject =
        amble_roster_add(&end->characters, end->memory, member_of_def(&settings),
                         sizeof *subject + end->timing.history * sizeof(pose_sample));
    if (subject && settings.owner != 0 && !amble_client_prepare_to_own(client, subject)) {
        amble_roster_remove(&end->characters, end->memory, &subject->member);
        subject = NULL;
    }
    if (!subject) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    start_character(client, subject, &settings);
    amble_presence_greet_character(client, subject);
    subject->display.snap_due = subject->has_new_pose;
    return AMBLE_OK;
}

static amble_result find_character(const amble_net_client *client, uint32_t id,
                                   client_character **subject) {
    RETURN_IF_FAILED(enter(client));
    *subject = (client_character *)amble_roster_find(&client->end.characters, id);
    return world_blame(client->end.world, *subject ? AMBLE_OK : AMBLE_ERROR_STALE_HANDLE, "id");
}

amble_result amble_net_client_remove_character(amble_net_client *client, uint32_t id) {
    client_character *subject;
    RETURN_IF_FAILED(find_character(client, id, &subject));
    amble_presence_restore_character(&client->end, subject);
    amble_memory_free(client->end.memory, subject->past);
    amble_endpoint_let_go(&client->end, &subject->member);
    amble_roster_remove(&client->end.characters, client->end.memory, &subject->member);
    return AMBLE_OK;
}

amble_result amble_net_client_add_body(amble_net_client *client, uint32_t id, amble_body_id body_id,
                                       amble_net_body_mode mode) {
    RETURN_IF_FAILED(enter(client));
    if (!LIST_RESERVE(client->end.memory, client->body_steps, client->end.bodies.by_id.count + 1)) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    net_member *added;
    size_t size = sizeof(client_body) + client->end.timing.history * sizeof(body_travel);
    RETURN_IF_FAILED(amble_endpoint_add_body(&client->end, id, body_id, mode, size, &added));
    client_body *subject = (client_body *)added;
    subject->mode = mode;
    subject->travels = (body_travel *)(subject + 1);
    amble_client_start_body(client, subject);
    amble_presence_greet_body(client, subject);
    return AMBLE_OK;
}

amble_result amble_net_client_remove_body(amble_net_client *client, uint32_t id) {
    RETURN_IF_FAILED(enter(client));
    net_member *member = amble_roster_find(&client->end.bodies, id);
    if (member) {
        amble_presence_restore_body(&client->end, (client_body *)member);
    }
    return amble_endpoint_remove_body(&client->end, id);
}

amble_result amble_net_client_advance(amble_net_client *client, double elapsed, uint32_t *ticks_due,
                                      double *alpha) {
    RETURN_IF_FAILED(enter(client));
    endpoint *end = &client->end;
    CHECK_POINTER(end->world, ticks_due);
    CHECK_ARGUMENT(end->world, check_range(elapsed, 0.0, MAX_ELAPSED), "elapsed");

    /* With no word from the server it stops, while it can still replay from the last. */
    double limit =
        min_of((double)client->snapshot_tick + end->timing.history - 2.0, MAX_TICK_NUMBER);
    if (client->run_limit != 0) {
        limit = min_of(limit, (double)client->snapshot_tick + client->run_limit);
    }
    client->limit_is_new = false;
    amble_clock_advance(&client->clock, &end->timing, elapsed * end->timing.rate, limit);
    uint32_t due_tick = (uint32_t)min_of(client->clock.position, limit);

    uint32_t most = client->ticked_to == 0 ? 1 : ticks_in(&end->timing, MAX_CATCH_UP_TIME) + 1;
    if (due_tick > end->tick && due_tick - end->tick > most) {
        end->tick = due_tick - most;
    }
    *ticks_due = due_tick > end->tick ? due_tick - end->tick : 0;
    if (alpha) {
        *alpha = client->clock.position - floor(client->clock.position);
    }
    return AMBLE_OK;
}

uint32_t amble_net_client_get_tick(const amble_net_client *client) {
    return client ? client->end.tick : 0;
}

amble_result amble_net_client_set_command(amble_net_client *client, uint32_t id,
                                          const amble_command *command, size_t size) {
    client_character *subject;
    RETURN_IF_FAILED(find_character(client, id, &subject));
    amble_world *world = client->end.world;
    CHECK_ARGUMENT(world, check_struct(command, size, SIZE_THROUGH(amble_command, reserved)),
                   "command");
    amble_command given;
    copy_struct(&given, sizeof given, command, size);
    RETURN_IF_FAILED(amble_walker_check_command(world, &given));

    wire_command next = amble_command_quantise(&given);
    subject->next_command = amble_endpoint_merge_commands(&client->end, &subject->member,
                                                          &subject->next_command, &next);
    return AMBLE_OK;
}

amble_result amble_net_client_get_stats(const amble_net_client *client, amble_net_stats *stats,
                                        size_t size) {
    return client ? amble_stats_copy(&client->stats, stats, size) : AMBLE_ERROR_NULL_ARGUMENT;
}
