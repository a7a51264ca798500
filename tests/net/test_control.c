/* An honest client keeps control, and is never blamed, whatever its link and the server do. */
#include "net/rig.h"

enum { DRONE = 2 };

/* Asks for a jump, and returns how high the server's hero gets. */
static double height_of_jump(rig *r) {
    double top = 0;
    r->command.jump = true;
    for (int tick = 0; tick < 90; tick++) {
        rig_step(r);
        top = fmax(top, rig_position(&r->host, HERO).y - 0.005);
    }
    return top;
}

/* It walks 4 m, less what easing in loses and easing out gives back. */
static void check_in_control(rig *r) {
    r->options.play = SCRIPTED;
    rig_run(r, 2);
    OK(amble_net_server_teleport(r->server, HERO, vec(0, 0.005, 0)));
    rig_run(r, 2);
    r->command.move = vec(4, 0, 0);
    rig_run(r, 1);
    r->command.move = vec(0, 0, 0);
    rig_run(r, 1.5);
    NEAR(rig_position(&r->host, HERO).x, 4 * r->server_rate, 0.15);
    AT_MOST(distance(rig_drawn(r, HERO), rig_position(&r->host, HERO)), 0.01);
    assert_int_equal(rig_server_stats(r).rejections, 0);
}

static void ramp_delay(rig *r, amble_net_link *link, double from, double to, double seconds) {
    for (double start = r->now; r->now < start + seconds; rig_step(r)) {
        double delay = from + (to - from) * (r->now - start) / seconds;
        OK(amble_net_link_set_conditions(link, 0.025 + delay, 0.005, 0.01));
    }
}

static void a_queue_may_fill_and_drain(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        rig *r = rig_create((rig_options){.play = KEYS, .seed = seed});
        rig_set_link(r, 0.025, 0.005, 0.01);
        dice luck = {seed};
        for (int round = 0; round < 8; round++) {
            amble_net_link *link = round % 4 == 3 ? r->down : r->up;
            double queue = random_between(&luck, 0.05, 1);
            ramp_delay(r, link, 0, queue, random_between(&luck, 0.1, 6));
            ramp_delay(r, link, queue, queue, random_below(&luck, 2) * 3);
            ramp_delay(r, link, queue, 0, random_between(&luck, 0.1, 6));
            ramp_delay(r, link, 0, 0, random_between(&luck, 0.1, 3));
        }
        check_in_control(r);
        rig_destroy(r);
    }
}

static void the_server_may_run_slow_or_stall(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        rig *r = rig_create(
            (rig_options){.play = KEYS, .seed = seed, .extra_delay = seed % 3 * 0.05 - 0.05});
        dice luck = {seed};
        for (int round = 0; round < 8; round++) {
            r->server_rate = round % 4 == 3 ? 0 : random_between(&luck, 0.5, 1);
            rig_run(r, random_between(&luck, 0.1, round % 4 == 3 ? 3 : 8));
            r->server_rate = 1;
            rig_run(r, random_below(&luck, 2) * 2);
        }
        r->server_rate = 0.8;
        rig_run(r, 5);
        check_in_control(r);
        rig_destroy(r);
    }
}

static void the_clients_timer_may_be_wrong_by_a_fifth(void **state) {
    (void)state;
    static const double rates[] = {0.8, 0.9, 0.96, 0.98, 1.04, 1.2};
    for (size_t i = 0; i < sizeof rates / sizeof rates[0]; i++) {
        rig *r =
            rig_create((rig_options){.mode = AMBLE_NET_PREDICT, .play = KEYS, .steady_link = true});
        r->timer_rate = rates[i];
        rig_run(r, 20);
        assert_int_equal(rig_server_stats(r).rejections, 0);
        rig_reset_measures(r);
        rig_run(r, 20);
        assert_int_equal(rig_server_stats(r).missed_commands, 0);
        assert_int_equal(rig_server_stats(r).corrections, 0);
        check_in_control(r);
        rig_destroy(r);
    }
}

static void a_client_is_obeyed_as_soon_as_it_joins(void **state) {
    (void)state;
    for (int milliseconds = 10; milliseconds <= 300; milliseconds += 10) {
        double delay = milliseconds / 1000.0;
        rig *r = rig_create((rig_options){.mode = milliseconds / 10 % 3,
                                          .steady_link = true,
                                          .extra_delay = delay - 0.075,
                                          .unsettled = true});
        r->command.move = vec(4, 0, 0);
        while (rig_position(&r->host, HERO).x < 0.001 && r->now < 5) {
            rig_step(r);
        }
        /* The first snapshot goes down, and the first command comes up with 50 ms to spare. */
        AT_MOST(r->now, 2 * delay + 0.05 + 3 * r->dt);
        r->command.move = vec(0, 0, 0);
        check_in_control(r);
        rig_destroy(r);
    }
}

/* Its first commands are late, since only their echo tells it how far to lead. */
static void joining_is_no_correction(void **state) {
    (void)state;
    for (int run = 0; run < 180; run++) {
        rig *r = rig_create((rig_options){.mode = run % 3,
                                          .deck = run / 3 % 2 ? SHIP : FIXED_GROUND,
                                          .play = run / 6 % 2 ? KEYS : SCRIPTED,
                                          .extra_delay = 0.05 * (run % 5 - 1),
                                          .seed = (uint64_t)run,
                                          .unsettled = true});
        rig_run(r, 4);
        assert_int_equal(rig_server_stats(r).corrections, 0);
        assert_int_equal(rig_client_stats(r).corrections, 0);
        AT_MOST(r->last_error, 0.03);
        rig_destroy(r);
    }
}

/* While its clock leaps, a client has a ship only roughly where the server does. */
static void the_ends_agree_exactly_after_joining_on_a_ship(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT, .deck = SHIP, .seed = seed});
        AT_MOST(r->last_error, 1e-9);
        rig_destroy(r);
    }
}

/* Nothing but the first state is sent, so the hero is never run again from a later one. */
static void one_who_joins_at_rest_is_told_its_state_once(void **state) {
    (void)state;
    rig *r = rig_create(
        (rig_options){.mode = AMBLE_NET_PREDICT, .steady_link = true, .unsettled = true});
    rig_run(r, 0.15);
    assert_true(rig_view(r, HERO).owned);
    rig_reset_measures(r);
    rig_run(r, 4);
    assert_int_equal(rig_client_stats(r).replayed_ticks, 0);
    rig_destroy(r);
}

/* Jitter lets the packet that gives a character up overtake those that still steer it. */
static void a_change_of_owner_forbids_no_honest_packet(void **state) {
    (void)state;
    for (amble_net_mode mode = 0; amble_net_mode_name(mode); mode++) {
        rig *r = rig_create((rig_options){.mode = mode, .seed = mode});
        dice luck = {mode};
        for (uint32_t change = 0; change < 200; change++) {
            OK(amble_net_server_set_authority(r->server, HERO, change % 2 ? CLIENT : 0, mode));
            rig_run(r, random_between(&luck, 0.02, 1));
        }
        assert_int_equal(rig_server_stats(r).packets_forbidden, 0);
        assert_int_equal(rig_server_stats(r).corrections, 0);
        check_in_control(r);
        rig_destroy(r);
    }
}

/* It runs on its own timer from the first snapshot on, and so never comes to lead. */
static void a_client_that_stays_late_after_joining_is_corrected(void **state) {
    (void)state;
    rig *r = rig_create(
        (rig_options){.mode = AMBLE_NET_PREDICT, .steady_link = true, .unsettled = true});
    rig_run(r, 0.15);
    r->cheat_rate = 1;
    rig_run(r, 2);
    AT_LEAST(r->guest.reasons[AMBLE_NET_REASON_LATE], 1);
    rig_destroy(r);
}

/* This client never steers its clock, so after the link slows down every command is late. */
static void late_commands_still_run_and_their_owner_is_corrected(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT, .steady_link = true});
    r->cheat_rate = 1;
    OK(amble_net_link_set_conditions(r->up, 0.26, 0, 0));
    rig_run(r, 1);
    NEAR(height_of_jump(r), 1.25, 0.01);
    assert_int_equal(r->host.events[AMBLE_EVENT_JUMPED], 1);
    r->command.move = vec(4, 0, 0);
    rig_run(r, 2);
    r->command.move = vec(0, 0, 0);
    rig_run(r, 2);
    NEAR(rig_position(&r->host, HERO).x, 8, 0.01);
    NEAR(rig_drawn(r, HERO).x, 8, 0.01);
    AT_LEAST(r->guest.reasons[AMBLE_NET_REASON_LATE], 1);
    rig_destroy(r);
}

/* The game's own message may reach the client before the server's packets, or long after. */
static void a_respawn_under_the_same_id_keeps_control(void **state) {
    (void)state;
    static const double waits[] = {0, 0.05, 0.1, 0.3, 3};
    for (int variant = 0; variant < 30; variant++) {
        rig *r = rig_create((rig_options){.mode = variant % 3, .seed = variant});
        rig_remove_character(r, &r->host, HERO);
        rig_add_character(r, &r->host, HERO, vec(10, 0, 0), CLIENT);
        rig_run(r, waits[variant % 5]);
        rig_remove_character(r, &r->guest, HERO);
        rig_add_character(r, &r->guest, HERO, vec(10, 0, 0), variant / 15);
        rig_run(r, 0.6);
        assert_true(rig_view(r, HERO).owned);
        check_in_control(r);
        rig_destroy(r);
    }
}

static void a_lost_drone_costs_no_input(void **state) {
    (void)state;
    for (int reused = 0; reused < 2; reused++) {
        rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT});
        rig_add_character(r, &r->host, DRONE, vec(0, 0, -10), CLIENT);
        rig_add_character(r, &r->guest, DRONE, vec(0, 0, -10), 0);
        rig_run(r, 1);
        assert_true(rig_view(r, DRONE).owned);
        rig_remove_character(r, &r->host, DRONE);
        if (reused) {
            rig_add_character(r, &r->host, DRONE, vec(5, 0, -10), 0);
        }
        for (int jump = 0; jump < 3; jump++) {
            NEAR(height_of_jump(r), 1.25, 0.01);
        }
        assert_int_equal(rig_view(r, DRONE).owned, !reused);
        assert_int_equal(rig_server_stats(r).packets_forbidden, 0);
        rig_destroy(r);
    }
}

/* A release that a new press follows is of the jump before. One that follows the press halves the
 * speed, and so quarters the height. */
static void commands_within_a_tick_merge_as_they_do_locally(void **state) {
    (void)state;
    for (amble_net_mode mode = 0; amble_net_mode_name(mode); mode++) {
        rig *r = rig_create((rig_options){.mode = mode, .steady_link = true});
        amble_command release = {.release_jump = true};
        OK(amble_net_client_set_command(r->client, HERO, &release, sizeof release));
        NEAR(height_of_jump(r), 1.25, 0.01);
        r->command.release_jump = true;
        NEAR(height_of_jump(r), 1.25 / 4, 0.01);
        rig_destroy(r);
    }
}

/* The deck rolls meanwhile, and a capsule's foot swings by up to 3 cm with that. */
static void riders_stay_on_deck_when_the_clock_leaps(void **state) {
    (void)state;
    static const double stalls[] = {0.3, 0.5, 1, 2};
    for (int run = 0; run < 12; run++) {
        rig *r = rig_create((rig_options){.deck = SHIP,
                                          .mode = (amble_net_mode)run % 3,
                                          .start = vec(15, 0, -3),
                                          .bystanders = 1});
        r->timer_rate = 0;
        rig_run(r, stalls[run / 3]);
        r->timer_rate = 1 + stalls[run / 3] / r->dt;
        for (int tick = 0; tick < 60; tick++) {
            rig_step(r);
            r->timer_rate = 1;
            for (uint32_t id = 1; id <= 2; id++) {
                AT_MOST(distance(rig_drawn(r, id), rig_position(&r->host, id)), 0.05);
            }
        }
        rig_destroy(r);
    }
}

static void a_new_def_leaves_it_to_the_network(void **state) {
    (void)state;
    for (amble_net_mode mode = 0; mode <= AMBLE_NET_PREDICT; mode++) {
        rig *r = rig_create((rig_options){.mode = mode, .start = vec(-15, 0, 0)});
        amble_character_def def;
        amble_character_def_init(&def, sizeof def);
        OK(amble_character_set_def(r->host.world, r->host.characters[0], &def));
        OK(amble_character_set_def(r->guest.world, r->guest.characters[0], &def));
        r->command.move = vec(4, 0, 0);
        rig_run(r, 1);
        double from = rig_position(&r->host, HERO).x;
        rig_run(r, 1);
        NEAR(rig_position(&r->host, HERO).x - from, 4, 0.01);

        OK(amble_net_server_remove_character(r->server, HERO));
        OK(amble_character_set_def(r->host.world, r->host.characters[0], &def));
        OK(amble_character_get_def(r->host.world, r->host.characters[0], &def, sizeof def));
        assert_false(def.manual);
        rig_destroy(r);
    }
}

/* The block stops just after the jump, and its client's copy is put back by over a metre. */
static void a_jumper_does_not_share_news_of_its_ground(void **state) {
    (void)state;
    for (int run = 0; run < 20; run++) {
        rig *r = rig_create((rig_options){
            .mode = run % 2 ? AMBLE_NET_PREDICT : AMBLE_NET_FOLLOW_CLIENT, .seed = (uint64_t)run});
        amble_body_id block = rig_add_block(r, vec(0, -0.9, 0.5));
        OK(amble_body_set_velocity(r->host.world, block, vec(8, 0, 0), vec(0, 0, 0)));
        rig_run(r, 1);
        amble_body_motion motion;
        OK(amble_body_get_motion(r->host.world, block, &motion));
        OK(amble_net_server_teleport(r->server, HERO, plus(motion.position, vec(0.13, 1.005, 0))));
        rig_run(r, 0.6);
        r->command.jump = true;
        rig_run(r, 0.2);
        OK(amble_body_set_velocity(r->host.world, block, vec(0, 0, 0), vec(0, 0, 0)));
        double before = rig_position(&r->guest, HERO).x;
        for (int tick = 0; tick < 20; tick++) {
            rig_step(r);
            double now = rig_position(&r->guest, HERO).x;
            AT_LEAST(now - before, -0.15);
            before = now;
        }
        assert_int_equal(rig_server_stats(r).rejections, 0);
        rig_destroy(r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_def_leaves_it_to_the_network),
        cmocka_unit_test(a_jumper_does_not_share_news_of_its_ground),
        cmocka_unit_test(riders_stay_on_deck_when_the_clock_leaps),
        cmocka_unit_test(a_queue_may_fill_and_drain),
        cmocka_unit_test(the_server_may_run_slow_or_stall),
        cmocka_unit_test(the_clients_timer_may_be_wrong_by_a_fifth),
        cmocka_unit_test(a_client_is_obeyed_as_soon_as_it_joins),
        cmocka_unit_test(joining_is_no_correction),
        cmocka_unit_test(the_ends_agree_exactly_after_joining_on_a_ship),
        cmocka_unit_test(one_who_joins_at_rest_is_told_its_state_once),
        cmocka_unit_test(a_change_of_owner_forbids_no_honest_packet),
        cmocka_unit_test(a_client_that_stays_late_after_joining_is_corrected),
        cmocka_unit_test(late_commands_still_run_and_their_owner_is_corrected),
        cmocka_unit_test(a_respawn_under_the_same_id_keeps_control),
        cmocka_unit_test(a_lost_drone_costs_no_input),
        cmocka_unit_test(commands_within_a_tick_merge_as_they_do_locally),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
