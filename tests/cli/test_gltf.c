#include "harness.h"

/* A triangle of half a square metre that faces up, in a buffer that is named as a URI. */
static void write_model(const char *mark, const char *nodes, const char *more) {
    const float corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 0};
    write_bytes("un côté.bin", corners, sizeof corners);
    write_json("model.GLTF",
               "%s{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[%s],\r\n"
               "'images':[{'uri':'gone.png'}],"
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':3}]}],"
               "'buffers':[{'uri':'un%%20c%%C3%%B4té.bin','byteLength':36}],"
               "'bufferViews':[{'buffer':0,'byteLength':36}],"
               "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
               "{'componentType':5126,'count':4000000000,'type':'VEC3'}]%s}",
               mark, nodes, more);
}

static void nodes_nest_and_a_mirrored_floor_still_faces_up(void **state) {
    (void)state;
    write_model("\xef\xbb\xbf",
                "{'translation':[10,1,0],'rotation':[0,1,0,0],'children':[1]},"
                "{'mesh':0,'scale':[-2,1,3]}",
                "");
    level mesh = load_level("model.GLTF");
    assert_vector(mesh.bounds.min, 10, 1, -3, 1e-6);
    assert_vector(mesh.bounds.max, 12, 1, 0, 1e-6);
    amble_vec3 corners[3];
    level_get_triangle(&mesh, 0, corners);
    assert_vector(triangle_normal(corners), 0, 6, 0, 1e-6);
    level_free(&mesh);
}

static void instances_are_placed_within_their_node(void **state) {
    (void)state;
    write_model("",
                "{'mesh':0,'scale':[2,2,2],"
                "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}}",
                "");
    level mesh = load_level("model.GLTF");
    assert_int_equal(mesh.triangle_count, 3);
    assert_vector(mesh.bounds.max, 4, 0, 4, 0);
    level_free(&mesh);
}

/* The same triangle under a node that would shrink it. Its corners follow the first joint, the
 * second, and both equally; the second was bound 5 m along x. */
static void write_skinned(const char *joint_nodes, const char *skin) {
    const struct {
        float corners[9], weights[12], inverse_binds[32];
        unsigned char joints[12];
    } data = {{0, 0, 0, 0, 0, 1, 1, 0, 0},
              {1, 0, 0, 0, 0, 1, 0, 0, 0.5F, 0.5F, 0, 0},
              {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,
               1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -5, 0, 0, 1},
              {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}};
    write_bytes("skin.bin", &data, sizeof data);
    write_json(
        "skin.gltf",
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1]}],'skins':[%s],"
        "'nodes':[{'mesh':0,'skin':0,'scale':[0.01,0.01,0.01],'translation':[9,9,9]},%s],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'WEIGHTS_0':1,'JOINTS_0':3}}]}],"
        "'buffers':[{'uri':'skin.bin'}],'bufferViews':[{'buffer':0,'byteLength':224}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC4'},"
        "{'bufferView':0,'byteOffset':84,'componentType':5126,'count':2,'type':'MAT4'},"
        "{'bufferView':0,'byteOffset':212,'componentType':5121,'count':3,'type':'VEC4'}]}",
        skin, joint_nodes);
}

static void a_skinned_mesh_follows_its_joints_and_not_its_node(void **state) {
    (void)state;
    const char *const bound = "{'joints':[1,2],'inverseBindMatrices':2}";
    const struct {
        const char *nodes, *skin;
        amble_vec3 corners[3];
    } cases[] = {
        {"{'children':[2]},{}", "{'joints':[1,2]}", {{0, 0, 0}, {0, 0, 2}, {2, 0, 0}}},
        {"{'children':[2]},{'translation':[5,0,0]}", bound, {{0, 0, 0}, {0, 0, 2}, {2, 0, 0}}},
        {"{'children':[2],'translation':[0,1,0]},{'translation':[5,2,0]}",
         bound,
         {{0, 2, 0}, {0, 6, 2}, {2, 4, 0}}},
        {"{'children':[2],'scale':[-1,1,1]},{'translation':[5,0,0]}",
         bound,
         {{0, 0, 0}, {-2, 0, 0}, {0, 0, 2}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_skinned(cases[i].nodes, cases[i].skin);
        level mesh;
        problem error;
        assert_true(level_load("skin.gltf", &(level_units){.scale = 2}, &mesh, &error));
        amble_vec3 corners[3];
        level_get_triangle(&mesh, 0, corners);
        for (size_t corner = 0; corner < 3; corner++) {
            assert_near(vector_distance(corners[corner], cases[i].corners[corner]), 0, 1e-6);
        }
        level_free(&mesh);
    }
    write_skinned("{}", "{'joints':[1]}");
    assert_level_refused("skin.gltf", "its skin has no joint 1");
    write_skinned("{}", "{'joints':[1,7]}");
    assert_level_refused("skin.gltf", "nodes[7] does not exist");
    write_skinned("{}", "{'joints':[1,1,1],'inverseBindMatrices':2}");
    assert_level_refused("skin.gltf", "fewer inverseBindMatrices");
}

static void faults_are_named(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"{'mesh':1}", "", "meshes[1] does not exist"},
        {"{'mesh':0,'children':[0]}", "", "contains itself"},
        {"{'mesh':0,'matrix':[1,0]}", "", "matrix must be 16 numbers"},
        {"{'mesh':0}", ",'extensionsRequired':['EXT_new_compression']", "uncompressed"},
        {"{'mesh':0}", ",'bufferViews':[{'buffer':0,'byteLength':35}]",
         "accessors[0]: it runs past"},
        {"{'mesh':0}", ",'bufferViews':[{'buffer':0,'byteLength':37}]", "runs past its buffer"},
        {"{'mesh':0}", ",'buffers':[{'uri':'gone.bin'}]", "gone.bin: cannot open"},
        {"{'mesh':0}", ",", "line 2"},
        {"{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}}", "",
         "more triangles than the limit"},
        {"{'mesh':0}", ",'accessors':[{'componentType':5126,'count':3,'type':'VEC3'}]", "no data"},
        {"{}", "", "no triangles"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_model("", cases[i][0], cases[i][1]);
        assert_level_refused("model.GLTF", cases[i][2]);
    }
    write_bytes("cut.glb", "glTF\2\0\0\0\xff\0\0\0", 12);
    assert_level_refused("cut.glb", "cut short");
}

static void khronos_samples_give_their_triangles_and_boxes(void **state) {
    (void)state;
    need_test_data();
    const amble_bounds unit = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    const amble_bounds square = {{0, 0, 0}, {1, 1, 0}};
    const struct {
        const char *path;
        uint32_t triangles;
        amble_bounds box;
    } cases[] = {
        {"Box/glTF/Box.gltf", 12, unit},
        {"Box/glTF-Binary/Box.glb", 12, unit},
        {"Box/glTF-Embedded/Box.gltf", 12, unit},
#ifdef AMBLE_WITH_DRACO
        {"Box/glTF-Draco/Box.gltf", 12, unit},
#endif
        {"BoxInterleaved/glTF-Binary/BoxInterleaved.glb", 12, unit},
        {"MeshPrimitiveModes/glTF/MeshPrimitiveModes.gltf", 16, {{-2.87, -4, 0}, {2.87, -2, 0}}},
        {"MultipleScenes/glTF/MultipleScenes.gltf", 2, square},
        {"NegativeScaleTest/glTF-Binary/NegativeScaleTest.glb",
         7724,
         {{-5.16, -4.45, -0.5}, {5.16, 4.45, 0.5}}},
        {"OrientationTest/glTF-Binary/OrientationTest.glb",
         524,
         {{-5.33, -5.33, -5.33}, {5.33, 5.33, 5.33}}},
        {"SimpleInstancing/glTF-Binary/SimpleInstancing.glb",
         1500,
         {{-1.67, -1.67, -1.67}, {12.73, 12.73, 12.73}}},
        {"SimpleMeshes/glTF/SimpleMeshes.gltf", 2, {{0, 0, 0}, {2, 1, 0}}},
        {"SimpleSparseAccessor/glTF/SimpleSparseAccessor.gltf", 12, {{0, 0, 0}, {6, 4, 0}}},
        {"TriangleWithoutIndices/glTF/TriangleWithoutIndices.gltf", 1, square},
        {"Unicode❤♻Test/glTF/Unicode❤♻Test.gltf", 2, square},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char path[1024];
        snprintf(path, sizeof path, TEST_DATA "/gltf/%s", cases[i].path);
        level mesh = load_level(path);
        assert_int_equal(mesh.triangle_count, cases[i].triangles);
        /* The boxes are given to the centimetre. */
        assert_near(vector_distance(mesh.bounds.min, cases[i].box.min), 0, 0.009);
        assert_near(vector_distance(mesh.bounds.max, cases[i].box.max), 0, 0.009);
        level_free(&mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_nest_and_a_mirrored_floor_still_faces_up),
        cmocka_unit_test(instances_are_placed_within_their_node),
        cmocka_unit_test(a_skinned_mesh_follows_its_joints_and_not_its_node),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(khronos_samples_give_their_triangles_and_boxes),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
