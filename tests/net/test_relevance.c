/* What a client is told of, in what order, and at what cost. */
#include "net/rig.h"

#define RADIUS 10.0 /* m */
enum { OTHER = 2, BLOCK = DECK + 1 };

static double priorities[MAX_CHARACTERS + 1];

static double look_up_priority(void *context, uint32_t client, uint32_t id, double distance) {
    (void)context;
    assert_true(client == CLIENT && distance >= 0);
    return priorities[id];
}

static void use_radius(amble_net_def *def) {
    def->relevance_radius = RADIUS;
    def->priority = look_up_priority;
    for (int id = 0; id <= MAX_CHARACTERS; id++) {
        priorities[id] = 1;
    }
}

static amble_net_change next_change(rig *r) {
    amble_net_change change;
    OK(amble_net_client_next_change(r->client, &change, sizeof change));
    return change;
}

static void expect_change(rig *r, uint32_t id, bool is_body, bool entered) {
    amble_net_change change = next_change(r);
    assert_int_equal(change.id, id);
    assert_int_equal(change.is_body, is_body);
    assert_int_equal(change.entered, entered);
    assert_int_equal(next_change(r).id, 0);
}

/* The other starts 17.5 m away. */
static rig *create_pair(uint64_t seed) {
    rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT,
                                      .bystanders = 1,
                                      .seed = seed,
                                      .interpolate = seed % 2,
                                      .adjust_net = use_radius});
    expect_change(r, HERO, false, true);
    return r;
}

static void put_other(rig *r, double x) {
    OK(amble_net_server_teleport(r->server, OTHER, vec(x, 0.005, 0)));
    rig_run(r, 1);
}

static void a_character_enters_at_the_radius_and_leaves_a_tenth_further(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 10; seed++) {
        rig *r = create_pair(seed);
        rig_set_link(r, 0.075, 0.02, 0.3);
        put_other(r, RADIUS + 0.1);
        assert_int_equal(next_change(r).id, 0);
        put_other(r, RADIUS - 0.1);
        expect_change(r, OTHER, false, true);
        put_other(r, 1.1 * RADIUS - 0.1);
        assert_int_equal(next_change(r).id, 0);
        NEAR(rig_drawn(r, OTHER).x, 1.1 * RADIUS - 0.1, 0.005);
        put_other(r, 1.1 * RADIUS + 0.1);
        expect_change(r, OTHER, false, false);
        put_other(r, 5);
        expect_change(r, OTHER, false, true);
        rig_remove_character(r, &r->host, OTHER);
        r->options.bystanders = 0;
        rig_run(r, 1);
        expect_change(r, OTHER, false, false);
        rig_destroy(r);
    }
}

static void a_game_can_create_what_enters(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        rig *r = create_pair(seed);
        rig_remove_character(r, &r->guest, OTHER);
        put_other(r, 5);
        expect_change(r, OTHER, false, true);
        r->up_cut = r->down_cut = true;
        rig_add_character(r, &r->guest, OTHER, vec(4, 0, 0), 0);
        rig_step(r);
        NEAR(rig_drawn(r, OTHER).x, 5, 0.005);
        rig_destroy(r);
    }
}

static void a_hidden_character_is_not_sent_and_leaves_no_ghost(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4; seed++) {
        rig *r = create_pair(seed);
        put_other(r, 2);
        expect_change(r, OTHER, false, true);
        priorities[OTHER] = 0;
        rig_run(r, 1);
        expect_change(r, OTHER, false, false);

        /* It steps aside unseen, and the hero walks through where it was. */
        rig_reset_measures(r);
        r->bystander_command.move = vec(0, 0, -0.5);
        rig_run(r, 3);
        r->bystander_command.move = vec(0, 0, 0);
        r->command.move = vec(4, 0, 0);
        rig_run(r, 1);
        r->command.move = vec(0, 0, 0);
        rig_run(r, 1);
        AT_MOST(rig_bytes_down_per_second(r), MOST_BYTES_DOWN_PREDICTED);
        AT_MOST(distance(rig_drawn(r, OTHER), vec(2, 0.005, 0)), 0.005);
        NEAR(rig_drawn(r, HERO).x, 4, 0.1);
        assert_int_equal(rig_server_stats(r).corrections, 0);

        /* It reappears where it is, with no slide from where it was, and blocks again. */
        priorities[OTHER] = 1;
        while (next_change(r).id == 0 && r->now < 20) {
            rig_step(r);
        }
        NEAR(rig_drawn(r, OTHER).z, -1.5, 0.01);
        amble_character_def def;
        OK(amble_character_get_def(r->guest.world, r->guest.characters[1], &def, sizeof def));
        assert_true(def.solid);
        rig_destroy(r);
    }
}

static void a_body_is_relevant_by_its_nearest_point(void **state) {
    (void)state;
    rig *r = create_pair(0);
    amble_body_id block = rig_add_block(r, vec(RADIUS + 0.9, 1, 0));
    rig_run(r, 1);
    expect_change(r, BLOCK, true, true);

    /* It goes unseen, and the client's copy that stays in the way must block nothing. */
    OK(amble_body_teleport(r->host.world, block, vec(5, 50, 0), turn(vec(0, 1, 0), 0)));
    rig_run(r, 1);
    expect_change(r, BLOCK, true, false);
    r->command.move = vec(4, 0, 0);
    rig_run(r, 4);
    AT_LEAST(rig_drawn(r, HERO).x, 15);
    assert_int_equal(rig_server_stats(r).corrections, 0);

    OK(amble_body_teleport(r->host.world, block, vec(15, 8, 0), turn(vec(0, 1, 0), 0)));
    rig_run(r, 1);
    expect_change(r, BLOCK, true, true);
    amble_pose pose;
    OK(amble_net_client_get_body_view(r->client, BLOCK, 1, &pose));
    AT_MOST(distance(pose.position, vec(15, 8, 0)), 0.002);
    rig_destroy(r);
}

/* Boxes from pebbles to halls lie all round a spectator, far above the level. */
static void of_many_bodies_just_those_within_the_radius_enter(void **state) {
    (void)state;
    enum { BODIES = 500, FIRST_ID = 100 };
    const amble_vec3 eye = {-1234, 5678, 90};
    rig *r = rig_create((rig_options){.unowned = true, .adjust_net = use_radius});
    OK(amble_net_server_set_viewpoint(r->server, CLIENT, eye));
    rig_run(r, 1);
    while (next_change(r).id != 0) {
    }
    bool is_near[BODIES];
    int expected = 0;
    dice luck = {1};
    for (uint32_t i = 0; i < BODIES; i++) {
        const double half = RADIUS * pow(10, random_between(&luck, -2, 0.3));
        const amble_vec3 offset = random_within(&luck, 1.2 * RADIUS + half);
        amble_body_def def;
        amble_body_def_init(&def, sizeof def);
        def.kind = AMBLE_BODY_KINEMATIC;
        def.position = plus(eye, offset);
        OK(amble_shape_create_box(r->host.world, vec(2 * half, 2 * half, 2 * half), &def.shape));
        amble_body_id body;
        OK(amble_body_create(r->host.world, &def, &body));
        OK(amble_net_server_add_body(r->server, FIRST_ID + i, body, AMBLE_NET_BODY_REPLICATED));
        is_near[i] = length(vec(fmax(fabs(offset.x) - half, 0), fmax(fabs(offset.y) - half, 0),
                                fmax(fabs(offset.z) - half, 0))) <= RADIUS;
        expected += is_near[i];
    }
    assert_in_range(expected, BODIES / 4, BODIES * 3 / 4);
    rig_run(r, 2);
    for (amble_net_change change = next_change(r); change.id != 0; change = next_change(r)) {
        assert_true(change.is_body && change.entered && is_near[change.id - FIRST_ID]);
        expected--;
    }
    assert_int_equal(expected, 0);
    rig_destroy(r);
}

static void each_owned_character_sees_for_its_client(void **state) {
    (void)state;
    rig *r = create_pair(0);
    rig_add_character(r, &r->host, OTHER + 1, vec(-15, 0, 0), CLIENT);
    rig_run(r, 1);
    assert_int_equal(next_change(r).id, OTHER + 1);
    expect_change(r, OTHER, false, true);
    rig_destroy(r);
}

static void a_spectator_looks_from_its_viewpoint(void **state) {
    (void)state;
    rig *r = rig_create(
        (rig_options){.unowned = true, .start = vec(15, 0, 0), .adjust_net = use_radius});
    assert_int_equal(next_change(r).id, 0);
    OK(amble_net_server_set_viewpoint(r->server, CLIENT, vec(10, 0, 0)));
    rig_run(r, 1);
    expect_change(r, HERO, false, true);
    assert_int_equal(amble_net_server_set_viewpoint(r->server, CLIENT, vec(NAN, 0, 0)),
                     AMBLE_ERROR_NOT_FINITE);
    rig_destroy(r);
}

static void add_plain(rig_end *end) {
    level_add_box(end, vec(25, -1, -2000), vec(4000, 0, 2000), false);
}

static double byte_budget;

static void use_budget(amble_net_def *def) {
    use_radius(def);
    def->relevance_radius = 1e4;
    def->max_bytes_per_second = byte_budget;
    def->snapshot_rate = 60;
}

/* All run along +X. One is beside the hero, one is far away and matters a great deal, and the rest
 * are far away. Without a budget they need three packets in each tick. */
static void the_nearest_go_first_and_nobody_starves(void **state) {
    (void)state;
    enum { FAVOURITE = 3 };
    static const double budgets[] = {0, 20000, 5000};
    for (int i = 0; i < 3; i++) {
        byte_budget = budgets[i];
        rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT,
                                          .bystanders = MAX_CHARACTERS - 1,
                                          .ghosts = true,
                                          .interpolate = true,
                                          .steady_link = true,
                                          .unsettled = true,
                                          .start = vec(100, 0, 0),
                                          .furnish = add_plain,
                                          .adjust_net = use_budget});
        priorities[FAVOURITE] = 100;
        for (uint32_t id = 2; id <= MAX_CHARACTERS; id++) {
            OK(amble_net_server_teleport(r->server, id,
                                         vec(100, 0.005, id == OTHER ? 3 : 200 + id)));
        }
        r->command.move = r->bystander_command.move = vec(RUN_SPEED, 0, 0);
        rig_run(r, 2);
        rig_reset_measures(r);
        for (int tick = 0; tick < 120; tick++) {
            double neighbour = rig_drawn(r, OTHER).x, favourite = rig_drawn(r, FAVOURITE).x;
            rig_step(r);
            NEAR(rig_drawn(r, OTHER).x - neighbour, RUN_SPEED * r->dt, 0.03);
            NEAR(rig_drawn(r, FAVOURITE).x - favourite, RUN_SPEED * r->dt, 0.03);
        }
        /* A budget may have one snapshot's grant, or 128 bytes, saved up. */
        double rate = byte_budget > 0 ? byte_budget : 60 * AMBLE_NET_MAX_PACKET;
        BETWEEN(rig_bytes_down_per_second(r), 0.85 * rate, rate + fmax(rate / 60, 128) / 2);
        for (uint32_t id = 2; id <= MAX_CHARACTERS; id++) {
            AT_MOST(rig_position(&r->host, id).x - rig_drawn(r, id).x, 2 * RUN_SPEED);
        }
        rig_destroy(r);
    }
}

/* Bytes that a server holds for that many players in a row, 5 m apart, each a client. */
static double memory_for(uint32_t players) {
    rig_end end = {.is_server = true};
    level_create(&end, &(rig_options){.place.rotation.w = 1});
    size_t before = end.allocator.live_bytes;
    amble_net_def def;
    amble_net_def_init(&def, sizeof def);
    def.max_clients = players;
    def.relevance_radius = 162;
    amble_net_server *server;
    OK(amble_net_server_create(end.world, &def, &server));
    for (uint32_t id = 1; id <= players; id++) {
        amble_character_def walker;
        amble_character_def_init(&walker, sizeof walker);
        walker.position = vec(5.0 * id, 100, 0);
        amble_net_character_def networked;
        amble_net_character_def_init(&networked, sizeof networked);
        networked.id = networked.owner = id;
        OK(amble_character_create(end.world, &walker, &networked.character));
        OK(amble_net_server_add_client(server, id));
        OK(amble_net_server_add_character(server, &networked));
    }
    OK(amble_net_server_tick(server));
    for (uint32_t client = 1; client <= players; client++) {
        uint8_t packet[AMBLE_NET_MAX_PACKET];
        size_t size;
        OK(amble_net_server_write(server, client, packet, sizeof packet, &size));
    }
    double held = (double)(end.allocator.live_bytes - before);
    OK(amble_net_server_destroy(server));
    OK(amble_world_destroy(end.world));
    return held;
}

static void memory_follows_what_is_relevant(void **state) {
    (void)state;
    double few = memory_for(250), many = memory_for(1000);
    print_message("1,000 players who each see 64: %.1f MB, the characters included\n", many / 1e6);
    AT_MOST(many, 4.2 * few);
    AT_MOST(many, 25e6);
}

static void a_priority_needs_a_radius(void **state) {
    (void)state;
    amble_world *world;
    OK(amble_world_create(NULL, &world));
    amble_net_def def;
    amble_net_def_init(&def, sizeof def);
    def.priority = look_up_priority;
    amble_net_server *server;
    assert_int_equal(amble_net_server_create(world, &def, &server), AMBLE_ERROR_VALUE_OUT_OF_RANGE);
    assert_string_equal(amble_world_last_error(world), "relevance_radius");
    OK(amble_world_destroy(world));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_character_enters_at_the_radius_and_leaves_a_tenth_further),
        cmocka_unit_test(a_game_can_create_what_enters),
        cmocka_unit_test(a_hidden_character_is_not_sent_and_leaves_no_ghost),
        cmocka_unit_test(a_body_is_relevant_by_its_nearest_point),
        cmocka_unit_test(of_many_bodies_just_those_within_the_radius_enter),
        cmocka_unit_test(each_owned_character_sees_for_its_client),
        cmocka_unit_test(a_spectator_looks_from_its_viewpoint),
        cmocka_unit_test(the_nearest_go_first_and_nobody_starves),
        cmocka_unit_test(memory_follows_what_is_relevant),
        cmocka_unit_test(a_priority_needs_a_radius),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
