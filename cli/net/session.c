#include "net/session.h"

#include <math.h>

static bool check(amble_result result, problem *error) {
    return problem_check(error, result, NULL);
}

static bool create_link(session *game, uint32_t number, amble_net_link **link, problem *error) {
    const session_options *options = game->options;
    uint64_t seed = options->seed * 2 * SESSION_MAX_CLIENTS + number;
    return check(amble_net_link_create(game->host.live.world, seed, link), error) &&
           check(amble_net_link_set_conditions(*link, options->round_trip_ms / 2000,
                                               options->jitter_ms / 1000,
                                               options->loss_percent / 100),
                 error);
}

static peer_rules make_rules(const scene *script, const session_options *options) {
    double longest_trip =
        (options->round_trip_ms + 2 * options->jitter_ms) / 1000 + 8 / script->tick_rate;
    peer_rules rules = {.script = script,
                        .stage = options->stage,
                        .history = fmax(2, 1 + 1.5 * longest_trip),
                        .start_tick = (uint32_t)ceil((3 + 6 * longest_trip) * script->tick_rate),
                        .client_count =
                            (uint32_t)fmin(script->character_count, SESSION_MAX_CLIENTS),
                        .first_mode = (amble_net_mode)options->mode};
    rules.stage.manual_characters = true;
    return rules;
}

bool session_create(const scene *script, const session_options *options, session *game,
                    problem *error) {
    *game = (session){.options = options, .rules = make_rules(script, options)};
    bool made = peer_create_server(&game->host, &game->rules, error) &&
                comparison_create(&game->record, &game->host, error);
    for (uint32_t i = 0; made && i < game->rules.client_count; i++) {
        session_seat *seat = &game->seats[i];
        made = peer_create_client(&seat->guest, &game->host, error) &&
               create_link(game, 2 * i, &seat->up, error) &&
               create_link(game, 2 * i + 1, &seat->down, error);
    }
    if (!made)
        session_destroy(game);
    return made;
}

void session_destroy(session *game) {
    for (uint32_t i = 0; i < SESSION_MAX_CLIENTS; i++) {
        amble_net_link_destroy(game->seats[i].up);
        amble_net_link_destroy(game->seats[i].down);
        peer_destroy(&game->seats[i].guest);
    }
    comparison_destroy(&game->record);
    peer_destroy(&game->host);
}

/* Packets that an end refuses show up in its totals. */
static void deliver(session *game, uint32_t index, double now) {
    session_seat *seat = &game->seats[index];
    unsigned char packet[AMBLE_NET_MAX_PACKET];
    size_t size;

    /* A client starts the scene first, and its commands wait until the server knows the character.
     */
    bool waiting = seat->guest.scene_started && !game->host.scene_started;
    while (!waiting &&
           amble_net_link_receive(seat->up, now, packet, sizeof packet, &size) == AMBLE_OK && size)
        amble_net_server_receive(game->host.server, index + 1, packet, size);
    while (amble_net_link_receive(seat->down, now, packet, sizeof packet, &size) == AMBLE_OK &&
           size)
        amble_net_client_receive(seat->guest.client, packet, size);
}

static bool run_client(session *game, uint32_t index, double now, problem *error) {
    session_seat *seat = &game->seats[index];
    amble_net_client *client = seat->guest.client;
    uint32_t due;
    if (!check(amble_net_client_advance(client, 1 / game->rules.script->tick_rate, &due, NULL),
               error))
        return false;
    for (; due > 0; due--) {
        unsigned char packet[AMBLE_NET_MAX_PACKET];
        size_t size;
        if (!peer_tick_client(&seat->guest, index, error) ||
            !check(amble_net_client_write(client, packet, sizeof packet, &size), error) ||
            !check(amble_net_link_send(seat->up, now, packet, size), error))
            return false;
        if (seat->guest.scene_started)
            comparison_add_client(&game->record, &seat->guest, index);
    }
    return true;
}

static bool switch_modes_if_due(session *game, problem *error) {
    /* This round makes each of the six possible switches. */
    static const uint32_t steps[] = {0, 1, 2, 0, 2, 1};
    double every = game->options->switch_every * game->rules.script->tick_rate;
    if (every == 0 || game->host.live.tick + 1e-6 < (game->switches + 1) * every)
        return true;
    game->switches++;
    amble_net_mode mode = (game->rules.first_mode + steps[game->switches % 6]) % 3;
    for (uint32_t id = 1; id <= game->rules.client_count; id++)
        if (!check(amble_net_server_set_authority(game->host.server, id, id, mode), error))
            return false;
    return true;
}

static bool run_server(session *game, double now, problem *error) {
    if (game->host.scene_started && !switch_modes_if_due(game, error))
        return false;
    if (!peer_tick_server(&game->host, error))
        return false;
    for (uint32_t i = 0; i < game->rules.client_count; i++) {
        unsigned char packet[AMBLE_NET_MAX_PACKET];
        size_t size;
        if (!check(amble_net_server_write(game->host.server, i + 1, packet, sizeof packet, &size),
                   error) ||
            !check(amble_net_link_send(game->seats[i].down, now, packet, size), error))
            return false;
    }
    return true;
}

static bool run_tick(session *game, problem *error) {
    double now = amble_net_server_get_tick(game->host.server) / game->rules.script->tick_rate;
    for (uint32_t i = 0; i < game->rules.client_count; i++) {
        deliver(game, i, now);
        if (!run_client(game, i, now, error))
            return false;
    }
    return run_server(game, now, error);
}

/* The server's rows, then one for each client's own character as it drew it. */
static bool write_rows(const session *game, trace *csv, problem *error) {
    if (!trace_write_stage(csv, &game->host.live, error))
        return false;
    for (uint32_t i = 0; i < game->rules.client_count; i++) {
        const amble_net_view *view = &game->record.latest[i].view;
        amble_character_state state = {.position = view->pose.position,
                                       .rotation = view->pose.rotation,
                                       .velocity = view->velocity,
                                       .ground = view->ground};
        char name[SCENE_MAX_NAME + sizeof "@client"];
        snprintf(name, sizeof name, "%s@client", game->rules.script->characters[i].name);
        trace_write_character(csv, game->host.live.tick, name, &state, (event_span){0});
    }
    return true;
}

static void read_stats(const session *game, uint32_t index, amble_net_stats *server,
                       amble_net_stats *client) {
    amble_net_server_get_stats(game->host.server, index + 1, server, sizeof *server);
    amble_net_client_get_stats(game->seats[index].guest.client, client, sizeof *client);
}

static session_result sum_up(const session *game) {
    const scene *script = game->rules.script;
    double seconds = fmax(script->tick_count, 1) / script->tick_rate;
    session_result result = {.clients = game->rules.client_count,
                             .switches = game->switches,
                             .max_error = game->record.max_error};
    for (uint32_t i = 0; i < game->rules.client_count; i++) {
        const session_seat *seat = &game->seats[i];
        amble_net_stats server, client;
        read_stats(game, i, &server, &client);
        result.corrections += server.corrections;
        result.rejections += server.rejections;
        result.missed_commands += server.missed_commands;
        result.stale_packets += server.packets_stale - seat->server_before.packets_stale +
                                client.packets_stale - seat->client_before.packets_stale;
        double up = (double)(client.bytes_sent - seat->client_before.bytes_sent) / seconds;
        double down = (double)(server.bytes_sent - seat->server_before.bytes_sent) / seconds;
        result.bytes_up_per_second = fmax(result.bytes_up_per_second, up);
        result.bytes_down_per_second = fmax(result.bytes_down_per_second, down);
    }
    return result;
}

bool session_play(session *game, trace *csv, session_result *result, problem *error) {
    for (uint32_t tick = 0; tick < game->rules.start_tick; tick++)
        if (!run_tick(game, error))
            return false;
    for (uint32_t i = 0; i < game->rules.client_count; i++)
        read_stats(game, i, &game->seats[i].server_before, &game->seats[i].client_before);

    if (!peer_start_server(&game->host, error) || !write_rows(game, csv, error))
        return false;
    while (game->host.live.tick < game->rules.script->tick_count) {
        if (!run_tick(game, error))
            return false;
        comparison_add_server(&game->record, &game->host);
        if (!write_rows(game, csv, error))
            return false;
    }
    *result = sum_up(game);
    return true;
}
