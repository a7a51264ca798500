/* OBJ, and what all level formats share. */
#include "harness.h"
#include "levels/advice.h"

#define SQUARE "v 0 0 0\nv 0 0 2\nv 3 0 2\nv 3 0 0\n"

static void assert_is_square(const char *path) {
    level mesh = load_level(path);
    assert_int_equal(mesh.triangle_count, 2);
    assert_int_equal(mesh.vertex_count, 4);
    assert_vector(mesh.bounds.min, 0, 0, 0, 0);
    assert_vector(mesh.bounds.max, 3, 0, 2, 1e-6);
    assert_near(level_area(&mesh), 6, 1e-5);
    level_free(&mesh);
}

static void everyday_forms_load_as_a_clean_file_does(void **state) {
    (void)state;
    const char *const forms[] = {
        SQUARE "f 1 2 3 4\n",
        "\xef\xbb\xbf" SQUARE "f 1 2 3 4",
        "v 0 0 0\r\nv 0 0 2\r\nv 3 0 2\r\nv 3 0 0\r\nf 1 2 3 4\r\n",
        "v 0 0 0\rv 0 0 2\rv 3 0 2\rv 3 0 0\rf 1 2 3 4\r",
        SQUARE "f -4 -3 -2 -1\nv 9 9 9\n",
        "f 001 +2 3 4\n" SQUARE,
        "  v 0 0 0 # origin\n\tv\t0\t0\t2\nv .3e1 -.0 +2.\nv 3 0 0 1 0.5 0\n\n  f 1 2 \\\n 3 4  \n",
        "mtllib gone.mtl\no caf\xe9\nusemtl gone\n" SQUARE
        "vt 0 0\nf 1/1/7 2/1/7 3//7 4/1\nl 1 2\n",
        "# saved in C:\\levels\\\n" SQUARE "f 1 2 3\n\xef\xbb\xbf"
        "f 1 3 4\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        write_text("Mon étage.OBJ", forms[i]);
        assert_is_square("Mon étage.OBJ");
    }
}

static void utf16_loads(void **state) {
    (void)state;
    const char text[] = SQUARE "f 1 2 3 4\n";
    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        unsigned char wide[2 * sizeof text] = {0};
        wide[big_endian] = 0xff;
        wide[1 - big_endian] = 0xfe;
        for (size_t i = 0; text[i]; i++) {
            wide[2 + 2 * i + big_endian] = (unsigned char)text[i];
        }
        write_bytes("wide.obj", wide, sizeof wide);
        assert_is_square("wide.obj");
        wide[5 - big_endian] = 0xdc; /* half of a surrogate pair */
        write_bytes("wide.obj", wide, sizeof wide);
        assert_level_refused("wide.obj", "UTF-16 at byte 4");
    }
}

static void other_formats_load_with_a_byte_order_mark(void **state) {
    (void)state;
    const char ply[] = "\xef\xbb\xbfply\r\nformat ascii 1.0\r\nelement vertex 4\r\n"
                       "property float x\r\nproperty float y\r\nproperty float z\r\n"
                       "element face 1\r\nproperty list uchar int vertex_indices\r\nend_header\r\n"
                       "0 0 0\r\n0 0 2\r\n3 0 2\r\n3 0 0\r\n4 0 1 2 3\r\n";
    write_text("marked.PLY", ply);
    write_text("plain.ply", ply + 3);
    assert_is_square("marked.PLY");
    assert_is_square("plain.ply");
}

static void concave_polygons_keep_their_area_from_any_first_corner(void **state) {
    (void)state;
    /* A U of 7 square metres, with a corner in the middle of one straight side. */
    const char vertices[] = "v 0 0 0\nv 0 0 3\nv 1 0 3\nv 1 0 1\nv 2 0 1\nv 2 0 3\nv 3 0 3\n"
                            "v 3 0 0\nv 1.5 0 0\n";
    for (int first = 0; first < 18; first++) {
        char face[40] = "";
        for (int i = 0; i < 9; i++) {
            sprintf(face + strlen(face), " %d", 1 + (first + (first < 9 ? i : 9 - i)) % 9);
        }
        write_json("u.obj", "%sf%s\n", vertices, face);
        level mesh = load_level("u.obj");
        assert_near(level_area(&mesh), 7, 1e-6);
        assert_int_equal(mesh.triangle_count, 7);
        level_free(&mesh);
    }
}

static void a_polygon_with_a_hole_keeps_it(void **state) {
    (void)state;
    const int corners[] = {1, 2, 3, 4, 1, 5, 8, 7, 6, 5};
    for (int first = 0; first < 10; first++) {
        char face[40] = "";
        for (int i = 0; i < 10; i++) {
            sprintf(face + strlen(face), " %d", corners[(first + i) % 10]);
        }
        write_json("frame.obj",
                   "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nv 1 0 1\nv 1 0 3\nv 3 0 3\nv 3 0 1\nf%s",
                   face);
        level mesh = load_level("frame.obj");
        assert_near(level_area(&mesh), 12, 1e-6);
        level_free(&mesh);
    }
}

static void mistakes_name_their_line(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {SQUARE "f 1 2 5\n", "line 5: vertex 5 does not exist"},
        {SQUARE "f 1 2 -5\n", "line 5: vertex -5 does not exist"},
        {SQUARE "f 0 1 2\n", "line 5: \"0\" is not a vertex's number"},
        {"v 0 0 0\r\nv 1,5 0 0\r\n", "line 2: \"1,5\" is not a finite number; write decimals"},
        {"v 0 nan 0\n", "line 1: \"nan\" is not a finite number"},
        {"v 0 0\n", "line 1: a vertex needs three numbers"},
        {SQUARE "surf 0 1 0 1 1 2 3 4\n", "free-form surfaces"},
        {SQUARE "v 2e6 0 0\nf 1 2 5\n", "beyond the limit"},
        {SQUARE, "no triangles"},
        {"", "empty"},
        {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("bad.obj", cases[i][0]);
        assert_level_refused("bad.obj", cases[i][1]);
    }
    write_text("notes.txt", SQUARE);
    assert_level_refused("notes.txt", "level format");
    assert_level_refused("absent.obj", "No such file");
    assert_level_refused(".", "folder");
}

static void centimetres_and_z_up_get_hints_that_work(void **state) {
    (void)state;
    write_text("yard.obj", "v 0 0 50\nv 2000 0 50\nv 2000 1000 50\nv 0 1000 150\nf 1 2 3 4\n");
    outcome result = shell("amble info yard.obj");
    assert_contains(result.err, "--scale 0.01");
    assert_contains(result.err, "--up z");
    result = shell("amble info yard.obj --scale 0.01 --up=Z --json");
    assert_string_equal(result.err, "");
    assert_contains(result.out, "\"min\": [0.0, 0.5, -10.0], \"max\": [20.0, 1.5, 0.0]");
    assert_near(number_at(parse_output(result), "triangles"), 2, 0);
}

static void authored_levels_match_their_plain_copies(void **state) {
    (void)state;
    need_test_data();
    const struct {
        const char *name, *extension;
        level_units units;
        uint32_t triangles;
    } cases[] = {
        {"ahoy_playground", "glb", {1, LEVEL_UP_Y}, 1140},
        {"box3d_hillside", "obj", {0.01, LEVEL_UP_Z}, 2654},
        {"bvhecctrl_course", "glb", {1, LEVEL_UP_Y}, 2020},
        {"recast_nav_test", "obj", {0.25, LEVEL_UP_Y}, 1612},
#ifdef AMBLE_WITH_DRACO
        {"desert_track", "glb", {1, LEVEL_UP_Y}, 120720},
#endif
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char path[1024];
        snprintf(path, sizeof path, TEST_DATA "/levels/%s.obj", cases[i].name);
        level plain = load_level(path);
        snprintf(path, sizeof path, TEST_DATA "/levels/as-authored/%s.%s", cases[i].name,
                 cases[i].extension);
        level authored;
        problem error;
        assert_true(level_load(path, &cases[i].units, &authored, &error));
        assert_int_equal(authored.triangle_count, cases[i].triangles);
        assert_near(vector_distance(authored.bounds.min, plain.bounds.min), 0, 0.001);
        assert_near(vector_distance(authored.bounds.max, plain.bounds.max), 0, 0.001);
        assert_near(level_area(&authored) / level_area(&plain), 1, 0.001);
        const level_survey survey = level_take_survey(&authored);
        assert_false(survey.looks_like_centimetres || survey.looks_z_up);
        level_free(&plain);
        level_free(&authored);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyday_forms_load_as_a_clean_file_does),
        cmocka_unit_test(utf16_loads),
        cmocka_unit_test(other_formats_load_with_a_byte_order_mark),
        cmocka_unit_test(concave_polygons_keep_their_area_from_any_first_corner),
        cmocka_unit_test(a_polygon_with_a_hole_keeps_it),
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(centimetres_and_z_up_get_hints_that_work),
        cmocka_unit_test(authored_levels_match_their_plain_copies),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
