/* Bad input, memory and repeatability. */
#include "net/pair.h"
#include "net/rig.h"

#define FAILS(call, expected) assert_int_equal(call, expected)

static void bad_settings_are_named(void **state) {
    (void)state;
    amble_world *world;
    OK(amble_world_create(NULL, &world));
    amble_net_server *server = NULL;
    amble_net_client *client = NULL;
    amble_net_def def;
    amble_net_def_init(&def, sizeof def);
    def.tick_rate = 0;
    FAILS(amble_net_server_create(world, &def, &server), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    assert_string_equal(amble_world_last_error(world), "tick_rate");
    def.tick_rate = 60;
    def.fade_time = NAN;
    FAILS(amble_net_client_create(world, &def, &client), AMBLE_ERROR_NOT_FINITE);
    assert_string_equal(amble_world_last_error(world), "fade_time");
    def.struct_size = 0;
    FAILS(amble_net_client_create(world, &def, &client), AMBLE_ERROR_STRUCT_SIZE);
    FAILS(amble_net_server_create(NULL, NULL, &server), AMBLE_ERROR_NULL_ARGUMENT);
    FAILS(amble_net_client_create(world, NULL, NULL), AMBLE_ERROR_NULL_ARGUMENT);
    assert_null(server);
    assert_null(client);
    OK(amble_world_destroy(world));
}

static void make_bad_server_calls(pair *p) {
    amble_net_server *server = p->server;
    size_t size;
    FAILS(amble_net_server_add_client(server, 0), AMBLE_ERROR_INDEX_OUT_OF_RANGE);
    FAILS(amble_net_server_add_client(server, 33), AMBLE_ERROR_INDEX_OUT_OF_RANGE);
    FAILS(amble_net_server_add_client(server, 1), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    FAILS(amble_net_server_remove_client(server, 3), AMBLE_ERROR_STALE_HANDLE);
    FAILS(amble_net_server_set_authority(server, 1, 3, 0), AMBLE_ERROR_STALE_HANDLE);
    FAILS(amble_net_server_set_authority(server, 1, 1, 3), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    FAILS(amble_net_server_push(server, 9, vec(0, 1, 0)), AMBLE_ERROR_STALE_HANDLE);
    FAILS(amble_net_server_push(server, 1, vec(0, NAN, 0)), AMBLE_ERROR_NOT_FINITE);
    FAILS(amble_net_server_teleport(server, 1, vec(2e9, 0, 0)), AMBLE_ERROR_LIMIT);
    FAILS(amble_net_server_remove_body(server, 2), AMBLE_ERROR_STALE_HANDLE);
    FAILS(amble_net_server_add_body(server, 2, p->host.deck, 0), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    FAILS(amble_net_server_add_body(server, 2, (amble_body_id){0}, 0), AMBLE_ERROR_STALE_HANDLE);
    FAILS(amble_net_server_write(server, 1, p->down.bytes, 100, &size),
          AMBLE_ERROR_BUFFER_TOO_SMALL);
    FAILS(amble_net_server_receive(server, 1, NULL, 4), AMBLE_ERROR_NULL_ARGUMENT);

    amble_net_character_def def;
    amble_net_character_def_init(&def, sizeof def);
    def.character = p->host.characters[0];
    def.id = 6; /* a free id, for a character that has one already */
    FAILS(amble_net_server_add_character(server, &def), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    assert_string_equal(amble_world_last_error(p->host.world), "character");
    def.id = 1;
    FAILS(amble_net_server_add_character(server, &def), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    assert_string_equal(amble_world_last_error(p->host.world), "id");
}

static void make_bad_client_calls(pair *p) {
    amble_net_client *client = p->client;
    uint32_t due;
    amble_net_view view;
    amble_command command = {.move.x = INFINITY};
    FAILS(amble_net_client_set_command(client, 1, &command, sizeof command),
          AMBLE_ERROR_NOT_FINITE);
    FAILS(amble_net_client_set_command(client, 1, &command, 4), AMBLE_ERROR_STRUCT_SIZE);
    FAILS(amble_net_client_advance(client, -1, &due, NULL), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    FAILS(amble_net_client_advance(client, NAN, &due, NULL), AMBLE_ERROR_NOT_FINITE);
    FAILS(amble_net_client_get_view(client, 9, 1, &view, sizeof view), AMBLE_ERROR_STALE_HANDLE);
    FAILS(amble_net_client_get_view(client, 1, 2, &view, sizeof view),
          AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    FAILS(amble_net_client_remove_character(client, 9), AMBLE_ERROR_STALE_HANDLE);
    FAILS(amble_net_client_tick(NULL), AMBLE_ERROR_NULL_ARGUMENT);
}

static void bad_calls_change_nothing(void **state) {
    (void)state;
    pair bothered, plain;
    OK(pair_create(&bothered, NULL));
    OK(pair_create(&plain, NULL));
    for (int tick = 0; tick < 200; tick++) {
        make_bad_server_calls(&bothered);
        make_bad_client_calls(&bothered);
        OK(pair_play(&bothered, 1));
        OK(pair_play(&plain, 1));
        assert_int_equal(bothered.up.size, plain.up.size);
        assert_int_equal(bothered.down.size, plain.down.size);
        assert_memory_equal(bothered.up.bytes, plain.up.bytes, plain.up.size);
        assert_memory_equal(bothered.down.bytes, plain.down.bytes, plain.down.size);
    }
    pair_destroy(&bothered);
    pair_destroy(&plain);
}

static void a_character_destroyed_too_soon_is_an_error_until_it_is_removed(void **state) {
    (void)state;
    pair p;
    OK(pair_create(&p, NULL));
    OK(pair_play(&p, 10));
    OK(amble_character_destroy(p.host.world, p.host.characters[3]));
    OK(amble_body_destroy(p.guest.world, p.guest.deck));
    FAILS(amble_net_server_tick(p.server), AMBLE_ERROR_STALE_HANDLE);
    FAILS(amble_net_client_tick(p.client), AMBLE_ERROR_STALE_HANDLE);
    assert_int_equal(amble_net_server_get_tick(p.server), 10);
    OK(amble_net_server_remove_character(p.server, 4));
    OK(amble_net_client_remove_body(p.client, 1));
    OK(pair_play(&p, 60));
    pair_destroy(&p);
}

static void call_back_in(void *context, uint32_t id, amble_character_id character, uint32_t tick) {
    (void)character;
    amble_net_server *server = *(amble_net_server **)context;
    FAILS(amble_net_server_remove_character(server, id), AMBLE_ERROR_BUSY);
    FAILS(amble_net_server_tick(server), AMBLE_ERROR_BUSY);
    FAILS(amble_net_server_destroy(server), AMBLE_ERROR_BUSY);
    check_expected(tick);
}

static void a_callback_cannot_pull_the_server_apart(void **state) {
    (void)state;
    amble_world *world;
    amble_net_server *server;
    OK(amble_world_create(NULL, &world));
    amble_net_def def;
    amble_net_def_init(&def, sizeof def);
    def.context = &server;
    def.before_tick = call_back_in;
    OK(amble_net_server_create(world, &def, &server));
    amble_character_def walker;
    amble_character_def_init(&walker, sizeof walker);
    amble_net_character_def networked;
    amble_net_character_def_init(&networked, sizeof networked);
    networked.id = AMBLE_NET_MAX_ID;
    OK(amble_character_create(world, &walker, &networked.character));
    OK(amble_net_server_add_character(server, &networked));
    expect_value(call_back_in, tick, 1);
    OK(amble_net_server_tick(server));
    OK(amble_net_server_destroy(server));
    OK(amble_world_destroy(world));
}

static void a_client_that_leaves_and_returns_starts_afresh(void **state) {
    (void)state;
    pair p;
    OK(pair_create(&p, NULL));
    OK(pair_play(&p, 70));
    OK(amble_net_server_remove_client(p.server, 1));
    OK(amble_net_server_add_client(p.server, 1));
    OK(amble_net_server_set_authority(p.server, 3, 1, AMBLE_NET_PREDICT));
    OK(pair_play(&p, 20));
    amble_net_view lost, regained;
    OK(amble_net_client_get_view(p.client, 1, 1, &lost, sizeof lost));
    OK(amble_net_client_get_view(p.client, 3, 1, &regained, sizeof regained));
    assert_false(lost.owned);
    assert_true(regained.owned);
    pair_destroy(&p);
}

static void any_allocation_may_fail_without_a_leak(void **state) {
    (void)state;
    counting_allocator allocator = {.failures = 1};
    for (size_t failing = 1; allocator.failures > 0; failing++) {
        allocator = (counting_allocator){.failing_request = failing};
        amble_world_def world;
        amble_world_def_init(&world, sizeof world);
        counting_allocator_attach(&allocator, &world);
        pair p;
        amble_result result = pair_create(&p, &world);
        if (result == AMBLE_OK) {
            result = pair_play(&p, 10);
        }
        assert_true(result == AMBLE_OK ||
                    (result == AMBLE_ERROR_OUT_OF_MEMORY && allocator.failures));
        pair_destroy(&p);
        assert_int_equal(allocator.live_bytes, 0);
    }
    AT_LEAST(allocator.requests, 20);
}

static void play_with_switches(rig *r, int seconds) {
    for (int second = 0; second < seconds; second++) {
        OK(amble_net_server_set_authority(r->server, HERO, CLIENT, second % 3));
        rig_run(r, 0.5);
        OK(amble_net_server_push(r->server, HERO, vec(0, 4, 1)));
        rig_run(r, 0.5);
    }
}

static void steady_play_allocates_nothing(void **state) {
    (void)state;
    pair p;
    counting_allocator allocator = {0};
    amble_world_def world;
    amble_world_def_init(&world, sizeof world);
    counting_allocator_attach(&allocator, &world);
    OK(pair_create(&p, &world));
    OK(pair_play(&p, 400));
    size_t requests = allocator.requests;
    OK(pair_play(&p, 2000));
    assert_int_equal(allocator.requests, requests);
    pair_destroy(&p);
}

static void the_same_seed_gives_the_same_bits(void **state) {
    (void)state;
    uint64_t hashes[3];
    for (int run = 0; run < 3; run++) {
        rig *r = rig_create(
            (rig_options){.deck = REPLICATED_SHIP, .play = KEYS, .bystanders = 3, .seed = run / 2});
        play_with_switches(r, 10);
        OK(amble_world_hash(r->guest.world, &hashes[run]));
        rig_destroy(r);
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_int_not_equal(hashes[0], hashes[2]);
}

static void the_link_delays_loses_and_reorders(void **state) {
    (void)state;
    enum { SENT = 20000 };
    amble_world *world;
    amble_net_link *link;
    OK(amble_world_create(NULL, &world));
    OK(amble_net_link_create(world, 1, &link));
    FAILS(amble_net_link_set_conditions(link, 0.1, 0, 1.5), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    OK(amble_net_link_set_conditions(link, 0.075, 0.02, 0.05));
    int arrived = 0, overtaken = 0, newest = 0;
    for (int now = 0; now < SENT + 100; now++) { /* ms */
        OK(amble_net_link_send(link, now / 1000.0, &now, now < SENT ? sizeof now : 0));
        int packet[AMBLE_NET_MAX_PACKET / sizeof(int)];
        size_t size;
        while (amble_net_link_receive(link, now / 1000.0, packet, sizeof packet, &size) ==
                   AMBLE_OK &&
               size > 0) {
            BETWEEN(now - packet[0], 55, 95);
            arrived++;
            overtaken += packet[0] < newest;
            newest = packet[0] > newest ? packet[0] : newest;
        }
    }
    NEAR(arrived, 0.95 * SENT, 4 * sqrt(SENT * 0.05 * 0.95));
    AT_LEAST(overtaken, SENT / 2.0);
    OK(amble_net_link_destroy(link));
    OK(amble_world_destroy(world));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_settings_are_named),
        cmocka_unit_test(bad_calls_change_nothing),
        cmocka_unit_test(a_character_destroyed_too_soon_is_an_error_until_it_is_removed),
        cmocka_unit_test(a_callback_cannot_pull_the_server_apart),
        cmocka_unit_test(a_client_that_leaves_and_returns_starts_afresh),
        cmocka_unit_test(any_allocation_may_fail_without_a_leak),
        cmocka_unit_test(steady_play_allocates_nothing),
        cmocka_unit_test(the_same_seed_gives_the_same_bits),
        cmocka_unit_test(the_link_delays_loses_and_reorders),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
