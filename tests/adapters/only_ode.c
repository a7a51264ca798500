/* What only ODE has. */
#include "native_ode.h"
#include "rig.h"

static dGeomID stand_in_of(const rig *r, amble_character_id character) {
    amble_host_object stand_in;
    EXPECT_OK(amble_host_get_stand_in(r->host, character, &stand_in));
    return (dGeomID)(uintptr_t)stand_in;
}

static void set_bits(dGeomID geom, unsigned long bits) {
    dGeomSetCategoryBits(geom, bits);
    dGeomSetCollideBits(geom, bits);
}

/* The space is small in the first case, and in the second large enough for the adapter's grid. */
static void mesh_grows_with_new_data(rig *r) {
    static const float wide[4][3] = {{-50, 0, -50}, {-50, 0, 50}, {50, 0, -50}, {50, 0, 50}};
    dGeomID mesh = keep(dCreateTriMesh(r->engine, create_floor_data(), NULL, NULL, NULL));
    for (int i = 0; i < 300 * r->case_index; i++) {
        dGeomSetPosition(keep(dCreateSphere(r->engine, 0.1)), 500 + i, 0, 0);
    }
    walk(r, spawn(r, ZERO), V(2 * WALK, 0, 0));
    step_amble(r);
    dTriMeshDataID data = create_mesh_data();
    dGeomTriMeshDataBuildSingle(data, wide, sizeof *wide, 4, FLOOR_FACES, 6, sizeof *FLOOR_FACES);
    dGeomTriMeshSetData(mesh, data);
    dReal bounds[6];
    dGeomGetAABB(mesh, bounds); /* without this, ODE's own searches fail */
    while (r->tick < 180) {
        step_amble(r);
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
    }
    EXPECT_NEAR(r->now.position.x, 24, MILLIMETRE);
}

/* Two walls, two spaces deep and in none. In the second case they are one body's. */
static void nested_space_keeps_its_geoms_from_some(rig *r) {
    add_floor(r);
    dSpaceID outer = dSimpleSpaceCreate(r->engine);
    keep((dGeomID)outer);
    set_bits((dGeomID)outer, 2);
    dGeomID walls[2] = {dCreateBox(dSimpleSpaceCreate(outer), 1, 4, 10),
                        keep(dCreateBox(r->engine, 1, 4, 10))};
    dBodyID body = r->case_index ? create_body() : NULL;
    for (int i = 0; i < 2; i++) {
        dGeomSetBody(walls[i], body);
        (body ? dGeomSetOffsetPosition : dGeomSetPosition)(walls[i], 3 + 3 * i, 2, 0);
    }
    const amble_character_id passer = spawn(r, ZERO), stopped = spawn(r, V(0, 0, 2));
    set_bits(stand_in_of(r, passer), 1);
    set_bits(stand_in_of(r, stopped), 2);
    walk(r, passer, V(WALK, 0, 0));
    walk(r, stopped, V(WALK, 0, 0));
    while (r->tick < 120) {
        step_amble(r);
    }
    EXPECT_NEAR(state_of(r, passer).position.x, 5.5 - RADIUS - SKIN, MILLIMETRE);
    EXPECT_NEAR(state_of(r, stopped).position.x, 2.5 - RADIUS - SKIN, MILLIMETRE);
}

static struct {
    dGeomID mesh;
    int solid_count; /* of its triangles, for capsules */
} holed;

static int is_among_the_first(dGeomID mesh, dGeomID other, int triangle) {
    return mesh != holed.mesh || dGeomGetClass(other) != dCapsuleClass ||
           triangle < holed.solid_count;
}

static void mesh_callback_leaves_triangles_out(rig *r) {
    dGeomID mesh = keep(dCreateTriMesh(r->engine, create_floor_data(), NULL, NULL, NULL));
    holed.mesh = mesh;
    const amble_character_id left = spawn(r, V(-2, 0, 0)), right = spawn(r, V(2, 0, 0));
    run_for(r, 0.1);
    EXPECT_EQUAL(state_of(r, right).ground, AMBLE_GROUND_STABLE);

    holed.solid_count = 2;
    dGeomTriMeshSetCallback(mesh, is_among_the_first);
    run_for(r, 0.1);
    EXPECT_EQUAL(state_of(r, left).ground, AMBLE_GROUND_STABLE);
    EXPECT_EQUAL(state_of(r, right).ground, AMBLE_GROUND_AIR);

    holed.solid_count = 0;
    EXPECT_OK(amble_host_forget(r->host, (uintptr_t)mesh));
    run_for(r, 0.1);
    EXPECT_EQUAL(state_of(r, left).ground, AMBLE_GROUND_AIR);
}

const rig_test engine_tests[] = {
    PLAIN(mesh_grows_with_new_data, 2),
    PLAIN(nested_space_keeps_its_geoms_from_some, 2),
    PLAIN(mesh_callback_leaves_triangles_out, 1),
    {0},
};
