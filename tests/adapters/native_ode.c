#include "algebra/vector.h"
#include "amble/ode.h"
#include "native.h"

#include <ode/ode.h>
#include <string.h>

enum { SENSOR_BIT = 1 << 8, MAX_GEOMS = 1100 };

int run_ode_space_tests(void);

/* What this file has made since the last clear. */
static struct {
    dGeomID geoms[MAX_GEOMS];
    int geom_count;
    dWorldID world;
    dTriMeshDataID mesh;
    dHeightfieldDataID field;
    amble_ode_height_field description;
} made;

static dGeomID geom_of(amble_host_object object) {
    return (dGeomID)(uintptr_t)object;
}

static dGeomID keep(dGeomID geom) {
    return made.geoms[made.geom_count++] = geom;
}

static void clear(void *space) {
    (void)space;
    while (made.geom_count > 0) {
        dGeomDestroy(made.geoms[--made.geom_count]);
    }
    if (made.world) {
        dWorldDestroy(made.world);
    }
    if (made.mesh) {
        dGeomTriMeshDataDestroy(made.mesh);
    }
    if (made.field) {
        dGeomHeightfieldDataDestroy(made.field);
    }
    memset(&made, 0, sizeof made);
}

enum {
    BOX,
    SPHERE,
    CAPSULE,
    CYLINDER,
    PLANE,
    CONVEX,
    MESH,
    ONE_TRIANGLE,
    FIELD,
    ENDLESS_FIELD,
    COMPOUND,
    UNDESCRIBED_FIELD,
    TRANSFORM,
    SPECIMEN_COUNT
};

static const specimen specimens[SPECIMEN_COUNT] = {
    [BOX] = {"box", .surface = {1, 0.5, 1.5}},
    [SPHERE] = {"sphere", .surface = {0.7, 0.7, 0.7}},
    [CAPSULE] = {"capsule", .surface = {0.5, 0.5, 1.5}},
    [CYLINDER] = {"cylinder", .surface = {0.5, 0.5, 1}},
    [PLANE] = {"plane", .through = {1, 0, 2}, .surface = {NAN, 0.25, NAN}},
    [CONVEX] = {"convex", .through = {0.1, 0.1, 0.2}, .surface = {1.25, 0.75, 0.5}},
    [MESH] = {"trimesh", .through = {0.1, 0.1, 0.2}, .surface = {1.25, 0.75, 0.5}},
    [ONE_TRIANGLE] = {"one triangle", .through = {-0.2, 0, -0.2}, .surface = {NAN, 0.75, NAN}},
    [FIELD] = {"height field", .through = {0.2, 0, 0.4}, .surface = {NAN, 0.3 * 0.5 + 0.25, NAN}},
    [ENDLESS_FIELD] = {"endless field", .through = {0.2 - 14, 0, 0.4 + 28},
                       .surface = {NAN, 0.3 * 0.5 + 0.25, NAN}},
    [COMPOUND] = {"compound", .surface = {2.5, 1.25, 0.5}},
    [UNDESCRIBED_FIELD] = {"undescribed field", .unsupported = "heightfield"},
    [TRANSFORM] = {"transform", .unsupported = "geom transform"},
};

static const specimen *get_specimen(int index) {
    return index < SPECIMEN_COUNT ? &specimens[index] : NULL;
}

static double get_sample(void *context, int32_t x, int32_t z) {
    (void)context;
    return x == FIELD_PEAK && z == FIELD_PEAK;
}

static dReal get_height(void *context, int x, int z) {
    return get_sample(context, x, z);
}

static amble_bool describe_field(void *context, dGeomID geom, amble_ode_height_field *field) {
    (void)context;
    (void)geom;
    *field = made.description;
    return field->get_sample != NULL;
}

static dGeomID create_field(dSpaceID space, int index) {
    const amble_ode_height_field field = {
        14,   14,         0.5, 0.25, FIELD_SAMPLES, FIELD_SAMPLES, index == ENDLESS_FIELD,
        true, get_sample, NULL};
    made.description = index == UNDESCRIBED_FIELD ? (amble_ode_height_field){0} : field;
    made.field = dGeomHeightfieldDataCreate();
    dGeomHeightfieldDataBuildCallback(made.field, NULL, get_height, field.width, field.depth,
                                      FIELD_SAMPLES, FIELD_SAMPLES, field.scale, field.offset, 1,
                                      (int)field.wrap);
    dGeomHeightfieldDataSetBounds(made.field, 0, 1);
    return dCreateHeightfield(space, made.field, 1);
}

static dGeomID create_convex(dSpaceID space) {
    static const dReal planes[] = {0, 0, -1, 0.5,  0,  0, 1, 0.5,  0, -1, 0, 0.25,
                                   0, 1, 0,  0.75, -1, 0, 0, 0.75, 1, 0,  0, 1.25};
    static const unsigned polygons[] = {4, 0, 2, 3, 1, 4, 4, 5, 7, 6, 4, 0, 1, 5, 4,
                                        4, 2, 6, 7, 3, 4, 0, 4, 6, 2, 4, 1, 3, 7, 5};
    static dReal points[24];
    for (int i = 0; i < 24; i++) {
        points[i] = SPECIMEN_CORNERS[i / 3][i % 3];
    }
    return dCreateConvex(space, planes, 6, points, 8, polygons);
}

static dGeomID create_mesh(dSpaceID space, int first_face, int face_count) {
    made.mesh = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(made.mesh, SPECIMEN_CORNERS, sizeof *SPECIMEN_CORNERS, 8,
                                SPECIMEN_FACES[first_face], 3 * face_count, sizeof *SPECIMEN_FACES);
    return dCreateTriMesh(space, made.mesh, NULL, NULL, NULL);
}

/* A cube, a sphere beyond its +X, and a turned slab on top. The sphere is the last attached, and so
 * the first of the body's geoms. */
static dGeomID create_compound(dSpaceID space) {
    made.world = dWorldCreate();
    dBodyID body = dBodyCreate(made.world);
    dBodySetKinematic(body);
    dGeomID cube = keep(dCreateBox(space, 1, 1, 1)), slab = keep(dCreateBox(space, 0.5, 2, 2));
    dGeomID sphere = dCreateSphere(space, 0.5);
    dGeomSetBody(cube, body);
    dGeomSetBody(slab, body);
    dGeomSetBody(sphere, body);
    dGeomSetOffsetPosition(slab, 0, 1, 0);
    dGeomSetOffsetQuaternion(slab, (dQuaternion){sqrt(0.5), 0, 0, sqrt(0.5)});
    dGeomSetOffsetPosition(sphere, 2, 0, 0);
    return sphere;
}

static dGeomID create_transform(dSpaceID space) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    dGeomID transform = dCreateGeomTransform(space);
    dGeomTransformSetGeom(transform, keep(dCreateSphere(NULL, 1)));
#pragma GCC diagnostic pop
    return transform;
}

static dGeomID create_placeable(dSpaceID space, int index) {
    switch (index) {
    case BOX:
        return dCreateBox(space, 2, 1, 3);
    case SPHERE:
        return dCreateSphere(space, 0.7);
    case CAPSULE:
        return dCreateCapsule(space, 0.5, 2);
    case CYLINDER:
        return dCreateCylinder(space, 0.5, 2);
    case CONVEX:
        return create_convex(space);
    case MESH:
        return create_mesh(space, 0, 12);
    case ONE_TRIANGLE:
        return create_mesh(space, 6, 1);
    case COMPOUND:
        return create_compound(space);
    case TRANSFORM:
        return create_transform(space);
    default:
        return create_field(space, index);
    }
}

static amble_host_object add_specimen(void *space, int index, const amble_pose *pose) {
    const amble_vec3 at = pose->position;
    if (index == PLANE) {
        const amble_vec3 up = rotation_apply(pose->rotation, vector_make(0, 1, 0));
        return (uintptr_t)keep(dCreatePlane(space, up.x, up.y, up.z, vector_dot(up, at) + 0.25));
    }
    dGeomID geom = keep(create_placeable(space, index));
    const dQuaternion turn = {pose->rotation.w, pose->rotation.x, pose->rotation.y,
                              pose->rotation.z};
    if (dGeomGetBody(geom)) {
        dBodySetPosition(dGeomGetBody(geom), at.x, at.y, at.z);
        dBodySetQuaternion(dGeomGetBody(geom), turn);
    } else {
        dGeomSetPosition(geom, at.x, at.y, at.z);
        dGeomSetQuaternion(geom, turn);
    }
    return (uintptr_t)geom;
}

static amble_host_object add_sensor(void *space, amble_vec3 center, amble_vec3 size) {
    dGeomID sensor = keep(dCreateBox(space, size.x, size.y, size.z));
    dGeomSetPosition(sensor, center.x, center.y, center.z);
    dGeomSetCategoryBits(sensor, SENSOR_BIT);
    return (uintptr_t)sensor;
}

/* ODE's fixed compound is a nested space. */
static amble_host_object add_row_of_cubes(void *space, int count) {
    dSpaceID row = dSimpleSpaceCreate(space);
    for (int i = 0; i < count; i++) {
        dGeomSetPosition(dCreateBox(row, 1, 1, 1), i, 0, 0);
    }
    return (uintptr_t)keep((dGeomID)row);
}

static void note_nearest(void *nearest, dGeomID ray, dGeomID geom) {
    dContactGeom contact;
    if (dCollide(ray, geom, 1, &contact, sizeof contact) &&
        contact.depth < ((dContactGeom *)nearest)->depth) {
        *(dContactGeom *)nearest = contact;
    }
}

/* A compound is named by its first geom, as in Amble. */
static amble_host_object cast_ray(void *space, amble_vec3 from, amble_vec3 to, amble_vec3 *point) {
    dGeomID ray = dCreateRay(NULL, vector_distance(from, to));
    dGeomRaySet(ray, from.x, from.y, from.z, to.x - from.x, to.y - from.y, to.z - from.z);
    dGeomRaySetClosestHit(ray, 1);
    dContactGeom nearest = {.depth = dInfinity};
    dSpaceCollide2(ray, space, &nearest, note_nearest);
    dGeomID met = nearest.g1 == ray ? nearest.g2 : nearest.g1;
    dGeomDestroy(ray);
    *point = vector_make(nearest.pos[0], nearest.pos[1], nearest.pos[2]);
    return (uintptr_t)(met && dGeomGetBody(met) ? dBodyGetFirstGeom(dGeomGetBody(met)) : met);
}

static void look_for(void *wanted, dGeomID one, dGeomID other) {
    dContactGeom contact;
    dGeomID *geom = wanted;
    if ((one == *geom || other == *geom) && dCollide(one, other, 1, &contact, sizeof contact)) {
        *geom = NULL;
    }
}

static bool sensor_sees(void *space, amble_host_object sensor, amble_host_object object) {
    dGeomID unseen = geom_of(object);
    dSpaceCollide2(geom_of(sensor), space, &unseen, look_for);
    return !unseen;
}

/* Two geoms collide if either's category is among the other's collide bits. */
static void keep_apart(void *space, amble_host_object stand_in, amble_host_object box, int way) {
    (void)space;
    dGeomSetCategoryBits(geom_of(stand_in), 1);
    dGeomSetCategoryBits(geom_of(box), 2);
    dGeomSetCollideBits(geom_of(stand_in), ~2UL);
    dGeomSetCollideBits(geom_of(box), way ? 0 : ~1UL);
}

static void resize_box(void *space, amble_host_object box, amble_vec3 size) {
    (void)space;
    dGeomBoxSetLengths(geom_of(box), size.x, size.y, size.z);
}

static bool is_asleep(void *space, amble_host_object object) {
    (void)space;
    return !dBodyIsEnabled(dGeomGetBody(geom_of(object)));
}

static amble_result create_host(void *solver, amble_world *world, const amble_host_def *host_def,
                                amble_host **host) {
    dSpaceID space = ode_solver.get_world(solver);
    amble_ode_def def;
    amble_ode_def_init(&def, sizeof def);
    def.spaces = &space;
    def.space_count = 1;
    def.character_space = space;
    def.sensor_categories = SENSOR_BIT;
    def.describe_height_field = describe_field;
    return amble_ode_create(world, &def, host_def, host);
}

static amble_result create_sized(amble_world *world, void *engine, size_t size, amble_host **host) {
    union {
        amble_ode_def def;
        char bytes[LARGEST_DEF];
    } room;
    amble_ode_def_init(&room.def, size);
    dSpaceID space = engine;
    room.def.spaces = &space;
    room.def.space_count = 1;
    return amble_ode_create(world, &room.def, NULL, host);
}

const native_engine *native(void) {
    static native_engine engine = {.get_specimen = get_specimen,
                                   .add_specimen = add_specimen,
                                   .add_sensor = add_sensor,
                                   .add_row_of_cubes = add_row_of_cubes,
                                   .clear = clear,
                                   .cast_ray = cast_ray,
                                   .sensor_sees = sensor_sees,
                                   .keep_apart = keep_apart,
                                   .resize_box = resize_box,
                                   .is_asleep = is_asleep,
                                   .create_sized = create_sized,
                                   .run_own_tests = run_ode_space_tests};
    engine.solver = ode_solver;
    engine.solver.create_host = create_host;
    return &engine;
}
