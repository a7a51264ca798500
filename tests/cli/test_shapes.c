/* The scene keys for shapes, grip, guards, planes and hinges. */
#include "harness.h"

#define GRAVITY 9.81
#define SKIN 0.005
#define CLIFF ",{'box':[6,2,40],'position':[-3,1,0]}"
#define WALL ",{'box':[2,4,40],'position':[4,2,0]}"

static row hero_after(double seconds, const char *bodies, const char *character) {
    return find_row(trace_of(seconds, bodies, character), (unsigned)lround(60 * seconds), "hero");
}

static void a_flat_base_stays_level_at_an_edge(void **state) {
    (void)state;
    assert_vector(hero_after(1, CLIFF, "'position':[0.25,2,0],'shape':'cylinder'").position, 0.25,
                  2 + SKIN, 0, 0.001);
    assert_vector(hero_after(1, CLIFF, "'position':[0.25,2,0],'shape':'box'").position, 0.25,
                  2 + SKIN, 0, 0.001);
}

static void a_wall_stops_a_corner_or_a_nose(void **state) {
    (void)state;
    const row box = hero_after(2, WALL,
                               "'position':[0,0,0],'shape':'box','facing':[1,0,1],"
                               "'face_mode':'neither','input':[{'move':[4,0,0]}]");
    assert_near(box.position.x, 3 - 0.3 * sqrt(2) - SKIN, 0.001);
    const row dog = hero_after(
        2, WALL, "'position':[0,0,0],'radius':0.25,'length':1.6,'input':[{'move':[4,0,0]}]");
    assert_near(dog.position.x, 3 - 0.8 - SKIN, 0.001);
    assert_int_equal(shell("amble run scene.json --picture dog.png").status, 0);
}

static void a_crouch_in_the_air_keeps_the_anchor(void **state) {
    (void)state;
    const char *const anchors[] = {"foot", "center", "head"};
    for (size_t i = 0; i < COUNT_OF(anchors); i++) {
        char keys[128];
        (void)snprintf(keys, sizeof keys,
                       "'position':[0,9,0],'resize_anchor':'%s','input':[{'at':0.2,'height':1.2}]",
                       anchors[i]);
        assert_near(hero_after(0.5, "", keys).position.y, 9 - GRAVITY / 8 + 0.3 * (double)i, 0.001);
    }
}

static void a_piston_throws_and_ice_slips(void **state) {
    (void)state;
    const row thrown = hero_after(
        0.5, ",{'box':[4,1,4],'position':[0,1.5,0],'velocity':[0,15,0],'reverse_every':0.25}",
        "'position':[0,2,0],'ground_hold':2");
    assert_near(thrown.position.y, 2 + SKIN + 15 * 0.5 - GRAVITY / 32, 0.01);
    const row slipped = hero_after(
        1.5,
        ",{'box':[100,1,9],'position':[0,1.5,0],'velocity':[20,0,0],'reverse_every':1,'grip':0}",
        "'position':[0,2,0]");
    assert_vector(slipped.velocity, 20, 0, 0, 0.01);
}

static void a_guard_and_a_plane_confine_it(void **state) {
    (void)state;
    const row guarded =
        hero_after(2, CLIFF, "'position':[-2,2,0],'guard_ledges':true,'input':[{'move':[4,0,1]}]");
    assert_string_equal(guarded.ground, "stable");
    assert_vector(guarded.position, 0, 2, 2, 0.2);
    const row flat =
        hero_after(1, "", "'position':[0,0,1],'plane_normal':[0,0,5],'input':[{'move':[4,0,1]}]");
    assert_near(flat.position.z, 1, 1e-4);
    assert_near(flat.position.x, 4, 0.001);
}

static void a_heavy_guard_stays_put(void **state) {
    (void)state;
    const char *csv = trace_of(3, "",
                               "'position':[0,0,0],'input':[{'move':[4,0,0]}]},"
                               "{'name':'guard','position':[1,0,0],'mass':700");
    assert_vector(find_row(csv, 180, "guard").position, 1, SKIN, 0, 0.001);
}

static void a_ball_is_kicked_on_every_engine(void **state) {
    (void)state;
    write_hero_scene(0.7, ",{'name':'ball','sphere':0.11,'position':[3,0.11,0],'mass':0.43}",
                     "'position':[0,0,0],'min_step_mass':5,'input':[{'move':[5,0,0]}]");
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        if (is_built(engines[i])) {
            const char *csv = trace_on(engines[i]);
            assert_near(find_row(csv, 42, "ball").velocity.x, 7.5, 2.5);
            assert_null(strstr(csv, "stepped"));
        }
    }
}

/* A rod of 2 m, let go level, passes the bottom at sqrt(3 g / 2) rad/s after 0.68 s. */
static void a_hinge_swings_and_stops_on_every_engine(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(engines); i++) {
        const bool limited = i % 2;
        if (!is_built(engines[i / 2])) {
            continue;
        }
        write_json("scene.json",
                   "{'seconds':2,'bodies':[{'name':'rod','box':[0.1,2,0.1],'position':[501,5,0],"
                   "'rotation':{'axis':[0,0,1],'degrees':90},'mass':10,"
                   "'hinge':{'point':[500,5,0],'axis':[0,0,2]%s}}]}",
                   limited ? ",'limits':[-30,5]" : "");
        const row rod = find_row(trace_on(engines[i / 2]), limited ? 120 : 41, "rod");
        assert_vector(rod.position, limited ? 500 + sqrt(0.75) : 500, limited ? 4.5 : 4, 0, 0.05);
        assert_near(rod.velocity.x, limited ? 0 : -sqrt(1.5 * GRAVITY), 0.1);
    }
}

static void the_yard_tells_its_story_on_every_engine(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        if (is_built(engines[i])) {
            const char *csv =
                shell("amble run '%s/yard.json' --trace - --engine %s", SCENES, engines[i]).out;
            assert_true(find_row(csv, 120, "acrobat").position.y > 5);
            assert_true(find_row(csv, 240, "porter").position.x > 4);
            assert_true(find_row(csv, 240, "dog").position.x > 4);
            assert_true(find_row(csv, 240, "ball").position.x > 10);
            assert_near(find_row(csv, 240, "sentry").position.y, 1.5 + SKIN, 0.001);
        }
    }
}

static void mistakes_are_named(void **state) {
    (void)state;
    const struct {
        const char *body, *character, *cause;
    } cases[] = {
        {"", ",'shape':'cone'", "cylinder"},
        {"", ",'shape':true", "characters[0].shape"},
        {"", ",'shape':'box','length':2", "length: only a capsule"},
        {"", ",'length':0.5", "length: 0.5 m is less than two radii"},
        {"", ",'resize_anchor':'knee'", "head"},
        {"", ",'ground_hold':-1", "ground_hold"},
        {"", ",'plane_normal':[0,1]", "plane_normal"},
        {",'hinge':{'axis':[0,1,0]}", "", "hinge: only a body with a mass"},
        {",'mass':1,'hinge':{}", "", "hinge.axis"},
        {",'mass':1,'hinge':[0,1,0]", "", "hinge"},
        {",'mass':1,'hinge':{'axis':[0,0,0]}", "", "hinge.axis"},
        {",'mass':1,'hinge':{'axis':[0,1,0],'pont':[0,0,0]}", "", "did you mean \"point\""},
        {",'mass':1,'hinge':{'axis':[0,1,0],'point':[0,0,1e8]}", "", "from its body"},
        {",'mass':1,'hinge':{'axis':[0,1,0],'limits':[10,20]}", "", "starts at 0 degrees"},
        {",'mass':1,'hinge':{'axis':[0,1,0],'limits':[0,200]}", "", "170"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_json("scene.json",
                   "{'seconds':1,'bodies':[{'sphere':1%s}],'characters':[{'position':[5,0,0]%s}]}",
                   cases[i].body, cases[i].character);
        assert_refused(shell("amble run scene.json"), cases[i].cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flat_base_stays_level_at_an_edge),
        cmocka_unit_test(a_wall_stops_a_corner_or_a_nose),
        cmocka_unit_test(a_crouch_in_the_air_keeps_the_anchor),
        cmocka_unit_test(a_piston_throws_and_ice_slips),
        cmocka_unit_test(a_guard_and_a_plane_confine_it),
        cmocka_unit_test(a_heavy_guard_stays_put),
        cmocka_unit_test(a_ball_is_kicked_on_every_engine),
        cmocka_unit_test(a_hinge_swings_and_stops_on_every_engine),
        cmocka_unit_test(the_yard_tells_its_story_on_every_engine),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
