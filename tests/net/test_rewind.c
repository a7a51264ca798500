/* Rays at characters as a client saw them. */
#include "net/athlete.h"
#include "net/rig.h"

enum { TARGET = 2, TARGET_LAYER = 4 };
#define ALL_LAYERS UINT64_MAX

static void remember_half_a_second(amble_net_def *def) {
    def->max_rewind = 0.5;
}

typedef struct shot {
    amble_net_moment moment;
    amble_vec3 origin, displacement;
} shot;

static amble_net_hit cast(const rig *r, const shot *fired, uint64_t mask) {
    amble_net_hit hit;
    OK(amble_net_server_cast_ray(r->server, CLIENT, &fired->moment, sizeof fired->moment,
                                 fired->origin, fired->displacement, mask, &hit, sizeof hit));
    return hit;
}

/* Level, from 10 m away, and that far beside the middle of what is drawn. */
static shot aim(const rig *r, dice *luck, double beside) {
    double alpha = random_between(luck, 0, 1);
    amble_net_view view;
    OK(amble_net_client_get_view(r->client, TARGET, alpha, &view, sizeof view));
    amble_vec3 way = random_heading(luck);
    amble_vec3 mark =
        plus(view.pose.position, vec(beside * way.z, view.height / 2, -beside * way.x));
    shot fired = {.origin = along(mark, way, -10), .displacement = times(way, 20)};
    OK(amble_net_client_aim_ray(r->client, alpha, fired.origin, fired.displacement, TARGET_LAYER,
                                &fired.moment, sizeof fired.moment));
    return fired;
}

static amble_net_moment moment_at(double tick) {
    return (amble_net_moment){.tick = tick, .extrapolated_tick = tick, .interpolated_tick = tick};
}

typedef struct score {
    double middle, near_edge, just_wide; /* shares that hit, at 0, 25 and 35 cm from the middle */
    double without_target, without_rewind;
} score;

/* Each shot takes 75 to 125 ms to reach the server. The others are on a layer that shots pass. */
static score shoot_for(rig *r, double seconds, bool dashes) {
    dice luck = {5};
    score hits = {0};
    int shots = 0;
    for (double end = r->now + seconds; r->now < end; shots++) {
        shot middle = aim(r, &luck, 0), edge = aim(r, &luck, 0.25), wide = aim(r, &luck, 0.35);
        if (dashes) {
            OK(athlete_press(r->host.world, r->host.characters[TARGET - 1],
                             (athlete_input){.dash = random_below(&luck, 5) == 0}));
        }
        rig_run(r, random_between(&luck, 0.075, 0.125));
        hits.middle += cast(r, &middle, TARGET_LAYER).id == TARGET;
        hits.near_edge += cast(r, &edge, TARGET_LAYER).id == TARGET;
        hits.just_wide += cast(r, &wide, TARGET_LAYER).id == TARGET;
        middle.moment.target = 0;
        hits.without_target += cast(r, &middle, TARGET_LAYER).id == TARGET;
        middle.moment = moment_at(amble_net_server_get_tick(r->server));
        hits.without_rewind += cast(r, &middle, TARGET_LAYER).id == TARGET;
    }
    return (score){hits.middle / shots, hits.near_edge / shots, hits.just_wide / shots,
                   hits.without_target / shots, hits.without_rewind / shots};
}

static void mark_target(rig_end *end, amble_character_id character) {
    OK(athlete_train(end->world, character));
    amble_character_def def;
    OK(amble_character_get_def(end->world, character, &def, sizeof def));
    def.layers |= character.index == end->characters[TARGET - 1].index ? TARGET_LAYER : 0;
    OK(amble_character_set_def(end->world, character, &def));
}

enum { CROWD = 8 };

/* Each of the crowd, and the hero, would like 250 B/s. Poses that wait their turn grow old. */
static void grant_two_fifths(amble_net_def *def) {
    def->max_rewind = 1;
    def->max_bytes_per_second = 0.4 * 250 * (CROWD + 1);
}

static void shots_at_what_is_drawn_hit(void **state) {
    (void)state;
    enum { RUNNING, DASHING, SHORT_OF_BYTES, CASES };
    static const char *const names[] = {"running", "dashing", "short of bytes"};
    double without_rewind = 0;
    for (int variant = 0; variant < 2 * CASES * DECK_KINDS; variant++) {
        bool interpolate = variant / DECK_KINDS % 2;
        int kind = variant / DECK_KINDS / 2;
        rig *r = rig_create((rig_options){
            .deck = variant % DECK_KINDS,
            .play = KEYS,
            .seed = (uint64_t)variant,
            .bystanders = kind == SHORT_OF_BYTES ? CROWD : 1,
            /* The corrections of a hero who is leaned on would take all of so small a budget. */
            .ghosts = kind == SHORT_OF_BYTES,
            .interpolate = interpolate,
            .equip = mark_target,
            .adjust_net = kind == SHORT_OF_BYTES ? grant_two_fifths : remember_half_a_second});
        score share = shoot_for(r, LONG_PLAY / 10, kind == DASHING);
        print_message("%s, %s, %s: %.1f%% hit, %.1f%% near the edge, %.1f%% just wide; %.1f%% with "
                      "no target, %.0f%% without rewinding\n",
                      names[kind], rig_deck_name(r->options.deck),
                      interpolate ? "interpolated" : "extrapolated", 100 * share.middle,
                      100 * share.near_edge, 100 * share.just_wide, 100 * share.without_target,
                      100 * share.without_rewind);
        AT_LEAST(share.middle, 0.99);
        AT_LEAST(share.near_edge, 0.97);
        AT_MOST(share.just_wide, 0.03);
        without_rewind += share.without_rewind / (2 * CASES * DECK_KINDS);
        rig_destroy(r);
    }
    /* The targets ran enough to need it, though one may have spent a short game against a wall. */
    AT_MOST(without_rewind, 0.5);
}

/* It has run along X at 4 m/s for 2 s. */
static rig *create_runner(void) {
    rig *r = rig_create((rig_options){.bystanders = 1, .adjust_net = remember_half_a_second});
    r->bystander_command.move = vec(4, 0, 0);
    rig_run(r, 2);
    return r;
}

static shot shoot_back_in_time(const rig *r, double seconds, amble_vec3 offset, amble_vec3 way) {
    double tick = amble_net_server_get_tick(r->server) - seconds / r->dt;
    return (shot){moment_at(tick), plus(rig_position(&r->host, TARGET), offset), way};
}

static void a_client_can_ask_no_further_back_than_the_bound(void **state) {
    (void)state;
    rig *r = create_runner();
    static const double asked[][2] = {{0.21, 0.21}, {0.5, 0.5}, {0.6, 0.5}, {1e9, 0.5}, {-1e9, 0}};
    for (int i = 0; i < 5; i++) {
        shot fired = shoot_back_in_time(r, asked[i][0], vec(-10, 1, 0), vec(20, 0, 0));
        NEAR(cast(r, &fired, ALL_LAYERS).distance, 10 - 4 * asked[i][1] - 0.3, 1e-4);
    }
    amble_net_hit hit;
    amble_net_moment moment = {.extrapolated_tick = NAN};
    assert_int_equal(amble_net_server_cast_ray(r->server, CLIENT, &moment, sizeof moment,
                                               vec(0, 0, 0), vec(1, 0, 0), 1, &hit, sizeof hit),
                     AMBLE_ERROR_NOT_FINITE);
    assert_string_equal(amble_world_last_error(r->host.world), "moment");
    rig_destroy(r);
}

/* How far along a level `axis` from where it is the server puts the target, if told of so far. */
static double believed_along(const rig *r, amble_vec3 axis, double told) {
    shot fired = shoot_back_in_time(r, 0, along(vec(0, 1, 0), axis, 40), times(axis, -80));
    fired.moment.target = TARGET;
    fired.moment.target_foot = along(rig_position(&r->host, TARGET), axis, told);
    amble_net_hit hit = cast(r, &fired, ALL_LAYERS);
    assert_int_equal(hit.id, TARGET);
    return 40 - 0.3 - hit.distance;
}

static void a_steady_runner_is_believed_only_on_its_path(void **state) {
    (void)state;
    rig *r = create_runner();
    NEAR(believed_along(r, vec(1, 0, 0), -1.23), -1.23, 1e-3);
    NEAR(believed_along(r, vec(1, 0, 0), -1e300), -4 * 0.5, 1e-3);
    NEAR(believed_along(r, vec(1, 0, 0), 1), 0, 1e-3);
    NEAR(believed_along(r, vec(0, 0, 1), 1), 0, 1e-3);

    amble_net_hit hit;
    amble_net_moment moment = {.target_foot.y = NAN};
    assert_int_equal(amble_net_server_cast_ray(r->server, CLIENT, &moment, sizeof moment,
                                               vec(0, 0, 0), vec(1, 0, 0), 1, &hit, sizeof hit),
                     AMBLE_ERROR_NOT_FINITE);
    rig_destroy(r);
}

/* A client without news runs it on for 0.25 s. Once that is forgotten, it is where it is. */
static void one_who_stops_is_believed_as_far_on_as_a_guess_goes(void **state) {
    (void)state;
    rig *r = create_runner();
    double last_running = rig_position(&r->host, TARGET).x;
    r->bystander_command.move = vec(0, 0, 0);
    rig_run(r, 0.4);
    NEAR(believed_along(r, vec(1, 0, 0), 5),
         last_running + 4 * 0.25 - rig_position(&r->host, TARGET).x, 1e-3);
    rig_run(r, 2);
    NEAR(believed_along(r, vec(1, 0, 0), 5), 0, 1e-3);
    rig_destroy(r);
}

/* It has just run into the thin wall, and is believed a tenth of its radius further at most. */
static void a_target_cannot_be_drawn_out_through_a_wall(void **state) {
    (void)state;
    rig *r = create_runner();
    OK(amble_net_server_teleport(r->server, TARGET, vec(6.5, 0.005, -15)));
    rig_run(r, 1);
    NEAR(rig_position(&r->host, TARGET).x, 10 - 0.025 - 0.3, 0.01);
    BETWEEN(believed_along(r, vec(1, 0, 0), 1), 0, 0.03 + 0.01);
    rig_destroy(r);
}

static void a_target_is_not_believed_on_the_way_of_a_teleport(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.bystanders = 1, .adjust_net = remember_half_a_second});
    OK(amble_net_server_teleport(r->server, TARGET,
                                 plus(rig_position(&r->host, TARGET), vec(10, 0, 0))));
    rig_run(r, 0.2);
    NEAR(believed_along(r, vec(1, 0, 0), -4), 0, 1e-3);
    NEAR(believed_along(r, vec(1, 0, 0), -6), -10, 1e-3);
    rig_destroy(r);
}

/* The two stand 1 m apart along X, and the hero is at the origin. */
static void the_target_is_the_first_that_is_hit_or_else_the_nearest(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.bystanders = 2, .equip = mark_target});
    amble_vec3 foot = rig_position(&r->host, TARGET);
    const struct {
        amble_vec3 offset, way;
        uint64_t mask;
        uint32_t target;
    } cases[] = {
        {{-2, 1, 0}, {9, 0, 0}, ALL_LAYERS, TARGET},
        {{5, 1, 0}, {-9, 0, 0}, ALL_LAYERS, TARGET + 1},
        {{5, 1, 0}, {-9, 0, 0}, TARGET_LAYER, TARGET},
        {{0.4, 1, 3}, {0, 0, -9}, ALL_LAYERS, TARGET},
        {{0.6, 1, 3}, {0, 0, -9}, ALL_LAYERS, TARGET + 1},
        {{-foot.x, 1, 0}, {0, 0, 9}, ALL_LAYERS, TARGET + 1},
        {{-2, 1, 0}, {9, 0, 0}, 0, 0},
    };
    amble_net_moment moment;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        OK(amble_net_client_aim_ray(r->client, 1, plus(foot, cases[i].offset), cases[i].way,
                                    cases[i].mask, &moment, sizeof moment));
        assert_int_equal(moment.target, cases[i].target);
        if (moment.target != 0) {
            AT_MOST(distance(moment.target_foot, rig_position(&r->host, moment.target)), 0.005);
        }
    }
    assert_int_equal(amble_net_client_get_moment(r->client, 1, &moment, sizeof moment - 8),
                     AMBLE_ERROR_STRUCT_SIZE);
    assert_int_equal(
        amble_net_client_aim_ray(r->client, 1, vec(NAN, 0, 0), foot, 1, &moment, sizeof moment),
        AMBLE_ERROR_NOT_FINITE);
    assert_string_equal(amble_world_last_error(r->guest.world), "origin");
    rig_destroy(r);
}

static void a_ray_meets_the_capsule_exactly(void **state) {
    (void)state;
    rig *r = create_runner();
    const struct {
        amble_vec3 offset, way, normal;
        double distance; /* negative for a miss */
    } cases[] = {
        {{0, 5, 0}, {0, -9, 0}, {0, 1, 0}, 3.2},
        {{0.18, -2, 0}, {0, 9, 0}, {0.6, -0.8, 0}, 2.06},
        {{0.18, 1, 3}, {0, 0, -9}, {0.6, 0, 0.8}, 2.76},
        {{0, 1.68, 3}, {0, 0, -9}, {0, 0.6, 0.8}, 2.76},
        {{0.1, 1, 0}, {0, 0, 9}, {1, 0, 0}, 0},
        {{0.31, 1, 3}, {0, 0, -9}, {0, 0, 0}, -1},
        {{0, 1.81, 3}, {0, 0, -9}, {0, 0, 0}, -1},
        {{0, 1, 3}, {0, 0, -2.6}, {0, 0, 0}, -1},
        {{0, 1, 3}, {0, 0, 9}, {0, 0, 0}, -1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        shot fired = shoot_back_in_time(r, 0, cases[i].offset, cases[i].way);
        amble_net_hit hit = cast(r, &fired, ALL_LAYERS);
        assert_int_equal(hit.id, cases[i].distance < 0 ? 0 : TARGET);
        if (hit.id != 0) {
            NEAR(hit.distance, cases[i].distance, 1e-6);
            AT_MOST(distance(hit.normal, cases[i].normal), 1e-6);
            AT_MOST(distance(hit.point, along(fired.origin, unit(cases[i].way), hit.distance)),
                    1e-9);
        }
    }
    rig_destroy(r);
}

/* Each faces along X. */
static void a_ray_meets_each_shape(void **state) {
    (void)state;
    const struct {
        amble_character_shape shape;
        double length;
        amble_vec3 offset, way;
        double distance; /* negative for a miss */
    } cases[] = {
        {AMBLE_CHARACTER_CYLINDER, 0, {0.29, 5, 0}, {0, -9, 0}, 3.2},
        {AMBLE_CHARACTER_CYLINDER, 0, {0.18, 1.79, 3}, {0, 0, -9}, 2.76},
        {AMBLE_CHARACTER_CYLINDER, 0, {0.25, 5, 0.25}, {0, -9, 0}, -1},
        {AMBLE_CHARACTER_BOX, 0, {0.29, 5, 0.29}, {0, -9, 0}, 3.2},
        {AMBLE_CHARACTER_BOX, 0, {0.29, 0.01, 3}, {0, 0, -9}, 2.7},
        {AMBLE_CHARACTER_BOX, 0, {0.31, 1, 3}, {0, 0, -9}, -1},
        {AMBLE_CHARACTER_CAPSULE, 1.6, {3, 0.3, 0}, {-9, 0, 0}, 2.2},
        {AMBLE_CHARACTER_CAPSULE, 1.6, {0.5, 5, 0}, {0, -9, 0}, 4.4},
        {AMBLE_CHARACTER_CAPSULE, 1.6, {0, 0.61, 3}, {0, 0, -9}, -1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        rig *r = create_runner();
        amble_character_def def;
        amble_character_id target = r->host.characters[TARGET - 1];
        OK(amble_character_get_def(r->host.world, target, &def, sizeof def));
        def.shape = cases[i].shape;
        def.length = cases[i].length;
        OK(amble_character_set_def(r->host.world, target, &def));
        rig_run(r, 0.1);
        shot fired = shoot_back_in_time(r, 0, cases[i].offset, cases[i].way);
        amble_net_hit hit = cast(r, &fired, ALL_LAYERS);
        NEAR(hit.id == TARGET ? hit.distance : -1, cases[i].distance, 1e-5);
        rig_destroy(r);
    }
}

static void see_only_5_m(amble_net_def *def) {
    def->relevance_radius = 5;
}

static void a_ray_passes_the_shooter_the_unseen_and_other_layers(void **state) {
    (void)state;
    rig *r = rig_create((rig_options){.bystanders = 1, .adjust_net = see_only_5_m});
    shot fired = {.origin = vec(-1, 1, 0), .displacement = vec(20, 0, 0)};
    OK(amble_net_server_teleport(r->server, TARGET, vec(8, 0.005, 0)));
    rig_run(r, 0.1);
    assert_int_equal(cast(r, &fired, ALL_LAYERS).id, 0);
    OK(amble_net_server_teleport(r->server, TARGET, vec(4, 0.005, 0)));
    rig_run(r, 0.1);
    assert_int_equal(cast(r, &fired, 1).id, TARGET);
    assert_int_equal(cast(r, &fired, 2).id, 0);
    rig_remove_character(r, &r->host, TARGET);
    assert_int_equal(cast(r, &fired, ALL_LAYERS).id, 0);
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shots_at_what_is_drawn_hit),
        cmocka_unit_test(a_client_can_ask_no_further_back_than_the_bound),
        cmocka_unit_test(a_steady_runner_is_believed_only_on_its_path),
        cmocka_unit_test(one_who_stops_is_believed_as_far_on_as_a_guess_goes),
        cmocka_unit_test(a_target_cannot_be_drawn_out_through_a_wall),
        cmocka_unit_test(a_target_is_not_believed_on_the_way_of_a_teleport),
        cmocka_unit_test(the_target_is_the_first_that_is_hit_or_else_the_nearest),
        cmocka_unit_test(a_ray_meets_the_capsule_exactly),
        cmocka_unit_test(a_ray_meets_each_shape),
        cmocka_unit_test(a_ray_passes_the_shooter_the_unseen_and_other_layers),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
