/* The formats that Assimp reads: their units and axes, and files that are cut off or lie. */
#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"
#include "levels/assimp/isolation.h"
#include "scene/scene.h"
#include "support/input_file.h"

/* One triangle, with corners 100, 200 and 300 units along the file's x, y and z. Each axis is its
 * number and its sign. */
static void write_fbx(const int up[2], const int front[2], const int right[2], double unit) {
    write_json("level.FBX",
               "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
               "GlobalSettings: {\n Properties70: {\n"
               "P: 'UpAxis', 'int', 'Integer', '',%d\nP: 'UpAxisSign', 'int', 'Integer', '',%d\n"
               "P: 'FrontAxis', 'int', 'Integer', '',%d\n"
               "P: 'FrontAxisSign', 'int', 'Integer', '',%d\n"
               "P: 'CoordAxis', 'int', 'Integer', '',%d\n"
               "P: 'CoordAxisSign', 'int', 'Integer', '',%d\n"
               "P: 'UnitScaleFactor', 'double', 'Number', '',%g\n }\n}\n"
               "Objects: {\n Geometry: 10, 'Geometry::g', 'Mesh' {\n"
               "Vertices: *9 {\n a: 100,0,0,0,200,0,0,0,300\n}\n"
               "PolygonVertexIndex: *3 {\n a: 0,1,-3\n}\n }\n"
               " Model: 20, 'Model::m', 'Mesh' {\n Version: 232\n }\n}\n"
               "Connections: {\n C: 'OO',20,0\n C: 'OO',10,20\n}\n",
               up[0], up[1], front[0], front[1], right[0], right[1], unit);
}

/* Of all 48 ways to name the axes, the left-handed ones too. */
static void fbx_is_read_in_the_unit_and_axes_that_it_declares(void **state) {
    (void)state;
    for (int way = 0; way < 48; way++) {
        const int up[2] = {way % 3, way / 6 % 2 ? -1 : 1};
        const int front[2] = {(up[0] + 1 + way / 3 % 2) % 3, way / 12 % 2 ? -1 : 1};
        const int right[2] = {3 - up[0] - front[0], way / 24 ? -1 : 1};
        write_fbx(up, front, right, 2.54);
        level mesh = load_level("level.FBX");
        const amble_vec3 reach = vector_add(mesh.bounds.min, mesh.bounds.max);
        assert_vector(reach, 2.54 * right[1] * (right[0] + 1), 2.54 * up[1] * (up[0] + 1),
                      2.54 * front[1] * (front[0] + 1), 1e-5);
        amble_vec3 corners[3];
        level_get_triangle(&mesh, 0, corners);
        assert_true(vector_dot(triangle_normal(corners), corners[0]) > 0);
        level_free(&mesh);
    }
}

static void a_given_scale_or_up_replaces_what_fbx_declares(void **state) {
    (void)state;
    write_fbx((int[]){2, 1}, (int[]){1, -1}, (int[]){0, 1}, 1);
    const char *const cases[][2] = {
        {"", "[0.0, 0.0, -2.0], \"max\": [1.0, 3.0, 0.0]"},
        {"--scale 0.01 --up z", "[0.0, 0.0, -2.0], \"max\": [1.0, 3.0, 0.0]"},
        {"--scale 1", "[0.0, 0.0, -200.0], \"max\": [100.0, 300.0, 0.0]"},
        {"--up y", "[0.0, 0.0, 0.0], \"max\": [1.0, 2.0, 3.0]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(shell("amble info level.FBX --json %s", cases[i][0]).out, cases[i][1]);
    }
    write_json("scene.json", "{'seconds':0,'bodies':[{'mesh':'level.FBX'},"
                             "{'mesh':'level.FBX','scale':1},{'mesh':'level.FBX','up':'y'}]}");
    scene script;
    problem error;
    assert_true(scene_load("scene.json", &script, &error));
    assert_near(script.bodies[0].shape.mesh->bounds.max.y, 3, 1e-6);
    assert_near(script.bodies[1].shape.mesh->bounds.max.y, 300, 1e-6);
    assert_near(script.bodies[2].shape.mesh->bounds.max.y, 2, 1e-6);
    scene_free(&script);

    write_fbx((int[]){0, 1}, (int[]){2, 1}, (int[]){0, 1}, 1);
    assert_level_refused("level.FBX", "not two axes");
    write_fbx((int[]){1, 1}, (int[]){2, 1}, (int[]){0, 1}, -1);
    assert_level_refused("level.FBX", "UnitScaleFactor");
}

/* A triangle, `faces` times over in one mesh, which is shown 2^`doublings` times. */
static void write_collada(int faces, int doublings) {
    FILE *file = fopen("level.dae", "w");
    assert_non_null(file);
    fprintf(file,
            "<COLLADA version='1.4.1'><asset><unit meter='0.0254'/><up_axis>Z_UP</up_axis></asset>"
            "<library_geometries><geometry id='g'><mesh><source id='p'>"
            "<float_array id='a' count='9'>1000 0 0 0 2000 0 0 0 3000</float_array>"
            "<technique_common><accessor source='#a' count='3' stride='3'><param name='X'/>"
            "<param name='Y'/><param name='Z'/></accessor></technique_common></source>"
            "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
            "<triangles count='%d'><input semantic='VERTEX' source='#v' offset='0'/><p>",
            faces);
    for (int i = 0; i < faces; i++) {
        fputs("0 1 2 ", file);
    }
    fputs("</p></triangles></mesh></geometry></library_geometries><library_nodes>"
          "<node id='n0'><instance_geometry url='#g'/></node>",
          file);
    for (int i = 0; i < doublings; i++) {
        fprintf(file,
                "<node id='n%d'><instance_node url='#n%d'/><instance_node url='#n%d'/></node>",
                i + 1, i, i);
    }
    fprintf(file,
            "</library_nodes><library_visual_scenes><visual_scene id='s'><node>"
            "<instance_node url='#n%d'/></node></visual_scene></library_visual_scenes>"
            "<scene><instance_visual_scene url='#s'/></scene></COLLADA>",
            doublings);
    assert_int_equal(fclose(file), 0);
}

static void colladas_own_unit_and_axis_apply_before_the_given_ones(void **state) {
    (void)state;
    write_collada(1, 0);
    level mesh = load_level("level.dae");
    assert_vector(vector_add(mesh.bounds.min, mesh.bounds.max), 25.4, 76.2, -50.8, 1e-4);
    level_free(&mesh);
    problem error;
    assert_true(level_load("level.dae", &(level_units){2, LEVEL_UP_Y}, &mesh, &error));
    assert_vector(vector_add(mesh.bounds.min, mesh.bounds.max), 50.8, 152.4, -101.6, 1e-4);
    level_free(&mesh);
}

/* The file is a square of 81 square metres. A cut that loses nothing of it may pass. */
static void assert_every_cut_is_refused(const char *path, size_t cut_count) {
    input_file whole;
    problem error;
    assert_true(input_file_read(path, LEVEL_MAX_FILE_SIZE, &whole, &error));
    for (size_t cut = 0; cut <= cut_count; cut++) {
        const size_t size = whole.size - whole.size * cut / cut_count;
        write_bytes(path, whole.bytes, size);
        level mesh;
        if (level_load(path, &(level_units){1, LEVEL_UP_Y}, &mesh, &error)) {
            if (mesh.triangle_count != 2 || mesh.vertex_count != 4 || level_area(&mesh) != 81) {
                fail_msg("%s is misread from %zu of its %zu bytes", path, size, whole.size);
            }
        } else if (cut == 0) {
            fail_msg("%s", error.message);
        }
        level_free(&mesh);
    }
    free(whole.bytes);
}

static void a_cut_off_file_is_refused(void **state) {
    (void)state;
    const char *const texts[][2] = {
        {"a.ply",
         "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
         "property float z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n"
         "0 0 0\n0 0 9\n9 0 9\n9 0 0\n3 0 1 2\n3 0 2 3\n"},
        {"a.off", "OFF\n# a square\n4 2 0\n0 0 0\n0 0 9\n9 0 9\n9 0 0\n3 0 1 2\n3 0 2 3\n"},
        {"a.dxf", "0\nSECTION\n2\nENTITIES\n"
                  "0\n3DFACE\n8\n0\n10\n0\n20\n0\n30\n0\n11\n0\n21\n9\n31\n0\n12\n9\n22\n9\n32\n0\n"
                  "0\n3DFACE\n8\n0\n10\n0\n20\n0\n30\n0\n11\n9\n21\n9\n31\n0\n12\n9\n22\n0\n32\n0\n"
                  "0\nENDSEC\n0\nEOF\n"},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        write_text(texts[i][0], texts[i][1]);
        assert_every_cut_is_refused(texts[i][0], strlen(texts[i][1]));
    }
    const struct aiScene *square =
        aiImportFileFromMemory(texts[0][1], (unsigned)strlen(texts[0][1]), 0, "ply");
    assert_non_null(square);
    const struct {
        const char *format, *path;
        size_t cut_count;
    } exports[] = {{"plyb", "b.ply", 300},
                   {"stl", "a.stl", 300},
                   {"stlb", "b.stl", 184},
                   {"collada", "a.dae", 10},
                   {"fbxa", "a.fbx", 10}};
    for (size_t i = 0; i < COUNT_OF(exports); i++) {
        assert_int_equal(aiExportScene(square, exports[i].format, exports[i].path, 0), 0);
        assert_every_cut_is_refused(exports[i].path, exports[i].cut_count);
    }
    aiReleaseImport(square);
}

static void claims_beyond_the_file_are_refused_at_once(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"a.off", "OFF\n3 30000000 0\n", "limit of 20000000"},
        {"a.off", "OFF 3 19000000 0\n0 0 0\n", "cut short"},
#ifndef SANITIZED /* its allocator aborts where the usual one fails */
        {"a.ac", "AC3Db\nOBJECT poly\nnumvert 3\n0 0 0\n0 0 1\n1 0 0\nnumsurf 2000000000\nkids 0\n",
         "claim more than its 72 bytes"},
#endif
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text(cases[i][0], cases[i][1]);
        char command[64];
        snprintf(command, sizeof command, "ulimit -t 1; amble info %s", cases[i][0]);
        assert_refused(shell_capped(command), cases[i][2]);
    }
    const unsigned char stl[84] = {[83] = 2};
    write_bytes("a.stl", stl, sizeof stl);
    assert_level_refused("a.stl", "limit of 20000000");
    write_collada(20000, 10);
    assert_refused(shell_capped("ulimit -t 1; amble info level.dae"), "limit of 20000000");
}

static bool crash(const void *context, level *mesh, problem *error) {
    (void)mesh;
    (void)error;
    return raise(*(const int *)context) == 0;
}

static bool report_limits(const void *context, level *mesh, problem *error) {
    (void)context;
    (void)mesh;
    const process_limits before = isolation_tighten(1000);
    struct rlimit time;
    getrlimit(RLIMIT_CPU, &time);
    const size_t size = (size_t)1 << 30U;
    const bool capped = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0) == MAP_FAILED;
    isolation_relax(&before);
    const bool freed = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0) != MAP_FAILED;
    return PROBLEM(error, "%d s, capped %d, freed %d", (int)time.rlim_cur, capped, freed);
}

static void a_parser_that_crashes_hangs_or_swells_is_an_error(void **state) {
    (void)state;
    level mesh = {0};
    problem error;
    assert_false(isolation_read(crash, &(int){SIGKILL}, &mesh, &error));
    assert_contains(error.message, "crashed");
    assert_false(isolation_read(crash, &(int){SIGXCPU}, &mesh, &error));
    assert_contains(error.message, "did not finish");
    if (access("/proc/self/statm", R_OK) != 0) {
        skip(); /* the cap is counted from the memory in use, which only /proc tells */
    }
    assert_false(isolation_read(report_limits, NULL, &mesh, &error));
    assert_string_equal(error.message, "3 s, capped 1, freed 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fbx_is_read_in_the_unit_and_axes_that_it_declares),
        cmocka_unit_test(a_given_scale_or_up_replaces_what_fbx_declares),
        cmocka_unit_test(colladas_own_unit_and_axis_apply_before_the_given_ones),
        cmocka_unit_test(a_cut_off_file_is_refused),
        cmocka_unit_test(claims_beyond_the_file_are_refused_at_once),
        cmocka_unit_test(a_parser_that_crashes_hangs_or_swells_is_an_error),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
