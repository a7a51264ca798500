// What a game server pays for each player, with a real client behind each.
#include "amble/net.h"
#include "controllers/amble_world.h"
#include "modes.h"
#include "table.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

namespace {

constexpr double pi = 3.14159265358979;
constexpr uint32_t players_in_sight = 64;
constexpr double spacing = 6.25; // m: 64 players on a square of 50 m
constexpr double run_speed = 5;  // m/s

template <typename T> using Owned = std::unique_ptr<T, amble_result (*)(T *)>;

// A field with gentle hills, which every end builds alike.
void add_field(AmbleWorld &world) {
    constexpr uint32_t side = 65;
    constexpr double cell = 8; // m
    std::vector<float> heights;
    for (uint32_t z = 0; z < side; z++)
        for (uint32_t x = 0; x < side; x++)
            heights.push_back(float(0.5 * std::sin(x) * std::cos(0.7 * z) - 0.5));
    amble_height_field_def def;
    amble_height_field_def_init(&def, sizeof def);
    def.columns = def.rows = side;
    def.spacing_x = def.spacing_z = cell;
    def.heights = heights.data();
    amble_shape_id shape;
    require(amble_shape_create_height_field(world.get(), &def, &shape));
    world.create_body(shape, {{-4 * cell, 0, -4 * cell}, {0, 0, 0, 1}});
}

amble_net_character_def add_character(AmbleWorld &world, uint32_t id, amble_vec3 home) {
    amble_character_def def = default_character();
    def.position = home;
    amble_net_character_def net;
    amble_net_character_def_init(&net, sizeof net);
    net.id = net.owner = id;
    require(amble_character_create(world.get(), &def, &net.character));
    return net;
}

// It holds its own character alone, so every bump costs the server a correction.
class Player {
public:
    Player(const amble_net_def &def, uint32_t number, amble_vec3 start)
        : id(number), home(start), dice(number) {
        add_field(world);
        amble_net_client *made;
        require(amble_net_client_create(world.get(), &def, &made));
        client.reset(made);
        const amble_net_character_def own = add_character(world, id, home);
        require(amble_net_client_add_character(made, &own));
        for (Owned<amble_net_link> *way : {&up, &down}) {
            amble_net_link *link;
            require(amble_net_link_create(world.get(), dice(), &link));
            way->reset(link);
            require(amble_net_link_set_conditions(link, 0.075, 0.02, 0.05));
        }
    }

    void play(double now) {
        unsigned char packet[AMBLE_NET_MAX_PACKET];
        size_t size;
        while (amble_net_link_receive(down.get(), now, packet, sizeof packet, &size) == AMBLE_OK &&
               size > 0)
            amble_net_client_receive(client.get(), packet, size);
        amble_net_change change;
        while (amble_net_client_next_change(client.get(), &change, sizeof change) == AMBLE_OK &&
               change.id != 0)
            seen += change.entered ? 1 : -1;
        uint32_t due;
        require(amble_net_client_advance(client.get(), tick_seconds, &due, nullptr));
        for (; due > 0; due--) {
            steer();
            require(amble_world_step(world.get(), tick_seconds));
            require(amble_net_client_tick(client.get()));
            require(amble_net_client_write(client.get(), packet, sizeof packet, &size));
            require(amble_net_link_send(up.get(), now, packet, size));
        }
    }

private:
    // Twice a second it runs for another spot near its home, and sometimes jumps.
    void steer() {
        command.jump = dice() % 150 == 0;
        if (dice() % 30 == 0) {
            amble_net_view view;
            require(amble_net_client_get_view(client.get(), id, 1, &view, sizeof view));
            std::uniform_real_distribution<double> stray(-spacing, spacing);
            const double x = home.x + stray(dice) - view.pose.position.x;
            const double heading = std::atan2(x, home.z + stray(dice) - view.pose.position.z);
            command.move = {run_speed * std::sin(heading), 0, run_speed * std::cos(heading)};
        }
        require(amble_net_client_set_command(client.get(), id, &command, sizeof command));
    }

    uint32_t id;
    amble_vec3 home;
    std::mt19937_64 dice;
    amble_command command{};
    AmbleWorld world{AmbleOptions{}};
    Owned<amble_net_client> client{nullptr, amble_net_client_destroy};

public:
    Owned<amble_net_link> up{nullptr, amble_net_link_destroy},
        down{nullptr, amble_net_link_destroy};
    int seen = 0; // characters that it is told of
};

amble_vec3 home_of(uint32_t index, uint32_t count) {
    const auto side = uint32_t(std::ceil(std::sqrt(count)));
    const uint32_t row = index / side;
    return {spacing * (index % side), 0, spacing * row};
}

amble_net_def net_def_for(uint32_t count) {
    amble_net_def def;
    amble_net_def_init(&def, sizeof def);
    def.max_clients = count;
    // Those at the edge see fewer, and the tenth that they keep beyond the radius makes up for it.
    def.relevance_radius =
        spacing * (count > players_in_sight ? std::sqrt(players_in_sight / pi) : 20);
    return def;
}

// The packets that reach the server in one tick.
struct Inbox {
    struct Arrival {
        uint32_t client;
        size_t start, size;
    };
    std::vector<Arrival> arrivals;
    std::vector<unsigned char> bytes;
};

class Server {
public:
    Server(const Settings &settings, uint32_t count)
        : packets(size_t(count) * AMBLE_NET_MAX_PACKET), sizes(count),
          world(metered(settings, meter)) {
        add_field(world);
        meter_before = meter.bytes;
        const amble_net_def def = net_def_for(count);
        amble_net_server *made;
        require(amble_net_server_create(world.get(), &def, &made));
        server.reset(made);
        for (uint32_t i = 0; i < count; i++) {
            const amble_net_character_def character =
                add_character(world, i + 1, home_of(i, count));
            require(amble_net_server_add_client(made, i + 1));
            require(amble_net_server_add_character(made, &character));
        }
    }

    // Returns the seconds that it took.
    double tick(const Inbox &inbox) {
        const double start = read_clock();
        for (const Inbox::Arrival &arrival : inbox.arrivals)
            amble_net_server_receive(server.get(), arrival.client, &inbox.bytes[arrival.start],
                                     arrival.size);
        require(amble_world_step(world.get(), tick_seconds));
        require(amble_net_server_tick(server.get()));
        require(amble_net_server_write_all(server.get(), packets.data(), packets.size(),
                                           sizes.data(), uint32_t(sizes.size())));
        return read_clock() - start;
    }

    double most_bytes_sent() const {
        double most = 0;
        for (uint32_t client = 1; client <= sizes.size(); client++) {
            amble_net_stats stats;
            require(amble_net_server_get_stats(server.get(), client, &stats, sizeof stats));
            most = std::max(most, double(stats.bytes_sent));
        }
        return most;
    }

    size_t bytes_held() const {
        return meter.bytes - meter_before;
    }

    std::vector<unsigned char> packets;
    std::vector<uint32_t> sizes;

private:
    static AmbleOptions metered(const Settings &settings, MemoryMeter &counter) {
        AmbleOptions options{settings.simd};
        options.meter = &counter;
        return options;
    }

    MemoryMeter meter;
    size_t meter_before = 0;
    AmbleWorld world;
    Owned<amble_net_server> server{nullptr, amble_net_server_destroy};
};

using Players = std::vector<std::unique_ptr<Player>>;

Inbox collect_arrivals(const Players &players, double now) {
    Inbox inbox;
    unsigned char packet[AMBLE_NET_MAX_PACKET];
    size_t size;
    for (uint32_t i = 0; i < players.size(); i++)
        while (amble_net_link_receive(players[i]->up.get(), now, packet, sizeof packet, &size) ==
                   AMBLE_OK &&
               size > 0) {
            inbox.arrivals.push_back({i + 1, inbox.bytes.size(), size});
            inbox.bytes.insert(inbox.bytes.end(), packet, packet + size);
        }
    return inbox;
}

// A game is played once with its clients, and timed when a second server is fed the same packets.
// Real clients are on other machines, and do not empty the server's caches between its ticks.
class Game {
public:
    Game(const Settings &settings, uint32_t count) : timed(settings, count) {
        const auto &schedule = settings.schedule;
        Server live(settings, count);
        Players players;
        for (uint32_t i = 0; i < count; i++)
            players.push_back(
                std::make_unique<Player>(net_def_for(count), i + 1, home_of(i, count)));
        const uint32_t ticks = schedule.warm_up_ticks + schedule.rounds * schedule.ticks_per_round;
        for (uint32_t tick = 1; tick <= ticks; tick++) {
            const double now = tick * tick_seconds;
            inboxes.push_back(collect_arrivals(players, now));
            live.tick(inboxes.back());
            for (size_t i = 0; i < count; i++) {
                require(amble_net_link_send(players[i]->down.get(), now,
                                            &live.packets[i * AMBLE_NET_MAX_PACKET],
                                            live.sizes[i]));
                players[i]->play(now);
            }
        }
        for (const auto &player : players)
            seen += player->seen;
        last_packets = live.packets;
    }

    // Returns the seconds that the server took.
    double replay(uint32_t ticks) {
        double seconds = 0;
        for (; ticks > 0; ticks--)
            seconds += timed.tick(inboxes[replayed++]);
        if (replayed == inboxes.size() && timed.packets != last_packets)
            throw std::runtime_error("the timed server did not repeat the game that was played");
        return seconds;
    }

    Row describe(double tick_time, double cost_ratio) const {
        const auto count = double(timed.sizes.size());
        return {format_count(timed.sizes.size()),
                format_fixed(seen / count, 0),
                format_figure(1e3 * tick_time),
                format_figure(1e6 * tick_time / count),
                format_fixed(cost_ratio, 2),
                format_figure(timed.most_bytes_sent() / (double(replayed) * tick_seconds) / 1e3),
                format_figure(double(timed.bytes_held()) / 1e6)};
    }

private:
    Server timed;
    std::vector<Inbox> inboxes;
    std::vector<unsigned char> last_packets;
    size_t replayed = 0;
    double seen = 0;
};

} // namespace

void measure_players(const Settings &settings) {
    const uint32_t counts[] = {std::min(players_in_sight, settings.characters),
                               settings.characters};
    Game games[] = {Game(settings, counts[0]), Game(settings, counts[1])};
    const uint32_t ticks = settings.schedule.ticks_per_round;
    std::vector<double> rounds[2];
    for (Game &game : games)
        game.replay(settings.schedule.warm_up_ticks);
    for (uint32_t round = 0; round < settings.schedule.rounds; round++)
        for (int i = 0; i < 2; i++)
            rounds[i].push_back(games[i].replay(ticks) / ticks);
    // Each round is set against the one beside it in time, so that changes of load cancel.
    std::vector<double> ratios;
    for (uint32_t round = 0; round < settings.schedule.rounds; round++)
        ratios.push_back(rounds[1][round] / counts[1] / (rounds[0][round] / counts[0]));
    const Table table = {{"players", "each sees", "ms a tick", "µs a player", "÷ the first",
                          "most kB/s to one", "MB held"},
                         games[0].describe(median(rounds[0]), 1),
                         games[1].describe(median(rounds[1]), median(ratios))};
    print_table("A server on one thread, with predicted clients at 150 ms and 5% loss.", table);
}
