/* The client follows the server, and the server switches between the modes. */
#include "net/rig.h"

static void switching_never_jumps_on_screen(void **state) {
    (void)state;
    static const amble_net_mode round[] = {0, 1, 2, 0, 2, 1}; /* each of the six switches */
    for (deck_kind deck = FIXED_GROUND; deck <= SHIP; deck++) {
        for (play_style play = KEYS; play <= ANALOG; play++) {
            rig *r = rig_create((rig_options){.deck = deck, .play = play, .seed = 9});
            int obeyed = 0;
            for (int second = 1; second <= LONG_PLAY; second++) {
                OK(amble_net_server_set_authority(r->server, HERO, CLIENT, round[second % 6]));
                rig_run(r, 1);
                obeyed += rig_view(r, HERO).mode == round[second % 6];
            }
            print_message(
                "%s: largest jump %.4f m, error %.4f m, %d corrections, %.0f B/s up, %.0f "
                "down\n",
                rig_deck_name(deck), r->max_jump, r->max_error,
                (int)rig_server_stats(r).corrections, rig_bytes_up_per_second(r),
                rig_bytes_down_per_second(r));
            assert_int_equal(obeyed, LONG_PLAY);
            AT_MOST(r->max_jump, 0.0251);
            AT_MOST(r->max_error, 0.01);
            assert_int_equal(rig_server_stats(r).rejections, 0);
            AT_MOST(rig_bytes_up_per_second(r), most_bytes_up(play));
            AT_MOST(rig_bytes_down_per_second(r), MOST_BYTES_DOWN_FOLLOWED);
            rig_destroy(r);
        }
    }
}

static void a_character_changes_hands(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT});
    r->command.move = vec(2, 0, 0);
    rig_run(r, 1);
    OK(amble_net_server_set_authority(r->server, HERO, 0, AMBLE_NET_PREDICT));
    rig_run(r, 1.5);
    assert_false(rig_view(r, HERO).owned);
    amble_vec3 stopped = rig_position(&r->host, HERO);
    rig_run(r, 1);
    AT_MOST(distance(rig_position(&r->host, HERO), stopped), 1e-3);
    AT_MOST(distance(rig_drawn(r, HERO), stopped), 0.005);

    OK(amble_net_server_set_authority(r->server, HERO, CLIENT, AMBLE_NET_FOLLOW_CLIENT));
    rig_run(r, 2);
    assert_true(rig_view(r, HERO).owned);
    AT_LEAST(rig_position(&r->host, HERO).x - stopped.x, 3);
    assert_int_equal(rig_server_stats(r).rejections, 0);
    rig_destroy(r);
}

static void check_traffic(rig_options options, double seconds) {
    options.mode = AMBLE_NET_FOLLOW_SERVER;
    rig *r = rig_create(options);
    rig_run(r, seconds);
    double each = rig_bytes_down_per_second(r) / (options.bystanders + 1);
    print_message("%s, %u %s: %.0f B/s each, %.0f B/s up, error %.3f m\n",
                  rig_deck_name(options.deck), options.bystanders + 1,
                  options.interpolate ? "interpolated"
                  : options.unowned   ? "extrapolated"
                                      : "owned",
                  each, rig_bytes_up_per_second(r), r->max_error);
    AT_MOST(each, MOST_BYTES_DOWN_FOLLOWED);
    AT_MOST(r->max_error, options.interpolate ? 0.2 : options.unowned ? 1.5 : 0.03);
    AT_MOST(rig_bytes_up_per_second(r), most_bytes_up(options.play));
    AT_LEAST(rig_server_stats(r).packets_sent, 20 * seconds);
    AT_MOST(r->largest_packet, AMBLE_NET_MAX_PACKET);
    rig_destroy(r);
}

static void a_moving_character_costs_at_most_350_bytes_a_second(void **state) {
    (void)state;
    for (deck_kind deck = FIXED_GROUND; deck <= SHIP; deck++) {
        check_traffic((rig_options){.deck = deck, .play = ANALOG}, LONG_PLAY);
        check_traffic((rig_options){.deck = deck, .play = KEYS, .unowned = true}, 120);
        check_traffic(
            (rig_options){.deck = deck, .play = KEYS, .unowned = true, .interpolate = true}, 120);
        /* The bound on the hero's error is for what it can foresee, which a bump is not. */
        check_traffic((rig_options){.deck = deck, .play = KEYS, .bystanders = 15, .ghosts = true},
                      15);
    }
}

static void a_crowd_larger_than_a_packet_all_arrives_and_rests_for_free(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){
        .play = KEYS, .bystanders = MAX_CHARACTERS - 1, .ghosts = true, .interpolate = true});
    rig_run(r, 2);
    BETWEEN(r->largest_packet, 1100, AMBLE_NET_MAX_PACKET);
    r->options.play = SCRIPTED;
    rig_run(r, 4);
    for (uint32_t id = 1; id <= MAX_CHARACTERS; id++) {
        AT_MOST(distance(rig_drawn(r, id), rig_position(&r->host, id)), 0.005);
    }
    rig_reset_measures(r);
    rig_run(r, 1);
    AT_MOST(rig_bytes_down_per_second(r), 120);
    rig_destroy(r);
}

static rig *create_walker(rig_options options) {
    options.unowned = true;
    rig *r = rig_create(options);
    r->command.move = vec(4, 0, 0);
    rig_run(r, 1);
    rig_reset_measures(r);
    return r;
}

static void extrapolation_hides_the_delay(void **state) {
    (void)state;
    rig *r = create_walker((rig_options){0});
    for (int tick = 0; tick < 120; tick++) {
        rig_step(r);
        /* Snapshots are 0.3 to 0.5 m old; allow the two ticks by which the clock is unsure. */
        NEAR(rig_drawn(r, HERO).x, rig_position(&r->host, HERO).x, 2 * 4 * r->dt + 0.01);
    }
    AT_MOST(r->max_error, 0.01);
    rig_destroy(r);
}

static void extrapolation_stops_after_250_ms(void **state) {
    (void)state;
    rig *r = create_walker((rig_options){.steady_link = true});
    while (amble_net_server_get_tick(r->server) % 3 != 0) {
        rig_step(r);
    }
    double last_sent = rig_position(&r->host, HERO).x;
    r->down_cut = true;
    rig_run(r, 1);
    NEAR(rig_drawn(r, HERO).x, last_sent + 4 * 0.25, 0.01);
    rig_destroy(r);
}

static void extrapolation_respects_walls(void **state) {
    (void)state;
    rig *r = create_walker((rig_options){.start = vec(3, 0, -15)});
    double furthest = 0;
    for (int tick = 0; tick < 120; tick++) {
        r->down_cut = rig_position(&r->host, HERO).x > 9.4;
        rig_step(r);
        furthest = fmax(furthest, rig_drawn(r, HERO).x);
    }
    NEAR(furthest, 10 - 0.025 - 0.3 - 0.005, 0.005);
    rig_destroy(r);
}

/* Teleports the hero, and returns how much of the way is left to go on screen in the tick in which
 * the news arrives and 100 ms later. */
static void watch_error(double size, double *at_first, double *later) {
    rig *r = rig_create((rig_options){.unowned = true, .steady_link = true});
    OK(amble_net_server_teleport(r->server, HERO, vec(size, 0.005, 0)));
    while (rig_drawn(r, HERO).x < 0.01 && r->now < 10) {
        rig_step(r);
    }
    *at_first = 1 - rig_drawn(r, HERO).x / size;
    rig_run(r, 0.1 - r->dt);
    *later = 1 - rig_drawn(r, HERO).x / size;
    rig_destroy(r);
}

static void errors_fade_in_100_ms_and_snap_beyond_2_m(void **state) {
    (void)state;
    double at_first, later;
    watch_error(1.9, &at_first, &later);
    NEAR(at_first, pow(0.05, 1.0 / 6), 0.01);
    NEAR(later, 0.05, 0.005);
    watch_error(2.1, &at_first, &later);
    NEAR(at_first, 0, 0.001);
}

static void interpolation_is_late_and_stays_on_the_path(void **state) {
    (void)state;
    rig *r = create_walker((rig_options){.interpolate = true, .steady_link = true});
    r->command.move = vec(0, 0, 0);
    double furthest = 0;
    for (int tick = 0; tick < 90; tick++) {
        rig_step(r);
        furthest = fmax(furthest, rig_drawn(r, HERO).x);
        double lateness = (amble_net_server_get_tick(r->server) - rig_view(r, HERO).tick) * r->dt;
        NEAR(lateness, 0.075 + 0.12, 2 * r->dt);
    }
    NEAR(furthest, rig_position(&r->host, HERO).x, 0.002);
    /* A chord over 50 ms strays by a t^2 / 8, and it brakes at 4 / 0.06 m/s^2. */
    AT_MOST(r->max_error, 4 / 0.06 * 0.05 * 0.05 / 8 + 0.002);
    rig_destroy(r);
}

/* In the world's frame, 100 ms of lateness would draw it 2 m astern. */
static void a_rider_is_drawn_on_its_ship_also_while_it_jumps(void **state) {
    (void)state;
    for (int variant = 0; variant < 4; variant++) {
        rig *r = rig_create((rig_options){.deck = variant < 2 ? SHIP : REPLICATED_SHIP,
                                          .unowned = true,
                                          .interpolate = variant % 2 == 1,
                                          .steady_link = true});
        rig_run(r, 1);
        AT_MOST(r->max_error, 0.005);
        r->command.jump = true;
        rig_run(r, 0.5);
        assert_int_equal(rig_view(r, HERO).ground, AMBLE_GROUND_AIR);
        assert_int_equal(rig_view(r, HERO).frame, DECK);
        rig_reset_measures(r);
        rig_run(r, 0.3);
        AT_MOST(r->max_error, 0.02);
        rig_destroy(r);
    }
}

/* As an adapter does, the server has it stand on a second body that moves with the first. */
static void a_rider_on_an_alias_is_in_the_frame_of_its_body(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.unowned = true, .steady_link = true});
    amble_body_id stand_in = rig_add_block(r, vec(5, 1, 0)), mirror;
    amble_body_def def;
    OK(amble_body_get_def(r->host.world, stand_in, &def, sizeof def));
    def.linear_velocity = vec(0, 0, -3);
    OK(amble_body_create(r->host.world, &def, &mirror));
    def.layers = 0;
    OK(amble_body_set_def(r->host.world, stand_in, &def));
    OK(amble_body_set_velocity(r->host.world, stand_in, def.linear_velocity, vec(0, 0, 0)));
    OK(amble_net_server_teleport(r->server, HERO, vec(5, 2, 0)));
    rig_run(r, 1);
    AT_LEAST(rig_bytes_down_per_second(r), 200);

    OK(amble_net_server_add_body_alias(r->server, DECK + 1, mirror));
    rig_run(r, 1);

    /* In that frame it rests, and so costs nothing beyond the headers. */
    rig_reset_measures(r);
    rig_run(r, 1);
    AT_MOST(rig_bytes_down_per_second(r), 120);
    double lead =
        (amble_net_client_get_tick(r->client) - amble_net_server_get_tick(r->server)) * r->dt;
    NEAR(rig_drawn(r, HERO).z, rig_position(&r->host, HERO).z - 3 * lead, 0.005);
    rig_destroy(r);
}

static void a_character_that_the_client_adds_late_is_sent_again(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.bystanders = 1});
    OK(amble_net_client_remove_character(r->client, 2));
    OK(amble_net_server_teleport(r->server, 2, vec(17, 0, -3)));
    rig_run(r, 2);
    amble_net_character_def def;
    amble_net_character_def_init(&def, sizeof def);
    def.id = 2;
    def.character = r->guest.characters[1];
    OK(amble_net_client_add_character(r->client, &def));
    rig_run(r, 0.5);
    AT_MOST(distance(rig_drawn(r, 2), vec(17, 0.005, -3)), 0.005);
    rig_destroy(r);
}

/* The other has walked 24 m since the client last simulated it. */
static void a_head_carries_nobody_by_its_old_moves(void **state) {
    (void)state;
    for (int interpolate = 0; interpolate < 2; interpolate++) {
        rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT,
                                          .bystanders = 1,
                                          .interpolate = interpolate,
                                          .steady_link = true});
        r->bystander_command.move = vec(4, 0, 0);
        rig_run(r, 6);
        r->bystander_command.move = vec(0, 0, 0);
        rig_run(r, 2);
        amble_vec3 head = plus(rig_position(&r->host, 2), vec(0.02, 1.8, 0));
        OK(amble_net_server_teleport(r->server, HERO, plus(head, vec(0, 3, 0))));
        rig_run(r, 0.5);
        rig_reset_measures(r);
        rig_run(r, 3);
        AT_MOST(distance(rig_drawn(r, HERO), head), 0.02);
        AT_MOST(r->max_error, 0.01);
        assert_int_equal(rig_server_stats(r).corrections, 0);
        rig_destroy(r);
    }
}

static amble_vec3 block_view(const rig *r) {
    amble_pose pose;
    OK(amble_net_client_get_body_view(r->client, DECK + 1, 1, &pose));
    return pose.position;
}

/* News of a start or a stop is up to 0.3 s old, and a tick fades 39% of the error that it shows. */
static void a_replicated_body_and_its_rider_fade_to_the_news(void **state) {
    (void)state;
    const amble_vec3 velocities[] = {{0, 3, 0}, {0, 0, 0}, {2, 0, -2}, {0, 0, 0}};
    for (amble_net_mode mode = 0; amble_net_mode_name(mode); mode++) {
        rig *r = rig_create((rig_options){.mode = mode, .steady_link = true});
        amble_body_id block = rig_add_block(r, vec(5, 1, 0));
        OK(amble_net_server_teleport(r->server, HERO, vec(5, 2.005, 0)));
        rig_run(r, 2);
        for (int leg = 0; leg < 4; leg++) {
            OK(amble_body_set_velocity(r->host.world, block, velocities[leg], vec(0, 0, 0)));
            for (int tick = 0; tick < 90; tick++) {
                amble_vec3 rider = rig_drawn(r, HERO), body = block_view(r);
                rig_step(r);
                double most = 3 * r->dt + 3 * 0.3 * (1 - pow(0.05, r->dt / 0.1));
                AT_MOST(distance(block_view(r), body), most);
                AT_MOST(distance(rig_drawn(r, HERO), rider), most);
                AT_MOST(distance(minus(rig_drawn(r, HERO), block_view(r)), vec(0, 1.005, 0)), 0.01);
            }
        }
        AT_MOST(distance(block_view(r), vec(8, 5.5, -3)), 0.005);
        rig_destroy(r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(switching_never_jumps_on_screen),
        cmocka_unit_test(a_character_changes_hands),
        cmocka_unit_test(a_moving_character_costs_at_most_350_bytes_a_second),
        cmocka_unit_test(a_crowd_larger_than_a_packet_all_arrives_and_rests_for_free),
        cmocka_unit_test(extrapolation_hides_the_delay),
        cmocka_unit_test(extrapolation_stops_after_250_ms),
        cmocka_unit_test(extrapolation_respects_walls),
        cmocka_unit_test(errors_fade_in_100_ms_and_snap_beyond_2_m),
        cmocka_unit_test(interpolation_is_late_and_stays_on_the_path),
        cmocka_unit_test(a_rider_is_drawn_on_its_ship_also_while_it_jumps),
        cmocka_unit_test(a_rider_on_an_alias_is_in_the_frame_of_its_body),
        cmocka_unit_test(a_head_carries_nobody_by_its_old_moves),
        cmocka_unit_test(a_replicated_body_and_its_rider_fade_to_the_news),
        cmocka_unit_test(a_character_that_the_client_adds_late_is_sent_again),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
