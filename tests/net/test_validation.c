/* The server follows the client. A cheat here is a client that tampers with its own world. */
#include "net/forgery.h"
#include "net/rig.h"

enum { SEEDS = 10 };

static void knock_back(rig *r, dice *luck) {
    amble_vec3 way = random_heading(luck);
    OK(amble_net_server_push(r->server, HERO,
                             along(vec(0, 2, 0), way, random_between(luck, 4, 12))));
}

static void play_honestly(rig_options options, bool switching) {
    rig *r = rig_create(options);
    dice luck = {options.seed};
    while (r->now < LONG_PLAY) {
        rig_run(r, random_between(&luck, 0.05, 2));
        int chance = random_below(&luck, 10);
        if (chance < 4) {
            knock_back(r, &luck);
        } else if (chance == 4 && options.deck == FIXED_GROUND) {
            OK(amble_net_server_teleport(r->server, HERO,
                                         vec(random_between(&luck, -15, 15), 2, 0)));
        } else if (switching) {
            amble_net_mode mode = chance < 8 ? AMBLE_NET_FOLLOW_CLIENT : (amble_net_mode)chance - 7;
            OK(amble_net_server_set_authority(r->server, HERO, CLIENT, mode));
        }
    }
    amble_net_stats stats = rig_server_stats(r);
    print_message("%s%s, %u bystanders: %u knock-backs, %d rejections, %d corrections, error %.4f "
                  "m, %.0f B/s up, %.0f down\n",
                  rig_deck_name(options.deck), switching ? ", switching" : "", options.bystanders,
                  r->host.events[AMBLE_EVENT_KNOCKED_BACK], (int)stats.rejections,
                  (int)stats.corrections, r->max_error, rig_bytes_up_per_second(r),
                  rig_bytes_down_per_second(r));
    AT_LEAST(r->host.events[AMBLE_EVENT_KNOCKED_BACK], LONG_PLAY / 6);
    assert_int_equal(stats.rejections, 0);
    if (!switching && options.bystanders == 0) {
        assert_int_equal(stats.corrections, 0);
        AT_MOST(r->max_error, 0.01);
    }
    AT_MOST(rig_bytes_up_per_second(r), most_bytes_up(options.play));
    rig_destroy(r);
}

static void an_honest_client_is_never_rejected(void **state) {
    (void)state;
    for (deck_kind deck = 0; deck < DECK_KINDS; deck++) {
        play_honestly((rig_options){.deck = deck, .play = ANALOG, .seed = 4}, false);
        play_honestly((rig_options){.deck = deck, .play = KEYS, .seed = 5}, true);
    }
    play_honestly((rig_options){.deck = SHIP, .play = KEYS, .seed = 6, .bystanders = 4}, true);
}

static void an_honest_client_on_a_dreadful_link_is_never_rejected(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.play = KEYS});
    dice luck = {7};
    while (r->now < LONG_PLAY) {
        rig_set_link(r, random_between(&luck, 0.01, 0.4), random_between(&luck, 0, 0.1),
                     random_between(&luck, 0, 0.6));
        rig_run(r, random_between(&luck, 0.5, 8));
        knock_back(r, &luck);
    }
    AT_LEAST(rig_server_stats(r).missed_commands, 100);
    assert_int_equal(rig_server_stats(r).rejections, 0);
    rig_destroy(r);
}

static void change_client_def(rig *r, void (*change)(amble_character_def *def)) {
    amble_character_def def;
    OK(amble_character_get_def(r->guest.world, r->guest.characters[0], &def, sizeof def));
    change(&def);
    OK(amble_character_set_def(r->guest.world, r->guest.characters[0], &def));
}

/* Runs the cheat from several seeds on each deck. It returns once the cheating has begun, and the
 * first rejection must come within `limit` seconds of that. */
static void check_caught(rig_options options, void (*cheat)(rig *r), amble_net_reason reason,
                         double limit, void (*check_after)(rig *r)) {
    double slowest = 0;
    for (options.seed = 0; options.seed < 2 * SEEDS; options.seed++) {
        options.deck = options.seed < SEEDS ? FIXED_GROUND : SHIP;
        rig *r = rig_create(options);
        cheat(r);
        assert_int_equal(rig_server_stats(r).rejections, 0);
        double start = r->now;
        while (rig_server_stats(r).rejections == 0 && r->now < start + 10) {
            rig_step(r);
        }
        slowest = fmax(slowest, r->now - start);
        assert_int_equal(r->host.reasons[reason], 1);
        rig_run(r, 1);
        AT_LEAST(r->guest.reasons[reason], 1);
        if (check_after) {
            check_after(r);
        }
        rig_destroy(r);
    }
    print_message("%s: caught within %.0f ms\n", amble_net_reason_name(reason), 1000 * slowest);
    AT_MOST(slowest, limit);
}

static void run_the_clock_fast(rig *r) {
    r->cheat_rate = 1.1;
}

static void a_client_whose_clock_runs_fast_is_caught(void **state) {
    (void)state;
    check_caught((rig_options){.play = KEYS}, run_the_clock_fast, AMBLE_NET_REASON_CLOCK, 2, NULL);
}

static void a_fast_clock_gains_nothing(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.start = vec(-18, 0, 0)});
    r->command.move = vec(4, 0, 0);
    rig_run(r, 1);
    double start = rig_position(&r->host, HERO).x;
    run_the_clock_fast(r);
    rig_run(r, 5);
    NEAR(rig_position(&r->host, HERO).x - start, 20, 0.01);
    rig_destroy(r);
}

static void steer_along_the_deck(rig *r) {
    r->command.move = rotate(rig_deck_pose(&r->guest).rotation, vec(length(r->command.move), 0, 0));
}

static void walk_fast(rig *r) {
    r->command.move = vec(1.1 * RUN_SPEED, 0, 0);
    r->after_client_tick = steer_along_the_deck;
}

static void a_client_that_moves_fast_is_caught(void **state) {
    (void)state;
    check_caught((rig_options){.client_speed_limit = 100, .start = vec(-18, 0, 0)}, walk_fast,
                 AMBLE_NET_REASON_SPEED, 1, NULL);
}

static void teleport(rig *r) {
    rig_move_guest(r, vec(3, 0, 0));
}

static void check_back_at_the_start(rig *r) {
    AT_MOST(length(rig_position(&r->host, HERO)), 0.02);
    AT_MOST(length(rig_drawn(r, HERO)), 0.02);
}

static void a_client_that_teleports_is_caught(void **state) {
    (void)state;
    check_caught((rig_options){0}, teleport, AMBLE_NET_REASON_TELEPORT, 0.2,
                 check_back_at_the_start);
}

static void without_gravity(amble_character_def *def) {
    def->gravity_enabled = false;
}

static void hover_at_the_top_of_a_jump(rig *r) {
    r->command.jump = true;
    rig_run(r, sqrt(2 * 1.25 / 9.81));
    change_client_def(r, without_gravity);
}

static void rise(rig *r) {
    rig_move_guest(r, vec(0, r->dt, 0));
    OK(amble_character_leave_ground(r->guest.world, r->guest.characters[0]));
}

static void take_off(rig *r) {
    change_client_def(r, without_gravity);
    r->after_client_tick = rise;
}

static void check_on_the_ground(rig *r) {
    AT_MOST(rig_position(&r->host, HERO).y, 0.4);
}

static void a_client_that_flies_is_caught(void **state) {
    (void)state;
    check_caught((rig_options){0}, hover_at_the_top_of_a_jump, AMBLE_NET_REASON_FLIGHT, 0.45,
                 check_on_the_ground);
    check_caught((rig_options){0}, take_off, AMBLE_NET_REASON_FLIGHT, 0.45, check_on_the_ground);
}

static void meeting_nothing(amble_character_def *def) {
    def->mask = 0;
}

static void walk_through_the_wall(rig *r) {
    r->command.move = vec(2, 0, 0);
    r->after_client_tick = steer_along_the_deck;
    rig_run(r, 1);
    change_client_def(r, without_gravity);
    change_client_def(r, meeting_nothing);
}

static void hop_through_the_wall(rig *r) {
    rig_move_guest(r, vec(0.7, 0, 0));
}

static void check_before_the_wall(rig *r) {
    AT_MOST(rig_position(&r->host, HERO).x, 10 - 0.025 - 0.3 + 0.001);
}

static void a_client_that_passes_a_wall_is_caught(void **state) {
    (void)state;
    rig_options options = {.start = vec(9.66, 0, -15)};
    check_caught(options, walk_through_the_wall, AMBLE_NET_REASON_WALL, 0.3, check_before_the_wall);
    check_caught(options, hop_through_the_wall, AMBLE_NET_REASON_WALL, 0.3, check_before_the_wall);
}

static void unmoved_by_anything(amble_character_def *def) {
    def->max_speed = 0.001;
}

static void stay_put(rig *r) {
    rig_move_guest(r, minus(vec(0, 0.005, 0), rig_position(&r->guest, HERO)));
    amble_character_state state;
    OK(amble_character_get_state(r->guest.world, r->guest.characters[0], &state, sizeof state));
    OK(amble_character_set_velocity(r->guest.world, r->guest.characters[0], state.ground_velocity));
}

static void shrug_off_a_knock_back(rig *r) {
    if (r->options.deck == FIXED_GROUND) {
        change_client_def(r, unmoved_by_anything);
    } else {
        r->after_client_tick = stay_put;
    }
    OK(amble_net_server_push(r->server, HERO, vec(6, 0, 0)));
}

/* Rewrites a packet to say that no effect was ever applied. */
static void deny_effects(rig *r, uint8_t *packet, size_t *size) {
    (void)r;
    forgery forged;
    forgery_read(&forged, packet, *size);
    forged.entry.has_report = false;
    memset(forged.commands, 0, sizeof forged.commands);
    *size = forgery_write(&forged, packet);
}

static void deny_a_knock_back(rig *r) {
    r->edit_upward_packet = deny_effects;
    OK(amble_net_server_push(r->server, HERO, vec(6, 0, 0)));
}

static void check_knocked_back_once(rig *r) {
    assert_int_equal(r->host.events[AMBLE_EVENT_KNOCKED_BACK], 1);
    AT_LEAST(length(rig_position(&r->host, HERO)), 1);
}

static void a_client_that_ignores_a_knock_back_is_caught(void **state) {
    (void)state;
    check_caught((rig_options){0}, shrug_off_a_knock_back, AMBLE_NET_REASON_IGNORED, 0.35,
                 check_knocked_back_once);
    check_caught((rig_options){0}, deny_a_knock_back, AMBLE_NET_REASON_IGNORED, 0.35,
                 check_knocked_back_once);
}

static void the_server_takes_what_the_client_could_have_walked(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.deck = SHIP});
    for (int tick = 0; tick < 60; tick++) {
        rig_move_guest(r, vec(0.05, 0, 0));
        rig_step(r);
    }
    rig_run(r, 1);
    assert_int_equal(rig_server_stats(r).corrections, 0);
    NEAR(rig_position(&r->host, HERO).x, 3, 0.01);
    rig_destroy(r);
}

/* Whatever the excess, a cheat gains at most the budget and its leak before the rejection. */
static void tolerance_is_a_budget_and_not_free_speed(void **state) {
    (void)state;
    static const double excesses[] = {0.03, 0.1, 0.3, 1};
    for (size_t i = 0; i < sizeof excesses / sizeof excesses[0]; i++) {
        rig *r = rig_create((rig_options){.client_speed_limit = 100, .start = vec(-19, 0, 0)});
        r->command.move = vec(RUN_SPEED, 0, 0);
        rig_run(r, 1);
        double start = rig_position(&r->host, HERO).x;
        r->command.move.x += excesses[i] * RUN_SPEED;
        rig_run(r, 5);
        AT_LEAST(r->host.reasons[AMBLE_NET_REASON_SPEED], 1);
        AT_MOST(rig_position(&r->host, HERO).x - start, 5 * RUN_SPEED + 0.4 + 5 * 0.05);
        rig_destroy(r);
    }
}

static void a_silent_client_keeps_falling(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){0});
    OK(amble_net_server_teleport(r->server, HERO, vec(0, 50, 0)));
    while (r->host.events[AMBLE_EVENT_TELEPORTED] == 0) {
        rig_step(r);
    }
    r->up_cut = true;
    rig_run(r, 2 - r->dt);
    NEAR(rig_position(&r->host, HERO).y, 50 - 9.81 * 2 * 2 / 2, 0.2);
    rig_destroy(r);
}

static void a_silent_client_stops_walking(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){0});
    r->command.move = vec(4, 0, 0);
    rig_run(r, 1);
    r->up_cut = true;
    rig_run(r, 1.5);
    amble_vec3 stopped = rig_position(&r->host, HERO);
    rig_run(r, 1);
    AT_MOST(distance(rig_position(&r->host, HERO), stopped), 1e-3);
    rig_destroy(r);
}

/* In free space the speed at the end is the sum of the pushes, each counted once. */
static void effects_act_exactly_once(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){0});
    OK(amble_world_set_gravity(r->host.world, vec(0, 0, 0)));
    OK(amble_world_set_gravity(r->guest.world, vec(0, 0, 0)));
    OK(amble_net_server_teleport(r->server, HERO, vec(0, 100, 0)));
    rig_run(r, 1);
    rig_set_link(r, 0.075, 0.02, 0.3);
    dice luck = {8};
    for (int i = 0; i < 640; i++) {
        OK(amble_net_server_push(r->server, HERO, vec(0, 0.125, 0)));
        if (i >= 320 && random_below(&luck, 4) == 0) {
            OK(amble_net_server_set_authority(r->server, HERO, CLIENT, random_below(&luck, 3)));
        }
        rig_run(r, i % 80 < 20 ? 0 : random_between(&luck, 0, 0.4));
    }
    OK(amble_net_server_set_authority(r->server, HERO, CLIENT, AMBLE_NET_FOLLOW_CLIENT));
    rig_run(r, 3);
    amble_character_state hero;
    OK(amble_character_get_state(r->host.world, r->host.characters[0], &hero, sizeof hero));
    NEAR(hero.velocity.y, 80, 1e-9);
    NEAR(rig_view(r, HERO).velocity.y, 80, 1e-9);
    assert_int_equal(r->host.events[AMBLE_EVENT_TELEPORTED], 1);
    assert_int_equal(r->guest.events[AMBLE_EVENT_TELEPORTED], 1);
    assert_int_equal(rig_server_stats(r).rejections, 0);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_honest_client_is_never_rejected),
        cmocka_unit_test(an_honest_client_on_a_dreadful_link_is_never_rejected),
        cmocka_unit_test(a_client_whose_clock_runs_fast_is_caught),
        cmocka_unit_test(a_fast_clock_gains_nothing),
        cmocka_unit_test(a_client_that_moves_fast_is_caught),
        cmocka_unit_test(a_client_that_teleports_is_caught),
        cmocka_unit_test(a_client_that_flies_is_caught),
        cmocka_unit_test(a_client_that_passes_a_wall_is_caught),
        cmocka_unit_test(a_client_that_ignores_a_knock_back_is_caught),
        cmocka_unit_test(the_server_takes_what_the_client_could_have_walked),
        cmocka_unit_test(tolerance_is_a_budget_and_not_free_speed),
        cmocka_unit_test(a_silent_client_keeps_falling),
        cmocka_unit_test(a_silent_client_stops_walking),
        cmocka_unit_test(effects_act_exactly_once),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
