#include "harness.h"
#include "scene/scene.h"

#define BODY(keys) "{'seconds':1,'bodies':[" FLOOR ",{" keys "}]}"
#define CHARACTER(keys) "{'seconds':1,'characters':[{'position':[0,0,0]," keys "}]}"

static scene read_scene(const char *text) {
    write_json("scene.json", "%s", text);
    scene script;
    problem error;
    if (!scene_load("scene.json", &script, &error)) {
        fail_msg("%s", error.message);
    }
    return script;
}

static void mistakes_name_the_file_and_the_line_or_key(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "the file is empty"},
        {"[]", "expected an object"},
        {"{}", "seconds: this key is required"},
        {"{\n'seconds':1,\n}",
         "line 3, column 1: string or '}' expected near '}'; remove the comma"},
        {"{'seconds':1 // short\n}", "JSON has no comments"},
        {"{'seconds':1,'seconds':2}", "duplicate"},
        {"{'seconds':NaN}", "must be finite"},
        {"{'seconds':1e999}", "line 1"},
        {"{'seconds':'5'}", "seconds: expected a number, but found the text \"5\""},
        {"{'seconds':-1}", "seconds: -1 is negative"},
        {"{'seconds':1,'tick_rate':0}", "tick_rate: 0 is below the limit of 1"},
        {"{'seconds':1,'Gravity':[0,0,0]}", "did you mean \"gravity\"?"},
        {"{'seconds':1,'gravity':{'strength':1}}", "gravity.towards: this key is required"},
        {BODY("'box':[1,-1,1]"), "bodies[1].box[1]: must be positive"},
        {BODY("'box':[1,1]"), "bodies[1].box: expected [x, y, z], but found a list of 2"},
        {BODY("'sphere':1,'pos':[0,0,0]"),
         "bodies[1].pos: unknown key \"pos\"; did you mean \"position\"?"},
        {BODY("'sphere':1,'box':[1,1,1]"), "bodies[1]: has two shapes"},
        {BODY("'name':'x'"), "bodies[1]: needs a shape"},
        {BODY("'capsule':[1,1]"), "at least two radii"},
        {BODY("'sphere':1,'rotation':[0,0,0,0]"),
         "bodies[1].rotation: a rotation must not be zero"},
        {BODY("'sphere':1,'rotation':{'axis':[0,0,0],'degrees':1}"), "rotation.axis: a direction"},
        {BODY("'sphere':1,'scale':2"), "bodies[1].scale: only a body with \"mesh\""},
        {BODY("'sphere':1,'mass':1,'sensor':true"), "a sensor cannot have a mass"},
        {BODY("'sphere':1,'mass':1,'volume':'water'"), "volume: a volume cannot have a mass"},
        {BODY("'sphere':1,'volume':'lava'"), "volume: expected \"water\" or \"ladder\""},
        {BODY("'sphere':1,'volume':'water','sensor':false"), "sensor: a volume is always"},
        {BODY("'sphere':1,'volume':'ladder','one_way':true"), "one_way: a sensor or a volume"},
        {BODY("'sphere':1,'position':[2e9,0,0]"), "position[0]: 2000000000 is above the limit"},
        {BODY("'triangles':[[[0,0,0],[1,0,0]]]"), "triangles[0]: expected three corners"},
        {BODY("'mesh':'gone.obj'"), "bodies[1].mesh: gone.obj: cannot open"},
        {CHARACTER("'step_hieght':1"), "did you mean \"step_height\"?"},
        {CHARACTER("'radius':1"), "characters[0].height: 1.8 m is less than two radii"},
        {CHARACTER("'max_jumps':1.5"), "max_jumps: 1.5 is not a whole number"},
        {CHARACTER("'name':'a\\nb'"), "line break"},
        {CHARACTER("'name':'a'},{'position':[0,0,0],'name':'a'"), "characters[1].name: the name"},
        {CHARACTER("'input':[{'at':2},{'at':1,'jump':1}]"),
         "input[1].jump: expected true or false"},
        {CHARACTER("'input':[{'mode':'run'}]"), "input[0].mode: expected \"walk\" or \"fly\""},
        {CHARACTER("'input':[{'launch':null}]"), "input[0].launch: expected [x, y, z]"},
        {CHARACTER("'input':[{'root_motion':false}]"), "input[0].root_motion: expected [x, y, z]"},
        {CHARACTER("'input':[{'height':0.5}]"), "input[0].height: 0.5 m is less than two radii"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_json("bad.json", "%s", cases[i][0]);
        scene script;
        problem error;
        assert_false(scene_load("bad.json", &script, &error));
        assert_contains(error.message, "bad.json: ");
        assert_contains(error.message, cases[i][1]);
        assert_null(script.bodies);
    }
}

static void settings_are_read_by_their_c_names(void **state) {
    (void)state;
    scene script = read_scene("\xef\xbb\xbf" CHARACTER(
        "\r\n'step_height':0,'max_jumps':2,'slide_uphill':true,'face_mode':'neither','mask':6"));
    const amble_character_def *def = &script.characters[0].def;
    assert_near(def->step_height, 0, 0);
    assert_near(def->radius, 0.3, 0);
    assert_true(def->max_jumps == 2 && def->slide_uphill && def->mask == 6);
    assert_int_equal(def->face_mode, AMBLE_FACE_NEITHER);
    assert_int_equal(script.tick_count, 60);
    scene_free(&script);
}

static void inputs_start_in_the_first_tick_at_or_after_their_time(void **state) {
    (void)state;
    scene script = read_scene(
        "{'seconds':1,'tick_rate':100,'characters':[{'position':[0,0,0],'input':["
        "{'at':0.5,'move':[0,0,2]},{'at':0.07,'move':[1,0,0],'force':[0,9,0],'jump':true},"
        "{'at':0.201,'impulse':[1,0,0]},{'at':0.209,'impulse':[2,0,0],'teleport':[0,5,0]}]}]}");
    const scene_character *hero = &script.characters[0];
    for (uint32_t tick = 0; tick < 100; tick++) {
        const scene_input input = scene_input_at(hero, tick);
        assert_vector(input.command.move, tick >= 7 && tick < 50, 0, tick >= 50 ? 2 : 0, 0);
        assert_near(input.force.y, tick >= 7 ? 9 : 0, 0);
        assert_int_equal(input.command.jump, tick == 7);
        assert_near(input.impulse.x, tick == 21 ? 3 : 0, 0);
        assert_int_equal(input.has_teleport, tick == 21);
    }
    scene_free(&script);
}

static void a_body_that_reverses_between_ticks_does_not_drift(void **state) {
    (void)state;
    scene script =
        read_scene(BODY("'sphere':1,'velocity':[6,0,0],'spin':[0,90,0],'reverse_every':0.025"));
    const scene_body *body = &script.bodies[1];
    double x = 0;
    for (uint32_t tick = 0; tick < 3000; tick++) {
        const amble_body_motion motion = scene_body_motion_at(&script, body, tick);
        assert_near(motion.position.x, tick % 3 ? 0.1 : 0, 1e-9);
        assert_near(motion.position.x, x, 1e-9);
        assert_near(motion.rotation.y, tick % 3 ? sin(0.75 * RADIANS_PER_DEGREE) : 0, 1e-9);
        x += motion.linear_velocity.x / 60;
    }
    scene_free(&script);
}

static void rotations_by_degrees_are_exact(void **state) {
    (void)state;
    for (int degrees = -180; degrees <= 180; degrees += 5) {
        const amble_quat turn = rotation_about(vector_make(0, 0, 1), degrees + 720);
        assert_vector(rotation_apply(turn, vector_make(1, 0, 0)), cos(degrees * RADIANS_PER_DEGREE),
                      sin(degrees * RADIANS_PER_DEGREE), 0, 2e-15);
    }
}

static void level_files_lie_beside_the_scene_and_are_shared(void **state) {
    (void)state;
    assert_int_equal(shell("mkdir -p 'a b/art'").status, 0);
    write_text("a b/art/tile.obj", "v 0 0 0\nv 100 0 0\nv 0 200 50\nf 1 2 3\n");
    write_json("a b/scene.json", "{'seconds':1,'bodies':[{'mesh':'art/tile.obj'},"
                                 "{'mesh':'art\\\\tile.obj','scale':0.01,'up':'z'},"
                                 "{'mesh':'art/tile.obj'}]}");
    scene script;
    problem error;
    assert_true(scene_load("a b/scene.json", &script, &error));
    assert_ptr_equal(script.bodies[0].shape.mesh, script.bodies[2].shape.mesh);
    assert_vector(script.bodies[1].shape.mesh->bounds.max, 1, 0.5, 0, 1e-6);
    assert_vector(script.bodies[1].shape.mesh->bounds.min, 0, 0, -2, 1e-6);
    scene_free(&script);
}

static void triangles_far_from_the_origin_keep_their_millimetres(void **state) {
    (void)state;
    scene script = read_scene(
        BODY("'triangles':[[[5000000.001,0,0],[5000001,0,0],[5000001,0,1]]],'position':[1,0,0]"));
    const scene_body *body = &script.bodies[1];
    assert_near(body->start.position.x + body->shape.mesh->bounds.min.x, 5000001.001, 1e-6);
    scene_free(&script);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_name_the_file_and_the_line_or_key),
        cmocka_unit_test(settings_are_read_by_their_c_names),
        cmocka_unit_test(inputs_start_in_the_first_tick_at_or_after_their_time),
        cmocka_unit_test(a_body_that_reverses_between_ticks_does_not_drift),
        cmocka_unit_test(rotations_by_degrees_are_exact),
        cmocka_unit_test(level_files_lie_beside_the_scene_and_are_shared),
        cmocka_unit_test(triangles_far_from_the_origin_keep_their_millimetres),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
