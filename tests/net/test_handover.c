/* A character and its client move from one server to another. */
#include "net/rig.h"

typedef struct exported {
    uint8_t bytes[AMBLE_NET_MAX_PACKET];
    size_t size;
} exported;

static exported export_hero(const rig *r) {
    exported data;
    OK(amble_net_server_export_character(r->server, HERO, data.bytes, sizeof data.bytes,
                                         &data.size));
    return data;
}

static void empty_link(amble_net_link *link) {
    uint8_t packet[AMBLE_NET_MAX_PACKET];
    for (size_t size = 1; size > 0;) {
        OK(amble_net_link_receive(link, 1e9, packet, sizeof packet, &size));
    }
}

/* The new server's tick is `skew` ahead. The game's word takes as long as a packet to reach the
 * client, and until then whatever the client sends goes to the old server. */
static void hand_over(rig *r, int skew) {
    exported data = export_hero(r);
    rig_replace_server(r, amble_net_server_get_tick(r->server) + skew);
    OK(amble_net_server_import_character(r->server, HERO, data.bytes, data.size));
    rig_reset_measures(r);
    empty_link(r->up);
    empty_link(r->down);
    r->up_cut = true;
    rig_run(r, 0.05);
    OK(amble_net_client_change_server(r->client));
    r->up_cut = false;
}

static void a_hand_over_loses_under_a_quarter_second_of_input(void **state) {
    (void)state;
    double most_lost = 0;
    for (int variant = 0; variant < 3 * DECK_KINDS; variant++) {
        rig *r = rig_create((rig_options){.deck = variant % DECK_KINDS,
                                          .mode = variant / DECK_KINDS,
                                          .play = KEYS,
                                          .seed = variant});
        for (int round = 0; round < 20; round++) {
            hand_over(r, round % 3 - 1);
            rig_run(r, 2);
            most_lost = fmax(most_lost, (double)rig_server_stats(r).missed_commands * r->dt);
            assert_int_equal(rig_server_stats(r).rejections, 0);
            assert_int_equal(rig_server_stats(r).packets_forbidden, 0);
            assert_true(rig_view(r, HERO).owned);
            AT_MOST(r->last_error, 0.1);
        }
        rig_destroy(r);
    }
    print_message("a hand-over loses at most %.0f ms of input\n", 1000 * most_lost);
    AT_MOST(most_lost, 0.249);
}

static void a_steady_run_and_a_jump_go_on_unbroken(void **state) {
    (void)state;
    for (amble_net_mode mode = 0; amble_net_mode_name(mode); mode++) {
        rig *r =
            rig_create((rig_options){.mode = mode, .start = vec(-15, 0, 0), .steady_link = true});
        r->command.move = vec(4, 0, 0);
        rig_run(r, 1);
        r->command.jump = true;
        rig_run(r, 0.4);
        double start = rig_position(&r->host, HERO).x, began = r->now, top = 0;
        hand_over(r, 0);
        for (int tick = 0; tick < 120; tick++) {
            rig_step(r);
            top = fmax(top, rig_position(&r->host, HERO).y - 0.005);
        }
        NEAR(top, 1.25, 0.002);
        NEAR(rig_position(&r->host, HERO).x - start, 4 * (r->now - began), 0.002);
        AT_MOST(r->max_error, 0.01);
        assert_int_equal(rig_server_stats(r).corrections, 0);
        rig_destroy(r);
    }
}

static void a_push_on_its_way_acts_once(void **state) {
    (void)state;
    for (int wait = 0; wait < 16; wait++) {
        rig *r = rig_create((rig_options){.steady_link = true});
        OK(amble_net_server_push(r->server, HERO, vec(0, 8, 0)));
        rig_run(r, wait * r->dt);
        hand_over(r, 0);
        double top = 0;
        for (int tick = 0; tick < 180; tick++) {
            rig_step(r);
            top = fmax(top, rig_position(&r->host, HERO).y - 0.005);
        }
        NEAR(top, 8 * 8 / (2 * 9.81), 0.01);
        assert_int_equal(rig_server_stats(r).rejections, 0);
        rig_destroy(r);
    }
}

static void what_stays_behind_leaves_and_costs_no_input(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT, .bystanders = 1});
    OK(amble_net_server_set_authority(r->server, 2, CLIENT, AMBLE_NET_PREDICT));
    rig_run(r, 1);
    amble_net_change change = {.id = 1};
    while (change.id != 0) {
        OK(amble_net_client_next_change(r->client, &change, sizeof change));
    }
    hand_over(r, 0);
    rig_run(r, 1.5);
    assert_int_equal(rig_server_stats(r).packets_forbidden, 0);
    assert_true(rig_view(r, HERO).owned && !rig_view(r, 2).owned);
    OK(amble_net_client_next_change(r->client, &change, sizeof change));
    assert_true(change.id == 2 && !change.entered);
    OK(amble_net_client_next_change(r->client, &change, sizeof change));
    assert_int_equal(change.id, 0);
    rig_destroy(r);
}

/* It hops at a bystander, which goes at some moment of the run: before its client can know. */
static void running_into_one_who_has_gone_is_no_cheat(void **state) {
    (void)state;
    enum { OTHER = 2, REMOVED = 0, TELEPORTED, LEFT_BEHIND, WAYS };
    for (int variant = 0; variant < 8 * WAYS; variant++) {
        rig *r = rig_create(
            (rig_options){.bystanders = 1, .steady_link = true, .mode = AMBLE_NET_FOLLOW_CLIENT});
        OK(amble_net_server_teleport(r->server, OTHER, vec(4, 0.005, 0)));
        rig_run(r, 2);
        r->command = (amble_command){.move = {RUN_SPEED, 0, 0}, .jump = true};
        const int moment = variant / WAYS;
        rig_run(r, 0.4 + 0.05 * moment);
        if (variant % WAYS == REMOVED) {
            rig_remove_character(r, &r->host, OTHER);
            r->options.bystanders = 0;
        } else if (variant % WAYS == TELEPORTED) {
            OK(amble_net_server_teleport(r->server, OTHER, vec(0, 0.005, 15)));
        } else {
            hand_over(r, 0);
        }
        rig_run(r, 2);
        assert_int_equal(rig_server_stats(r).rejections, 0);
        rig_destroy(r);
    }
}

static void bad_data_is_refused_and_changes_nothing(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.deck = SHIP, .play = ANALOG});
    exported data = export_hero(r);
    rig_run(r, 1);
    uint64_t before, after;
    OK(amble_world_hash(r->host.world, &before));
    for (size_t size = 0; size < data.size; size++) {
        assert_int_equal(amble_net_server_import_character(r->server, HERO, data.bytes, size),
                         AMBLE_ERROR_CORRUPT_DATA);
    }
    OK(amble_net_server_remove_body(r->server, DECK));
    assert_int_equal(amble_net_server_import_character(r->server, HERO, data.bytes, data.size),
                     AMBLE_ERROR_STATE_MISMATCH);
    OK(amble_world_hash(r->host.world, &after));
    assert_int_equal(before, after);
    rig_destroy(r);
}

static void start_late(amble_net_def *def) {
    def->start_tick = 4000000000U;
}

static void a_server_may_start_at_any_tick(void **state) {
    (void)state;
    rig *r = rig_create(
        (rig_options){.mode = AMBLE_NET_PREDICT, .play = KEYS, .adjust_net = start_late});
    assert_int_equal(amble_net_server_get_tick(r->server), 4000000240U);
    rig_run(r, 20);
    assert_int_equal(rig_server_stats(r).corrections, 0);
    AT_LEAST(r->host.events[AMBLE_EVENT_JUMPED], 1);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hand_over_loses_under_a_quarter_second_of_input),
        cmocka_unit_test(a_steady_run_and_a_jump_go_on_unbroken),
        cmocka_unit_test(a_push_on_its_way_acts_once),
        cmocka_unit_test(what_stays_behind_leaves_and_costs_no_input),
        cmocka_unit_test(running_into_one_who_has_gone_is_no_cheat),
        cmocka_unit_test(bad_data_is_refused_and_changes_nothing),
        cmocka_unit_test(a_server_may_start_at_any_tick),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
