#include "harness.h"

#define HEADER(format, vertices, faces)                                                            \
    "ply\nformat " format " 1.0\nelement vertex " vertices "\nproperty float x\n"                  \
    "property float y\nproperty float z\nelement face " faces "\n"                                 \
    "property list uchar int vertex_indices\nend_header\n"
#define CORNERS "0 0 0\n0 0 9\n9 0 9\n9 0 0\n"

/* 9 m each way, facing up. */
static void assert_is_square(const char *path) {
    level mesh = load_level(path);
    assert_int_equal(mesh.triangle_count, 2);
    assert_int_equal(mesh.vertex_count, 4);
    for (uint32_t i = 0; i < 2; i++) {
        amble_vec3 corners[3];
        level_get_triangle(&mesh, i, corners);
        assert_vector(triangle_normal(corners), 0, 81, 0, 1e-9);
    }
    level_free(&mesh);
}

static void everyday_forms_load_as_a_clean_file_does(void **state) {
    (void)state;
    const char *const forms[] = {
        HEADER("ascii", "4", "2") CORNERS "3 0 1 2\n3 0 2 3",
        HEADER("ascii", "4",
               "1") "\n0 0 0\r\n\r\n 0\t0 9e0\r9. 0 +9\n \n9 0 0 255\n\n4 0 1 2 3\n\n",
        "ply\nformat ascii 1.0\ncomment by hand\nelement face 1\nproperty uchar flags\n"
        "property list uint8 uint32 vertex_index\nproperty list uchar float texcoord\n"
        "element vertex 4\nproperty double z\nproperty float nx\nproperty double x\n"
        "property double y\nproperty uchar red\nelement edge 1\nproperty int a\nend_header\n"
        "7 4 0 1 2 3 2 0.5 0.5\n0 nan 0 0 1\n9 1 0 0 1\n9 1 9 0\n0 1 9 0 1\n0\n",
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
        "property float z\nelement tristrips 1\nproperty list int int vertex_indices\n"
        "end_header\n" CORNERS "8 2 3 -1 0 1 3 2 -1\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        write_text("form.ply", forms[i]);
        assert_is_square("form.ply");
    }
}

static void binary_data_may_start_with_any_byte(void **state) {
    (void)state;
    /* A byte of padding, x as a short, y as a float and z as a double; then one face. */
    for (int first = 0; first < 512; first++) {
        const bool big_endian = first >= 256;
        unsigned char body[4 * 15 + 5] = {(unsigned char)first, [60] = 4, 0, 1, 2, 3};
        for (int corner = 0; corner < 4; corner++) {
            unsigned char *at = body + 15 * corner;
            const int x = corner < 2 ? -9 : 0;
            at[1 + big_endian] = (unsigned char)x;
            at[2 - big_endian] = x < 0 ? 0xff : 0;
            if (corner == 1 || corner == 2) {
                at[big_endian ? 7 : 14] = 0x40; /* 9.0 starts 0x4022 */
                at[big_endian ? 8 : 13] = 0x22;
            }
        }
        FILE *file = fopen("binary.ply", "wb");
        assert_non_null(file);
        fprintf(file,
                "ply\nformat binary_%s_endian 1.0\nelement vertex 4\nproperty uchar pad\n"
                "property short x\nproperty float y\nproperty double z\nelement face 1\n"
                "property list uchar uchar vertex_indices\nend_header\n",
                big_endian ? "big" : "little");
        assert_int_equal(fwrite(body, sizeof body, 1, file), 1);
        assert_int_equal(fclose(file), 0);
        assert_is_square("binary.ply");
    }
}

static void faults_are_named_at_once(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {HEADER("ascii", "4", "2") CORNERS "3 0 1 2\n", "face 2 of 2: the file is cut short"},
        {HEADER("ascii", "4", "2") CORNERS "3 0 1\n3 0 2 3\n", "face 1 of 2: it has too few"},
        {HEADER("ascii", "4", "1") CORNERS "3 0 1 4\n", "vertex 4 does not exist"},
        {HEADER("ascii", "4", "1") CORNERS "-3 0 1 2\n", "cannot have -3 items"},
        {HEADER("ascii", "4", "1") CORNERS "5000 0 1 2\n", "more corners"},
        {HEADER("ascii", "4", "1") "0,5 0 0\n", "write decimals with a point"},
        {HEADER("ascii", "4", "30000000") CORNERS, "limit of 20000000"},
        {HEADER("ascii", "4", "19000000") CORNERS "3 0 1 2\n", "cut short"},
        {HEADER("binary_big_endian", "4000000000", "1"), "limit of 60000000"},
        {HEADER("binary_little_endian", "50000000", "1"), "cut short"},
        {HEADER("morse", "4", "1"), "formats"},
        {"solid\n", "not a PLY file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("bad.ply", cases[i][0]);
        assert_refused(shell_capped("ulimit -t 1; amble info bad.ply"), cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everyday_forms_load_as_a_clean_file_does),
        cmocka_unit_test(binary_data_may_start_with_any_byte),
        cmocka_unit_test(faults_are_named_at_once),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
