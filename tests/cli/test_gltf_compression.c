/* Meshopt and Draco data in glTF files. */
#include <meshoptimizer.h>

#include "harness.h"

enum { SIDE = 20, VERTICES = (SIDE + 1) * (SIDE + 1), CORNERS = 6 * SIDE * SIDE };

typedef struct packing {
    const char *extension;
    bool exponential;       /* the positions' filter */
    const char *index_mode; /* "TRIANGLES" or "INDICES" */
    const char *overrides;  /* keys for the positions' extension object */
} packing;

/* A floor of SIDE by SIDE metres. Its one instance is turned to stand in the x-y plane. */
static void write_floor(packing way) {
    float positions[VERTICES][3];
    unsigned indices[CORNERS];
    for (unsigned i = 0, corner = 0; i < VERTICES; i++) {
        const unsigned x = i % (SIDE + 1);
        const unsigned z = i / (SIDE + 1);
        memcpy(positions[i], (float[]){(float)x, 0, (float)z}, sizeof positions[i]);
        const unsigned quad[6] = {i, i + SIDE + 1, i + 1, i + 1, i + SIDE + 1, i + SIDE + 2};
        for (unsigned j = 0; x < SIDE && z < SIDE && j < 6; j++) {
            indices[corner++] = quad[j];
        }
    }
    float filtered[VERTICES][3];
    meshopt_encodeFilterExp(filtered, VERTICES, 12, 16, positions[0]);
    int16_t turn[4];
    meshopt_encodeFilterQuat(turn, 1, 8, 16, (float[]){-sqrtf(0.5F), 0, 0, sqrtf(0.5F)});

    static unsigned char packed[3][16384];
    const size_t room = sizeof packed[0];
    const size_t sizes[3] = {
        meshopt_encodeVertexBuffer(packed[0], room, way.exponential ? filtered : positions,
                                   VERTICES, 12),
        (way.index_mode[0] == 'T' ? meshopt_encodeIndexBuffer
                                  : meshopt_encodeIndexSequence)(packed[1], room, indices, CORNERS),
        meshopt_encodeVertexBuffer(packed[2], room, turn, 1, 8)};
    write_bytes("packed.bin", packed, sizeof packed);
    write_json("floor.gltf",
               "{'asset':{'version':'2.0'},'extensionsRequired':['%s'],'scenes':[{'nodes':[0]}],"
               "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'"
               "ROTATION':2}}}}],"
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],"
               "'accessors':[{'bufferView':0,'componentType':5126,'count':%d,'type':'VEC3'},"
               "{'bufferView':1,'componentType':5123,'count':%d,'type':'SCALAR'},"
               "{'bufferView':2,'componentType':5122,'normalized':true,'count':1,'type':'VEC4'}],"
               "'buffers':[{'uri':'packed.bin'},{'byteLength':99999}],'bufferViews':["
               "{'buffer':1,'extensions':{'%s':{'buffer':0,'byteLength':%zu,'byteStride':12,"
               "'count':%d,'mode':'ATTRIBUTES','filter':'%s'%s}}},"
               "{'buffer':1,'extensions':{'%s':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,"
               "'byteStride':2,'count':%d,'mode':'%s'}}},"
               "{'buffer':1,'extensions':{'%s':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,"
               "'byteStride':8,'count':1,'mode':'ATTRIBUTES','filter':'QUATERNION'}}}]}",
               way.extension, VERTICES, CORNERS, way.extension, sizes[0], VERTICES,
               way.exponential ? "EXPONENTIAL" : "NONE", way.overrides, way.extension, room,
               sizes[1], CORNERS, way.index_mode, way.extension, 2 * room, sizes[2]);
}

static void meshopt_gives_back_what_was_packed(void **state) {
    (void)state;
    const packing ways[] = {{"EXT_meshopt_compression", false, "TRIANGLES", ""},
                            {"EXT_meshopt_compression", true, "INDICES", ""},
                            {"KHR_meshopt_compression", true, "TRIANGLES", ""}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        write_floor(ways[i]);
        level mesh = load_level("floor.gltf");
        assert_int_equal(mesh.triangle_count, CORNERS / 3);
        assert_int_equal(mesh.vertex_count, VERTICES);
        assert_near(level_area(&mesh), SIDE * SIDE, 1e-3);
        /* The rotation has 16 bits, which is a millimetre at this size. */
        assert_vector(mesh.bounds.min, 0, 0, 0, 1e-3);
        assert_vector(mesh.bounds.max, SIDE, SIDE, 0, 1e-3);
        level_free(&mesh);
    }
}

static void bad_meshopt_data_is_named(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {",'byteStride':6", "do not go together"},
        {",'byteStride':260", "do not go together"},
        {",'mode':'TRIANGLES'", "do not go together"},
        {",'filter':'QUATERNION'", "do not go together"},
        {",'filter':'GRAINY'", "do not go together"},
        {",'byteLength':40", "bufferViews[0]: its meshopt data is damaged or cut short"},
        {",'byteLength':99999", "runs past its buffer"},
        {",'byteOffset':16384", "newer than"},
        {",'count':80000000", "cut short"},
        {",'count':4000000000", "limit of 1024 MiB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_floor((packing){"EXT_meshopt_compression", false, "TRIANGLES", cases[i][0]});
        assert_refused(shell_capped("ulimit -t 1; amble info floor.gltf"), cases[i][1]);
    }
}

static void draco_data_is_held_to_the_limits(void **state) {
    (void)state;
#ifndef AMBLE_WITH_DRACO
    skip();
#endif
    /* The header of an edgebreaker mesh, with 3 vertices and 2^28 faces. */
    const char header[] = "DRACO\2\2\1\1\0\0\0\3\x80\x80\x80\x80\1";
    write_bytes("mesh.drc", header, sizeof header);
    write_json("mesh.gltf",
               "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'extensions':{"
               "'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0}}}}]}],"
               "'accessors':[{'componentType':5126,'count':3,'type':'VEC3'}],"
               "'buffers':[{'uri':'mesh.drc'}],'bufferViews':[{'buffer':0,'byteLength':%zu}]}",
               sizeof header);
    assert_refused(shell_capped("ulimit -t 1; amble info mesh.gltf"), "limit of 20000000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshopt_gives_back_what_was_packed),
        cmocka_unit_test(bad_meshopt_data_is_named),
        cmocka_unit_test(draco_data_is_held_to_the_limits),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
