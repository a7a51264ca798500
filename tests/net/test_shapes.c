/* Shapes, guards and planes over a poor link. */
#include "net/rig.h"

enum { CYLINDER, BOX, LYING, GUARDED, IN_A_PLANE, KINDS };
static const char *const names[] = {"cylinder", "box", "lying", "guarded", "in a plane"};
static int kind;

static void change(rig_end *end, amble_character_id character) {
    amble_character_def def;
    OK(amble_character_get_def(end->world, character, &def, sizeof def));
    def.shape = kind == CYLINDER ? AMBLE_CHARACTER_CYLINDER
                : kind == BOX    ? AMBLE_CHARACTER_BOX
                                 : AMBLE_CHARACTER_CAPSULE;
    def.length = kind == LYING ? 1.6 : 0;
    def.guard_ledges = kind == GUARDED;
    def.resize_anchor = kind == GUARDED ? AMBLE_ANCHOR_HEAD : AMBLE_ANCHOR_FOOT;
    def.ground_hold = 2;
    def.plane_normal = kind == IN_A_PLANE ? vec(0.6, 0, 0.8) : vec(0, 0, 0);
    OK(amble_character_set_def(end->world, character, &def));
}

static void each_is_predicted_and_never_rejected(void **state) {
    (void)state;
    for (int run = 0; run < 4 * KINDS; run++) {
        kind = run / 4;
        rig *r = rig_create(
            (rig_options){.deck = run % 4 / 2 && kind != IN_A_PLANE ? SHIP : FIXED_GROUND,
                          .mode = run % 2 ? AMBLE_NET_FOLLOW_CLIENT : AMBLE_NET_PREDICT,
                          .play = KEYS,
                          .seed = (uint64_t)run,
                          .start = vec(0, 0, 3),
                          .equip = change});
        double minutes = LONG_PLAY / 300;
        rig_run(r, 60 * minutes);
        amble_net_stats stats = rig_server_stats(r);
        print_message("%s on %s, %s: %d corrections\n", names[kind], rig_deck_name(r->options.deck),
                      amble_net_mode_name(r->options.mode), (int)stats.corrections);
        AT_MOST(stats.corrections, ceil(minutes));
        assert_int_equal(stats.rejections, 0);
        rig_destroy(r);
    }
}

static void expect_same_shape(const rig *r, uint32_t id) {
    amble_character_state there, here;
    OK(amble_character_get_state(r->host.world, r->host.characters[id - 1], &there, sizeof there));
    OK(amble_character_get_state(r->guest.world, r->guest.characters[id - 1], &here, sizeof here));
    assert_true(here.shape == there.shape && here.length == there.length &&
                here.height == there.height);
    AT_MOST(distance(here.position, there.position), 0.01);
}

static void a_change_on_the_server_reaches_owner_and_others(void **state) {
    (void)state;
    for (int run = 0; run < 3 * KINDS; run++) {
        kind = run / 3;
        rig *r = rig_create(
            (rig_options){.mode = (amble_net_mode)run % 3, .bystanders = 1, .seed = (uint64_t)run});
        r->command.move = r->bystander_command.move = vec(3, 0, -1);
        rig_run(r, 0.5);
        change(&r->host, r->host.characters[0]);
        change(&r->host, r->host.characters[1]);
        rig_run(r, 2);
        r->command.move = r->bystander_command.move = vec(0, 0, 0);
        rig_run(r, 2);
        expect_same_shape(r, 1);
        expect_same_shape(r, 2);
        AT_MOST(rig_server_stats(r).corrections, 1);
        rig_destroy(r);
    }
}

/* A neighbour may stop a turn on one end alone. Standing still, no position would ever show that.
 */
static void a_facing_that_differs_is_mended(void **state) {
    (void)state;
    for (int run = 0; run < 4; run++) {
        kind = run / 2 ? LYING : BOX;
        rig *r = rig_create((rig_options){
            .mode = run % 2 ? AMBLE_NET_FOLLOW_CLIENT : AMBLE_NET_PREDICT, .equip = change});
        OK(amble_character_set_facing(r->guest.world, r->guest.characters[0], vec(0.1, 0, 1)));
        rig_run(r, 1);
        amble_character_state there, here;
        OK(amble_character_get_state(r->host.world, r->host.characters[0], &there, sizeof there));
        OK(amble_character_get_state(r->guest.world, r->guest.characters[0], &here, sizeof here));
        AT_MOST(distance(here.facing, there.facing), 0.001);
        assert_int_equal(rig_server_stats(r).corrections, 1);
        assert_int_equal(rig_server_stats(r).rejections, 0);
        rig_destroy(r);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_predicted_and_never_rejected),
        cmocka_unit_test(a_facing_that_differs_is_mended),
        cmocka_unit_test(a_change_on_the_server_reaches_owner_and_others),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
