/* Rays at characters as a client saw them. */
#include "net/rig.h"

enum { TARGET = 2 };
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
    OK(amble_net_server_cast_ray(r->server, CLIENT, &fired->moment, fired->origin,
                                 fired->displacement, mask, &hit, sizeof hit));
    return hit;
}

/* Level, from 10 m away, at the middle of what is drawn. */
static shot aim(const rig *r, dice *luck) {
    double alpha = random_between(luck, 0, 1);
    amble_net_view view;
    shot fired;
    OK(amble_net_client_get_view(r->client, TARGET, alpha, &view, sizeof view));
    OK(amble_net_client_get_moment(r->client, alpha, &fired.moment));
    amble_vec3 way = random_heading(luck);
    fired.origin = along(plus(view.pose.position, vec(0, view.height / 2, 0)), way, -10);
    fired.displacement = times(way, 20);
    return fired;
}

/* Each shot takes 75 to 125 ms to reach the server. */
static double share_that_hits(rig *r, double seconds, bool rewinds) {
    dice luck = {5};
    int shots = 0, hits = 0;
    for (double end = r->now + seconds; r->now < end; shots++) {
        shot fired = aim(r, &luck);
        rig_run(r, random_between(&luck, 0.075, 0.125));
        double present = amble_net_server_get_tick(r->server);
        fired.moment = rewinds ? fired.moment : (amble_net_moment){present, present, present};
        hits += cast(r, &fired, ALL_LAYERS).id == TARGET;
    }
    return (double)hits / shots;
}

static void shots_at_what_is_drawn_hit(void **state) {
    (void)state;
    for (int variant = 0; variant < 2 * DECK_KINDS; variant++) {
        bool interpolate = variant < DECK_KINDS;
        rig *r = rig_create((rig_options){.deck = variant % DECK_KINDS,
                                          .play = KEYS,
                                          .seed = 3,
                                          .bystanders = 1,
                                          .ghosts = true,
                                          .interpolate = interpolate,
                                          .adjust_net = remember_half_a_second});
        double share = share_that_hits(r, 120, true);
        double unaided = share_that_hits(r, 20, false);
        print_message("%s, %s: %.1f%% hit, and %.0f%% without rewinding\n",
                      rig_deck_name(r->options.deck), interpolate ? "interpolated" : "extrapolated",
                      100 * share, 100 * unaided);
        AT_LEAST(share, interpolate ? 0.99 : 0.98);
        AT_MOST(unaided, 0.8);
        rig_destroy(r);
    }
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
    return (shot){{tick, tick, tick}, plus(rig_position(&r->host, TARGET), offset), way};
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
    amble_net_moment moment = {0, NAN, 0};
    assert_int_equal(amble_net_server_cast_ray(r->server, CLIENT, &moment, vec(0, 0, 0),
                                               vec(1, 0, 0), 1, &hit, sizeof hit),
                     AMBLE_ERROR_NOT_FINITE);
    assert_string_equal(amble_world_last_error(r->host.world), "moment");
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
        cmocka_unit_test(a_ray_meets_the_capsule_exactly),
        cmocka_unit_test(a_ray_meets_each_shape),
        cmocka_unit_test(a_ray_passes_the_shooter_the_unseen_and_other_layers),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
