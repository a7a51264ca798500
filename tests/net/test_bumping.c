/* A predicted player among others, whose swerves it cannot foresee. */
#include "net/rig.h"

enum { PLAYERS = 64, ROW = 8, SAMPLES = 51 };
#define TERRAIN_X 100.0 /* m; clear of the rig's deck */
#define SIDE 50.0       /* m */
#define JUMP 0.1        /* m in a tick, beyond its own motion */

static double height_at(double x, double z) {
    return 0.8 * sin(0.31 * x) * cos(0.23 * z) + 0.25 * sin(0.9 * x + 0.7 * z);
}

static void add_terrain(rig_end *end) {
    float heights[SAMPLES][SAMPLES];
    for (int z = 0; z < SAMPLES; z++) {
        for (int x = 0; x < SAMPLES; x++) {
            heights[z][x] = (float)height_at(x, z);
        }
    }
    amble_height_field_def field;
    amble_height_field_def_init(&field, sizeof field);
    field.columns = field.rows = SAMPLES;
    field.heights = heights[0];
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.position.x = TERRAIN_X;
    OK(amble_shape_create_height_field(end->world, &field, &def.shape));
    amble_body_id terrain;
    OK(amble_body_create(end->world, &def, &terrain));
    for (int side = 0; side < 2; side++) {
        double at = side * (SIDE + 1) - 1;
        level_add_box(end, vec(TERRAIN_X + at, -2, -1), vec(TERRAIN_X + at + 1, 9, SIDE + 1),
                      false);
        level_add_box(end, vec(TERRAIN_X, -2, at), vec(TERRAIN_X + SIDE, 9, at + 1), false);
    }
}

static rig *create_crowd(rig_options options) {
    options.mode = AMBLE_NET_PREDICT;
    options.bystanders = PLAYERS - 1;
    options.furnish = add_terrain;
    rig *r = rig_create(options);
    for (uint32_t id = 1; id <= PLAYERS; id++) {
        uint32_t place = (id + 26) % PLAYERS, row = place / ROW;
        double x = (place % ROW + 0.5) * SIDE / ROW, z = (row + 0.5) * SIDE / ROW;
        OK(amble_net_server_teleport(r->server, id, vec(TERRAIN_X + x, height_at(x, z) + 0.3, z)));
    }
    rig_run(r, 2);
    rig_reset_measures(r);
    return r;
}

static struct {
    amble_net_view view;
    amble_vec3 drawn;
    bool jumping;
    int jumps;
} watch;

/* Its own motion lies between its velocities at the two ends of the tick. */
static void count_jumps(rig *r) {
    amble_net_view view = rig_view(r, HERO);
    amble_vec3 drawn = rig_drawn(r, HERO), move = minus(drawn, watch.drawn);
    bool jumping = fmin(distance(move, times(view.velocity, r->dt)),
                        distance(move, times(watch.view.velocity, r->dt))) > JUMP;
    watch.jumps += jumping && !watch.jumping;
    watch.jumping = jumping;
    watch.view = view;
    watch.drawn = drawn;
}

static void bumps_seldom_jolt_the_view(void **state) {
    (void)state;
    double minutes = LONG_PLAY / 300;
    for (int interpolate = 0; interpolate < 2; interpolate++) {
        rig *r = create_crowd((rig_options){.play = interpolate ? KEYS : ANALOG,
                                            .interpolate = interpolate,
                                            .seed = (uint64_t)interpolate});
        count_jumps(r);
        watch.jumps = 0;
        r->after_client_tick = count_jumps;
        rig_run(r, 60 * minutes);
        double corrections = (double)rig_server_stats(r).corrections / minutes;
        print_message(
            "%s, a minute: %.1f jumps over 10 cm, %.1f corrections; largest error %.2f m\n",
            interpolate ? "interpolated" : "extrapolated", watch.jumps / minutes, corrections,
            r->max_error);
        AT_MOST(watch.jumps, ceil(2 * minutes));
        AT_MOST(corrections, 30);
        rig_destroy(r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bumps_seldom_jolt_the_view)};
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
