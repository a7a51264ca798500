#include "net/rig.h"

#define SETTLING_TIME 0.25 /* s after a lasting contact: the round trip and 100 ms */

/* An error beyond the server's 1 cm, and the rounding of a report, draws a correction. That comes
 * within SETTLING_TIME, and as long again fades even a snap's distance to less. */
#define TOLERATED_ERROR 0.011 /* m */
#define LONGEST_ERROR (2 * SETTLING_TIME)

typedef struct error_record {
    double before_loss; /* m; the largest while every command has come in time */
    double longest;     /* s on end beyond TOLERATED_ERROR */
} error_record;

static error_record play_and_watch(rig *r, double seconds) {
    error_record errors = {0};
    double last_right = r->now;
    for (double end = r->now + seconds; r->now < end;) {
        rig_step(r);
        if (rig_server_stats(r).missed_commands == 0) {
            errors.before_loss = r->max_error;
        }
        last_right = r->last_error <= TOLERATED_ERROR ? r->now : last_right;
        errors.longest = fmax(errors.longest, r->now - last_right);
    }
    return errors;
}

/* Returns the largest error. */
static double check_long_play(rig_options options, double seconds) {
    options.mode = AMBLE_NET_PREDICT;
    rig *r = rig_create(options);
    error_record errors = play_and_watch(r, seconds);
    amble_net_stats stats = rig_server_stats(r);
    double max_error = r->max_error;
    print_message("%s, %s, %g Hz: %d corrections, %d missed commands, error %.4f m, %.0f ms over "
                  "1 cm, %.0f B/s up, %.0f down\n",
                  rig_deck_name(options.deck), options.play == KEYS ? "keys" : "analog",
                  r->options.tick_rate, (int)stats.corrections, (int)stats.missed_commands,
                  max_error, 1e3 * errors.longest, rig_bytes_up_per_second(r),
                  rig_bytes_down_per_second(r));
    AT_LEAST(r->host.events[AMBLE_EVENT_JUMPED], seconds / 10);
    AT_MOST(errors.longest, LONGEST_ERROR);
    if (options.deck == REPLICATED_SHIP) {
        AT_MOST(stats.corrections, 4);
    } else {
        /* The ends run the same bits until the server has to guess a command. */
        AT_MOST(errors.before_loss, 0.001);
        AT_MOST(stats.corrections, fmin(stats.missed_commands, 2));
    }
    if (r->options.tick_rate == 60) {
        AT_MOST(rig_bytes_up_per_second(r), most_bytes_up(options.play));
        AT_MOST(rig_bytes_down_per_second(r), MOST_BYTES_DOWN_PREDICTED);
    }
    rig_destroy(r);
    return max_error;
}

/* Once the ends differ at all, one may clear an edge that the other catches. So no size bounds the
 * error of every run. */
static void is_hardly_ever_corrected(void **state) {
    (void)state;
    int seeds = getenv("AMBLE_THOROUGH") ? 60 : 3;
    for (deck_kind deck = 0; deck < DECK_KINDS; deck++) {
        int far_off = 0;
        for (int run = 0; run < 2 * seeds; run++) {
            rig_options options = {
                .deck = deck, .play = run % 2 ? ANALOG : KEYS, .seed = 1 + (uint64_t)run / 2};
            far_off += check_long_play(options, LONG_PLAY) > (deck == REPLICATED_SHIP ? 0.1 : 0.02);
        }
        AT_MOST(far_off, 2 * seeds / 6.0);
    }
}

static void holds_at_other_rates_turned_and_far_away(void **state) {
    (void)state;
    amble_pose place = {vec(1e6, -3e5, 7e5), turn(unit(vec(1, 2, 3)), 115)};
    for (deck_kind deck = FIXED_GROUND; deck <= SHIP; deck++) {
        check_long_play((rig_options){.deck = deck, .play = KEYS, .tick_rate = 30, .place = place},
                        120);
        check_long_play((rig_options){.deck = deck, .play = KEYS, .tick_rate = 240, .place = place},
                        120);
    }
}

static void commands_act_at_once(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT});
    r->command.move = vec(4, 0, 0);
    rig_run(r, 0.05);
    AT_LEAST(rig_drawn(r, HERO).x, 0.03);
    NEAR(rig_position(&r->host, HERO).x, 0, 1e-3);
    rig_destroy(r);
}

static amble_vec3 client_trail[TRAIL_TICKS];
static double client_tick_time[TRAIL_TICKS];

static void record_prediction(rig *r) {
    uint32_t slot = amble_net_client_get_tick(r->client) % TRAIL_TICKS;
    client_trail[slot] = rig_position(&r->guest, HERO);
    client_tick_time[slot] = r->now;
}

/* Seconds from now until the last moment at which the client's character is not the server's. */
static double time_to_settle(rig *r) {
    double start = r->now, settled = 0;
    while (r->now < start + 2.5) {
        rig_step(r);
        uint32_t slot = amble_net_server_get_tick(r->server) % TRAIL_TICKS;
        if (distance(client_trail[slot], r->server_trail[slot]) > 0.01) {
            settled = fmax(settled, client_tick_time[slot] + r->dt - start);
        }
    }
    return settled;
}

static void disturb(rig *r, int round, dice *luck) {
    amble_vec3 shove = plus(times(random_heading(luck), 7), vec(0, 2, 0));
    if (round % 3 == 0) {
        OK(amble_net_server_push(r->server, HERO, shove));
    } else if (round % 3 == 1) {
        OK(amble_character_add_force(r->host.world, r->host.characters[0], shove,
                                     AMBLE_VELOCITY_CHANGE));
    } else {
        amble_vec3 target = out_of_frame(rig_deck_pose(&r->host), vec(shove.x, 1, 0));
        OK(amble_net_server_teleport(r->server, HERO, target));
    }
}

static void settles_within_a_round_trip(void **state) {
    (void)state;
    for (deck_kind deck = FIXED_GROUND; deck <= SHIP; deck++) {
        rig *r = rig_create((rig_options){.deck = deck, .mode = AMBLE_NET_PREDICT, .play = KEYS});
        r->after_client_tick = record_prediction;
        rig_run(r, 1);
        dice luck = {3};
        double slowest = 0;
        int rounds = 0;
        while (r->now < LONG_PLAY) {
            disturb(r, rounds++, &luck);
            slowest = fmax(slowest, time_to_settle(r));
        }
        print_message("%s: %d disturbances, the slowest settled in %.0f ms\n", rig_deck_name(deck),
                      rounds, 1000 * slowest);
        BETWEEN(slowest, 0.055, 0.151);
        BETWEEN(rig_client_stats(r).corrections, rounds, rounds + 2);
        rig_destroy(r);
    }
}

/* The layer is told nothing here: it must notice from the client's reports. */
static void settles_after_meeting_a_wall_that_the_client_lacks(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT});
    r->after_client_tick = record_prediction;
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    OK(amble_shape_create_box(r->host.world, vec(1, 4, 4), &def.shape));
    def.position = vec(4.5, 2, 0);
    amble_body_id wall;
    OK(amble_body_create(r->host.world, &def, &wall));

    r->command.move = vec(4, 0, 0);
    while (r->host.events[AMBLE_EVENT_CONTACT_BEGAN] == 0) {
        rig_step(r);
    }
    OK(amble_body_destroy(r->host.world, wall));
    BETWEEN(time_to_settle(r), 0.055, SETTLING_TIME);
    assert_int_equal(r->guest.reasons[AMBLE_NET_REASON_MISMATCH], 1);
    rig_destroy(r);
}

/* A replicated block or another character, which the client sees start late, runs into the hero
 * and stops or turns away. Counted from the last tick in which they touch. */
static void settles_after_being_shoved_for_a_while(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        bool by_block = seed % 2 == 0;
        rig *r =
            rig_create((rig_options){.mode = AMBLE_NET_PREDICT, .seed = seed, .bystanders = 1});
        r->after_client_tick = record_prediction;
        amble_body_id block = rig_add_block(r, vec(-3, 1, by_block ? 0 : 10));
        OK(amble_net_server_teleport(r->server, 2, vec(-2, 0, by_block ? -10 : 0)));
        rig_run(r, 1);

        OK(amble_body_set_velocity(r->host.world, block, vec(by_block ? 2.5 : 0, 0, 0),
                                   vec(0, 0, 0)));
        r->bystander_command.move = vec(by_block ? 0 : 4, 0, 0);
        rig_run(r, 0.9 + 0.03 * (double)seed);
        OK(amble_body_set_velocity(r->host.world, block, vec(by_block ? -8 : 0, 0, 0),
                                   vec(0, 0, 0)));
        r->bystander_command.move = vec(-6, 0, 0);
        while (r->host.events[AMBLE_EVENT_CONTACT_ENDED] <
               r->host.events[AMBLE_EVENT_CONTACT_BEGAN]) {
            rig_step(r);
        }
        AT_LEAST(rig_position(&r->host, HERO).x, 0.05);
        AT_MOST(time_to_settle(r), SETTLING_TIME);
        rig_destroy(r);
    }
}

static void a_replay_repeats_no_event_or_impulse(void **state) {
    (void)state;
    rig *r =
        rig_create((rig_options){.deck = SHIP, .mode = AMBLE_NET_PREDICT, .steady_link = true});
    rig_run(r, 1);
    uint32_t ticks_without_impulse = r->guest.ticks_run - r->guest.deck_impulses;
    AT_LEAST(r->guest.deck_impulses, 50);
    rig_reset_measures(r);

    /* Standing, it weighs on the deck once in each tick, however often that tick is replayed. */
    for (int i = 0; i < 5; i++) {
        OK(amble_net_server_push(r->server, HERO, vec(0.2, 0, 0)));
        rig_run(r, 0.5);
    }
    AT_LEAST(rig_client_stats(r).replayed_ticks, 5 * 9);
    assert_int_equal(r->guest.ticks_run - r->guest.deck_impulses, ticks_without_impulse);

    /* Each jump falls within the ticks that the correction makes the client run again. */
    for (int i = 0; i < 5; i++) {
        OK(amble_net_server_push(r->server, HERO, vec(0.2, 0, 0)));
        r->command.jump = true;
        rig_run(r, 2);
    }
    assert_int_equal(r->guest.events[AMBLE_EVENT_JUMPED], 5);
    assert_int_equal(r->guest.events[AMBLE_EVENT_LANDED], 5);
    assert_int_equal(r->host.events[AMBLE_EVENT_JUMPED], 5);
    rig_destroy(r);
}

/* A replay puts bodies back by itself: after it the ship is as the client's game left it. */
static void a_replay_leaves_the_hosts_bodies_alone(void **state) {
    (void)state;
    rig *r =
        rig_create((rig_options){.deck = SHIP, .mode = AMBLE_NET_PREDICT, .steady_link = true});
    OK(amble_net_server_push(r->server, HERO, vec(5, 3, 0)));
    while (rig_client_stats(r).replayed_ticks == 0) {
        rig_step(r);
    }
    amble_body_motion replayed, plain;
    OK(amble_body_get_motion(r->guest.world, r->guest.deck, &replayed));
    for (uint32_t tick = amble_net_client_get_tick(r->client);
         amble_net_server_get_tick(r->server) < tick;) {
        rig_step(r);
    }
    OK(amble_body_get_motion(r->host.world, r->host.deck, &plain));
    assert_memory_equal(&replayed, &plain, sizeof plain);
    rig_destroy(r);
}

static void the_clock_follows_a_drifting_timer_and_a_changing_link(void **state) {
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT, .play = KEYS});
        r->timer_rate = 1 + 0.005 * sign;
        rig_run(r, 120);
        AT_MOST(rig_server_stats(r).corrections, 2);

        double delay = sign < 0 ? 0.02 : 0.3;
        rig_set_link(r, delay, 0.02, 0.05);
        rig_run(r, 3);
        assert_int_equal(rig_server_stats(r).rejections, 0);
        rig_reset_measures(r);
        rig_run(r, 60);
        AT_MOST(rig_server_stats(r).corrections, 1);

        /* It leads by the way there, the jitter and the three spare packets, and little more. */
        double lead =
            (amble_net_client_get_tick(r->client) - amble_net_server_get_tick(r->server)) * r->dt;
        BETWEEN(lead, delay + 0.02, delay + 0.02 + 0.05 + 0.05);
        NEAR(rig_server_stats(r).round_trip, 2 * delay, 0.05);
        NEAR(rig_client_stats(r).round_trip, 2 * delay, 0.05);
        rig_destroy(r);
    }
}

static void recovers_from_a_long_outage(void **state) {
    (void)state;
    for (amble_net_mode mode = 0; amble_net_mode_name(mode); mode++) {
        rig *r = rig_create((rig_options){.deck = SHIP, .mode = mode, .play = KEYS});
        rig_run(r, 5);
        r->up_cut = r->down_cut = true;
        rig_run(r, mode == AMBLE_NET_PREDICT ? 1200 : 10); /* longer than 16 bits of ticks */
        r->up_cut = r->down_cut = false;
        rig_run(r, 2);
        assert_int_equal(rig_server_stats(r).rejections, 0);
        rig_reset_measures(r);
        rig_run(r, 5);
        assert_int_equal(rig_server_stats(r).corrections, 0);
        AT_MOST(r->last_error, 0.02);
        NEAR(r->guest.ticks_run, 300, 5);
        rig_destroy(r);
    }
}

static double impulse_by_tick[2][TRAIL_TICKS];
static amble_body_id crates[2];
static const rig *pushing;

static void record_impulse(void *context, const amble_impulse *impulse) {
    const rig_end *end = context;
    uint32_t tick = end->is_server ? amble_net_server_get_tick(pushing->server)
                                   : amble_net_client_get_tick(pushing->client);
    impulse_by_tick[end->is_server][tick % TRAIL_TICKS] += impulse->impulse.x;
}

static void add_crate(rig_end *end) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    OK(amble_shape_create_box(end->world, vec(1, 2, 20), &def.shape));
    def.kind = AMBLE_BODY_DYNAMIC;
    def.mass = 700;
    def.position = vec(17.5, 1.01, -8);
    def.context = end;
    def.take_impulse = record_impulse;
    OK(amble_body_create(end->world, &def, &crates[end->is_server]));
}

/* A bump at 6 m/s gives the crate 380 N s, which the legs' 500 N take 0.76 s to make up for. Only
 * the server sees the bump, so the client must be told of that debt. */
static void a_correction_carries_what_a_push_depends_on(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT,
                                      .furnish = add_crate,
                                      .steady_link = true,
                                      .start = vec(-15, 0, -8)});
    pushing = r;
    OK(amble_net_server_add_body(r->server, 2, crates[1], AMBLE_NET_BODY_SCRIPTED));
    OK(amble_net_client_add_body(r->client, 2, crates[0], AMBLE_NET_BODY_SCRIPTED));
    r->command.move = vec(RUN_SPEED, 0, 0);
    rig_run(r, 1);
    OK(amble_net_server_teleport(r->server, HERO, vec(16.68, 0.005, -8)));
    uint32_t bump = amble_net_server_get_tick(r->server) + 1;
    rig_run(r, 2);
    AT_LEAST(impulse_by_tick[1][bump], 350);
    for (uint32_t tick = bump + 20; tick < bump + 100; tick++) {
        NEAR(impulse_by_tick[0][tick], impulse_by_tick[1][tick], 0.01);
    }
    NEAR(impulse_by_tick[0][bump + 30], 0, 0.01);
    NEAR(impulse_by_tick[0][bump + 90], 500 * r->dt, 0.01);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_hardly_ever_corrected),
        cmocka_unit_test(holds_at_other_rates_turned_and_far_away),
        cmocka_unit_test(commands_act_at_once),
        cmocka_unit_test(settles_within_a_round_trip),
        cmocka_unit_test(settles_after_meeting_a_wall_that_the_client_lacks),
        cmocka_unit_test(settles_after_being_shoved_for_a_while),
        cmocka_unit_test(a_replay_repeats_no_event_or_impulse),
        cmocka_unit_test(a_replay_leaves_the_hosts_bodies_alone),
        cmocka_unit_test(the_clock_follows_a_drifting_timer_and_a_changing_link),
        cmocka_unit_test(a_correction_carries_what_a_push_depends_on),
        cmocka_unit_test(recovers_from_a_long_outage),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
