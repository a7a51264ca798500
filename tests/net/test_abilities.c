/* A game's abilities, the built-in modes and changed settings, over a poor link. */
#include "net/athlete.h"
#include "net/rig.h"

enum { OTHER = 2 };
#define ROUND_TRIP 0.15 /* s */

/* Half of the deck's open part is a pool, 2.5 m deep, with blocks that only a mantle gets onto. */
static void add_pool_and_ledges(rig_end *end) {
    amble_body_def water;
    amble_body_def_init(&water, sizeof water);
    OK(amble_shape_create_box(end->world, vec(14, 2.5, 20), &water.shape));
    water.position = vec(-13, 1.25, -10);
    water.volume = AMBLE_VOLUME_WATER;
    amble_body_id pool;
    OK(amble_body_create(end->world, &water, &pool));
    for (int i = 0; i < 12; i++) {
        int row = i / 4;
        amble_vec3 low = vec(-4 + 6 * (i % 4), 0, -18 + 6 * row);
        level_add_box(end, low, plus(low, vec(3, 1.9, 3)), false);
    }
}

static void train(rig_end *end, amble_character_id character) {
    OK(athlete_train(end->world, character));
}

static amble_character_state state_on(const rig_end *end, uint32_t id) {
    amble_character_state state;
    OK(amble_character_get_state(end->world, end->characters[id - 1], &state, sizeof state));
    return state;
}

static struct {
    dice luck;
    athlete_input input;
    athlete_state predicted[TRAIL_TICKS];
    amble_mode modes[TRAIL_TICKS];
} play;

static void press_at_random(rig *r) {
    uint32_t tick = amble_net_client_get_tick(r->client) % TRAIL_TICKS;
    play.predicted[tick] = athlete_get_state(r->guest.world, r->guest.characters[0]);
    play.modes[tick] = state_on(&r->guest, HERO).mode;
    play.input.sprint ^= random_below(&play.luck, 90) == 0;
    play.input.dash = random_below(&play.luck, 60) == 0;
    OK(athlete_press(r->guest.world, r->guest.characters[0], play.input));
}

static rig *create_athlete(rig_options options) {
    options.equip = train;
    options.play = KEYS;
    options.furnish = options.deck == FIXED_GROUND ? add_pool_and_ledges : NULL;
    rig *r = rig_create(options);
    play.luck.state = options.seed;
    r->after_client_tick = press_at_random;
    return r;
}

/* Whether the client foresaw the tick that the server has just run. */
static bool ends_agree(const rig *r) {
    uint32_t tick = amble_net_server_get_tick(r->server) % TRAIL_TICKS;
    athlete_state truth = athlete_get_state(r->host.world, r->host.characters[0]);
    return truth.stamina == play.predicted[tick].stamina &&
           truth.cooldown == play.predicted[tick].cooldown &&
           truth.dashes == play.predicted[tick].dashes &&
           state_on(&r->host, HERO).mode == play.modes[tick];
}

static void abilities_are_seldom_corrected(void **state) {
    (void)state;
    for (int run = 0; run < 2 * DECK_KINDS; run++) {
        rig *r = create_athlete(
            (rig_options){.deck = (deck_kind)(run / 2),
                          .seed = (uint64_t)run,
                          .mode = run % 2 ? AMBLE_NET_FOLLOW_CLIENT : AMBLE_NET_PREDICT});
        int swimming = 0, mantles = 0, breathless = 0;
        for (amble_mode before = AMBLE_MODE_WALK; r->now - r->measured_since < LONG_PLAY;) {
            rig_step(r);
            amble_mode mode = state_on(&r->host, HERO).mode;
            swimming += mode == AMBLE_MODE_SWIM;
            mantles += mode == AMBLE_MODE_MANTLE && before != mode;
            breathless += athlete_get_state(r->host.world, r->host.characters[0]).stamina == 0;
            before = mode;
        }
        uint32_t dashes = athlete_get_state(r->host.world, r->host.characters[0]).dashes;
        amble_net_stats stats = rig_server_stats(r);
        print_message(
            "%s, %s: %u dashes, %d mantles, %.0f s of swimming; %d corrections; %.0f B/s up\n",
            rig_deck_name(r->options.deck), amble_net_mode_name(r->options.mode), dashes, mantles,
            swimming * r->dt, (int)stats.corrections, rig_bytes_up_per_second(r));
        assert_true(dashes > 0 && breathless > 0);
        assert_true(r->options.deck != FIXED_GROUND || getenv("AMBLE_BRIEF") ||
                    (swimming > 0 && mantles > 0));
        AT_MOST(stats.corrections, LONG_PLAY / 60);
        assert_int_equal(stats.rejections, 0);
        rig_destroy(r);
    }
}

/* From the end of a burst to the client's first tick from which all are right. */
static void state_agrees_soon_after_a_burst_of_loss(void **state) {
    (void)state;
    rig *r = create_athlete((rig_options){.mode = AMBLE_NET_PREDICT});
    dice luck = {1};
    double slowest = 0;
    int parted = 0;
    for (int burst = 0; burst < LONG_PLAY / 3; burst++) {
        r->up_cut = true;
        r->down_cut = burst % 2;
        rig_run(r, random_between(&luck, 0.1, 0.8));
        r->up_cut = r->down_cut = false;
        uint32_t ended = amble_net_client_get_tick(r->client), last_wrong = ended;
        for (int tick = 0; tick < 120; tick++) {
            rig_step(r);
            uint32_t now = amble_net_server_get_tick(r->server);
            last_wrong = now > ended && !ends_agree(r) ? now : last_wrong;
        }
        parted += last_wrong > ended;
        slowest = fmax(slowest, (last_wrong - ended) * r->dt);
    }
    print_message("%d bursts parted the ends, for at most %.0f ms after\n", parted, 1000 * slowest);
    AT_LEAST(parted, 5);
    AT_MOST(slowest, ROUND_TRIP + 0.1 + 1e-9);
    assert_int_equal(rig_server_stats(r).rejections, 0);
    rig_destroy(r);
}

static void a_client_cannot_give_itself_stamina(void **state) {
    (void)state;
    for (amble_net_mode mode = 0; mode <= AMBLE_NET_PREDICT; mode++) {
        rig *r = rig_create((rig_options){.mode = mode, .equip = train, .start = vec(0, 0, -19)});
        for (int tick = 0; tick < 6 * 60; tick++) {
            athlete_state rested = {.stamina = STAMINA};
            OK(amble_character_set_fields(r->guest.world, r->guest.characters[0], AMBLE_OWN_STATE,
                                          &rested, sizeof rested));
            OK(athlete_press(r->guest.world, r->guest.characters[0],
                             (athlete_input){.sprint = true}));
            rig_step(r);
        }
        /* The budget for reports is 0.3 m, and 5 cm/s. */
        double honest = -19 + SPRINT_SPEED * STAMINA;
        BETWEEN(rig_position(&r->host, HERO).z, honest - 0.1,
                honest + 0.1 + (mode == AMBLE_NET_FOLLOW_CLIENT) * 0.6);
        rig_destroy(r);
    }
}

static void a_setting_that_the_server_changes_costs_one_correction(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT, .play = KEYS});
    amble_character_def def;
    OK(amble_character_get_def(r->host.world, r->host.characters[0], &def, sizeof def));
    def.jump_height = 2.5;
    def.ground_response = 0.3;
    OK(amble_character_set_def(r->host.world, r->host.characters[0], &def));
    rig_run(r, 60);
    OK(amble_character_get_def(r->guest.world, r->guest.characters[0], &def, sizeof def));
    assert_true(def.jump_height == 2.5 && def.ground_response == 0.3);
    assert_int_equal(rig_server_stats(r).corrections, 1);
    rig_destroy(r);
}

static void other_players_see_what_is_shared(void **state) {
    (void)state;
    for (int interpolate = 0; interpolate < 2; interpolate++) {
        rig *r =
            rig_create((rig_options){.bystanders = 1, .equip = train, .interpolate = interpolate});
        amble_character_id there = r->host.characters[OTHER - 1],
                           here = r->guest.characters[OTHER - 1];
        int taunts = 0, events[AMBLE_EVENT_IMPACT + 1] = {0};
        r->bystander_command.look = vec(0.6, 0.8, 0);
        for (int tick = 0; tick < 10 * 120; tick++) {
            r->bystander_command.jump = tick % 120 == 0;
            OK(athlete_press(r->host.world, there,
                             (athlete_input){.dash = tick % 120 == 80, .taunt = tick % 120 == 30}));
            rig_step(r);
            taunts += athlete_get_input(r->guest.world, here).taunt != 0;
            amble_net_event event;
            while (amble_net_client_next_event(r->client, &event, sizeof event) == AMBLE_OK &&
                   event.id == OTHER) {
                events[event.type]++;
            }
        }
        assert_int_equal(taunts, 10);
        assert_int_equal(events[AMBLE_EVENT_JUMPED], 10);
        assert_int_equal(events[AMBLE_EVENT_LANDED], 10);
        assert_int_equal(athlete_get_state(r->guest.world, here).dashes, 10);
        AT_MOST(distance(rig_view(r, OTHER).aim, vec(0.6, 0.8, 0)), radians(1));

        OK(amble_character_set_mode(r->host.world, there, AMBLE_MODE_FLY));
        rig_run(r, 0.5);
        assert_int_equal(rig_view(r, OTHER).movement_mode, AMBLE_MODE_FLY);
        rig_destroy(r);
    }
}

static void another_players_hook_is_not_run_again(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.bystanders = 1, .equip = train});
    amble_character_id there = r->host.characters[OTHER - 1], here = r->guest.characters[OTHER - 1];
    OK(athlete_press(r->host.world, there, (athlete_input){.sprint = true}));
    OK(athlete_press(r->guest.world, here, (athlete_input){.sprint = true}));
    rig_run(r, 0.8);
    for (int tick = 0; tick < 60; tick++) {
        rig_step(r);
        NEAR(length(rig_view(r, OTHER).velocity), SPRINT_SPEED, 0.25);
    }
    rig_destroy(r);
}

/* The client hears of it 0.1 s later. */
static void a_door_that_goes_rejects_nobody(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 10; seed++) {
        rig *r = rig_create((rig_options){.equip = train, .seed = seed});
        amble_body_id there = level_add_box(&r->host, vec(1, 0, -2), vec(1.2, 3, 2), false);
        amble_body_id here = level_add_box(&r->guest, vec(1, 0, -2), vec(1.2, 3, 2), false);
        r->command.move = vec(RUN_SPEED, 0, 0);
        rig_run(r, 1);
        OK(amble_body_destroy(r->host.world, there));
        rig_run(r, 0.1);
        OK(amble_body_destroy(r->guest.world, here));
        rig_run(r, 1);
        AT_LEAST(rig_position(&r->host, HERO).x, 4);
        assert_int_equal(rig_server_stats(r).rejections, 0);
        rig_destroy(r);
    }
}

static void stun(void *context, uint32_t id, amble_character_id character, uint32_t tick) {
    (void)id;
    (void)tick;
    const rig_end *end = context;
    if (end->is_server) {
        OK(amble_walker_set_command(end->world, character, &(amble_command){0},
                                    sizeof(amble_command)));
    }
}

static void stun_on_the_server(amble_net_def *def) {
    def->before_tick = stun;
}

static void a_client_cannot_ignore_a_stun(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.adjust_net = stun_on_the_server});
    r->command.move = vec(RUN_SPEED, 0, 0);
    rig_run(r, 3);
    AT_MOST(rig_position(&r->host, HERO).x, 0.3 + 0.05 * 3);
    rig_destroy(r);
}

static void ends_that_declare_other_fields_are_told_so(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT});
    OK(athlete_train(r->guest.world, r->guest.characters[0]));
    OK(amble_world_step(r->guest.world, r->dt));
    assert_int_equal(amble_net_client_tick(r->client), AMBLE_ERROR_DECLARATION_MISMATCH);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(abilities_are_seldom_corrected),
        cmocka_unit_test(state_agrees_soon_after_a_burst_of_loss),
        cmocka_unit_test(a_client_cannot_give_itself_stamina),
        cmocka_unit_test(a_setting_that_the_server_changes_costs_one_correction),
        cmocka_unit_test(other_players_see_what_is_shared),
        cmocka_unit_test(another_players_hook_is_not_run_again),
        cmocka_unit_test(a_door_that_goes_rejects_nobody),
        cmocka_unit_test(a_client_cannot_ignore_a_stun),
        cmocka_unit_test(ends_that_declare_other_fields_are_told_so),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
