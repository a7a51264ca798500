#include "net/rig.h"

#include <stdlib.h>
#include <string.h>

void check_between(const char *name, double value, double low, double high, const char *file,
                   int line) {
    if (!(value >= low && value <= high)) {
        print_error("%s is %.6g, expected %.6g to %.6g\n", name, value, low, high);
        _fail(file, line);
    }
}

const char *rig_deck_name(deck_kind deck) {
    static const char *const names[] = {"fixed ground", "ship", "replicated ship"};
    return names[deck];
}

amble_pose rig_deck_pose(const rig_end *end) {
    amble_body_motion motion;
    OK(amble_body_get_motion(end->world, end->deck, &motion));
    return (amble_pose){motion.position, motion.rotation};
}

/* A deck carries the lower sphere's centre, about which the foot swings as it rolls. */
static amble_vec3 on_deck(const rig_end *end, amble_vec3 foot, amble_quat rotation) {
    amble_vec3 to_center = vec(0, 0.3, 0);
    return minus(into_frame(rig_deck_pose(end), plus(foot, rotate(rotation, to_center))),
                 to_center);
}

amble_vec3 rig_position(const rig_end *end, uint32_t id) {
    amble_character_state state;
    OK(amble_character_get_state(end->world, end->characters[id - 1], &state, sizeof state));
    return on_deck(end, state.position, state.rotation);
}

amble_net_view rig_view(const rig *r, uint32_t id) {
    amble_net_view view;
    OK(amble_net_client_get_view(r->client, id, 1, &view, sizeof view));
    return view;
}

amble_vec3 rig_drawn(const rig *r, uint32_t id) {
    amble_net_view view = rig_view(r, id);
    return on_deck(&r->guest, minus(view.pose.position, view.step_offset), view.pose.rotation);
}

static void count_reason(void *context, uint32_t id, amble_net_reason reason, uint32_t tick) {
    (void)id;
    (void)tick;
    ((rig_end *)context)->reasons[reason]++;
}

static amble_net_def make_def(const rig *r, rig_end *end) {
    amble_net_def def;
    amble_net_def_init(&def, sizeof def);
    def.tick_rate = r->options.tick_rate;
    def.context = end;
    def.on_correction = count_reason;
    if (r->options.adjust_net) {
        r->options.adjust_net(&def);
    }
    return def;
}

static amble_net_body_mode deck_mode(const rig_options *options) {
    return options->deck == SHIP ? AMBLE_NET_BODY_SCRIPTED : AMBLE_NET_BODY_REPLICATED;
}

static void enlist(rig *r, rig_end *end, uint32_t id, uint32_t owner) {
    const rig_options *options = &r->options;
    amble_net_character_def def;
    amble_net_character_def_init(&def, sizeof def);
    def.id = id;
    def.character = end->characters[id - 1];
    def.owner = owner;
    def.mode = options->mode;
    def.max_move_speed = end->is_server ? RUN_SPEED : fmax(RUN_SPEED, options->client_speed_limit);
    def.interpolate = options->interpolate;
    if (options->adjust) {
        options->adjust(&def, end->is_server);
    }
    OK(end->is_server ? amble_net_server_add_character(r->server, &def)
                      : amble_net_client_add_character(r->client, &def));
}

void rig_add_character(rig *r, rig_end *end, uint32_t id, amble_vec3 position, uint32_t owner) {
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.position = position;
    OK(amble_character_create(end->world, &def, &end->characters[id - 1]));
    enlist(r, end, id, owner);
}

void rig_remove_character(rig *r, rig_end *end, uint32_t id) {
    OK(end->is_server ? amble_net_server_remove_character(r->server, id)
                      : amble_net_client_remove_character(r->client, id));
    OK(amble_character_destroy(end->world, end->characters[id - 1]));
}

void rig_move_guest(rig *r, amble_vec3 displacement) {
    amble_character_state hero;
    OK(amble_character_get_state(r->guest.world, r->guest.characters[0], &hero, sizeof hero));
    amble_vec3 target =
        plus(hero.position, rotate(rig_deck_pose(&r->guest).rotation, displacement));
    OK(amble_character_teleport(r->guest.world, r->guest.characters[0], target));
}

static void add_roster(rig *r) {
    const rig_options *options = &r->options;
    if (options->deck != FIXED_GROUND) {
        amble_net_body_mode mode = deck_mode(options);
        OK(amble_net_server_add_body(r->server, DECK, r->host.deck, mode));
        OK(amble_net_client_add_body(r->client, DECK, r->guest.deck, mode));
    }
    for (uint32_t i = 0; i <= options->bystanders; i++) {
        r->players[i].luck.state = options->seed * MAX_CHARACTERS + i;
        enlist(r, &r->host, i + 1, i + 1 == HERO && !options->unowned ? CLIENT : 0);
        enlist(r, &r->guest, i + 1, 0);
    }
}

void rig_replace_server(rig *r, uint32_t start_tick) {
    OK(amble_net_server_destroy(r->server));
    OK(amble_world_destroy(r->host.world));
    r->options.bystanders = 0;
    level_create(&r->host, &r->options);
    amble_net_def def = make_def(r, &r->host);
    def.start_tick = start_tick;
    OK(amble_net_server_create(r->host.world, &def, &r->server));
    OK(amble_net_server_add_client(r->server, CLIENT));
    if (r->options.deck != FIXED_GROUND) {
        level_step(&r->host, &r->options, start_tick, true);
        OK(amble_net_server_add_body(r->server, DECK, r->host.deck, deck_mode(&r->options)));
    }
    enlist(r, &r->host, HERO, CLIENT);
}

static amble_body_id create_block(amble_world *world, amble_vec3 center) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    OK(amble_shape_create_box(world, vec(2, 2, 2), &def.shape));
    def.kind = AMBLE_BODY_KINEMATIC;
    def.position = center;
    amble_body_id block;
    OK(amble_body_create(world, &def, &block));
    return block;
}

amble_body_id rig_add_block(rig *r, amble_vec3 center) {
    amble_body_id block = create_block(r->host.world, center);
    OK(amble_net_server_add_body(r->server, DECK + 1, block, AMBLE_NET_BODY_REPLICATED));
    OK(amble_net_client_add_body(r->client, DECK + 1, create_block(r->guest.world, center),
                                 AMBLE_NET_BODY_REPLICATED));
    return block;
}

void rig_set_link(rig *r, double delay, double jitter, double loss) {
    OK(amble_net_link_set_conditions(r->up, delay, jitter, loss));
    OK(amble_net_link_set_conditions(r->down, delay, jitter, loss));
}

rig *rig_create(rig_options options) {
    rig *r = calloc(1, sizeof *r);
    if (!r) {
        abort();
    }
    options.tick_rate = options.tick_rate > 0 ? options.tick_rate : 60;
    if (options.place.rotation.w == 0) {
        options.place.rotation = turn(vec(0, 1, 0), 0);
    }
    r->options = options;
    r->dt = 1 / options.tick_rate;
    r->timer_rate = r->server_rate = 1;
    r->host.is_server = true;
    level_create(&r->host, &options);
    level_create(&r->guest, &options);

    amble_net_def def = make_def(r, &r->host);
    OK(amble_net_server_create(r->host.world, &def, &r->server));
    OK(amble_net_server_add_client(r->server, CLIENT));
    def = make_def(r, &r->guest);
    OK(amble_net_client_create(r->guest.world, &def, &r->client));
    add_roster(r);

    OK(amble_net_link_create(r->guest.world, 2 * options.seed, &r->up));
    OK(amble_net_link_create(r->guest.world, 2 * options.seed + 1, &r->down));
    rig_set_link(r, 0.075 + options.extra_delay, options.steady_link ? 0 : 0.02,
                 options.steady_link ? 0 : 0.05);

    r->options.play = SCRIPTED;
    rig_run(r, options.unsettled ? 0 : 4);
    r->options.play = options.play;
    rig_reset_measures(r);
    return r;
}

void rig_destroy(rig *r) {
    OK(amble_net_link_destroy(r->up));
    OK(amble_net_link_destroy(r->down));
    OK(amble_net_server_destroy(r->server));
    OK(amble_net_client_destroy(r->client));
    OK(amble_world_destroy(r->host.world));
    OK(amble_world_destroy(r->guest.world));
    assert_int_equal(r->host.allocator.live_bytes + r->guest.allocator.live_bytes, 0);
    free(r);
}

static void count_events(rig_end *end) {
    amble_event events[256];
    uint32_t count;
    OK(amble_world_get_events(end->world, events, sizeof events[0], 256, &count));
    for (uint32_t i = 0; i < count && i < 256; i++) {
        end->events[events[i].type] += events[i].character.index == end->characters[0].index;
    }
    end->ticks_run++;
}

static amble_command next_command(rig *r, uint32_t id) {
    amble_command command;
    if (r->options.play != SCRIPTED) {
        command = player_next(&r->players[id - 1], r->options.play, r->dt);
    } else if (id == HERO) {
        command = r->command;
        r->command.jump = r->command.release_jump = false;
    } else {
        command = r->bystander_command;
    }
    command.move = rotate(r->options.place.rotation, command.move);
    command.look = rotate(r->options.place.rotation, command.look);
    return command;
}

static void send_packet(rig *r, amble_net_link *link, const uint8_t *packet, size_t size) {
    r->largest_packet = size > r->largest_packet ? size : r->largest_packet;
    if (!(link == r->up ? r->up_cut : r->down_cut)) {
        OK(amble_net_link_send(link, r->now, packet, size));
    }
}

static void tick_client(rig *r) {
    uint32_t tick = amble_net_client_get_tick(r->client) + 1;
    if (!r->options.unowned) {
        amble_command command = next_command(r, HERO);
        OK(amble_net_client_set_command(r->client, HERO, &command, sizeof command));
    }
    level_step(&r->guest, &r->options, tick, r->options.deck == SHIP);
    OK(amble_net_client_tick(r->client));
    count_events(&r->guest);
    r->client_trail[tick % TRAIL_TICKS] =
        (drawn_point){tick, rig_view(r, HERO).tick, rig_drawn(r, HERO)};

    uint8_t packet[AMBLE_NET_MAX_PACKET];
    size_t size;
    OK(amble_net_client_write(r->client, packet, sizeof packet, &size));
    if (r->edit_upward_packet && size > 0) {
        r->edit_upward_packet(r, packet, &size);
    }
    send_packet(r, r->up, packet, size);
    if (r->after_client_tick) {
        r->after_client_tick(r);
    }
}

static amble_vec3 server_position_at(const rig *r, double tick) {
    amble_vec3 before = r->server_trail[(uint32_t)floor(tick) % TRAIL_TICKS];
    amble_vec3 after = r->server_trail[(uint32_t)ceil(tick) % TRAIL_TICKS];
    return along(before, minus(after, before), tick - floor(tick));
}

static void measure(rig *r, uint32_t tick) {
    r->server_trail[tick % TRAIL_TICKS] = rig_position(&r->host, HERO);
    const drawn_point *point = &r->client_trail[tick % TRAIL_TICKS];
    const drawn_point *before = &r->client_trail[(tick - 1) % TRAIL_TICKS];
    if (point->tick != tick || before->tick != tick - 1 || point->shown_tick < 2) {
        return;
    }
    amble_vec3 truth = server_position_at(r, point->shown_tick);
    amble_vec3 own_motion = minus(truth, server_position_at(r, point->shown_tick - 1));
    r->last_error = distance(point->drawn, truth);
    r->max_error = fmax(r->max_error, r->last_error);

    /* How far the drawn move lies from any part of its own. */
    amble_vec3 move = minus(point->drawn, before->drawn);
    double share =
        fmax(0, fmin(1, dot(move, own_motion) / fmax(dot(own_motion, own_motion), 1e-12)));
    r->max_jump = fmax(r->max_jump, distance(move, times(own_motion, share)));
}

static void tick_server(rig *r) {
    uint32_t tick = amble_net_server_get_tick(r->server) + 1;
    for (uint32_t id = r->options.unowned ? 1 : 2; id <= r->options.bystanders + 1; id++) {
        amble_command command = next_command(r, id);
        OK(amble_walker_set_command(r->host.world, r->host.characters[id - 1], &command,
                                    sizeof command));
    }
    level_step(&r->host, &r->options, tick, true);
    OK(amble_net_server_tick(r->server));
    count_events(&r->host);
    measure(r, tick);

    uint8_t packet[AMBLE_NET_MAX_PACKET];
    size_t size;
    OK(amble_net_server_write(r->server, CLIENT, packet, sizeof packet, &size));
    send_packet(r, r->down, packet, size);
}

static size_t next_arrival(const rig *r, amble_net_link *link, uint8_t *packet) {
    size_t size;
    OK(amble_net_link_receive(link, r->now, packet, AMBLE_NET_MAX_PACKET, &size));
    return size;
}

/* An honest packet may be stale, and nothing else. */
static void deliver_packets(rig *r) {
    uint8_t packet[AMBLE_NET_MAX_PACKET];
    for (size_t size; (size = next_arrival(r, r->up, packet)) > 0;) {
        amble_result result = amble_net_server_receive(r->server, CLIENT, packet, size);
        assert_true(result == AMBLE_OK || result == AMBLE_ERROR_PACKET_REJECTED);
    }
    for (size_t size; (size = next_arrival(r, r->down, packet)) > 0;) {
        amble_result result = amble_net_client_receive(r->client, packet, size);
        assert_true(result == AMBLE_OK || result == AMBLE_ERROR_PACKET_REJECTED);
    }
}

void rig_step(rig *r) {
    r->now += r->dt;
    deliver_packets(r);
    uint32_t due;
    OK(amble_net_client_advance(r->client, r->dt * r->timer_rate, &due, NULL));
    if (r->cheat_rate > 0) {
        r->cheat_ticks += r->cheat_rate;
        due = (uint32_t)r->cheat_ticks;
        r->cheat_ticks -= due;
    }
    for (; due > 0; due--) {
        tick_client(r);
    }
    r->server_ticks += r->server_rate;
    if (r->server_ticks >= 1) {
        r->server_ticks--;
        tick_server(r);
    }
}

void rig_run(rig *r, double seconds) {
    for (long ticks = lround(seconds / r->dt); ticks > 0; ticks--) {
        rig_step(r);
    }
}

void rig_reset_measures(rig *r) {
    r->measured_since = r->now;
    r->max_error = r->max_jump = 0;
    OK(amble_net_server_get_stats(r->server, CLIENT, &r->server_before, sizeof r->server_before));
    OK(amble_net_client_get_stats(r->client, &r->client_before, sizeof r->client_before));
    for (rig_end *end = &r->host; end; end = end == &r->host ? &r->guest : NULL) {
        memset(end->events, 0, sizeof end->events);
        memset(end->reasons, 0, sizeof end->reasons);
        end->deck_impulses = end->ticks_run = 0;
    }
}

static amble_net_stats since(amble_net_stats now, const amble_net_stats *before) {
    now.bytes_sent -= before->bytes_sent;
    now.packets_sent -= before->packets_sent;
    now.corrections -= before->corrections;
    now.rejections -= before->rejections;
    now.missed_commands -= before->missed_commands;
    now.replayed_ticks -= before->replayed_ticks;
    return now;
}

amble_net_stats rig_server_stats(const rig *r) {
    amble_net_stats stats;
    OK(amble_net_server_get_stats(r->server, CLIENT, &stats, sizeof stats));
    return since(stats, &r->server_before);
}

amble_net_stats rig_client_stats(const rig *r) {
    amble_net_stats stats;
    OK(amble_net_client_get_stats(r->client, &stats, sizeof stats));
    return since(stats, &r->client_before);
}

double rig_bytes_up_per_second(const rig *r) {
    return (double)rig_client_stats(r).bytes_sent / (r->now - r->measured_since);
}

double rig_bytes_down_per_second(const rig *r) {
    return (double)rig_server_stats(r).bytes_sent / (r->now - r->measured_since);
}
