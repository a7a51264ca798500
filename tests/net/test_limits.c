/* What bounds each thing that a client sends, one at a time. */
#include "net/forgery.h"
#include "net/rig.h"

/* Sends that root motion in every tick, and returns the greatest height on the server. */
static double play_clip(rig *r, amble_vec3 velocity, double seconds) {
    r->command.use_root_motion = length(velocity) > 0;
    r->command.root_motion = times(velocity, r->dt);
    double top = 0;
    for (long ticks = lround(seconds / r->dt); ticks > 0; ticks--) {
        rig_step(r);
        top = fmax(top, rig_position(&r->host, HERO).y - 0.005);
    }
    return top;
}

static void root_motion_lifts_by_3_m_at_most(void **state) {
    (void)state;
    for (int variant = 0; variant < 12; variant++) {
        rig *r =
            rig_create((rig_options){.mode = variant % 3, .tick_rate = variant % 2 ? 30 : 120});
        /* Kept up; or ended at 2.4 m, and its speed with it. */
        double top = play_clip(r, vec(0, RUN_SPEED, 0), variant < 6 ? 5 : 0.4);
        NEAR(fmax(top, play_clip(r, vec(0, 0, 0), 2)), variant < 6 ? 3 : 0.4 * RUN_SPEED, 0.001);
        assert_int_equal(r->host.reasons[AMBLE_NET_REASON_FLIGHT] > 0, variant < 6);
        rig_destroy(r);
    }
}

static void root_motion_holds_up_for_2_s_at_most(void **state) {
    (void)state;
    for (amble_net_mode mode = 0; amble_net_mode_name(mode); mode++) {
        rig *r = rig_create((rig_options){.mode = mode, .steady_link = true});
        play_clip(r, vec(0, 4, 0), 0.25);
        int air_ticks = 0;
        for (int tick = 0; tick < 600 && r->host.events[AMBLE_EVENT_LANDED] == 0; tick++) {
            play_clip(r, vec(0, -0.02, 0), r->dt);
            air_ticks = r->host.events[AMBLE_EVENT_LEFT_GROUND] ? air_ticks + 1 : 0;
        }
        /* It left the ground up to 0.25 s before this loop, and then falls for 1 m. */
        BETWEEN(air_ticks * r->dt, 2 - 0.25, 2 + sqrt(2 / 9.81));
        rig_destroy(r);
    }
}

/* Up 2.5 m and down again, on a ship, where neither its speed nor its roll may count. */
static void root_motion_within_the_budget_is_left_alone(void **state) {
    (void)state;
    for (int variant = 0; variant < 6; variant++) {
        rig *r = rig_create((rig_options){
            .mode = variant % 3, .deck = variant % 2 ? SHIP : FIXED_GROUND, .steady_link = true});
        for (int round = 0; round < 3; round++) {
            double top = play_clip(r, vec(0, 5, 0), 0.5);
            top = fmax(top, play_clip(r, vec(0, -2, 0), 0.3));
            /* The deck rolls by 5 degrees under a hero who drifts up to 3 m from its axis. */
            NEAR(top, 2.5, r->options.deck == SHIP ? 3 * sin(radians(5)) : 0.005);
            play_clip(r, vec(0, 0, 0), 1.5);
        }
        assert_int_equal(rig_server_stats(r).corrections, 0);
        rig_destroy(r);
    }
}

static void widen(amble_net_character_def *def, bool on_server) {
    (void)on_server;
    def->max_root_motion_rise = 20;
    def->max_root_motion_air_time = 10;
}

static void forbid_on_the_server(amble_net_character_def *def, bool on_server) {
    def->forbid_root_motion = on_server;
    def->min_height = on_server ? 1.1 : 0;
}

static void a_server_can_widen_root_motion_or_forbid_it(void **state) {
    (void)state;
    for (amble_net_mode mode = 0; amble_net_mode_name(mode); mode++) {
        rig *r = rig_create((rig_options){.mode = mode, .adjust = widen});
        NEAR(play_clip(r, vec(0, 3, 0), 9), 20, 0.01);
        rig_destroy(r);
        r = rig_create((rig_options){.mode = mode, .adjust = forbid_on_the_server});
        AT_MOST(play_clip(r, vec(0, 3, 0), 3), 0.001);
        rig_destroy(r);
    }
}

static void a_client_neither_shrinks_nor_grows_beyond_its_limits(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.adjust = forbid_on_the_server});
    static const double heights[][2] = {{0.6, 1.1}, {1.3, 1.3}, {5, 1.8}};
    for (int i = 0; i < 3; i++) {
        r->command.height = heights[i][0];
        rig_run(r, 0.5);
        amble_character_state hero;
        OK(amble_character_get_state(r->host.world, r->host.characters[0], &hero, sizeof hero));
        NEAR(hero.height, heights[i][1], 1e-9);
    }
    rig_destroy(r);
}

/* The client reports in the frame of a train that it is not on, as though it rode that. */
static void report_from_the_train(rig *r, uint8_t *bytes, size_t *size) {
    forgery packet;
    forgery_read(&packet, bytes, *size);
    packet.entry.report.frame = DECK + 1;
    packet.entry.report.position = quantise_vector(vec(-15, 0.005 - 50, 0), REPORT_STEPS);
    *size = forgery_write(&packet, bytes);
    (void)r;
}

static void the_frame_of_a_report_lends_it_no_speed(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.start = vec(-15, 0, 0), .steady_link = true});
    amble_body_id train = rig_add_block(r, vec(0, 50, 0));
    r->edit_upward_packet = report_from_the_train;
    rig_run(r, 1);
    assert_int_equal(rig_server_stats(r).corrections, 0);
    OK(amble_body_set_velocity(r->host.world, train, vec(15, 0, 0), vec(0, 0, 0)));
    rig_run(r, 2);
    AT_MOST(rig_position(&r->host, HERO).x + 15, 2 * RUN_SPEED + 0.3 + 2 * 0.05);
    AT_LEAST(rig_server_stats(r).corrections, 1);
    rig_destroy(r);
}

static void add_belt_on_the_server(rig_end *end) {
    amble_body_id belt = level_add_box(end, vec(-20, 0, -2), vec(20, 0.1, 2), false);
    amble_body_def def;
    OK(amble_body_get_def(end->world, belt, &def, sizeof def));
    def.surface_velocity = vec(end->is_server ? -3 : 0, 0, 0);
    OK(amble_body_set_def(end->world, belt, &def));
}

static void a_client_cannot_ignore_a_belt(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.furnish = add_belt_on_the_server, .start = vec(0, 0.1, 0)});
    r->command.move = vec(RUN_SPEED, 0, 0);
    rig_run(r, 0.5);
    double start = rig_position(&r->host, HERO).x;
    rig_run(r, 3);
    AT_MOST(rig_position(&r->host, HERO).x - start, 3 * (RUN_SPEED - 3) + 0.3 + 3 * 0.05);
    rig_destroy(r);
}

static void silence_earns_no_distance(void **state) {
    (void)state;
    for (int ticks = 6; ticks <= 96; ticks *= 2) {
        rig *r = rig_create((rig_options){.steady_link = true, .start = vec(-15, 0, 0)});
        r->up_cut = true;
        rig_run(r, ticks * r->dt);
        rig_move_guest(r, vec(ticks * r->dt * RUN_SPEED, 0, 0));
        r->up_cut = false;
        for (int tick = 0; tick < 60; tick++) {
            double before = rig_position(&r->host, HERO).x;
            rig_step(r);
            AT_MOST(rig_position(&r->host, HERO).x - before, 0.301);
        }
        /* The walk of one packet's five commands, and the budget. */
        AT_MOST(rig_position(&r->host, HERO).x + 15, 5 * r->dt * RUN_SPEED + 0.3 + 0.05);
        rig_destroy(r);
    }
}

/* Each packet says that its newest tick applies the effect, and takes that back for the others. */
static void promise_effects(rig *r, uint8_t *bytes, size_t *size) {
    (void)r;
    forgery packet;
    forgery_read(&packet, bytes, *size);
    packet.entry.has_report = false;
    for (uint32_t i = 0; i + 1 < packet.header.command_count; i++) {
        packet.commands[i].effect_count = 0;
    }
    *size = forgery_write(&packet, bytes);
}

static void an_effect_cannot_be_put_off(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.steady_link = true});
    r->edit_upward_packet = promise_effects;
    OK(amble_net_server_teleport(r->server, HERO, vec(10, 0.005, 0)));
    rig_run(r, 0.15 + 0.05 + 0.4 + 3 * r->dt);
    NEAR(rig_position(&r->host, HERO).x, 10, 0.001);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(root_motion_lifts_by_3_m_at_most),
        cmocka_unit_test(root_motion_holds_up_for_2_s_at_most),
        cmocka_unit_test(root_motion_within_the_budget_is_left_alone),
        cmocka_unit_test(a_server_can_widen_root_motion_or_forbid_it),
        cmocka_unit_test(a_client_neither_shrinks_nor_grows_beyond_its_limits),
        cmocka_unit_test(the_frame_of_a_report_lends_it_no_speed),
        cmocka_unit_test(a_client_cannot_ignore_a_belt),
        cmocka_unit_test(silence_earns_no_distance),
        cmocka_unit_test(an_effect_cannot_be_put_off),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
