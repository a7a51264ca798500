/* Packets that must be refused, and the kept samples of the format. */
#include "net/pair.h"
#include "net/rig.h"
#include "net/wire/packet.h"

#include <stdio.h>
#include <stdlib.h>

static amble_result give(pair *p, bool to_server, const uint8_t *bytes, size_t size) {
    return to_server ? amble_net_server_receive(p->server, 1, bytes, size)
                     : amble_net_client_receive(p->client, bytes, size);
}

typedef struct refusals {
    uint64_t malformed, stale, forbidden;
} refusals;

static void give_damaged_copies(pair *p, bool to_server, const datagram *good, refusals *expected) {
    for (size_t size = 0; size < good->size; size++) {
        assert_int_equal(give(p, to_server, good->bytes, size), AMBLE_ERROR_CORRUPT_DATA);
    }
    datagram bad = *good;
    bad.bytes[good->size] = 0;
    assert_int_equal(give(p, to_server, bad.bytes, good->size + 1), AMBLE_ERROR_CORRUPT_DATA);
    assert_int_equal(give(p, to_server, bad.bytes, sizeof bad.bytes), AMBLE_ERROR_CORRUPT_DATA);
    bad.bytes[0] = good->bytes[0] ^ 0x10U; /* the other direction */
    assert_int_equal(give(p, to_server, bad.bytes, bad.size), AMBLE_ERROR_CORRUPT_DATA);
    bad.bytes[0] = good->bytes[0] + 1;
    assert_int_equal(give(p, to_server, bad.bytes, bad.size), AMBLE_ERROR_NEWER_VERSION);
    expected->malformed += good->size + 4;
}

/* Delivers the packet among damaged copies, a repeat and the one before. */
static void deliver_with_rubbish(pair *p, bool to_server, datagram *earlier, refusals *expected) {
    const datagram *good = to_server ? &p->up : &p->down;
    if (good->size == 0) {
        return;
    }
    give_damaged_copies(p, to_server, good, expected);
    OK(give(p, to_server, good->bytes, good->size));
    assert_int_equal(give(p, to_server, good->bytes, good->size), AMBLE_ERROR_PACKET_REJECTED);
    expected->stale++;
    if (earlier->size > 0) {
        assert_int_equal(give(p, to_server, earlier->bytes, earlier->size),
                         AMBLE_ERROR_PACKET_REJECTED);
        expected->stale++;
    }
    *earlier = *good;
}

/* A packet for a tick still to come, which steers the given characters hard. */
static datagram write_input(uint32_t tick, uint32_t snapshot_tick, const uint32_t *ids) {
    datagram packet;
    bit_stream stream = amble_bits_writer(packet.bytes, AMBLE_NET_MAX_PACKET);
    amble_pack_input_header(&stream, &(input_header){tick, tick - snapshot_tick, 1});
    for (; *ids != 0; ids++) {
        amble_pack_input_entry(&stream, &(input_entry){.id = *ids});
        amble_command_pack(&stream, &(wire_command){.move = {0, 0, 2000}, .jump = true},
                           &(wire_command){0});
    }
    amble_pack_input_entry(&stream, &(input_entry){0});
    packet.size = amble_bits_finish(&stream);
    return packet;
}

static void give_trespasses(pair *p, refusals *expected) {
    /* Another's, nobody's, one that does not exist, and its own along with another's. */
    static const uint32_t lists[][3] = {{4}, {5}, {77}, {3, 4}};
    uint32_t tick = amble_net_server_get_tick(p->server);
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) {
        datagram packet = write_input(tick + 20, 1, lists[i]);
        assert_int_equal(give(p, true, packet.bytes, packet.size), AMBLE_ERROR_PACKET_REJECTED);
        expected->forbidden++;
    }
}

static void check_same_worlds(const pair_end *a, const pair_end *b) {
    uint64_t hashes[2];
    OK(amble_world_hash(a->world, &hashes[0]));
    OK(amble_world_hash(b->world, &hashes[1]));
    assert_int_equal(hashes[0], hashes[1]);
}

static void check_counts(const amble_net_stats *stats, refusals expected) {
    assert_int_equal(stats->packets_malformed, expected.malformed);
    assert_int_equal(stats->packets_stale, expected.stale);
    assert_int_equal(stats->packets_forbidden, expected.forbidden);
}

static void bad_packets_are_refused_counted_and_change_nothing(void **state) {
    (void)state;
    pair bothered, plain;
    OK(pair_create(&bothered, NULL));
    OK(pair_create(&plain, NULL));
    datagram earlier_up = {0}, earlier_down = {0};
    refusals at_server = {0}, at_client = {0};
    for (int tick = 0; tick < 300; tick++) {
        OK(pair_play(&plain, 1));
        OK(pair_tick_server(&bothered));
        deliver_with_rubbish(&bothered, false, &earlier_down, &at_client);
        OK(pair_tick_client(&bothered));
        give_trespasses(&bothered, &at_server);
        deliver_with_rubbish(&bothered, true, &earlier_up, &at_server);

        check_same_worlds(&bothered.host, &plain.host);
        check_same_worlds(&bothered.guest, &plain.guest);
        assert_int_equal(bothered.down.size, plain.down.size);
        assert_memory_equal(bothered.down.bytes, plain.down.bytes, plain.down.size);
    }
    amble_net_stats stats;
    OK(amble_net_server_get_stats(bothered.server, 1, &stats, sizeof stats));
    check_counts(&stats, at_server);
    OK(amble_net_client_get_stats(bothered.client, &stats, sizeof stats));
    check_counts(&stats, at_client);
    pair_destroy(&bothered);
    pair_destroy(&plain);
}

static void numbers_come_back_as_they_went(void **state) {
    (void)state;
    dice luck = {1};
    for (int round = 0; round < 20000; round++) {
        int64_t numbers[4];
        for (int i = 0; i < 4; i++) {
            int64_t size =
                (int64_t)(random_bits(&luck) >> 18U >> (unsigned)random_below(&luck, 47));
            numbers[i] = random_below(&luck, 2) ? size : -size;
        }
        int_vec3 vector = {numbers[0], numbers[1], numbers[2]};
        unsigned order = (unsigned)random_below(&luck, 13);
        uint8_t bytes[64];
        bit_stream stream = amble_bits_writer(bytes, sizeof bytes);
        amble_bits_vector(&stream, vector);
        amble_bits_signed(&stream, numbers[3], order);
        stream = amble_bits_reader(bytes, amble_bits_finish(&stream));
        assert_true(int_vec3_equal(amble_bits_vector(&stream, (int_vec3){0}), vector));
        assert_int_equal(amble_bits_signed(&stream, 0, order), numbers[3]);
        amble_bits_finish(&stream);
        assert_false(stream.failed);
    }
}

/* A sample is bytes in hex, with comments from a # to the end of the line. */
static datagram read_sample(const char *path) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    datagram packet = {0};
    for (char line[200]; fgets(line, sizeof line, file);) {
        char *at = line, *end;
        for (unsigned long byte; byte = strtoul(at, &end, 16), end != at; at = end) {
            packet.bytes[packet.size++] = (uint8_t)byte;
        }
    }
    fclose(file);
    return packet;
}

static amble_character_state read_state(const pair_end *end, uint32_t id) {
    amble_character_state state;
    OK(amble_character_get_state(end->world, end->characters[id - 1], &state, sizeof state));
    return state;
}

/* The expected values are those in the sample's comments. */
static void the_kept_snapshot_still_reads(void **state) {
    (void)state;
    pair p;
    OK(pair_create(&p, NULL));
    datagram packet = read_sample(SAMPLE_FOLDER "/snapshot-v2.txt");
    OK(give(&p, false, packet.bytes, packet.size));
    uint32_t due;
    OK(amble_net_client_advance(p.client, 0, &due, NULL));
    assert_int_equal(due, 1);
    OK(amble_world_step(p.guest.world, 1 / 60.0));
    OK(amble_net_client_tick(p.client));
    double elapsed = (amble_net_client_get_tick(p.client) - 100000) / 60.0;
    BETWEEN(elapsed, 0.05, 0.1);

    amble_body_motion deck;
    OK(amble_body_get_motion(p.guest.world, p.guest.deck, &deck));
    AT_MOST(distance(deck.position, vec(100 + 2 * (elapsed + 0.5), -0.5, 0)), 1e-9);

    amble_character_state thrown = read_state(&p.guest, 3);
    amble_vec3 flight = vec(1 + 3 * elapsed, 5.5 - 9.81 * elapsed * elapsed / 2, -2);
    AT_MOST(distance(thrown.position, plus(deck.position, flight)), 1e-6);
    AT_MOST(distance(read_state(&p.guest, 1).position, vec(90 + 2 / 60.0, 0.005, 7)), 0.001);

    amble_net_view view;
    OK(amble_net_client_get_view(p.client, 1, 1, &view, sizeof view));
    assert_true(view.owned && view.mode == AMBLE_NET_FOLLOW_CLIENT);
    amble_character_state crouched = read_state(&p.guest, 5);
    AT_MOST(distance(minus(crouched.position, deck.position), vec(-6.25, 0.505, 12.5)), 0.002);
    NEAR(crouched.height, 1.2, 1e-9);
    NEAR(crouched.facing.x, -1, 1e-9);
    pair_destroy(&p);
}

static void the_kept_input_still_reads(void **state) {
    (void)state;
    pair p;
    OK(pair_create(&p, NULL));
    OK(pair_tick_server(&p));
    datagram packet = read_sample(SAMPLE_FOLDER "/input-v2.txt");
    OK(give(&p, true, packet.bytes, packet.size));

    amble_command command;
    OK(pair_tick_server(&p));
    OK(amble_walker_get_command(p.host.world, p.host.characters[2], &command, sizeof command));
    AT_MOST(distance(command.move, vec(4, 0, -1.5)), 0);
    assert_int_equal(read_state(&p.host, 3).ground, AMBLE_GROUND_STABLE);

    OK(pair_tick_server(&p));
    OK(amble_walker_get_command(p.host.world, p.host.characters[2], &command, sizeof command));
    AT_MOST(distance(command.look, vec(0, 0, -1)), 0);
    NEAR(command.forward, 0.5, 0);
    NEAR(command.height, 1.2, 0);
    assert_int_equal(read_state(&p.host, 3).ground, AMBLE_GROUND_AIR);

    /* The report is far from the truth. */
    amble_net_stats stats;
    OK(amble_net_server_get_stats(p.server, 1, &stats, sizeof stats));
    assert_int_equal(stats.corrections, 1);
    pair_destroy(&p);
}

static void an_older_server_is_named_as_such(void **state) {
    (void)state;
    pair p;
    OK(pair_create(&p, NULL));
    datagram packet = read_sample(SAMPLE_FOLDER "/snapshot-v1.txt");
    assert_int_equal(give(&p, false, packet.bytes, packet.size), AMBLE_ERROR_OLDER_VERSION);
    assert_string_equal(amble_world_last_error(p.guest.world), "packet version");
    assert_int_equal(give(&p, true, packet.bytes, packet.size), AMBLE_ERROR_CORRUPT_DATA);
    assert_string_equal(amble_world_last_error(p.host.world), "packet version");
    pair_destroy(&p);
}

/* Short codes are written whole and read bit by bit. Each doubling adds two bits. */
static void counts_are_read_as_written_on_both_sides_of_each_doubling(void **state) {
    (void)state;
    for (unsigned order = 0; order <= 20; order++) {
        for (unsigned width = order; width <= 40; width++) {
            uint64_t least = ((uint64_t)1 << width) - ((uint64_t)1 << order);
            const uint64_t values[] = {least, least + ((uint64_t)1 << width) - 1};
            for (int i = 0; i < 2; i++) {
                uint8_t bytes[16];
                bit_stream writer = amble_bits_writer(bytes, sizeof bytes);
                amble_bits_unsigned(&writer, values[i], order, values[i]);
                assert_int_equal(writer.position, order + 1 + 2 * (width - order));
                bit_stream reader = amble_bits_reader(bytes, amble_bits_finish(&writer));
                assert_int_equal(amble_bits_unsigned(&reader, 0, order, values[i]), values[i]);
                assert_false(writer.failed || reader.failed);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_read_as_written_on_both_sides_of_each_doubling),
        cmocka_unit_test(bad_packets_are_refused_counted_and_change_nothing),
        cmocka_unit_test(numbers_come_back_as_they_went),
        cmocka_unit_test(the_kept_snapshot_still_reads),
        cmocka_unit_test(an_older_server_is_named_as_such),
        cmocka_unit_test(the_kept_input_still_reads),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
